"""Counting action sequences: the standard check of a move generator, and of its speed."""

import time

from wyb._errors import whole_number
from wyb._native.memory import Struct, Words, advance, keep, load_flag, words
from wyb._native.stopping import interruptibly, stop_flag
from wyb._rules import contract as rules
from wyb._rules.position import Position
from wyb._rules.states import make_move, state_size
from wyb.kernel import ONGOING, Moves, State

MAX_DEPTH = 64


class _Count(Struct):
    states: Words
    moves: Words
    size: int
    stop: Words


def _count_leaves(state: State, moves: Moves, size: int) -> int:
    """Every leaf move is played, and its result folded into one word, as in the C baseline."""
    if rules.outcome(state) != ONGOING:
        return 0
    count = rules.generate_moves(state, moves)
    child = advance(state, state_size(size))
    for index in range(count):
        make_move(state, moves[index], child, size)
        folded = 0
        for word in range(state_size(size)):
            folded ^= child[word]
        keep(folded)
    return count


def _count_below(job: _Count, state: State, moves: Moves, depth: int) -> int:
    if rules.outcome(state) != ONGOING or load_flag(job.stop):
        return 0
    count = rules.generate_moves(state, moves)
    child = advance(state, state_size(job.size))
    total = 0
    for index in range(count):
        make_move(state, moves[index], child, job.size)
        if depth == 2:
            total += _count_leaves(child, advance(moves, count), job.size)
        else:
            total += _count_below(job, child, advance(moves, count), depth - 1)
    return total


def _count(job: _Count, depth: int) -> int:
    if depth == 1:
        return _count_leaves(job.states, job.moves, job.size)
    return _count_below(job, job.states, job.moves, depth)


def timed_perft(position: Position, depth: int) -> tuple[int, float]:
    """The number of action sequences of length `depth`, and the CPU seconds spent counting."""
    depth = whole_number("depth", depth, 0, MAX_DEPTH)
    if depth == 0:
        return 1, 0.0
    game = position.game
    kernel = game._compile(_count, "perft")
    states = words(depth + 1, game._state_size)
    states[0] = position._words()

    def run() -> tuple[int, float]:
        moves = words(depth, game._max_moves)
        job = _Count(states=states, moves=moves, size=game._state_size, stop=stop_flag())
        started = time.thread_time()
        return kernel(job, depth), time.thread_time() - started

    return interruptibly(run)


def perft(position: Position, depth: int) -> int:
    """The number of action sequences of length `depth`. A finished game has none."""
    return timed_perft(position, depth)[0]
