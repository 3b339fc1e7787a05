"""A model as a torch function, and Adam's steps on it.

The function has more parameters than the model. All cells share a row for each content, and a
number's values share a ramp, so that what is learned in one place is at once known in all. Those
are folded in when the model is made.
"""

import math
from functools import cached_property

import numpy as np
import torch

from learning._coordinates import Coordinates
from learning._gradient.pace import trained_weights
from learning._gradient.samples import Samples
from learning._learner import Arrays
from wyb._engine import MAX_TABLE, Inputs, Network, Weights, Wiring

# Multiples of the learning rate. The more games that a weight is seen in, the further it can move.
_NAMED_RATE, _TABLE_RATE, _ONE_WINDOWS_RATE = 20.0, 0.6, 0.06
_TRAINED_RATE = 0.2  # for whatever does not start at zero, which full steps would only shake
_WINDOW_BITS = 9
_DECAY = 1.0  # of the weights of single inputs in the network, so that chance finds fade

LEARNING_RATE, LARGEST_BATCH = 0.002, 1024
_SMALLEST_BATCH, _POSITIONS_PER_ROW = 256, 600
_ENOUGH_FOR_64 = 400_000


def usual_width(inputs: Inputs, positions: float) -> int:
    """For a run that will see so many positions. A narrow network learns more from few."""
    return 64 if positions >= _ENOUGH_FOR_64 and 64 * inputs.wiring.inputs <= MAX_TABLE else 32


def usual_batch(positions: float) -> int:
    """Small enough that a short run still takes many steps."""
    return int(np.clip(positions / _POSITIONS_PER_ROW, _SMALLEST_BATCH, LARGEST_BATCH))


