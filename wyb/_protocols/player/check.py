"""Trying a Player under its tournament's rules and limits, before it is submitted."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import accumulate
from typing import cast

from wyb._base.errors import real_number
from wyb._base.seeds import check_seed, derive_seed
from wyb._play.forfeit import Forfeited
from wyb._play.openings import Opening
from wyb._play.played_game import PlayedGame, referee
from wyb._protocols.hosting import trial
from wyb._protocols.hosting.check_report import CheckReport
from wyb._protocols.hosting.outside import DEFAULT_MEMORY
from wyb._protocols.hosting.process import GuestProcess, Usage
from wyb._protocols.hosting.sparring_partner import SparringPartner
from wyb._protocols.player.outside import OutsidePlayer, PlayerSeat, outside_player, protocol_of
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat

_PLIES_AFTER_LAST_STAGE = 60
_PLIES_AGAINST_ITSELF = 32
_OWN_PASS, _OPPONENTS_PASS = "its own forfeited turn", "the opponent's forfeited turn"

_log = logging.getLogger("wyb")


def check_player(
    path: str, game: Game, clock: str | None, memory: float | None, seed: int
) -> CheckReport:
    """The limits default to the tournament's."""
    agent = outside_player(path, game, path, clock)
    memory = real_number("memory", protocol_of(game).memory if memory is None else memory, 1, 1e6)
    # It is stopped only well above the memory limit, so that its true peak can be reported.
    agent = replace(agent, limit=replace(agent.limit, memory=max(DEFAULT_MEMORY, 2 * memory)))
    return _Check(agent, memory, check_seed(seed)).run()


class _Passer(SparringPartner):
    """Forfeits one turn although it could move, since no opponent can force a real forfeit."""

    def __init__(self, game: Game, side: int, seed: int, turn: int) -> None:
        super().__init__(game, side, seed)
        self._turns_left = turn

    def choose(self, position: Position) -> int:
        self._turns_left -= 1
        if self._turns_left == -1:
            return _pass_move(position.game)
        return super().choose(position)


