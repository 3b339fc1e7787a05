"""A tournament: a match for each pairing, played round by round, and ratings from them all."""

import itertools
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wyb._arena.conditions import DEFAULT_LIMIT, Conditions
from wyb._arena.event import Event
from wyb._arena.ratings import rate_agents
from wyb._arena.run_folder import RECORD, Tournament
from wyb._arena.standings import TournamentResult
from wyb._base.command_line import command_line
from wyb._base.errors import SettingError
from wyb._base.files import PathLike, exists
from wyb._base.outputs import STANDINGS, check_output, keep
from wyb._base.progress import Show
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec

DEFAULT_GAMES = 100
MAX_AGENTS = 200
_SECONDS_BETWEEN_SUMMARIES = 2.0


def run_tournament(
    specs: Sequence[AgentSpec], conditions: Conditions, gauntlet: bool, run_dir: PathLike | None
) -> TournamentResult:
    if not 2 <= len(specs) <= MAX_AGENTS:
        raise SettingError(f"a tournament takes from 2 to {MAX_AGENTS} agents, not {len(specs)}")
    if run_dir is not None:
        if conditions.record is not None:
            raise SettingError(f"--run-dir keeps the games in {RECORD}; leave out --record")
        conditions = replace(conditions, record=Path(run_dir, RECORD))
    elif conditions.resume and conditions.record is None:
        raise SettingError("--resume continues a recorded run; name it with --run-dir or --record")
    everyone = itertools.combinations(range(len(specs)), 2)
    pairings = [pairing for pairing in everyone if pairing[0] == 0 or not gauntlet]
    event = conditions.event(_named_apart(conditions.agents(specs)), pairings, DEFAULT_GAMES, None)
    settings = {
        "game": event.game.source.label,
        "option": [f"{name}={value}" for name, value in event.game.options.items()],
        "features": conditions.features,
        "referee": conditions.referee,
        "games": conditions.games or 2 * event.planned // len(pairings),
        "gauntlet": gauntlet,
        "openings": conditions.openings,
        "unfiltered": conditions.unfiltered,
        **(conditions.limit or DEFAULT_LIMIT).given,
        "seed": conditions.seed,
    }
    names = [os.fspath(spec) for spec in specs if isinstance(spec, str | os.PathLike)]
    can_be_typed = len(names) == len(specs)  # no command can name a Python object
    command = command_line(["tournament", *names], settings) if can_be_typed else None
    summary = _Summary(event, run_dir, command)
    conditions.hold(event, "tournament", summary.update, summary.result)
    return summary.result()


def _named_apart(agents: Sequence[Agent]) -> list[Agent]:
    named: dict[str, Agent] = {}
    for agent in agents:
        numbered = (f"{agent.name} ({number})" for number in itertools.count(2))
        name = next(each for each in itertools.chain([agent.name], numbered) if each not in named)
        named[name] = replace(agent, name=name)
    return list(named.values())


class _Summary:
    """The standings so far, which `wyb report` can read at any moment."""

    def __init__(self, event: Event, run_dir: PathLike | None, command: str | None) -> None:
        self._event, self._run_dir, self._command = event, run_dir, command
        self._due: float | None = None  # until the run has shown that the folder is its own
        self._in_the_way: Path | None = None  # standings whose games are gone
        if run_dir is not None and not exists(Path(run_dir, RECORD)):
            check_output(path := Path(run_dir, Tournament.FILE), STANDINGS)
            self._in_the_way = path if path.exists() else None

    def update(self, show: Show) -> None:
        show(self._event.played / self._event.planned, f"{2 * self._event.played:,} games")
        if self._run_dir is not None and (now := time.monotonic()) >= (self._due or 0):
            self._due = now
            self.result()
            # A large field is rated less often, so that rating it never takes much of the time.
            self._due += max(_SECONDS_BETWEEN_SUMMARIES, 50 * (time.monotonic() - now))

    def result(self) -> TournamentResult:
        """It is also saved, once the folder is the run's."""
        event = self._event
        matches = {pairing: tally.result() for pairing, tally in event.tallies.items()}
        ratings = rate_agents([agent.name for agent in event.agents], matches)
        result = TournamentResult([*ratings.values()], [*matches.values()])
        if self._run_dir is not None and self._due is not None:
            summary = event.header() | result.to_dict()
            del summary["format"], summary["version"]  # those are the record's
            summary["finished"] = event.played == event.planned
            summary["planned_games"] = 2 * event.planned
            if self._in_the_way:
                keep(self._in_the_way)
                self._in_the_way = None
            Tournament(command=self._command, **summary).write(Path(self._run_dir))
        return result
