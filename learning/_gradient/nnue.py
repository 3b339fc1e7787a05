"""All that reads a layout, as a torch function: `auto`'s tables, and the NNUE with its SCReLU.

The function has more parameters than the model. All cells share a row for each content, and a
number's values share a ramp, so that what is learned in one place is at once known in all. Those
are folded in when the model is made.
"""

import math
from functools import partial

import numpy as np
import torch

from learning._gradient.batches import Batches
from learning._gradient.samples import Samples
from wyb._engine import Network, Weights, Wiring

_ONE_WINDOWS_SHARE = 0.25  # of a table's step: a weight that is seen in more games moves more
_WINDOW_BITS = 9


def tensor_of(array: np.ndarray, device: torch.device | None) -> torch.Tensor:
    kind = torch.float32 if array.dtype.kind == "f" else torch.int64
    return torch.tensor(np.ascontiguousarray(array), dtype=kind, device=device)


class LayoutModel:
    def __init__(
        self,
        start: Weights,
        usual: Samples,
        width: int,
        rng: np.random.Generator,
        device: torch.device | None = None,
    ) -> None:
        """`usual` are typical positions. `width` is that of an NNUE to add, if there is none."""
        self._start, self._scale, self._device = start, start.scale or 1.0, device
        model, wiring, tensor = start.model, start.inputs.wiring, partial(tensor_of, device=device)
        self._wiring, self._first = wiring, start.inputs.written_size
        shown = wiring.symmetries[:16, wiring.offsets + usual.slots[:500]]
        means = np.bincount(shown.ravel(), minlength=wiring.inputs) * wiring.slots / shown.size
        basis = _basis(wiring)
        self._means, self._zero = tensor(means), tensor(np.zeros(1))
        self._basis = tensor(basis / np.sqrt(np.maximum(means @ basis**2, 1)))

        self._batches = Batches(wiring, means, len(model.vectors) * start.inputs.has_auto)

        first = {}
        if start.inputs.has_auto:
            first["ramps"] = np.zeros((len(model.vectors), basis.shape[1]))
            self.auto_shares = _auto_shares(wiring, usual.slots[:500])
            self._input_weights = tensor(self._first + wiring.input_weights)
            self._windows, self._grid = _window_grid(wiring, self._first, self._scale)
            self._folding = self._batches.folding(self._first, start.inputs.size).to(device)
        if model.network or width:
            network = model.network or _new_nnue(wiring, width, means, rng)
            is_tied = model.network is None or _is_tied(network, wiring)
            self._views = views = wiring.views if is_tied else wiring.views[:1]
            self._differences = self._batches.differences(views).to(device)
            units = network.width // len(self._views)
            first["hidden"] = network.hidden[:, :units]
            first["shared"] = np.zeros((basis.shape[1], units))
            first["bias"] = network.bias[:units] + means @ first["hidden"]
            first["output"] = network.output[:units] / self._scale
        self.parameters = {name: tensor(each).requires_grad_() for name, each in first.items()}

    def with_ramps(self, offsets: torch.Tensor) -> torch.Tensor:
        if "ramps" not in self.parameters or not self._wiring.layout.fields:
            return offsets
        words = slice(self._wiring.cell_inputs, None)
        ramps = self.parameters["ramps"] @ self._basis[words].T
        return offsets.index_add(1, self._input_weights[words], ramps)

    def _layer(self) -> tuple[torch.Tensor, ...]:
        """Inputs are measured from their means, or the commonest would swamp every gradient."""
        hidden = self.parameters["hidden"] + self._basis @ self.parameters["shared"]
        return hidden, self.parameters["bias"] - self._means @ hidden, self.parameters["output"]

    def scores(
        self, weights: torch.Tensor, samples: Samples, rng: np.random.Generator | None
    ) -> torch.Tensor:
        wiring, has_nnue = self._wiring, "hidden" in self.parameters
        turns = np.zeros(samples.rows, np.int64)
        if rng and has_nnue and len(wiring.symmetries) > len(self._views):
            turns = rng.integers(len(wiring.symmetries), size=samples.rows)
        shown, lookups = self._batches.listed(samples, turns)
        parts = []
        if has_nnue:
            hidden, bias, output = self._layer()
            table = self._differences.sums(torch.cat([hidden, bias[None]]))
            sums = shown.sums(table.view(wiring.inputs + 1, -1))
            clipped = torch.nn.functional.hardtanh(sums, 0, 1)
            # Torch differentiates this square in one pass, and a product in three.
            squares = torch.nn.functional.mse_loss(
                clipped, self._zero.expand_as(sums), reduction="none"
            )
            parts.append(squares @ output.repeat(len(self._views)))
        if "ramps" in self.parameters:
            parts.append(lookups.sums(self._folding.sums(weights.ravel())))
        total = sum(parts[1:], parts[0])
        return (
            total
            if wiring.flips
            else total * tensor_of(1.0 - 2 * samples.slots[:, -1], self._device)
        )

    def weights(self, origin: np.ndarray, change: np.ndarray) -> Weights:
        if "ramps" in self.parameters:
            change[:, self._windows] = np.rint(change[:, self._windows] / self._grid) * self._grid
        weights = self._start.with_vectors(origin + change)
        if "hidden" not in self.parameters:
            return weights
        hidden, bias, output = (each.cpu().numpy() for each in self._layer())
        output = output.astype(float) * self._scale
        return weights.with_network(_tied(hidden, bias, output, self._wiring, self._views))


