"""The Gomocup (Piskvork) protocol."""

import itertools
import logging
import math
import re
from concurrent.futures import wait
from typing import Any

from wyb._base.errors import BoardError, IllegalAction, SettingError, real_number
from wyb._base.version import __version__
from wyb._protocols.engines.gomoku_files import is_gomoku
from wyb._protocols.engines.limits import Go
from wyb._protocols.engines.loop import Dialect, Quit
from wyb._protocols.engines.outside import TOLERANCE, EngineSeat, milliseconds
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.settings import Limit
from wyb.games.gomoku import _rules
from wyb.games.gomoku._board import BLACK, WHITE, cell_at, column_of, has_stone, row_of

MEMORY_NEEDED = 256 * 2**20
_UNLIMITED = 2**31 - 1  # as `time_left`
_OWN, _OPPONENT = 1, 2
_LONGEST_START = 1.5  # seconds that START waits for the compiler: c-gomoku-cli allows it 3
_NUMBER = r"\s*([+-]?[0-9]{1,20})\s*"
_INFO = "timeout_turn", "timeout_match", "time_left", "max_memory", "rule", "max_depth", "max_node"

Stones = dict[int, int]
"""Whose stone is on each taken cell."""


class GomocupSeat(EngineSeat):
    farewell = "END"

    @classmethod
    def fitted(cls, game: Game, own: Limit, limit: Limit, settings: Any) -> dict[str, Any]:
        _refuse_other_games(game)
        return {"memory": real_number("memory", settings.pop("memory", 350.0), 1, 1e7)}

    def greet(self) -> None:
        limit, self._expected = self.limit, self.line.positions[:0]
        if self.ask(r"OK\b.*|(ERROR.*)", f"START {self.game.options['size']}")[1]:
            self.allow(TOLERANCE)  # an ERROR may be only a warning
            self.ask(r"OK\b.*")
        settings = {
            "rule": 0,
            "max_memory": round((self.engine.memory or 0) * 2**20),
            "timeout_match": milliseconds(limit.clock) if limit.clock else 0,
            "timeout_turn": milliseconds(limit.move_time or limit.clock or self.engine.wall),
            "max_depth": limit.depth,
            "max_node": limit.nodes,
        }
        self._info = [
            f"INFO {k} {n}" for k, n in (settings | self.options).items() if n is not None
        ]

    def think(self) -> int:
        position, left = self.line.position, milliseconds(self.left) if self.left else _UNLIMITED
        request, self._info = [*self._info, f"INFO time_left {left}", *self._request()], []
        while (found := self.ask(rf"(SUGGEST\s)?{_NUMBER},{_NUMBER}", *request))[1]:
            request = [f"PLAY {found[2]},{found[3]}"]
        x, y, cells = int(found[2]), int(found[3]), range(self.game.options["size"])
        if x not in cells or y not in cells or cell_at(x, y) not in position.moves():
            raise IllegalAction(f"the illegal move {x},{y}")
        self._expected = [position.after(cell_at(x, y))]
        return cell_at(x, y)

    def _request(self) -> list[str]:
        if self._expected and self.line.positions[-2:-1] == self._expected:
            return [f"TURN {_named(self.line.moves[-1])}"]
        state, mover = list(self.line.position.state), self.line.position.side
        cells = list(itertools.product(range(self.game.options["size"]), repeat=2))
        black, white = (
            [f"{x},{y},{1 + (side != mover)}" for x, y in cells if has_stone(state, side, x, y)]
            for side in (0, 1)
        )
        # By turns, since some engines replay the list.
        stones = [each for pair in itertools.zip_longest(black, white) for each in pair if each]
        return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]


