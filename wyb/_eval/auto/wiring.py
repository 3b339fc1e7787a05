"""A layout as arrays: which inputs a position shows, and which weights those touch.

The weights are a count for each content, then the tables `cells`, `words` and `windows`. A window
has an *entry* for each way to fill it. Each entry has one weight of its own and one that it shares
with the same shape anywhere on the board. If the game has stages, the table `stages` gives each
shape's entries one more for each stage. Whatever a symmetry connects has the same weights.

Stored weights depend on this numbering, so it must never change.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import repeat

import numpy as np

from wyb._eval.auto import geometry
from wyb._eval.auto.layout import Layout, counterparts
from wyb.kernel import Table

_MOST_VIEWS = 12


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

    def _moved(
        self, cells: geometry.Permutation, contents: Sequence[int], words: Sequence[int]
    ) -> np.ndarray:
        """Where each input goes. `words` counts from the first field's."""
        on_the_board = np.add.outer(np.multiply(cells, self.kinds), contents).ravel()
        beside = self.cell_inputs + np.array(words)
        return np.r_[on_the_board, beside, self.inputs - 2, self.inputs - 1].astype(np.int64)

    @cached_property
    def generators(self) -> list[np.ndarray]:
        layout, still = self.layout, range(self.inputs - 2 - self.cell_inputs)
        moves = zip(layout.symmetries, layout.moves or repeat(still), strict=False)
        return [self._moved(cells, range(self.kinds), words) for cells, words in moves]

    @cached_property
    def symmetries(self) -> np.ndarray:
        """Where each of them takes each input. The identity comes first."""
        return geometry.closure(self.generators, self.inputs)

    @cached_property
    def views(self) -> np.ndarray:
        """Those that a network is built to obey: all but a torus's shifts, which are too many.

        A layout with no `moves` has none: its network is only shown the images.
        """
        generators = self.generators[: len(self.layout.moves)]
        while len(found := geometry.closure(generators, self.inputs)) > _MOST_VIEWS:
            generators.pop()
        return found

    def slots_under(self, symmetry: np.ndarray) -> np.ndarray:
        return self.slot_of[symmetry[self.offsets]]

    def stays(self, slot: int) -> bool:
        """Whether every symmetry leaves its inputs alone, and the flip does too."""
        inputs = np.flatnonzero(self.slot_of == slot)
        return all((each[inputs] == inputs).all() for each in [*self.generators, self.flipped])

    def _flipped(self) -> np.ndarray:
        layout = self.layout
        if layout.flip is None:
            return np.arange(self.inputs)
        firsts = self.offsets[layout.cells :] - self.cell_inputs
        partners = [
            firsts[each.partner] + at for each in layout.fields for at in range(each.values)
        ]
        words = layout.moves[-1] if layout.moves else partners
        return self._moved(layout.flip, counterparts(layout.contents) or [], words)

    def oriented(self, values: np.ndarray) -> np.ndarray:
        """Rows of slots as their movers see them."""
        if not self.flips:
            return values
        second = values[:, -1] == 1
        sources = self.slots_under(self.flipped).argsort()
        seen = values.copy()
        seen[second] = self.value_of[self.flipped][(self.offsets + values[second])[:, sources]]
        return seen

    def signs(self, values: np.ndarray, views: np.ndarray) -> np.ndarray:
        """What turns each row's score into the one for its view."""
        owners = values[:, -1] * self.flips
        return np.where(owners == views, 1.0, -1.0)

    @cached_property
    def windows(self) -> "Windows":
        return Windows(self)

    @cached_property
    def touches(self) -> tuple[np.ndarray, ...]:
        """Where each slot's touches begin, their windows and digits, and each input's own digit.

        A slot touches the windows that it lies in. The stage is the highest digit of them all.
        """
        windows, every = self.windows, np.arange(len(self.windows.firsts))
        touched, places = np.nonzero(windows.digits)
        cells = np.r_[windows.cells[touched, places], np.full_like(every, self.clock)]
        digits = np.r_[windows.digits[touched, places], np.full_like(every, windows.size)]
        digit_of, order = self.value_of.copy(), np.argsort(cells, kind="stable")
        digit_of[self.slot_of == self.clock] = self.stage_at
        narrow = np.r_[touched, every][order], digits[order], digit_of
        firsts = np.searchsorted(cells[order], np.arange(self.slots + 1))
        return firsts, *(each.astype(np.int32) for each in narrow)

    @cached_property
    def input_weights(self) -> np.ndarray:
        """The index of each input's own weight."""
        return self.kinds + geometry.orbits(self.inputs, self.generators)

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        sizes = {
            "cells": len(np.unique(self.input_weights[: self.cell_inputs])),
            "words": len(np.unique(self.input_weights[self.cell_inputs :])),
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
    """Entries count through the windows. Within one, its slots' values are the digits."""

    def __init__(self, wiring: Wiring) -> None:
        layout, sizes = wiring.layout, np.array(wiring.layout.slot_sizes)
        placed = [geometry.windows(layout.board, shape) for shape in layout.shapes if layout.board]
        placed += map(np.array, layout.tuples)
        self._rows = [tuple(row) for rows in placed for row in rows.tolist()]
        self._shapes = np.repeat(np.arange(len(placed)), [len(rows) for rows in placed])
        longest = max(map(len, self._rows), default=0)
        self.cells = np.zeros((len(self._rows), longest), np.int64)
        self.bases = np.ones_like(self.cells)
        for number, row in enumerate(self._rows):
            self.cells[number, : len(row)], self.bases[number, : len(row)] = row, sizes[list(row)]
        is_used = np.arange(longest) < np.array([len(row) for row in self._rows])[:, None]
        self.digits = (self.bases.cumprod(axis=1) // self.bases * is_used).astype(np.int32)
        """What each slot's value counts for. A shorter window is padded with zeros."""
        self._sizes = self.bases.prod(axis=1)
        self.firsts = np.cumsum(self._sizes) - self._sizes
        self.indices = self._number(self.maps(wiring))
        self.weights = int(self.indices.max(initial=-1)) + 1
        self.shape_weights = self.weights - int(self.indices[0].max(initial=-1)) - 1
        self.size = int(self._sizes.sum())

    def entries(self, seen: np.ndarray) -> np.ndarray:
        columns = np.ascontiguousarray(seen.T)  # whole rows are much quicker to gather
        total = np.repeat(self.firsts.astype(np.int32)[:, None], len(seen), axis=1)
        for cells, digits in zip(self.cells.T, self.digits.T, strict=True):
            total += columns[cells] * digits[:, None]
        return total.T

    def maps(self, wiring: Wiring) -> list[np.ndarray]:
        """Where each generator takes each entry, and last the same entry in its shape's first."""
        window_of = np.repeat(np.arange(len(self._rows)), self._sizes)
        codes = np.arange(len(window_of)) - self.firsts[window_of]
        moves = [self._moved(wiring, each, window_of, codes) for each in wiring.generators]
        return [*moves, self.firsts[np.searchsorted(self._shapes, self._shapes)][window_of] + codes]

    def _number(self, maps: list[np.ndarray]) -> np.ndarray:
        *moves, leaders = maps
        own = geometry.orbits(len(leaders), moves)
        shared = geometry.orbits(len(leaders), [leaders[move] for move in moves] + [leaders])
        return np.stack([own, shared + own.max(initial=-1) + 1])

    def _moved(
        self, wiring: Wiring, symmetry: np.ndarray, window_of: np.ndarray, codes: np.ndarray
    ) -> np.ndarray:
        """Where a symmetry takes each entry. One whose image is no window stays where it is."""
        numbers = {frozenset(row): number for number, row in enumerate(self._rows)}
        targets, digits = np.arange(len(self._rows)), self.digits.astype(np.int64)
        slots, values = wiring.slots_under(symmetry).tolist(), wiring.value_of[symmetry]
        for number, row in enumerate(self._rows):
            image = [slots[cell] for cell in row]
            if (target := numbers.get(frozenset(image))) is not None:
                targets[number] = target
                order = [self._rows[target].index(cell) for cell in image]
                digits[number, : len(row)] = self.digits[target, order]
        moved = self.firsts[targets][window_of]
        for cells, bases, column in zip(self.cells.T, self.bases.T, digits.T, strict=True):
            codes, held = np.divmod(codes, bases[window_of])
            moved += values[wiring.offsets[cells][window_of] + held] * column[window_of]
        return moved


wiring_of = lru_cache(maxsize=16)(Wiring)
