"""Moves as `f6`, and board text."""

import re
from itertools import product
from string import ascii_lowercase

from wyb.games.gomoku._board import (
    BLACK,
    LARGEST,
    OUTCOME,
    SIDE,
    SIZE,
    SMALLEST,
    WHITE,
    cell_at,
    column_of,
    has_stone,
    pattern_count,
    row_of,
)
from wyb.games.gomoku._lines import FIVE
from wyb.games.gomoku._move_lists import Words, psq_game, spelled_out
from wyb.games.gomoku._rules import play, set_up, start
from wyb.kernel import DRAW, ONGOING, State

SIDES = ("black", "white")
_STONES = ("XB@*●", "OW○")  # the first of each is the one that we write
_EMPTY = ".-_+·"
_STEPS = ((1, 0), (0, 1), (1, 1), (1, -1))
_STATUS = re.compile(r"(black|white) (?:to move|to play|has won)\.?|draw\.?", re.IGNORECASE)
_MOVE = re.compile(r"([a-z])([0-9]{1,3})", re.IGNORECASE)
_NUMBERED_ROW = re.compile(r"([0-9]{0,3})[:|]?(.*?)\|?([0-9]{0,3})")


def cell_name(cell: int) -> str:
    return f"{ascii_lowercase[column_of(cell)]}{row_of(cell) + 1}"


def cell_named(name: str) -> int:
    return cell_at(ascii_lowercase.index(name[0]), int(name[1:]) - 1)


def action_of(state: State, move: int) -> str:
    return cell_name(move)


def options_of(state: State) -> dict[str, int]:
    return {"size": state[SIZE]}


def _fives(state: State) -> list[list[int]]:
    """Every five cells in a row that the winner holds. An overline gives several."""
    size, winner = state[SIZE], state[OUTCOME]
    if winner in (ONGOING, DRAW):
        return []
    runs = (
        [(column + step * across, row + step * down) for step in range(5)]
        for (across, down), row, column in product(_STEPS, range(size), range(size))
    )
    held = (run for run in runs if all(has_stone(state, winner, *each) for each in run))
    return [[cell_at(*each) for each in run] for run in held]


def winning_cells(state: State) -> list[str]:
    """The stones that make the winner's line, or lines. Empty unless the game is won."""
    return list(dict.fromkeys(cell_name(cell) for five in _fives(state) for cell in five))


def winning_shape(state: State) -> str | None:
    cells = winning_cells(state)
    return f"five in a row ({' '.join(cells)})" if cells else None


def _turn(state: State) -> str:
    return f"{SIDES[state[SIDE]]} to move"


def _status(state: State) -> str:
    if state[OUTCOME] == ONGOING:
        return _turn(state)
    return "draw" if state[OUTCOME] == DRAW else f"{SIDES[state[OUTCOME]]} has won"


def _symbol(state: State, column: int, row: int) -> str:
    shown = (_STONES[side][0] for side in (BLACK, WHITE) if has_stone(state, side, column, row))
    return next(shown, _EMPTY[0])


def format_board(state: State) -> str:
    size = state[SIZE]
    rows = (
        f"{row + 1:2} " + " ".join(_symbol(state, column, row) for column in range(size))
        for row in range(size)
    )
    return "\n".join(["   " + " ".join(ascii_lowercase[:size]), *rows, _status(state)])


def parse_board(text: str, size: int) -> State:
    """Read a diagram or a `.psq` record, which have their own sizes, or moves on `size`."""
    if record := psq_game(text):
        return _replay(record[1], record[0])
    lines = [(number, " ".join(line.split())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    spelled = ((number, spelled_out(line, size)) for number, line in lines)
    words = [(number, word) for number, line in spelled for word in re.findall(r"[^\s,;]+", line)]
    if words and _MOVE.fullmatch(words[0][1]):
        return _replay(words, size)
    state = _read_diagram([each for each in lines if not _STATUS.fullmatch(each[1])])
    for number, line in lines:
        claim = line.lower().removesuffix(".").replace("to play", "to move")
        if _STATUS.fullmatch(line) and claim not in (_status(state), _turn(state)):
            raise ValueError(f"line {number} says {line!r}, but the stones say {_status(state)!r}")
    return state


def _replay(words: Words, size: int) -> State:
    state = start(size)
    for number, word in words:
        move = _MOVE.fullmatch(word)
        if not move:
            raise ValueError(f"line {number}: {word[:20]!r} is not a move such as f6")
        column, row = ord(move[1].lower()[0]) - ord("a"), int(move[2]) - 1
        if not (column < size and 0 <= row < size):
            raise ValueError(f"line {number}: {word} is off a board of size {size}")
        if _symbol(state, column, row) != _EMPTY[0]:
            raise ValueError(f"line {number}: {word} is already taken")
        if state[OUTCOME] != ONGOING:
            raise ValueError(f"line {number}: {word} comes after the end of the game")
        play(state, cell_at(column, row))
    return state


def _read_diagram(lines: list[tuple[int, str]]) -> State:
    squeezed = [(number, line.replace(" ", "").upper()) for number, line in lines]
    kept = [(number, row) for number, row in squeezed if not _is_heading(number, row)]
    rows = [(number, _read_row(number, row, place)) for place, (number, row) in enumerate(kept, 1)]
    size = len(rows)
    if not SMALLEST <= size <= LARGEST:
        raise ValueError(f"the board has {size} rows; it needs from {SMALLEST} to {LARGEST}")
    stones: tuple[list[int], list[int]] = ([], [])
    for row, (number, cells) in enumerate(rows):
        if len(cells) != size:
            raise ValueError(f"line {number}: {len(cells)} cells on a board of {size} rows")
        for column, shown in enumerate(cells):
            if shown not in _EMPTY:
                stones[shown in _STONES[WHITE]].append(cell_at(column, row))
    black, white = stones
    if len(black) - len(white) not in (0, 1):
        raise ValueError(
            f"black (X) has {len(black)} stones and white (O) has {len(white)}; "
            "black starts, so it must have as many as white or one more"
        )
    side = len(black) - len(white)
    state = set_up(size, black, white, side)
    if pattern_count(state, side, FIVE) > 0:
        raise ValueError(f"{SIDES[1 - side]} has moved after {SIDES[side]} made five in a row")
    if (fives := _fives(state)) and not set.intersection(*map(set, fives)):
        raise ValueError(f"no last stone can have made all of {SIDES[1 - side]}'s fives at once")
    return state


def _is_heading(number: int, row: str) -> bool:
    if row.startswith("ABCDE") and not ascii_lowercase.startswith(row.lower()):
        raise ValueError(f"line {number}: the columns must be lettered from a, with i included")
    return row.startswith("ABCDE")


def _read_row(number: int, written: str, place: int) -> str:
    """A row's cells, without its labels."""
    parts = _NUMBERED_ROW.fullmatch(written)
    assert parts  # every part is optional
    before, cells, after = parts.groups()
    if stray := [shown for shown in cells if shown not in "".join(_STONES) + _EMPTY]:
        raise ValueError(
            f"line {number}: {stray[0]!r} is not a cell; use X for black, O for white, . for empty"
        )
    if any(label and int(label) != place for label in (before, after)):
        raise ValueError(f"line {number}: this is row {place}; rows count down from 1 at the top")
    return cells
