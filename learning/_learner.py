"""What a learner works from, and what the run loop needs of it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from learning._coordinates import Coordinates, free_weights, freezes_network
from wyb import SettingError
from wyb._engine import (
    Agent,
    Executor,
    Limit,
    Opening,
    OpeningsFile,
    SelfPlay,
    Weights,
    derive_seed,
    run_folder,
)

Arrays = dict[str, np.ndarray]
_FINAL_RATE = 0.02  # of the first


def annealed(progress: float) -> float:
    """The share of its first step that a learner takes. It falls in a straight line."""
    return 1 - (1 - _FINAL_RATE) * progress


@dataclass(frozen=True)
class Materials:
    start: Weights
    options: Any  # of the learner's own class
    opponents: tuple[Agent, ...] = ()
    calibration: run_folder.Calibration | None = None  # that of the run being resumed
    paced_rates: Collection[str] = ()
    openings: OpeningsFile | None = None
    width: int | None = None  # of the NNUE, if the user or the run being resumed has chosen it

    def width_for(self, usual: int) -> int:
        return (self.width or usual) if self.options.learns_nnue else 0


class Divergence(Exception):
    """Its argument is the option to lower. The learner still has its last good weights."""


class Learner(ABC):
    """A step is `play`, which is slow and changes nothing, then `update`, which is quick.

    Ctrl-C can therefore always leave a learner in a state worth saving. All randomness derives
    from the seed and counters, so those are the whole random state.
    """

    loss_name: ClassVar[str]
    default_games: int
    games_per_rated_pair = 48  # so that each rival adds about 4% to the run
    saved: ClassVar[tuple[str, ...]] = ()
    """The numbers and arrays that a checkpoint keeps, by their attributes' names."""
    growing: ClassVar[tuple[str, ...]] = ()
    """The arrays of `state` whose number of rows changes during a run."""

    known_openings: Set[int] = frozenset()
    """The keys of any that it learns from and a match might be dealt."""
    games = 0
    """How much of the budget has been spent."""
    finished = False
    """Whether the learner wants to stop before its budget is spent."""

    def __init__(self, materials: Materials) -> None:
        self.options, self.opponents = materials.options, materials.opponents
        if book := materials.openings:
            self.known_openings = {opening.key for opening in book.first}
        self._book = book
        start, free = materials.start, self.free_weights(materials.start)
        seed, is_frozen = self.options.seed, freezes_network(start, self.options.freeze)
        self.coordinates = Coordinates(start, free, seed, materials.calibration, is_frozen)
        self.weights = self.coordinates.start
        """The best guess so far."""

    def free_weights(self, start: Weights) -> np.ndarray:
        """Those that it may move. This comes before the slow work, so refuse mistakes here."""
        free = free_weights(start, self.options.freeze)
        learns_nnue = self.options.learns_nnue and not freezes_network(start, self.options.freeze)
        if not (free.any() or learns_nnue):
            no_features = f"{start.game.name} has no features; mark some functions with @feature"
            cause = "every weight is frozen" if free.size else no_features
            raise SettingError(f"there is nothing to learn: {cause}")
        return free

    @abstractmethod
    def play(self, executor: Executor, games_left: int) -> Any:
        """Gather one step's experience."""

    @abstractmethod
    def update(self, experience: Any, progress: float) -> float | None:
        """Learn from it, `progress` of the way through the budget. Returns any loss to plot."""

    def openings_for(self, numbers: Iterable[int], *purpose: str | int) -> dict[int, Opening]:
        """From the user's own, if there are any."""
        book, seed = self._book, self.options.seed
        return (
            {n: book.pick(derive_seed(seed, "book", *purpose, n)) for n in numbers} if book else {}
        )

    def self_play(self, limit: Limit, exploration: float, numbers: range) -> SelfPlay:
        opponent, openings = next(iter(self.opponents), None), self.openings_for(numbers)
        terms = self.weights, limit, exploration, self.options.seed
        return SelfPlay(*terms, opponent=opponent, search=self.options.search, openings=openings)

    def rng(self, *purpose: str | int) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self.options.seed, *purpose))

    def tracked(self) -> dict[str, float]:
        """The numbers whose paths the curves follow."""
        return self.weights.values

    def provenance(self, method: str) -> dict[str, str]:
        own = {"Method": method, "Seed": str(self.options.seed), "Games": str(self.games)}
        earlier = self.coordinates.start.provenance.get("Method")
        return own | {"Init": earlier} if earlier else own

    def state(self) -> Arrays:
        """Numbers from which `restore` continues exactly."""
        return {name: np.array(getattr(self, name)) for name in self.saved}

    def restore(self, state: Arrays) -> None:
        """Raises LookupError or ValueError if it cannot."""
        for name in self.saved:
            setattr(self, name, state[name] if state[name].ndim else state[name].item())

    def accepts(self, state: Arrays) -> bool:
        """Whether `state` has each of this learner's arrays, of its type and shape."""
        for name, own in self.state().items():
            stored, first_axis = state.get(name), int(name in self.growing)
            if not isinstance(stored, np.ndarray) or stored.dtype != own.dtype:
                return False
            if stored.ndim != own.ndim or stored.shape[first_axis:] != own.shape[first_axis:]:
                return False
        return all(np.isfinite(array).all() for array in state.values())
