"""One move as an onlooker sees it. It claims only what the boards before and after it show."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from wyb._play.action_text import notation
from wyb._rules.position import Position
from wyb._web.display.clicks import clicks_of
from wyb._web.display.naming import picture_of
from wyb.kernel import Cell, Piece


@dataclass(frozen=True, eq=False)
class Step:
    before: Position
    move: int
    after: Position

    @property
    def name(self) -> str:
        return notation(self.before.action(self.move))

    @cached_property
    def mover(self) -> int:
        return self.before.side

    @cached_property
    def cells(self) -> dict[str, tuple[Cell, Cell]]:
        """Each as it was, and as it is."""
        pictures = map(picture_of, (self.before, self.after))
        old, new = ({cell.name: cell for cell in each.cells} if each else {} for each in pictures)
        return {name: (old.get(name, cell), cell) for name, cell in new.items()}

    @cached_property
    def path(self) -> tuple[str, ...]:
        path, sure = clicks_of(self.before, [self.move])[0]
        return path if sure and self.cells.keys() >= {*path} else ()

    @cached_property
    def changed(self) -> list[str]:
        def held(cell: Cell) -> object:
            return cell.piece or getattr(cell, "content", None)

        return [name for name, (old, new) in self.cells.items() if held(old) != held(new)]

    def owners(self, name: str) -> tuple[int | None, ...]:
        return tuple(cell.piece.side if cell.piece else None for cell in self.cells[name])

    @cached_property
    def trail(self) -> tuple[str, ...]:
        """The cells that a piece went through, if the move moved one."""
        path, mover = self.path, self.mover
        if len(path) < 2 or self.owners(path[0])[0] != mover or path[0] not in self.changed:
            return ()
        for end in range(len(path) - 1, 0, -1):
            if path[end] in self.changed and self.owners(path[end])[1] == mover:
                return path[: end + 1]
        return () if self.owners(path[0])[1] == mover else path

    @cached_property
    def _fates(self) -> tuple[list[tuple[str, Piece]], list[str], Counter[int | None]]:
        """Pieces that are gone, cells that changed sides, and each side's unexplained arrivals."""
        gone, turned, arrivals = [], [], Counter[int | None]()
        mover, end = self.mover, self.trail[-1:]
        for name in self.changed:
            piece, (old, new) = self.cells[name][0].piece, self.owners(name)
            if old == new:
                continue
            if piece and self.trail and name == self.trail[0]:
                gone += [(end[0], piece)] * (self.owners(end[0])[1] != mover)
            elif piece and (new is None or name in end):
                gone.append((name, piece))
            elif piece:
                turned.append(name)
            elif name not in self.path or new != mover:
                arrivals[new] += 1
        if self.before.game.spec.view and len(self.path) == 1:  # which a view says is a placement
            gone += [(self.path[0], Piece(mover))] * (self.owners(self.path[0]) == (None, None))
        return gone, turned, arrivals

    @property
    def lost(self) -> list[tuple[str, Piece]]:
        """Where a side's pieces turn up elsewhere, the boards cannot show which of them went."""
        gone, _, arrivals = self._fates
        return [(name, piece) for name, piece in gone if not arrivals[piece.side]]

    @property
    def turned(self) -> list[str]:
        _, turned, arrivals = self._fates
        return [name for name in turned if not arrivals[self.owners(name)[0]]]
