"""Recorded games, as the page steps through them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from wyb._arena.records import RecordError, read_record
from wyb._play.playing import PlayedGame
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._web.line import notation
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
        result = "drawn" if self.played.outcome == DRAW else f"{self.winner} won"
        return f"{self.names[0]} against {self.names[1]}: {result}"

    def describe(self) -> dict[str, Any]:
        position, moves = self.start, []
        for move in (*self.played.opening.moves, *self.played.moves):
            moves.append(notation(position.action(move)))
            position = position.after(move)
        endings = {
            "solved": "Play stopped here, since the position is solved.",
            "repetition": "The position has been repeated.",
            "ply limit": "The ply limit.",
        }
        if forfeit := self.played.forfeit:
            endings["forfeit"] = f"{forfeit.agent} forfeited: {forfeit.reason}"
        return {
            "game": position.game.name,
            "options": dict(position.game.options),
            "names": self.names,
            "moves": moves,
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
