"""Other people's engines as agents. Their times are on the wall clock."""

import hashlib
import os
import re
import shlex
import shutil
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from wyb._base.errors import IllegalAction, SettingError, real_number
from wyb._play.agent import Agent
from wyb._play.agent_spec import OPTION, take, take_limit
from wyb._play.analysis import DEFAULT_LIMIT
from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap
from wyb._protocols.engines.line import Line
from wyb._protocols.hosting.log import log_file, log_of
from wyb._protocols.hosting.process import Process
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._search.settings import Limit

TOLERANCE = 3.0  # seconds past a move's time, as c-gomoku-cli allows
_SECONDS_TO_START, _SECONDS_TO_END = 60.0, 0.5
_COMPLAINT = re.compile(r"(info string )?error", re.IGNORECASE)


@dataclass(frozen=True)
class OutsideEngine(Agent):
    command: str
    program: str  # a digest of the files that the command names
    limit: Limit
    wall: float  # seconds for a move that has no time limit
    options: Mapping[str, str] | None
    seat: type["EngineSeat"] = field(compare=False)
    folder: Path = field(compare=False)  # where the command was given
    log: str | None = field(compare=False)
    memory: float | None = None  # the megabytes that it is told of

    def join(self, side: int, seed: int) -> "EngineSeat":
        return self.seat(self, side)

    def prepare(self) -> None:
        with closing(self.join(0, 0)) as seat:
            try:
                seat.begin()
            except Forfeited as fault:
                reason = f"{self.name} is no working engine: it {fault.reason}\n{fault.traceback}"
                raise SettingError(reason.rstrip()) from None

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if (here := _digest(shlex.split(self.command), self.folder)) != self.program:
            raise SettingError(
                f"it has {'a different' if here else 'no'} {self.command} for {self.folder}, "
                "and an engine is never sent"
            )


class EngineSeat(Seat):
    """An engine's process for one game. A protocol greets it, and asks it for moves."""

    farewell: ClassVar[str] = "quit"

    def __init__(self, engine: OutsideEngine, side: int) -> None:
        self.engine, self.game, self.limit = engine, engine.game, engine.limit
        self.left, self.options = self.limit.clock or 0.0, dict(engine.options or {})
        self._start, self._has_answered, self._has_moved = self.game.start(), False, False
        self.line = Line(self._start)
        self._log = log_of(engine, side)
        words, folder = shlex.split(engine.command), engine.folder
        if len(words) == 1 and os.sep in words[0]:
            # Managers run it in its own folder, where it keeps its settings and weights.
            words, folder = [str(folder / words[0])], (folder / words[0]).parent
        self._process = Process(words, folder if folder.is_dir() else None, log=self._log)

    @classmethod
    def fitted(cls, game: Game, own: Limit, limit: Limit, settings: Any) -> dict[str, Any]:
        """Any fields of the agent that this protocol decides. `own` is the spec's limit."""
        return {}

    @property
    def needs_set_up(self) -> bool:
        return self.game.spec.seeded_start or self.line.positions[0] != self._start

    @abstractmethod
    def greet(self) -> None: ...

    @abstractmethod
    def think(self) -> int:
        """Its move at the end of `line`. Raises IllegalAction for any other answer."""

    def begin(self) -> None:
        self.allow(max(self.engine.wall, _SECONDS_TO_START))
        with self._blaming():
            self.greet()

    def observe(self, before: Position, move: int) -> None:
        self._go_to(before)
        self.line.play(move)

    def choose(self, position: Position) -> int:
        self._go_to(position)
        self.allow((self.limit.move_time or self.engine.wall) + TOLERANCE)
        if self.left:
            self.allow(self.left, f"ran out of time ({self.limit})")
        with self._blaming():
            move = self.think()
        self.left = self.left and self.left - self._spent + self.limit.increment
        self._has_moved = True
        self.line.play(move)
        return move

    def allow(self, seconds: float, late: str = "") -> None:
        """For all that it is asked from now on."""
        self._spent, self._allowed = 0.0, seconds
        self._late = late or f"gave no answer within {seconds:.3g} s"

    def ask(self, wanted: str, *request: str) -> re.Match[str]:
        """The next line that fits. Those before it are `skipped`, as managers skip even errors."""
        self.skipped: list[str] = []
        self._note(">", *request)
        for line in self._process.ask(request, self._look):
            self._note("<", line)
            if _COMPLAINT.match(line):
                self._complaint = f"said {line!a:.200}, and then "
            if found := re.fullmatch(wanted, line, re.IGNORECASE):
                break
            if not self._has_answered and "unknown command" in line.lower():
                raise Forfeited(f"said {line!a:.200}, so it speaks another protocol")
            self.skipped.append(line)
        self._has_answered = True
        self._look(seconds := self._process.stopwatch.read(time.monotonic()))
        self._spent += seconds
        return found  # type: ignore[return-value]

    def close(self) -> None:
        self._process.send(self.farewell)
        self._process.close(_SECONDS_TO_END)

    def _go_to(self, position: Position) -> None:
        """It may be an earlier one, after an undo, or else the start of this game."""
        plies = position.ply - self.line.positions[0].ply
        if self.line.positions[max(plies, 0) : plies + 1] == [position]:
            self.line.cut(plies)
        else:
            self.line = Line(position)

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        self._complaint = ""
        try:
            yield
        except (Forfeited, IllegalAction) as fault:
            reason = self._complaint + getattr(fault, "reason", f"played {fault}")
            if not self._has_moved and isinstance(fault, Forfeited):
                note_mishap(reason)
            raise Forfeited(reason, self._process.errors[-2000:]) from None

    def _look(self, seconds: float) -> None:
        if self._spent + seconds >= self._allowed:
            raise Forfeited(self._late)

    def _note(self, mark: str, *lines: str) -> None:
        if self._log:
            self._log.add("".join(f"{mark} {line}\n" for line in lines).encode(errors="replace"))


def outside_engine(
    name: str, game: Game, seat: type[EngineSeat], command: str, limit: Limit, settings: Any
) -> OutsideEngine:
    """It takes what it can use from the spec's `settings`."""
    try:
        words = [command] if shutil.which(command) else shlex.split(command)
    except ValueError as cause:
        raise SettingError(f"{name}: {str(cause).lower()}") from None
    if not (digest := _digest(words, Path.cwd())):
        raise SettingError(f"{name}: after the colon, write a program that can be run")
    options = take(settings, [key for key in settings if key.startswith(OPTION)])
    fields = {
        "options": {key.removeprefix(OPTION): text for key, text in options.items()} or None,
        "wall": real_number("wall", settings.pop("wall", 60.0), 1e-3, 1e6),
        "log": log_file(settings.pop("log")) if "log" in settings else None,
        "limit": (limit := (own := take_limit(settings)) or limit or DEFAULT_LIMIT),
        **seat.fitted(game, own, limit, settings),
    }
    return OutsideEngine(
        name, game, shlex.join(words), digest, seat=seat, folder=Path.cwd(), **fields
    )


def milliseconds(seconds: float) -> int:
    return min(max(int(1000 * seconds + 1e-6), 1), 2**31 - 2)


def _digest(words: list[str], folder: Path) -> str:
    """Of the program and the files that it is given, since it may be a script. Empty for none."""
    first, *rest = words or [""]
    if not (program := shutil.which(str(folder / first) if os.sep in first else first)):
        return ""
    digests = []
    for path in [program, *filter(os.path.isfile, (str(folder / word) for word in rest))]:
        with Path(path).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:16])
    return " ".join(digests)
