"""Lists of moves as Gomoku's programs write them, turned into names such as `f6`."""

import re
from string import ascii_lowercase

from wyb.games.gomoku._board import LARGEST, SMALLEST

Words = list[tuple[int, str]]
"""Each with the number of its line."""

_TOGETHER = re.compile(r"(?:[a-z][0-9]{1,2}){2,}", re.IGNORECASE)
_OFFSET = re.compile(r"([-+]?[0-9]{1,3})\s*,\s*([-+]?[0-9]{1,3})")
_OFFSETS = re.compile(rf"\s*(?:{_OFFSET.pattern}(?:[\s,;]+|$))+")
_PSQ_HEADER = re.compile(r"\s*Piskvorky\s+([0-9]{1,3})x([0-9]{1,3})\b", re.IGNORECASE)
_PSQ_MOVE = re.compile(r"\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*,\s*-?[0-9]+\s*")


def spelled_out(line: str, size: int) -> str:
    """`h8i9` gets its spaces, and offsets from the centre such as `0,0, 1,-1` get their names."""
    if not _OFFSETS.fullmatch(line):
        return _TOGETHER.sub(lambda run: re.sub(r"(?<=[0-9])(?=\D)", " ", run[0]), line)
    centre, names = size // 2, []
    for offset in _OFFSET.finditer(line):
        names.append(_name(centre + int(offset[1]), centre + int(offset[2]), size, offset[0]))
    return " ".join(names)


def psq_game(text: str) -> tuple[int, Words] | None:
    """The size and moves of a Piskvork record, if it is one. What follows its moves is ignored."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not (lines and (header := _PSQ_HEADER.match(lines[0][1]))):
        return None
    size, moves = int(header[1]), []
    if int(header[2]) != size or not SMALLEST <= size <= LARGEST:
        raise ValueError(f"the board must be square, and from {SMALLEST} to {LARGEST} cells wide")
    for place, (number, line) in enumerate(lines[1:], 1):
        if move := _PSQ_MOVE.fullmatch(line):
            written = f"line {number}: {move[1]},{move[2]}"
            moves.append((number, _name(int(move[1]) - 1, int(move[2]) - 1, size, written)))
        elif any(_PSQ_MOVE.fullmatch(later) for _, later in lines[place:]):
            raise ValueError(f"line {number}: {line[:20]!r} is not a move, as x,y,milliseconds")
        else:
            break
    return size, moves


def _name(column: int, row: int, size: int, written: str) -> str:
    if not (0 <= column < size and 0 <= row < size):
        raise ValueError(f"{written} is off a board of size {size}")
    return f"{ascii_lowercase[column]}{row + 1}"
