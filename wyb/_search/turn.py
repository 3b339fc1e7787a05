"""What every compiled way of choosing a move is given for a turn, and what it leaves."""

import time

import numpy as np

from wyb._native.memory import Struct, Words, load_flag, read_clock, words
from wyb._native.stopping import stop_flag
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.history import History
from wyb._search.budget import even_share, time_limit, time_target
from wyb._search.conventions import MAX_PLY, NO_LIMIT, safe_work
from wyb._search.settings import Limit

NO_LEAF = -1
_LONGEST_POLL = 1024
_NO_HISTORY = History()


class Turn(Struct):
    think: int  # the address of a kernel that takes `thinker` and returns a move
    thinker: int
    state: Words  # the position to move from
    game: NativeGame
    history: History  # of the game, up to and with that position
    plies_left: int  # before the game is drawn by MAX_PLIES
    stop: Words

    clock_id: int
    move_time: float  # 0 if there is no such limit. It holds on a clock too
    on_clock: bool
    saves_time: bool  # whether an only move is played at once
    whole_clock: float
    clock_left: float
    increment: float
    moves_to_go: int  # until a manager refills the clock, or 0
    usual_moves: int  # of one side in a game, or 0 to go by the game's `clock_share`
    moves_made: int
    started: float
    target: float  # seconds for this move, or 0 if it is not timed
    limit: float

    score: float  # of the last move, from the mover's view
    leaf: Words  # the position that gave that score
    leaf_view: int  # the side whose features scored it, or NO_LEAF if none did


def begin_turn(turn: Turn) -> None:
    turn.target = turn.limit = turn.move_time
    if turn.on_clock:
        share = rules.clock_share(turn.game, turn.state)
        if turn.usual_moves > 0:
            share = even_share(turn.moves_made, turn.usual_moves)
        if turn.moves_to_go > 0:
            share = max(share, 1 / turn.moves_to_go)
        longest = turn.move_time if turn.move_time > 0 else turn.clock_left
        turn.target = max(min(time_target(turn.clock_left, share, turn.increment), longest), 1e-9)
        turn.limit = max(min(time_limit(turn.clock_left, share, turn.increment), longest), 1e-9)
    if turn.limit > 0:
        turn.started = read_clock(turn.clock_id)


def elapsed(turn: Turn) -> float:
    return read_clock(turn.clock_id) - turn.started


def work_until_poll(turn: Turn, done: int, seconds: float) -> int:
    """The nodes or simulations that are safe within so many `seconds`, if any. 0 is to stop."""
    if load_flag(turn.stop) != 0:
        return 0
    return (
        _LONGEST_POLL
        if seconds == 0
        else min(safe_work(done, elapsed(turn), seconds), _LONGEST_POLL)
    )


def end_turn(turn: Turn) -> None:
    turn.moves_made += 1
    if turn.on_clock:
        turn.clock_left += turn.increment - elapsed(turn)


def new_turn(game: Game, limit: Limit, state: np.ndarray | None = None) -> Turn:
    return Turn(
        state=words(game.state_size) if state is None else state,
        game=game.native,
        history=_new_history(game),
        plies_left=NO_LIMIT,
        stop=stop_flag(),
        clock_id=time.CLOCK_THREAD_CPUTIME_ID,
        move_time=limit.move_time or 0.0,
        on_clock=limit.clock is not None,
        saves_time=bool(limit.clock or limit.move_time),
        whole_clock=limit.clock or 0.0,
        clock_left=limit.clock or 0.0,
        increment=limit.increment,
        leaf=words(game.state_size),
        leaf_view=NO_LEAF,
    )


def _new_history(game: Game) -> History:
    if not game.spec.repetitions:
        return _NO_HISTORY
    room = game.spec.max_plies + 1
    return History(draws_at=game.spec.repetitions, keys=words(room), brink=words(room + MAX_PLY))
