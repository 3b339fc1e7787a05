"""What the run loop needs of a learner, and the settings that all of them share."""

from abc import ABC, abstractmethod
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from wyb._engine import (
    Agent,
    Executor,
    Limit,
    Weights,
    check_seed,
    real_number,
    run_folder,
    whole_number,
)

Arrays = dict[str, np.ndarray]
LARGEST_BUDGET = 10**10


@dataclass(frozen=True)
class RunSettings:
    """Everything that decides a run's result. A resumed run must have the same."""

    games: int | None = None
    """The budget in games. With `time` as well, the run ends at whichever comes first."""
    time: float | None = None
    """The budget in seconds, not counting compiling or the closing match."""
    seed: int = 0
    depth: int | None = None
    nodes: int | None = None
    move_time: float | None = None
    clock: float | str | None = None
    freeze: list[str] = field(default_factory=list)
    """Names or shell patterns of weights and tables that keep their starting values."""

    def __post_init__(self) -> None:
        if self.games is not None:
            whole_number("games", self.games, 1, LARGEST_BUDGET)
        if self.time is not None:
            real_number("time", self.time, 0.001, 1e8)
        check_seed(self.seed)
        object.__setattr__(self, "clock", self.given_limit.given.get("clock"))  # in one spelling

    @property
    def given_limit(self) -> Limit:
        return Limit.of(self.clock, depth=self.depth, nodes=self.nodes, move_time=self.move_time)

    @property
    def limit(self) -> Limit:
        return self.given_limit or Limit(depth=2)


@dataclass(frozen=True)
class Materials:
    """What a learner works from, besides its settings."""

    start: Weights
    opponents: tuple[Agent, ...] = ()
    records: tuple[str, ...] = ()
    device: str | None = None
    calibration: run_folder.Calibration | None = None  # that of the run being resumed
    paced_rates: tuple[str, ...] = ()  # the settings that are only a ceiling for trained weights


class Learner(ABC):
    """A step is `play`, which is slow and changes nothing, then `update`, which is quick.

    Ctrl-C can therefore always leave a learner in a state worth saving. All randomness derives
    from the seed and counters, so those are the whole random state.
    """

    Settings: ClassVar[type[RunSettings]]
    loss_name: ClassVar[str]
    default_games: int
    calibration: run_folder.Calibration
    growing: ClassVar[tuple[str, ...]] = ("pool", "losses")
    """The arrays of `state` whose number of rows changes during a run."""

    known_openings: Set[int] = frozenset()
    """The keys of any that it learns from and a match might be dealt."""
    games = 0
    """How much of the budget has been spent."""
    finished = False
    """Whether the learner wants to stop before its budget is spent."""

    @abstractmethod
    def __init__(self, materials: Materials, settings: Any) -> None: ...

    @abstractmethod
    def play(self, executor: Executor, games_left: int) -> Any:
        """Gather one step's experience."""

    @abstractmethod
    def update(self, experience: Any, progress: float) -> float | None:
        """Learn from it, `progress` of the way through the budget. Returns any loss to plot."""

    def tracked(self, weights: Weights) -> dict[str, float]:
        """The numbers whose paths the curves follow."""
        return weights.values

    @abstractmethod
    def weights(self) -> Weights:
        """The best guess so far."""

    @abstractmethod
    def state(self) -> Arrays:
        """Numbers from which `restore` continues exactly."""

    @abstractmethod
    def restore(self, state: Arrays) -> None:
        """Raises LookupError or ValueError if it cannot."""

    def accepts(self, state: Arrays) -> bool:
        """Whether `state` has each of this learner's arrays, of its type and shape."""
        for name, own in self.state().items():
            stored, first_axis = state.get(name), int(name in self.growing)
            if not isinstance(stored, np.ndarray) or stored.dtype != own.dtype:
                return False
            if own.size and stored.shape[first_axis:] != own.shape[first_axis:]:
                return False
        return all(np.isfinite(array).all() for array in state.values())


class Divergence(Exception):
    def __init__(self, option: str, value: float, last_good: Weights) -> None:
        self.option, self.value, self.last_good = option, value, last_good
