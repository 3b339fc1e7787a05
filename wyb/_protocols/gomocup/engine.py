"""A Gomoku engine behind the Gomocup (Piskvork) protocol.

One worker thread loads the compiled searcher and then runs every search. The thread that reads
commands waits for it only as long as the clock allows, so even a first compile costs no forfeit.
"""

import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TextIO

import numpy as np

from wyb._base.errors import BoardError, IllegalAction, SettingError, WybError
from wyb._base.version import __version__
from wyb._compiler.memory import words
from wyb._compiler.threads import obeying
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import game_of, make_agent
from wyb._protocols.entry import entry_of
from wyb._protocols.gomocup.clock import ManagerClock
from wyb._protocols.session import Session
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._search.conventions import MAX_DEPTH
from wyb._search.searcher import Searcher, SearchResult
from wyb._search.settings import Limit
from wyb.games.gomoku import _rules
from wyb.games.gomoku._board import BLACK, WHITE, cell_at, column_of, row_of
from wyb.kernel import State

MAX_LINE = 4096
MEMORY_NEEDED = 256 * 2**20
_OWN, _OPPONENT = 1, 2
_LONGEST_START = 1.5  # seconds that START waits for the compiler: c-gomoku-cli allows it 3
_LONGEST_MOVE = 1e7  # seconds
_OPEN_ENDED = Limit(move_time=_LONGEST_MOVE)
_NUMBER = r"\s*([+-]?[0-9]{1,20})\s*"
_CAPS = ("max_depth", "max_node")
_NUMERIC_SETTINGS = ("timeout_turn", "timeout_match", "time_left", "max_memory", "rule", *_CAPS)

_log = logging.getLogger("wyb")
Stones = dict[int, int]
"""Whose stone is on each taken cell."""


class _Ended(Exception):
    """The manager has sent END."""


