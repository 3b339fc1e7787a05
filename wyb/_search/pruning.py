"""Reverse futility, futility and late move pruning, and late move reductions: their arithmetic.

Each pruning has a threshold for each depth, and the search corrects it as it goes. Whenever a node
comes within half of a threshold, it is searched all the same, and so shows whether pruning would
have been wrong. The threshold settles where that happens as often as that pruning's risk.
"""

from __future__ import annotations

from wyb._eval.tuning import Tuning
from wyb._search.conventions import DECIDED, INFINITY, NULL_WINDOW

DEEPEST_PRUNING = 7
REVERSE_FUTILITY, FUTILITY, LATE_MOVE = (kind * (DEEPEST_PRUNING + 1) for kind in range(3))
THRESHOLDS = 3 * (DEEPEST_PRUNING + 1)
NEVER = 1e300

_FIRST_ASPIRED_DEPTH = 4
_STEP = 0.005  # of a threshold, after each case that was right
_LARGEST_RISE = 2.0
_FEWEST_MOVES = 4.0  # with fewer, no quiet move would be left to show a mistake
_LARGEST_BONUS = 2500


def first_threshold(tuning: Tuning, kind: int, depth: int) -> float:
    """Margins are in the searcher's unit, and late move pruning counts moves."""
    if kind == LATE_MOVE:
        return 8.0 + 3 * depth * depth if tuning.late_move_pruning_risk > 0 else NEVER
    if (tuning.reverse_futility_risk if kind == REVERSE_FUTILITY else tuning.futility_risk) == 0:
        return NEVER
    growth = (depth + 1) / 2 if kind == REVERSE_FUTILITY else 1.5
    return tuning.scale * tuning.margin * (depth + 1) * growth


def corrected(kind: int, threshold: float, was_wrong: bool, risk: float) -> float:
    threshold *= 1 + min(_STEP / risk, _LARGEST_RISE) if was_wrong else 1 - _STEP
    return max(threshold, _FEWEST_MOVES) if kind == LATE_MOVE else threshold


def reduction_of(
    tuning: Tuning, lateness: float, merit: float, improving: bool, is_sharp: bool
) -> int:
    """`lateness` is log(depth) * log(the move's place), and `merit` its history, within 1 of 0."""
    plies = tuning.reduction + tuning.reduction_growth * lateness
    plies += tuning.reduction_not_improving * (not improving) - tuning.relief_when_sharp * is_sharp
    return int(plies - tuning.relief_by_history * merit)


def aspiration_window(tuning: Tuning, depth: int, last: float) -> tuple[float, float]:
    """Around the last score. A forced result is real, so only a quicker one can replace it."""
    if abs(last) > DECIDED:
        return (last, INFINITY) if last > 0 else (-INFINITY, last)
    if depth < _FIRST_ASPIRED_DEPTH or tuning.aspiration == 0:
        return -INFINITY, INFINITY
    reach = max(tuning.aspiration * tuning.scale, NULL_WINDOW)
    return last - reach, last + reach


def bonus_at(tuning: Tuning, depth: int) -> int:
    return min(int(tuning.history_step) * depth * depth, _LARGEST_BONUS)
