"""Other people's Agents. The referee's own `Board` follows each game, and judges their actions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from wyb._errors import UserCodeError
from wyb._play.forfeit import Forfeited
from wyb._protocols.course.referee import Referee, colour_of, outcome_on
from wyb._protocols.hosting.outside import OutsideAgent, SpelledMove, hosted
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
        return Guest(self.path, folder=str(Path(self.path).parent), referee=self.referee.referee)

    def join(self, side: int, seed: int) -> "AgentSeat":
        memory = min(self.limit.memory, self.referee.limits()[1])
        return AgentSeat(self, self.start(side, seed), side, memory)


class AgentSeat(Seat):
    def __init__(self, agent: CourseAgent, process: GuestProcess, side: int, memory: float) -> None:
        """`memory` is the limit that it is told of."""
        self._agent, self._referee, self.process = agent, agent.referee, process
        self._side, self._memory, self._first_side = side, memory, agent.game.start().side
        self._board, self._plies = self._referee.game.Board(), 0

    def begin(self) -> None:
        self.process.load()
        self._call("create", colour=colour_of(self._side, self._first_side))

    def choose(self, position: Position) -> int:
        action = self._legal_action()
        if (number := self._referee.move(position, action)) is None:
            self._disagree(position, f"the referee allows {action}")
        move = SpelledMove(number)
        move.action = action
        self._tell(position, move, action)
        return move

    def observe(self, before: Position, move: int) -> None:
        if isinstance(move, SpelledMove):
            action = move.action
        else:
            (action,) = self._referee.actions(before, [move])
        if objection := self._referee.objection(self._board, action):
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
        if objection := self._referee.objection(self._board, action):
            raise Forfeited(
                printable(f"played the illegal action {action!s:.80}: {objection:.200}")
            )
        return action

    def _tell(self, before: Position, move: int, action: Any) -> None:
        """The referee tells both sides of each action, except the one that ends the game."""
        after, colour = before.after(move), colour_of(before.side, self._first_side)
        self._plies += 1
        is_cut_off = after.outcome == ONGOING and self._plies >= after.game.spec.max_plies
        outcome = outcome_on(self._board, self._first_side)
        if outcome != (DRAW if is_cut_off else after.outcome):
            self._disagree(after, "they disagree on whether the game is over, or on who has won")
        if outcome == ONGOING:
            self._call("update", colour=colour, action=self._referee.pickled(action))

    def _call(self, name: str, **arguments: Any) -> dict[str, Any]:
        usage = self.process.usage
        told = {
            "time_remaining": self._agent.limit.clock - usage.cpu,
            "space_remaining": self._memory - usage.current,
            "space_limit": self._memory,
        }
        return self.process.call(name, told=told, **arguments)

    def _disagree(self, position: Position, how: str) -> NoReturn:
        label = position.game.source.label
        raise UserCodeError(
            f"{label} differs from the referee here: {how}.\n{position}\n"
            f"Find the cause with `wyb check-game {label} --referee DIR`."
        ) from None


def course_agent(
    name: str, game: Game, path: str, referee: Referee, clock: float | None = None, **settings: Any
) -> CourseAgent:
    game.spec.adapter()
    clock = referee.limits()[0] if clock is None else clock
    return CourseAgent(name, game, referee=referee, **hosted(path, "Agent", clock, **settings))
