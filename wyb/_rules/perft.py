"""Counting action sequences: the standard check of a move generator, and of its speed."""

import time

from wyb._base.errors import whole_number
from wyb._compiler.memory import Words, words
from wyb._compiler.primitives import advance, check_stop, keep
from wyb._rules import inlined as rules
from wyb._rules.builds import widening
from wyb._rules.calls import NativeGame
from wyb._rules.position import Position
from wyb.kernel import ONGOING, Moves, State

MAX_DEPTH = 64


def _count_below(game: NativeGame, state: State, moves: Moves, depth: int) -> int:
    """Every leaf move is played, as in the C baselines."""
    if rules.outcome(game, state, False) != ONGOING:
        return 0
    count, child = rules.generate_moves(game, state, moves), advance(state, rules.packed_words())
    if depth == 1:
        for index in range(count):
            rules.make_move(game, state, moves[index], child)
            keep(child)
        return count
    check_stop()
    total = 0
    for index in range(count):
        rules.make_move(game, state, moves[index], child)
        total += _count_below(game, child, advance(moves, count), depth - 1)
    return total


def _count(game: NativeGame, start: Words, states: Words, moves: Moves, depth: int) -> int:
    rules.pack(game, start, states)
    return _count_below(game, states, moves, depth)


def timed_perft(position: Position, depth: int) -> tuple[int, float]:
    """The number of action sequences of length `depth`, and the CPU seconds spent counting."""
    depth, game = whole_number("depth", depth, 0, MAX_DEPTH), position.game
    if depth == 0:
        return 1, 0.0
    states, moves = words(depth + 1, game.state_size), words(depth, game.spec.max_moves)

    def run() -> tuple[int, float]:
        library = game.build.library("perft", {"count": _count}, "perft")
        started = time.thread_time()
        count = library.kernels["count"](library.native, position.words(), states, moves, depth)
        return count, time.thread_time() - started

    return widening(run)
