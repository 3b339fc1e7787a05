"""Other people's Gomoku engines, each in a process of its own for each game."""

import hashlib
import itertools
import os
import re
import shlex
import shutil
import time
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wyb._base.errors import SettingError, real_number
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap
from wyb._protocols.gomocup.clock import UNLIMITED_MILLISECONDS
from wyb._protocols.gomocup.files import is_gomoku
from wyb._protocols.gomocup.process import EngineProcess
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._search.settings import Limit
from wyb.games.gomoku._board import cell_at, column_of, has_stone, row_of

_SECONDS_TO_START = 60.0
_TOLERANCE = 3.0  # seconds past a time limit, as c-gomoku-cli allows
_MOVE = re.compile(r"(SUGGEST\s+)?([+-]?[0-9]{1,20})\s*,\s*([+-]?[0-9]{1,20})", re.IGNORECASE)
_READY = re.compile(r"OK\b.*|(ERROR.*)", re.IGNORECASE)


@dataclass(frozen=True)
class OutsideEngine(Agent):
    command: str
    program: str  # a digest of the file that the command runs
    limit: Limit
    wall: float  # seconds for a move that has no time limit
    memory: float  # megabytes
    folder: str = field(compare=False)  # where the command was given

    def join(self, side: int, seed: int) -> "EngineSeat":
        return EngineSeat(self)

    def prepare(self) -> None:
        with closing(EngineSeat(self)) as seat:
            try:
                seat.begin()
            except Forfeited as fault:
                raise SettingError(f"{self.name} is no working engine: it {fault.reason}") from None

    def start(self) -> EngineProcess:
        words, folder = shlex.split(self.command), Path(self.folder)
        if len(words) == 1 and os.sep in words[0]:
            # Managers run it in its own folder, where it keeps its settings and weights.
            words, folder = [str(folder / words[0])], (folder / words[0]).parent
        return EngineProcess(words, str(folder) if folder.is_dir() else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _own_copy, (vars(self),)


def _own_copy(fields: dict[str, Any]) -> OutsideEngine:
    sent = OutsideEngine(**fields)
    if (here := _digest(shlex.split(sent.command), Path(sent.folder))) != sent.program:
        raise SettingError(
            f"it has {'a different' if here else 'no'} {sent.command} for {sent.folder}, "
            "and an engine is never sent"
        )
    return sent


class EngineSeat(Seat):
    def __init__(self, engine: OutsideEngine) -> None:
        self._engine, self._size = engine, engine.game.options["size"]
        self._left = engine.limit.clock
        self._running: EngineProcess | None = None
        self._expected: Position | None = None  # after its own last move
        self._reply: int | None = None  # to that move
        self._complaint = ""  # its last ERROR since its last move

    @property
    def _process(self) -> EngineProcess:
        self._running = self._running or self._engine.start()
        return self._running

    def begin(self) -> None:
        self._process.send(f"START {self._size}")
        if self._await(_READY, _SECONDS_TO_START)[1]:  # an ERROR may be only a warning
            self._await(re.compile(r"OK\b.*", re.IGNORECASE), _TOLERANCE)
        limit = self._engine.limit
        seconds = limit.move_time or limit.clock or self._engine.wall
        settings = {
            "rule": 0,
            "max_memory": round(self._engine.memory * 2**20),
            "timeout_match": _milliseconds(limit.clock) if limit.clock else 0,
            "timeout_turn": _milliseconds(seconds),
            "max_depth": limit.depth,
            "max_node": limit.nodes,
        }
        self._process.send(*(f"INFO {key} {n}" for key, n in settings.items() if n is not None))

    def observe(self, before: Position, move: int) -> None:
        self._reply = move if before == self._expected else None

    def choose(self, position: Position) -> int:
        left = UNLIMITED_MILLISECONDS if self._left is None else _milliseconds(self._left)
        began, timed = time.monotonic(), self._left or self._engine.limit.move_time
        self._process.send(f"INFO time_left {left}", *self._request(position))
        column, row = self._answer((timed or self._engine.wall) + _TOLERANCE)
        if self._left is not None:
            self._left -= time.monotonic() - began
            if self._left <= 0:
                raise Forfeited(f"ran out of time ({self._engine.limit.clock:g} s a game)")
        on_board = 0 <= column < self._size and 0 <= row < self._size
        if not on_board or cell_at(column, row) not in position.moves():
            raise Forfeited(f"played the illegal move {column},{row}")
        self._expected, self._reply = position.after(cell_at(column, row)), None
        return cell_at(column, row)

    def _request(self, position: Position) -> list[str]:
        if self._reply is not None:
            return [f"TURN {column_of(self._reply)},{row_of(self._reply)}"]
        state, cells = list(position.state), list(itertools.product(range(self._size), repeat=2))
        black, white = (
            [
                f"{x},{y},{1 + (side != position.side)}"
                for x, y in cells
                if has_stone(state, side, x, y)
            ]
            for side in (0, 1)
        )
        # By turns, since some engines replay the list.
        stones = [each for pair in itertools.zip_longest(black, white) for each in pair if each]
        return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]

    def _answer(self, seconds: float) -> tuple[int, int]:
        deadline = time.monotonic() + seconds
        while (move := self._await(_MOVE, seconds))[1]:
            self._process.send(f"PLAY {move[2]},{move[3]}")
            seconds = max(deadline - time.monotonic(), 0.0)
        self._complaint = ""
        return int(move[2]), int(move[3])

    def _await(self, wanted: re.Pattern[str], seconds: float) -> re.Match[str]:
        """Managers skip every other line, even an ERROR."""
        lines = self._process.lines(seconds)
        try:
            while True:
                if (line := next(lines)).upper().startswith("ERROR"):
                    self._complaint = f"said {line!a:.200}, and then "
                if found := wanted.fullmatch(line):
                    return found
        except Forfeited as fault:
            if self._expected is None or self._process.was_killed():
                note_mishap(self._complaint + fault.reason)
            raise Forfeited(self._complaint + fault.reason) from None

    def close(self) -> None:
        if process := self._running:
            self._running = None
            process.close()


def outside_engine(
    name: str, game: Game, command: str, limit: Limit, wall: float = 60.0, memory: float = 350.0
) -> OutsideEngine:
    if not is_gomoku(game):
        raise SettingError(f"{name} plays only Gomoku; add --game gomoku")
    try:
        words = [command] if shutil.which(command) else shlex.split(command)
    except ValueError as cause:
        raise SettingError(f"{name}: {str(cause).lower()}") from None
    if not (digest := _digest(words, Path.cwd())):
        raise SettingError(f"{name}: write gomocup: and then a program that can be run")
    limits = real_number("wall", wall, 1e-3, 1e6), real_number("memory", memory, 1, 1e7)
    return OutsideEngine(name, game, shlex.join(words), digest, limit, *limits, str(Path.cwd()))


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


def _milliseconds(seconds: float) -> int:
    return min(max(round(1000 * seconds), 1), UNLIMITED_MILLISECONDS)
