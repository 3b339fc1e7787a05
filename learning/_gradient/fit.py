"""Logistic fitting (Texel tuning): predict each recorded game's result from its positions.

The mover's chance is sigmoid(2 x score / scale), which is (1 + tanh(score / scale)) / 2, so fitted
weights mean what the other learners' do. The held-out games check the weights four times in each
pass, since an NNUE can learn a small record by heart in one. A check with no gain halves the step,
`patience` of them in a row end the run, and the best check's weights are the result.
"""

import logging
import math
from typing import Any

import numpy as np
import torch

from learning._coordinates import count_saturated, mostly_saturated
from learning._gradient.nnue import LayoutModel
from learning._gradient.positions import Positions, check_memory, read_positions
from learning._gradient.recipe import usual_batch, usual_width
from learning._gradient.samples import Samples, samples_of
from learning._gradient.trainer import Rates, Trainer, written_rates
from learning._learner import Arrays, Learner, Materials, annealed
from learning._options import FitOptions
from wyb import SettingError
from wyb._engine import Executor

_PASSES, _USUAL_PASSES, _CHECKS_A_PASS = 40, 4, 4
_FEWEST_BATCHES = 32  # in a pass, so that a small record still gets enough steps
_NNUE_RATE, _WRITTEN_RATE, _TABLE_PRIOR = 0.002, 0.02, 10.0
_BYTES_PER_PAIR = 64  # in a batch: its index and value, and torch's products and gradients of them
_TRY_CPU = "; try cpu"


class Fit(Learner):
    """The budget in games counts each game once for every pass over it."""

    options: FitOptions
    loss_name = "validation_cross_entropy"
    saved = ("steps", "spent", "best_loss", "misses", "halvings")

    def __init__(self, materials: Materials) -> None:
        options, inputs = materials.options, materials.start.inputs
        if not options.records:
            raise SettingError("fit needs labelled positions, or games from `wyb match --record`")
        device = usable_device(options.device or (best_device() if inputs.layout else "cpu"))
        self._training, self._held_out = read_positions(
            options.records,
            inputs.game,
            options.validation,
            options.seed,
            options.trace_decay,
            bool(inputs.layout),
        )
        super().__init__(materials)
        self.known_openings = self._training.openings | self._held_out.openings
        self.default_games = _PASSES * self._training.games

        count = len(self._training.states)
        self._batch = options.batch_size or usual_batch(_USUAL_PASSES * count)
        self._batch = min(self._batch, math.ceil(count / _FEWEST_BATCHES))
        self._batches_a_check = math.ceil(count / self._batch / _CHECKS_A_PASS)
        self._games_a_step = self._training.games / _CHECKS_A_PASS / (self._batches_a_check + 1)
        row = _BYTES_PER_PAIR * inputs.max_pairs + 8 * inputs.game.state_size
        check_memory(self._training.bytes + self._held_out.bytes, self._batch * row)

        rate, layout = options.learning_rate, None
        if inputs.layout:
            rates, rng = Rates(_NNUE_RATE if rate is None else rate), self.rng("network")
            width = materials.width_for(usual_width(inputs, count / _USUAL_PASSES))
            layout = LayoutModel(self.weights, self._draw(500, rng), width, rng, device)
        else:
            rate, prior = _WRITTEN_RATE if rate is None else rate, _TABLE_PRIOR / self._batch
            rates = written_rates(rate, options.table_learning_rate, prior)
        self._trainer = Trainer(self.coordinates, rates, materials.paced_rates, layout, device)
        self.steps, self.spent, self.misses, self.halvings = 0, 0.0, 0, 0
        self.best_loss, self._best = self._validation_loss(), self._trainer.state()

    def _samples(self, positions: Positions, rows: np.ndarray | slice) -> Samples:
        movers = positions.movers[rows].astype(np.int64)
        results = positions.results[rows] * (1 - 2 * movers)
        return samples_of(self.weights.inputs, positions.states[rows], movers, results)

    def _draw(self, count: int, rng: np.random.Generator) -> Samples:
        return self._samples(self._training, rng.integers(len(self._training.states), size=count))

    @torch.no_grad()
    def _validation_loss(self) -> float:
        count, total, saturated = len(self._held_out.states), 0.0, 0
        for first in range(0, count, self._batch):
            samples = self._samples(self._held_out, np.s_[first : first + self._batch])
            scores = self._trainer.scores(samples)
            total += float(self._trainer.loss(scores, samples)) * samples.rows
            saturated += count_saturated(scores.tanh().cpu().numpy())
        is_astray = total / count > math.log(2)  # for one-sided games, certainty is right
        if not math.isfinite(total) or (is_astray and mostly_saturated(saturated, count)):
            raise self._trainer.divergence()
        return total / count

    def play(self, executor: Executor, games_left: int) -> Samples | float:
        """The next batch, or the held-out loss if a check is due."""
        is_due = self.steps % (self._batches_a_check + 1) == self._batches_a_check
        if is_due or games_left <= self._games_a_step + 1:
            return self._validation_loss()
        return self._draw(self._batch, self.rng("batch", self.steps))

    def update(self, experience: Samples | float, progress: float) -> float | None:
        self.steps, self.spent = self.steps + 1, self.spent + self._games_a_step
        self.games = int(self.spent)
        if isinstance(experience, Samples):
            share = annealed(progress) * 0.5**self.halvings
            self._trainer.step(experience, share, self.rng("symmetry", self.steps))
            return None
        if experience < self.best_loss:
            self.best_loss, self.misses = experience, 0
            self._best, self.weights = self._trainer.state(), self._trainer.weights()
        else:
            self.misses, self.halvings = self.misses + 1, self.halvings + 1
        self.finished = self.misses >= self.options.patience
        return experience

    def state(self) -> Arrays:
        best = {f"best.{name}": array for name, array in self._best.items()}
        return super().state() | self._trainer.state() | best

    def restore(self, state: Arrays) -> None:
        at_the_start = self.best_loss
        super().restore(state)
        self._best = {name: state[f"best.{name}"] for name in self._best}
        if self.best_loss < at_the_start:
            self._trainer.restore(self._best)
            self.weights = self._trainer.weights()
        self._trainer.restore(state)


def usable_device(device: Any) -> torch.device:
    try:
        probe = torch.ones(2, 2, device=device)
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
