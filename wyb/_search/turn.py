"""What every compiled way of choosing a move is given for a turn, and what it leaves."""

from __future__ import annotations

from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import check_stop, read_clock
from wyb._rules.history import History
from wyb._search.budget import even_share, time_limit, time_target
from wyb._search.conventions import MAX_PLY, NO_LIMIT, safe_work

NO_LEAF = -1
_LONGEST_POLL = 1024
_NO_HISTORY = History()


class Turn(Struct):
    think: int  # the address of a kernel that takes `thinker` and returns a move
    thinker: int
    state: Words  # the position to move from
    history: History  # of the game, up to and with that position
    plies_left: int  # before the game is drawn by MAX_PLIES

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


def begin_turn(turn: Turn, share: float) -> None:
    """`share` is the game's `clock_share`."""
    turn.target = turn.limit = turn.move_time
    if turn.on_clock:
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
    check_stop()
    return (
        _LONGEST_POLL
        if seconds == 0
        else min(safe_work(done, elapsed(turn), seconds), _LONGEST_POLL)
    )


def end_turn(turn: Turn) -> None:
    turn.moves_made += 1
    if turn.on_clock:
        turn.clock_left += turn.increment - elapsed(turn)


def new_turn(state_size: int, max_plies: int, repetitions: int) -> Turn:
    room = max_plies + 1
    history = _NO_HISTORY
    if repetitions:
        history = History(draws_at=repetitions, keys=words(room), brink=words(room + MAX_PLY))
    state, leaf = words(state_size), words(state_size)
    return Turn(state=state, history=history, plies_left=NO_LIMIT, leaf=leaf, leaf_view=NO_LEAF)
