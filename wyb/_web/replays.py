"""Games from a file, to step through or review: a record, or a game on each line."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from wyb._arena.openings_file import OpeningsFile
from wyb._arena.records import RecordError, read_record
from wyb._base.digests import digest_of
from wyb._play.action_text import notation
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._search.settings import Limit
from wyb._web.display.narration import move_limit
from wyb.kernel import DRAW, ONGOING

MAX_GAMES_A_FILE = 5_000  # they all go into one menu

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Replay:
    start: Position
    opening: tuple[int, ...]  # the moves that were dealt
    moves: tuple[int, ...]  # and those that were chosen
    outcome: int
    names: tuple[str, ...]
    limits: Sequence[Limit | None] = (None, None)  # each side's, if in depth or nodes
    ending: str = ""  # where the board does not show it

    @property
    def winner(self) -> str | None:
        return {DRAW: "draw", **dict(enumerate(self.start.game.sides))}.get(self.outcome)

    @property
    def loser(self) -> str | None:
        return None if self.outcome in (DRAW, ONGOING) else self.names[1 - self.outcome]

    @property
    def title(self) -> str:
        if self.loser is None:
            return (" drew with " if self.winner else " did not finish with ").join(self.names)
        name = self.names[self.outcome]
        return f"{name}{f', as {self.winner},' * (name != self.winner)} beat {self.loser}"

    @property
    def key(self) -> str:
        """It finds this game again on a server that has numbered its records otherwise."""
        game = self.start.game.name, self.start.state, self.names, self.opening, self.moves
        return digest_of(ascii(game).encode())

    def plies(self) -> list[tuple[Position, int]]:
        moves = self.opening + self.moves
        return [*zip(accumulate(moves, Position.after, initial=self.start), moves, strict=False)]

    def describe(self) -> dict[str, Any]:
        return {
            "game": self.start.game.name,
            "options": dict(self.start.game.options),
            "names": self.names,
            "moves": [notation(position.action(move)) for position, move in self.plies()],
            "opening": len(self.opening),
            "winner": self.winner,
            "ending": self.ending,
        }


def read_replays(paths: Sequence[str], game: Game | None, most: int | None = None) -> list[Replay]:
    replays = []
    for path in paths:
        games = _recorded(path, game) if _is_record(path) else _listed(path, game or load_game())
        if not (found := [*islice(games, most or MAX_GAMES_A_FILE)]):
            raise RecordError(f"{path} holds no finished games yet")
        if not most and next(games, None):
            _log.warning("Only the first %s games of %s are read", f"{MAX_GAMES_A_FILE:,}", path)
        replays += found
    return replays


def _is_record(path: str) -> bool:
    """Even a damaged one. A list of games has no line with these keys."""
    with suppress(OSError, ValueError), Path(path).open("rb") as file:
        return bool(re.search(rb'"(format|agents)"\s*:', file.read(4096)))
    return False


def _listed(path: str, game: Game) -> Iterator[Replay]:
    lines = OpeningsFile(path, game, may_end=True)
    for line in islice(lines, lines.count()):
        yield Replay(line.start, (), line.moves, line.position.refereed_outcome, game.sides)


def _recorded(path: str, game: Game | None) -> Iterator[Replay]:
    record = read_record(path, game)
    stated = (str(each.get("limit")) for each in record.header["agents"])
    limits = dict(zip(record.agents, map(_limit, stated), strict=True))
    for names, played in record.named_games():
        ending = {
            "solved": "Play stopped here, since the result with best play is known.",
            "ply limit": move_limit(record.game),
        }.get(played.ending, "")
        if forfeit := played.forfeit:
            ending = f"{forfeit.agent} forfeited: {forfeit.reason}"
        start, dealt, own = played.opening.start, played.opening.moves, [*map(limits.get, names)]
        yield Replay(start, dealt, played.moves, played.outcome, names, own, ending)


def _limit(text: str) -> Limit | None:
    found = re.fullmatch(r"depth ([1-9]|[1-5]\d)|([1-9][\d,]{0,10}) nodes a move", text)
    if found and found[1]:
        return Limit(depth=int(found[1]))
    return found and Limit(nodes=int(found[2].replace(",", "")))
