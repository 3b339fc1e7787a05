"""Piskvork's `.psq` files, as in Gomocup's archives: a record of one game of Gomoku."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wyb._arena.records import Record, RecordError, read_record
from wyb._base.files import PathLike, read_text
from wyb._play.openings import Opening
from wyb._play.played_game import PlayedGame
from wyb._protocols.engines.gomoku_files import is_gomoku
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb.games.gomoku._move_lists import psq_game
from wyb.games.gomoku._notation import cell_named
from wyb.kernel import ONGOING

MAX_BYTES = 100_000


@dataclass(frozen=True)
class _PsqRecord(Record):
    played: PlayedGame

    def named_games(self) -> Iterator[tuple[tuple[str, str], PlayedGame]]:
        yield self.game.sides, self.played


def read_games(path: PathLike, game: Game | None = None) -> Record:
    """A record of either kind. A `.psq` game that stops short counts as its mover's forfeit."""
    if Path(path).suffix.lower() != ".psq":
        return read_record(path, game)
    if game and not is_gomoku(game):
        raise RecordError(f"{path} is a game of gomoku, not {game.name}")
    # Only the engines' names, which are not read, can be in another encoding.
    text = read_text(path, MAX_BYTES, RecordError, errors="replace")
    try:
        if not (found := psq_game(text)):
            raise ValueError("its first line must be like 'Piskvorky 20x20, 11:11, 0'")
        rules = load_game("gomoku", size=found[0])
        last = rules.parse(text)
    except ValueError as error:
        raise RecordError(f"{path}: {error}") from None
    moves = tuple(cell_named(name) for _, name in found[1])
    ending = (1 - last.side, "forfeit") if last.outcome == ONGOING else (last.outcome, "board")
    played = PlayedGame(Opening.at(rules.start()), moves, *ending)
    return _PsqRecord(path, {}, rules, list(rules.sides), played)
