"""Recorded games: JSON Lines, with a header and then a line for each pair.

A record is data. Reading one loads no code that it names, and checks every move against the rules.
docs/matches.md describes the format.
"""

import json
import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from wyb._base.errors import WybError, first_fault
from wyb._base.files import PathLike, check_name, unreadable
from wyb._play.forfeit import Forfeit
from wyb._play.openings import Opening, start_of
from wyb._play.played_game import ENDINGS, Pair, PlayedGame
from wyb._play.replay import replay
from wyb._rules.game import Game
from wyb._rules.game_loader import SHIPPED, load_game
from wyb._rules.position import Position
from wyb._rules.spec import MAX_PLIES
from wyb.kernel import DRAW, ONGOING

FORMAT = "wyb-games"
VERSION = 1
MAX_LINE_BYTES = 2_000_000
_FORM = "a record has a JSON object on each line, as `wyb match --record FILE` writes it"

Pairing = tuple[int, int]
"""Two places in the list of agents. The first takes side 0 in a pair's first game."""

# A file's name that was not UTF-8 must still be printable.
_Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="backslashreplace").decode())]
_Moves = Annotated[list[Annotated[int, Field(gt=-(2**63), lt=2**63)]], Field(max_length=MAX_PLIES)]


class _Entry(BaseModel, strict=True):
    pass


class _Named(_Entry):
    name: _Text


class _Header(_Entry):
    game: _Text
    options: dict[str, int]
    agents: list[_Named]


class _Forfeit(_Entry):
    agent: _Text
    ply: int
    reason: _Text
    traceback: _Text
    board: _Text


class _Game(_Entry):
    winner: _Text
    ending: _Text
    moves: _Moves
    scores: list[Annotated[float, Field(gt=-1e30, lt=1e30)]] | None = None
    forfeit: _Forfeit | None = None


class _Pair(_Entry):
    agents: list[int]
    games: Annotated[list[_Game], Field(min_length=2, max_length=2)]
    opening: _Moves
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    board: _Text | None = None


class RecordError(WybError):
    """A file of games that cannot be read."""


class RecordedPair(NamedTuple):
    pairing: Pairing
    games: Pair


@dataclass(frozen=True)
class Record:
    """An open record. Get one from `read_record`. Its games are streamed from the file."""

    path: PathLike
    header: Mapping[str, Any]
    game: Game
    agents: list[str]

    def pairs(self) -> Iterator[RecordedPair]:
        with closing(_entries(self.path)) as entries:
            next(entries, None)
            for line, entry in entries:
                with _blaming(self.path, line):
                    pair = self._pair(entry)
                yield pair

    def games(self) -> Iterator[PlayedGame]:
        """`replay(game.opening.position, game.moves)` gives the states of one."""
        return (game for _, game in self.named_games())

    def named_games(self) -> Iterator[tuple[tuple[str, str], PlayedGame]]:
        """Each game with its agents' names, listed by side."""
        for (first, second), games in self.pairs():
            yield (self.agents[first], self.agents[second]), games[0]
            yield (self.agents[second], self.agents[first]), games[1]

    def _pair(self, entry: dict[str, Any]) -> RecordedPair:
        if "format" in entry:
            raise RecordError("a second header; keep each record in a file of its own")
        pair = _Pair.model_validate(entry)
        if len(pair.agents) != 2 or not all(0 <= place < len(self.agents) for place in pair.agents):
            raise RecordError("'agents' must be two places in the header's list")
        start = start_of(self.game, pair.seed) if pair.board is None else self._board(pair.board)
        if start.game is not self.game:
            raise RecordError("the board's size is not the header's")
        last = Position(self.game, replay(start, pair.opening)[-1].tolist(), len(pair.opening))
        opening = Opening(start, tuple(pair.opening), last, pair.seed)
        first, second = (self._game(opening, game) for game in pair.games)
        return RecordedPair((pair.agents[0], pair.agents[1]), (first, second))

    def _board(self, text: str) -> Position:
        """A game with no `format_board` has its state's words written instead."""
        if self.game.spec.format_board:
            return self.game.parse(text)
        if not re.fullmatch(rf"(?:-?[0-9]{{1,20}} ){{{self.game.state_size}}}", f"{text} "):
            raise RecordError(f"'board' must hold a state's {self.game.state_size} words")
        return Position(self.game, map(int, text.split()))

    def _game(self, opening: Opening, game: _Game) -> PlayedGame:
        moves, winner, ending = tuple(game.moves), game.winner, game.ending
        outcomes = _outcomes(self.game)
        if winner not in outcomes or ending not in ENDINGS:
            raise RecordError(f"unknown winner or ending: {winner!r:.40}, {ending!r:.40}")
        last = Position(self.game, replay(opening.position, moves)[-1].tolist())
        if ending == "repetition":
            last = reduce(Position.after, (*opening.moves, *moves), opening.start)
        if last.outcome != (outcomes[winner] if ending in ("board", "repetition") else ONGOING):
            raise RecordError(f"the moves do not lead to the result given ({winner}, {ending})")
        if game.scores is not None and len(game.scores) != len(moves):
            raise RecordError("'scores' must hold a number for each move")
        if (ending == "forfeit") != bool(game.forfeit):
            raise RecordError("a game has a 'forfeit' if and only if that is its ending")
        forfeit = Forfeit(**dict(game.forfeit)) if game.forfeit else None
        return PlayedGame(opening, moves, outcomes[winner], ending, forfeit, game.scores or [])


