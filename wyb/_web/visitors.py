"""Outside Agents on the page, which sends a whole game with each request and takes moves back."""

import threading
from dataclasses import dataclass, field

from wyb._base.errors import SettingError
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeited
from wyb._search.seat import Seat
from wyb._web.line import Line


@dataclass
class _Visit:
    """One Agent's process for one side, and the start and the moves that it has been told of."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    seat: Seat | None = None
    told: list[object] = field(default_factory=list)

    def choose(self, agent: Agent, line: Line, seed: int) -> int:
        """If the line is not the one that it knows, a new process is told the game so far."""
        game = [line.start, *(step.move for step in line.steps)]
        if not self.seat or game[: len(self.told)] != self.told:
            self.end()
            self.seat, self.told = agent.join(line.position.side, seed), [line.start]
            self.seat.begin()
        for step in line.steps[len(self.told) - 1 :]:
            self.seat.observe(step.before, step.move)
        self.told = [*game, move := self.seat.choose(line.position)]
        return move

    def end(self) -> None:
        if self.seat:
            self.seat.close()
        self.seat = None


class Visitors:
    def __init__(self) -> None:
        self._visits: dict[tuple[str, int], _Visit] = {}

    def choose(self, agent: Agent, line: Line, seed: int) -> int:
        takes_it = agent.takes_openings and line.start.game is agent.game
        if not takes_it and line.start != agent.game.start():
            raise SettingError(f"{agent.name} can only begin from the game's usual start")
        visit = self._visits.setdefault((agent.name, line.position.side), _Visit())
        with visit.lock:
            try:
                return visit.choose(agent, line, seed)
            except Forfeited as fault:
                visit.end()
                raise SettingError(f"{agent.name} {fault.reason}, and forfeits") from None
            except BaseException:  # it may be in the middle of a call
                visit.end()
                raise

    def close(self) -> None:
        for visit in self._visits.values():
            visit.end()
