"""Recorded games: JSON Lines, with a header and then a line for each pair.

A record is data. Reading one loads no code that it names, and checks every move against the rules.
docs/matches.md describes the format.
"""

import json
import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, fields
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from wyb._base.errors import WybError
from wyb._base.files import PathLike, check_name, unreadable
from wyb._play.forfeit import Forfeit
from wyb._play.openings import Opening, start_of
from wyb._play.played_game import ENDINGS, Pair, PlayedGame
from wyb._play.replay import replay
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import MAX_PLIES
from wyb._rules.usercode.game_loader import SHIPPED, load_game
from wyb.kernel import DRAW, ONGOING

FORMAT = "wyb-games"
VERSION = 1
MAX_LINE_BYTES = 2_000_000

Pairing = tuple[int, int]
"""Two places in the list of agents. The first takes side 0 in a pair's first game."""

_Kind = TypeVar("_Kind")


class RecordError(WybError):
    """A file of games that cannot be read."""


class RecordedPair(NamedTuple):
    pairing: Pairing
    games: Pair
    end: int  # the offset in the file just after its line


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
            for line, entry, end in entries:
                with _blaming(self.path, line):
                    pair = RecordedPair(*self._pair(entry), end)
                yield pair

    def games(self) -> Iterator[PlayedGame]:
        """`replay(game.opening.position, game.moves)` gives the states of one."""
        return (game for _, game in self.named_games())

    def named_games(self) -> Iterator[tuple[tuple[str, str], PlayedGame]]:
        """Each game with its agents' names, listed by side."""
        for (first, second), games, _ in self.pairs():
            yield (self.agents[first], self.agents[second]), games[0]
            yield (self.agents[second], self.agents[first]), games[1]

    def _pair(self, entry: dict[str, Any]) -> tuple[Pairing, Pair]:
        if "format" in entry:
            raise RecordError("a second header; keep each record in a file of its own")
        pairing, games = _numbers(entry, "agents"), _field(entry, "games", list)
        if len(pairing) != 2 or not all(0 <= place < len(self.agents) for place in pairing):
            raise RecordError("'agents' must be two places in the header's list")
        if len(games) != 2:
            raise RecordError("'games' must hold a pair of games")
        opening = self._opening(entry)
        first, second = (self._game(opening, game) for game in games)
        return (pairing[0], pairing[1]), (first, second)

    def _opening(self, entry: dict[str, Any]) -> Opening:
        seed = _field(entry, "seed", int) if "seed" in entry else 0
        if not 0 <= seed < 2**63:
            raise RecordError("'seed' is out of range")
        start = start_of(self.game, seed)
        if "board" in entry:
            start = self._board(_field(entry, "board", str))
            if start.game is not self.game:
                raise RecordError("the board's size is not the header's")
        moves = _numbers(entry, "opening")
        last = Position(self.game, replay(start, moves)[-1].tolist(), len(moves))
        return Opening(start, moves, last, seed)

    def _board(self, text: str) -> Position:
        """A game with no `format_board` has its state's words written instead."""
        if self.game.spec.format_board:
            return self.game.parse(text)
        if not re.fullmatch(rf"(?:-?[0-9]{{1,18}} ){{{self.game.state_size}}}", f"{text} "):
            raise RecordError(f"'board' must hold a state's {self.game.state_size} words")
        return Position(self.game, map(int, text.split()))

    def _game(self, opening: Opening, entry: dict[str, Any]) -> PlayedGame:
        moves, winner = _numbers(entry, "moves"), _field(entry, "winner", str)
        ending, outcomes = _field(entry, "ending", str), _outcomes(self.game)
        if winner not in outcomes or ending not in ENDINGS:
            raise RecordError(f"unknown winner or ending: {winner!r:.40}, {ending!r:.40}")
        last = Position(self.game, replay(opening.position, moves)[-1].tolist())
        if ending == "repetition":
            last = reduce(Position.after, (*opening.moves, *moves), opening.start)
        if last.outcome != (outcomes[winner] if ending in ("board", "repetition") else ONGOING):
            raise RecordError(f"the moves do not lead to the result given ({winner}, {ending})")
        forfeit = None
        if ending == "forfeit":
            details = _field(entry, "forfeit", dict)
            kinds: dict[str, Any] = {each.name: each.type for each in fields(Forfeit)}
            forfeit = Forfeit(*(_field(details, name, kind) for name, kind in kinds.items()))
        return PlayedGame(opening, moves, outcomes[winner], ending, forfeit, _scores(entry, moves))


