"""Our agent under a manager's limits, which are on the wall clock."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Any

from wyb._base.errors import SettingError
from wyb._play.agent import CompiledAgent
from wyb._play.agent_spec import make_agent, planning
from wyb._protocols.engines.limits import AT_ONCE, OPEN_ENDED, Go, allot, centipawns_in, restrict
from wyb._protocols.engines.line import Line
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.budget import time_target
from wyb._search.conventions import MAX_DEPTH
from wyb._search.searcher import Searcher, reported_score
from wyb._search.settings import Limit

_SECONDS_BETWEEN_LOOKS, _QUIET_SECONDS = 0.01, 0.25

Report = Callable[[str], object]
"""It is told of the search, in UCI's words."""


class Engine:
    """One thread compiles and searches. Even a first compile therefore costs no loss on time."""

    def __init__(self, spec: str, game: Game, seed: int) -> None:
        self._spec, self._seed = spec, seed
        self._worker, self.stop = ThreadPoolExecutor(1), threading.Event()
        self._thinking: Any = None  # the seat
        self._agent: Any = None
        self.load(game)

    def load(self, game: Game) -> None:
        """Begin a new game."""
        if not self._agent or game is not self._agent.game:
            agent = make_agent(self._spec, game, Limit())
            if getattr(agent, "limit", Limit()).clock:
                raise SettingError(f"{agent.name}: leave the clock to the manager")
            self.game, self._agent = game, agent
            self.loading = self._worker.submit(_prepared, agent)
        self._seats: dict[int, tuple[Limit, Any]] = {}

    def choose(self, position: Position, go: Go, report: Report) -> int:
        """Setting `stop` ends the search."""
        asked, reported = time.monotonic(), 0
        patience = min(go.move_time, time_target(go.clock, 0.05))
        search = self._worker.submit(self._search, position, go, asked, report)
        while not wait([search], _SECONDS_BETWEEN_LOOKS).done:
            seat, seconds, stops = self._thinking, time.monotonic() - asked, self.stop.is_set()
            depth = seat.search.depth if isinstance(seat, Searcher) else 0
            if not self.loading.done() and (stops or seconds > patience) and search.cancel():
                break
            if seat and stops:
                seat.turn.move_time = seat.turn.target = seat.turn.limit = AT_ONCE
            elif depth > reported and seconds > _QUIET_SECONDS:
                reported = depth
                report(self._progress(seat, position, seconds, is_moving=True))
        go.clock -= time.monotonic() - asked
        if not search.cancelled():
            return search.result()
        report("string the search is still being compiled, so this move is a guess")
        moves = self.game.rules.listed("candidate_moves", position.state)
        return max(moves, key=partial(self.game.rules.ask, "move_score", position.state))

    def _search(self, position: Position, go: Go, asked: float, report: Report) -> int:
        agent = self.loading.result()
        if agent.book and not go.infinite and (move := agent.book.move(position)) is not None:
            return move
        restrict(go := replace(go), getattr(agent, "limit", Limit()))
        seat = self._seat(agent, position.side, go.depth or None, go.nodes or None)
        seat.turn.clock_id, seat.turn.usual_moves = time.CLOCK_MONOTONIC, agent.usual_moves
        allot(seat.turn, go, time.monotonic() - asked, self.game.spec.max_plies)
        self._thinking = seat
        move, self._thinking = seat.choose(position), None
        if isinstance(seat, Searcher):
            report(self._progress(seat, position, time.monotonic() - asked))
        return move

    def _seat(self, agent: Any, side: int, depth: int | None, nodes: int | None) -> Any:
        """It keeps its table for as long as the game and the limit last."""
        limit = Limit(nodes=nodes) or Limit(depth=depth) or OPEN_ENDED
        if side not in self._seats or self._seats[side][0] != limit:
            limited = replace(agent, limit=limit) if hasattr(agent, "limit") else agent
            self._seats[side] = limit, limited.compiled_seat(side, self._seed)
        if isinstance(seat := self._seats[side][1], Searcher):
            seat.search.max_depth = depth or MAX_DEPTH
        return seat

    def _progress(
        self, seat: Searcher, position: Position, seconds: float, is_moving: bool = False
    ) -> str:
        weights, line, nodes = self._agent.weights, Line(position), seat.search.nodes
        for move in seat.best_line():
            if is_moving and move not in line.position.moves():  # it was being rewritten
                break
            line.play(move)
        score, plies = reported_score(seat.turn.score, weights.model.unit)
        centipawns = score * centipawns_in(weights.scale)
        verdict = f"cp {round(max(-30_000, min(centipawns, 30_000)))}"
        verdict = f"mate {(plies + (plies > 0)) // 2}" if plies else verdict
        return (
            f"depth {seat.search.depth} score {verdict} nodes {nodes} time {round(1000 * seconds)} "
            f"nps {round(nodes / seconds)} pv {' '.join(line.words)}"
        )


def _prepared(agent: CompiledAgent) -> CompiledAgent:
    agent.prepare()
    return planning(agent, Limit(clock=1))
