"""The default features: the threats that each side's next stone could make.

A threat is worth far more to the side that moves next, so the two sides have their own weights.
Nothing depends on the size of the board. docs/gomoku.md describes the threats.
"""

import math

from wyb.games.gomoku._board import EDGE, LARGEST, threat_count
from wyb.games.gomoku._threats import (
    MAKES_DOUBLE_THREE,
    MAKES_FIVE,
    MAKES_FOUR_AND_THREE,
    MAKES_OPEN_FOUR,
    THREAT_NAMES,
)
from wyb.kernel import Features, FeatureSet, State

STAGES = ("free", "pressed", "defending")
_FREE, _PRESSED, _DEFENDING = range(len(STAGES))
_THREATS = THREAT_NAMES[1:MAKES_OPEN_FOUR]  # with anything stronger, the mover has won already
_IN_EACH_STAGE = (
    "tempo",
    "edge",
    *(f"{whose}_{threat}" for whose in ("own", "enemy") for threat in _THREATS),
)
_SHARED = ("must_block", "enemy_open_four")
_FIRST_STAGE, _STAGE_BLOCK, _SIDE_BLOCK = len(_SHARED), len(_IN_EACH_STAGE), len(_THREATS)

# The first threat of a kind matters more than the fifth.
_ROOTS = [math.sqrt(count) for count in range(LARGEST * LARGEST + 1)]


def stage_of(state: State, enemy: int) -> int:
    """The more the enemy threatens, the less time there is to use threats of one's own."""
    if threat_count(state, enemy, MAKES_OPEN_FOUR) > 0:
        return _DEFENDING
    forks = threat_count(state, enemy, MAKES_DOUBLE_THREE)
    forks += threat_count(state, enemy, MAKES_FOUR_AND_THREE)
    return _PRESSED if forks > 0 else _FREE


def write_standard(state: State, side: int, out: Features) -> None:
    out.add(0, min(threat_count(state, 1 - side, MAKES_FIVE), 1))
    out.add(1, _ROOTS[threat_count(state, 1 - side, MAKES_OPEN_FOUR)])
    first = _FIRST_STAGE + stage_of(state, 1 - side) * _STAGE_BLOCK
    out.add(first, 1)
    out.add(first + 1, state[EDGE + side] - state[EDGE + 1 - side])
    for kind in range(_SIDE_BLOCK):
        out.add(first + 2 + kind, _ROOTS[threat_count(state, side, kind + 1)])
        out.add(first + 2 + _SIDE_BLOCK + kind, _ROOTS[threat_count(state, 1 - side, kind + 1)])


STANDARD = FeatureSet(
    "standard",
    write_standard,
    [*_SHARED, *(f"{stage}.{name}" for stage in STAGES for name in _IN_EACH_STAGE)],
    max_pairs=_FIRST_STAGE + _STAGE_BLOCK,
)
