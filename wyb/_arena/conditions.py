"""What a match and a tournament are both told."""

from collections.abc import Sequence
from dataclasses import dataclass

from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.openings_file import OpeningsFile
from wyb._base.errors import SettingError, whole_number
from wyb._base.files import PathLike
from wyb._eval.weights import Weights
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec, check_features
from wyb._protocols.opponents import make_opponent, refuse_unused_referee
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

DEFAULT_LIMIT = Limit(depth=3)
MAX_GAMES = 100_000_000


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

    def opening_choice(self, game: Game) -> OpeningChoice:
        if self.openings is None:
            return OpeningChoice(self.unfiltered)
        if self.unfiltered:
            raise SettingError("your own --openings are never filtered; leave out --unfiltered")
        return OpeningChoice(file=OpeningsFile(self.openings, game))

    def pairs(self, default_games: int, file: OpeningsFile | None) -> int:
        """By default, one for each line of a `file`."""
        if self.games is None and file:
            return file.count()
        games = default_games if self.games is None else self.games
        return (whole_number("games", games, 1, MAX_GAMES) + 1) // 2
