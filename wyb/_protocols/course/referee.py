"""A course's referee: its limits, and the way between its actions and our moves."""

import importlib
import itertools
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from wyb._base.errors import SettingError, UserCodeError
from wyb._base.files import PathLike, exists
from wyb._protocols.course.protocol import move_of
from wyb._protocols.hosting.wyb_host.referees import load_game_package
from wyb._rules.position import Position
from wyb._rules.usercode.program import lending

USUAL_CLOCK, USUAL_MEMORY = 180.0, 250.0
LIBRARIES = ("numpy",)
_NEEDED = ("Board", "PlayerColor", "Player", "IllegalActionException")

_copies, _loading = itertools.count(), threading.Lock()


class Limits(NamedTuple):
    clock: float  # CPU seconds: what its `-t` means with no number
    memory: float  # megabytes, likewise for `-s`
    reply: float  # seconds on the wall clock for each call
    counts_numpy: bool  # from 2024 it loads NumPy before it begins to count


@dataclass(frozen=True)
class Referee:
    """Each is imported under a name of its own, so that one process can hold several years'."""

    referee: str  # the package's folder

    @property
    def game(self) -> Any:
        with _loading:
            return _game_package(self.referee)

    @property
    def name(self) -> str:
        return self.game.__name__.partition(".")[0]

    @property
    def limits(self) -> Limits:
        return _limits(self.referee, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return find_referee, (self.referee,)  # a worker must have it too

    def actions(self, position: Position, moves: list[int]) -> list[Any]:
        game, to_referee = position.game, position.game.spec.adapter().to_referee
        with lending("referee", self.name):
            actions = [game.call(to_referee, list(position.state), move) for move in moves]
        for action in actions:
            if not type(action).__module__.startswith(f"{self.name}."):
                raise UserCodeError(
                    f"{game.source.label}: to_referee returned {action!r:.80}, which is not one of "
                    "the referee's actions; import those from referee.game, inside the function"
                )
        return actions

    def move(self, position: Position, action: Any) -> int | None:
        """The legal move that an action stands for, if any."""
        game = position.game
        with lending("referee", self.name):
            adapter, moves = game.spec.adapter(), position.moves()
            return game.call(move_of, adapter, list(position.state), moves, action)


def find_referee(folder: PathLike) -> Referee:
    """`folder` holds the package `referee`, or is it."""
    for package in (Path(folder, "referee"), Path(folder)):
        if exists(package / "game" / "__init__.py"):
            referee = Referee(str(package.resolve()))
            referee.game  # noqa: B018 (it refuses one that does not import)
            return referee
    if exists(Path(folder, "referee.py")) or Path(folder).name == "referee.py":
        raise SettingError(f"{folder} holds the 2018 referee, whose Players need no --referee")
    if any(exists(Path(folder, each, "__main__.py")) for each in ("referee", "")):
        raise SettingError(
            f"the referee in {folder} is of a kind that is not supported: only those of 2018, and "
            "of 2023 and later, are. The later ones have referee/game/__init__.py"
        )
    raise SettingError(
        f"{folder} holds no referee/game; name the folder in which `python -m referee` runs"
    )


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Students edit their copies, so any part of one may fail."""
    try:
        yield
    except Exception as failure:
        cause = f"{culprit} {type(failure).__name__}: {failure}"
        raise SettingError(f"{cause}; use the referee as the course gave it out") from None


@cache
def _limits(folder: str, name: str) -> Limits:
    def constants(module: str, file: str) -> dict[str, Any]:
        has_it = Path(folder, file).is_file()
        return vars(importlib.import_module(f"{name}.{module}")) if has_it else {}

    with blaming(f"cannot import the referee in {folder}:"):
        options, host = constants("options", "options.py"), Path(folder, "agent", "subprocess.py")
        return Limits(
            options.get("TIME_LIMIT_NOVALUE", USUAL_CLOCK),
            options.get("SPACE_LIMIT_NOVALUE", USUAL_MEMORY),
            constants("agent", "agent/__init__.py").get("RECV_TIMEOUT") or math.inf,
            host.is_file() and not re.search(rb"(?m)^[ \t]*import numpy\b", host.read_bytes()),
        )


@cache
def _game_package(folder: str) -> Any:
    with blaming(f"cannot import the referee in {folder}:"):
        package = load_game_package(folder, f"wyb_referee_{next(_copies)}")
    if missing := [name for name in _NEEDED if not hasattr(package, name)]:
        raise SettingError(f"{folder} is no referee of 2023 or later: it has no game.{missing[0]}")
    return package