class _Check(trial.Trial):
    def __init__(self, agent: OutsidePlayer, memory: float, seed: int) -> None:
        super().__init__(agent, memory)
        self._game, self._seed = agent.game, seed
        self._protocol = protocol_of(agent.game)
        stages = self._protocol.stages.values()
        self._passing_turn = min(stages, default=2) // 2
        self._plies = max(stages, default=self._game.spec.max_plies) + _PLIES_AFTER_LAST_STAGE
        self._plies = min(self._plies, self._game.spec.max_plies)
        self._accepts_staging = self._protocol.pass_move is not None
        self._together = 0.0  # the virtual megabytes of two in one process

    def run(self) -> CheckReport:
        if not self.finds_a_home():
            return self.report
        for side in (0, 1):
            self._spar(side)
        if not self.report.forfeits:
            self._play_itself()
        self.judge_conduct(self._protocol.libraries, allowed={"file"})
        self._judge_virtual_size()
        return self.report

    def _spar(self, side: int) -> None:
        """Games with one colour, until it has met every stage or used a good deal of time."""
        colour, spent = self._game.sides[side], 0.0
        _log.info("Playing as %s", colour)
        for number in range(trial.MOST_GAMES_A_SIDE):
            seed = derive_seed(self._seed, "check", side, number)
            played, process = self._sparring_game(side, seed)
            if self._refused_to_believe(played):
                self._accepts_staging = False
                self.warn(
                    "it refuses illegal updates, so it was not tried on a staged update(None)"
                )
                played, process = self._sparring_game(side, seed)
            self._add(side, played, process.usage)
            self._note_progress(side, played)
            if played.forfeit:
                return
            if process.fault:
                self.warn(f"on the update that ended the game, it {process.fault.reason}")
            spent += process.usage.cpu
            if not self._stages_left(colour) or spent > trial.QUICK_SECONDS:
                return

    def _sparring_game(self, side: int, seed: int) -> tuple[PlayedGame, GuestProcess]:
        partner = SparringPartner(self._game, 1 - side, seed)
        if self._accepts_staging:
            partner = _Passer(self._game, 1 - side, seed, self._passing_turn)
        with closing(self.start(seed)) as process:
            seats: list[Seat] = [partner]
            seats.insert(side, PlayerSeat(process, self._game.sides[side]))
            return self._play(seats, self._plies), process

    def _refused_to_believe(self, played: PlayedGame) -> bool:
        """A Player that checks what it is told is right to refuse a staged forfeit.

        It is known by failing in the same way when told that the opponent moved one of its pieces.
        """
        if not (self._accepts_staging and played.forfeit and self._ends_in_a_pass(played)):
            return False
        with closing(self.start(self._seed)) as process:
            player = PlayerSeat(process, self._game.sides[1])
            seats = [SparringPartner(self._game, 0, self._seed), player]
            opening = self._play(seats, 2 * self._passing_turn)
            if opening.ending != "ply limit":
                return False
            *_, position = _positions(opening)
            with suppress(Forfeited):
                for action in position.after(_pass_move(self._game)).legal_actions()[:1]:
                    player.tell(action)
        kind = played.forfeit.reason.partition(":")[0]
        return process.fault is not None and process.fault.reason.partition(":")[0] == kind

    def _ends_in_a_pass(self, played: PlayedGame) -> bool:
        return played.moves[-1:] == (self._protocol.pass_move,)

    def _note_progress(self, side: int, played: PlayedGame) -> None:
        stages, met = self._protocol.stages, set()
        for ply, (move, position) in enumerate(zip(played.moves, _positions(played), strict=False)):
            if position.side != side:
                continue
            met |= {stage for stage, first in stages.items() if ply >= first}
            if move == self._protocol.pass_move:
                met.add(_OWN_PASS)
            if played.moves[ply - 1 : ply] == (self._protocol.pass_move,):
                met.add(_OPPONENTS_PASS)
        passes = [] if self._protocol.pass_move is None else [_OPPONENTS_PASS, _OWN_PASS]
        colour, everything = self._game.sides[side], [*stages, *passes]
        met.update(self.report.played_through.get(colour, ()))
        self.report.played_through[colour] = [each for each in everything if each in met]
        self.report.not_reached[colour] = [each for each in everything if each not in met]

    def _stages_left(self, colour: str) -> bool:
        return any(each in self._protocol.stages for each in self.report.not_reached[colour])

    def _play_itself(self) -> None:
        """The referee keeps both Players in one process. This also lets a strong one play long."""
        _log.info("Playing against itself")
        whole_game = any(map(self._stages_left, self._game.sides))
        with closing(self.start(self._seed, guests=2)) as process:
            seats = [PlayerSeat(process, colour) for colour in self._game.sides]
            played = self._play(seats, self._plies if whole_game else _PLIES_AGAINST_ITSELF)
        self.noticed |= process.usage.noticed
        self._together = process.usage.virtual
        for side in (0, 1):
            self._note_progress(side, played)
        if played.forfeit:
            reason = f"{played.forfeit.reason}, against itself in one process (is state shared?)"
            self.report.forfeits.append(replace(played.forfeit, reason=reason))

    def _play(self, seats: Sequence[Seat], plies: int) -> PlayedGame:
        return referee(seats, [self.agent.name] * 2, Opening.at(self._game.start()), plies)

    def _add(self, side: int, played: PlayedGame, usage: Usage) -> None:
        self.add(side, played, usage, usage.resident)
        if forfeit := played.forfeit:
            when = ", on the opponent's forfeited turn (None)" * self._ends_in_a_pass(played)
            self.report.forfeits.append(replace(forfeit, reason=forfeit.reason + when))

    def _judge_virtual_size(self) -> None:
        """That is what the referee measures, and it allows the two Players twice the limit."""
        report, limit = self.report, self.report.memory_limit_mb
        alone = max(game.virtual_mb for game in report.games)
        if (most := max(alone, self._together)) > 2 * limit:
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


def _pass_move(game: Game) -> int:
    return cast(int, protocol_of(game).pass_move)


def _positions(played: PlayedGame) -> Iterator[Position]:
    return accumulate(played.moves, Position.after, initial=played.opening.position)
