"""How sure a mean score is, from five pairs up. docs/design.md gives the method and its coverage.

The normal approximation needs many pairs that differ. With few, each end is instead a quantile of
the mean under random (Dirichlet) weights, once part of a pair with the most adverse result has
been added. With a whole pair and only two results, that would be the Clopper-Pearson interval.
"""

from collections.abc import Sequence
from statistics import NormalDist

from wyb._arena.statistics import Z95, bin_scores, moments, standard_error

# With this much, a result that is nearly a sweep gets nearly the sweep's bound.
_ADVERSE_PAIRS = 0.7
# Between these numbers of telling pairs, the normal approximation takes over.
_FEW, _MANY = 50, 150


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
