"""The space that learners move in, where a step of one size means the same for every weight.

Features differ in size by orders of magnitude, and hand-tuned weights come in any unit. A learner
therefore holds offsets from the starting weights, and an offset of 1 shifts score / scale by about
1 over its feature's usual spread.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

from wyb import SettingError, UserCodeError
from wyb._engine import (
    NO_LEAF,
    Inputs,
    Limit,
    SelfPlay,
    Weights,
    choices,
    result_for_first_side,
    rows_of,
    run_folder,
)

_SATURATED = math.tanh(5)  # beyond this, tanh's slope is under 0.0002 and nothing is learned
_SAMPLE_GAMES, _SAMPLE_ROWS = 96, 1500
_SIZES = 1e-35, 3e38  # of a feature: the trainer works in 32 bits
_WHEN_PRESENT = 0.5  # the least spread, as a share of the usual size where it is not zero
_ROOM = 100  # the offset that every weight must be able to reach without overflowing


class Coordinates:
    def __init__(
        self,
        start: Weights,
        free: np.ndarray,
        seed: int,
        stored: run_folder.Calibration | None,
        is_network_frozen: bool = False,
    ) -> None:
        self.is_network_frozen = is_network_frozen
        sample = SelfPlay(start, Limit(depth=1), exploration=0.1, seed=seed, purpose="sample")
        sample.prepare()  # on this thread, since Ctrl-C would have to wait for any other
        self.calibration = stored or _calibrate(sample)
        self.scale = self.calibration.scale
        spreads = np.ones(start.inputs.size)
        spreads[start.inputs.named_indices] = self.calibration.spreads
        spreads[list(self.calibration.entry_spreads)] = [*self.calibration.entry_spreads.values()]
        _check_room(start, self.scale, float(spreads.min(initial=np.inf)))
        self.start = replace(start, scale=self.scale)
        self.steps = free * self.scale / spreads
        """How far each weight moves for an offset of 1. Frozen weights have 0."""


def count_saturated(values: np.ndarray) -> int:
    return int(np.count_nonzero(np.abs(values) > _SATURATED))


def mostly_saturated(saturated: int, total: int) -> bool:
    return total >= 50 and saturated > 0.8 * total


def freezes_network(start: Weights, freeze: Sequence[str]) -> bool:
    """One that the weights already have is frozen whole, by its own name or any of its arrays'."""
    names = ["network", *(f"network.{name}" for name in ("hidden", "bias", "output"))]
    return bool(start.model.network) and any(fnmatchcase(n, each) for each in freeze for n in names)


def free_weights(start: Weights, freeze: Sequence[str]) -> np.ndarray:
    """False for each weight that a pattern names, with or without its colour and phase."""
    inputs = start.inputs
    places: dict[str, int | slice] = dict(
        zip(inputs.names, inputs.named_indices.tolist(), strict=True)
    )
    places |= inputs.table_slices
    free = np.ones(start.model.vectors.shape, bool)
    for pattern in freeze:
        matched = freezes_network(start, [pattern])
        for row in range(len(free)):
            for name, place in places.items():
                coloured = f"{start.game.sides[row]}.{name}" if len(free) > 1 else name
                if any(
                    fnmatchcase(each, pattern) for each in (coloured, name, name.split(".")[-1])
                ):
                    free[row, place], matched = False, True
        if not matched:
            known = dict.fromkeys([*(name.split(".")[-1] for name in places), *places])
            raise SettingError(f"nothing to freeze is named {pattern!r}: {choices(pattern, known)}")
    return free


def _check_room(start: Weights, scale: float, least_spread: float) -> None:
    largest = float(np.abs(start.model.vectors).max(initial=0.0))
    if not (scale > 0 and math.isfinite(largest + _ROOM * scale / least_spread)):
        stated = f", and their scale is {start.scale:g}" if start.scale else ""
        raise SettingError(
            "the starting weights are too near the limits of floating point to learn from: the "
            f"largest is {largest:g}{stated}. Only their ratios matter, so bring them nearer to 1"
        )


