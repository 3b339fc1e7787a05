"""A match: each opening is played twice, with the colours exchanged."""

import logging
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager

from wyb._arena.conditions import Conditions
from wyb._arena.event import Event
from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.openings_file import FaultyOpening
from wyb._arena.result import MatchResult, elo_text
from wyb._arena.sprt import Sprt
from wyb._arena.workers.choice import make_executor
from wyb._arena.workers.executor import ClusterError, Executor
from wyb._base.errors import SettingError
from wyb._base.files import PathLike
from wyb._base.progress import progress_bar
from wyb._eval.weights import Weights
from wyb._play.agent import Agent, SearchAgent
from wyb._play.agent_spec import AgentSpec
from wyb._search.settings import Limit, SearchSettings

DEFAULT_GAMES = 200
DEFAULT_SPRT_GAMES = 20_000
INTERRUPTIONS = KeyboardInterrupt, ClusterError, FaultyOpening


def run_match(specs: Sequence[AgentSpec], conditions: Conditions, test: Sprt | None) -> MatchResult:
    agents = conditions.agents(specs)
    openings = conditions.opening_choice(agents[0].game)
    usual = (DEFAULT_SPRT_GAMES, None) if test else (DEFAULT_GAMES, openings.file)
    event = Event(agents, [(0, 1)], conditions.pairs(*usual), conditions.seed, openings, test)
    tally = event.tallies[0, 1]

    with (
        make_executor(conditions.workers, conditions.scheduler) as executor,
        progress_bar("match", conditions.progress, steady=test is None) as show,
    ):

        def show_progress() -> None:
            result = tally.result()
            note = f"{result.games:,} games, {elo_text(result)}" if result.games else "starting"
            done = event.played / event.planned
            if test and result.llr is not None:
                lower, upper = test.limits
                note += f", {test.model} LLR {result.llr:+.2f} (limits {lower:+.2f}, {upper:+.2f})"
                done = min(max(result.llr / upper, result.llr / lower), 1.0)
            show(done, note)

        on_progress = show_progress if conditions.progress else lambda: None
        with reporting_interruption(tally.result, conditions.record):
            event.play(executor, conditions.record, conditions.resume, on_progress)
    return tally.result()


@contextmanager
def reporting_interruption(so_far: Callable[[], object], record: PathLike | None) -> Iterator[None]:
    try:
        yield
    except INTERRUPTIONS:
        remedy = f"\nThe games are in {record}; add --resume to go on." if record else ""
        logging.getLogger("wyb").info("Interrupted. So far:\n%s%s", so_far(), remedy)
        raise


def sequential_test(
    bounds: tuple[float, float] | None, model: str, alpha: float, beta: float
) -> Sprt | None:
    if bounds is None:
        if (model, alpha, beta) != (Sprt.model, Sprt.alpha, Sprt.beta):
            raise SettingError("a model, alpha and beta belong to a test; add --sprt ELO0 ELO1")
        return None
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise SettingError(f"sprt takes two Elo bounds, such as (0, 10), not {bounds!r}")
    return Sprt(*bounds, model, alpha, beta)


def compare(
    weights: Weights,
    other: Weights | Agent,
    games: int,
    limit: Limit,
    seed: int,
    executor: Executor,
    settings: SearchSettings,
    known: Set[int] = frozenset(),
) -> MatchResult:
    """A learner's match, on openings of the kind that learning never uses, and not `known`."""
    agents = [
        each
        if isinstance(each, Agent)
        else SearchAgent(each.name, each.game, each, limit, settings)
        for each in (weights, other)
    ]
    event = Event(agents, [(0, 1)], (games + 1) // 2, seed, OpeningChoice(known=known))
    event.play(executor, None, False, lambda: None)
    return event.tallies[0, 1].result()
