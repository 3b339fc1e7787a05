"""The torch optimisers behind every learner that has a gradient."""

import numpy as np
import torch

from learning._coordinates import Coordinates
from learning._learner import State
from wyb._weights.weights import Weights

_FINAL_RATE = 0.02  # of the first: the steps shrink in a straight line to this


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
        space, rows = coordinates.start._space, len(coordinates.steps)
        self._named = space.named_indices
        self._tables = slice(len(space.base.names), space.base_size)
        named, tables = (
            torch.zeros(rows, size, dtype=torch.float64, device=device)
            for size in (len(self._named), space.size - len(self._named))
        )
        self._rates = learning_rate, table_learning_rate
        self._parameters = named, tables
        self._optimisers = [
            torch.optim.Adam([named], betas=(0.8, 0.99)),
            torch.optim.Adagrad([tables], initial_accumulator_value=table_prior),
        ][: 1 + bool(space.tables)]

    def step(self, gradient: np.ndarray, progress: float) -> None:
        """Go down `gradient`, which is of the loss with respect to weights / scale."""
        by_offset = gradient * self.coordinates.steps
        by_offset /= self.coordinates.scale
        parts = by_offset[:, self._named], by_offset[:, self._tables]
        for optimiser, parameter, part, rate in zip(
            self._optimisers, self._parameters, parts, self._rates, strict=False
        ):
            parameter.grad = torch.from_numpy(np.ascontiguousarray(part)).to(parameter.device)
            optimiser.param_groups[0]["lr"] = rate * (1 - (1 - _FINAL_RATE) * progress)
            optimiser.step()

    def weights(self) -> Weights:
        """Raises WeightsError if they have overflowed."""
        offsets = np.empty(self.coordinates.steps.shape)
        offsets[:, self._named], offsets[:, self._tables] = (
            parameter.cpu().numpy() for parameter in self._parameters
        )
        with np.errstate(over="ignore", invalid="ignore"):
            return self.coordinates.weights_at(offsets)

    def state(self) -> State:
        state = {}
        for number, optimiser in enumerate(self._optimisers):
            parameter = self._parameters[number]
            for key, value in {"offsets": parameter, **optimiser.state[parameter]}.items():
                state[f"optimiser{number}.{key}"] = value.cpu().numpy()
        return state

    def restore(self, state: State) -> None:
        for number, optimiser in enumerate(self._optimisers):
            prefix = f"optimiser{number}."
            own = {
                key.removeprefix(prefix): torch.tensor(value)
                for key, value in state.items()
                if key.startswith(prefix)
            }
            self._parameters[number].copy_(own.pop("offsets"))
            optimiser.load_state_dict(optimiser.state_dict() | {"state": {0: own} if own else {}})
