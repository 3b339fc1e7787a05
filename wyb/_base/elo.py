"""Elo from a score and back, and how every Elo is written."""

import math

Interval = tuple[float | None, float | None]
"""The ends of a 95% interval. None stands for no bound."""

ELO_PER_LOGIT = 400 / math.log(10)
_LOPSIDED = 0.05  # how far ± may misplace the ends, as a share of itself


def elo_of(score: float) -> float:
    return unlimited_elo(min(max(score, 0.001), 0.999))


def unlimited_elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return (1 + math.tanh(elo * math.log(10) / 800)) / 2  # a power would overflow


def estimate_text(elo: float | None, error: float | None, interval: Interval) -> str:
    """With ± only where that gives the interval's ends.

    >>> estimate_text(20, 30, (-10, 50)), estimate_text(380, 300, (200, 800))
    ('+20 ± 30', '+380 (+200 to +800)')
    """
    low, high = interval
    if elo is None or error is None:
        bounds = [f"above {low:+z.0f}"] if low is not None else []
        bounds += [f"below {high:+z.0f}"] if high is not None else []
        return " and ".join(bounds) or "unknown"
    if low is not None and high is not None:
        lopsided = abs((low + high) / 2 - elo) > max(1, _LOPSIDED * error)
        if lopsided or (abs(elo) > error) != (low * high > 0):  # or if ± would mislead about zero
            return f"{elo:+z.0f} ({low:+z.0f} to {high:+z.0f})"
    return f"{elo:+z.0f} ± {error:.0f}"
