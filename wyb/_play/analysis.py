"""Asking an agent about one position."""

import time

from wyb._base.errors import IllegalAction, SettingError, whole_number
from wyb._base.seeds import check_seed, derive_seed
from wyb._play.agent import Agent, MctsAgent, SearchAgent
from wyb._rules.position import Position
from wyb._rules.spec import MAX_MOVES
from wyb._search.lines import best_lines
from wyb._search.mcts import MonteCarlo
from wyb._search.searcher import SearchResult
from wyb._search.settings import Limit

DEFAULT_LIMIT = Limit(move_time=1.0)


def search_with(
    agent: Agent, position: Position, seed: int, lines: int | None = None
) -> SearchResult:
    if position.winner is not None:
        raise IllegalAction(f"the game is over ({position.winner}), so there is nothing to search")
    seed = derive_seed(check_seed(seed), "search")
    if not isinstance(agent, SearchAgent | MctsAgent):
        raise SettingError(f"{agent.name} does not search; name weights or mcts")
    if lines is not None:
        whole_number("lines", lines, 1, MAX_MOVES)
        if not isinstance(agent, SearchAgent):
            raise SettingError(f"{agent.name} gives no lines; name weights")
        seat = agent.compiled_seat(position.side, seed)
        return best_lines(seat, position, agent.limit, lines)
    if agent.book and (move := agent.book.move(position)) is not None:
        return _from_book(agent, position, move)
    if isinstance(agent, SearchAgent):
        return agent.recycled(position.side, seed, "analysis").analyse(position)
    return _simulate(agent.compiled_seat(position.side, seed), position)


def _from_book(agent: Agent, position: Position, move: int) -> SearchResult:
    action, leaf = position.action(move), position.after(move)
    weights = agent.weights if isinstance(agent, SearchAgent) else None
    score = weights.model.score(leaf, position.side) if weights else 0.0
    return SearchResult(action, score, [action], leaf, 0, 0, 0.0, evaluated=weights is not None)


def _simulate(seat: MonteCarlo, position: Position) -> SearchResult:
    started = time.thread_time()
    move = seat.choose(position)
    action, seconds = position.action(move), time.thread_time() - started
    leaf = position.after(move)
    return SearchResult(action, seat.turn.score, [action], leaf, 1, seat.tree.simulations, seconds)
