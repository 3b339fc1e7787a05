"""A match: each opening is played twice, with the colours exchanged."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from wyb._arena.event import Event
from wyb._arena.openings_file import read_openings
from wyb._arena.result import MatchResult
from wyb._arena.sprt import Sprt
from wyb._arena.tally import Tally
from wyb._errors import SettingError, whole_number
from wyb._eval.weights import Weights
from wyb._executors.executor import ClusterError, Executor, make_executor
from wyb._files import PathLike
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec, make_agent
from wyb._play.openings import Opening
from wyb._play.playing import play_pair
from wyb._play.seen import Seen
from wyb._progress import progress_bar
from wyb._rules.game import Game, load_game
from wyb._search.settings import Limit
from wyb._seeds import derive_seed

DEFAULT_GAMES = 200
DEFAULT_SPRT_GAMES = 20_000
DEFAULT_LIMIT = Limit(depth=3)
MAX_GAMES = 100_000_000


def match(
    first: AgentSpec,
    second: AgentSpec,
    *,
    games: int | None = None,
    game: Game | PathLike | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | None = None,
    features: PathLike | None = None,
    sprt: tuple[float, float] | None = None,
    sprt_model: str = "logistic",
    alpha: float = 0.05,
    beta: float = 0.05,
    openings: PathLike | None = None,
    record: PathLike | None = None,
    resume: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> MatchResult:
    """Is `first` stronger than `second`? Each is `Weights` or an agent spec.

    `games` is rounded up to whole pairs. It defaults to 200, or to a pair for each line of an
    `openings` file. With `sprt=(elo0, elo1)` the match ends at the test's verdict, or else after
    `games`, by default 20,000. The default limit is depth 3.

    >>> match("classic", "random", games=20, depth=1).wins
    20
    """
    test = _test_of(sprt, sprt_model, alpha, beta)
    rules = game_of(game, (first, second))
    limit = Limit(depth, nodes, move_time, clock) or DEFAULT_LIMIT
    agents = [make_agent(spec, rules, limit, features) for spec in (first, second)]
    lines = None if openings is None else read_openings(openings, rules)
    if games is None:
        games = DEFAULT_SPRT_GAMES if test else 2 * len(lines) if lines else DEFAULT_GAMES
    event = Event(agents, [(0, 1)], pairs_for(games), seed, lines, test)
    tally = event.tallies[0, 1]

    with make_executor(workers, scheduler) as executor, progress_bar("match", progress) as show:

        def show_progress() -> None:
            result = tally.result()
            note = f"{result.games:,} games, {result._elo_text}" if result.games else "starting"
            if test:
                note += f", {test.model} LLR {result.llr:+.2f}"
            show(event.played / event.planned, note)

        with reporting_interruption(tally.result, record):
            event.play(executor, record, resume, show_progress if progress else lambda: None)
    return tally.result()


def pairs_for(games: int) -> int:
    return (whole_number("games", games, 1, MAX_GAMES) + 1) // 2


@contextmanager
def reporting_interruption(so_far: Callable[[], object], record: PathLike | None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, ClusterError):
        remedy = f"\nThe games are in {record}; add --resume to go on." if record else ""
        logging.getLogger("wyb").info("Interrupted. So far:\n%s%s", so_far(), remedy)
        raise


def _test_of(
    bounds: tuple[float, float] | None, model: str, alpha: float, beta: float
) -> Sprt | None:
    if bounds is None:
        if (model, alpha, beta) != (Sprt.model, Sprt.alpha, Sprt.beta):
            raise SettingError("a model, alpha and beta belong to a test; add --sprt ELO0 ELO1")
        return None
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise SettingError(f"sprt takes two Elo bounds, such as (0, 10), not {bounds!r}")
    return Sprt(*bounds, model, alpha, beta)


def game_of(game: Game | PathLike | None, specs: Iterable[AgentSpec]) -> Game:
    """The game given, else that of any weights among the agents, else Watch Your Back!."""
    known = (spec.game for spec in specs if isinstance(spec, Weights | Agent))
    return load_game(game or next(known, "wyb"))


def play_match(
    agents: tuple[Agent, Agent],
    openings: Iterable[Opening],
    seed: int,
    executor: Executor,
    on_pair: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """A pair of games for each opening."""
    tally = Tally(agents, Seen())
    deals = ((each, derive_seed(seed, "pair", number)) for number, each in enumerate(openings))
    with closing(executor.map(play_pair, agents, deals)) as pairs:
        for pair in pairs:
            tally.add(pair)
            if on_pair:
                on_pair(tally.result())
    return tally.result()
