"""The rules of Fencemaster. A move is a cell's number; the swap names White's stone."""

from __future__ import annotations

import random

from wyb.games.fencemaster._board import (
    BLACK,
    CELLS_END,
    CONTENT_SHIFT,
    EMPTY,
    FIRST_CELL,
    KEY,
    LARGEST_SIZE,
    MOVER,
    OUTCOME,
    SIZE,
    STONES,
    SWAP,
    WHITE,
    cell_count,
    cells,
    content,
    empty_board,
    neighbour,
    opposite,
    position_words,
)
from wyb.games.fencemaster._chains import link_stone
from wyb.kernel import DRAW, Moves, State

_seeded = random.Random(2014)
_STONE_KEYS = [_seeded.getrandbits(63) for _ in range(2 * position_words(LARGEST_SIZE))]
_RANDOM_TRIES = 24


def start(size: int) -> State:
    return empty_board(size)


def side_to_move(state: State) -> int:
    return state[MOVER]


def outcome(state: State) -> int:
    return state[OUTCOME]


def hash_key(state: State) -> int:
    """The stones and the turn, which between them say whether the swap is open."""
    return state[KEY] ^ state[MOVER]


def generate_moves(state: State, moves: Moves) -> int:
    count = 0
    for cell in cells(state):
        moves[count] = cell  # kept only if it counts, which saves a branch
        count += content(state, cell) == EMPTY or cell == state[SWAP]
    return count


def random_move(state: State, bits: int) -> int:
    """Draw cells until one is legal. On a nearly full board, leave it to the engine."""
    for _ in range(_RANDOM_TRIES):
        cell = state[FIRST_CELL] + (bits * (state[CELLS_END] - state[FIRST_CELL]) >> 31)
        if content(state, cell) == EMPTY or cell == state[SWAP]:
            return cell
        bits = (bits * 1103515245 + 12345) & 0x7FFFFFFF
    return -1


def _toggle(state: State, cell: int, colour: int) -> None:
    """Show a stone on an empty cell and in its neighbours' rings, or take it off again."""
    state[cell] ^= (EMPTY ^ colour) << CONTENT_SHIFT
    state[KEY] ^= _STONE_KEYS[2 * cell + colour]
    for direction in range(6):
        state[neighbour(state, cell, direction)] ^= 1 << (6 * colour + opposite(direction))


def place(state: State, cell: int, colour: int) -> bool:
    """Put a stone on an empty cell. True if it makes a tripod or a loop."""
    _toggle(state, cell, colour)
    state[STONES] += 1
    return link_stone(state, cell, colour)


def is_full(state: State) -> bool:
    return state[STONES] == cell_count(state[SIZE])


def play(state: State, move: int) -> None:
    colour = state[MOVER]
    if move == state[SWAP]:
        _toggle(state, move, WHITE)
        _toggle(state, move, BLACK)
    elif place(state, move, colour):
        state[OUTCOME] = colour
    elif is_full(state):
        state[OUTCOME] = DRAW
    state[SWAP] = move if state[STONES] == 1 and colour == WHITE else 0
    state[MOVER] = 1 - colour