class GomocupEngine:
    """Answers a manager's commands. A malformed or illegal one changes nothing."""

    def __init__(self, spec: str, seed: int, output: TextIO) -> None:
        self._spec, self._seed, self._output = spec, seed, output
        self._clock = ManagerClock()
        self._rule = self._max_memory = 0
        self._caps = dict.fromkeys(_CAPS, 0)  # 0 is none
        self._agent: SearchAgent | None = None
        self._stones: Stones = {}
        self._searchers: dict[int, Searcher] = {}
        self._lines: Iterator[str] = iter(())
        self._worker = ThreadPoolExecutor(1)
        any_size = self._agent_for(game_of(spec, "gomoku"))
        self._loading = self._worker.submit(any_size.prepare)

    @property
    def compiling(self) -> bool:
        return not self._loading.done()

    def run(self, lines: Iterable[str]) -> None:
        """Until END. If the input runs out instead, a compile is left to finish and be cached."""
        self._lines = filter(None, map(str.strip, lines))
        with suppress(_Ended):
            for line in self._lines:
                self._obey(line)
            self._loading.result()
        self._worker.shutdown(wait=False)

    def _obey(self, line: str) -> None:
        command, argument = _split(line)
        handlers: dict[str, Callable[[str], str | None]] = {
            "ABOUT": self._about,
            "BEGIN": self._begin,
            "BOARD": self._board,
            "END": self._end,
            "INFO": self._info,
            "RESTART": self._restart,
            "START": self._start,
            "TAKEBACK": self._take_back,
            "TURN": self._turn,
        }
        if command.upper() not in handlers:
            self._say(f"UNKNOWN {command[:40]!a} is none of {', '.join(handlers)}")
            return
        try:
            answer = handlers[command.upper()](argument)
        except WybError as error:
            answer = f"ERROR {error}"
        if answer:
            self._say(answer)

    def _say(self, text: str) -> None:
        print(" ".join(text.splitlines()), file=self._output, flush=True)

    def _about(self, argument: str) -> str:
        return f'name="wyb", version="{__version__}"'

    def _end(self, argument: str) -> None:
        raise _Ended

    def _info(self, argument: str) -> None:
        """The protocol forbids any answer, so a bad value is reported on standard error."""
        key, text = _split(argument.lower())
        if key not in _NUMERIC_SETTINGS:
            return
        if not re.fullmatch(_NUMBER, text) or (int(text) < 0 and key != "time_left"):
            _log.warning("Ignoring INFO %s %a: the value must be a whole number", key, text[:40])
        elif key == "timeout_turn":
            self._clock.turn = int(text) / 1000
        elif key == "timeout_match":
            self._clock.match = int(text) / 1000
        elif key == "time_left":
            self._clock.set_time_left(int(text) / 1000)
        elif key == "max_memory":
            self._max_memory = int(text)
        elif key in _CAPS:
            self._caps[key] = int(text)
            self._clock.is_otherwise_limited = any(self._caps.values())
        else:
            self._rule = int(text)

    def _start(self, argument: str) -> str:
        (size,) = _numbers(argument, "a board size, as in START 20", 1)
        agent = self._agent_for(load_game("gomoku", size=size))
        with suppress(TimeoutError):
            self._loading.result(_LONGEST_START)
        self._agent = agent
        # The searcher plays solved positions too, since it reports its line.
        entry = entry_of(agent)._replace(endgame=False)
        self._session = Session(entry, self._clock, self._search_in_time)
        return self._restart("")

    def _restart(self, argument: str) -> str:
        self._started()
        self._stones, self._searchers = {}, {}
        self._clock.new_game()
        return "OK"

    def _begin(self, argument: str) -> str:
        if self._stones:
            raise IllegalAction("BEGIN needs an empty board; send RESTART first")
        return self._move_in({})

    def _turn(self, argument: str) -> str:
        cell = self._empty_cell(self._stones, *_numbers(argument, "x,y", 2))
        return self._move_in(self._stones | {cell: _OPPONENT})

    def _take_back(self, argument: str) -> str:
        x, y = _numbers(argument, "x,y", 2)
        if self._stones.pop(self._empty_cell({}, x, y), None) is None:
            raise IllegalAction(f"there is no stone on {x},{y} to take back")
        return "OK"

    def _board(self, argument: str) -> str:
        """Reads up to DONE whatever it finds, so that one BOARD gets one answer."""
        stones: Stones = {}
        mistake = None
        for line in self._lines:
            if line.upper() == "END":
                break
            if line.upper() == "DONE":
                if mistake:
                    raise mistake
                return self._move_in(stones)
            try:
                x, y, owner = _numbers(line, "x,y,owner or DONE", 3)
                if owner not in (_OWN, _OPPONENT):
                    raise BoardError(f"the owner of {x},{y} must be 1 (own) or 2, not {owner}")
                stones[self._empty_cell(stones, x, y)] = owner
            except WybError as error:
                mistake = mistake or error
        raise _Ended

    def _agent_for(self, game: Game) -> SearchAgent:
        agent = make_agent(self._spec, game, _OPEN_ENDED)
        if not isinstance(agent, SearchAgent) or agent.limit.clock:
            raise SettingError(f"{self._spec}: give weights, and leave the clock to the manager")
        return agent

    def _started(self) -> SearchAgent:
        if self._agent is None:
            raise SettingError("there is no board yet; send START and a size first")
        return self._agent

    def _empty_cell(self, stones: Stones, x: int, y: int) -> int:
        size = self._started().game.options["size"]
        if not (0 <= x < size and 0 <= y < size):
            raise IllegalAction(f"{x},{y} is off the board; x and y go from 0 to {size - 1}")
        if cell_at(x, y) in stones:
            raise IllegalAction(f"{x},{y} is already taken")
        return cell_at(x, y)

    def _check_settings(self) -> None:
        if self._rule != 0:
            raise SettingError(f"rule {self._rule} is not supported; only freestyle, rule 0, is")
        if 0 < self._max_memory < MEMORY_NEEDED:
            raise SettingError(f"max_memory is too low; this engine needs {MEMORY_NEEDED} bytes")

    def _move_in(self, stones: Stones) -> str:
        position = _position_of(self._started().game, stones)
        self._check_settings()
        self._stones = stones  # even a winning move, so that it can be taken back
        if position.winner:
            ending = "the board is full" if position.winner == "draw" else "there is five in a row"
            raise IllegalAction(f"the game is over: {ending}")
        with self._clock.running():
            self._session.state = list(position.state)
            move = self._session.choose()
        self._stones[move] = _OWN
        return f"{column_of(move)},{row_of(move)}"

    def _search_in_time(self, state: State, clock: ManagerClock) -> int:
        agent, asked = self._started(), clock.started
        position, moves = Position(agent.game, state), agent.game.listed("candidate_moves", state)
        guess = max(moves, key=partial(agent.game.spec.move_score, state))
        if len(moves) == 1:
            return guess
        most_moves_left = (agent.game.spec.max_plies - len(self._stones) + 1) // 2
        allowance = clock.allowance(agent.game.spec.clock_share(state), most_moves_left)
        stop = words(1)
        search = self._worker.submit(self._search, position, asked + allowance.search, stop)
        try:
            found = search.result(min(asked + allowance.answer - time.monotonic(), _LONGEST_MOVE))
        except TimeoutError:
            self._say("MESSAGE the search was not ready in time, so this move is a guess")
            return guess
        finally:
            search.cancel()
            stop[0] = 1
        self._say(f"MESSAGE {_describe(found)}")
        return position.move(found.action)

    def _search(self, position: Position, deadline: float, stop: np.ndarray) -> SearchResult:
        agent, searchers, side = self._started(), self._searchers, position.side
        if side not in searchers:
            searchers[side] = agent.compiled_seat(side, self._seed)
        turn, search = searchers[side].turn, searchers[side].search
        search.max_depth = min(
            filter(None, [agent.limit.depth, self._caps["max_depth"], MAX_DEPTH])
        )
        search.max_nodes = min(filter(None, [agent.limit.nodes, self._caps["max_node"], 2**62]))
        turn.clock_id = time.CLOCK_MONOTONIC
        longest = agent.limit.move_time or _LONGEST_MOVE
        turn.move_time = max(min(deadline - time.monotonic(), longest), 1e-6)
        return obeying(stop, searchers[side].analyse, position)


def read_lines(stream: TextIO) -> Iterator[str]:
    """Each line as soon as it is whole. One over the limit is cut, and marked to be refused."""
    read = partial(stream.readline, MAX_LINE)
    for line in iter(read, ""):
        rest = line
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = read()
        yield line if rest is line else f"{line}..."


def _split(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return first, rest


def _numbers(text: str, expected: str, count: int) -> list[int]:
    found = re.fullmatch(",".join([_NUMBER] * count), text)
    if not found:
        raise BoardError(f"expected {expected}, not {text[:40]!a}")
    return list(map(int, found.groups()))


def _position_of(game: Game, stones: Stones) -> Position:
    """The engine is to move, whatever the counts: a manager may set up any position."""
    own, others = ([cell for cell in stones if stones[cell] == who] for who in (_OWN, _OPPONENT))
    black, white, side = (own, others, BLACK) if len(own) >= len(others) else (others, own, WHITE)
    return Position(game, _rules.set_up(game.options["size"], black, white, side))


def _describe(found: SearchResult) -> str:
    score = f"score {found.score:+.3f}"
    if found.forced:
        score = f"{'wins' if found.forced > 0 else 'loses'} in {abs(found.forced)}"
    return f"depth {found.depth}, {score}, {found.nodes} nodes, line {' '.join(found.pv)}"
