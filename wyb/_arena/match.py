"""A match: each opening is played twice, with the colours exchanged."""

import itertools
from collections.abc import Callable, Iterable
from contextlib import closing

from wyb._agents.agent import Agent
from wyb._agents.spec import AgentSpec, make_agent
from wyb._arena.executor import Executor, make_executor
from wyb._arena.openings import Opening, dealt_openings
from wyb._arena.playing import Pair, pair_half_points, play_pair
from wyb._arena.result import MatchResult
from wyb._errors import whole_number
from wyb._files import PathLike
from wyb._progress import progress_bar
from wyb._search.settings import Limit
from wyb._seeds import check_seed, derive_seed
from wyb._weights.weights import Weights
from wyb.games._game import Game, load_game

DEFAULT_GAMES = 200
DEFAULT_LIMIT = Limit(depth=3)
MAX_GAMES = 100_000_000


def match(
    first: AgentSpec,
    second: AgentSpec,
    *,
    games: int = DEFAULT_GAMES,
    game: Game | PathLike | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | None = None,
    features: PathLike | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> MatchResult:
    """Is `first` stronger than `second`? Each is `Weights` or an agent spec.

    An odd number of games is rounded up to whole pairs. The default limit is depth 3.

    >>> match("classic", "random", games=20, depth=1).wins
    20
    """
    pairs = (whole_number("games", games, 1, MAX_GAMES) + 1) // 2
    limit = Limit(depth, nodes, move_time, clock) or DEFAULT_LIMIT
    rules = game_of(game, (first, second))
    agents = make_agent(first, rules, limit, features), make_agent(second, rules, limit, features)
    openings = dealt_openings(rules, check_seed(seed))
    for agent in agents:
        agent.prepare()
    with make_executor(workers, scheduler) as executor, progress_bar("match", progress) as show:
        return play_match(
            agents,
            itertools.islice(openings, pairs),
            seed,
            executor,
            on_pair=lambda result: show(result.games / (2 * pairs), result._elo_text),
        )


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
    tally = _Tally(agents)
    deals = ((each, derive_seed(seed, "pair", number)) for number, each in enumerate(openings))
    with closing(executor.map(play_pair, agents, deals)) as pairs:
        for pair in pairs:
            tally.add(pair)
            if on_pair:
                on_pair(tally.result())
    return tally.result()


class _Tally:
    def __init__(self, agents: tuple[Agent, Agent]) -> None:
        self._names = [agent.name for agent in agents]
        limits = (str(agent.limit) for agent in agents if hasattr(agent, "limit"))
        self._limit = " against ".join(dict.fromkeys(limits)) or "no limit"
        self._by_half_points = [0, 0, 0]
        self._pentanomial = [0] * 5
        self._seen: set[int] = set()

    def add(self, pair: Pair) -> None:
        self._pentanomial[pair_half_points(pair)] += 1
        for side, game in enumerate(pair):
            self._by_half_points[game.half_points(side)] += 1
            self._seen.add(hash((side, game.opening.position, game.moves)))

    def result(self) -> MatchResult:
        losses, draws, wins = self._by_half_points
        first, second = self._names
        pentanomial = list(self._pentanomial)
        return MatchResult(
            first, second, self._limit, wins, draws, losses, pentanomial, len(self._seen)
        )
