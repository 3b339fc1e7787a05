"""Which openings an event plays, and what its results call them."""

import itertools
from collections.abc import Iterator, Set
from dataclasses import dataclass

from wyb._arena.openings_file import OpeningsFile
from wyb._base.digests import digest_of
from wyb._play.openings import Opening, dealt_openings
from wyb._rules.game import Game

LARGE_BOOK = "a large book"
"""In place of a digest. Resuming holds its lines to those that the record has played."""


@dataclass(frozen=True)
class OpeningChoice:
    """By default, dealt ones that the game's judge finds level."""

    unfiltered: bool = False
    file: OpeningsFile | None = None
    known: Set[int] = frozenset()  # the keys of openings that a fit has learned from

    @property
    def flag(self) -> str | None:
        return "--openings" if self.file else "--unfiltered" if self.unfiltered else None

    @property
    def settings(self) -> dict[str, object]:
        """For a record's header."""
        if self.file and self.file.is_large:
            return {"openings": LARGE_BOOK}
        if self.file:
            states = [opening.position.state for opening in self.file.first]
            return {"openings": digest_of(repr(states).encode())}
        return {"unfiltered": True} if self.unfiltered else {}

    def deal(self, game: Game, seed: int) -> tuple[str, Iterator[Opening]]:
        """Their name, and an endless supply. If the judge passes none, they are unfiltered."""
        if self.file:
            return f"from {self.file.path}", iter(self.file)
        level = dealt_openings(game, seed, True, self.known)
        if not self.unfiltered and (first := next(level, None)):
            return "level" if game.spec.judge else "unjudged", itertools.chain([first], level)
        unfiltered = dealt_openings(game, seed, False, self.known)
        if first := next(unfiltered, None):
            return "unfiltered", itertools.chain([first], unfiltered)
        return "those of the records, since there are no others", dealt_openings(game, seed, False)
