"""What a position should have been worth, judged by the searches after it and by the result."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wyb._engine import (
    DECIDED,
    NO_LEAF,
    Floats,
    Game,
    NativeGame,
    SelfPlay,
    Struct,
    Trace,
    Weights,
    Words,
    advance,
    plain_kernel,
    result_for_first_side,
    rules,
    words,
)


def score_factor(weights: Weights) -> float:
    """From a searcher's units to the weights' scale."""
    assert weights.scale is not None
    return weights.model.unit / weights.scale


def values_of(scores: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
    """A searcher's scores, from -1 to 1. A forced result is certain on any scale."""
    return np.tanh(np.where(abs(scores) > DECIDED, scores, scores * factors))


def _fill_returns(
    values: Floats, explored: Words, targets: Floats, count: int, result: float, decay: float
) -> None:
    """What a random move changes is left out, but the surprises after it still count.

    To stop there would keep a long game's result from ever reaching its opening.
    """
    after, surprise = result, 0.0
    for row in range(count - 1, -1, -1):
        target = decay * surprise + (values[row] if explored[row] else after)
        targets[row] = max(-1.0, min(target, 1.0))
        after, surprise = values[row], targets[row] - values[row]


def lambda_returns(
    values: np.ndarray, explored: Sequence[bool], result: float, decay: float
) -> np.ndarray:
    arrays = np.array(values, float), np.array(explored, np.int64), np.empty(len(values))
    plain_kernel(_fill_returns, "returns")(*arrays, len(values), result, decay)
    return arrays[-1]


class Lessons(NamedTuple):
    """A row for each search of some games that has a position to teach, game after game."""

    states: np.ndarray
    views: np.ndarray  # the side whose features score the state
    searchers: np.ndarray
    values: np.ndarray  # the search's, for the first side
    targets: np.ndarray
    ends: np.ndarray  # of each game's rows
    lengths: list[int]  # of the games, in plies


class _Study(Struct):
    game: NativeGame
    moves: Words

    # For each search of one game.
    plies: Words
    explored: Words
    found: Floats
    returns: Floats

    first_row: int  # of that game

    rows: int
    states: Words
    views: Words
    searchers: Words
    values: Floats
    targets: Floats
    ends: Words


def _study(
    study: _Study, trace: Trace, games: int, side: int, factor: float, decay: float, roots: bool
) -> None:
    """`side` is the one that learns, or -1 for both."""
    game, study.rows = study.game, 0
    for number in range(games):
        searches, study.first_row = 0, study.rows
        for ply in range(trace.plies):
            if side < 0 or trace.movers[ply] == side:
                score = trace.scores[ply] * (1 - 2 * trace.movers[ply])
                study.found[searches] = math.tanh(score if abs(score) > DECIDED else score * factor)
                study.plies[searches], study.explored[searches] = ply, trace.explored[ply]
                searches += 1
            elif searches > 0:
                study.explored[searches - 1] |= trace.explored[ply]
        result = result_for_first_side(trace.outcome)
        _fill_returns(study.found, study.explored, study.returns, searches, result, decay)

        for search in range(searches):
            ply = study.plies[search]
            root, leaf = (
                advance(trace.states, ply * game.size),
                advance(trace.leaves, ply * game.size),
            )
            is_new = roots and _differs_from_the_last(study, root)
            if is_new and rules.noisy_moves(game, root, study.moves) == 0:
                _teach(study, trace, search, root, trace.movers[ply])
            if trace.leaf_views[ply] != NO_LEAF:  # a finished or solved one is never evaluated
                _teach(study, trace, search, leaf, trace.leaf_views[ply])
        study.ends[number], trace = study.rows, trace.next


def _differs_from_the_last(study: _Study, state: Words) -> bool:
    """After a search of one ply, the next root is mostly the leaf that was just taught."""
    size, differences = study.game.size, 0
    last = advance(study.states, max(study.rows - 1, 0) * size)
    for place in range(size):
        differences |= last[place] ^ state[place]
    return differences != 0 or study.rows == study.first_row


def _teach(study: _Study, trace: Trace, search: int, state: Words, view: int) -> None:
    row = study.rows
    rules.copy_state(study.game, state, advance(study.states, row * study.game.size))
    study.views[row], study.searchers[row] = view, trace.movers[study.plies[search]]
    study.values[row], study.targets[row] = study.found[search], study.returns[search]
    study.rows += 1


def _new_study(game: Game, lengths: list[int]) -> Any:
    rows = 2 * sum(lengths) + len(lengths)
    whole = {name: words(rows) for name in ("plies", "explored", "views", "searchers", "ends")}
    real = {name: np.zeros(rows) for name in ("found", "returns", "values", "targets")}
    states, moves = np.empty((rows, game.state_size), np.int64), words(game.spec.max_moves)
    return _Study(game=game.native, moves=moves, states=states, **whole, **real)


def lessons_of(play: SelfPlay, numbers: range, decay: float, roots: bool) -> Iterator[Lessons]:
    """Play these games, a few at a time.

    A search teaches its leaf, as in TD-Leaf. With `roots` it also teaches its own position, if that
    is quiet: where a search sees a forced result, its leaf says nothing of the threat.
    """
    game, factor = play.weights.game, score_factor(play.weights)
    kernel = game.compile(_study, "targets")
    for first, traces in play.series(numbers):
        sides, lengths = play.learning_sides(first), [trace.plies for trace in traces]
        study = _new_study(game, lengths)
        side = sides[0] if len(sides) == 1 else -1
        kernel(study, traces[0], len(traces), side, factor, decay, roots)
        columns = study.states, study.views, study.searchers, study.values, study.targets
        yield Lessons(*(each[: study.rows] for each in columns), study.ends[: len(traces)], lengths)  # type: ignore[call-arg]
