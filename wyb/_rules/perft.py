"""Counting action sequences: the standard check of a move generator, and of its speed."""

import time

from wyb._base.errors import whole_number
from wyb._native.memory import Struct, Words, advance, keep, load_flag, words
from wyb._native.stopping import interruptibly, stop_flag
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, state_size
from wyb._rules.position import Position
from wyb.kernel import ONGOING, Moves, State

MAX_DEPTH = 64


class _Count(Struct):
    states: Words
    moves: Words
    game: NativeGame
    stop: Words


def _count_leaves(game: NativeGame, state: State, moves: Moves) -> int:
    """Every leaf move is played, and its result folded into one word, as in the C baseline."""
    if rules.outcome(game, state) != ONGOING:
        return 0
    count = rules.generate_moves(game, state, moves)
    child = advance(state, state_size(game))
    for index in range(count):
        rules.make_move(game, state, moves[index], child)
        folded = 0
        for word in range(state_size(game)):
            folded ^= child[word]
        keep(folded)
    return count


def _count_below(job: _Count, state: State, moves: Moves, depth: int) -> int:
    game = job.game
    if rules.outcome(game, state) != ONGOING or load_flag(job.stop):
        return 0
    count = rules.generate_moves(game, state, moves)
    child = advance(state, state_size(game))
    total = 0
    for index in range(count):
        rules.make_move(game, state, moves[index], child)
        if depth == 2:
            total += _count_leaves(game, child, advance(moves, count))
        else:
            total += _count_below(job, child, advance(moves, count), depth - 1)
    return total


def _count(job: _Count, depth: int) -> int:
    if depth == 1:
        return _count_leaves(job.game, job.states, job.moves)
    return _count_below(job, job.states, job.moves, depth)


def timed_perft(position: Position, depth: int) -> tuple[int, float]:
    """The number of action sequences of length `depth`, and the CPU seconds spent counting."""
    depth = whole_number("depth", depth, 0, MAX_DEPTH)
    if depth == 0:
        return 1, 0.0
    game = position.game
    kernel = game.compile(_count, "perft")
    states = words(depth + 1, game.state_size)
    states[0] = position.words()

    def run() -> tuple[int, float]:
        moves = words(depth, game.spec.max_moves)
        job = _Count(states=states, moves=moves, game=game.native, stop=stop_flag())
        started = time.thread_time()
        return kernel(job, depth), time.thread_time() - started

    return interruptibly(run)
