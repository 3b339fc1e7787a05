"""A layout as arrays: which inputs a position shows, and which weights those touch.

The weights are a count for each content, then the tables `cells`, `words` and `windows`. A window
has an *entry* for each way to fill it. Each entry has one weight of its own and one that it shares
with the same shape anywhere on the board. If the game has stages, the table `stages` gives each
shape's entries one more for each stage. Whatever a symmetry connects has the same weights.

Stored weights depend on this numbering, so it must never change.
"""

from functools import cached_property, lru_cache

import numpy as np

from wyb._eval.auto import geometry
from wyb._eval.auto.layout import Layout, counterparts
from wyb.kernel import Table


class Wiring:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.kinds = layout, len(layout.contents)
        sizes = np.array(layout.slot_sizes)
        self.slots, self.inputs = len(sizes), int(sizes.sum())
        self.offsets = np.cumsum(sizes) - sizes
        self.slot_of = np.repeat(np.arange(self.slots), sizes)
        self.value_of = np.arange(self.inputs) - self.offsets[self.slot_of]
        self.cell_inputs = layout.cells * self.kinds
        self.flips = layout.flip is not None
        self.flipped = self._flipped()
        """Each input as the second side sees it."""
        clocks = [(layout.cells + at, f.stages) for at, f in enumerate(layout.fields) if f.stages]
        self.clock, starts = clocks[0] if clocks else (self.slots - 1, ())
        self.stages = len(starts) + 1
        self.stage_at = np.searchsorted(starts, np.arange(sizes[self.clock]), "right")
        """For each value of the slot `clock`."""

    def moved(self, cells: np.ndarray) -> np.ndarray:
        """Where each input goes when the cells do."""
        slots = np.r_[cells, self.layout.cells : self.slots].astype(np.int64)
        return self.offsets[slots[self.slot_of]] + self.value_of

    @cached_property
    def symmetries(self) -> np.ndarray:
        """A row of `moved` for each of them."""
        cells = geometry.closure(self.layout.symmetries, self.layout.cells)
        return np.array([self.moved(each) for each in cells], np.int32)

    def _flipped(self) -> np.ndarray:
        layout = self.layout
        if layout.flip is None:
            return np.arange(self.inputs)
        partners = [layout.cells + each.partner for each in layout.fields]
        slots = np.array([*layout.flip, *partners, self.slots - 1])
        values = self.value_of.copy()
        values[: self.cell_inputs] = np.tile(counterparts(layout.contents) or [], layout.cells)
        return self.offsets[slots[self.slot_of]] + values

    def oriented(self, values: np.ndarray) -> np.ndarray:
        """Rows of slots as their movers see them."""
        if not self.flips:
            return values
        second = values[:, -1] == 1
        sources = self.slot_of[self.flipped[self.offsets]].argsort()
        seen = values.copy()
        seen[second] = self.value_of[self.flipped][(self.offsets + values[second])[:, sources]]
        return seen

    def signs(self, values: np.ndarray, views: np.ndarray) -> np.ndarray:
        """What turns each row's score into the one for its view."""
        owners = values[:, -1] * self.flips
        return np.where(owners == views, 1.0, -1.0)

    @cached_property
    def windows(self) -> "Windows":
        return Windows(self.layout)

    @cached_property
    def _cell_orbits(self) -> np.ndarray:
        moves = [self.moved(np.array(each))[: self.cell_inputs] for each in self.layout.symmetries]
        return geometry.orbits(self.cell_inputs, moves)

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        sizes = {
            "cells": int(self._cell_orbits.max(initial=-1)) + 1,
            "words": self.inputs - self.cell_inputs,
            "windows": self.windows.weights,
            "stages": self._staged_size,
        }
        return tuple(Table(f"auto.{name}", size) for name, size in sizes.items() if size)

    def names(self, sides: tuple[str, str]) -> tuple[str, ...]:
        owners = ("own", "other") if self.flips else sides
        return tuple(
            ".".join(["auto", *([] if each.side is None else [owners[each.side]]), each.name])
            for each in self.layout.contents
        )

    @cached_property
    def size(self) -> int:
        return self.kinds + sum(table.size for table in self.tables)

    @cached_property
    def input_weights(self) -> np.ndarray:
        """The index of each input's own weight."""
        first_word = int(self._cell_orbits.max(initial=-1)) + 1
        words = first_word + np.arange(self.inputs - self.cell_inputs)
        return self.kinds + np.r_[self._cell_orbits, words]

    @cached_property
    def entry_weights(self) -> np.ndarray:
        """The indices of each entry's two weights, in two rows."""
        return self.size - self._staged_size - self.windows.weights + self.windows.indices

    @property
    def _staged_size(self) -> int:
        return self.stages * self.windows.shape_weights if self.stages > 1 else 0

    def stage_of(self, seen: np.ndarray) -> np.ndarray:
        """A column."""
        return self.stage_at[seen[:, self.clock, None]]

    def staged_weights(self, stages: np.ndarray, entries: np.ndarray) -> np.ndarray:
        """The index of each entry's weight for its row's stage, if there are stages."""
        if self.stages == 1:
            return entries[:, :0]
        return self.entry_weights[1][entries] + (stages + 1) * self.windows.shape_weights

    @cached_property
    def all_staged_weights(self) -> np.ndarray:
        """Those of every entry, in a row for each stage."""
        stages, entries = np.arange(self.stages)[:, None], np.arange(self.windows.size)[None]
        return self.staged_weights(stages, entries)

    @property
    def max_pairs(self) -> int:
        return self.kinds + self.slots + (2 + (self.stages > 1)) * len(self.windows.cells)

    def pairs(self, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (indices, values) of oriented rows."""
        counts = (seen[:, : self.layout.cells, None] == np.arange(self.kinds)).sum(axis=1)
        kinds = np.broadcast_to(np.arange(self.kinds), counts.shape)
        inputs, entries = self.input_weights[self.offsets + seen], self.windows.entries(seen)
        staged = self.staged_weights(self.stage_of(seen), entries)
        indices = np.hstack([kinds, inputs, *self.entry_weights[:, entries], staged])
        values = np.ones(indices.shape)
        values[:, : self.kinds] = counts
        return indices, values

    def folded(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All that each input adds to a score, and all that each entry does in each stage."""
        inputs = weights[self.input_weights]
        inputs[: self.cell_inputs] += weights[self.value_of[: self.cell_inputs]]
        entries = weights[self.entry_weights].sum(axis=0, keepdims=True)
        if self.stages > 1:
            entries = entries + weights[self.all_staged_weights]
        return inputs, entries


class Windows:
    """Entries count through the windows. Within one, its cells' contents are the digits."""

    def __init__(self, layout: Layout) -> None:
        self._kinds = len(layout.contents)
        placed = [geometry.windows(layout.board, shape) for shape in layout.shapes if layout.board]
        self._rows = [tuple(row) for rows in placed for row in rows.tolist()]
        self._shapes = np.repeat(np.arange(len(placed)), [len(rows) for rows in placed])
        longest = max(map(len, self._rows), default=0)
        self.cells = np.zeros((len(self._rows), longest), np.int64)
        self.digits = np.zeros(self.cells.shape, np.int32)
        """What each cell's content counts for. A shorter window is padded with zeros."""
        for number, row in enumerate(self._rows):
            self.cells[number, : len(row)] = row
            self.digits[number, : len(row)] = self._kinds ** np.arange(len(row))
        self._sizes = np.array([self._kinds ** len(row) for row in self._rows], np.int64)
        self.firsts = np.cumsum(self._sizes) - self._sizes
        self.indices = self._number(layout)
        self.weights = int(self.indices.max(initial=-1)) + 1
        self.shape_weights = self.weights - int(self.indices[0].max(initial=-1)) - 1
        self.size = int(self._sizes.sum())

    def entries(self, seen: np.ndarray) -> np.ndarray:
        columns = np.ascontiguousarray(seen.T)  # whole rows are much quicker to gather
        total = np.repeat(self.firsts.astype(np.int32)[:, None], len(seen), axis=1)
        for cells, digits in zip(self.cells.T, self.digits.T, strict=True):
            total += columns[cells] * digits[:, None]
        return total.T

    def _number(self, layout: Layout) -> np.ndarray:
        window_of = np.repeat(np.arange(len(self._rows)), self._sizes)
        codes = np.arange(len(window_of)) - self.firsts[window_of]
        moves = [self._moved(each, window_of, codes) for each in layout.symmetries]
        own = geometry.orbits(len(codes), moves)
        # The same entry in the first window of its shape stands for all of them.
        leaders = self.firsts[np.searchsorted(self._shapes, self._shapes)][window_of] + codes
        shared = geometry.orbits(len(codes), [leaders[move] for move in moves] + [leaders])
        return np.stack([own, shared + own.max(initial=-1) + 1])

    def _moved(
        self, symmetry: geometry.Permutation, window_of: np.ndarray, codes: np.ndarray
    ) -> np.ndarray:
        """Where a symmetry takes each entry. One whose image is no window stays where it is."""
        numbers = {frozenset(row): number for number, row in enumerate(self._rows)}
        targets, digits = np.arange(len(self._rows)), self.digits.astype(np.int64)
        for number, row in enumerate(self._rows):
            image = [symmetry[cell] for cell in row]
            if (target := numbers.get(frozenset(image))) is not None:
                targets[number] = target
                order = [self._rows[target].index(cell) for cell in image]
                digits[number, : len(row)] = self.digits[target, order]
        moved = self.firsts[targets][window_of]
        for place, column in enumerate(digits.T):
            moved += codes // self._kinds**place % self._kinds * column[window_of]
        return moved


wiring_of = lru_cache(maxsize=16)(Wiring)
