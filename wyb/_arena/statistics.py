"""A mean score, and how sure it is. docs/design.md gives the formulas and their coverage.

Counts run from the worst result to the best: three bins for games, or five for pairs.

The normal approximation needs many pairs that differ. With few, each end is instead a quantile of
the mean under random (Dirichlet) weights, once part of a pair with the most adverse result has
been added. With a whole pair and only two results, that would be the Clopper-Pearson interval.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

from wyb._base.elo import elo_of

Z95 = 1.959964
_EMPTY_BIN = 0.001  # keeps every logarithm finite
_ADVERSE_PAIRS = 0.7  # with this much, a result that is nearly a sweep gets nearly a sweep's bound
_FEW, _MANY = 50, 150  # telling pairs, between which the normal approximation takes over


def filled(counts: Sequence[float]) -> list[float]:
    return [count or _EMPTY_BIN for count in counts]


def bin_scores(counts: Sequence[float]) -> list[float]:
    return [place / (len(counts) - 1) for place in range(len(counts))]


def moments(counts: Sequence[float]) -> tuple[float, float]:
    """The mean and variance of one sample's score."""
    total = sum(counts)
    bins = [(count / total, score) for count, score in zip(counts, bin_scores(counts), strict=True)]
    mean = sum(share * score for share, score in bins)
    return mean, sum(share * (score - mean) ** 2 for share, score in bins)


def standard_error(counts: Sequence[float]) -> float:
    """Of the mean score."""
    return math.sqrt(moments(filled(counts))[1] / sum(filled(counts)))


def elo_of_counts(counts: Sequence[float]) -> float:
    return elo_of(moments(filled(counts))[0])


def varies(counts: Sequence[float]) -> bool:
    return sum(count > 0 for count in counts) > 1


def score_interval(counts: Sequence[float]) -> tuple[float, float]:
    """95% bounds on the mean score."""
    return _lowest(counts), 1 - _lowest(counts[::-1])


def superiority(counts: Sequence[float]) -> float:
    """The confidence that the mean is above a half. At 97.5%, the interval leaves a half out."""
    from scipy.special import betaincc

    mean, _ = moments(counts)
    if mean < 0.5 - 1e-12:
        return 1 - superiority(counts[::-1])
    a, b, best = _pessimistic_mean(counts)
    cautious = max(0.5, float(betaincc(a, b, 0.5 / best)))
    return _blend(counts, cautious, NormalDist().cdf((mean - 0.5) / standard_error(counts)))


def _lowest(counts: Sequence[float]) -> float:
    from scipy.special import betaincinv

    mean, _ = moments(counts)
    if not varies(counts):  # other results have a chance below 1 - 0.05^(1/n), and may be losses
        return mean * 0.05 ** (1 / sum(counts))
    a, b, best = _pessimistic_mean(counts)
    cautious = best * float(betaincinv(a, b, 0.025))
    return _blend(counts, cautious, mean - Z95 * standard_error(counts))


def _pessimistic_mean(counts: Sequence[float]) -> tuple[float, float, float]:
    """As a beta distribution with the same two moments, scaled to the best score that was seen."""
    last = max(place for place, count in enumerate(counts) if count)
    weights = [counts[0] + _ADVERSE_PAIRS, *counts[1 : last + 1]]
    mean, variance = moments(weights)
    size = mean * (1 - mean) * (sum(weights) + 1) / variance - 1
    return mean * size, (1 - mean) * size, last / (len(counts) - 1)


def _blend(counts: Sequence[float], cautious: float, normal: float) -> float:
    """Telling pairs are n / kurtosis: in a drawish or lopsided match, about the unusual ones."""
    mean, variance = moments(counts)
    fourth = sum(n * (x - mean) ** 4 for n, x in zip(counts, bin_scores(counts), strict=True))
    telling = (sum(counts) * variance) ** 2 / fourth
    return cautious + (normal - cautious) * min(max((telling - _FEW) / (_MANY - _FEW), 0), 1)