class Trainer:
    def __init__(
        self, coordinates: Coordinates, width: int, usual: Samples, seed: int, device: str = "cpu"
    ) -> None:
        """`usual` are typical positions. `width` is that of a network to add, if there is none."""
        self._start, self._scale, self._device = coordinates.start, coordinates.scale, device
        model = self._start.model
        self._inputs, self._wiring = model.inputs, model.inputs.wiring
        wiring, tensor = self._wiring, self._tensor
        self._symmetries = wiring.symmetries
        shown = self._symmetries[:16, wiring.offsets + usual.slots[:500]]
        means = np.bincount(shown.ravel(), minlength=wiring.inputs) * wiring.slots / shown.size
        basis = _basis(wiring)
        self._means, self._basis = (
            tensor(means),
            tensor(basis / np.sqrt(np.maximum(means @ basis**2, 1))),
        )
        self._steps = coordinates.steps / self._scale * self._rates(usual)
        for trained in trained_weights(self._start).values():
            self._steps[trained] *= _TRAINED_RATE
        self._linear_start, self._linear_steps = (
            tensor(model.vectors / self._scale),
            tensor(self._steps),
        )
        self._input_weights = tensor(self._inputs.written_size + wiring.input_weights)
        self._entry_weights = tensor(self._inputs.written_size + wiring.entry_weights)
        counted = np.eye(wiring.kinds)[wiring.value_of[: wiring.cell_inputs]]
        self._counted = tensor(np.pad(counted, ((0, wiring.inputs - wiring.cell_inputs), (0, 0))))

        start = {"linear": np.zeros(model.vectors.shape)}
        if self._inputs.has_auto:
            start["ramps"] = np.zeros((len(model.vectors), basis.shape[1]))
        if model.network or width:
            network = model.network or _new_network(wiring, width, means, seed)
            self._views = (
                wiring.views
                if model.network is None or _is_tied(network, wiring)
                else wiring.views[:1]
            )
            units = network.width // len(self._views)
            hidden = network.hidden[:, :units]
            start |= {
                "hidden": hidden,
                "shared": np.zeros((basis.shape[1], units)),
                "bias": network.bias[:units] + means @ hidden,
                "output": network.output[:units] / self._scale,
            }
        self._parameters = {name: tensor(each).requires_grad_() for name, each in start.items()}
        shares = dict.fromkeys(("hidden", "shared", "bias", "output"), _TRAINED_RATE)
        groups = [
            {
                "params": [each],
                "share": shares.get(name, 1.0) if model.network else 1.0,
                "weight_decay": _DECAY * (name == "hidden"),
            }
            for name, each in self._parameters.items()
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.995), eps=1e-6, fused=True)
        everything = torch.stack([each.sum() for each in self._parameters.values()])
        self._descend(0 * everything.sum(), 0.0)  # so that Adam has its state from the start

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        kind = torch.float32 if array.dtype.kind == "f" else torch.int64
        return torch.tensor(np.ascontiguousarray(array), dtype=kind, device=self._device)

    def _rates(self, usual: Samples) -> np.ndarray:
        """A weight that a position shows many times over takes smaller steps."""
        inputs, wiring = self._inputs, self._wiring
        rates = np.full(inputs.size, _TABLE_RATE)
        if inputs.has_auto:
            shared = wiring.entry_weights[1, wiring.windows.entries(usual.slots[:500])]
            keys, counts = np.unique(
                shared + wiring.size * np.arange(len(shared))[:, None], return_counts=True
            )
            squares = np.bincount(keys % wiring.size, counts**2, wiring.size) / len(shared)
            own = rates[inputs.written_size :]
            own /= np.sqrt(np.maximum(squares, 1))
            if wiring.stages > 1:
                own[wiring.all_staged_weights] = own[wiring.entry_weights[1]]
            own[wiring.entry_weights[0]] = _ONE_WINDOWS_RATE
        rates[inputs.named_indices] = _NAMED_RATE
        return rates

    @cached_property
    def _window_grid(self) -> tuple[slice, float]:
        """The windows' own weights are most of a file or an export, and fine ones add only size.

        Rounding errors add up among the windows that a symmetry connects.
        """
        own = self._inputs.written_size + self._wiring.entry_weights[0]
        used, uses = np.unique(own, return_counts=True)
        exponent = math.frexp(self._scale / uses.max(initial=1))[1] - _WINDOW_BITS
        return slice(used[0], used[-1] + 1) if own.size else slice(0), 2.0**exponent

    def _weights(self) -> torch.Tensor:
        """Over the scale."""
        return self._linear_start + self._linear_steps * self._offsets()

    def _offsets(self) -> torch.Tensor:
        offsets = self._parameters["linear"]
        if not self._inputs.has_auto:
            return offsets
        words = slice(self._wiring.cell_inputs, None)
        ramps = self._parameters["ramps"] @ self._basis[words].T
        return offsets.index_add(1, self._input_weights[words], ramps)

    def _layer(self) -> tuple[torch.Tensor, ...]:
        """Inputs are measured from their means, or the commonest would swamp every gradient."""
        hidden = self._parameters["hidden"] + self._basis @ self._parameters["shared"]
        bias, copies = self._parameters["bias"] - self._means @ hidden, len(self._views)
        seen = hidden.index_select(0, self._on_device(self._views.T.ravel())).view(len(hidden), -1)
        return seen, bias.repeat(copies), self._parameters["output"].repeat(copies)

    def scores(self, samples: Samples, rng: np.random.Generator | None = None) -> torch.Tensor:
        """From each mover's view, over the scale. With `rng`, each is seen in any symmetry."""
        wiring, weights = self._wiring, self._weights()
        sides = samples.sides.astype(np.int64) % len(weights)
        inputs = wiring.offsets + samples.slots
        if rng and "hidden" in self._parameters and len(self._symmetries) > len(self._views):
            turns = rng.integers(len(self._symmetries), size=(samples.rows, 1))
            inputs = self._symmetries.take(turns * wiring.inputs + inputs)
        shown = torch.zeros(samples.rows, wiring.inputs, device=self._device)
        shown.scatter_(1, self._on_device(inputs).long(), 1.0)

        learned = torch.zeros(samples.rows, device=self._device)
        if "hidden" in self._parameters:
            hidden, bias, output = self._layer()
            active = torch.nn.functional.hardtanh(torch.addmm(bias, shown, hidden), 0, 1)
            learned = active * active @ output
        if self._inputs.has_auto:
            counts = weights[:, self._inputs.written_size :][:, : wiring.kinds]
            by_input = _columns(weights, self._input_weights) + counts @ self._counted.T
            by_entry = torch.add(*(_columns(weights, each) for each in self._entry_weights))
            learned = (
                learned + (shown @ by_input.T).gather(1, self._on_device(sides[:, None]))[:, 0]
            )
            entries = wiring.windows.entries(samples.slots)
            staged = wiring.staged_weights(wiring.stage_of(samples.slots), entries)
            learned = learned + self._picked(by_entry, sides, entries).sum(0)
            learned = learned + self._picked(
                weights[:, self._inputs.written_size :], sides, staged
            ).sum(0)
        signs = wiring.signs(samples.slots, samples.slots[:, -1]).astype(np.float32)
        written = self._picked(weights, sides, samples.indices) * self._on_device(samples.values.T)
        return learned * self._on_device(signs) + written.sum(0)

    def _picked(self, table: torch.Tensor, sides: np.ndarray, indices: np.ndarray) -> torch.Tensor:
        """`table[side, index]`, with a column for each position."""
        flat = (indices.T + sides * table.shape[1]).ravel()
        return table.ravel().index_select(0, self._on_device(flat)).view(indices.T.shape)

    def _on_device(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def loss(self, samples: Samples, rng: np.random.Generator | None = None) -> torch.Tensor:
        """Cross-entropy, where the mover's chance is (1 + tanh(score / scale)) / 2."""
        chances = self._on_device((samples.targets + 1) / 2)
        return torch.nn.functional.binary_cross_entropy_with_logits(
            2 * self.scores(samples, rng), chances
        )

    def step(self, samples: Samples, rate: float, rng: np.random.Generator) -> None:
        self._descend(self.loss(samples, rng), rate)

    def _descend(self, loss: torch.Tensor, rate: float) -> None:
        self._adam.zero_grad()
        loss.backward()
        for group in self._adam.param_groups:
            group["lr"] = rate * group["share"]
        self._adam.step()

    @torch.no_grad()
    def weights(self) -> Weights:
        """Raises WeightsError if they have overflowed."""
        change = self._offsets().cpu().numpy() * self._steps * self._scale
        if self._inputs.has_auto:
            span, grid = self._window_grid
            change[:, span] = np.rint(change[:, span] / grid) * grid
        weights = self._start.with_vectors(self._start.model.vectors + change)
        if "hidden" not in self._parameters:
            return weights
        hidden, bias, output = (each.detach().cpu().numpy() for each in self._layer())
        sizes = tuple(self._wiring.layout.slot_sizes)
        return weights.with_network(
            Network(hidden, bias, output.astype(float) * self._scale, sizes)
        )

    def _tensors(self) -> dict[str, torch.Tensor]:
        return {
            f"{name}.{part}": tensor.detach()
            for name, parameter in self._parameters.items()
            for part, tensor in {"value": parameter, **self._adam.state[parameter]}.items()
        }

    def state(self) -> Arrays:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self._tensors().items()}

    def restore(self, state: Arrays) -> None:
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.from_numpy(state[name]))


