"""The names that `search=` takes, each as a setting of the one search."""

from __future__ import annotations

from typing import NamedTuple

from wyb._eval.tuning import Tuning

_MANY_MOVES, _FEW_MOVES = 20, 12


class Variant(NamedTuple):
    alpha_beta: bool = True  # without it there is no table either
    null_windows: bool = False  # for every move but a node's first
    reduces: bool = False  # late quiet moves
    adaptive: bool = False  # it evaluates inner nodes, and prunes by the weights' own `Tuning`
    greedy: bool = False  # the 2018 program's pruning, which learns no history


VARIANTS = {
    "adaptive": Variant(null_windows=True, reduces=True, adaptive=True),
    "selective": Variant(null_windows=True, reduces=True),
    "negascout": Variant(null_windows=True),
    "negamax": Variant(),
    "minimax": Variant(alpha_beta=False),
    "greedy": Variant(greedy=True),
}

_PLAIN = Tuning(
    reduction=0.4,
    reduction_growth=0.5,
    reduction_not_improving=0.0,
    relief_by_history=0.0,
    relief_when_sharp=99.0,
    reverse_futility_risk=0.0,
    futility_risk=0.0,
    late_move_pruning_risk=0.0,
    aspiration=0.0,
    history_step=32.0,
    forced_extension=0.0,
)


def tuning_for(variant: Variant, own: Tuning) -> Tuning:
    """Every variant searches as broadly as the weights were trained to."""
    return own if variant.adaptive else _PLAIN._replace(breadth=own.breadth)


def greedy_width(count: int) -> int:
    return _FEW_MOVES if count < _MANY_MOVES else count // 2
