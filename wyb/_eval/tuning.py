"""The parameters of the search, which a weights file may carry.

Exported agents run this too. docs/search.md and docs/design.md explain their steps.
"""

from __future__ import annotations

from typing import NamedTuple


class Tuning(NamedTuple):
    # The plies that a late move loses: a constant, and more by log(depth) * log(its place).
    reduction: float = 0.8
    reduction_growth: float = 0.55
    reduction_not_improving: float = 0.3  # if the evaluation fell since the side's last move
    relief_by_history: float = 2.0
    relief_when_sharp: float = 1.3  # for a noisy move or a killer

    # How often each pruning may be wrong, in the cases that come near it. 0 turns it off.
    reverse_futility_risk: float = 0.015
    futility_risk: float = 0.06
    late_move_pruning_risk: float = 0.012
    reverse_futility_caution: float = 1.5  # times the last move's gain, which may be a threat
    futility_fade: float = 0.15  # how much less each further move is expected to gain

    margin: float = 0.1  # in scales, for each ply: where the first two start in each game
    aspiration: float = 0.07  # in scales: half the root's first window. 0 leaves it open
    history_step: float = 200.0
    forced_extension: float = 1.0  # from 0.5 up, an only move costs no depth
    breadth: float = 0.0  # plies from the root in which all legal moves count as candidates

    scale: float = 1.0  # the weights' own, in the searcher's unit


def scaled(tuning: Tuning, scale: float | None, unit: float) -> Tuning:
    """Hand-tuned weights have no scale, and about twice the largest of them stands in for it."""
    return tuning._replace(scale=min(max(scale / unit, 1e-9), 1e9) if scale else 2.0)


RANGES = {
    "reduction": (-9.0, 3.0, 0.4),
    "reduction_growth": (0.0, 2.0, 0.15),
    "reduction_not_improving": (0.0, 2.0, 0.3),
    "relief_by_history": (0.0, 10.0, 0.8),
    "relief_when_sharp": (0.0, 5.0, 0.5),
    "reverse_futility_risk": (0.0, 0.4, 0.015),
    "futility_risk": (0.0, 0.4, 0.025),
    "late_move_pruning_risk": (0.0, 0.4, 0.012),
    "reverse_futility_caution": (0.0, 8.0, 0.8),
    "futility_fade": (0.0, 2.0, 0.1),
    "margin": (0.01, 2.0, 0.04),
    "aspiration": (0.0, 2.0, 0.03),
    "history_step": (10.0, 2000.0, 80.0),
    "forced_extension": (0.0, 1.0, 0.5),
    "breadth": (0.0, 100.0, 1.0),
}
"""The lowest and the highest value of each, and a step that is large enough to matter."""


def fault_in(name: str, value: float) -> str | None:
    if name not in RANGES:
        return f"the search has no parameter {name!r}"
    lowest, highest, _ = RANGES[name]
    fits = isinstance(value, (int, float)) and lowest <= value <= highest
    return None if fits else f"{name} must be from {lowest:g} to {highest:g}"