def _columns(table: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
    """`table[:, indices]`, by the one kind of indexing whose gradient is quick."""
    return torch.stack([row.index_select(0, indices) for row in table])


def _basis(wiring: Wiring) -> np.ndarray:
    """A column for each thing that inputs share."""
    columns: dict[object, np.ndarray] = {}

    def share(key: object, inputs: int | slice, amounts: float | np.ndarray = 1.0) -> None:
        columns.setdefault(key, np.zeros(wiring.inputs))[inputs] = amounts

    for content in range(wiring.kinds):
        share(content, slice(content, wiring.cell_inputs, wiring.kinds))
    for field, first in zip(
        wiring.layout.fields, wiring.offsets[wiring.layout.cells :], strict=False
    ):
        values, inputs = np.arange(field.values), slice(first, first + field.values)
        if field.kind == "number":
            share((field.word, "ramp"), inputs, np.linspace(-2, 2, field.values))
            for peak in range(0, field.values, 8):
                share((field.word, "near", peak), inputs, np.maximum(1 - abs(values - peak) / 8, 0))
        elif field.kind == "bit":
            share((field.word, "set"), first + 1)
        else:
            for value in values.tolist():
                share(("symbol", field.low + value), first + value)
    return np.array(list(columns.values())).reshape(-1, wiring.inputs).T


def _new_network(wiring: Wiring, width: int, means: np.ndarray, seed: int) -> Network:
    """It adds nothing yet, so a run begins exactly where its starting weights are."""
    spread = 0.3 / math.sqrt(wiring.slots)
    units = width // len(wiring.views)
    hidden = np.random.default_rng(seed).normal(0, spread, (wiring.inputs, units))
    return _tied(hidden, 0.3 - means @ hidden, np.zeros(units), wiring)


def _tied(hidden: np.ndarray, bias: np.ndarray, output: np.ndarray, wiring: Wiring) -> Network:
    """Each unit has a copy for each view, so a position and its images get one score."""
    copies, sizes = len(wiring.views), tuple(wiring.layout.slot_sizes)
    seen = np.hstack(list(hidden[wiring.views]))
    return Network(seen, np.tile(bias, copies), np.tile(output, copies), sizes)


def _is_tied(network: Network, wiring: Wiring) -> bool:
    own = np.s_[..., : max(network.width // len(wiring.views), 1)]
    return network == _tied(network.hidden[own], network.bias[own], network.output[own], wiring)
