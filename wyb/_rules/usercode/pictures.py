"""What a user's `View` gives, checked before anything draws it."""

import math
from numbers import Real
from typing import Any

from wyb._rules.usercode.breach import Fault
from wyb.kernel import Cell, Label, Picture, Piece

MAX_CELLS = 10_000
_TILINGS = ("squares", "crossings", "hexagons")
_GROUNDS = ("plain", "side", "corner", "wall", "pit", "removed")


def check_picture(picture: Any) -> Picture:
    if not isinstance(picture, Picture) or picture.tiling not in _TILINGS:
        raise Fault(f"returned {picture!r:.40}", f"return a Picture, tiled as one of {_TILINGS}")
    cells, labels = list(picture.cells), list(picture.labels)
    if not 1 <= len(cells) <= MAX_CELLS:
        raise Fault(f"drew {len(cells):,} cells", f"draw from 1 to {MAX_CELLS:,}")
    for cell in cells:
        if not (_is_placed(cell, Cell) and isinstance(cell.name, str) and cell.ground in _GROUNDS):
            remedy = f"give each Cell a string as its name, two numbers, and one of {_GROUNDS}"
            raise Fault(f"drew {cell!r:.100}", remedy)
        if cell.piece is not None and not _is_piece(cell.piece):
            raise Fault(f"drew {cell.piece!r:.60}", "give a Cell None, or a Piece of side 0 or 1")
    if len({cell.name for cell in cells}) < len(cells):
        raise Fault("gave two cells one name", "name each cell apart, as after its row and column")
    for label in labels:
        if not _is_placed(label, Label):
            raise Fault(f"drew {label!r:.60}", "give each Label its text and two numbers")
    return Picture(picture.tiling, cells, labels, str(picture.note), str(picture.stage))


def check_path(path: Any, picture: Picture | None) -> tuple[str, ...]:
    names = [cell.name for cell in picture.cells] if picture else []
    if (
        not isinstance(path, tuple | list)
        or len(path) > 2
        or not all(map(names.__contains__, path))
    ):
        raise Fault(f"returned {path!r:.60}", "return a list of up to two of the cells' names")
    return tuple(path)


def _is_placed(value: Any, kind: type) -> bool:
    spot = (value.x, value.y) if isinstance(value, kind) else (None,)  # type: ignore[attr-defined]
    return all(isinstance(each, Real) and math.isfinite(each) for each in spot)


def _is_piece(piece: Any) -> bool:
    return isinstance(piece, Piece) and piece.side in (0, 1) and isinstance(piece.kind, str)
