"""A declared board: what makes one valid."""

import inspect
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Any

from wyb._base.errors import UserCodeError
from wyb._rules.form import Form
from wyb._rules.spec import MAX_CELLS, MAX_CONTENTS
from wyb.kernel import Board, Content


def checked_board(board: Board | None, label: str, form: Form) -> Board | None:
    if board is None:
        return None
    if fault := board_fault(board):
        raise UserCodeError(f"{label}: BOARD {fault}")
    rows, content_at = tuple(map(int, board.rows)), form.adapted("content_at", board.content_at)
    return replace(board, rows=rows, contents=tuple(board.contents), content_at=content_at)


def board_fault(board: Board) -> str | None:
    rows, contents = list(board.rows), list(board.contents)
    if board.tiling not in ("squares", "hexagons"):
        return "must be made by Board.squares or Board.hexagons"
    if not rows or not all(isinstance(row, Integral) and row > 0 for row in rows):
        return "needs one row or more, each with a whole number of cells above zero"
    if sum(rows) > MAX_CELLS:
        return f"has {sum(rows):,} cells, and the limit is {MAX_CELLS:,}"
    if len(set(rows)) > 1 and (board.wrap or board.tiling == "squares"):
        return "needs rows of one length"
    if any(abs(upper - lower) > 1 for upper, lower in pairwise(rows)):
        return "needs each row to be as long as the one above, or one cell longer or shorter"
    if not (2 <= len(contents) <= MAX_CONTENTS and all(map(_is_content, contents))):
        example = '[Content("stone", side=0), Content("stone", side=1), Content("empty")]'
        return f"needs from 2 to {MAX_CONTENTS} contents, like {example}"
    if not all(isinstance(each.symbol, str) and len(each.symbol) <= 8 for each in contents):
        return 'needs each symbol to be a string of up to 8 characters, such as "K"'
    if len(set(contents)) < len(contents):
        return "lists one content twice; give each its own name or side"
    if board.content_at and not inspect.isfunction(board.content_at):
        return "needs a plain function of (state, cell) as its content_at"
    return None


def _is_content(content: Any) -> bool:
    return isinstance(content, Content) and is_name(content.name) and content.side in (None, 0, 1)


def is_name(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and value == value.strip() != ""
