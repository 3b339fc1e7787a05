"""How two sets of weights differ."""

from typing import NamedTuple

import numpy as np

from wyb._base.errors import WeightsError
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
    before, after = a.numbers, b.numbers
    changes = {
        name: _change(before.get(name), after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    }
    first, second = a.model.tables, b.model.tables
    tables = {name: _differing(first.get(name), second.get(name)) for name in first | second}
    by_size = sorted(changes.items(), key=lambda item: -abs(item[1].change))
    return dict(by_size), {name: count for name, count in tables.items() if count}


def _change(a: float | None, b: float | None) -> Change:
    return Change(a, b, float(np.nan_to_num((b or 0.0) - (a or 0.0))))  # JSON has no infinity


def _differing(a: np.ndarray | None, b: np.ndarray | None) -> int:
    """Tables of two sizes have nothing in common."""
    if a is not None and b is not None and a.shape == b.shape:
        return int(np.count_nonzero(a != b))
    return max(int(np.count_nonzero(each)) for each in (a, b) if each is not None)
