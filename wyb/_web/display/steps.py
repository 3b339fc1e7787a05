"""One move as an onlooker sees it: its name, its cells, and the pieces that it cost."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from wyb._rules.position import Position
from wyb._rules.sketch import Terrain
from wyb._rules.spec import Action
from wyb._web.display.clicks import Path
from wyb._web.display.habits import paths_of
from wyb._web.display.looks import has_pieces
from wyb.kernel import Cell, Picture, Piece


def notation(action: Action) -> str:
    """An action as short text: `f6`, `3,3`, `3,3-3,4` or `pass`."""
    if action is None:
        return "pass"
    if not isinstance(action, tuple | list):
        return str(action)
    nested = any(isinstance(part, tuple | list) for part in action)
    return ("-" if nested else ",").join(map(notation, action))


def piece_counts(picture: Picture) -> Counter[int]:
    return Counter(cell.piece.side for cell in picture.cells if cell.piece)


def _content(cell: Cell | None) -> str:
    return cell.content if isinstance(cell, Terrain) else ""


@dataclass(frozen=True)
class Step:
    before: Position
    move: int
    after: Position

    @property
    def name(self) -> str:
        return notation(self.before.action(self.move))

    @cached_property
    def path(self) -> Path:
        return paths_of(self.before, [self.move])[0]

    @cached_property
    def pictures(self) -> tuple[Picture, Picture] | None:
        old, new = (each.game.picture(each.state) for each in (self.before, self.after))
        return (old, new) if old and new else None

    @cached_property
    def _cells(self) -> tuple[dict[str, Cell], ...]:
        empty = Picture("squares", ())
        return tuple({c.name: c for c in each.cells} for each in self.pictures or (empty, empty))

    def _owner(self, when: int, name: str) -> int | None:
        cell = self._cells[when].get(name)
        return cell.piece.side if cell and cell.piece else None

    @property
    def trail(self) -> Path:
        """The cells that a piece went through, if the move moved one."""
        if len(self.path) < 2 or self._owner(0, self.path[0]) is None:
            return ()
        ends = [at for at, name in enumerate(self.path) if self._owner(1, name) == self.before.side]
        return self.path[: ends[-1] + 1] if ends and ends[-1] else self.path

    @property
    def is_swap(self) -> bool:
        """Whether it takes over the one piece on the board."""
        mover = self.before.side
        counts = [piece_counts(picture) for picture in self.pictures or ()]
        return counts == [{1 - mover: 1}, {mover: 1}]

    @property
    def is_pass(self) -> bool:
        are_same = bool(self.pictures) and self._cells[0] == self._cells[1] and not self.path
        return self.name.lower() == "pass" or (are_same and len(self.before.moves()) == 1)

    @cached_property
    def lost(self) -> dict[str, list[Piece]]:
        """The pieces that would be on the board if the move had done nothing but move."""
        if not (self.pictures and has_pieces(self.before.game)) or self.is_swap:
            return {}
        old, new = self._cells
        expected = {name: [cell.piece] if cell.piece else [] for name, cell in old.items()}
        if self.trail:
            moved, expected[self.trail[0]] = expected[self.trail[0]], []
            expected[self.trail[-1]] += moved
        for name in () if self.trail else self.path:
            if not expected[name] and _content(old[name]) == _content(new.get(name)):
                expected[name] = [Piece(self.before.side)]
        # A side that is no fewer than expected has only been pushed about.
        owners = Counter(piece.side for pieces in expected.values() for piece in pieces)
        short = owners - piece_counts(self.pictures[1])
        lost = {
            name: [p for p in expected.get(name, ()) if short[p.side] and p.side != owner]
            for name, owner in ((name, self._owner(1, name)) for name in new)
        }
        return {name: pieces for name, pieces in lost.items() if pieces}
