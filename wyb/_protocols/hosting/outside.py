"""An agent that is somebody's Python code, and where that code is."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from wyb._base.digests import digest_of
from wyb._base.errors import SettingError, UserCodeError, real_number
from wyb._base.files import is_python, read_bytes
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._protocols.entry import usual_clock
from wyb._protocols.hosting.guest import Allowance, Guest, Host
from wyb._protocols.hosting.log import log_file, log_of
from wyb._protocols.hosting.snapshot import Snapshot
from wyb._rules.game import Game
from wyb._rules.usercode.files import MAX_SOURCE_BYTES
from wyb._search.settings import Limit

DEFAULT_MEMORY = 1000.0  # enough to contain a leak; `wyb check-agent` applies the tournament's


@dataclass(frozen=True)
class OutsideAgent(Agent):
    class_name: ClassVar[str]

    path: str  # absolute: a module's file or a package's folder
    source: str  # a digest of its own files
    limit: Allowance
    log: str | None = field(default=None, compare=False, kw_only=True)
    snapshot: Snapshot = field(default_factory=Snapshot, compare=False, repr=False, kw_only=True)

    @classmethod
    def of(
        cls,
        name: str,
        game: Game,
        path: str,
        clock: float | str,
        wall: float | None = None,
        memory: float = DEFAULT_MEMORY,
        log: str | None = None,
        reply: float = math.inf,
        **own: Any,
    ) -> Self:
        """From a user's settings."""
        whole, increment = float((given := Limit.of(clock)).clock or 0), given.increment or None
        wall = real_number("wall", _usual_wall(whole) if wall is None else wall, 1e-3, 1e8)
        limit = Allowance(whole, wall, real_number("memory", memory, 1, 1e7), increment, reply)
        module, log = module_of(Path(path), cls.class_name), log and log_file(log)
        return cls(name, game, str(module), _digest(module), limit, log=log, **own)

    @property
    def guest(self) -> Guest:
        path = Path(self.path)
        return Guest(self.path, folder=str(path if path.is_dir() else path.parent))

    @property
    def usual_clock(self) -> float:
        return usual_clock(self.game)

    def start(self, side: int, seed: int) -> Host:
        self.prepare()
        guest = self.guest._replace(pinned=self.snapshot.sources)
        return Host(guest, self.limit, seed, log_of(self, side))

    def prepare(self) -> None:
        if self.snapshot.digests:
            return
        with closing(Host(self.guest, self.limit, seed=0)) as process:
            try:
                process.load()
                self.snapshot.take(Path(self.path), process.survey())
            except Forfeited as fault:
                raise UserCodeError(
                    f"cannot import {self.name}: it {with_place(fault)}; mend that, or leave it out"
                ) from None

    def with_own_limit(self, given: Mapping[str, Any]) -> Self:
        """An export of ours keeps to its own limit, and gets its whole clock unless given one."""
        self.prepare()
        if not (export := self.snapshot.export):
            return self
        limit, whole, increment = self.limit, export["clock"], export["increment"]
        if not given["clock"]:
            limit = replace(limit, clock=max(limit.clock, whole), increment=increment or None)
        own, whole = Limit(**export["limit"]), min(limit.clock, whole)
        kept = Limit(clock=whole, increment=min(limit.increment or 0.0, increment))
        text = f"{own} within {kept}" if own and whole < self.usual_clock else str(own or kept)
        wall = given.get("wall") or _usual_wall(limit.clock)
        return replace(self, limit=replace(limit, wall=wall, own=text))

    def code(self) -> Mapping[str, str]:
        self.prepare()
        return self.snapshot.digests

    def check_export(self) -> None:
        if file := self.snapshot.replaced_data():
            raise SettingError(
                f"{file} has changed during the run, and {self.name} with it; "
                "restore that file and resume, or start again"
            )

    @property
    def takes_openings(self) -> bool:
        return False

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """It may open any file in its folder, so whoever unpickles one must have that too."""
        vars(self).update(fields)
        here = Path(self.path).exists()
        if not here or _digest(Path(self.path)) != self.source:
            raise SettingError(
                f"it has {'a different' if here else 'no'} {self.path}, "
                f"and {_with_article(self.class_name)} is never sent"
            )


class SpelledMove(int):
    """It remembers its action, so that another guest is told of it as it was written."""

    action: Any


def with_place(fault: Forfeited) -> str:
    places = [line.strip() for line in fault.traceback.splitlines() if line.startswith("  File ")]
    return fault.reason + (f" ({places[-1]})" if places else "")


def _usual_wall(clock: float) -> float:
    return 3 * clock + 10


def _digest(module: Path) -> str:
    """Of what is surely its own. A lone module may share its folder with anything."""
    inside = (f for f in module.rglob("*") if f.suffix in (".py", ".xml") and f.is_file())
    files = [module] if module.is_file() else sorted(inside)
    return digest_of(*(file.read_bytes() for file in files))


def module_of(path: Path, class_name: str) -> Path:
    """The module or package to import."""
    if path.name == "__init__.py" or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
        if not is_python(path):
            raise SettingError(
                f"{path} is no .py file or folder; name one that holds {_with_article(class_name)}"
            )
        _source(path)
        return path.resolve().parent if path.name == "__init__.py" else path.resolve()
    sources = _sources(path)
    found = [name for name, source in sources.items() if _defines(source, class_name)]
    if class_name == "Player":
        found = [name for name in sources if name.lower() == "player.py"] or found
    elif "__init__.py" in sources:
        return path.resolve()  # the referee looks nowhere else
    elif (path / "agent" / "__init__.py").is_file():  # the course's project folder
        return path.resolve() / "agent"
    if b"Player" in sources.get("__init__.py", b"") or (not found and "__init__.py" in sources):
        return path.resolve()
    if not found:
        weights = path / "weights.xml"  # as in a run's folder
        remedy = f"did you mean {weights}?" if weights.is_file() else "name the .py file"
        raise SettingError(f"{path} holds no module with a class {class_name}; {remedy}")
    if len(found) > 1:
        raise SettingError(
            f"{path} holds several {class_name}s ({', '.join(found)}); name the .py file"
        )
    return path.resolve() / found[0]


def holds_only(path: Path, class_name: str) -> bool:
    """An Agent and no Player, or the other way round, by its text."""
    if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
        sources = [_source(path)] if is_python(path) else []
    else:
        sources = [*_sources(path).values()] or [*_sources(path / "agent").values()]
    has_it = any(_defines(source, class_name) for source in sources)
    other = rb"\bPlayer\b" if class_name == "Agent" else rb"\bAgent\b"
    return has_it and not any(re.search(other, source) for source in sources)


def _defines(source: bytes, class_name: str) -> bool:
    name = class_name.encode()
    return bool(re.search(rb"^(class\s+%b\b|%b = entrant_class)" % (name, name), source, re.M))


def _with_article(class_name: str) -> str:
    return f"{'an' if class_name == 'Agent' else 'a'} {class_name}"


def _sources(folder: Path) -> dict[str, bytes]:
    return {
        each.name: _source(each) for each in sorted(folder.glob("*.[pP][yY]")) if each.is_file()
    }


def _source(file: Path) -> bytes:
    return read_bytes(file, 16 * MAX_SOURCE_BYTES, SettingError).removeprefix(b"\xef\xbb\xbf")
