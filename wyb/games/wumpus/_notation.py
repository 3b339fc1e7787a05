"""Actions and board text.

    tW tH tM
     .  .  .
    bW bH bM
    bottom to move, 0 of 100 quiet plies

`t` and `b` are the sides, `W`, `H` and `M` the kinds, and `O` a pit. Case does not matter.
"""

from __future__ import annotations

import re

from wyb.games.wumpus._board import (
    EMPTY,
    LARGEST_SIZE,
    PIT,
    QUIET,
    QUIET_LIMIT,
    SIZE,
    TURN,
    cell_at,
    column_of,
    content,
    empty_board,
    put,
    row_of,
    toggle,
)
from wyb.games.wumpus._rules import origin_of, target_of
from wyb.kernel import Option, State

SIDES = ("bottom", "top")
OPTIONS = {
    "size": Option(6, range(3, LARGEST_SIZE + 1, 3)),
    "quiet_limit": Option(100, range(1, 301)),
}

_SYMBOLS = (".", "bW", "bH", "bM", "tW", "tH", "tM", "O")  # by code
_CODES = {symbol.lower(): code for code, symbol in enumerate(_SYMBOLS)}
_STATUS = re.compile(r"(bottom|top) to move(?:,? (\d{1,9})(?: of (\d{1,9}))? quiet pl(?:y|ies))?")


def action_of(state: State, move: int) -> tuple[tuple[int, int], tuple[int, int]]:
    origin, target = origin_of(move), target_of(move)
    return (row_of(origin), column_of(origin)), (row_of(target), column_of(target))


def options_of(state: State) -> dict[str, int]:
    return {"size": state[SIZE], "quiet_limit": state[QUIET_LIMIT]}


def format_board(state: State) -> str:
    span = range(state[SIZE])
    rows = [
        " ".join(_SYMBOLS[content(state, cell_at(row, column))].rjust(2) for column in span)
        for row in span
    ]
    status = f"{SIDES[state[TURN]]} to move, {state[QUIET]} of {state[QUIET_LIMIT]} quiet plies"
    return "\n".join([*rows, status])


def labelled_board(state: State) -> str:
    """For a person to play from."""
    *rows, status = format_board(state).split("\n")
    heading = "    " + " ".join(f"{column:2}" for column in range(state[SIZE]))
    numbered = [f"{number:2}  {row}" for number, row in enumerate(rows)]
    return "\n".join([heading, *numbered, "a cell is (row, column)", status])


def parse_board(text: str, size: int, quiet_limit: int) -> State:
    """The text's own size counts, and so does its limit if it has one."""
    lines = [(at, line.split()) for at, line in enumerate(text.splitlines(), 1) if line.strip()]
    turn = quiet = 0
    if lines and lines[-1][1][0].lower() in SIDES:
        turn, quiet, quiet_limit = _parse_status(*lines.pop(), quiet_limit)
    rows = [(number, [_parse_cell(number, word) for word in words]) for number, words in lines]
    size = len(rows)
    if size not in OPTIONS["size"].allowed:
        raise ValueError(f"a board has 3, 6, 9, 12 or 15 rows, and this one has {size}")
    state = empty_board(size, quiet_limit)
    state[TURN], state[QUIET] = turn, quiet
    placed = [0] * len(_SYMBOLS)
    for row, (number, codes) in enumerate(rows):
        if len(codes) != size:
            raise ValueError(f"line {number}: {len(codes)} cells, but the board has {size} rows")
        for column, code in enumerate(codes):
            placed[code] += 1
            if code in (EMPTY, PIT):
                toggle(state, cell_at(row, column), code)
            elif placed[code] <= size // 3:
                put(state, cell_at(row, column), code)
            else:
                raise ValueError(
                    f"line {number}: too many {_SYMBOLS[code]}: "
                    f"at size {size}, a side has at most {size // 3} of each kind"
                )
    return state


def _parse_cell(number: int, word: str) -> int:
    if word.lower() not in _CODES:
        raise ValueError(
            f"line {number}: {word[:20]!r} is not a cell; "
            f"write {' '.join(_SYMBOLS)}, with spaces between cells"
        )
    return _CODES[word.lower()]


def _parse_status(number: int, words: list[str], limit: int) -> tuple[int, int, int]:
    found = _STATUS.fullmatch(" ".join(words).lower())
    if not found:
        raise ValueError(f"line {number}: write the status as 'top to move, 7 of 100 quiet plies'")
    quiet, limit = int(found[2] or 0), int(found[3] or limit)
    limits = OPTIONS["quiet_limit"].allowed
    if limit not in limits:
        raise ValueError(f"line {number}: the limit must be from 1 to {limits[-1]} quiet plies")
    if quiet > limit:
        raise ValueError(f"line {number}: {quiet} quiet plies, but the game ends at {limit}")
    return SIDES.index(found[1]), quiet, limit
