"""Searches for the page: an agent's move, and its opinion of a position."""

import math
from dataclasses import replace
from typing import Any, cast

from wyb._base.errors import IllegalAction, SettingError
from wyb._base.seeds import derive_seed
from wyb._eval.weights import Weights
from wyb._play.agent import Agent, CompiledAgent, SearchAgent
from wyb._search.lines import best_lines
from wyb._search.searcher import SearchResult
from wyb._search.seat import CompiledSeat
from wyb._search.settings import Limit
from wyb._web.display.steps import notation
from wyb._web.line import Line
from wyb._web.visitors import Visitors

# In nodes, so that a position gets the same verdict each time, and quick enough for a whole game.
ANALYSIS_LIMIT = Limit(nodes=300_000)
_LINES = 3


def choose_move(
    agent: Agent, line: Line, seed: int, max_time: float, visitors: Visitors
) -> dict[str, Any]:
    if line.winner:
        raise IllegalAction(f"the game is over ({line.winner}), so there is nothing to search")
    position = line.position
    if not isinstance(agent, CompiledAgent):
        return {"move": notation(position.action(visitors.choose(agent, line, seed)))}
    move = agent.book.move(position) if agent.book else None
    if move is None:
        seat = agent.compiled_seat(position.side, derive_seed(seed, "move", len(line.steps)))
        _cap(seat, max_time)
        move = seat.choose(position)
    return {"move": notation(position.action(move))}


def analyse(judge: Agent, line: Line, max_time: float) -> dict[str, Any]:
    """Every figure is from the view of the side that starts the game."""
    weights, position, side = weights_of(judge), line.position, line.position.side
    if line.winner:
        chance = 0.5 if line.winner == "draw" else float(line.winner == position.game.sides[0])
        nothing: dict[str, Any] = {"score": None, "line": [], "lines": [], "shares": []}
        return {"basis": "result", "chance": chance, **nothing}
    searcher = replace(cast(SearchAgent, judge), limit=ANALYSIS_LIMIT).compiled_seat(side, 0)
    _cap(searcher, max_time)
    found = best_lines(searcher, position, ANALYSIS_LIMIT, _LINES)
    moves_left = position.game.spec.max_plies - len(line.steps)
    lines = [_opinion(each, side, weights.scale, moves_left) for each in found.lines]
    shares = weights.model.explain(found.leaf, side) if found.evaluated else {}
    largest_first = sorted(shares.items(), key=lambda item: -abs(item[1].share))
    return lines[0] | {
        "depth": found.depth,
        "side": side,
        "lines": lines,
        "shares": [
            {"name": name, "weight": each.weight, "share": (1 - 2 * side) * each.share}
            for name, each in largest_first
            if each.share
        ],
    }


def weights_of(judge: Agent) -> Weights:
    if not isinstance(judge, SearchAgent):
        raise SettingError(f"{judge.name} has no weights to judge a position by")
    return judge.weights


def _opinion(found: SearchResult, side: int, scale: float | None, moves: int) -> dict[str, Any]:
    sign, expected = 1 - 2 * side, _expected_result(found, scale)
    return {
        "basis": "evaluation" if found.evaluated else "proof",
        "chance": None if expected is None else (1 + sign * expected) / 2,
        "score": sign * found.score + 0.0 if found.evaluated else None,
        "forced": found.forced and sign * found.forced,
        "line": [notation(action) for action in found.pv[:moves]],
    }


def _expected_result(found: SearchResult, scale: float | None) -> float | None:
    """From -1 to 1, for the mover. Without a scale, a score says nothing about chances."""
    if not found.evaluated:
        return math.copysign(1, found.forced) if found.forced else 0.0
    return math.tanh(found.score / scale) if scale else None


def _cap(seat: CompiledSeat, seconds: float) -> None:
    """Add a time limit to whatever limit there is. The best move so far is then played."""
    seat.turn.move_time = min(seat.turn.move_time or seconds, seconds)
