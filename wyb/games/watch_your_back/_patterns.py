"""`standard`, plus a weight for everything that each 3 x 3 window of the board can show.

Windows that the board's eight symmetries map onto each other share a table, so there are six
tables for each phase of the full board, and three for each later one. A table is named after its
window's top left square (x, y), with x <= y. Its index has a digit in base 3 for each square, the
top left one lowest and then row by row: 0 for empty, 1 for own and 2 for enemy.
"""

from __future__ import annotations

from array import array

from wyb.games.watch_your_back._board import PLY, SECOND_SHRINK, pieces
from wyb.games.watch_your_back._standard import PHASE_AT, PHASES, STANDARD, write_standard
from wyb.kernel import Features, FeatureSet, State, Table

TABLE_SIZE = 3**9
_FIELD = 15  # bits for an index
_MARGINS = (0, 0, 0, 0, 1, 1)  # by phase: the rings that have been removed


def _folded(x: int, y: int) -> tuple[int, int]:
    """The window that stands for this one: in the top left quarter, on or below the diagonal."""
    x, y = min(x, 5 - x), min(y, 5 - y)
    return min(x, y), max(x, y)


def _turns(x: int, y: int) -> tuple[bool, bool, bool, bool]:
    """How to fold a window: mirror it, flip it, and transpose it in two readings.

    A window on a diagonal can be read both ways, and the lower index counts.
    """
    across, down = min(x, 5 - x), min(y, 5 - y)
    return x > 2, y > 2, across > down, across >= down


def _digit_table(mirror: bool, flip: bool, *transposes: bool) -> list[int]:
    """For each 9 bits of a window, both its readings as numbers in base 3, side by side."""
    table = [0]
    for bit in range(9):
        x, y = (2 - bit % 3 if mirror else bit % 3), (2 - bit // 3 if flip else bit // 3)
        first, second = (3 ** (3 * x + y if turned else 3 * y + x) for turned in transposes)
        table += [both + first + (second << _FIELD) for both in table]
    return table


_WINDOWS = [(x, y) for x in range(6) for y in range(6)]
_KINDS = sorted({_turns(x, y) for x, y in _WINDOWS})
_DIGITS = array("i", [both for kind in _KINDS for both in _digit_table(*kind)])
_DIGITS_AT = [512 * _KINDS.index(_turns(x, y)) for x, y in _WINDOWS]

TABLES = [
    (phase, x, y)
    for phase, margin in enumerate(_MARGINS)
    for y in range(margin, 3)
    for x in range(margin, y + 1)
]
_TABLE_AT = [
    len(STANDARD.names) + TABLE_SIZE * TABLES.index((phase, *_folded(x, y)))
    if (phase, *_folded(x, y)) in TABLES
    else 0
    for phase in range(len(PHASES))
    for x, y in _WINDOWS
]


def _strip(squares: int, x: int) -> int:
    """Columns x to x + 2, packed as three bits for each row."""
    bits = squares >> x & 0x0707070707070707
    bits = (bits | bits >> 5) & 0x003F003F003F003F
    bits = (bits | bits >> 10) & 0x00000FFF00000FFF
    return (bits | bits >> 20) & 0xFFFFFF


def _write_windows(own: int, enemy: int, phase: int, margin: int, out: Features) -> None:
    for x in range(margin, 6 - margin):
        own_strip, enemy_strip = _strip(own, x), _strip(enemy, x)
        for y in range(margin, 6 - margin):
            digits = _DIGITS_AT[6 * x + y]
            both = _DIGITS[digits + (own_strip >> 3 * y & 511)]
            both += 2 * _DIGITS[digits + (enemy_strip >> 3 * y & 511)]
            index = min(both & (1 << _FIELD) - 1, both >> _FIELD)
            out.add(_TABLE_AT[36 * phase + 6 * x + y] + index, 1)


def _write(state: State, side: int, out: Features) -> None:
    write_standard(state, side, out)
    own, enemy = pieces(state, side), pieces(state, 1 - side)
    phase = PHASE_AT[min(state[PLY], SECOND_SHRINK)]
    # A constant margin lets the compiler unroll the loops.
    if _MARGINS[phase] == 0:
        _write_windows(own, enemy, phase, 0, out)
    else:
        _write_windows(own, enemy, phase, 1, out)


PATTERNS = FeatureSet(
    "patterns",
    _write,
    names=STANDARD.names,
    tables=tuple(Table(f"{PHASES[phase]}.window_{x}_{y}", TABLE_SIZE) for phase, x, y in TABLES),
    max_pairs=STANDARD.max_pairs + 36,
)
