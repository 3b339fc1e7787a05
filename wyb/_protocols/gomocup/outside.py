"""Other people's Gomoku engines, each in a process of its own for each game."""

import hashlib
import itertools
import os
import re
import shlex
import shutil
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wyb._errors import SettingError, real_number
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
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
_MOVE = re.compile(r"(SUGGEST\s+)?([0-9]{1,3})\s*,\s*([0-9]{1,3})", re.IGNORECASE)


@dataclass(frozen=True)
class OutsideEngine(Agent):
    command: str
    program: str  # a digest of the file that the command runs
    limit: Limit
    wall: float  # seconds for a move that has no time limit
    memory: float  # megabytes

    def join(self, side: int, seed: int) -> "EngineSeat":
        return EngineSeat(self)

    def prepare(self) -> None:
        with closing(EngineSeat(self)) as seat:
            try:
                seat.begin()
            except Forfeited as fault:
                raise SettingError(f"{self.name} is no working engine: it {fault.reason}") from None


class EngineSeat(Seat):
    def __init__(self, engine: OutsideEngine) -> None:
        self._engine, self._size = engine, engine.game.options["size"]
        self._left = engine.limit.clock
        self._running: EngineProcess | None = None
        self._expected: Position | None = None  # after its own last move
        self._reply: int | None = None  # to that move

    @property
    def _process(self) -> EngineProcess:
        self._running = self._running or EngineProcess(shlex.split(self._engine.command))
        return self._running

    def begin(self) -> None:
        self._process.send(f"START {self._size}")
        for line in self._process.lines(_SECONDS_TO_START):
            if _checked(line).upper() == "OK":
                break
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
        if max(column, row) >= self._size or cell_at(column, row) not in position.moves():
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
        lines = map(_checked, self._process.lines(seconds))
        while (move := next(filter(None, map(_MOVE.fullmatch, lines))))[1]:
            self._process.send(f"PLAY {move[2]},{move[3]}")
        return int(move[2]), int(move[3])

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
    if not (words and (program := shutil.which(words[0]))):
        raise SettingError(f"{name}: write gomocup: and then a program that can be run")
    digests = []
    for path in [program, *filter(os.path.isfile, words[1:])]:  # an engine may be a script
        with Path(path).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:16])
    digest = " ".join(digests)
    limits = real_number("wall", wall, 1e-3, 1e6), real_number("memory", memory, 1, 1e7)
    return OutsideEngine(name, game, shlex.join(words), digest, limit, *limits)


def _checked(line: str) -> str:
    if line.upper().startswith("ERROR"):
        raise Forfeited(f"answered {line!a:.200}")
    return line


def _milliseconds(seconds: float) -> int:
    return min(max(round(1000 * seconds), 1), UNLIMITED_MILLISECONDS)
