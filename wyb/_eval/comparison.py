"""How two sets of weights differ."""

from typing import NamedTuple

import numpy as np

from wyb._errors import WeightsError
from wyb._eval.weights import Weights


class Change(NamedTuple):
    a: float | None  # None if that side lacks the feature
    b: float | None
    change: float


def compare(a: Weights, b: Weights) -> tuple[dict[str, Change], dict[str, int]]:
    """The named weights that differ, largest first, and how many entries of each table do."""
    if a.game.name != b.game.name:
        raise WeightsError(f"{a.name} is for {a.game.name}, but {b.name} is for {b.game.name}")
    if len(a.model.vectors) != len(b.model.vectors):
        a, b = a.with_second_side(a), b.with_second_side(b)
    before, after = a.values, b.values
    changes = {
        name: _change(before.get(name), after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    }
    tables = {
        name: int(np.count_nonzero(_table(a, name) != _table(b, name)))
        for name in a.inputs.table_slices | b.inputs.table_slices
    }
    by_size = sorted(changes.items(), key=lambda item: -abs(item[1].change))
    return dict(by_size), {name: count for name, count in tables.items() if count}


def _change(a: float | None, b: float | None) -> Change:
    return Change(a, b, float(np.nan_to_num((b or 0.0) - (a or 0.0))))  # JSON has no infinity


def _table(weights: Weights, name: str) -> np.ndarray | float:
    spans = weights.inputs.table_slices
    return weights.model.vectors[:, spans[name]] if name in spans else 0.0
