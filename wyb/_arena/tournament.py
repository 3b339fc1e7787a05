"""A tournament: a match for each pairing, played round by round, and ratings from them all."""

import itertools
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wyb._arena.conditions import DEFAULT_LIMIT, Conditions
from wyb._arena.event import Event
from wyb._arena.match import INTERRUPTIONS, reporting_interruption
from wyb._arena.run_folder import RECORD, Tournament
from wyb._arena.standings import TournamentResult, standings
from wyb._arena.workers.choice import make_executor
from wyb._base.command_line import command_line
from wyb._base.errors import SettingError
from wyb._base.files import PathLike, exists
from wyb._base.outputs import STANDINGS, check_output, keep
from wyb._base.progress import progress_bar
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec

DEFAULT_GAMES = 100
MAX_AGENTS = 200
_SECONDS_BETWEEN_SUMMARIES = 2.0


def run_tournament(
    specs: Sequence[AgentSpec], conditions: Conditions, gauntlet: bool, run_dir: PathLike | None
) -> TournamentResult:
    record, resume = conditions.record, conditions.resume
    if not 2 <= len(specs) <= MAX_AGENTS:
        raise SettingError(f"a tournament takes from 2 to {MAX_AGENTS} agents, not {len(specs)}")
    if run_dir is not None:
        if record is not None:
            raise SettingError(f"--run-dir keeps the games in {RECORD}; leave out --record")
        record = Path(run_dir, RECORD)
    elif resume and record is None:
        raise SettingError("--resume continues a recorded run; name it with --run-dir or --record")
    agents = _named_apart(replace(conditions, record=record).agents(specs))
    game = agents[0].game
    openings = conditions.opening_choice(game)
    pairs = conditions.pairs(DEFAULT_GAMES, openings.file)
    everyone = itertools.combinations(range(len(specs)), 2)
    pairings = [pairing for pairing in everyone if pairing[0] == 0 or not gauntlet]
    event = Event(agents, pairings, pairs, conditions.seed, openings)
    settings = {
        "game": game.source.label,
        "option": [f"{name}={value}" for name, value in game.options.items()],
        "features": conditions.features,
        "referee": conditions.referee,
        "games": conditions.games or 2 * pairs,
        "gauntlet": gauntlet,
        "openings": conditions.openings,
        "unfiltered": conditions.unfiltered,
        **(conditions.limit or DEFAULT_LIMIT).given,
        "seed": conditions.seed,
    }
    summary = _Summary(event, run_dir, _command(specs, settings))

    with (
        make_executor(conditions.workers, conditions.scheduler) as executor,
        progress_bar("tournament", conditions.progress) as show,
    ):

        def on_progress() -> None:
            show(event.played / event.planned, f"{2 * event.played:,} games")
            summary.refresh()

        try:
            with reporting_interruption(lambda: _result(event), record):
                event.play(executor, record, resume, on_progress)
        except INTERRUPTIONS:
            summary.close()
            raise
    summary.close()
    return _result(event)


def _command(specs: Sequence[AgentSpec], settings: Mapping[str, object]) -> str | None:
    """None if an agent is a Python object, which no command can name."""
    names = [os.fspath(spec) for spec in specs if isinstance(spec, str | os.PathLike)]
    return command_line(["tournament", *names], settings) if len(names) == len(specs) else None


def _named_apart(agents: Sequence[Agent]) -> list[Agent]:
    named: dict[str, Agent] = {}
    for agent in agents:
        numbered = (f"{agent.name} ({number})" for number in itertools.count(2))
        name = next(each for each in itertools.chain([agent.name], numbered) if each not in named)
        named[name] = replace(agent, name=name)
    return list(named.values())


def _result(event: Event) -> TournamentResult:
    matches = {pairing: tally.result() for pairing, tally in event.tallies.items()}
    return standings([agent.name for agent in event.agents], matches)


class _Summary:
    """The standings so far, which `wyb report` can read at any moment."""

    def __init__(self, event: Event, run_dir: PathLike | None, command: str | None) -> None:
        self._event, self._run_dir, self._command = event, run_dir, command
        self._due: float | None = None  # until the run has shown that the folder is its own
        self._in_the_way: Path | None = None  # standings whose games are gone
        if run_dir is not None and not exists(Path(run_dir, RECORD)):
            check_output(path := Path(run_dir, Tournament.FILE), STANDINGS)
            self._in_the_way = path if path.exists() else None

    def refresh(self) -> None:
        if self._run_dir is None or time.monotonic() < (self._due or 0):
            return
        started, event = time.monotonic(), self._event
        summary = event.header() | _result(event).to_dict()
        del summary["format"], summary["version"]  # those are the record's
        summary |= {"finished": event.played == event.planned, "planned_games": 2 * event.planned}
        if self._in_the_way:
            keep(self._in_the_way)
            self._in_the_way = None
        Tournament(command=self._command, **summary).write(Path(self._run_dir))
        # A large field is rated less often, so that rating it never takes much of the time.
        self._due = started + max(_SECONDS_BETWEEN_SUMMARIES, 50 * (time.monotonic() - started))

    def close(self) -> None:
        if self._due is not None:
            self._due = 0.0
            self.refresh()