@np.errstate(all="ignore")  # `_check_room` refuses whatever has overflowed
def _calibrate(play: SelfPlay) -> run_folder.Calibration:
    start = play.weights
    leaves, views, scores, results = _sample(play)
    scale = start.scale
    if scale is None or mostly_saturated(count_saturated(np.tanh(scores / scale)), len(scores)):
        scale = _fit_scale(scores, results, start.model.unit)
    _check_room(start, scale, 1.0)
    inputs = start.inputs
    some = np.s_[:: 1 + len(views) // _SAMPLE_ROWS if inputs.has_auto else 1]  # its rows are long
    rows = rows_of(inputs, leaves[some], views[some])
    return run_folder.Calibration(
        scale=scale, spreads=_spreads(inputs, *rows), entry_spreads=_entry_spreads(inputs, *rows)
    )


def _sample(play: SelfPlay) -> list[np.ndarray]:
    """Evaluated leaves with their views, and their scores and results for the first side."""
    columns = []
    for trace in play.traces(range(_SAMPLE_GAMES)):
        kept = np.flatnonzero(np.asarray(trace.leaf_views)[: trace.plies] != NO_LEAF)
        leaves, views, scores, movers = (
            np.asarray(column)[kept]
            for column in (trace.leaves, trace.leaf_views, trace.scores, trace.movers)
        )
        with np.errstate(over="ignore"):
            scores *= (1 - 2 * movers) * play.weights.model.unit
        results = np.full(len(scores), result_for_first_side(trace.outcome))
        columns.append((leaves, views, scores, results))
    return [np.concatenate(column) for column in zip(*columns, strict=True)]


def _fit_scale(scores: np.ndarray, results: np.ndarray, unit: float) -> float:
    """The scale at which tanh(score / scale) best predicts the result, within reason."""
    if not scores.any():
        return 1.0
    usual = unit * math.sqrt(np.mean((scores / unit) ** 2))
    candidates = usual * 2.0 ** np.arange(-1, 3.1, 0.25)
    errors = [np.mean((np.tanh(scores / scale) - results) ** 2) for scale in candidates]
    return float(f"{candidates[np.argmin(errors)]:.3g}")


def _check_sizes(inputs: Inputs, indices: np.ndarray, values: np.ndarray) -> None:
    sizes = np.zeros(inputs.size)
    np.maximum.at(sizes, indices, np.abs(values))
    files = {feature.name: f"{feature.file.path}: " for feature in inputs.added}
    for name, size in zip(inputs.names, sizes[inputs.named_indices], strict=True):
        if size and not _SIZES[0] < size < _SIZES[1]:
            raise UserCodeError(
                f"{files.get(name, '')}the feature {name} reaches {size:.3g}, which is too "
                f"{'large' if size > 1 else 'small'} to learn a weight for; bring it nearer to 1, "
                "with a constant factor or a logarithm"
            )


def _spreads(inputs: Inputs, indices: np.ndarray, values: np.ndarray) -> list[float]:
    """Each named feature's deviation over the positions that list it."""
    listed = (indices != 0) | (values != 0) | (np.arange(inputs.max_pairs) == 0)
    indices, values = indices[listed], values[listed]
    _check_sizes(inputs, indices, values)

    def total(of: np.ndarray) -> np.ndarray:
        return np.bincount(indices, of, inputs.size)[inputs.named_indices]

    count, squares = np.maximum(total(np.ones(len(values))), 1), total(values**2)
    deviation = np.sqrt(np.maximum(squares / count - (total(values) / count) ** 2, 0))
    # A rare or constant feature hardly varies, but its weight must not leap on that account.
    size_when_present = np.sqrt(squares / np.maximum(total(values != 0), 1))
    named = np.maximum(deviation, _WHEN_PRESENT * size_when_present)
    # Rounding hides the last bits, in which NumPy's sums can differ between processors.
    rounded = named.astype(np.float32)
    return np.where(rounded > 0, rounded, 1.0).tolist()


def _entry_spreads(inputs: Inputs, indices: np.ndarray, values: np.ndarray) -> dict[int, float]:
    """For entries of written tables that a position counts many times, or with a large value."""
    kept = (values != 0) & (indices < inputs.written_size) & ~np.isin(indices, inputs.named_indices)
    keys, key_of = np.unique(np.nonzero(kept)[0] * inputs.size + indices[kept], return_inverse=True)
    entries, entry_of = np.unique(keys % inputs.size, return_inverse=True)
    squares = np.bincount(entry_of, np.bincount(key_of, values[kept]) ** 2) / np.bincount(entry_of)
    spreads = (_WHEN_PRESENT * np.sqrt(squares)).astype(np.float32)
    return dict(zip(entries[spreads > 1].tolist(), spreads[spreads > 1].tolist(), strict=True))
