"""The hand-tuned program's evaluation. Each feature counts own minus enemy."""

from wyb.games.gomoku._board import EDGE, pattern_count
from wyb.games.gomoku._lines import CAPPED_FOUR, CAPPED_THREE, FIVE, OPEN_FOUR, OPEN_THREE, OPEN_TWO
from wyb.kernel import Features, FeatureSet, State


def _lead(state: State, side: int, pattern: int) -> int:
    return pattern_count(state, side, pattern) - pattern_count(state, 1 - side, pattern)


def _pairs_of_twos(state: State, side: int) -> int:
    return pattern_count(state, side, OPEN_TWO) // 2


def _double_threat(state: State, side: int) -> int:
    """1 for two open threes, or an open three with a capped four."""
    threes = pattern_count(state, side, OPEN_THREE)
    return 1 if threes > 0 and threes + pattern_count(state, side, CAPPED_FOUR) > 1 else 0


def _write(state: State, side: int, out: Features) -> None:
    out.add(0, _lead(state, side, FIVE))
    out.add(1, _lead(state, side, OPEN_FOUR))
    out.add(2, _lead(state, side, CAPPED_FOUR))
    out.add(3, _lead(state, side, OPEN_THREE))
    out.add(4, _lead(state, side, CAPPED_THREE))
    out.add(5, _pairs_of_twos(state, side) - _pairs_of_twos(state, 1 - side))
    out.add(6, _double_threat(state, side) - _double_threat(state, 1 - side))
    out.add(7, state[EDGE + side] - state[EDGE + 1 - side])


CLASSIC = FeatureSet(
    "classic",
    _write,
    (
        "five",
        "open_four",
        "capped_four",
        "open_three",
        "capped_three",
        "two_open_twos",
        "double_threat",
        "edge",
    ),
)
