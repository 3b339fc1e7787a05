"""Words that each sum up a region of the board, such as who has won a small board within it.

A region's patterns mean one thing or another by its word, and the words make patterns of their own.
Both get windows.
"""

import math
from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from wyb._eval.auto import geometry
from wyb._eval.auto.layout import MAX_FILLINGS, Family, Layout
from wyb._eval.auto.sample_games import Sample
from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.wiring import Wiring

Held = TypeVar("Held")

_LINE = 3
_MOST_WINDOWS = 400


def region_tuples(layout: Layout, sample: Sample) -> tuple[Family, ...]:
    if not (layout.board and layout.shapes and layout.fields):
        return ()
    places, sizes = geometry.places(layout.board), layout.slot_sizes
    shapes = [*geometry.lines(layout.board, _LINE), *geometry.PATCHES[layout.board.tiling]]
    cell_at = {(row, column): cell for cell, (row, column) in enumerate(places.tolist())}

    # Regions of one outline, each with the slot of its word, by the place of its first cell.
    alike: dict[tuple[int, geometry.Shape], dict[geometry.Place, int]] = {}
    for slot, cells in _regions(layout, sample):
        outline = tuple(map(tuple, (places[cells] - places[cells[0]]).tolist()))
        row, column = places[cells[0]].tolist()
        alike.setdefault((sizes[slot], outline), {})[row, column] = slot

    families: list[Family] = []
    for (_, outline), words in alike.items():
        if len(words) < 2:
            continue
        gaps = np.gcd.reduce(np.array(list(words)) - min(words))
        for shape in shapes:
            inside = _placed(dict(zip(outline, outline, strict=True)), shape)
            families += (
                tuple(
                    (*(cell_at[row + down, column + right] for down, right in spots), slot)
                    for (row, column), slot in words.items()
                )
                for spots in inside
            )
            families.append(_placed(words, tuple(map(tuple, shape * np.maximum(gaps, 1)))))
    families = [
        each for each in families if each and math.prod(sizes[at] for at in each[0]) <= MAX_FILLINGS
    ]
    return tuple(families) if sum(map(len, families)) <= _MOST_WINDOWS else ()


def _regions(layout: Layout, sample: Sample) -> Iterator[tuple[int, np.ndarray]]:
    """A word's region is the cells that ever change with it, if they are few."""
    wiring, slots = Wiring(layout), slots_of(sample.game, layout, sample.states)
    earlier, later = sample.pairs(1)
    changed = slots[earlier] != slots[later]
    beside = range(layout.cells, wiring.slots - 1)
    together = np.zeros((wiring.slots, layout.cells), bool)
    for slot in beside:
        together[slot] = changed[changed[:, slot], : layout.cells].any(axis=0)
    for symmetry in [wiring.flipped, *wiring.symmetries]:  # which fills in what the sample missed
        moved = wiring.slots_under(symmetry)
        together[beside] |= together[moved[beside]][:, moved[: layout.cells]]
    for slot in beside:
        if 0 < together[slot].sum() <= layout.cells // 3 and slot != wiring.clock:
            yield slot, np.flatnonzero(together[slot])


def _placed(
    held: Mapping[geometry.Place, Held], shape: geometry.Shape
) -> tuple[tuple[Held, ...], ...]:
    """What lies under the shape, wherever it fits."""
    spots = ([(row + down, column + right) for down, right in shape] for row, column in held)
    return tuple(tuple(map(held.__getitem__, each)) for each in spots if held.keys() >= set(each))
