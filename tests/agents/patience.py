"""Take stones or wait. `waited` outgrows a byte only after more waits than random play makes."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from wyb.kernel import ONGOING, Repetition, feature

SIDES = ("first", "second")
REPETITION, MAX_PLIES = Repetition(3), 90


class Idle(Enum):
    WAIT = "a"
    REST = "b"


class Take(NamedTuple):
    verb: str
    place: tuple[int, int]


@dataclass(frozen=True)
class Split:
    heap: int


@dataclass
class State:
    heaps: list[int]
    side: int = 0
    waited: int = 0


def start():
    return State([9, 7, 6])


def side_to_move(state):
    return state.side


def outcome(state):
    return ONGOING if any(state.heaps) else 1 - state.side


def generate_moves(state):
    yield from Idle
    for heap, size in enumerate(state.heaps):
        if size > 6:
            yield Split(heap)
        for count in range(1, min(size, 3) + 1):
            yield Take("take some stones", (heap, count))


def play(state, move):
    state.waited = state.waited + 5 if move is Idle.WAIT else 0
    if isinstance(move, Take):
        state.heaps[move.place[0]] -= move.place[1]
    elif isinstance(move, Split):
        state.heaps[move.heap] //= 2
    state.side = 1 - state.side


@feature
def odd_stones(state, side):
    return (sum(state.heaps) % 4 + state.waited / 64) * (1 if side == state.side else -1)
