"""Other people's Agents. The referee's own `Board` follows each game, and judges their actions."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from wyb._base.errors import UserCodeError
from wyb._play.forfeit import Forfeited
from wyb._protocols.course.board import RefereeBoard
from wyb._protocols.course.referee import Referee
from wyb._protocols.hosting.outside import OutsideAgent, hosted
from wyb._protocols.hosting.process import Guest, GuestProcess, printable
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb.kernel import DRAW, ONGOING


@dataclass(frozen=True)
class CourseAgent(OutsideAgent):
    class_name = "Agent"

    referee: Referee

    @property
    def guest(self) -> Guest:
        folder, preloads = str(Path(self.path).parent), not self.referee.limits.counts_numpy
        return Guest(self.path, folder, self.referee.referee, preloads)

    def join(self, side: int, seed: int) -> "AgentSeat":
        memory = min(self.limit.memory, self.referee.limits.memory)
        return AgentSeat(self, self.start(side, seed), side, memory)


class _SpelledMove(int):
    """It remembers its action, so that another Agent is told of it as it was written."""

    action: Any


class AgentSeat(Seat):
    def __init__(
        self, agent: CourseAgent, process: GuestProcess, side: int, memory: float, slack: float = 0
    ) -> None:
        """`memory` is the limit that it is told of. Up to `slack` megabytes pass for none."""
        self._agent, self._referee, self.process = agent, agent.referee, process
        self._side, self._memory, self._slack = side, memory, slack
        self._board, self._plies = RefereeBoard(self._referee, agent.game), 0

    def begin(self) -> None:
        self.process.load()
        # To the referee, the import and this are one call, and nothing has been used before it.
        told = self._told(0.0, self._memory if sys.platform == "linux" else None)
        self.process.call("create", told=told, colour=self._board.colour_of(self._side))

    def choose(self, position: Position) -> int:
        action = self._legal_action()
        if (number := self._referee.move(position, action)) is None:
            self._disagree(position, f"the referee allows {action}")
        move = _SpelledMove(number)
        move.action = action
        self._tell(position, move, action)
        return move

    def observe(self, before: Position, move: int) -> None:
        if isinstance(move, _SpelledMove):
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
            action = self._referee.unpickled(sent)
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
        self._plies += 1
        is_cut_off = after.outcome == ONGOING and self._plies >= after.game.spec.max_plies
        outcome = self._board.outcome()
        if outcome != (DRAW if is_cut_off else after.outcome):
            self._disagree(after, "they disagree on whether the game is over, or on who has won")
        if outcome == ONGOING:
            self._call("update", colour=colour, action=self._referee.pickled(action))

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
    clock = referee.limits.clock if clock is None else clock
    fields = hosted(path, "Agent", clock, reply=referee.limits.reply, **settings)
    return CourseAgent(name, game, referee=referee, **fields)
