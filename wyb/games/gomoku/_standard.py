"""The default features: each side's patterns, and the threats that its next stone could make.

A threat is worth far more to the side that moves next, so the two sides have their own weights.
Nothing depends on the size of the board. docs/gomoku.md describes every feature.
"""

import math

from wyb.games.gomoku._board import EDGE, LARGEST, pattern_count, threat_count
from wyb.games.gomoku._lines import CAPPED_THREE, OPEN_TWO
from wyb.games.gomoku._threats import MAKES_FIVE, MAKES_OPEN_FOUR, THREAT_KINDS, THREAT_NAMES
from wyb.kernel import Features, FeatureSet, State

STAGES = ("free", "against_three", "against_four")
_FOR_EACH_SIDE = ("open_twos", "capped_threes", *(f"makes_{name}" for name in THREAT_NAMES[1:]))
_FEATURES = (
    "tempo",
    "edge",
    *(f"{whose}_{name}" for whose in ("own", "enemy") for name in _FOR_EACH_SIDE),
)
_SIDE_BLOCK, _STAGE_BLOCK = len(_FOR_EACH_SIDE), len(_FEATURES)

# The first threat of a kind matters more than the fifth.
_ROOTS = [math.sqrt(count) for count in range(LARGEST * LARGEST + 1)]


def _stage(state: State, side: int) -> int:
    """Whether `side` may play where it likes, or must answer a threat."""
    if threat_count(state, 1 - side, MAKES_FIVE) > 0:
        return 2
    return 1 if threat_count(state, 1 - side, MAKES_OPEN_FOUR) > 0 else 0


def _write_side(state: State, side: int, first: int, out: Features) -> None:
    out.add(first, _ROOTS[pattern_count(state, side, OPEN_TWO)])
    out.add(first + 1, _ROOTS[pattern_count(state, side, CAPPED_THREE)])
    for threat in range(1, THREAT_KINDS):
        out.add(first + 1 + threat, _ROOTS[threat_count(state, side, threat)])


def _write(state: State, side: int, out: Features) -> None:
    first = _stage(state, side) * _STAGE_BLOCK
    out.add(first, 1.0)
    out.add(first + 1, (state[EDGE + side] - state[EDGE + 1 - side]) / 4)
    _write_side(state, side, first + 2, out)
    _write_side(state, 1 - side, first + 2 + _SIDE_BLOCK, out)


STANDARD = FeatureSet(
    "standard",
    _write,
    [f"{stage}.{name}" for stage in STAGES for name in _FEATURES],
    max_pairs=_STAGE_BLOCK,
)
