"""Actions as (row, column), and board text: the course's, with a last line for the turn."""

from __future__ import annotations

import re

from wyb.games.fencemaster._board import (
    BLACK,
    EMPTY,
    LARGEST_SIZE,
    MOVER,
    OUTCOME,
    SIZE,
    STONES,
    SWAP,
    WHITE,
    cell_at,
    cells,
    columns,
    content,
    coordinates,
    empty_board,
)
from wyb.games.fencemaster._rules import is_full, place
from wyb.games.fencemaster._shapes import NO_SHAPE, shape_of
from wyb.kernel import DRAW, ONGOING, State

SIDES = ("white", "black")
_SYMBOLS = "WB-"  # by content
_STATUS = re.compile(r"(white|black) to move(,? (?:and )?may swap)?\.?")


def action_of(state: State, move: int) -> tuple[int, int]:
    return coordinates(state, move)


def options_of(state: State) -> dict[str, int]:
    return {"size": state[SIZE]}


def format_board(state: State) -> str:
    size = state[SIZE]
    lines = [str(size)]
    for row in range(2 * size - 1):
        shown = (_SYMBOLS[content(state, cell_at(state, row, at))] for at in columns(size, row))
        lines.append(" " * abs(size - 1 - row) + " ".join(shown))
    if state[OUTCOME] == ONGOING or state[MOVER] != _likely_mover(state):
        swap = ", and may swap" if state[SWAP] and state[OUTCOME] == ONGOING else ""
        lines.append(f"{SIDES[state[MOVER]].title()} to move{swap}")
    return "\n".join(lines)


def labelled_board(state: State) -> str:
    """For a person to play from. The columns slant, so each empty cell shows its own."""
    size, lines = state[SIZE], []
    for row in range(2 * size - 1):
        held = {at: content(state, cell_at(state, row, at)) for at in columns(size, row)}
        shown = (f"{at if each == EMPTY else _SYMBOLS[each]:>4}" for at, each in held.items())
        lines.append(f"row {row:<2}" + "  " * abs(size - 1 - row) + "".join(shown))
    status = format_board(state).split("\n")[2 * size :]
    return "\n".join([*lines, "a cell is (row, the number shown)", *status])


def parse_board(text: str, size: int | None = None, ply: int | None = None) -> State:
    """Read a board, which states its own size. `ply` overrides a last line that gives the turn."""
    lines = [(number, " ".join(line.split())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    status_line, status = 0, None
    if lines and "move" in lines[-1][1].lower():
        status_line, last = lines.pop()
        status = _STATUS.fullmatch(last.lower())
        if not status:
            raise ValueError(f"line {status_line}: write 'White to move' or 'Black to move'")
    state = _read_stones(lines)
    state[OUTCOME] = _judge(state)
    if ply is not None:
        state[MOVER] = ply & 1
    else:
        state[MOVER] = SIDES.index(status[1]) if status else _likely_mover(state)
    if state[STONES] == 1 and state[MOVER] == BLACK:
        state[SWAP] = next((cell for cell in cells(state) if content(state, cell) == WHITE), 0)
    if status and status[2] and ply is None and not state[SWAP]:
        raise ValueError(f"line {status_line}: only Black may swap, and only a lone white stone")
    return state


def _read_stones(lines: list[tuple[int, str]]) -> State:
    if not lines:
        raise ValueError("there is no board; write its size, then its rows")
    (number, first), rows = lines[0], lines[1:]
    if not re.fullmatch(r"[0-9]{1,9}", first) or not 1 <= int(first) <= LARGEST_SIZE:
        raise ValueError(
            f"line {number}: a board starts with its size, from 1 to {LARGEST_SIZE}, "
            f"not {first[:40]!r}"
        )
    size = int(first)
    if len(rows) != 2 * size - 1:
        raise ValueError(f"the board has {len(rows)} rows; size {size} needs {2 * size - 1}")
    state = empty_board(size)
    for row, (number, line) in enumerate(rows):
        stray = re.search(r"[^WBwb -]", line)
        if stray:
            raise ValueError(f"line {number}: {stray[0]!r} is not a cell; use B, W or -")
        shown, due = line.replace(" ", "").upper(), columns(size, row)
        if len(shown) != len(due):
            raise ValueError(f"line {number}: row {row} needs {len(due)} cells, not {len(shown)}")
        for column, colour in zip(due, map(_SYMBOLS.index, shown)):
            if colour != EMPTY:
                place(state, cell_at(state, row, column), colour)
    return state


def _judge(state: State) -> int:
    white, black = shape_of(state, WHITE), shape_of(state, BLACK)
    if NO_SHAPE not in (white, black):
        raise ValueError(
            f"both colours have a winning shape (White: {white}, Black: {black}), "
            "but a game ends at the first; remove a stone from one of them"
        )
    if white == black:
        return DRAW if is_full(state) else ONGOING
    return BLACK if white == NO_SHAPE else WHITE


def _likely_mover(state: State) -> int:
    """Whose turn it is if the text does not say: the loser's, or Black's if White has more."""
    if state[OUTCOME] in (WHITE, BLACK):
        return 1 - state[OUTCOME]
    contents = [content(state, cell) for cell in cells(state)]
    return BLACK if contents.count(WHITE) > contents.count(BLACK) else WHITE
