"""All that reads a layout, as a torch function: `auto`'s tables, and the NNUE with its SCReLU.

The function has more parameters than the model. All cells share a row for each content, and a
number's values share a ramp, so that what is learned in one place is at once known in all. Those
are folded in when the model is made.
"""

import math
from functools import partial

import numpy as np
import torch

from learning._gradient.samples import Samples
from wyb._engine import MAX_TABLE, Inputs, Network, Weights, Wiring

_ONE_WINDOWS_SHARE = 0.1  # of a table's step: the more games a weight is seen in, the more it moves
_WINDOW_BITS = 9
_ENOUGH_FOR_64 = 400_000


def usual_width(inputs: Inputs, positions: float) -> int:
    """For a run that will see so many positions. A narrow network learns more from few."""
    return 64 if positions >= _ENOUGH_FOR_64 and 64 * inputs.wiring.inputs <= MAX_TABLE else 32


def tensor_of(array: np.ndarray, device: torch.device | None) -> torch.Tensor:
    kind = torch.float32 if array.dtype.kind == "f" else torch.int64
    return torch.tensor(np.ascontiguousarray(array), dtype=kind, device=device)


def picked(table: torch.Tensor, sides: np.ndarray, indices: np.ndarray) -> torch.Tensor:
    """`table[side, index]`, with a column for each position. Both sides may share one row."""
    flat = torch.from_numpy(indices.T + sides.astype(np.int64) % len(table) * table.shape[1])
    return table.ravel().index_select(0, flat.ravel().to(table.device)).view(flat.shape)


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
        self._means = tensor(means)
        self._basis = tensor(basis / np.sqrt(np.maximum(means @ basis**2, 1)))

        first = {}
        if start.inputs.has_auto:
            first["ramps"] = np.zeros((len(model.vectors), basis.shape[1]))
            self.auto_shares = _auto_shares(wiring, usual.slots[:500])
            self._input_weights = tensor(self._first + wiring.input_weights)
            self._entry_weights = tensor(self._first + wiring.entry_weights)
            self._windows, self._grid = _window_grid(wiring, self._first, self._scale)
            counted = np.zeros((wiring.inputs, wiring.kinds))
            counted[np.arange(wiring.cell_inputs), wiring.value_of[: wiring.cell_inputs]] = 1
            self._counted = tensor(counted)
        if model.network or width:
            network = model.network or _new_nnue(wiring, width, means, rng)
            is_tied = model.network is None or _is_tied(network, wiring)
            self._views = tensor(wiring.views if is_tied else wiring.views[:1])
            units = network.width // len(self._views)
            first["hidden"] = network.hidden[:, :units]
            first["shared"] = np.zeros((basis.shape[1], units))
            first["bias"] = network.bias[:units] + means @ first["hidden"]
            first["output"] = network.output[:units] / self._scale
        self.parameters = {name: tensor(each).requires_grad_() for name, each in first.items()}

    def with_ramps(self, offsets: torch.Tensor) -> torch.Tensor:
        if "ramps" not in self.parameters:
            return offsets
        words = slice(self._wiring.cell_inputs, None)
        ramps = self.parameters["ramps"] @ self._basis[words].T
        return offsets.index_add(1, self._input_weights[words], ramps)

    def _layer(self) -> tuple[torch.Tensor, ...]:
        """Inputs are measured from their means, or the commonest would swamp every gradient."""
        hidden = self.parameters["hidden"] + self._basis @ self.parameters["shared"]
        bias, copies = self.parameters["bias"] - self._means @ hidden, len(self._views)
        seen = hidden.index_select(0, self._views.T.ravel()).view(len(hidden), -1)
        return seen, bias.repeat(copies), self.parameters["output"].repeat(copies)

    def scores(
        self, weights: torch.Tensor, samples: Samples, rng: np.random.Generator | None
    ) -> torch.Tensor:
        wiring, slots, sides = self._wiring, samples.slots, samples.sides
        inputs, has_nnue = wiring.offsets + slots, "hidden" in self.parameters
        if rng and has_nnue and len(wiring.symmetries) > len(self._views):
            turns = rng.integers(len(wiring.symmetries), size=(samples.rows, 1))
            inputs = wiring.symmetries.take(turns * wiring.inputs + inputs)
        shown = torch.zeros(samples.rows, wiring.inputs, device=self._device)
        shown.scatter_(1, torch.from_numpy(inputs).to(self._device).long(), 1.0)

        total = torch.zeros(samples.rows, device=self._device)
        if has_nnue:
            hidden, bias, output = self._layer()
            clipped = torch.nn.functional.hardtanh(torch.addmm(bias, shown, hidden), 0, 1)
            total = clipped * clipped @ output
        if "ramps" in self.parameters:
            own, entries = weights[:, self._first :], wiring.windows.entries(slots)
            by_input = _columns(weights, self._input_weights)
            by_input = by_input + own[:, : wiring.kinds] @ self._counted.T
            by_entry = torch.add(*(_columns(weights, each) for each in self._entry_weights))
            staged = wiring.staged_weights(wiring.stage_of(slots), entries)
            rows = tensor_of(sides[:, None] % len(weights), self._device)
            total = total + (shown @ by_input.T).gather(1, rows)[:, 0]
            total = total + picked(by_entry, sides, entries).sum(0)
            total = total + picked(own, sides, staged).sum(0)
        return total * tensor_of(wiring.signs(slots, slots[:, -1]), self._device)

    def weights(self, origin: np.ndarray, change: np.ndarray) -> Weights:
        if "ramps" in self.parameters:
            change[:, self._windows] = np.rint(change[:, self._windows] / self._grid) * self._grid
        weights = self._start.with_vectors(origin + change)
        if "hidden" not in self.parameters:
            return weights
        hidden, bias, output = (each.cpu().numpy() for each in self._layer())
        output, sizes = output.astype(float) * self._scale, tuple(self._wiring.layout.slot_sizes)
        return weights.with_network(Network(hidden, bias, output, sizes))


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


def _new_nnue(wiring: Wiring, width: int, means: np.ndarray, rng: np.random.Generator) -> Network:
    """It adds nothing yet, so a run begins exactly where its starting weights are."""
    spread = 0.3 / math.sqrt(wiring.slots)
    units = width // len(wiring.views)
    hidden = rng.normal(0, spread, (wiring.inputs, units))
    return _tied(hidden, 0.3 - means @ hidden, np.zeros(units), wiring)


def _tied(hidden: np.ndarray, bias: np.ndarray, output: np.ndarray, wiring: Wiring) -> Network:
    """Each unit has a copy for each view, so a position and its images get one score."""
    copies, sizes = len(wiring.views), tuple(wiring.layout.slot_sizes)
    seen = np.hstack(list(hidden[wiring.views]))
    return Network(seen, np.tile(bias, copies), np.tile(output, copies), sizes)


def _is_tied(network: Network, wiring: Wiring) -> bool:
    own = np.s_[..., : max(network.width // len(wiring.views), 1)]
    return network == _tied(network.hidden[own], network.bias[own], network.output[own], wiring)