def read_record(path: PathLike, game: Game | PathLike | None = None) -> Record:
    """The record brings its own board size. A user's game must be supplied as `game`."""
    with closing(_entries(path)) as entries:
        line, header = next(entries, (1, {}))
    with _blaming(path, line):
        if header.get("format") != FORMAT:
            raise RecordError("not a record of games; make one with `wyb match --record FILE`")
        if (version := header.get("version")) != VERSION:
            raise RecordError(f"format version {version!r:.20} is not {VERSION}; upgrade wyb")
        stated = _Header.model_validate(header)
        name, options = stated.game, stated.options
        if game is None and name not in SHIPPED:
            raise RecordError(f"these are games of {name!r:.60}; pass its rules with --game")
        rules = load_game(name if game is None else game)
        if not rules.is_called(name):
            raise RecordError(f"these are games of {name!r:.60}, not {rules.name!r}")
        if unknown := options.keys() - rules.options.keys():
            raise RecordError(f"{name} has no option {min(unknown)!r:.60}")
        agents = [agent.name for agent in stated.agents]
        return Record(path, header, load_game(rules, **options), agents)


def header_of(game: Game, **about: Any) -> dict[str, Any]:
    heading = {"format": FORMAT, "version": VERSION, "game": game.name}
    return heading | {"options": dict(game.options), **about}


def stored_pair(pairing: Pairing, pair: Pair) -> dict[str, Any]:
    opening = pair[0].opening
    game = opening.start.game
    entry: dict[str, Any] = {"agents": pairing}
    if opening.start != start_of(game, opening.seed):
        words = " ".join(map(str, opening.start.state))
        entry["board"] = str(opening.start) if game.spec.format_board else words
    elif opening.seed:
        entry["seed"] = opening.seed
    winners = {outcome: winner for winner, outcome in _outcomes(game).items()}
    games = [
        {"winner": winners[each.outcome], "ending": each.ending, "moves": each.moves}
        | ({"forfeit": asdict(each.forfeit)} if each.forfeit else {})
        | ({"scores": [float(f"{s:.3g}") for s in each.scores]} if any(each.scores) else {})
        for each in pair
    ]
    return entry | {"opening": opening.moves, "games": games}


def line_of(entry: Mapping[str, Any]) -> bytes:
    return json.dumps(entry, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _outcomes(game: Game) -> dict[str, int]:
    return {game.sides[0]: 0, game.sides[1]: 1, "draw": DRAW}


def _entries(path: PathLike) -> Generator[tuple[int, dict[str, Any]], None, None]:
    """Each line's number and object. A last line that a crash cut short is left out."""
    check_name(path, RecordError)
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
                if len(line) > MAX_LINE_BYTES:
                    raise RecordError(f"{path}, line {number}: over {MAX_LINE_BYTES:,} bytes long")
                if isinstance(entry := entry_in(line), dict):
                    yield number, entry
                elif line.strip() and (entry is not None or line.endswith("\n")):
                    raise RecordError(f"{path}, line {number}: not a JSON object; {_FORM}")
    except UnicodeDecodeError:
        raise RecordError(f"{path}: not UTF-8 text; {_FORM}") from None
    except OSError as cause:
        raise RecordError(unreadable(path, cause)) from None


def entry_in(line: str | bytes) -> Any:
    """None if it is not whole."""
    with suppress(ValueError, RecursionError):
        return json.loads(line)


@contextmanager
def _blaming(path: PathLike, line: int) -> Iterator[None]:
    try:
        yield
    except (WybError, ValidationError) as error:
        cause = first_fault(error) if isinstance(error, ValidationError) else error
        raise RecordError(f"{path}, line {line}: {cause}") from None
