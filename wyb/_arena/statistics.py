"""Elo from counts of results, and its error in a long match. docs/design.md gives the formulas.

Counts run from the worst result to the best: three bins for games, or five for pairs.
"""

import math
from collections.abc import Sequence

from wyb._base.elo import elo_of

Z95 = 1.959964
NORMALIZED_ELO = 800 / math.log(10)
_EMPTY_BIN = 0.001  # keeps every logarithm finite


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
