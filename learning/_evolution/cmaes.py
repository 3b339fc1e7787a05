"""CMA-ES (Hansen), from the `cma` library: rank a population, and move towards its better half."""

import warnings

import numpy as np

from learning._evolution.pool import Evolution
from learning._learner import Arrays, Materials
from learning._options import CmaEsOptions
from wyb import SettingError
from wyb._engine import Executor

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it warns about optional plotting
    import cma

_RECENCY = 4  # the average is over about the last quarter of the run


class CmaEs(Evolution):
    """The library's state can only be pickled, so a checkpoint holds the losses, to be replayed."""

    options: CmaEsOptions
    saved = (*Evolution.saved, "losses")

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        if len(self.best) < 2:
            raise SettingError("cmaes needs at least two weights that are free; use --method spsa")
        normal = self.rng("cmaes").standard_normal
        options = {
            "popsize": self.options.population,
            "randn": lambda *shape: normal(shape),
            "seed": np.nan,  # leaves NumPy's global generator alone
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "CMA_mirrors": 0,
            "verbose": -9,
        }
        self._strategy = cma.CMAEvolutionStrategy(self.best, self.options.sigma, options)
        self.losses = np.zeros((0, self.options.population))
        self._population = self._strategy.ask()

    def play(self, executor: Executor, games_left: int) -> np.ndarray:
        pairs = self.pairs_each(len(self._population), games_left)
        if self.opponents:
            return self.play_round(executor, self._population, self.rivals(), pairs)
        return self.play_mirrors(executor, self._strategy.mean, self._population, pairs)

    def update(self, experience: np.ndarray, progress: float) -> float:
        self.losses = np.vstack([self.losses, 1 - experience.mean(axis=1) / 4])
        self._tell(self.losses[-1])
        # Luck keeps the mean wandering, so the best guess averages the recent means.
        share = _RECENCY / (self.steps + _RECENCY)
        average = self.best + share * (np.array(self._strategy.mean) - self.best)
        self.move_to(average, progress, "sigma")
        return self.end_step(experience)

    def _tell(self, losses: np.ndarray) -> None:
        self._strategy.tell(self._population, losses.tolist())
        self._population = self._strategy.ask()

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        for losses in self.losses:
            self._tell(losses)
