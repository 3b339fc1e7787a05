"""A tournament: a match for each pairing, played round by round, and ratings from them all."""

import itertools
import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wyb._arena.event import Event
from wyb._arena.match import DEFAULT_LIMIT, game_of, pairs_for, reporting_interruption
from wyb._arena.openings_file import read_openings
from wyb._arena.standings import TournamentResult, standings
from wyb._command_line import command_line
from wyb._errors import SettingError
from wyb._executors.executor import ClusterError, make_executor
from wyb._files import PathLike, write_atomically
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec, make_agent
from wyb._progress import progress_bar
from wyb._rules.game import Game
from wyb._search.settings import Limit

DEFAULT_GAMES = 100
MAX_AGENTS = 200
RECORD_FILE, SUMMARY_FILE = "games.jsonl", "tournament.json"
SUMMARY_FORMAT, SUMMARY_VERSION = "wyb-tournament", 1
_SECONDS_BETWEEN_SUMMARIES = 2.0


def tournament(
    agents: Iterable[AgentSpec],
    *,
    games: int | None = None,
    gauntlet: bool = False,
    game: Game | PathLike | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | None = None,
    features: PathLike | None = None,
    openings: PathLike | None = None,
    record: PathLike | None = None,
    run_dir: PathLike | None = None,
    resume: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> TournamentResult:
    """A rating list. Everyone meets everyone, or in a `gauntlet` the first agent meets the rest.

    `games` is for each pairing. It defaults to 100, or to a pair for each line of `openings`.
    `run_dir` gets the record, and a summary that is kept current. The default limit is depth 3.

    >>> tournament(["random", "classic", "material"], games=20, depth=1).ratings[0].name
    'classic'
    """
    specs = [agents] if isinstance(agents, str) else list(agents)
    if not 2 <= len(specs) <= MAX_AGENTS:
        raise SettingError(f"a tournament takes from 2 to {MAX_AGENTS} agents, not {len(specs)}")
    if run_dir is not None:
        if record is not None:
            raise SettingError(f"--run-dir keeps the games in {RECORD_FILE}; leave out --record")
        record = Path(run_dir, RECORD_FILE)
    elif resume and record is None:
        raise SettingError("--resume continues a recorded run; name it with --run-dir or --record")
    rules, limit = game_of(game, specs), Limit(depth, nodes, move_time, clock) or DEFAULT_LIMIT
    entrants = _named_apart([make_agent(spec, rules, limit, features) for spec in specs])
    lines = None if openings is None else read_openings(openings, rules)
    if games is None:
        games = 2 * len(lines) if lines else DEFAULT_GAMES
    everyone = itertools.combinations(range(len(specs)), 2)
    pairings = [pairing for pairing in everyone if pairing[0] == 0 or not gauntlet]
    event = Event(entrants, pairings, pairs_for(games), seed, lines)
    settings = {
        "game": rules._label,
        "option": [f"{name}={value}" for name, value in rules.options.items()],
        "features": features,
        "games": games,
        "gauntlet": gauntlet,
        "openings": openings,
        **limit.given,
        "seed": seed,
    }
    summary = _Summary(event, run_dir, _command(specs, settings))

    with (
        make_executor(workers, scheduler) as executor,
        progress_bar("tournament", progress) as show,
    ):

        def on_progress() -> None:
            show(event.played / event.planned, f"{2 * event.played:,} games")
            summary.refresh()

        try:
            with reporting_interruption(lambda: _result(event), record):
                event.play(executor, record, resume, on_progress)
        except (KeyboardInterrupt, ClusterError):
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

    def refresh(self) -> None:
        if self._run_dir is None or time.monotonic() < (self._due or 0):
            return
        started, event = time.monotonic(), self._event
        summary = {
            **event.header(),
            "format": SUMMARY_FORMAT,
            "version": SUMMARY_VERSION,
            "command": self._command,
            "finished": event.played == event.planned,
            "planned_games": 2 * event.planned,
            **_result(event).to_dict(),
        }
        text = json.dumps(summary, indent=1, allow_nan=False)
        write_atomically(Path(self._run_dir, SUMMARY_FILE), text.encode())
        # A large field is rated less often, so that rating it never takes much of the time.
        self._due = started + max(_SECONDS_BETWEEN_SUMMARIES, 50 * (time.monotonic() - started))

    def close(self) -> None:
        if self._due is not None:
            self._due = 0.0
            self.refresh()
