"""Scoring `auto` and a network in plain Python, with the whole numbers that the compiled ones use.

All the running sums lie side by side in one big integer, so one addition updates them all. From the
lowest bit up: 16 bits for each hidden unit, 16 for each window's filling, and then the linear sum.
"""

from __future__ import annotations

from array import array
from itertools import accumulate
from operator import getitem
from struct import Struct
from typing import Any, Callable, Sequence

_ZERO = 0x8000  # what a hidden unit's lane holds for a sum of 0, so that no lane is ever negative


def _in_lanes(numbers: Sequence[int]) -> int:
    return sum(number << 16 * lane for lane, number in enumerate(numbers))


def _input_rows(model: dict[str, Any]) -> list[int]:
    """What each input adds to the big integer. An input is a slot with one of its values."""
    width, windows, sizes = len(model["output"]), model["windows"], model["sizes"]
    rows = [
        (weight << 16 * (width + len(windows)))
        + _in_lanes(model["hidden"][at * width : (at + 1) * width])
        for at, weight in enumerate(model["inputs"])
    ]
    offsets = [0, *accumulate(sizes)]
    for lane, (_, *slots) in enumerate(windows, width):
        digit = 1
        for slot in slots:
            for value in range(sizes[slot]):
                rows[offsets[slot] + value] += value * digit << 16 * lane
            digit *= sizes[slot]
    return rows


def _window_tables(model: dict[str, Any], stage: int) -> list[array[int]]:
    """Each filling has a weight of its own, and one for its shape anywhere on the board."""
    own, shared = model["own"], model["shared"]
    tables = [
        array("q", (own[first + at] + shared[shape + stage * size + at] for at in range(size)))
        for first, shape, size in model["tables"]
    ]
    return [tables[window[0]] for window in model["windows"]]


def learned_scorer(
    model: dict[str, Any], read_slots: Callable[[list[int]], tuple[int, ...]]
) -> Callable[[list[int], int], float]:
    """Gives `score(state, side)`. `read_slots` gives the slots after the plain cells."""
    sizes, bits, plain_cells = model["sizes"], model["bits"], model["plain_cells"]
    width, count = len(model["output"]), len(model["windows"])
    linear_unit, network_unit, flips = model["linear_unit"], model["network_unit"], model["flips"]

    # Each side to move keeps the last position that it saw, and only the changes are applied.
    rows, frames = _input_rows(model), []
    for seen_as in (range(len(rows)), model["flipped"]):
        inputs = iter(seen_as)
        by_slot = [[rows[next(inputs)] for _ in range(size)] for size in sizes]
        blank = _in_lanes([_ZERO + bias for bias in model["bias"]]) + sum(r[0] for r in by_slot)
        frames.append((by_slot, bytes(len(sizes)), 0, blank))
    earlier_slots = [(1 << 8 * slot) - 1 for slot in range(len(sizes))]

    squares = [active * active >> bits for active in range((1 << bits) + 1)]
    outputs = [array("i", [weight * square for square in squares]) for weight in model["output"]]
    clock, stage_at = model["clock"], model["stage_at"]
    stages = [_window_tables(model, stage) for stage in range(max(stage_at) + 1)]
    signs, ones = _in_lanes([_ZERO] * width), _in_lanes([1 << bits] * width)
    units_of, fillings_of = Struct(f"<{width}H").unpack, Struct(f"<{2 * width}x{count}H").unpack
    lane_bits = 16 * (width + count)
    all_lanes = (1 << lane_bits) - 1

    def score(state: list[int], side: int) -> float:
        slots = bytes(state[:plain_cells]) + bytes(read_slots(state))
        mover, key = slots[-1], int.from_bytes(slots, "little")
        by_slot, before, changed, sums = frames[mover]
        changed ^= key
        while changed:
            slot = changed.bit_length() - 1 >> 3
            changed &= earlier_slots[slot]
            sums += by_slot[slot][slots[slot]] - by_slot[slot][before[slot]]
        frames[mover] = by_slot, slots, key, sums

        # Clip every unit at once: to 0 where its sign bit is clear, and to 1 where it passes that.
        positive = sums & signs
        active = sums & positive - (positive >> 15)
        full = active + signs - ones & signs
        active ^= (active ^ ones) & full - (full >> 15)
        network = sum(map(getitem, outputs, units_of(active.to_bytes(2 * width, "little"))))

        fillings = fillings_of((sums & all_lanes).to_bytes(lane_bits // 8, "little"))
        linear = (sums >> lane_bits) + sum(map(getitem, stages[stage_at[slots[clock]]], fillings))
        total = linear * linear_unit + network * network_unit
        return total if side == (mover if flips else 0) else -total

    return score
