"""Searches for the page: an agent's move, and its opinion of a position or of the move before."""

from dataclasses import replace
from typing import Any

from wyb._base.errors import IllegalAction
from wyb._base.seeds import derive_seed
from wyb._eval.meanings import meaning
from wyb._eval.model import Model
from wyb._play.action_text import notation
from wyb._play.agent import Agent, CompiledAgent
from wyb._play.review import Outlook, Reviewer
from wyb._rules.position import Position
from wyb._search.lines import best_lines
from wyb._search.seat import CompiledSeat
from wyb._search.settings import Limit
from wyb._web.display.board import Marks, draw, svg
from wyb._web.display.naming import board_picture
from wyb._web.line import Line
from wyb._web.visitors import Visitors

# In nodes, so that a position gets the same verdict each time.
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


def analyse(judge: Reviewer, line: Line) -> dict[str, Any]:
    """Every figure is from the view of the side that starts the game."""
    position, side = line.position, line.position.side
    if line.winner:
        nothing: dict[str, Any] = {"basis": "result", "line": [], "lines": [], "shares": []}
        return _figures(judge, judge.outlook(position, 0)) | nothing
    searcher = replace(judge.agent, limit=ANALYSIS_LIMIT).compiled_seat(side, 0)
    _cap(searcher, judge.max_time)
    found = best_lines(searcher, position, ANALYSIS_LIMIT, _LINES)
    moves_left = position.game.spec.max_plies - len(line.steps)
    lines = [
        _figures(judge, judge.read(each).reversed() if side else judge.read(each))
        | {"line": [notation(action) for action in each.pv[:moves_left]]}
        for each in found.lines
    ]
    shares = _shares(judge.agent.weights.model, found.leaf, side, 0) if found.evaluated else []
    shares = [each for each in shares if each["share"]]
    return lines[0] | {"depth": found.depth, "side": side, "lines": lines, "shares": shares}


def review(judge: Reviewer, line: Line, played_at: Limit | None) -> dict[str, Any]:
    """The position as `wyb review` sees it, and the move that led there."""
    outlook = judge.outlook(line.position, 0)
    answer: dict[str, Any] = {"level": outlook.chance, "score": outlook.score}
    for step in line.steps[-1:]:
        mistake = judge.mistake(step.before, step.move)
        answer["mistake"] = mistake and mistake._asdict() | {"better": notation(mistake.better)}
        answer["surprise"] = judge.surprise(step.before, step.move, played_at)
        answer["mover"] = step.mover
    return answer


def breakdown(model: Model, line: Line, searcher: int, view: int | None) -> dict[str, Any]:
    """One position's evaluation, part by part. By default it is for the side that features read."""
    position = line.position
    answer: dict[str, Any] = {"total": None, "shares": [], "cells": None}
    answer["board"] = draw(position, line.recent[-1:])
    if line.winner:
        return answer | {"note": line.note}
    read_for = model.view(position, searcher)
    view = read_for if view is None else view
    sign = 1 if view == searcher else -1
    if (slots := model.explain_slots(position, searcher)) and (picture := board_picture(position)):
        cells = [sign * share + 0.0 for share in slots.cells]
        named = zip(picture.cells, cells, strict=False)
        marks = Marks(figures={cell.name: f"{x:+.2f}" for cell, x in named if abs(x) >= 0.005})
        answer |= {"cells": cells, "board": svg(position.game, picture, marks)} if cells else {}
    total, shares = sign * model.score(position, searcher), _shares(model, position, searcher, view)
    return answer | {"view": view, "read_for": read_for, "total": total, "shares": shares}


def _shares(model: Model, position: Position, searcher: int, view: int) -> list[dict[str, Any]]:
    """The largest first. A value that is read for the other side counts against `view`."""
    sign = 1 if view == model.view(position, searcher) else -1
    shares = model.explain(position, searcher)
    return [
        {
            "name": name,
            "meaning": meaning(model.inputs, name),
            "value": each.value and sign * each.value,
            "weight": each.weight,
            "share": each.share if view == searcher else 0.0 - each.share,
        }
        for name, each in sorted(shares.items(), key=lambda item: -abs(item[1].share))
    ]


def _figures(judge: Reviewer, outlook: Outlook) -> dict[str, Any]:
    """Without a scale, a score says nothing about chances."""
    is_known = outlook.score is None
    return {
        "basis": "proof" if is_known else "evaluation",
        "chance": outlook.chance if is_known or judge.agent.weights.scale else None,
        "score": outlook.score,
        "forced": outlook.forced and (outlook.forced if outlook.chance else -outlook.forced),
    }


def _cap(seat: CompiledSeat, seconds: float) -> None:
    """Add a time limit to whatever limit there is. The best move so far is then played."""
    seat.turn.move_time = min(seat.turn.move_time or seconds, seconds)
