"""Actions as the tournament's protocol writes them, and board text."""

from __future__ import annotations

import re
from typing import Any

from wyb.games.watch_your_back._board import (
    BLACK,
    FIRST_SHRINK,
    MOVING_STARTS,
    PIECES_EACH,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    WHITE,
    ZONES,
    pieces,
)
from wyb.games.watch_your_back._rules import FORFEIT
from wyb.kernel import State, popcount

SIDES = ("white", "black")
_STAGE_STARTS = (MOVING_STARTS, FIRST_SHRINK, SECOND_SHRINK)
_STATUS = re.compile(r"(\d{1,9}) turns? into the (placing|moving) phase", re.IGNORECASE)
_IGNORED_LAST_LINE = re.compile(r"moves|massacre|game over!?", re.IGNORECASE)


def action_of(state: State, move: int) -> Any:
    if move == FORFEIT:
        return None
    origin, target = divmod(move, 64)
    to = (target % 8, target // 8)
    return to if origin == target else ((origin % 8, origin // 8), to)


def _frame(x: int, y: int, shrinks: int) -> str:
    """What a square shows without a piece on it."""
    edges = (shrinks, 7 - shrinks)
    if min(x, y) < edges[0] or max(x, y) > edges[1]:
        return "#"
    return "X" if x in edges and y in edges else "-"


def board_characters(state: State) -> str:
    """64 characters, row by row, with `#` for a removed square."""
    white, black = pieces(state, WHITE), pieces(state, BLACK)
    return "".join(
        "O"
        if white >> at & 1
        else "@"
        if black >> at & 1
        else _frame(at % 8, at // 8, state[SHRINKS])
        for at in range(64)
    )


def format_board(state: State) -> str:
    squares = board_characters(state).replace("#", " ")
    rows = [" ".join(squares[first : first + 8]) for first in range(0, 64, 8)]
    placing = state[PLY] < MOVING_STARTS
    turns = state[PLY] if placing else state[PLY] - MOVING_STARTS
    return "\n".join([*rows, f"{turns} turns into the {'placing' if placing else 'moving'} phase"])


def labelled_board(state: State) -> str:
    """For a person to play from."""
    *rows, status = format_board(state).split("\n")
    shrinks = [ply - state[PLY] for ply in (FIRST_SHRINK, SECOND_SHRINK) if ply > state[PLY]]
    if shrinks and state[PLY] >= MOVING_STARTS:
        status += f"; {shrinks[0]} until the board shrinks"
    numbered = [f"{y}  {row}".rstrip() for y, row in enumerate(rows)]
    key = "O is white and @ is black; a square is (column, row)"
    return "\n".join(["   0 1 2 3 4 5 6 7", *numbered, key, status])


def parse_board(text: str, ply: int | None = None) -> State:
    """Read a board. `ply` overrides a status line; with neither, White starts the stage."""
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, tokens) for number, tokens in lines if tokens]
    while lines:
        last = " ".join(lines[-1][1])
        status = _STATUS.fullmatch(last)
        if not (status or _IGNORED_LAST_LINE.fullmatch(last)):
            break
        if status and ply is None:
            ply = _ply_of(int(status[1]), status[2].lower(), lines[-1][0])
        lines.pop()
    rows = [(number, "".join(tokens).upper()) for number, tokens in lines]
    if len(rows) == 1 and len(rows[0][1]) == 64:
        rows = [(rows[0][0], rows[0][1][first : first + 8]) for first in range(0, 64, 8)]
    white, black, shrinks = _read_squares(rows)
    ply = _STAGE_STARTS[shrinks] if ply is None else ply
    _check_possible(white, black, shrinks, ply)
    return [black, white, ply, shrinks] if ply & 1 else [white, black, ply, shrinks]


def _ply_of(turns: int, phase: str, line: int) -> int:
    if phase == "placing" and turns >= MOVING_STARTS:
        raise ValueError(f"line {line}: the placing phase has only {MOVING_STARTS} turns")
    return turns if phase == "placing" else MOVING_STARTS + turns


def _read_squares(rows: list[tuple[int, str]]) -> tuple[int, int, int]:
    for number, row in rows:
        stray = re.search(r"[^O@X#-]", row)
        if stray:
            remedy = "use O, @, X, - or #"
            if number == rows[-1][0]:
                remedy += ", or a status line such as '7 turns into the moving phase'"
            raise ValueError(f"line {number}: {stray[0]!r} is not a square; {remedy}")
    live = [(number, row.strip("#")) for number, row in rows if row.strip("#")]
    if len(live) not in (8, 6, 4):
        raise ValueError(f"the board has {len(live)} rows; it needs 8, or 6 or 4 once shrunk")
    shrinks = (8 - len(live)) // 2
    owned = {"O": 0, "@": 0}
    for y, (number, row) in enumerate(live, shrinks):
        if len(row) != len(live):
            raise ValueError(f"line {number}: {len(row)} squares on a board of {len(live)} rows")
        for x, shown in enumerate(row, shrinks):
            frame = _frame(x, y, shrinks)
            if shown in owned and frame == "-":
                owned[shown] |= 1 << (8 * y + x)
            elif shown != frame:
                due = "is a corner and must be X" if frame == "X" else "must be O, @ or -"
                raise ValueError(f"line {number}: the square ({x}, {y}) {due}, not {shown}")
    return owned["O"], owned["@"], shrinks


def _check_possible(white: int, black: int, shrinks: int, ply: int) -> None:
    due = (ply >= FIRST_SHRINK) + (ply >= SECOND_SHRINK)
    decided = min(popcount(white), popcount(black)) < 2
    spared = decided and ply in (FIRST_SHRINK, SECOND_SHRINK) and shrinks == due - 1
    if shrinks != due and not spared:
        raise ValueError(
            f"at ply {ply} the board has {8 - 2 * due} rows, not {8 - 2 * shrinks}; "
            f"it shrinks at plies {FIRST_SHRINK} and {SECOND_SHRINK}"
        )
    for side, squares in enumerate((white, black)):
        placed = min(PIECES_EACH, (ply + 1 - side) // 2)
        if popcount(squares) > placed:
            raise ValueError(
                f"{SIDES[side]} has {popcount(squares)} pieces, "
                f"but can have placed only {placed} by ply {ply}"
            )
        if ply < MOVING_STARTS and squares & ~ZONES[side]:
            raise ValueError(f"{SIDES[side]} has a piece outside its zone in the placing phase")
