"""Other people's Players, in a game that declares PLAYER_PROTOCOL and `protocol_turns`."""

from ast import literal_eval
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wyb._errors import IllegalAction, SettingError, UserCodeError, whole_number
from wyb._play.forfeit import Forfeited
from wyb._protocols.hosting.outside import OutsideAgent, SpelledMove, holds_only_an_agent, hosted
from wyb._protocols.hosting.process import GuestProcess
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.protocols import PROTOCOL_KEYS, PlayerProtocol
from wyb._rules.spec import Action
from wyb._search.seat import Seat


@dataclass(frozen=True)
class OutsidePlayer(OutsideAgent):
    class_name = "Player"

    def join(self, side: int, seed: int) -> "PlayerSeat":
        return PlayerSeat(self.start(side, seed), self.game.sides[side], self.check_export)


class PlayerSeat(Seat):
    def __init__(
        self, process: GuestProcess, colour: str, on_load: Callable[[], None] = lambda: None
    ) -> None:
        self.process, self._colour, self._on_load = process, colour, on_load

    def begin(self) -> None:
        try:
            self.process.load()
        finally:  # a failure may be the fault of what it checks
            self._on_load()
        self.process.call("create", colour=self._colour)

    def choose(self, position: Position) -> int:
        turns = position.game.call(protocol_of(position.game).turns, list(position.state))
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
        self.tell(move.action if isinstance(move, SpelledMove) else before.action(move))

    def tell(self, action: Action) -> None:
        self.process.call("update", colour=self._colour, action=repr(action))

    def close(self) -> None:
        self.process.close()


def protocol_of(game: Game) -> PlayerProtocol:
    protocol = game.spec.protocol()
    if protocol is None:
        raise SettingError(
            f"{game.name} has no player protocol, so no outside Player can play it. For an Agent, "
            "add --referee DIR. For a Player, the game needs protocol_turns(state) and a dict "
            f"PLAYER_PROTOCOL with {', '.join(PROTOCOL_KEYS)}"
        )
    if protocol.faults:
        raise UserCodeError(f"{game.source.label}: PLAYER_PROTOCOL {'; '.join(protocol.faults)}")
    return protocol


def outside_player(
    name: str, game: Game, path: str, clock: float | None = None, **settings: Any
) -> OutsidePlayer:
    if holds_only_an_agent(Path(path)):
        raise SettingError(
            f"{path} holds an Agent; add --referee DIR, the folder with the course's referee"
        )
    usual = protocol_of(game).clock
    clock = usual if clock is None else clock
    return OutsidePlayer(name, game, **hosted(path, "Player", clock, **settings))
