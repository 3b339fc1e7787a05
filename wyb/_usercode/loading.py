"""Finding a game by what the user calls it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from types import ModuleType

from wyb._errors import SettingError, choices
from wyb._files import PathLike
from wyb._rules.game import Game, Source, game_from
from wyb._usercode.files import UserFile, registered_file
from wyb._usercode.guarded_game import GuardedGame
from wyb.games._shipped import PACKAGES as SHIPPED


@dataclass(frozen=True)
class UserSource(Source):
    file: UserFile
    installed: bool = False

    @property
    def module(self) -> ModuleType:
        return self.file.module

    @property
    def digest(self) -> str | None:
        return None if self.installed else self.file.digest

    def build(self, options: Mapping[str, int]) -> Game:
        return GuardedGame(self, options)


def load_game(name: PathLike | Game = "wyb", **options: int) -> Game:
    if isinstance(name, Game):
        return name.with_options(options)
    label = str(name)
    source = UserSource(label, UserFile.read(name)) if label.endswith(".py") else _named(label)
    return game_from(source, options)


@cache
def _named(name: str) -> Source:
    if name in SHIPPED:
        return Source(name)
    registered = entry_points(group="wyb.games")
    if name not in registered.names:
        remedy = choices(name, [*SHIPPED, *sorted(registered.names), "FILE.py"])
        raise SettingError(f"unknown game {name!r}: {remedy}")
    return UserSource(name, registered_file(registered[name]), installed=True)
