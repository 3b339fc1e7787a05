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
from wyb._base.outputs import LOG, check_output
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._protocols.hosting.log import Log
from wyb._protocols.hosting.process import Allowance, Guest, GuestProcess
from wyb._protocols.hosting.snapshot import Snapshot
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

    @property
    def guest(self) -> Guest:
        path = Path(self.path)
        return Guest(self.path, folder=str(path if path.is_dir() else path.parent))

    def start(self, side: int, seed: int) -> GuestProcess:
        self.prepare()
        heading = f"{self.name} as {self.game.sides[side]}"
        guest = self.guest._replace(pinned=self.snapshot.sources)
        return GuestProcess(guest, self.limit, seed, Log(self.log, heading) if self.log else None)

    def prepare(self) -> None:
        if self.snapshot.digests:
            return
        with closing(GuestProcess(self.guest, self.limit, seed=0)) as process:
            try:
                process.load()
                self.snapshot.take(Path(self.path), process.survey())
            except Forfeited as fault:
                raise UserCodeError(
                    f"cannot import {self.name}: it {with_place(fault)}; mend that, or leave it out"
                ) from None

    def with_own_limit(self, usual: float, clock: object, wall: float | None) -> Self:
        """An export of ours keeps to its own limit, and gets its whole clock unless given one."""
        self.prepare()
        if not (export := self.snapshot.export):
            return self
        limit, whole, increment = self.limit, export["clock"], export["increment"]
        if not clock:
            limit = replace(limit, clock=max(usual, whole), increment=increment or None)
        own, whole = Limit(**export["limit"]), min(limit.clock, whole)
        kept = Limit(clock=whole, increment=min(limit.increment or 0.0, increment))
        text = f"{own} within {kept}" if own and whole < usual else str(own or kept)
        return replace(self, limit=replace(limit, wall=wall or _usual_wall(limit.clock), own=text))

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

    def __reduce__(self) -> tuple[Any, ...]:
        return _own_copy, (type(self), vars(self))


def _own_copy(kind: type[OutsideAgent], fields: dict[str, Any]) -> OutsideAgent:
    """It may open any file in its folder, so whoever unpickles one must have that too."""
    sent = kind(**fields)
    here = Path(sent.path).exists()
    if not here or _digest(Path(sent.path)) != sent.source:
        raise SettingError(
            f"it has {'a different' if here else 'no'} {sent.path}, "
            f"and {_with_article(kind.class_name)} is never sent"
        )
    return sent


def with_place(fault: Forfeited) -> str:
    places = [line.strip() for line in fault.traceback.splitlines() if line.startswith("  File ")]
    return fault.reason + (f" ({places[-1]})" if places else "")


def hosted(
    path: str,
    class_name: str,
    clock: float | str,
    wall: float | None = None,
    memory: float = DEFAULT_MEMORY,
    log: str | None = None,
    reply: float = math.inf,
) -> dict[str, Any]:
    """The fields that every OutsideAgent has, from a user's settings."""
    limit = Limit.of(clock)
    allowance = Allowance(
        whole := float(limit.clock or 0),
        real_number("wall", _usual_wall(whole) if wall is None else wall, 1e-3, 1e8),
        real_number("memory", memory, 1, 1e7),
        limit.increment or None,
        reply,
    )
    module = module_of(Path(path), class_name)
    if log is not None:
        check_output(log, LOG)
        log = os.path.abspath(log)  # noqa: PTH100 (a link stays a link)
    return {"path": str(module), "source": _digest(module), "limit": allowance, "log": log}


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