def _auto_shares(wiring: Wiring, slots: np.ndarray) -> np.ndarray:
    """Of a table's step. A weight that a position shows many times over takes smaller ones."""
    shared = wiring.entry_weights[1, wiring.windows.entries(slots)]
    apart = shared + wiring.size * np.arange(len(slots))[:, None]
    keys, counts = np.unique(apart, return_counts=True)
    squares = np.bincount(keys % wiring.size, counts**2, wiring.size) / len(slots)
    shares = 1 / np.sqrt(np.maximum(squares, 1))
    if wiring.stages > 1:
        shares[wiring.all_staged_weights] = shares[wiring.entry_weights[1]]
    shares[wiring.entry_weights[0]] = _ONE_WINDOWS_SHARE
    return shares


def _window_grid(wiring: Wiring, first: int, scale: float) -> tuple[slice, float]:
    """The windows' own weights are most of a file or an export, and fine ones add only size.

    Rounding errors add up among the windows that a symmetry connects.
    """
    used, uses = np.unique(first + wiring.entry_weights[0], return_counts=True)
    exponent = math.frexp(scale / uses.max(initial=1))[1] - _WINDOW_BITS
    return slice(used[0], used[-1] + 1) if used.size else slice(0), 2.0**exponent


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


def _new_nnue(wiring: Wiring, width: int, means: np.ndarray, rng: np.random.Generator) -> Network:
    """It adds nothing yet, so a run begins exactly where its starting weights are."""
    spread = 0.3 / math.sqrt(wiring.slots)
    units = max(width // len(wiring.views), 1)
    hidden = rng.normal(0, spread, (wiring.inputs, units))
    return _tied(hidden, 0.3 - means @ hidden, np.zeros(units), wiring, wiring.views)


def _tied(
    hidden: np.ndarray, bias: np.ndarray, output: np.ndarray, wiring: Wiring, views: np.ndarray
) -> Network:
    """Each unit has a copy for each view, so a position and its images get one score."""
    copies, sizes = len(views), tuple(wiring.layout.slot_sizes)
    seen = np.hstack(list(hidden[views]))
    return Network(seen, np.tile(bias, copies), np.tile(output, copies), sizes)


def _is_tied(network: Network, wiring: Wiring) -> bool:
    own = np.s_[..., : max(network.width // len(wiring.views), 1)]
    hidden, bias, output = (each[own] for each in network.arrays.values())
    return network == _tied(hidden, bias, output, wiring, wiring.views)
