"""Other people's Agents. The referee's own `Board` follows each game, and judges their actions."""

import pickle
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from wyb._base.errors import UserCodeError
from wyb._play.forfeit import Forfeited
from wyb._protocols.course.board import RefereeBoard
from wyb._protocols.course.referee import Referee
from wyb._protocols.hosting.guest import Guest, Host
from wyb._protocols.hosting.outside import OutsideAgent, SpelledMove
from wyb._protocols.hosting.process import printable
from wyb._protocols.hosting.wyb_host.referees import unpickled
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb.kernel import ONGOING


@dataclass(frozen=True)
class CourseAgent(OutsideAgent):
    class_name = "Agent"

    referee: Referee

    @property
    def guest(self) -> Guest:
        folder, preloads = str(Path(self.path).parent), not self.referee.limits.counts_numpy
        return Guest(self.path, folder, self.referee.referee, preloads)

    @property
    def usual_clock(self) -> float:
        return self.referee.limits.clock

    def join(self, side: int, seed: int) -> "AgentSeat":
        memory = min(self.limit.memory, self.referee.limits.memory)
        return AgentSeat(self, self.start(side, seed), side, memory)


class _AgentsMove(SpelledMove):
    """Its action is one of the referee's, which a Player's is not."""


class AgentSeat(Seat):
    def __init__(
        self, agent: CourseAgent, process: Host, side: int, memory: float, slack: float = 0
    ) -> None:
        """`memory` is the limit that it is told of. Up to `slack` megabytes pass for none."""
        self._agent, self._referee, self.process = agent, agent.referee, process
        self._side, self._memory, self._slack = side, memory, slack
        self._board = RefereeBoard(self._referee, agent.game)

    def begin(self) -> None:
        self.process.load()
        # To the referee, the import and this are one call, and nothing has been used before it.
        told = self._told(0.0, self._memory if sys.platform == "linux" else None)
        self.process.call("create", told=told, colour=self._board.colour_of(self._side))

    def choose(self, position: Position) -> int:
        action = self._legal_action()
        if (number := self._referee.move(position, action)) is None:
            self._disagree(position, f"the referee allows {action}")
        move = _AgentsMove(number)
        move.action = action
        self._tell(position, move, action)
        return move

    def observe(self, before: Position, move: int) -> None:
        if isinstance(move, _AgentsMove):
            action = move.action
        else:
            (action,) = self._referee.actions(before, [move])
        if objection := self._board.objection(action):
            self._disagree(before, f"the referee refuses {action} ({objection})")
        self._tell(before, move, action)

    def close(self) -> None:
        self.process.close()

    def _legal_action(self) -> Any:
        sent = self._call("action")["action"]
        try:
            action = unpickled(sent, self._referee.name)
        except Exception as flaw:
            raise Forfeited(printable(f"returned a malformed action: {flaw!s:.200}")) from None
        if objection := self._board.objection(action):
            raise Forfeited(
                printable(f"played the illegal action {action!s:.80}: {objection:.200}")
            )
        return action

    def _tell(self, before: Position, move: int, action: Any) -> None:
        """The referee tells both sides of each action, except the one that ends the game."""
        after, colour = before.after(move), self._board.colour_of(before.side)
        if difference := self._board.other_result(after):
            self._disagree(after, difference)
        if after.refereed_outcome == ONGOING:
            self._call("update", colour=colour, action=pickle.dumps(action).hex())

    def _call(self, name: str, **arguments: Any) -> dict[str, Any]:
        """The referee gives no remaining space for an Agent whose size has not grown."""
        usage = self.process.usage
        space = self._memory - usage.current if usage.current > self._slack else None
        return self.process.call(
            name, told=self._told(usage.cpu - usage.earned, space), **arguments
        )

    def _told(self, seconds_used: float, space: float | None) -> dict[str, float | None]:
        return {
            "time_remaining": self._agent.limit.clock - seconds_used,
            "space_remaining": space,
            "space_limit": self._memory,
        }

    def _disagree(self, position: Position, how: str) -> NoReturn:
        label = position.game.source.label
        raise UserCodeError(
            f"{label} differs from the referee here: {how}.\n{position}\n"
            f"Find the cause with `wyb check-game {label} --referee DIR`."
        ) from None


def course_agent(
    name: str,
    game: Game,
    path: str,
    referee: Referee,
    clock: float | str | None = None,
    **settings: Any,
) -> CourseAgent:
    game.spec.adapter()
    settings |= {"reply": referee.limits.reply, "referee": referee}
    return CourseAgent.of(name, game, path, clock or referee.limits.clock, **settings)
