"""Other people's tournament Players, each in a process of its own for each game.

A game has the player protocol if it declares PLAYER_PROTOCOL and `protocol_turns`.
"""

import hashlib
import os
import re
from ast import literal_eval
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wyb._errors import IllegalAction, SettingError, UserCodeError, real_number
from wyb._files import is_python, read_bytes
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._protocols.player.process import Allowance, PlayerProcess
from wyb._protocols.player.snapshot import Snapshot
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import Action, PlayerProtocol
from wyb._search.seat import Seat
from wyb._usercode.files import MAX_SOURCE_BYTES

DEFAULT_MEMORY = 1000.0  # enough to contain a leak; `wyb check-agent` applies the tournament's
_CLASS = re.compile(rb"^class\s+Player\b", re.MULTILINE)


@dataclass(frozen=True)
class OutsideAgent(Agent):
    path: str  # absolute: a module's file or a package's folder
    source: str  # a digest of `own_files`
    limit: Allowance
    snapshot: Snapshot = field(default_factory=Snapshot, compare=False, repr=False)

    def join(self, side: int, seed: int) -> "OutsideSeat":
        return OutsideSeat(self.start(self.limit, seed), self.game.sides[side], self._check_export)

    def start(self, limit: Allowance, seed: int, watched: bool = False) -> PlayerProcess:
        self.prepare()
        return PlayerProcess(self.path, self.snapshot.sources, limit, seed, watched)

    def prepare(self) -> None:
        if self.snapshot.digests:
            return
        with closing(PlayerProcess(self.path, {}, self.limit, seed=0)) as process:
            try:
                process.load()
                self.snapshot.take(Path(self.path), process.survey())
            except Forfeited as fault:
                lines = fault.traceback.splitlines()
                places = [line.strip() for line in lines if line.startswith("  File ")]
                where = f" ({places[-1]})" if places else ""
                raise UserCodeError(
                    f"cannot import {self.name}: it {fault.reason}{where}; "
                    "mend that, or leave it out"
                ) from None

    def code(self) -> Mapping[str, str]:
        self.prepare()
        return self.snapshot.digests

    def _check_export(self) -> None:
        if file := self.snapshot.replaced_data():
            raise SettingError(
                f"{file} has changed during the run, and {self.name} with it; "
                "restore that file and resume, or start again"
            )

    @property
    def takes_openings(self) -> bool:
        return False

    def __reduce__(self) -> tuple[Any, ...]:
        return _own_copy, (vars(self),)


def _own_copy(fields: dict[str, Any]) -> OutsideAgent:
    """A Player may open any file in its folder, so whoever unpickles one must have that too."""
    sent = OutsideAgent(**fields)
    here = Path(sent.path).exists()
    if not here or outside_agent(sent.name, sent.game, sent.path).source != sent.source:
        raise SettingError(
            f"it has {'a different' if here else 'no'} {sent.path}, and a Player is never sent"
        )
    return sent


class _WrittenMove(int):
    """A move that remembers its spelling, since a Player's lists reach its opponent as lists."""

    action: Action


class OutsideSeat(Seat):
    def __init__(
        self, process: PlayerProcess, colour: str, on_load: Callable[[], None] = lambda: None
    ) -> None:
        self.process, self._colour, self._on_load = process, colour, on_load

    def begin(self) -> None:
        try:
            self.process.load()
        finally:  # a failure may be the fault of what it checks
            self._on_load()
        self.process.call("create", colour=self._colour)

    def choose(self, position: Position) -> int:
        turns = position.game.call(protocol_of(position.game).turns, list(position.state))
        reply = self.process.call("action", colour=self._colour, turns=turns)
        action = literal_eval(reply["action"])
        try:
            move = _WrittenMove(position.move(action))
        except IllegalAction:
            raise Forfeited(f"played the illegal action {action!r:.80}") from None
        move.action = action
        return move

    def observe(self, before: Position, move: int) -> None:
        self.tell(move.action if isinstance(move, _WrittenMove) else before.action(move))

    def tell(self, action: Action) -> None:
        self.process.call("update", colour=self._colour, action=repr(action))

    def close(self) -> None:
        self.process.close()


def protocol_of(game: Game) -> PlayerProtocol:
    protocol = game.spec.protocol()
    if protocol is None:
        raise SettingError(f"{game.name} has no player protocol, so no outside Player can play it")
    if protocol.lacks:
        raise UserCodeError(
            f"{game.source.label}: PLAYER_PROTOCOL lacks {', '.join(protocol.lacks)}"
        )
    return protocol


def outside_agent(
    name: str,
    game: Game,
    path: str,
    clock: float | None = None,
    wall: float | None = None,
    memory: float = DEFAULT_MEMORY,
) -> OutsideAgent:
    protocol = protocol_of(game)
    clock = real_number("clock", protocol.clock if clock is None else clock, 1e-3, 1e7)
    allowance = Allowance(
        clock,
        real_number("wall", 3 * clock + 10 if wall is None else wall, 1e-3, 1e8),
        real_number("memory", memory, 1, 1e7),
    )
    module = _module_of(Path(path))
    digest = hashlib.sha256()
    for file in own_files(module):
        digest.update(file.read_bytes())
    return OutsideAgent(name, game, str(module), digest.hexdigest()[:16], allowance)


def own_files(module: Path) -> list[Path]:
    """What is surely the Player's. A lone module may share its folder with anything."""
    if module.is_file():
        return [module]
    return sorted(f for f in module.rglob("*") if f.suffix in (".py", ".xml") and f.is_file())


def _module_of(path: Path) -> Path:
    """The module or package to import."""
    if path.name == "__init__.py" or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
        if not is_python(path):
            raise SettingError(f"{path} is no .py file or folder; name one that holds a Player")
        _source(path)
        return path.resolve().parent if path.name == "__init__.py" else path.resolve()
    files = sorted(path.glob("*.[pP][yY]"))
    sources = {file.name: _source(file) for file in files if file.is_file()}
    found = [name for name, source in sources.items() if _CLASS.search(source)]
    found = [name for name in sources if name.lower() == "player.py"] or found
    if b"Player" in sources.get("__init__.py", b"") or (not found and "__init__.py" in sources):
        return path.resolve()
    if not found:
        weights = path / "weights.xml"  # as in a run's folder
        remedy = f"did you mean {weights}?" if weights.is_file() else "name the .py file"
        raise SettingError(f"{path} holds no module with a class Player; {remedy}")
    if len(found) > 1:
        raise SettingError(f"{path} holds several Players ({', '.join(found)}); name the .py file")
    return path.resolve() / found[0]


def _source(file: Path) -> bytes:
    return read_bytes(file, 16 * MAX_SOURCE_BYTES, SettingError).removeprefix(b"\xef\xbb\xbf")
