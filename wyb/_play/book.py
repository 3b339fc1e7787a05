"""Opening books. docs/tournament-agents.md describes the file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import Any

from wyb._base.errors import IllegalAction, SettingError
from wyb._base.files import PathLike, read_text
from wyb._rules.game import Game
from wyb._rules.position import Position

FORMAT, VERSION = "wyb-book", 1
MAX_BYTES = 16_000_000

Line = tuple[int, ...]
"""Moves from the start of the game."""


@dataclass(frozen=True, eq=False)
class Book:
    moves: Mapping[tuple[int, ...], int] = field(default_factory=dict)  # by a position's identity
    scripted: bool = False  # whether to ask the game's own `book_move` as well

    def move(self, position: Position) -> int | None:
        if position.occurrences > 1:  # following it again would lead to a draw
            return None
        if position.identity in self.moves:
            return self.moves[position.identity]
        if not (self.scripted and (script := position.game.spec.book_move)):
            return None
        move = position.game.call(script, list(position.state))
        return move if move not in (None, -1) and move in position.moves() else None


def game_book(game: Game) -> Book | None:
    """What `book=on` means: the game's own book and its scripted opening, if it has either."""
    folder, scripted = game.spec.weights_folder, game.spec.book_move is not None
    if folder and (folder / "book.json").exists():
        return Book(read_book(folder / "book.json", game).moves, scripted)
    return Book(scripted=True) if scripted else None


def mirrored(game: Game, line: Line) -> Line:
    """The same play reflected from left to right, if the game has that symmetry."""
    mirror = game.spec.mirror_move
    return tuple(game.call(mirror, move) for move in line) if mirror else line


def position_after(game: Game, line: Line) -> Position:
    return reduce(Position.after, line, game.start())


def encode_book(game: Game, lines: Iterable[Line], **notes: object) -> bytes:
    """The last move of each line is the book's choice in the position that the others lead to."""
    heading = {"format": FORMAT, "version": VERSION, "game": game.name}
    fields = {**heading, "options": dict(game.options), **notes}
    head = "".join(f' "{name}": {json.dumps(value)},\n' for name, value in fields.items())
    rows = ",\n".join(f"  {_written(game, line)}" for line in sorted(lines))
    return f'{{\n{head} "lines": [\n{rows}\n ]\n}}\n'.encode()


def _written(game: Game, line: Line) -> str:
    actions = [*map(Position.action, accumulate(line, Position.after, initial=game.start()), line)]
    return json.dumps(actions, separators=(",", ":"))


def read_book(path: PathLike, game: Game) -> Book:
    """Each line also serves its mirror image."""
    moves: dict[tuple[int, ...], int] = {}
    for line, before in read_lines(path, game).items():
        moves[before.identity] = line[-1]
        if (twin := mirrored(game, line)) != line:
            image = position_after(game, twin[:-1])
            if twin[-1] in image.moves():  # the rules may be less even than `mirror_move` says
                moves.setdefault(image.identity, twin[-1])
    return Book(moves)


def read_lines(path: PathLike, game: Game) -> dict[Line, Position]:
    """Each with the position before its last move. Every action is checked against the rules."""
    start = game.start()
    steps: dict[tuple[Line, str], tuple[int, Position]] = {}  # lines share their beginnings
    lines: dict[Line, Position] = {}
    for number, actions in enumerate(stored_book(path, game)["lines"], 1):
        if not isinstance(actions, list) or not 1 <= len(actions) <= game.spec.max_plies:
            raise SettingError(
                f"{path}: entry {number} must be a list of actions, "
                f"from 1 to {game.spec.max_plies:,}"
            )
        line: Line = ()
        before = after = start
        for action in actions:
            before, step = after, (line, repr(action))
            if step not in steps:
                try:
                    move = before.move(action)
                except IllegalAction as error:
                    raise SettingError(f"{path}: entry {number}: {error}") from None
                steps[step] = move, before.after(move)
            move, after = steps[step]
            line += (move,)
        lines[line] = before
    return lines


def stored_book(path: PathLike, game: Game) -> dict[str, Any]:
    text = read_text(path, MAX_BYTES, SettingError)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingError(f"{path}: not an opening book: {error}") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise SettingError(f"{path}: not an opening book; `wyb book` builds one")
    if stored.get("version") != VERSION:
        raise SettingError(
            f"{path}: this wyb reads book version {VERSION}, not {stored.get('version')}; "
            "upgrade wyb, or rebuild the book"
        )
    if not game.is_called(stored.get("game")) or stored.get("options", {}) != game.options:
        raise SettingError(
            f"{path}: this book is for {_title(stored.get('game'), stored.get('options'))}, "
            f"not {_title(game.name, dict(game.options))}"
        )
    if not isinstance(stored.get("lines"), list):
        raise SettingError(f'{path}: the book has no list of "lines"; rebuild it')
    return stored


def _title(name: object, options: object) -> str:
    return f"{name} with {options}" if options else str(name)
