"""`standard`, plus a weight for what each empty cell offers the two sides.

A cell's *kind*, for one side, is the four patterns that a stone there would make, in any order.
`STAGE.own_cells` and `STAGE.enemy_cells` have a weight for each kind, and `contested` one for each
pair of kinds on one cell. Nothing depends on the size of the board.
"""

from array import array
from itertools import combinations_with_replacement, product

from wyb.games.gomoku._board import CODE_MASK, SIZE, code_word
from wyb.games.gomoku._lines import CAPPED_FOUR, OPEN_FOUR, PATTERN_BITS
from wyb.games.gomoku._standard import STAGES, STANDARD, stage_of, write_standard
from wyb.games.gomoku._threats import CODE_BITS
from wyb.kernel import Features, FeatureSet, State, Table

_ORDINARY = list(combinations_with_replacement(range(CAPPED_FOUR + 1), 4))
_KINDS = len(_ORDINARY) + 2  # then an open four and a five, whatever lies across them


def _kind(patterns: tuple[int, ...]) -> int:
    if max(patterns) >= OPEN_FOUR:
        return len(_ORDINARY) + (max(patterns) > OPEN_FOUR)
    return _ORDINARY.index(tuple(sorted(patterns)))  # type: ignore[arg-type]


_KIND_OF_CODE = array("b", map(_kind, product(range(1 << PATTERN_BITS), repeat=4)))
_BY_STAGE = len(STANDARD.names)
_CONTESTED = _BY_STAGE + 2 * len(STAGES) * _KINDS


def _write(state: State, side: int, out: Features) -> None:
    write_standard(state, side, out)
    size, first = state[SIZE], _BY_STAGE + 2 * _KINDS * stage_of(state, 1 - side)
    for word in range(code_word(size, 0), code_word(size, size * size - 1) + 1):
        codes = state[word]
        while codes:
            own = _KIND_OF_CODE[codes >> CODE_BITS * side & CODE_MASK]
            enemy = _KIND_OF_CODE[codes >> CODE_BITS * (1 - side) & CODE_MASK]
            if own | enemy:
                out.add(first + own, 1)
                out.add(first + _KINDS + enemy, 1)
                out.add(_CONTESTED + own * _KINDS + enemy, 1)
            codes >>= 2 * CODE_BITS


def patterns(size: int) -> FeatureSet:
    by_stage = (Table(f"{s}.{whose}_cells", _KINDS) for s in STAGES for whose in ("own", "enemy"))
    tables = (*by_stage, Table("contested", _KINDS**2))
    most = STANDARD.max_pairs + 3 * size * size
    return FeatureSet("patterns", _write, STANDARD.names, tables, max_pairs=most)
