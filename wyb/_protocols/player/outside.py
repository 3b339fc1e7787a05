"""Other people's Players, and our own exports."""

from ast import literal_eval
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wyb._base.errors import IllegalAction, SettingError, whole_number
from wyb._play.forfeit import Forfeited
from wyb._protocols.entry import usual_clock
from wyb._protocols.hosting.guest import Host
from wyb._protocols.hosting.outside import OutsideAgent, SpelledMove, holds_only
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb._search.seat import Seat


@dataclass(frozen=True)
class OutsidePlayer(OutsideAgent):
    class_name = "Player"

    def join(self, side: int, seed: int) -> "PlayerSeat":
        clock = {"clock": self.limit.clock, "increment": self.limit.increment or 0.0}
        return PlayerSeat(self.start(side, seed), self.game.sides[side], clock, self.check_export)


class PlayerSeat(Seat):
    def __init__(
        self,
        process: Host,
        colour: str,
        clock: dict[str, float] | None = None,
        on_load: Callable[[], None] = lambda: None,
    ) -> None:
        """An export is fitted to the `clock`."""
        self.process, self._colour, self._clock, self._on_load = process, colour, clock, on_load

    def begin(self) -> None:
        try:
            self.process.load()
        finally:  # a failure may be the fault of what it checks
            self._on_load()
        self.process.call("create", colour=self._colour, clock=self._clock)

    def choose(self, position: Position) -> int:
        turns, protocol = position.ply, position.game.spec.protocol()
        if protocol and protocol.turns:
            turns = position.game.call(protocol.turns, list(position.state))
            turns = whole_number("what protocol_turns returns", turns, 0, 2**62)
        reply = self.process.call("action", colour=self._colour, turns=turns)
        action = literal_eval(reply["action"])
        try:
            move = SpelledMove(position.move(action))
        except IllegalAction:
            raise Forfeited(f"played the illegal action {action!r:.80}") from None
        move.action = action
        return move

    def observe(self, before: Position, move: int) -> None:
        self.tell(move.action if type(move) is SpelledMove else before.action(move))

    def tell(self, action: Action) -> None:
        self.process.call("update", colour=self._colour, action=repr(action))

    def close(self) -> None:
        self.process.close()


def outside_player(
    name: str, game: Game, path: str, clock: float | str | None = None, **settings: Any
) -> OutsidePlayer:
    if holds_only(Path(path), "Agent"):
        raise SettingError(
            f"{path} holds an Agent; add --referee DIR, the folder with the course's referee"
        )
    if game.spec.seeded_start and not game.spec.protocol():
        raise SettingError(
            f"{game.name} has no player protocol, and a random set-up that no Player can be told"
        )
    return OutsidePlayer.of(name, game, path, clock or usual_clock(game), **settings)
