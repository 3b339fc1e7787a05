"""UCI, and UGI, which is UCI for any game."""

import math
import re
from concurrent.futures import ThreadPoolExecutor

from wyb._base.errors import BoardError, SettingError, UserCodeError, choices, whole_number
from wyb._base.version import __version__
from wyb._play.forfeit import RESIGNED, Forfeited
from wyb._protocols.engines.limits import Go
from wyb._protocols.engines.line import Line, move_of, white_of, word_of
from wyb._protocols.engines.loop import Dialect, Quit
from wyb._protocols.engines.outside import EngineSeat, milliseconds
from wyb._rules.position import Position
from wyb.kernel import DRAW, ONGOING

_IDENTITY = f"id name wyb {__version__}\nid author wyb's authors"
_NO_MOVE = "(none)"


class UciSeat(EngineSeat):
    protocol, sides = "uci", ("w", "b")

    def greet(self) -> None:
        offered, given = self._offered(), {name.lower() for name in self.options}
        if "uci_variant" not in given and self.game.name in offered.get("UCI_Variant", "").split():
            self.options["UCI_Variant"] = self.game.name
        for name, text in self.options.items():
            try:
                name, text = _option(offered, name, text)
            except SettingError:  # an earlier option may have added to them
                name, text = _option(self._offered(), name, text)
            self.ask("readyok", f"setoption name {name} value {text}", "isready")
        self.ask("readyok", f"{self.protocol}newgame", "isready")

    def _offered(self) -> dict[str, str]:
        self.ask(f"{self.protocol}ok", self.protocol)
        return dict(re.findall(r"(?m)^option name (.+?) type (.*)", "\n".join(self.skipped)))

    def think(self) -> int:
        limit, start, words = self.limit, self.line.positions[0], self.line.words
        set_up = "startpos"
        if self.needs_set_up:
            if not self.game.spec.format_board:
                raise SettingError(f"{self.game.name} needs a format_board, to send this start")
            set_up = "fen " + "/".join(str(start).splitlines())
        go = f"depth {limit.depth}" if limit.depth else f"nodes {limit.nodes}"
        if limit.move_time:
            go = f"movetime {milliseconds(limit.move_time)}"
        elif limit.clock:  # the opponent's may count CPU time, or be none, so it gets its own twice
            times = {"time": milliseconds(self.left), "inc": round(1000 * limit.increment)}
            go = " ".join(f"{side}{key} {n}" for key, n in times.items() for side in self.sides)
        moves = " ".join([" moves", *words]) if words else ""
        self.ask("readyok", f"position {set_up}{moves}", "isready", f"go {go}")
        if (word := self.ask(r"bestmove\s*(\S*).*")[1]) == _NO_MOVE:
            raise Forfeited(RESIGNED)
        return move_of(self.line.position, word)


class UgiSeat(UciSeat):
    protocol, sides = "ugi", ("p1", "p2")


def _option(offered: dict[str, str], name: str, text: str) -> tuple[str, str]:
    """In the engine's own spelling. Engines ignore what they do not offer, and play on."""
    if not (known := next((each for each in offered if each.lower() == name.lower()), None)):
        remedy = choices(name, offered) if offered else "it has none"
        raise SettingError(f"the engine has no option {name!r}: {remedy}")
    _, *values = re.split(r"\s+var\s+", offered[known])
    values = ["true", "false"] if offered[known].startswith("check") else values
    text = next((each for each in values if each.lower() == text.lower()), text)
    if values and text not in values:
        raise SettingError(f"the engine's {known} cannot be {text!r}: {choices(text, values)}")
    if ends := re.match(r"spin .* min (-?\d+) max (-?\d+)", offered[known]):
        number = int(text) if re.fullmatch(r"-?\d{1,20}", text) else text
        whole_number(f"the engine's {known}", number, int(ends[1]), int(ends[2]))
    return known, text


