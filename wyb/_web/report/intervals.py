"""The true ends of a stored rating's 95% interval, whichever version stored it."""

import math
from bisect import bisect

from wyb._arena.run_folder import Rated, Rating
from wyb._arena.statistics import elo_of, score_of

_STEPS = 1_000_000


def elo_ends(rated: Rated) -> tuple[float, float]:
    """An end that is open, or was not stored, is infinite."""
    low, high = rated.elo_interval
    if low is None and high is None and rated.elo is not None:
        if rated.elo_error is not None:
            low, high = _even_in_score(rated.elo, rated.elo_error)
        elif rated.is_bound:
            low, high = (rated.elo, None) if rated.elo > 0 else (None, rated.elo)
    return -math.inf if low is None else low, math.inf if high is None else high


def score_ends(rated: Rated) -> tuple[float, float]:
    low, high = elo_ends(rated)
    return score_of(low), score_of(high)


def as_rated(rating: Rating) -> Rated:
    """A tournament's intervals were even in Elo before their ends were stored."""
    elo, error, ends = rating.elo, rating.elo_error, rating.elo_interval
    if rating.bound:
        return Rated(elo=elo, elo_interval=(elo, None) if "least" in rating.bound else (None, elo))
    if ends == (None, None) and elo is not None:
        ends = elo - (error or 0), elo + (error or 0)
    return Rated(elo=elo, elo_error=error or 0.0, elo_interval=ends)


def _even_in_score(elo: float, error: float) -> tuple[float, float]:
    """Version 1.0 kept only half the width in Elo, of an interval that was even in score."""
    score = score_of(elo)

    def width(steps: int) -> float:
        return elo_of(score + steps / _STEPS) - elo_of(score - steps / _STEPS)

    reach = max(bisect(range(_STEPS), 2 * error, key=width) - 1, 0) / _STEPS
    return elo_of(score - reach), elo_of(score + reach)
