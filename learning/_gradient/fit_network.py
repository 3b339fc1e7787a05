"""`fit` for `auto` and networks: the same passes and stopping rule, with replay's trainer."""

import math
from dataclasses import dataclass

import numpy as np
import torch

from learning._coordinates import Coordinates
from learning._gradient.fit import FEWEST_BATCHES, PASSES, best_device, usable_device
from learning._gradient.patience import Patience
from learning._gradient.positions import Positions, read_positions
from learning._gradient.samples import Samples, samples_of
from learning._gradient.trainer import (
    LARGEST_BATCH,
    LEARNING_RATE,
    Trainer,
    usual_batch,
    usual_width,
)
from learning._learner import Arrays, Divergence, Learner, Materials, RunSettings
from wyb import SettingError, WeightsError
from wyb._engine import Executor, Weights, derive_seed, real_number, whole_number

_BYTES_PER_PAIR = 32  # in a batch


@dataclass(frozen=True)
class NetworkFitSettings(RunSettings):
    model: str = "network"
    learning_rate: float = LEARNING_RATE
    batch_size: int | None = None
    validation: float = 0.1
    patience: int = 3
    trace_decay: float | None = None
    """Lambda, by which later scores and the result count beside a position's own score."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("learning-rate", self.learning_rate, 0, 1e30)
        if self.batch_size is not None:
            whole_number("batch-size", self.batch_size, 1, 16_384)
        if self.trace_decay is not None:
            real_number("lambda", self.trace_decay, 0, 1)
        real_number("validation", self.validation, 0.001, 0.9)
        whole_number("patience", self.patience, 1, 1000)


class NetworkFit(Learner):
    """A step is a quarter of a pass, since a network can learn a small record by heart in one."""

    Settings = NetworkFitSettings
    loss_name = "validation_cross_entropy"

    def __init__(self, materials: Materials, settings: NetworkFitSettings) -> None:
        if not materials.records:
            raise SettingError("fit needs recorded games, from `wyb match --record FILE`")
        device = usable_device(materials.device) if materials.device else best_device()
        self.settings, self._inputs = settings, materials.start.inputs
        self._training, self._held_out = read_positions(
            materials.records,
            materials.start.game,
            settings.validation,
            settings.seed,
            self._working_bytes,
            settings.trace_decay,
        )
        self.known_openings = self._training.openings | self._held_out.openings
        coordinates = Coordinates(materials, settings.freeze, settings.seed)
        self.calibration, self.default_games = (
            coordinates.calibration,
            PASSES * self._training.games,
        )
        count = len(self._training.states)
        usual = self._samples(self._training, np.random.default_rng(0).integers(count, size=500))
        width = usual_width(self._inputs, count) if settings.model == "network" else 0
        seed = derive_seed(settings.seed, "network")
        self._trainer = Trainer(coordinates, width, usual, seed, str(device))
        self._batch = settings.batch_size or usual_batch(count)
        self._batches = max(math.ceil(count / self._batch / 4), FEWEST_BATCHES // 4)
        self._steps, self._weights = 0, coordinates.start
        self._trained = self._best = self._trainer.state()
        self._patience = Patience(settings.patience, self._validation_loss())

    def _working_bytes(self, training: int, held_out: int) -> int:
        row = _BYTES_PER_PAIR * self._inputs.max_pairs + 4 * self._inputs.wiring.inputs
        return (self.settings.batch_size or LARGEST_BATCH) * row

    def _samples(self, positions: Positions, rows: np.ndarray | slice) -> Samples:
        movers = positions.movers[rows].astype(np.int64)
        results = positions.results[rows] * (1 - 2 * movers)
        return samples_of(self._inputs, positions.states[rows], movers, results)

    @torch.no_grad()
    def _validation_loss(self) -> float:
        count, size = len(self._held_out.states), self._batch
        batches = (
            self._samples(self._held_out, np.s_[at : at + size]) for at in range(0, count, size)
        )
        return sum(float(self._trainer.loss(each)) * each.rows for each in batches) / count

    def play(self, executor: Executor, games_left: int) -> tuple[float, Weights]:
        """It moves the trainer, but what is saved is the copy that `update` takes."""
        rng = np.random.default_rng(derive_seed(self.settings.seed, "pass", self._steps))
        rate = self.settings.learning_rate / 2**self._patience.halvings
        for _ in range(self._batches):
            rows = rng.integers(len(self._training.states), size=self._batch)
            self._trainer.step(self._samples(self._training, rows), rate, rng)
        try:
            return self._validation_loss(), self._trainer.weights()
        except WeightsError:
            raise Divergence("learning-rate", self.settings.learning_rate, self._weights) from None

    def update(self, experience: tuple[float, Weights], progress: float) -> float:
        loss, weights = experience
        self._steps, self._trained = self._steps + 1, self._trainer.state()
        self.games = self._steps * self._training.games // 4
        if self._patience.is_gain(loss):
            self._best, self._weights = self._trained, weights
        self.finished = self._patience.has_run_out
        return loss

    def weights(self) -> Weights:
        return self._weights

    def state(self) -> Arrays:
        best = {f"best.{name}": array for name, array in self._best.items()}
        return self._trained | best | self._patience.state(self._steps)

    def restore(self, state: Arrays) -> None:
        at_the_start = self._patience.best_loss
        self._steps = self._patience.restore(state)
        self._best = {name: state[f"best.{name}"] for name in self._trained}
        self._trainer.restore(self._best)
        if self._patience.best_loss < at_the_start:
            self._weights = self._trainer.weights()
        self._trainer.restore(state)
        self._trained = self._trainer.state()
