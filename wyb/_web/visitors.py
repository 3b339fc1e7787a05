"""Outside Agents on the page, which sends a whole game with each request and takes moves back."""

import threading
from dataclasses import dataclass, field

from wyb._base.errors import SettingError
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._web.line import Line


@dataclass
class _Visit:
    """One Agent's process for one side, and the moves that it has been told of."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    seat: Seat | None = None
    moves: list[int] = field(default_factory=list)
    position: Position | None = None

    def end(self) -> None:
        if self.seat:
            self.seat.close()
        self.seat = None


class Visitors:
    def __init__(self) -> None:
        self._visits: dict[tuple[str, int], _Visit] = {}

    def choose(self, agent: Agent, line: Line, seed: int) -> int:
        """If the line is not the one that it knows, a new process is told the game so far."""
        takes_it = agent.takes_openings and line.start.game is agent.game
        if not takes_it and line.start != agent.game.start():
            raise SettingError(f"{agent.name} can only begin from the game's usual start")
        visit = self._visits.setdefault((agent.name, line.position.side), _Visit())
        with visit.lock:
            try:
                return self._caught_up_choice(visit, agent, line, seed)
            except Forfeited as fault:
                visit.end()
                raise SettingError(f"{agent.name} {fault.reason}, and forfeits") from None
            except BaseException:  # it may be in the middle of a call
                visit.end()
                raise

    def _caught_up_choice(self, visit: _Visit, agent: Agent, line: Line, seed: int) -> int:
        if not (visit.seat and visit.position) or line.moves[: len(visit.moves)] != visit.moves:
            visit.end()
            visit.seat, visit.moves, visit.position = (
                agent.join(line.position.side, seed),
                [],
                line.start,
            )
            visit.seat.begin()
        for move in line.moves[len(visit.moves) :]:
            visit.seat.observe(visit.position, move)
            visit.position = visit.position.after(move)
        move = visit.seat.choose(visit.position)
        visit.moves, visit.position = [*line.moves, move], visit.position.after(move)
        return move

    def close(self) -> None:
        for visit in self._visits.values():
            visit.end()
