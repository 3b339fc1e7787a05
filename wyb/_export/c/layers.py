"""What a model's arrays are made of, so that an image holds each weight once."""

from itertools import pairwise
from typing import Any

import numpy as np

from wyb._eval.auto.wiring import Wiring
from wyb._eval.model import Model
from wyb._export.c.image import Layer, Map


def layers_of(model: Model, side: int, evaluator: Any) -> dict[int, list[Layer]]:
    """By the `id` of each of that side's arrays."""
    inputs, row = model.inputs, model.normalised[side]
    ends = {end for span in inputs.table_slices.values() for end in (span.start, span.stop)}
    cuts = sorted({0, inputs.written_size, *(end for end in ends if end < inputs.written_size)})
    written = [Layer(row[start:end], (), start) for start, end in pairwise(cuts)]
    found = {id(evaluator.weights): written or [Layer(row[:0])]}  # `auto` is folded into others
    if inputs.layout:
        tables, wiring = evaluator.accumulators.tables, inputs.wiring
        if tables.entries.any():
            weights = model.auto_weights(side) / model.unit / tables.linear_unit
            found[id(tables.entries)] = _of_windows(wiring, weights)
        if model.network:
            found[id(tables.hidden)] = [_of_hidden(wiring, tables.hidden)]
    return found


def _of_windows(wiring: Wiring, weights: np.ndarray) -> list[Layer]:
    """Each entry's own weight, and then those of its shape."""
    windows, (own, shared) = wiring.windows, weights[wiring.entry_weights]
    if wiring.stages > 1:
        shared = shared + weights[wiring.all_staged_weights]
    blocks = [[base for base in bases if base > 1] for bases in windows.bases.tolist()]
    *moves, leaders = (Map(each, blocks) for each in windows.maps(wiring))
    own, shared = (np.rint(each).astype(np.int64) for each in (own, shared))
    return [Layer(own, moves, copies=wiring.stages), Layer(shared, [*moves, leaders])]


def _of_hidden(wiring: Wiring, hidden: np.ndarray) -> Layer:
    """A symmetry may take each unit to a copy of it."""
    (inputs, width), maps = hidden.shape, []
    for symmetry in wiring.generators:
        images = {column.tobytes(): unit for unit, column in enumerate(hidden[symmetry].T)}
        copies = [images.get(column.tobytes(), -1) for column in hidden.T]
        if min(copies) >= 0:
            maps.append(Map(np.add.outer(symmetry * width, copies).ravel(), [[width, inputs]]))
    return Layer(hidden.ravel().astype(np.int64), maps)
