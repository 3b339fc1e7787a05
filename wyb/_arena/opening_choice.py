"""Which openings an event plays, and what its results call them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wyb._files import PathLike
from wyb._play.openings import Opening, dealt_openings
from wyb._rules.game import Game
from wyb._usercode.closure import digest_of


@dataclass(frozen=True)
class OpeningChoice:
    """By default, dealt ones that the game's judge finds level."""

    unfiltered: bool = False
    file: PathLike | None = None
    lines: Sequence[Opening] = ()  # the file's

    @property
    def flag(self) -> str | None:
        return "--openings" if self.lines else "--unfiltered" if self.unfiltered else None

    @property
    def settings(self) -> dict[str, object]:
        """For a record's header."""
        if self.lines:
            states = [opening.position.state for opening in self.lines]
            return {"openings": digest_of(repr(states).encode())}
        return {"unfiltered": True} if self.unfiltered else {}

    def deal(self, game: Game, seed: int) -> tuple[str, Iterator[Opening]]:
        """Their name, and an endless supply. If the judge passes none, they are unfiltered."""
        if self.lines:
            return f"from {self.file}", itertools.cycle(self.lines)
        level = dealt_openings(game, seed)
        if not self.unfiltered and (first := next(level, None)):
            return "level" if game.spec.judge else "unjudged", itertools.chain([first], level)
        return "unfiltered", dealt_openings(game, seed, level=False)
