"""The definitions of the patterns, on strings, with no tables and nothing incremental."""

from collections import Counter
from functools import cache

from wyb.games import gomoku

STEPS = ((1, 0), (0, 1), (1, 1), (1, -1))


def grid_of(position):
    return ["".join(line.split()[1:]) for line in str(position).splitlines()[1:-1]]


def line_through(grid, column, row, step):
    """The line's text, and the cell's place in it."""
    size, (across, down) = len(grid), step
    cells = [(column + n * across, row + n * down) for n in range(-size, size)]
    cells = [(x, y) for x, y in cells if 0 <= x < size and 0 <= y < size]
    return "".join(grid[y][x] for x, y in cells), cells.index((column, row))


def with_one_more(piece):
    return [piece[:at] + "X" + piece[at + 1 :] for at, cell in enumerate(piece) if cell == "."]


@cache
def pattern(piece):
    """The first definition that fits a run of `X` and `.`, or 0."""
    if "XXXXX" in piece:
        return gomoku.FIVE
    if fives := sum("XXXXX" in more for more in with_one_more(piece)):
        return gomoku.OPEN_FOUR if fives > 1 else gomoku.CAPPED_FOUR
    grown = {_without_twos(more) for more in with_one_more(piece)}
    return _without_twos(piece) or (gomoku.OPEN_TWO if gomoku.OPEN_THREE in grown else 0)


@cache
def _without_twos(piece):
    ways = [sum("XXXXX" in each for each in with_one_more(more)) for more in with_one_more(piece)]
    most = max(ways, default=0)
    return gomoku.OPEN_THREE if most > 1 else gomoku.CAPPED_THREE if most else 0


def as_seen_by(side, line):
    return line.translate(str.maketrans("XO", "OX")) if side else line


def pattern_counts(grid, side):
    size = len(grid)
    lines = [
        text
        for step in STEPS
        for row in range(size)
        for column in range(size)
        if not (0 <= column - step[0] < size and 0 <= row - step[1] < size)
        for text, _ in [line_through(grid, column, row, step)]
    ]
    pieces = [piece for line in lines for piece in as_seen_by(side, line).split("O")]
    return Counter(pattern(piece) for piece in pieces if len(piece) >= 5)


def patterns_made_at(grid, side, column, row):
    """In each direction, what a stone would make with the cells within four of it."""
    made = []
    for step in STEPS:
        line, at = line_through(grid, column, row, step)
        line = as_seen_by(side, line)
        before, after = line[max(0, at - 4) : at], line[at + 1 : at + 5]
        made.append(pattern(before.split("O")[-1] + "X" + after.split("O")[0]))
    return made
