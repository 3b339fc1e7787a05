"""Advice to the searcher: which moves matter, what is already decided, and when to think."""

from itertools import product

from wyb.games.gomoku._board import (
    LINES,
    SIDE,
    SIZE,
    STONES,
    cell_at,
    code_at,
    empty_in,
    threat_at,
    threat_count,
)
from wyb.games.gomoku._lines import PATTERN_BITS, span
from wyb.games.gomoku._rules import append_cells
from wyb.games.gomoku._threats import (
    MAKES_FIVE,
    MAKES_FOUR,
    MAKES_FOUR_AND_CAPPED_THREE,
    MAKES_FOUR_AND_THREE,
    MAKES_OPEN_FOUR,
    THREAT_KINDS,
    THREAT_OF_CODE,
)
from wyb.kernel import UNSOLVED, Moves, State, lowest_bit, popcount

_NEVER = THREAT_KINDS
_MOST_NOISY = 2  # fours can be played in any order, so following them all takes factorial time


def _taken(state: State, row: int) -> int:
    return span(0, state[SIZE]) & ~empty_in(state[LINES + row]) if row < state[SIZE] else 0


def _near_stones(state: State, moves: Moves) -> int:
    """The empty cells one or two steps from a stone, along a row, column or diagonal."""
    count = two_above = above = 0
    here, below = _taken(state, 0), _taken(state, 1)
    for row in range(state[SIZE]):
        two_below = _taken(state, row + 2)
        one_off, two_off = above | here | below, two_above | here | two_below
        near = one_off << 1 | one_off | one_off >> 1 | two_off << 2 | two_off | two_off >> 2
        count = append_cells(moves, count, row, near & empty_in(state[LINES + row]))
        two_above, above, here, below = above, here, below, two_below
    return count


def _keep_threats(state: State, moves: Moves, count: int, own: int, enemy: int) -> int:
    """Keep the cells where the mover would make at least `own`, or the enemy at least `enemy`."""
    side, kept = state[SIDE], 0
    for index in range(count):
        move = moves[kept] = moves[index]
        kept += (threat_at(state, side, move) >= own) | (threat_at(state, 1 - side, move) >= enemy)
    return kept


def candidate_moves(state: State, moves: Moves) -> int:
    """Cells near the stones, less those that pass up a win or lose by force."""
    if state[STONES] == 0:
        moves[0] = cell_at(state[SIZE] // 2, state[SIZE] // 2)
        return 1
    side, count = state[SIDE], _near_stones(state, moves)
    if threat_count(state, side, MAKES_FIVE) > 0:
        own, enemy = MAKES_FIVE, _NEVER
    elif threat_count(state, 1 - side, MAKES_FIVE) > 0:
        own, enemy = _NEVER, MAKES_FIVE
    elif threat_count(state, side, MAKES_OPEN_FOUR) > 0:
        own, enemy = MAKES_OPEN_FOUR, _NEVER
    elif threat_count(state, 1 - side, MAKES_OPEN_FOUR) > 0:
        # Every defence takes a cell where the enemy could make a four; a four of one's own delays.
        own, enemy = MAKES_FOUR, MAKES_FOUR
    else:
        return count
    return _keep_threats(state, moves, count, own, enemy)


def noisy_moves(state: State, moves: Moves) -> int:
    """A five, the block of one, or the mover's best fours if they threaten something more."""
    side = state[SIDE]
    own, enemy = MAKES_FIVE, _NEVER
    if threat_count(state, side, MAKES_FIVE) == 0 and threat_count(state, 1 - side, MAKES_FIVE) > 0:
        own, enemy = _NEVER, MAKES_FIVE
    else:
        while threat_count(state, side, own) == 0:
            if own == MAKES_FOUR_AND_CAPPED_THREE:
                return 0
            own -= 1
    return min(_keep_threats(state, moves, _near_stones(state, moves), own, enemy), _MOST_NOISY)


def exact_result(state: State) -> int:
    side = state[SIDE]
    if threat_count(state, side, MAKES_FIVE) > 0:
        return 1
    to_block = threat_count(state, 1 - side, MAKES_FIVE)
    if to_block > 1:
        return -2
    return 3 if to_block == 0 and threat_count(state, side, MAKES_OPEN_FOUR) > 0 else UNSOLVED


_PATTERN_MERITS = (0, 2, 2, 6, 5, 30, 100, 0)
_THREAT_MERITS = {MAKES_FOUR_AND_THREE: 20, MAKES_OPEN_FOUR: 30}
_MERIT_OF_CODE = bytes(
    min(255, sum(_PATTERN_MERITS[each] for each in patterns) + _THREAT_MERITS.get(threat, 0))
    for patterns, threat in zip(
        product(range(1 << PATTERN_BITS), repeat=4), THREAT_OF_CODE, strict=True
    )
)


def _merit(state: State, side: int, move: int) -> int:
    return _MERIT_OF_CODE[code_at(state, side, move)]


def move_score(state: State, move: int) -> int:
    """What the stone makes, and, for a little less, what it denies the enemy."""
    return 3 * _merit(state, state[SIDE], move) + 2 * _merit(state, 1 - state[SIDE], move)


def random_move(state: State, bits: int) -> int:
    skipped = bits * (state[SIZE] * state[SIZE] - state[STONES]) >> 31
    row = 0
    while skipped >= popcount(empty_in(state[LINES + row])):
        skipped -= popcount(empty_in(state[LINES + row]))
        row += 1
    columns = empty_in(state[LINES + row])
    for _ in range(skipped):
        columns &= columns - 1
    return cell_at(lowest_bit(columns), row)


def clock_share(state: State) -> float:
    """Most games are decided within 15 moves of any point, long before the board fills."""
    return 1 / min(15, 1 + (state[SIZE] * state[SIZE] - state[STONES]) // 2)
