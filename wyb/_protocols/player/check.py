"""Trying a Player under its tournament's rules and limits, before it is submitted."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import accumulate
from typing import cast

from wyb._errors import real_number
from wyb._play.forfeit import Forfeited
from wyb._play.openings import Opening
from wyb._play.playing import PlayedGame, referee
from wyb._protocols.player.check_report import CheckedGame, CheckReport
from wyb._protocols.player.outside import (
    DEFAULT_MEMORY,
    OutsideAgent,
    OutsideSeat,
    outside_agent,
    protocol_of,
)
from wyb._protocols.player.process import PlayerProcess, Usage
from wyb._protocols.player.sparring import SparringPartner
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.seat import Seat
from wyb._seeds import check_seed, derive_seed

_MOST_GAMES_A_SIDE = 8
_QUICK_SECONDS = 10.0  # of the Player's CPU time, after which a side gets no further game
_PLIES_AFTER_LAST_STAGE = 60
_PLIES_AGAINST_ITSELF = 32
_OWN_PASS, _OPPONENTS_PASS = "its own forfeited turn", "the opponent's forfeited turn"

_log = logging.getLogger("wyb")


def check_player(
    path: str, game: Game, clock: float | None, memory: float | None, seed: int
) -> CheckReport:
    """The limits default to the tournament's."""
    memory = real_number("memory", protocol_of(game).memory if memory is None else memory, 1, 1e6)
    # It is stopped only well above the memory limit, so that its true peak can be reported.
    agent = outside_agent(path, game, path, clock, memory=max(DEFAULT_MEMORY, 2 * memory))
    agent.prepare()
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


class _Check:
    def __init__(self, agent: OutsideAgent, memory: float, seed: int) -> None:
        self._agent, self._game, self._seed = agent, agent.game, seed
        self._protocol = protocol_of(agent.game)
        self._passing_turn = min(self._protocol.stages.values()) // 2
        self._plies = max(self._protocol.stages.values()) + _PLIES_AFTER_LAST_STAGE
        self._report = CheckReport(agent.name, agent.limit.clock, memory)
        self._noticed: dict[str, str] = {}
        self._accepts_staging = True

    def run(self) -> CheckReport:
        for side in (0, 1):
            self._spar(side)
        if not self._report.forfeits:
            self._play_itself()
        self._judge_usage()
        return self._report

    def _spar(self, side: int) -> None:
        """Games with one colour, until it has met every stage or used a good deal of time."""
        colour, spent = self._game.sides[side], 0.0
        _log.info("Playing as %s", colour)
        for number in range(_MOST_GAMES_A_SIDE):
            seed = derive_seed(self._seed, "check", side, number)
            played, process = self._sparring_game(side, seed)
            if self._refused_to_believe(played):
                self._accepts_staging = False
                self._warn(
                    "it refuses illegal updates, so it was not tried on a staged update(None)"
                )
                played, process = self._sparring_game(side, seed)
            self._add(side, played, process.usage)
            self._note_progress(side, played)
            if played.forfeit:
                return
            if process.fault:
                self._warn(f"on the update that ended the game, it {process.fault.reason}")
            spent += process.usage.cpu
            if not self._stages_left(colour) or spent > _QUICK_SECONDS:
                return

    def _sparring_game(self, side: int, seed: int) -> tuple[PlayedGame, PlayerProcess]:
        partner = SparringPartner(self._game, 1 - side, seed)
        if self._accepts_staging:
            partner = _Passer(self._game, 1 - side, seed, self._passing_turn)
        with closing(self._start(seed)) as process:
            seats: list[Seat] = [partner]
            seats.insert(side, OutsideSeat(process, self._game.sides[side]))
            return self._play(seats, self._plies), process

    def _refused_to_believe(self, played: PlayedGame) -> bool:
        """A Player that checks what it is told is right to refuse a staged forfeit.

        It is known by failing in the same way when told that the opponent moved one of its pieces.
        """
        if not (self._accepts_staging and played.forfeit and self._ends_in_a_pass(played)):
            return False
        with closing(self._start(self._seed)) as process:
            player = OutsideSeat(process, self._game.sides[1])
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
        colour, everything = self._game.sides[side], [*stages, _OPPONENTS_PASS, _OWN_PASS]
        met.update(self._report.played_through.get(colour, ()))
        self._report.played_through[colour] = [each for each in everything if each in met]
        self._report.not_reached[colour] = [each for each in everything if each not in met]

    def _stages_left(self, colour: str) -> bool:
        return any(each in self._protocol.stages for each in self._report.not_reached[colour])

    def _play_itself(self) -> None:
        """The referee keeps both Players in one process. This also lets a strong one play long."""
        _log.info("Playing against itself")
        whole_game = any(map(self._stages_left, self._game.sides))
        with closing(self._start(self._seed, players=2)) as process:
            seats = [OutsideSeat(process, colour) for colour in self._game.sides]
            played = self._play(seats, self._plies if whole_game else _PLIES_AGAINST_ITSELF)
        self._noticed |= process.usage.noticed
        for side in (0, 1):
            self._note_progress(side, played)
        if played.forfeit:
            reason = f"{played.forfeit.reason}, against itself in one process (is state shared?)"
            self._report.forfeits.append(replace(played.forfeit, reason=reason))

    def _start(self, seed: int, players: int = 1) -> PlayerProcess:
        limit = self._agent.limit
        shared = replace(limit, clock=players * limit.clock, memory=players * limit.memory)
        return self._agent.start(shared, seed, watched=True)

    def _play(self, seats: Sequence[Seat], plies: int) -> PlayedGame:
        return referee(seats, [self._agent.name] * 2, Opening.at(self._game.start()), plies)

    def _add(self, side: int, played: PlayedGame, usage: Usage) -> None:
        result = ("lost", "drawn", "won")[played.half_points(side)]
        result = {"ply limit": "stopped", "forfeit": "forfeited"}.get(played.ending, result)
        game = (self._game.sides[side], len(played.moves), result)
        self._report.games.append(CheckedGame(*game, usage.cpu, usage.resident, usage.virtual))
        self._noticed |= usage.noticed
        if forfeit := played.forfeit:
            when = ", on the opponent's forfeited turn (None)" * self._ends_in_a_pass(played)
            self._report.forfeits.append(replace(forfeit, reason=forfeit.reason + when))

    def _judge_usage(self) -> None:
        report, allowed = self._report, self._protocol.libraries
        for what, where in self._noticed.items():
            kind, _, library = what.partition(" ")
            if kind != "import":
                report.problems.append(f"it starts a {kind} ({where}), which is forbidden")
            elif library not in allowed:
                report.forbidden_imports.append(library)
                report.problems.append(
                    f"forbidden import: {library} ({where}); "
                    f"only {', '.join(allowed)} and the standard library are allowed"
                )
        virtual = max(game.virtual_mb for game in report.games)
        if report.peak_memory_mb > report.memory_limit_mb:
            report.problems.append(
                f"it used {report.peak_memory_mb:.0f} MB of memory, "
                f"over the limit of {report.memory_limit_mb:g} MB"
            )
        elif virtual > report.memory_limit_mb:
            self._warn(f"its virtual size grew by {virtual:.0f} MB, which the referee counts")

    def _warn(self, warning: str) -> None:
        if warning not in self._report.warnings:
            self._report.warnings.append(warning)


def _pass_move(game: Game) -> int:
    return cast(int, protocol_of(game).pass_move)


def _positions(played: PlayedGame) -> Iterator[Position]:
    return accumulate(played.moves, Position.after, initial=played.opening.position)
