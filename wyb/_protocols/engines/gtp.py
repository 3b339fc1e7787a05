"""The Go Text Protocol, version 2."""

import logging
import math
import re
from dataclasses import replace
from functools import partialmethod
from typing import Any

from wyb._base.errors import IllegalAction, SettingError, no_effect
from wyb._base.version import __version__
from wyb._play.forfeit import RESIGNED, Forfeited
from wyb._protocols.engines.limits import Go
from wyb._protocols.engines.line import Line, move_of, must_pass, white_of, word_of
from wyb._protocols.engines.loop import Dialect, Quit
from wyb._protocols.engines.outside import EngineSeat
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.settings import Limit

_REFUSALS = {"play": "illegal move", "boardsize": "unacceptable size"}  # in the protocol's words
_log = logging.getLogger("wyb")


class GtpSeat(EngineSeat):
    @classmethod
    def fitted(cls, game: Game, own: Limit, limit: Limit, settings: Any) -> dict[str, Any]:
        if own.depth or own.nodes:
            raise no_effect("a depth or node limit", "GTP cannot send one")
        whole_seconds = Limit(move_time=limit.move_time and math.ceil(limit.move_time))
        return {"limit": limit if limit.clock else whole_seconds}

    def greet(self) -> None:
        self._told: list[str] = []
        self._order("protocol_version")
        for name, text in self.options.items():
            self._order(f"{name} {text}")
        if size := _size_of(self.game):
            self._order(f"boardsize {size}")
        self._order("clear_board")
        if self.limit:
            times = f"{math.ceil(self.left)} 0 0" if self.left else f"0 {self.limit.move_time} 1"
            self._order(f"time_settings {times}", is_needed=False)

    def think(self) -> int:
        line = self.line
        if self.needs_set_up:
            raise SettingError("GTP cannot set up a board, so its openings must be lists of moves")
        if line.shared(self._told) < len(self._told):
            self._order("clear_board")
            self._told = []
        for ply in range(len(self._told), len(line.words)):
            before = line.positions[ply]  # some engines pass for themselves, and refuse to be told
            is_needed = not (line.words[ply].lower() == "pass" and must_pass(before))
            self._order(f"play {_colour(before)} {line.words[ply]}", is_needed)
        if self.left:
            self._order(f"time_left {_colour(line.position)} {int(self.left)} 0", is_needed=False)
        if (word := self._order(f"genmove {_colour(line.position)}")).lower() == "resign":
            raise Forfeited(RESIGNED)
        move = move_of(line.position, word)
        self._told = [*line.words, word_of(line.position, move)]
        return move

    def _order(self, command: str, is_needed: bool = True) -> str:
        mark, text = self.ask(r"([=?])(?!=)\s*(.*)", command).groups()
        if mark == "?" and is_needed:
            raise Forfeited(f"refused {command!a}: {text!a:.200}")
        return text


class GtpDialect(Dialect):
    refusal, _times = "?", Go()

    def begin(self) -> None:
        self._line = Line(self.engine.game.start())
        self._clocks = {colour: replace(self._times) for colour in "bw"}

    def split(self, line: str) -> tuple[str, str]:
        self._id, line = re.findall(r"(?s)([0-9]*)([^#]*)", line)[0]
        self._command, rest = super().split(line)
        return self._command, rest.strip()

    def answer(self, text: str | None) -> None:
        mark, text = ("?", text[2:]) if text and text.startswith("? ") else ("=", text or "")
        if self._command or self._id:  # and not just a comment
            text = _REFUSALS.get(self._command, text) if mark == "?" else text
            super().answer(f"{mark}{self._id} {text}\n")

    def _constant(self, text: str, _: str) -> str:
        return text

    on_protocol_version, on_name = partialmethod(_constant, "2"), partialmethod(_constant, "wyb")
    on_version = partialmethod(_constant, __version__)
    on_komi = partialmethod(_constant, "")  # every engine must take it, but the rules decide

    def on_known_command(self, name: str) -> str:
        return str(hasattr(self, f"on_{name}")).lower()

    def on_list_commands(self, _: str) -> str:
        return "\n".join(name[3:] for name in dir(self) if name.startswith("on_"))

    def on_quit(self, _: str) -> None:
        self.answer("")
        raise Quit

    def on_boardsize(self, text: str) -> None:
        game, (size,) = self.engine.game, _numbers(text, 1)
        if size != (_size_of(game) or size):
            self.engine.load(game.with_options({"size": int(size)}))
        self.on_clear_board("")

    def on_clear_board(self, _: str) -> None:
        self.engine.load(self.engine.game)
        self.engine.loading.result()
        self.begin()

    def on_time_settings(self, text: str) -> None:
        """Overtime is spread evenly over its stones, and with none there is no limit."""
        main, overtime, stones = _numbers(text, 3)
        self._times = Go(clock=main, increment=overtime / stones if stones else 0.0)
        self._times = Go() if overtime and not stones else self._times
        self._clocks = {colour: replace(self._times) for colour in "bw"}

    def on_time_left(self, text: str) -> None:
        colour, rest = super().split(text)
        go, (seconds, stones) = self._clocks[_read_colour(colour)], _numbers(rest, 2)
        go.clock, go.increment = (0.0, seconds / stones) if stones else (seconds, go.increment)

    def on_play(self, text: str) -> None:
        colour, word = super().split(text)
        position = self._turn_of(colour)
        if not (position.winner and word.lower() == "pass"):
            self._line.play(move_of(position, word), position)

    def on_genmove(self, colour: str) -> str:
        if (position := self._turn_of(colour)).winner:
            return "pass"
        go = self._clocks[_colour(position)]
        if go.increment and go.clock < 3 * go.increment:  # it is all but in overtime
            go = Go(move_time=0.9 * go.increment)
        self._line.play(self.engine.choose(position, go, _log.info), position)
        return self._line.words[-1]

    def on_undo(self, _: str) -> None:
        if not self._line.words:
            raise IllegalAction("cannot undo")
        self._line.cut(len(self._line.words) - 1)

    def on_showboard(self, _: str) -> str:
        return "\n".join(["", *filter(str.strip, str(self._line.position).splitlines())])

    def on_final_score(self, _: str) -> str:
        if not (position := self._line.position).winner:
            raise IllegalAction("cannot score")
        white = white_of(position.game, False)
        return {white: "W+", 1 - white: "B+"}.get(position.outcome, "0")

    def _turn_of(self, colour: str) -> Position:
        """A manager may leave out a forced pass, which then counts as part of the next move."""
        position, colour = self._line.position, _read_colour(colour)
        if not position.winner and _colour(position) != colour and must_pass(position):
            position = position.after(*position.moves())
        if not position.winner and _colour(position) != colour:
            raise IllegalAction(f"it is {position.turn}'s turn")
        return position


def _colour(position: Position) -> str:
    return "bw"[position.side == white_of(position.game, False)]


def _read_colour(text: str) -> str:
    if text.lower() not in ("b", "w", "black", "white"):
        raise SettingError("syntax error")
    return text[0].lower()


def _size_of(game: Game) -> int | None:
    rows = board.rows if (board := game.spec.board()) else ()
    return game.options.get("size") or (len(rows) if set(rows) == {len(rows)} else None)


def _numbers(text: str, count: int) -> list[float]:
    if not re.fullmatch(r"\s+".join([r"[0-9]{1,10}(?:\.[0-9]*)?"] * count), text):
        raise SettingError("syntax error")
    return [*map(float, text.split())]
