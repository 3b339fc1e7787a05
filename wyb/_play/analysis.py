"""Asking an agent about one position."""

import time
from dataclasses import dataclass

import numpy as np

from wyb._errors import IllegalAction, SettingError
from wyb._eval.evaluator import compiled_features
from wyb._eval.weights import Weights
from wyb._files import PathLike
from wyb._native.stopping import interruptibly
from wyb._play.agent import Agent, MctsAgent, SearchAgent
from wyb._play.agent_spec import AgentSpec, make_agent, weights_of
from wyb._rules.position import Position
from wyb._search.mcts import MonteCarlo
from wyb._search.searcher import SearchResult
from wyb._search.settings import Limit
from wyb._seeds import check_seed, derive_seed

DEFAULT_LIMIT = Limit(move_time=1.0)


@dataclass(frozen=True)
class Share:
    """One feature's part in a score. A table has a share, but no single value or weight."""

    value: float | None
    weight: float | None
    share: float


def search(
    position: Position,
    agent: AgentSpec = "champion",
    *,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | None = None,
    features: PathLike | None = None,
    seed: int = 0,
) -> SearchResult:
    """The best action and line, by `Weights` or an agent spec. The default limit is one second.

    A move from the agent's `book=` is not searched: it has depth 0, and the score of the position
    that it leads to.

    >>> search(load_game("wyb").start(), "classic,search=negascout", depth=4).depth
    4
    """
    limit = Limit(depth, nodes, move_time, clock) or DEFAULT_LIMIT
    return search_with(make_agent(agent, position.game, limit, features), position, seed)


def search_with(agent: Agent, position: Position, seed: int) -> SearchResult:
    if position.winner is not None:
        raise IllegalAction(f"the game is over ({position.winner}), so there is nothing to search")
    seed = derive_seed(check_seed(seed), "search")
    if not isinstance(agent, SearchAgent | MctsAgent):
        raise SettingError(f"{agent.name} does not search; name weights or mcts")
    if agent.book and (move := agent.book.move(position)) is not None:
        return _from_book(agent, position, move)
    if isinstance(agent, SearchAgent):
        searcher = agent.searcher(position._side, seed)
        return interruptibly(lambda: searcher.analyse(position))
    brain = MonteCarlo(agent.game, agent.limit, seed)
    return interruptibly(lambda: _simulate(brain, position))


def _from_book(agent: Agent, position: Position, move: int) -> SearchResult:
    action, leaf = position._action(move), position._after(move)
    weights = agent.weights if isinstance(agent, SearchAgent) else None
    score = evaluate(leaf, weights, position.turn) if weights else 0.0
    return SearchResult(action, score, [action], leaf, 0, 0, 0.0, evaluated=weights is not None)


def _simulate(brain: MonteCarlo, position: Position) -> SearchResult:
    started = time.thread_time()
    move = brain.choose(position)
    action, seconds = position._action(move), time.thread_time() - started
    leaf = position._after(move)
    return SearchResult(
        action, brain.seat.score, [action], leaf, 1, brain.tree.simulations, seconds
    )


def explain(weights: Weights, position: Position, side: int) -> dict[str, Share]:
    """Each active feature's share of the evaluation that `side`, searching, gives `position`."""
    space = weights._space
    view = side if space.base.view == "searcher" else position._side
    sign = 1.0 if view == side else -1.0
    indices, values = compiled_features(space).rows(position._words(), np.array([view]))
    vector = weights._vectors[weights._row(side)]
    dense = np.bincount(indices[0], values[0], space.size)
    written = set(indices[0, : 1 + np.flatnonzero(indices[0]).max(initial=-1)].tolist())
    written |= set(np.flatnonzero(dense).tolist())
    with np.errstate(over="ignore"):
        parts = np.nan_to_num(sign * dense * vector) + 0.0
    shares = {
        name: Share(float(dense[index]), float(vector[index]), float(parts[index]))
        for name, index in zip(space.names, space.named_indices.tolist(), strict=True)
        if index in written or space.max_pairs == space.size
    }
    for name, span in space.table_slices.items():
        if dense[span].any():
            shares[name] = Share(None, None, float(parts[span].sum()))
    return shares


def evaluate(position: Position, weights: Weights | PathLike, side: str | None = None) -> float:
    """The weights' own opinion of a position, without search, for `side` (default: the mover)."""
    sides = position.game.sides
    if side is not None and side not in sides:
        raise SettingError(f"side must be {sides[0]!r} or {sides[1]!r}, not {side!r}")
    weights = weights_of(weights, position.game)
    index = sides.index(side or position.turn)
    view = index if weights._space.base.view == "searcher" else position._side
    vector = weights._vectors[weights._row(index)]
    score = compiled_features(weights._space).scores(vector, position._words(), np.array([view]))
    return float(score[0] if view == index else -score[0])
