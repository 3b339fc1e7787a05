"""A user's own openings: one on each line, as a list of actions, a board or a JSON object."""

import itertools
import json
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce

from wyb._base.errors import SettingError, WybError, choices, whole_number
from wyb._base.files import PathLike, read_text
from wyb._play.action_text import Moves, Unreadable, read_actions
from wyb._play.move_list import read_moves
from wyb._play.openings import Opening, start_of
from wyb._protocols.engines.gomoku_files import usual_spelling
from wyb._rules.game import Game
from wyb._rules.position import Position

MAX_BYTES = 500_000_000
MAX_LINE = 200_000
CHECKED_FIRST = 1000
_LINE = re.compile(r"\S.*")
_KEYS = ("actions", "board", "ply", "seed")


class FaultyOpening(SettingError):
    """A line that cannot be played. In a large book it may be met in the middle of a match."""


class OpeningsFile:
    """The first thousand are checked at once. A large book's others are read as they are played."""

    def __init__(self, path: PathLike, game: Game, may_end: bool = False) -> None:
        """With `may_end`, a line may be a whole game."""
        self.path, self._game, self._may_end = path, game, may_end
        self._text = read_text(path, MAX_BYTES, SettingError)
        self.first = list(self._read(0, CHECKED_FIRST))
        if not self.first:
            raise SettingError(f"{path} holds no openings; write one on each line, as its actions")
        self.is_large = len(self.first) == CHECKED_FIRST

    def count(self) -> int:
        return len(self._places)

    def pick(self, draw: int) -> Opening:
        """Any one of them, by a random number."""
        if (at := draw % len(self._places if self.is_large else self.first)) < len(self.first):
            return self.first[at]
        return self._at(next(_LINE.finditer(self._text, self._places[at])))

    @cached_property
    def _places(self) -> Sequence[int]:
        return array("q", (found.start() for found in self._lines()))

    def __iter__(self) -> Iterator[Opening]:
        """Round and round, without end."""
        while True:
            yield from self.first
            yield from self._read(CHECKED_FIRST, None) if self.is_large else ()

    def _lines(self) -> Iterator[re.Match[str]]:
        for found in _LINE.finditer(self._text):
            line = found[0]
            is_comment = line[0] == "#" and not self._is_board(line)
            if not (is_comment or re.fullmatch(r"[,;\s]*", line)):  # a spreadsheet's empty row
                yield found

    def _is_board(self, line: str) -> bool:
        """Some games draw a wall as #, and then a board is another without it."""
        board = line[1:2].strip() and len(line) <= MAX_LINE and _board_in(line, self._game)
        return bool(
            board and _is_drawn_as(board, line) and board != _board_in(line[1:], self._game)
        )

    def _read(self, begin: int, end: int | None) -> Iterator[Opening]:
        return map(self._at, itertools.islice(self._lines(), begin, end))

    def _at(self, found: re.Match[str]) -> Opening:
        try:
            opening = _opening(found[0].rstrip(), self._game)
            return opening if self._may_end else _unfinished(opening)
        except WybError as error:
            number = self._text.count("\n", 0, found.start()) + 1
            raise FaultyOpening(f"{self.path}, line {number}: {error}") from None


def _opening(line: str, game: Game) -> Opening:
    if len(line) > MAX_LINE:
        raise SettingError(f"over the limit of {MAX_LINE:,} characters")
    if line.startswith("{"):
        return _from_object(line, game)
    start, board = start_of(game, 0), _board_in(line, game)
    is_drawn = board is not None and _is_drawn_as(board, line)
    try:
        moves = read_moves(start, usual_spelling(line.partition("#")[0], game))
        if not moves:
            raise Unreadable("there is no move here")
    except Unreadable as error:
        # A lax parse_board makes something of any text, and must not hide a mistyped move.
        if board and (is_drawn or not (error.played or board == start)):
            return _played_on(board, (), game)
        if error.played or not game.spec.parse_board:
            raise
        raise SettingError(f"{error}. Nor is it a board{_fault_as_board(line, game)}") from None
    opening = _played_on(start, moves, game)
    if is_drawn and board != opening.position:
        raise SettingError(
            'this could be moves or a board; write {"actions": ...} or {"board": ...}'
        )
    return opening


def _board_in(line: str, game: Game) -> Position | None:
    """Its rows may be parted by slashes, and a comment or EPD's operations may follow it."""
    bare = re.sub(r"\s#\s.*", "", line)
    forms = [bare, bare.replace("/", "\n"), bare.partition(";")[0], bare.partition("#")[0]]
    forms += [" ".join(bare.split()[:4])] if ";" in bare else []
    for text in dict.fromkeys([line, *forms]):
        with suppress(WybError):
            return game.parse(text)
    return None


def _is_drawn_as(board: Position, line: str) -> bool:
    """Whether the game writes it so, apart from what either leaves out at the end."""
    drawn, written = (re.sub(r"[\s/#]", "", text) for text in (str(board), line))
    shorter, longer = sorted([drawn, written], key=len)
    return 2 * len(shorter) > len(drawn) and longer.startswith(shorter)


def _fault_as_board(line: str, game: Game) -> str:
    try:
        game.parse(line)
    except WybError as error:
        return f": {error}"
    return ""


def _from_object(line: str, game: Game) -> Opening:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        raise SettingError("a line that starts with { must be a whole JSON object") from None
    for key in entry:
        if key not in _KEYS:
            raise SettingError(f"unknown key {key!r:.40}: {choices(key, _KEYS)}")
    seed = whole_number("seed", entry.get("seed", 0), 0, 2**62)
    if "board" in entry:
        if not isinstance(entry["board"], str):
            raise SettingError(r"a board must be one string, with \n between its rows")
        start = game.parse(entry["board"], entry.get("ply"))
    elif "ply" in entry:
        raise SettingError("a ply describes a board; give one")
    else:
        start = start_of(game, seed)
    actions = entry.get("actions", "")
    read = read_moves if isinstance(actions, str) else read_actions
    return _played_on(start, read(start, str(actions)), game, seed)


def _played_on(start: Position, moves: Moves, game: Game, seed: int = 0) -> Opening:
    if start.game is not game:
        raise SettingError("this board's size is not the match's; set it with --size")
    return Opening(start, moves, reduce(Position.after, moves, start), seed)


def _unfinished(opening: Opening) -> Opening:
    if len(opening.moves) >= (limit := opening.start.game.spec.max_plies):
        raise SettingError(f"an opening must be shorter than {limit} plies, the limit")
    if opening.position.winner is not None:
        raise SettingError("the game is already over; an opening must leave something to play")
    return opening
