"""CMA-ES (Hansen), from the `cma` library: rank a population, and move towards its better half."""

import warnings
from dataclasses import dataclass

import numpy as np

from learning._evolution.pool import Evolution, EvolutionSettings
from learning._learner import Arrays, Materials
from wyb import SettingError
from wyb._engine import Executor, whole_number

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it warns about optional plotting
    import cma

_RECENCY = 4  # the average is over about the last quarter of the run


@dataclass(frozen=True)
class CmaEsSettings(EvolutionSettings):
    population: int = 48
    games_per_step: int = 960

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("population", self.population, 4, 10_000)


class CmaEs(Evolution):
    """The library's state can only be pickled, so a checkpoint holds the losses, to be replayed."""

    Settings = CmaEsSettings

    def __init__(self, materials: Materials, settings: CmaEsSettings) -> None:
        super().__init__(materials, settings)
        if len(self.best) < 2:
            raise SettingError("cmaes needs at least two weights that are free; use --method spsa")
        normal = self.random("cmaes").standard_normal
        options = {
            "popsize": settings.population,
            "randn": lambda *shape: normal(shape),
            "seed": np.nan,  # leaves NumPy's global generator alone
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "CMA_mirrors": 0,
            "verbose": -9,
        }
        self._strategy = cma.CMAEvolutionStrategy(self.best, settings.sigma, options)
        self._losses: list[np.ndarray] = []
        self._population = self._strategy.ask()

    def play(self, executor: Executor, games_left: int) -> np.ndarray:
        pairs = self.pairs_each(len(self._population), games_left)
        return self.play_round(executor, self._population, self.opponents(), pairs)

    def update(self, experience: np.ndarray, progress: float) -> float:
        self._tell(1 - experience.mean(axis=1) / 4)
        # Luck keeps the mean wandering, so the best guess averages the recent means.
        share = _RECENCY / (self.steps + _RECENCY)
        average = self.best + share * (np.array(self._strategy.mean) - self.best)
        self.move_to(average, progress, "sigma", self.settings.sigma)
        return self.end_step(experience)

    def _tell(self, losses: np.ndarray) -> None:
        self._losses.append(losses)
        self._strategy.tell(self._population, losses.tolist())
        self._population = self._strategy.ask()

    def state(self) -> Arrays:
        return super().state() | {"losses": np.array(self._losses)}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        for losses in state["losses"]:
            self._tell(losses)
