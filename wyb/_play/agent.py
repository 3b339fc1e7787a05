"""An agent: plain, picklable data that says who plays. It takes a seat at each game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from configparser import ConfigParser
from dataclasses import dataclass, field, replace

from wyb._base.errors import SettingError
from wyb._eval.tuning import Tuning, scaled
from wyb._eval.weights import Weights
from wyb._play.book import Book, game_book, read_book
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.mcts import MonteCarlo, RandomSeat
from wyb._search.searcher import Searcher, recycled_searcher
from wyb._search.seat import CompiledSeat, Seat
from wyb._search.settings import Limit, SearchSettings

ON_OR_OFF = ConfigParser.BOOLEAN_STATES  # on, true, yes and 1, and their opposites


class BookSeat(Seat):
    def __init__(self, book: Book, seat: CompiledSeat) -> None:
        self._book, self._seat = book, seat

    def choose(self, position: Position) -> int:
        move = self._book.move(position)
        return self._seat.choose(position) if move is None else move


@dataclass(frozen=True)
class Agent(ABC):
    name: str
    game: Game

    @abstractmethod
    def join(self, side: int, seed: int) -> Seat:
        """Start a game. Equal seeds give equal play, unless the limit is a time."""

    def join_next(self, side: int, seed: int) -> Seat:
        """As `join`, but quicker: it may take the memory of this thread's last on that side."""
        return self.join(side, seed)

    def prepare(self) -> None:
        """Compile and check what can fail, before a long run starts."""
        self.join(0, 0).close()

    def code(self) -> Mapping[str, str]:
        """The digest of each of the user's modules that it runs, beside the game's."""
        return {}

    @property
    def plays_solved_positions_perfectly(self) -> bool:
        return False

    @property
    def takes_openings(self) -> bool:
        """False if it can begin only from the game's own start."""
        return True


@dataclass(frozen=True)
class CompiledAgent(Agent):
    book: Book | None = field(default=None, kw_only=True)
    usual_moves: int = field(default=0, kw_only=True, compare=False)  # see `Turn`

    @abstractmethod
    def compiled_seat(self, side: int, seed: int) -> CompiledSeat: ...

    def join(self, side: int, seed: int) -> Seat:
        return self._equipped(self.compiled_seat(side, seed))

    def _equipped(self, seat: CompiledSeat) -> Seat:
        seat.turn.usual_moves = self.usual_moves
        return BookSeat(self.book, seat) if self.book else seat


@dataclass(frozen=True)
class SearchAgent(CompiledAgent):
    weights: Weights
    limit: Limit
    settings: SearchSettings = field(default_factory=SearchSettings)

    def compiled_seat(self, side: int, seed: int) -> Searcher:
        return Searcher(
            self.weights.model, side, self.limit, self.settings, seed, tuning_of(self.weights)
        )

    def join_next(self, side: int, seed: int) -> Seat:
        return self._equipped(self.recycled(side, seed, "play"))

    def recycled(self, side: int, seed: int, purpose: str) -> Searcher:
        model, tuning = self.weights.model, tuning_of(self.weights)
        return recycled_searcher(
            model, side, self.limit, self.settings, seed, tuning=tuning, purpose=purpose
        )

    def code(self) -> Mapping[str, str]:
        return self.weights.inputs.code()

    @property
    def plays_solved_positions_perfectly(self) -> bool:
        return self.settings.endgame


@dataclass(frozen=True)
class MctsAgent(CompiledAgent):
    limit: Limit

    def compiled_seat(self, side: int, seed: int) -> MonteCarlo:
        return MonteCarlo(self.game, self.limit, seed)


@dataclass(frozen=True)
class RandomAgent(CompiledAgent):
    def compiled_seat(self, side: int, seed: int) -> CompiledSeat:
        return RandomSeat(self.game, seed)


def tuning_of(weights: Weights) -> Tuning:
    return scaled(Tuning(**weights.tuning), weights.scale, weights.model.unit)


def with_book(agent: CompiledAgent, value: str | bool) -> CompiledAgent:
    """The agent with no book (`off`), its game's own (`on`), or the one in a file."""
    if (is_on := ON_OR_OFF.get(str(value).lower())) is None:
        return replace(agent, book=read_book(str(value), agent.game))
    if not is_on:
        return replace(agent, book=None)
    if (book := game_book(agent.game)) is None:
        raise SettingError(
            f"{agent.game.name} comes with no book; build one with `wyb book`, and give book=FILE"
        )
    return replace(agent, book=book)
