"""The torch optimisers behind every learner that has a gradient."""

import numpy as np
import torch

from learning._coordinates import Coordinates
from learning._learner import Arrays, Divergence
from wyb._engine import Weights

_FINAL_RATE = 0.02  # of the first: the steps shrink in a straight line to this
_USUAL_PAIRS = 20
_MOMENTS = ("exp_avg", "exp_avg_sq"), ("sum",)  # what torch keeps for Adam, and for Adagrad


class Optimiser:
    """Adam for the named weights, and Adagrad for tables.

    Adam would move a pattern that was seen once as far as one that is seen in every game.
    Adagrad's steps follow the evidence, and shrink for each entry as that piles up.
    """

    def __init__(
        self,
        coordinates: Coordinates,
        learning_rate: float,
        table_learning_rate: float,
        table_prior: float,
        device: str = "cpu",
    ) -> None:
        self.coordinates = coordinates
        inputs = coordinates.start.inputs
        self._named = inputs.named_indices
        self._tables: np.ndarray | slice = slice(len(inputs.base.names), inputs.base_size)
        if inputs.has_auto:  # so many of its entries move at once that each must move less
            self._tables = np.setdiff1d(np.arange(inputs.size), self._named)
            table_learning_rate *= min(1, _USUAL_PAIRS / inputs.max_pairs)
        self._device, self._rates = device, (learning_rate, table_learning_rate)
        self._starts = self._split(coordinates.start.model.vectors / coordinates.scale)
        self._steps = self._split(coordinates.steps / coordinates.scale)
        self._parameters = [torch.zeros_like(part, requires_grad=True) for part in self._starts]
        named, tables = self._parameters
        self._optimisers = [
            torch.optim.Adam([named], betas=(0.8, 0.99)),
            torch.optim.Adagrad([tables], initial_accumulator_value=table_prior),
        ][: 1 + bool(inputs.tables)]

    def step(
        self, gradient: np.ndarray, progress: float, held_back: np.ndarray | None = None
    ) -> None:
        """Go down `gradient`, which is of the loss with respect to weights / scale.

        Each weight forgoes the part of its step that `held_back` gives.
        """
        for parameter, steps, part in zip(
            self._parameters, self._steps, self._split(gradient), strict=True
        ):
            parameter.grad = part * steps
        if held_back is None:
            self._apply(progress)
            return
        before = [parameter.detach().clone() for parameter in self._parameters]
        self._apply(progress)
        for parameter, old, part in zip(
            self._parameters, before, self._split(held_back), strict=True
        ):
            parameter.detach().sub_((parameter.detach() - old) * part)

    def scaled_weights(self) -> torch.Tensor:
        """Weights / scale, as a function of the offsets that autograd can differentiate."""
        named, tables = (
            start + parameter * steps
            for start, parameter, steps in zip(
                self._starts, self._parameters, self._steps, strict=True
            )
        )
        first = len(self.coordinates.start.inputs.base.names)
        return torch.cat([named[:, :first], tables, named[:, first:]], dim=1)

    def descend(self, loss: torch.Tensor, progress: float) -> None:
        """Go down the gradient of a loss that was computed from `scaled_weights`."""
        for parameter in self._parameters:
            parameter.grad = None
        loss.backward()
        self._apply(progress)

    def _apply(self, progress: float) -> None:
        for optimiser, rate in zip(self._optimisers, self._rates, strict=False):
            optimiser.param_groups[0]["lr"] = rate * (1 - (1 - _FINAL_RATE) * progress)
            optimiser.step()

    def _split(self, vectors: np.ndarray) -> list[torch.Tensor]:
        parts = vectors[:, self._named], vectors[:, self._tables]
        return [torch.from_numpy(np.ascontiguousarray(part)).to(self._device) for part in parts]

    def weights(self) -> Weights:
        """Raises WeightsError if they have overflowed."""
        offsets = np.empty(self.coordinates.steps.shape)
        offsets[:, self._named], offsets[:, self._tables] = (
            parameter.detach().cpu().numpy() for parameter in self._parameters
        )
        with np.errstate(over="ignore", invalid="ignore"):
            return self.coordinates.weights_at(offsets)

    def divergence(self, last_good: Weights) -> Divergence:
        """Blames the rate that is out of proportion."""
        named, tables = self._rates
        if last_good.inputs.tables and tables > 10 * named:
            return Divergence("table-learning-rate", tables, last_good)
        return Divergence("learning-rate", named, last_good)

    def state(self) -> Arrays:
        state = {}
        for number, optimiser in enumerate(self._optimisers):
            parameter = self._parameters[number]
            for key, value in {"offsets": parameter, **optimiser.state[parameter]}.items():
                state[f"optimiser{number}.{key}"] = value.detach().cpu().numpy()
        return state

    def restore(self, state: Arrays) -> None:
        for number, optimiser in enumerate(self._optimisers):
            prefix = f"optimiser{number}."
            own = {
                key.removeprefix(prefix): torch.tensor(value)
                for key, value in state.items()
                if key.startswith(prefix)
            }
            parameter = self._parameters[number]
            parameter.detach().copy_(own.pop("offsets"))
            wanted = {"step": ()} | dict.fromkeys(_MOMENTS[number], parameter.shape)
            if own and {key: value.shape for key, value in own.items()} != wanted:
                raise ValueError("the optimiser's state is not for these weights")
            optimiser.load_state_dict(optimiser.state_dict() | {"state": {0: own} if own else {}})
