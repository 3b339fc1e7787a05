"""One side's place at a game: what every compiled way of choosing a move has in common."""

import time

import numpy as np

from wyb._native.compiler import Kernel
from wyb._native.memory import Struct, Words, load_flag, read_clock, words
from wyb._native.stopping import raise_if_stopped, stop_flag
from wyb._rules import contract as rules
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.budget import time_limit, time_target
from wyb._search.settings import Limit

NO_LEAF = -1


class Seat(Struct):
    think: int  # the address of a kernel that takes `thinker` and returns a move
    thinker: int
    state: Words  # the position to move from
    size: int
    stop: Words

    clock_id: int
    move_time: float  # 0 if there is no such limit
    on_clock: bool
    whole_clock: float
    clock_left: float
    started: float
    target: float  # seconds for this move, or 0 if it is not timed
    limit: float

    score: float  # of the last move, from the mover's view
    leaf: Words  # the position that gave that score
    leaf_view: int  # the side whose features scored it, or NO_LEAF if none did


def begin_turn(seat: Seat) -> None:
    seat.target = seat.limit = seat.move_time
    if seat.on_clock:
        share = rules.clock_share(seat.state)
        seat.target = max(time_target(seat.clock_left, share), 1e-9)
        seat.limit = max(time_limit(seat.clock_left, share), 1e-9)
    if seat.limit > 0:
        seat.started = read_clock(seat.clock_id)


def elapsed(seat: Seat) -> float:
    return read_clock(seat.clock_id) - seat.started


def must_stop(seat: Seat) -> bool:
    return load_flag(seat.stop) != 0 or (seat.limit > 0 and elapsed(seat) >= seat.limit)


def end_turn(seat: Seat) -> None:
    if seat.on_clock:
        seat.clock_left -= elapsed(seat)


def new_seat(game: Game, limit: Limit, state: np.ndarray | None = None) -> Seat:
    return Seat(
        state=words(game._state_size) if state is None else state,
        size=game._state_size,
        stop=stop_flag(),
        clock_id=time.CLOCK_THREAD_CPUTIME_ID,
        move_time=limit.move_time or 0.0,
        on_clock=limit.clock is not None,
        whole_clock=limit.clock or 0.0,
        clock_left=limit.clock or 0.0,
        leaf=words(game._state_size),
        leaf_view=NO_LEAF,
    )


class Brain:
    """A compiled chooser of moves, with the memory that it keeps through one game."""

    def __init__(self, game: Game, seat: Seat, kernel: Kernel, thinker: Struct) -> None:
        self.game, self.seat, self.thinker, self._kernel = game, seat, thinker, kernel
        seat.think, seat.thinker = kernel.address, thinker.address

    def choose(self, position: Position) -> int:
        """A move, chosen on the calling thread."""
        if position.game is not self.game or position.winner is not None:
            raise ValueError("a brain needs an unfinished position of its own game")
        np.copyto(np.asarray(self.seat.state)[: self.seat.size], position._words())
        self.seat.stop = stop_flag()
        move = self._kernel(self.thinker)
        raise_if_stopped()
        return move
