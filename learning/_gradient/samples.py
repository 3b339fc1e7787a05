"""Positions with the values that they should have, and a bounded buffer of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learning._learner import Arrays
from wyb._engine import Inputs, slots_of, written_rows


class Samples(NamedTuple):
    """A row for each position. Values are from its mover's view, from -1 to 1."""

    slots: np.ndarray  # as the layout orients them
    indices: np.ndarray  # the pairs of the written features
    values: np.ndarray
    sides: np.ndarray  # whose weights score it
    targets: np.ndarray

    def at(self, rows: np.ndarray | slice) -> "Samples":
        return Samples(*(column[rows] for column in self))

    @property
    def rows(self) -> int:
        return len(self.targets)

    @property
    def bytes_a_row(self) -> int:
        return sum(column.itemsize * int(np.prod(column.shape[1:])) for column in self)


def samples_of(
    inputs: Inputs, states: np.ndarray, sides: np.ndarray, targets: np.ndarray
) -> Samples:
    """`targets` are from the first side's view. With no layout, `sides` must be the movers."""
    slots, movers = np.zeros((len(sides), 0), np.uint8), sides
    if inputs.layout:
        slots = slots_of(inputs.game, inputs.layout, states)
        slots, movers = inputs.wiring.oriented(slots), slots[:, -1].astype(np.int64)
    views = sides if inputs.base.view == "searcher" else movers
    indices, values = written_rows(inputs, states, views)
    return Samples(
        slots,
        indices.astype(np.int32),
        (values * np.where(views == movers, 1, -1)[:, None]).astype(np.float32),
        sides.astype(np.uint8),
        (targets * (1 - 2 * movers)).astype(np.float32),
    )


def joined(parts: Sequence[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


class ReplayBuffer:
    """The newest sixteenth of all positions, as far as `capacity` allows: targets go stale."""

    def __init__(self, like: Samples, capacity: int, fewest: int) -> None:
        self._ring = Samples(*(np.zeros((capacity, *each.shape[1:]), each.dtype) for each in like))
        self._capacity, self._fewest = capacity, fewest
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, max(self.added // 16, self._fewest), self._capacity)

    def add(self, samples: Samples) -> None:
        self.added += samples.rows
        kept = samples.at(np.s_[-self._capacity :])
        rows = self._rows(np.arange(kept.rows)[::-1])
        for column, new in zip(self._ring, kept, strict=True):
            column[rows] = new

    def draw(self, count: int, rng: np.random.Generator) -> Samples:
        return self._ring.at(self._rows(rng.integers(len(self), size=count)))

    def _rows(self, ages: np.ndarray) -> np.ndarray:
        return (self.added - 1 - ages) % self._capacity

    def state(self) -> Arrays:
        held = self._ring.at(self._rows(np.arange(len(self))[::-1]))
        columns = {f"replay.{name}": column for name, column in held._asdict().items()}
        return columns | {"added": np.array(self.added)}

    def restore(self, state: Arrays) -> None:
        held = Samples(*(state[f"replay.{name}"] for name in Samples._fields))
        self.added = int(state["added"]) - held.rows
        self.add(held)
