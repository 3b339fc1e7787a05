"""Agents, and the contestants that they send to a game.

An agent is plain, picklable data. A contestant is an agent in one game, with its table or its
process.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from wyb._errors import SettingError
from wyb._eval.weights import Weights
from wyb._play.book import Book, game_book, read_book
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.mcts import MonteCarlo, random_brain
from wyb._search.searcher import Searcher, recycled_searcher
from wyb._search.seat import Brain
from wyb._search.settings import Limit, SearchSettings


class Contestant(ABC):
    def begin(self) -> None:  # noqa: B027
        """The game is about to start."""

    @abstractmethod
    def choose(self, position: Position) -> int:
        """A legal move, as the game's kernels number it."""

    def observe(self, before: Position, move: int) -> None:  # noqa: B027
        """The opponent has made this move."""

    def close(self) -> None:  # noqa: B027
        """The game is over, or has been abandoned."""


class BrainContestant(Contestant):
    """A game between two of these runs in one compiled call."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain

    def choose(self, position: Position) -> int:
        return self.brain.choose(position)


class BookContestant(Contestant):
    def __init__(self, book: Book, brain: Brain) -> None:
        self._book, self._brain = book, brain

    def choose(self, position: Position) -> int:
        move = self._book.move(position)
        return self._brain.choose(position) if move is None else move


@dataclass(frozen=True)
class Agent(ABC):
    name: str
    game: Game

    @abstractmethod
    def join(self, side: int, seed: int) -> Contestant:
        """Start a game. Equal seeds give equal play, unless the limit is a time."""

    def join_next(self, side: int, seed: int) -> Contestant:
        """As `join`, but quicker: it may take the memory of this thread's last on that side."""
        return self.join(side, seed)

    def prepare(self) -> None:
        """Compile and check what can fail, before a long run starts."""
        self.join(0, 0).close()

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

    @abstractmethod
    def brain(self, side: int, seed: int) -> Brain: ...

    def join(self, side: int, seed: int) -> Contestant:
        return self._contestant(self.brain(side, seed))

    def _contestant(self, brain: Brain) -> Contestant:
        return BookContestant(self.book, brain) if self.book else BrainContestant(brain)


@dataclass(frozen=True)
class SearchAgent(CompiledAgent):
    weights: Weights
    limit: Limit
    settings: SearchSettings = field(default_factory=SearchSettings)

    def searcher(self, side: int, seed: int) -> Searcher:
        return Searcher(self.weights, side, self.limit, self.settings, seed)

    def brain(self, side: int, seed: int) -> Brain:
        return self.searcher(side, seed)

    def join_next(self, side: int, seed: int) -> Contestant:
        searcher = recycled_searcher(self.weights, side, self.limit, self.settings, seed)
        return self._contestant(searcher)

    @property
    def plays_solved_positions_perfectly(self) -> bool:
        return self.settings.endgame


@dataclass(frozen=True)
class MctsAgent(CompiledAgent):
    limit: Limit

    def brain(self, side: int, seed: int) -> Brain:
        return MonteCarlo(self.game, self.limit, seed)


@dataclass(frozen=True)
class RandomAgent(CompiledAgent):
    def brain(self, side: int, seed: int) -> Brain:
        return random_brain(self.game, seed)


def with_book(agent: Agent, value: str | bool) -> Agent:
    """The agent with no book (`off`), its game's own (`on`), or the one in a file."""
    if not isinstance(agent, CompiledAgent):
        raise SettingError(f"{agent.name} chooses its own moves, so it has no use for a book")
    word = str(value).lower()
    if word in ("off", "false", "no", "0"):
        return replace(agent, book=None)
    if word not in ("on", "true", "yes", "1"):
        return replace(agent, book=read_book(str(value), agent.game))
    if (book := game_book(agent.game)) is None:
        raise SettingError(
            f"{agent.game.name} comes with no book; build one with `wyb book`, and give book=FILE"
        )
    return replace(agent, book=book)
