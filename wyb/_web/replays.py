"""Recorded games, as the page steps through them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from wyb._arena.records import RecordError, read_record
from wyb._base.digests import digest_of
from wyb._play.played_game import PlayedGame
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._web.display.narration import move_limit
from wyb._web.display.steps import notation
from wyb.kernel import DRAW

MAX_GAMES_A_FILE = 5_000  # they all go into one menu

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Replay:
    names: tuple[str, str]
    played: PlayedGame

    @property
    def start(self) -> Position:
        return self.played.opening.start

    @property
    def winner(self) -> str:
        return "draw" if self.played.outcome == DRAW else self.start.game.sides[self.played.outcome]

    @property
    def title(self) -> str:
        outcome = self.played.outcome
        if outcome == DRAW:
            return f"{self.names[0]} drew with {self.names[1]}"
        return f"{self.names[outcome]}, as {self.winner}, beat {self.names[1 - outcome]}"

    @property
    def key(self) -> str:
        """It finds this game again on a server that has numbered its records otherwise."""
        start, played = self.start, self.played
        game = start.game.name, start.state, self.names, played.opening.moves, played.moves
        return digest_of(ascii(game).encode())

    @property
    def loser(self) -> str | None:
        return None if self.played.outcome == DRAW else self.names[1 - self.played.outcome]

    def describe(self) -> dict[str, Any]:
        position, moves = self.start, []
        for move in (*self.played.opening.moves, *self.played.moves):
            moves.append(notation(position.action(move)))
            position = position.after(move)
        endings = {
            "solved": "Play stopped here, since the result with best play is known.",
            "ply limit": move_limit(position.game),
        }
        if forfeit := self.played.forfeit:
            endings["forfeit"] = f"{forfeit.agent} forfeited: {forfeit.reason}"
        return {
            "game": position.game.name,
            "options": dict(position.game.options),
            "names": self.names,
            "moves": moves,
            "opening": len(self.played.opening.moves),
            "winner": self.winner,
            "ending": endings.get(self.played.ending, ""),
        }


def read_replays(paths: Sequence[str], game: Game | None) -> list[Replay]:
    replays = []
    for path in paths:
        games = list(islice(read_record(path, game).named_games(), MAX_GAMES_A_FILE + 1))
        if not games:
            raise RecordError(f"{path} holds no finished games yet")
        if len(games) > MAX_GAMES_A_FILE:
            _log.warning("Only the first %s games of %s are shown", f"{MAX_GAMES_A_FILE:,}", path)
        replays += [Replay(*named) for named in games[:MAX_GAMES_A_FILE]]
    return replays
