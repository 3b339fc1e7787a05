"""What a match and a tournament are both told."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wyb._arena.event import Event
from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.openings_file import FaultyOpening, OpeningsFile
from wyb._arena.records import Pairing
from wyb._arena.sprt import Sprt
from wyb._arena.workers.choice import make_executor
from wyb._arena.workers.executor import ClusterError
from wyb._base.errors import SettingError, whole_number
from wyb._base.files import PathLike
from wyb._base.progress import Show, progress_bar
from wyb._eval.weights import Weights
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec, check_features
from wyb._protocols.opponents import make_opponent, refuse_unused_referee
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

DEFAULT_LIMIT = Limit(depth=3)
MAX_GAMES = 100_000_000
_log = logging.getLogger("wyb")


@dataclass(frozen=True, kw_only=True)
class Conditions:
    games: int | None = None  # for each pairing
    game: Game | PathLike | None = None
    size: int | None = None
    limit: Limit | None = None
    features: PathLike | None = None
    referee: PathLike | None = None
    openings: PathLike | None = None
    unfiltered: bool = False
    record: PathLike | None = None
    resume: bool = False
    seed: int = 0
    workers: int | None = None
    scheduler: str | None = None
    progress: bool = False

    def agents(self, specs: Sequence[AgentSpec]) -> list[Agent]:
        """For the game given, else that of any weights among them, else Watch Your Back!."""
        known = (spec.game for spec in specs if isinstance(spec, Weights | Agent))
        options = {} if self.size is None else {"size": self.size}
        game = load_game(self.game or next(known, "wyb"), **options)
        limit = self.limit or DEFAULT_LIMIT
        agents = [make_opponent(spec, game, limit, self.features, self.referee) for spec in specs]
        refuse_unused_referee(self.referee, agents)
        check_features(self.features, agents)
        return agents

    def event(
        self, agents: Sequence[Agent], pairings: Sequence[Pairing], games: int, test: Sprt | None
    ) -> Event:
        """By default a pairing plays so many `games`, or a pair for each line of a file."""
        if self.openings is not None and self.unfiltered:
            raise SettingError("your own --openings are never filtered; leave out --unfiltered")
        file = None if self.openings is None else OpeningsFile(self.openings, agents[0].game)
        if self.games is not None:
            games = whole_number("games", self.games, 1, MAX_GAMES)
        elif file and not test:
            games = 2 * file.count()
        openings = OpeningChoice(self.unfiltered, file)
        return Event(agents, pairings, (games + 1) // 2, self.seed, openings, test)

    def hold(
        self, event: Event, label: str, update: Callable[[Show], None], so_far: Callable[[], object]
    ) -> None:
        """`update` is called after each pair. An interruption reports what there is `so_far`."""
        with (
            make_executor(self.workers, self.scheduler) as executor,
            progress_bar(label, self.progress, steady=event.sprt is None) as show,
        ):
            try:
                event.play(executor, self.record, self.resume, lambda: update(show))
            except (KeyboardInterrupt, ClusterError, FaultyOpening):
                remedy = f"\nThe games are in {self.record}; add --resume to go on."
                _log.info("Interrupted. So far:\n%s%s", so_far(), remedy if self.record else "")
                raise
