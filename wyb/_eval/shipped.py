"""Where the shipped weights and books are: in the wheel, or at the top of a checkout."""

from pathlib import Path

from wyb._rules.game import Game

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent / "weights"


def shipped_folder(game: Game) -> Path | None:
    return _ROOT / game.name if game._trusted else None


def shipped_weights(game: Game) -> dict[str, Path]:
    folder = shipped_folder(game)
    return {path.stem: path for path in sorted(folder.glob("*.xml"))} if folder else {}
