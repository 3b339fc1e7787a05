"""Trying a Player under its tournament's rules and limits, before it is submitted."""

import logging
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from typing import Any

from wyb._base.errors import SettingError, UserCodeError
from wyb._play.forfeit import Forfeited
from wyb._play.played_game import PlayedGame
from wyb._protocols.hosting.guest import Host
from wyb._protocols.hosting.outside import OutsideAgent
from wyb._protocols.hosting.sparring_partner import SparringPartner
from wyb._protocols.hosting.trial import Trial
from wyb._protocols.player.outside import PlayerSeat
from wyb._rules.position import Position
from wyb._rules.protocols import PROTOCOL_KEYS

_PLIES_AFTER_LAST_STAGE = 60
_PLIES_AGAINST_ITSELF = 32
_OWN_PASS, _OPPONENTS_PASS = "its own forfeited turn", "the opponent's forfeited turn"


class PlayerTrial(Trial):
    def __init__(self, agent: OutsideAgent, memory: float | None, seed: int) -> None:
        """The `memory` defaults to the tournament's."""
        game, protocol = agent.game, agent.game.spec.protocol()
        if protocol is None:
            raise SettingError(
                f"{game.name} has no player protocol, so there are no rules to check a Player by. "
                "For an Agent, add --referee DIR. For a Player, declare protocol_turns(state) and "
                f"a dict PLAYER_PROTOCOL with {', '.join(PROTOCOL_KEYS)}"
            )
        if faults := "; ".join(protocol.faults):
            raise UserCodeError(f"{game.source.label}: PLAYER_PROTOCOL {faults}")
        super().__init__(agent, protocol.memory if memory is None else memory, seed)
        self._libraries, self._stages = protocol.libraries, protocol.stages
        self._pass: Any = protocol.pass_move
        self._passing_turn = min(self._stages.values(), default=2) // 2
        last_stage = max(self._stages.values(), default=game.spec.max_plies)
        self._plies = min(last_stage + _PLIES_AFTER_LAST_STAGE, game.spec.max_plies)
        self._accepts_staging = self._pass is not None

    def spar(self, side: int, seed: int) -> tuple[PlayedGame, Host]:
        partner = SparringPartner(self.game, 1 - side, seed)
        if self._accepts_staging:  # no opponent can force a real forfeit of a turn
            partner.staged[self._passing_turn] = self._pass
        with self.hosted(seed) as host:
            seats = {side: PlayerSeat(host, self.game.sides[side]), 1 - side: partner}
            played = self.play(host, seats, self._plies)
        if (forfeit := played.forfeit) and played.moves[-1:] == (self._pass,):
            if self._accepts_staging and self._refuses_illegal_updates(forfeit.reason):
                self._accepts_staging = False
                self.warn(
                    "it refuses illegal updates, so it was not tried on a staged update(None)"
                )
                return self.spar(side, seed)
            reason = f"{forfeit.reason}, on {_OPPONENTS_PASS} (None)"
            played = replace(played, forfeit=replace(forfeit, reason=reason))
        elif host.fault and not forfeit:
            self.warn(f"on the update that ended the game, it {host.fault.reason}")
        self._note_progress(side, played)
        return played, host

    def has_met_everything(self, side: int) -> bool:
        return self._stages.keys().isdisjoint(self.report.not_reached[self.game.sides[side]])

    def conclude(self) -> None:
        together = 0.0 if self.report.forfeits else self._play_itself()
        self.judge_conduct(self._libraries, allowed={"file"})
        self._judge_virtual_size(together)

    def _refuses_illegal_updates(self, reason: str) -> bool:
        """Such a Player fails alike when told that the opponent moved one of its pieces."""
        with self.hosted(self.seed) as host:
            player = PlayerSeat(host, self.game.sides[1])
            seats = {0: SparringPartner(self.game, 0, self.seed), 1: player}
            opening = self.play(host, seats, 2 * self._passing_turn)
            if opening.ending != "ply limit":
                return False
            with suppress(Forfeited):
                for action in _positions(opening)[-1].after(self._pass).legal_actions()[:1]:
                    player.tell(action)
        return bool(host.fault and host.fault.reason.split(":")[0] == reason.split(":")[0])

    def _note_progress(self, side: int, played: PlayedGame) -> None:
        colour, moves, positions = self.game.sides[side], played.moves, _positions(played)
        own = [ply for ply in range(len(moves)) if positions[ply].side == side]
        met = {stage: max(own, default=-1) >= first for stage, first in self._stages.items()}
        if self._pass is not None:
            met[_OPPONENTS_PASS] = any(moves[ply - 1 : ply] == (self._pass,) for ply in own)
            met[_OWN_PASS] = any(moves[ply] == self._pass for ply in own)
        met |= dict.fromkeys(self.report.played_through.get(colour, ()), True)
        self.report.played_through[colour] = [each for each in met if met[each]]
        self.report.not_reached[colour] = [each for each in met if not met[each]]

    def _play_itself(self) -> float:
        """In one process, as under the referee. Returns that one's virtual megabytes."""
        logging.getLogger("wyb").info("Playing against itself")
        is_short = all(map(self.has_met_everything, (0, 1)))  # a strong Player may last only here
        with self.hosted(self.seed, guests=2) as host:
            seats: Any = {side: PlayerSeat(host, self.game.sides[side]) for side in (0, 1)}
            played = self.play(host, seats, _PLIES_AGAINST_ITSELF if is_short else self._plies)
        for side in (0, 1):
            self._note_progress(side, played)
        if played.forfeit:
            reason = f"{played.forfeit.reason}, against itself in one process (is state shared?)"
            self.report.forfeits.append(replace(played.forfeit, reason=reason))
        return host.usage.virtual

    def _judge_virtual_size(self, together: float) -> None:
        """That is what the referee measures, and it allows the two Players twice the limit."""
        report, limit = self.report, self.report.memory_limit_mb
        alone = max(game.virtual_mb for game in report.games)
        if (most := max(alone, together)) > 2 * limit:
            report.problems.append(
                f"its virtual size grew by {most:.0f} MB{', against itself' * (most > alone)}, and "
                f"the referee stops a game at {2 * limit:g} MB for both Players. NumPy and SciPy "
                "take less if OPENBLAS_NUM_THREADS is set to 1 before they are imported"
            )
        elif alone > limit:
            self.warn(
                f"its virtual size grew by {alone:.0f} MB, so the referee will stop a game against "
                f"an opponent that takes over {2 * limit - alone:.0f} MB"
            )


def _positions(played: PlayedGame) -> list[Position]:
    return list(accumulate(played.moves, Position.after, initial=played.opening.position))
