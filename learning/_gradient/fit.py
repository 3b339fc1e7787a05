"""Logistic fitting (the "Texel" method): predict each recorded game's result from its positions.

The mover's chance is sigmoid(2 x score / scale), which is (1 + tanh(score / scale)) / 2, so fitted
weights mean what the other learners' do. After each pass the held-out games judge the weights. A
pass that brings no gain halves the step, `patience` of them in a row end the run, and the best
pass's weights are the result.
"""

import logging
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from learning._coordinates import Coordinates, count_saturated, mostly_saturated
from learning._gradient.optimiser import Optimiser
from learning._gradient.patience import Patience
from learning._gradient.positions import Positions, read_positions
from learning._learner import Arrays, Learner, Materials, RunSettings
from wyb import SettingError
from wyb._engine import Executor, Weights, derive_seed, real_number, rows_of, whole_number

PASSES = 40
FEWEST_BATCHES = 32  # in a pass, so that a small record still gets enough steps
_TRY_CPU = "; try cpu"
_TABLE_PRIOR = 100.0
_BYTES_PER_PAIR = 64  # in a batch: its index and value, and torch's products and gradients of them
_BYTES_PER_ROW = 96  # in a batch, beside the state: scores, chances, losses and their gradients


@dataclass(frozen=True)
class FitSettings(RunSettings):
    """The budget in games counts each game once for every pass over it."""

    learning_rate: float = 0.02
    table_learning_rate: float = 0.02
    batch_size: int = 8192
    validation: float = 0.1
    """The share of games that are held out."""
    patience: int = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("learning-rate", self.learning_rate, 0, 1e30)
        real_number("table-learning-rate", self.table_learning_rate, 0, 1e30)
        whole_number("batch-size", self.batch_size, 1, 1_000_000)
        real_number("validation", self.validation, 0.001, 0.9)
        whole_number("patience", self.patience, 1, 1000)


class Loss(NamedTuple):
    """Cross-entropy: a tensor to differentiate, or a number that only judges."""

    value: torch.Tensor | float
    saturated: int  # of the positions, to notice divergence
    positions: int


class Fit(Learner):
    Settings = FitSettings
    loss_name = "validation_cross_entropy"

    def __init__(self, materials: Materials, settings: FitSettings) -> None:
        if not materials.records:
            raise SettingError("fit needs recorded games, from `wyb match --record FILE`")
        self.settings, self._device = settings, usable_device(materials.device or "cpu")
        self._inputs, game = materials.start.inputs, materials.start.game
        self._training, self._held_out = read_positions(
            materials.records, game, settings.validation, settings.seed, self._working_bytes
        )
        self.known_openings = self._training.openings | self._held_out.openings
        coordinates = Coordinates(materials, settings.freeze, settings.seed)
        self.calibration = coordinates.calibration
        rates = settings.learning_rate, settings.table_learning_rate
        self._optimiser = Optimiser(coordinates, *rates, _TABLE_PRIOR, str(self._device))
        count = len(self._training.states)
        self._batches = min(count, max(math.ceil(count / settings.batch_size), FEWEST_BATCHES))
        self.default_games = PASSES * self._training.games
        self._step, self._best = 0, coordinates.start
        self._patience = Patience(settings.patience, float(self._validation_loss().value))
        self._order, self._ordered_for = np.arange(count, dtype=np.uint32), -1

    def _working_bytes(self, training: int, held_out: int) -> int:
        rows = min(self.settings.batch_size, max(training // FEWEST_BATCHES + 1, held_out))
        row = _BYTES_PER_PAIR * self._inputs.max_pairs + 8 * self._inputs.game.state_size
        return 4 * training + rows * (row + _BYTES_PER_ROW)

    def loss(self, weights: torch.Tensor, positions: Positions, rows: np.ndarray | slice) -> Loss:
        """`weights` are already divided by the scale."""
        movers = positions.movers[rows].astype(np.int64)
        indices, values = rows_of(self._inputs, positions.states[rows], movers)
        indices += (movers % len(weights))[:, None] * weights.shape[1]
        chosen, values_, chances = (
            torch.from_numpy(each).to(self._device)
            for each in (indices.ravel(), values, (positions.results[rows] + 1) / 2)
        )
        scores = (weights.ravel().index_select(0, chosen).view_as(values_) * values_).sum(dim=1)
        total = torch.nn.functional.binary_cross_entropy_with_logits(
            2 * scores, chances, reduction="sum"
        )
        return Loss(total, count_saturated(scores.detach().cpu().numpy()), len(scores))

    def _validation_loss(self) -> Loss:
        count, size = len(self._held_out.states), self.settings.batch_size
        total, saturated = 0.0, 0
        with torch.no_grad():
            weights = self._optimiser.scaled_weights()
            for first in range(0, count, size):
                loss = self.loss(weights, self._held_out, slice(first, first + size))
                total, saturated = total + float(loss.value), saturated + loss.saturated
        return Loss(total / count, saturated, count)

    def play(self, executor: Executor, games_left: int) -> Loss:
        """A batch's loss, ready to differentiate, or after the last batch the validation loss."""
        number, batch = divmod(self._step, self._batches + 1)
        if batch == self._batches or games_left <= self._training.games / self._batches + 1:
            return self._validation_loss()
        return self.loss(
            self._optimiser.scaled_weights(), self._training, self._rows(number, batch)
        )

    def _rows(self, number: int, batch: int) -> np.ndarray:
        """Of one batch of a pass. The order is made in place, so that there is never a second."""
        order = self._order
        if self._ordered_for != number:
            order.sort()
            np.random.default_rng(derive_seed(self.settings.seed, "pass", number)).shuffle(order)
            self._ordered_for = number
        size, longer = divmod(len(order), self._batches)
        first = batch * size + min(batch, longer)
        return order[first : first + size + (batch < longer)]

    def update(self, experience: Loss, progress: float) -> float | None:
        loss, saturated, positions = experience
        if mostly_saturated(saturated, positions):
            raise self._optimiser.divergence(self._best)
        self._step += 1
        self.games = self._step * self._training.games // (self._batches + 1)
        if isinstance(loss, torch.Tensor):
            self._optimiser.descend(loss, 1 - (1 - progress) / 2**self._patience.halvings)
            return None
        if self._patience.is_gain(loss):
            self._best = self._optimiser.weights()
        self.finished = self._patience.has_run_out
        return loss

    def weights(self) -> Weights:
        return self._best

    def state(self) -> Arrays:
        best = {"best": self._best.model.vectors}
        return self._optimiser.state() | best | self._patience.state(self._step)

    def restore(self, state: Arrays) -> None:
        self._optimiser.restore(state)
        self._step = self._patience.restore(state)
        self._best = self._best.with_vectors(state["best"])


def usable_device(device: str) -> torch.device:
    try:
        probe = torch.ones(2, 2, dtype=torch.float64, device=device)
        (probe @ probe).cpu()
    except (RuntimeError, AssertionError, TypeError, ImportError) as cause:
        reason = str(cause).strip().splitlines()[0][:120]
        raise SettingError(f"torch cannot use the device {device!r} ({reason}){_TRY_CPU}") from None
    return torch.device(device)


def best_device() -> torch.device:
    """Torch also calls a card available when it has no code for it."""
    if torch.cuda.is_available():
        try:
            return usable_device("cuda")
        except SettingError as refusal:
            logging.getLogger("wyb").info("Using the CPU: %s", str(refusal).removesuffix(_TRY_CPU))
    return torch.device("cpu")