def read_record(path: PathLike, game: Game | PathLike | None = None) -> Record:
    """The record brings its own board size. A user's game must be supplied as `game`."""
    with closing(_entries(path)) as entries:
        line, header, _ = next(entries, (1, {}, 0))
    with _blaming(path, line):
        if header.get("format") != FORMAT:
            raise RecordError("not a record of games; make one with `wyb match --record FILE`")
        if (version := _field(header, "version", int)) != VERSION:
            raise RecordError(f"format version {version}, but this wyb reads {VERSION}; upgrade it")
        name = _field(header, "game", str)
        if game is None and name not in SHIPPED:
            raise RecordError(f"these are games of {name!r:.60}; pass its rules with --game")
        rules = load_game(name if game is None else game)
        if not rules.is_called(name):
            raise RecordError(f"these are games of {name!r:.60}, not {rules.name!r}")
        options = _field(header, "options", dict)
        if unknown := options.keys() - rules.options.keys():
            raise RecordError(f"{name} has no option {min(unknown)!r:.60}")
        agents = [_field(agent, "name", str) for agent in _field(header, "agents", list)]
        return Record(path, header, load_game(rules, **options), agents)


def header_of(game: Game, **about: Any) -> dict[str, Any]:
    heading = {"format": FORMAT, "version": VERSION, "game": game.name}
    return heading | {"options": dict(game.options), **about}


def stored_pair(pairing: Pairing, pair: Pair) -> dict[str, Any]:
    opening = pair[0].opening
    game = opening.start.game
    entry: dict[str, Any] = {"agents": pairing}
    if opening.start != start_of(game, opening.seed):
        entry["board"] = str(opening.start)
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


def _entries(path: PathLike) -> Generator[tuple[int, dict[str, Any], int], None, None]:
    """Each line's number, object and end. A last line that a crash cut short is left out."""
    check_name(path, RecordError)
    try:
        # Latin-1 has a letter for each byte, so any line end is seen and offsets stay exact.
        with Path(path).open(encoding="latin-1", newline="") as file:
            end = 0
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
                end += len(line)
                if len(line) > MAX_LINE_BYTES:
                    raise RecordError(f"{path}, line {number}: over {MAX_LINE_BYTES:,} bytes long")
                try:
                    text = line.encode("latin-1").decode("utf-8-sig")
                    if not text.strip():
                        continue
                    entry = json.loads(text)
                except (ValueError, RecursionError):
                    if not line.endswith(("\n", "\r")):
                        return
                    entry = None
                if not isinstance(entry, dict):
                    raise RecordError(
                        f"{path}, line {number}: not a JSON object in UTF-8; "
                        "a record has one on each line, as `wyb match --record FILE` writes it"
                    )
                yield number, entry, end
    except OSError as cause:
        raise RecordError(unreadable(path, cause)) from None


@contextmanager
def _blaming(path: PathLike, line: int) -> Iterator[None]:
    try:
        yield
    except WybError as error:
        raise RecordError(f"{path}, line {line}: {error}") from None


def _field(entry: object, name: str, kind: type[_Kind]) -> _Kind:
    value = entry.get(name) if isinstance(entry, dict) else None
    if not isinstance(value, kind):
        raise RecordError(f"{name!r} is missing or of the wrong type")
    if isinstance(value, str):  # a file's name that was not UTF-8 must still be printable
        return cast(_Kind, value.encode(errors="backslashreplace").decode())
    return value


def _numbers(entry: object, name: str) -> tuple[int, ...]:
    values = _field(entry, name, list)
    if len(values) > MAX_PLIES:
        raise RecordError(f"{name!r} is longer than the limit of {MAX_PLIES:,}")
    if values and (set(map(type, values)) != {int} or max(map(abs, values)) >= 2**63):
        raise RecordError(f"{name!r} must hold whole numbers of at most 63 bits")
    return tuple(values)


def _scores(entry: dict[str, Any], moves: tuple[int, ...]) -> list[float]:
    if "scores" not in entry:
        return []
    scores = _field(entry, "scores", list)
    usable = (type(each) in (int, float) and abs(each) < 1e30 for each in scores)
    if len(scores) != len(moves) or not all(usable):
        raise RecordError("'scores' must hold a number for each move")
    return scores
