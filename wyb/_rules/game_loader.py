"""Finding a game by what the user calls it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from wyb._base.errors import SettingError, choices
from wyb._base.files import PathLike, is_python
from wyb._rules.game import Game, Source, game_from
from wyb._rules.guarded_game import GuardedGame
from wyb._rules.usercode.files import UserFile, registered_file
from wyb._rules.usercode.source_bundle import ROOT
from wyb.games._shipped import PACKAGES as SHIPPED


@dataclass(frozen=True)
class UserSource(Source):
    """One file is one game, whatever the user calls it. An installed game goes by its name."""

    label: str = field(compare=False)
    file: UserFile
    installed_as: str | None = None

    @property
    def module(self) -> ModuleType:
        return self.file.module

    @property
    def digest(self) -> str | None:
        return None if self.installed_as else self.file.program.digests[ROOT]

    @property
    def link_names(self) -> set[str]:
        return self.file.program.link_names

    def code(self) -> Mapping[str, str]:
        return self.file.program.digests

    def build(self, options: Mapping[str, int]) -> Game:
        return GuardedGame(self, options)


def load_game(name: PathLike | Game = "wyb", **options: int) -> Game:
    if isinstance(name, Game):
        return name.with_options(options)
    label = str(name)
    return game_from(_in_file(label) if is_python(label) else _named(label), options)


def _in_file(path: str) -> Source:
    """A game with no NAME is called after its file, and never after a link to it."""
    file = UserFile.read(path)
    real = file.program.real
    return UserSource(str(real) if real.stem != Path(path).stem and is_python(real) else path, file)


def _named(name: str) -> Source:
    if name in SHIPPED:
        return Source(name)
    registered = entry_points(group="wyb.games")
    if name not in registered.names:
        remedy = choices(name, [*SHIPPED, *sorted(registered.names), "FILE.py"])
        raise SettingError(f"unknown game {name!r}: {remedy}")
    return UserSource(name, registered_file(registered[name]), installed_as=name)
