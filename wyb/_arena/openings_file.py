"""A user's own openings: one on each line, as a list of actions or a JSON object."""

import json

from wyb._errors import SettingError, WybError, choices, whole_number
from wyb._files import PathLike, read_text
from wyb._play.action_text import read_move, words_of
from wyb._play.openings import Opening, start_of
from wyb._protocols.gomocup.files import usual_spelling
from wyb._rules.game import Game

MAX_BYTES = 4_000_000
_KEYS = ("actions", "board", "ply", "seed")


def read_openings(path: PathLike, game: Game) -> list[Opening]:
    openings = []
    for number, line in enumerate(read_text(path, MAX_BYTES, SettingError).splitlines(), 1):
        try:
            if line.lstrip().startswith("{"):
                openings.append(_from_object(line, game))
            elif words := words_of(usual_spelling(line.partition("#")[0], game)):
                openings.append(_played_on(Opening.at(start_of(game, 0)), words))
        except WybError as error:
            raise SettingError(f"{path}, line {number}: {error}") from None
    if not openings:
        raise SettingError(f"{path} holds no openings; write one on each line, as its actions")
    return openings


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
        if start.game is not game:
            raise SettingError("this board's size is not the match's; set it with --size")
    elif "ply" in entry:
        raise SettingError("a ply describes a board; give one")
    else:
        start = start_of(game, seed)
    return _played_on(Opening(start, (), start, seed), words_of(str(entry.get("actions", ""))))


def _played_on(opening: Opening, words: list[str]) -> Opening:
    position, moves = opening.start, []
    while words:
        move, words = read_move(position, words)
        position = position.after(move)
        moves.append(move)
        if len(moves) >= position.game.spec.max_plies:
            raise SettingError(f"an opening must be shorter than {len(moves)} plies, the limit")
    if position.winner is not None:
        raise SettingError("the game is already over; an opening must leave something to play")
    return Opening(opening.start, tuple(moves), position, opening.seed)