class UciDialect(Dialect):
    """It answers in UGI too. A search has a thread of its own, so commands go on being read."""

    refusal = "info string error:"

    def begin(self) -> None:
        self._game, self._board, self._line = self.engine.game, "", Line(self.engine.game.start())
        self._first = self._line.position.side
        self._position: Position | None = self._line.position  # None after a faulty one
        self._go, self._thinker = Go(), ThreadPoolExecutor(1)
        self._thinking = self._thinker.submit(lambda: None)

    def on_uci(self, _: str) -> str:
        return f"{_IDENTITY}\nuciok"

    def on_ugi(self, _: str) -> str:
        return f"{_IDENTITY}\nugiok"

    def on_isready(self, _: str) -> str:
        if self._thinking.done():
            self.engine.loading.result()
        return "readyok"

    def on_setoption(self, _: str) -> None:
        raise SettingError("there are no options; the agent's settings go on the command line")

    def on_ucinewgame(self, _: str) -> None:
        self.finish()
        self.engine.load(self._game)

    on_uginewgame = on_ucinewgame

    def on_position(self, text: str) -> None:
        """Only the moves that are new are read."""
        self._position = None
        if not (found := re.fullmatch(r"(?:startpos|fen\s+(.*?))(?:\s+moves(\s.*)?)?", text)):
            raise BoardError("expected startpos or fen BOARD, and then any moves")
        if (board := found[1] or "") != self._board:
            self._board, self._line = board, Line(self._start(board))
        line, words = self._line, (found[2] or "").split()
        line.cut(line.shared(words))
        for word in words[len(line.words) :]:
            line.play(move_of(_unclaimed(line.position), word))
        self._position = line.position

    def _start(self, board: str) -> Position:
        has_rows = "\n" in str(start := self._game.start()).strip()
        try:
            return (
                self._game.parse(board.replace("/", "\n") if has_rows else board)
                if board
                else start
            )
        except UserCodeError as error:  # few authors' parse_board expects nonsense
            raise BoardError(str(error)) from None

    def on_query(self, question: str) -> str:
        if (position := self._position) is None:
            raise BoardError("there is no position")
        first, results = self._first, {ONGOING: "none", DRAW: "draw"}
        result = (results | {first: "p1win", 1 - first: "p2win"})[position.refereed_outcome]
        answers = {"p1turn": position.side == first, "gameover": result != "none", "result": result}
        if question not in answers:
            raise SettingError(f"unknown query: {choices(question[:40], answers)}")
        return f"response {answers[question]}".lower()

    def on_go(self, text: str) -> str | None:
        self.finish()
        if not self._position or (position := _unclaimed(self._position)).winner:
            return f"bestmove {_NO_MOVE}"
        if position.game is not self.engine.game:  # a board has brought another size
            self.engine.load(position.game)
        told = {key: max(int(n), 0) for key, n in re.findall(r"(\w+)\s+(-?[0-9]{1,18})\b", text)}
        own = "p1" if position.side == self._first else "p2"
        own = own if f"{own}time" in told else "bw"[position.side == white_of(position.game, True)]
        seconds = {key: number / 1000 for key, number in told.items()}
        self._go = Go(
            told.get("depth") or 2 * told.get("mate", 0),
            told.get("nodes", 0),
            seconds.get("movetime", math.inf),
            seconds.get(f"{own}time", math.inf),
            seconds.get(f"{own}inc", 0.0),
            told.get("movestogo", 0),
            "infinite" in text.split(),
        )
        self.engine.stop.clear()
        self._thinking = self._thinker.submit(self._think, position, self._go)
        return None

    def _think(self, position: Position, go: Go) -> None:
        word = _NO_MOVE
        try:
            move = self.engine.choose(position, go, lambda text: self.answer(f"info {text}"))
            word = word_of(position, move)
            self.engine.stop.wait(None if go.infinite else 0)
        finally:  # `finish` will raise any failure
            self.answer(f"bestmove {word}")

    def on_stop(self, _: str) -> None:
        self.engine.stop.set()

    def on_quit(self, _: str) -> None:
        self.engine.stop.set()
        self.finish()
        raise Quit

    def finish(self) -> None:
        """Wait for any search."""
        if self._go.infinite:
            self.engine.stop.set()
        self._thinking.result()


def _unclaimed(position: Position) -> Position:
    """A manager may play on after a repetition."""
    game, state, ply = position.game, position.state, position.ply
    return Position(game, state, ply) if position.is_repeated else position
