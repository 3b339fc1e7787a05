"""Finding a game by what the user calls it."""

from importlib.metadata import entry_points
from pathlib import Path

from wyb._base.errors import SettingError, choices
from wyb._base.files import PathLike, is_python
from wyb._rules.game import Game, Source, game_from
from wyb._rules.guarded_game import GuardedGame
from wyb._rules.usercode.files import UserFile, registered_file
from wyb.games._shipped import PACKAGES as SHIPPED


def load_game(name: PathLike | Game = "wyb", **options: int) -> Game:
    if isinstance(name, Game):
        return name.with_options(options)
    source = _in_file(str(name)) if is_python(str(name)) else _named(str(name))
    return game_from(GuardedGame if source.file else Game, source, options)


def _in_file(path: str) -> Source:
    """A game with no NAME is called after its file, and never after a link to it."""
    file = UserFile.read(path)
    real = file.program.real
    is_link = real.stem != Path(path).stem and is_python(real)
    return Source(str(real) if is_link else path, file=file)


def _named(name: str) -> Source:
    if name in SHIPPED:
        return Source(name, name)
    registered = entry_points(group="wyb.games")
    if name not in registered.names:
        remedy = choices(name, [*SHIPPED, *sorted(registered.names), "FILE.py"])
        raise SettingError(f"unknown game {name!r}: {remedy}")
    return Source(name, name, registered_file(registered[name]))
