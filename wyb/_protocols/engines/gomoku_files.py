"""The ways in which Gomocup's programs write openings."""

from wyb._base.errors import SettingError
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb.games.gomoku._move_lists import spelled_out


def is_gomoku(game: Game) -> bool:
    """The shipped one, and not a user's game of that name."""
    return game.name == "gomoku" and game.spec.play is load_game("gomoku").spec.play


def usual_spelling(line: str, game: Game) -> str:
    try:
        return spelled_out(line, game.options["size"]) if is_gomoku(game) else line
    except ValueError as cause:
        raise SettingError(f"{cause}; set the size with --size") from None
