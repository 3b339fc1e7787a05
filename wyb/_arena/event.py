"""What a match and a tournament share: rounds of pairs, counted, recorded and resumable."""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from typing import Any

from wyb._arena.identity import code_of, describe, engine_digest
from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.recorder import START_ANEW, Recorder
from wyb._arena.records import Pairing, header_of, read_record
from wyb._arena.sprt import Sprt
from wyb._arena.tally import Tally
from wyb._arena.workers.executor import Executor
from wyb._base.errors import SettingError
from wyb._base.files import PathLike
from wyb._base.seeds import check_seed, derive_seed
from wyb._play.agent import Agent, MctsAgent, SearchAgent
from wyb._play.openings import Opening
from wyb._play.played_game import Pair, play_pair
from wyb._play.seen import Seen

_Fixture = tuple[Pairing, Opening, int]

_MOST_STALE_PAIRS = 25
_MOST_LEVEL_PAIRS = 100
_log = logging.getLogger("wyb")


class Event:
    """In each round, every pairing plays a pair of games on that round's opening."""

    def __init__(
        self,
        agents: Sequence[Agent],
        pairings: Sequence[Pairing],
        rounds: int,
        seed: int,
        openings: OpeningChoice | None = None,
        sprt: Sprt | None = None,
    ) -> None:
        self.agents, self.pairings = tuple(agents), pairings
        self.game, self.seed = agents[0].game, check_seed(seed)
        self.planned, self.played = rounds * len(pairings), 0  # in pairs
        self._openings, self.sprt = openings or OpeningChoice(), sprt
        seen = Seen()
        self.tallies = {(a, b): Tally((agents[a], agents[b]), seen, sprt) for a, b in pairings}
        self._dealt = {(a, b) for a, b in pairings if all(agents[n].takes_openings for n in (a, b))}
        if (flag := self._openings.flag) and not self._dealt:
            name = next(agent.name for agent in agents if not agent.takes_openings)
            raise SettingError(f"{name} can only begin from the empty board; leave out {flag}")

    def play(
        self,
        executor: Executor,
        record: PathLike | None,
        resume: bool,
        on_progress: Callable[[], None],
    ) -> None:
        """`on_progress` is called once the record is in hand, and then after each pair."""
        if resume and record is None:
            raise SettingError("--resume continues a recorded run; name it with --record FILE")
        recorder = None if record is None else Recorder(record, self.game, self.header(), resume)
        for agent in sorted(self.agents, key=lambda agent: agent.takes_openings):
            agent.prepare()  # outside Players first: one that will not import need not wait
        fixtures = itertools.islice(self._fixtures(self._deal()), self.planned)
        with ExitStack() as stack:
            if recorder:
                stack.enter_context(recorder)
                if resume:
                    self._count_earlier(recorder, fixtures)
                if recorder.is_of_another_engine:
                    self._play_again(recorder.path, executor)
            on_progress()
            if self._decided():
                return
            pairs = stack.enter_context(closing(executor.map(_play_fixture, self.agents, fixtures)))
            for pair in pairs:
                if recorder:
                    recorder.add(self._next_pairing, pair)
                self._count(pair)
                on_progress()
                if self._decided():
                    return

    @property
    def _next_pairing(self) -> Pairing:
        return self.pairings[self.played % len(self.pairings)]

    def _count(self, pair: Pair) -> None:
        self.tallies[self._next_pairing].add(pair)
        self.played += 1

    def _count_earlier(self, recorder: Recorder, fixtures: Iterator[_Fixture]) -> None:
        record, book = recorder.path, self._openings.file
        for pairing, pair in recorder.earlier_pairs():
            if self.played == self.planned:
                raise SettingError(f"{record} already holds more games than that; raise --games")
            if pairing != self._next_pairing:
                raise SettingError(f"cannot resume {record}: lines have been removed or reordered")
            _, opening, _ = next(fixtures)
            if book and book.is_large and str(opening.position) != str(pair[0].opening.position):
                raise SettingError(
                    f"cannot resume {record}: it has other openings than {book.path}"
                )
            self._count(pair)

    def _play_again(self, record: PathLike, executor: Executor) -> None:
        """Another engine's games count only if this one would have played the very same."""
        _log.info("Another version of wyb began %s, so its games are checked by replay", record)
        ours = [isinstance(agent, SearchAgent | MctsAgent) for agent in self.agents]
        pairs = read_record(record, self.game).pairs()
        jobs = (
            (fixture, _moves_of(pair))
            for ((a, b), pair), fixture in zip(pairs, self._fixtures(self._deal()), strict=False)
            if ours[a] or ours[b]
        )
        with closing(executor.map(_plays_alike, self.agents, jobs)) as alike:
            if not all(alike):
                raise SettingError(
                    f"cannot resume {record}: another version of wyb began it, and today's search "
                    f"plays its games otherwise, so these are other players. {START_ANEW}"
                )

    def _decided(self) -> bool:
        """Whether a sequential test has its verdict, or shows no sign of ever reaching one."""
        if self.sprt is None:
            return False
        (tally,) = self.tallies.values()
        result = tally.result()
        level = self.played >= _MOST_LEVEL_PAIRS and result.elo_error is None
        stuck = tally.stale_pairs >= _MOST_STALE_PAIRS or (level and abs(result.llr or 0) < 0.1)
        return stuck or result.verdict != "inconclusive"

    def _deal(self) -> Iterator[Opening]:
        """Each round's opening. The tallies are told which kind they get."""
        if not self._dealt:
            return itertools.repeat(Opening.at(self.game.start()))
        kind, openings = self._openings.deal(self.game, self.seed)
        for pairing in self._dealt:
            self.tallies[pairing].openings = kind
        return openings

    def _fixtures(self, openings: Iterator[Opening]) -> Iterator[_Fixture]:
        start = Opening.at(self.game.start())
        seeds = (derive_seed(self.seed, "pair", number) for number in itertools.count())
        for opening in openings:
            for pairing in self.pairings:
                yield pairing, opening if pairing in self._dealt else start, next(seeds)

    def header(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"seed": self.seed, "pairings": len(self.pairings)}
        settings |= self._openings.settings
        if self.sprt:
            settings |= {f"sprt {name}": value for name, value in asdict(self.sprt).items()}
        if self.game.source.digest:
            settings["rules"] = self.game.source.digest
        agents, code = [describe(agent) for agent in self.agents], code_of(self.game, self.agents)
        return header_of(
            self.game, engine=engine_digest(), agents=agents, settings=settings, code=code
        )


def _play_fixture(agents: tuple[Agent, ...], fixture: _Fixture) -> Pair:
    (first, second), opening, seed = fixture
    return play_pair((agents[first], agents[second]), (opening, seed))


def _plays_alike(agents: tuple[Agent, ...], job: tuple[_Fixture, list[tuple[int, ...]]]) -> bool:
    fixture, moves = job
    return _moves_of(_play_fixture(agents, fixture)) == moves


def _moves_of(pair: Pair) -> list[tuple[int, ...]]:
    return [game.opening.moves + game.moves for game in pair]
