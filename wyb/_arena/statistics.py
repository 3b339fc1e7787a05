"""Elo from counts of results, and its error in a long match. docs/design.md gives the formulas.

Counts run from the worst result to the best: three bins for games, or five for pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from wyb._base.elo import elo_of

Z95 = 1.959964
NORMALIZED_ELO = 800 / math.log(10)
_EMPTY_BIN = 0.001  # keeps every logarithm finite


@dataclass(frozen=True)
class Rating:
    elo: float
    error95: float
    los: float
    nelo: float
    nelo_error95: float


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


def rate(counts: Sequence[float]) -> Rating:
    total, games_per_sample = sum(filled(counts)), len(counts) // 2
    mean, variance = moments(filled(counts))
    error = standard_error(counts)
    low, high = elo_of(mean - Z95 * error), elo_of(mean + Z95 * error)
    return Rating(
        elo=elo_of(mean),
        error95=(high - low) / 2,
        los=NormalDist().cdf((mean - 0.5) / error),
        nelo=NORMALIZED_ELO * (mean - 0.5) / math.sqrt(games_per_sample * variance),
        nelo_error95=Z95 * NORMALIZED_ELO / math.sqrt(games_per_sample * total),
    )
