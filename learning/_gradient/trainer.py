"""A model as a torch function, and Adam's steps on it. Every gradient learner uses this."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.optim.adamw import adamw

from learning._coordinates import Coordinates
from learning._gradient.nnue import LayoutModel, tensor_of
from learning._gradient.samples import Samples
from learning._gradient.sparse import Bags
from learning._learner import Arrays, Divergence
from wyb import WeightsError
from wyb._engine import Weights

_TRAINED_PACE = 0.2  # near the best weights each game pulls its own way, and full steps add noise
_LUCK, _FULL_AGREEMENT = 2.0, 0.2
_TABLE_SHARE = 0.4  # of `--table-learning-rate`
_DECAY = 0.1  # of the weights of single inputs in the NNUE, so that chance finds fade
_EPSILON = 1e-6
_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.995, "amsgrad": False, "maximize": False}


class Rates(NamedTuple):
    """The first steps. By default they are those for `auto` and an NNUE."""

    adam: float
    named: float = 20.0  # times Adam's
    tables: float = 0.5
    table_prior: float = 0.0
    """An entry whose gradients stay below this moves in proportion, as befits a rare pattern."""
    table_option: str = "learning_rate"


def written_rates(named: float, tables: float, table_prior: float) -> Rates:
    adam = max(named, tables) or 1.0
    shares = named / adam, _TABLE_SHARE * tables / adam
    return Rates(adam, *shares, table_prior, "table_learning_rate")


def _paces(start: Weights, named: bool, tables: bool) -> np.ndarray:
    """For each weight, if its kind is paced. Zero is untrained, and a table counts as one."""
    vectors = start.model.vectors
    is_trained = (vectors != 0) & named
    for span in start.inputs.table_slices.values():
        is_trained[:, span] = tables and vectors[:, span].any()
    return np.where(is_trained, _TRAINED_PACE, 1.0)


class Trainer:
    def __init__(
        self,
        coordinates: Coordinates,
        rates: Rates,
        paced: Collection[str],
        layout: LayoutModel | None = None,
        device: torch.device | None = None,
    ) -> None:
        """Weights that start trained take smaller steps, if their rate's option is `paced`."""
        self._start, self._scale, self._device = coordinates.start, coordinates.scale, device
        self._rates, self._layout = rates, layout
        model, inputs = self._start.model, self._start.inputs
        shares, priors = (np.full(inputs.size, each) for each in (rates.tables, rates.table_prior))
        if layout and inputs.has_auto:
            shares[inputs.written_size :] *= layout.auto_shares
        shares[inputs.named_indices], priors[inputs.named_indices] = rates.named, 0
        paces = _paces(self._start, "learning_rate" in paced, rates.table_option in paced)
        shares, self._paced = shares * paces, torch.from_numpy(paces < 1)
        # To shrink a weight's gradient is to raise Adam's epsilon for it alone.
        self._damping = tensor_of(_EPSILON / (_EPSILON + priors * shares), device)
        self._origin, self._steps = model.vectors, coordinates.steps / self._scale * shares
        self._linear_start = tensor_of(self._origin / self._scale, device)
        self._linear_steps = tensor_of(self._steps, device)
        self._linear = torch.zeros_like(self._linear_steps, requires_grad=True)

        self._parameters = {"linear": self._linear} | (layout.parameters if layout else {})
        nnue_pace = _TRAINED_PACE if model.network and "learning_rate" in paced else 1.0
        self._frozen_network = model.network if coordinates.is_network_frozen else None
        nnue_pace *= not self._frozen_network
        self._groups: dict[tuple[float, float], list[str]] = {}  # by first rate and weight decay
        self._moments = {}
        for name, each in self._parameters.items():
            rate = rates.adam * (1.0 if name in ("linear", "ramps") else nnue_pace)
            self._groups.setdefault((rate, _DECAY * (name == "hidden")), []).append(name)
            self._moments[name] = {
                part: torch.zeros_like(each) for part in ("exp_avg", "exp_avg_sq")
            }
            self._moments[name]["step"] = each.new_zeros(())

    def _offsets(self) -> torch.Tensor:
        return self._layout.with_ramps(self._linear) if self._layout else self._linear

    def scores(self, samples: Samples, rng: np.random.Generator | None = None) -> torch.Tensor:
        """From each mover's view, over the scale. With `rng`, each is seen in any symmetry."""
        weights = self._linear_start + self._linear_steps * self._offsets()
        if self._layout and not samples.values.size:
            return self._layout.scores(weights, samples, rng)
        firsts = samples.sides.astype(np.int32) % len(weights) * weights.shape[1]
        written = Bags.of(samples.indices + firsts[:, None], samples.values).sums(weights.ravel())
        return self._layout.scores(weights, samples, rng) + written if self._layout else written

    def loss(self, scores: torch.Tensor, samples: Samples) -> torch.Tensor:
        """Cross-entropy, where the mover's chance is (1 + tanh(score / scale)) / 2."""
        chances = torch.from_numpy((samples.targets + 1) / 2).to(self._device)
        return torch.nn.functional.binary_cross_entropy_with_logits(2 * scores, chances)

    def step(self, samples: Samples, share: float, rng: np.random.Generator) -> None:
        """Take this `share` of a first step towards the samples' targets."""
        loss = self.loss(self.scores(samples, rng), samples)
        parameters = [*self._parameters.values()]
        self._descend(torch.autograd.grad(loss, parameters, materialize_grads=True), share)

    def follow(self, gradient: np.ndarray, share: float) -> None:
        """The same, down a gradient by the flattened weights / scale."""
        before = self._linear.detach().clone()
        self._descend([tensor_of(gradient.reshape(self._steps.shape) * self._steps, None)], share)
        if (pace := self._agreement()) > _TRAINED_PACE:
            now = self._linear.detach()
            now += (now - before) * self._paced * (pace / _TRAINED_PACE - 1)

    def _agreement(self) -> float:
        """From 0 to 1: how far the latest gradients of the paced weights point one way."""
        means, squares, steps = (each.numpy() for each in self._moments["linear"].values())
        paced, first, second = self._paced.numpy(), _ADAM["beta1"], _ADAM["beta2"]
        if not (energy := float(squares[paced].sum(dtype=float)) / (1 - second ** int(steps))):
            return 0.0
        left = first ** int(steps)
        signal = float(np.square(means[paced], dtype=float).sum()) / (1 - left) ** 2 / energy
        by_chance = (1 - first) * (1 + left) / (1 + first) / (1 - left)
        return min(round((signal - _LUCK * by_chance) / _FULL_AGREEMENT, 2), 1.0)

    @torch.no_grad()
    def _descend(self, gradients: Sequence[torch.Tensor], share: float) -> None:
        """By the function, since the class `AdamW` spends a second importing torch's compiler."""
        slopes = dict(zip(self._parameters, gradients, strict=True))
        slopes["linear"] = slopes["linear"] * self._damping
        torch.set_flush_denormal(
            True
        )  # a rare pattern's momentum fades into them, and they are slow
        for (rate, decay), names in self._groups.items():
            rows = (
                (self._parameters[n], slopes[n].contiguous(), *self._moments[n].values())
                for n in names
            )
            values, grads, means, squares, steps = map(list, zip(*rows, strict=True))
            rates: Any = {"lr": share * rate, "weight_decay": decay, "eps": _EPSILON}
            adamw(values, grads, means, squares, [], steps, fused=True, **rates, **_ADAM)
        torch.set_flush_denormal(False)

    @torch.no_grad()
    @np.errstate(over="ignore", invalid="ignore")
    def weights(self) -> Weights:
        change = self._offsets().cpu().numpy() * self._steps * self._scale
        try:
            if self._layout:
                learned = self._layout.weights(self._origin, change)
                return learned.with_network(self._frozen_network or learned.model.network)
            return self._start.with_vectors(self._origin + change)
        except WeightsError:
            raise self.divergence() from None

    def divergence(self) -> Divergence:
        """Blames the rate that is out of proportion."""
        is_tables = self._start.inputs.tables and self._rates.tables > 4 * self._rates.named
        return Divergence(self._rates.table_option if is_tables else "learning_rate")

    def _tensors(self) -> dict[str, torch.Tensor]:
        return {
            f"{name}.{part}": tensor.detach()
            for name, parameter in self._parameters.items()
            for part, tensor in {"value": parameter, **self._moments[name]}.items()
        }

    def state(self) -> Arrays:
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in self._tensors().items()}
        return tensors | {"origin": self._origin}

    def restore(self, state: Arrays) -> None:
        self._origin = state["origin"]
        self._linear_start = tensor_of(self._origin / self._scale, self._device)
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.from_numpy(state[name]))