class GomocupDialect(Dialect):
    """A malformed or illegal command changes nothing."""

    refusal = "ERROR"

    def begin(self) -> None:
        self._info: dict[str, int] = {}
        self._stones: Stones = {}
        self._go, self._size, self._has_moved = Go(), 0, False

    def unknown(self, command: str) -> str:
        return f"UNKNOWN {command.upper()[:40]!a} is not supported"

    def on_about(self, _: str) -> str:
        return f'name="wyb", version="{__version__}"'

    def on_end(self, _: str) -> None:
        raise Quit

    def on_info(self, text: str) -> None:
        """The protocol forbids any answer, so a bad value is reported on standard error."""
        key, text = self.split(text)
        if re.fullmatch(_NUMBER, text) and (int(text) >= 0 or key == "time_left"):
            self._info[key] = int(text)
        elif key in _INFO:
            logging.getLogger("wyb").warning("Ignoring INFO %s %a: no whole number", key, text[:40])

    def on_start(self, text: str) -> str:
        (size,) = _numbers(text, "a board size, as in START 20", 1)
        _refuse_other_games(self.engine.game)
        self.engine.load(self.engine.game.with_options({"size": size}))
        wait([self.engine.loading], _LONGEST_START)
        self._size = size
        return self.on_restart("")

    def on_restart(self, _: str) -> str:
        self._empty_cell({}, 0, 0)
        self.engine.load(self.engine.game)
        self._stones, self._go = {}, Go()
        return "OK"

    def on_begin(self, _: str) -> str:
        if self._stones:
            raise IllegalAction("BEGIN needs an empty board; send RESTART first")
        return self._move_in({})

    def on_turn(self, text: str) -> str:
        cell = self._empty_cell(self._stones, *_numbers(text, "x,y", 2))
        return self._move_in(self._stones | {cell: _OPPONENT})

    def on_takeback(self, text: str) -> str:
        cell = self._empty_cell({}, *_numbers(text, "x,y", 2))
        if not self._stones.pop(cell, None):
            raise IllegalAction(f"there is no stone on {_named(cell)} to take back")
        return "OK"

    def on_board(self, _: str) -> str:
        """Reads up to DONE whatever it finds, so that one BOARD gets one answer."""
        rows, stones = [], Stones()
        while (row := next(self.lines, "END")).upper() != "DONE":
            if row.upper() == "END":
                raise Quit
            rows.append(row)
        for row in rows:
            x, y, owner = _numbers(row, "x,y,owner or DONE", 3)
            if owner not in (_OWN, _OPPONENT):
                raise BoardError(f"the owner of {x},{y} must be 1 (own) or 2, not {owner}")
            stones[self._empty_cell(stones, x, y)] = owner
        return self._move_in(stones)

    def _empty_cell(self, stones: Stones, x: int, y: int) -> int:
        if not (size := self._size):
            raise SettingError("there is no board yet; send START and a size first")
        if not (0 <= x < size and 0 <= y < size):
            raise IllegalAction(f"{x},{y} is off the board; x and y go from 0 to {size - 1}")
        if cell_at(x, y) in stones:
            raise IllegalAction(f"{x},{y} is already taken")
        return cell_at(x, y)

    def _move_in(self, stones: Stones) -> str:
        """The engine is to move, whatever the counts: a manager may set up any position."""
        self._empty_cell({}, 0, 0)
        if rule := self._info.get("rule"):
            raise SettingError(f"rule {rule} is not supported; only freestyle, rule 0, is")
        if 0 < self._info.get("max_memory", 0) < MEMORY_NEEDED:
            raise SettingError(f"max_memory is too low; this engine needs {MEMORY_NEEDED} bytes")
        own, other = ([cell for cell in stones if stones[cell] == who] for who in (_OWN, _OPPONENT))
        set_up = (own, other, BLACK) if len(own) >= len(other) else (other, own, WHITE)
        position = Position(self.engine.game, _rules.set_up(self._size, *set_up))
        self._stones = stones  # even a winning move, so that it can be taken back
        if position.winner:
            ending = "the board is full" if position.winner == "draw" else "there is five in a row"
            raise IllegalAction(f"the game is over: {ending}")
        move = self.engine.choose(position, self._limits(), lambda x: self.answer(f"MESSAGE {x}"))
        stones[move], self._has_moved = _OWN, True
        return _named(move)

    def _limits(self) -> Go:
        """A manager need not say what is left before every move."""
        go, info, match = self._go, self._info, self._info.get("timeout_match")
        go.depth, go.nodes = info.get("max_depth", 0), info.get("max_node", 0)
        if (left := info.pop("time_left", None)) is not None:
            go.clock = math.inf if left >= _UNLIMITED or (match == 0 and left <= 0) else left / 1000
        if go.clock == math.inf and match:
            go.clock = match / 1000
        if (turn := info.get("timeout_turn")) is not None:
            # Gomocup's judge waits for no OK, so the first move pays for our start.
            go.move_time = 0.85 * turn / (1000 if self._has_moved else 2000) - 0.03
        return go


def _refuse_other_games(game: Game) -> None:
    if not is_gomoku(game):
        raise SettingError("a Gomocup engine plays only Gomoku; add --game gomoku")


def _named(cell: int) -> str:
    return f"{column_of(cell)},{row_of(cell)}"


def _numbers(text: str, expected: str, count: int) -> list[int]:
    if not (found := re.fullmatch(",".join([_NUMBER] * count), text)):
        raise BoardError(f"expected {expected}, not {text[:40]!a}")
    return list(map(int, found.groups()))
