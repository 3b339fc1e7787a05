"""A feature set's (index, value) pairs, written out."""

import math
from collections import defaultdict

import numpy as np

from wyb._native.memory import Floats, Struct, Words, words
from wyb.kernel import Features, FeatureSet, State


class Pairs(Struct):
    """It checks each pair, since it may be a user who writes."""

    indices: Words
    values: Floats
    count: int
    capacity: int
    width: int

    def add(self, index: int, value: float) -> None:
        if self.count >= self.capacity or not (0 <= index < self.width and math.isfinite(value)):
            raise IndexError("a feature's index or value, or the number of pairs, is out of range")
        self.indices[self.count] = index
        self.values[self.count] = value
        self.count += 1


def width_of(features: FeatureSet) -> int:
    return len(features.names) + sum(table.size for table in features.tables)


def most_pairs(features: FeatureSet) -> int:
    return features.max_pairs or len(features.names)


def new_pairs(features: FeatureSet, spare: int = 0) -> Pairs:
    room = most_pairs(features) + spare
    return Pairs(
        indices=words(room), values=np.zeros(room), capacity=room - spare, width=width_of(features)
    )


def summed(pairs: Pairs) -> dict[int, float]:
    total: dict[int, float] = defaultdict(float)
    for at in range(pairs.count):
        total[int(pairs.indices[at])] += float(pairs.values[at])
    return total


def write(state: State, side: int, out: Features) -> None:
    """Stands for a feature set's `write`."""


def list_pairs(out: Pairs, state: State, side: int) -> int:
    out.count = 0
    write(state, side, out)
    return out.count
