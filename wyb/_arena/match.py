"""A match: each opening is played twice, with the colours exchanged."""

from collections.abc import Sequence, Set

from wyb._arena.conditions import Conditions
from wyb._arena.event import Event
from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.result import MatchResult, elo_text
from wyb._arena.sprt import Sprt
from wyb._arena.workers.executor import Executor
from wyb._base.errors import SettingError
from wyb._base.progress import Show
from wyb._eval.weights import Weights
from wyb._play.agent import Agent, SearchAgent
from wyb._play.agent_spec import AgentSpec
from wyb._search.settings import Limit, SearchSettings

DEFAULT_GAMES = 200
DEFAULT_SPRT_GAMES = 20_000


def run_match(specs: Sequence[AgentSpec], conditions: Conditions, test: Sprt | None) -> MatchResult:
    games = DEFAULT_SPRT_GAMES if test else DEFAULT_GAMES
    event = conditions.event(conditions.agents(specs), [(0, 1)], games, test)
    tally = event.tallies[0, 1]

    def update(show: Show) -> None:
        if not conditions.progress:  # an interval takes longer than a quick game
            return
        result, done = tally.result(), event.played / event.planned
        note = f"{result.games:,} games, {elo_text(result)}" if result.games else "starting"
        if test and result.llr is not None:
            note += f", {test.model} {test.standing(result.llr)}"
            done = min(max(result.llr / limit for limit in test.limits), 1.0)
        show(done, note)

    conditions.hold(event, "match", update, tally.result)
    return tally.result()


def sequential_test(
    bounds: tuple[float, float] | None, model: str, alpha: float, beta: float
) -> Sprt | None:
    if bounds is None:
        if (model, alpha, beta) != (Sprt.model, Sprt.alpha, Sprt.beta):
            raise SettingError("a model, alpha and beta belong to a test; add --sprt ELO0 ELO1")
        return None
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
