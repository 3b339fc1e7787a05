"""NNUE accumulators: scoring a layout's inputs incrementally, with no help from the game.

An accumulator remembers the last position that it scored, and only the slots that differ are
applied. All sums are of whole numbers, so a score never depends on the positions before it.
"""

import math
from typing import Any

import numpy as np

from wyb._compiler.memory import Bytes, Ints, Shorts, Struct, Words, aligned
from wyb._compiler.primitives import advance, differing_bytes, exchange_lanes, weigh_squares
from wyb._eval.auto.slots import Reader, new_reader, read_slots
from wyb._eval.auto.wiring import Wiring
from wyb._eval.nnue import Network
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.guards import GAME
from wyb.kernel import State, lowest_bit

_LINEAR_BITS = 30
_LANES = 16  # shorts that a vector instruction takes at once


class Tables(Struct):
    """One side's weights. Searchers share them."""

    inputs: Ints
    entries: Ints  # stage by stage
    linear_unit: float

    width: int  # of the network in whole lanes, or 0
    hidden: Shorts
    output: Shorts
    bits: int
    network_unit: float

    # The sums when every slot is 0.
    blank_total: int
    blank_sums: Shorts


class _Accumulator(Struct):
    """A position as one side sees it."""

    values: Bytes
    seen_as: Ints  # the input that each input of the state is here
    entries: Ints  # of each window
    total: int
    sums: Shorts  # of the hidden layer


class Accumulators(Struct):
    """One for each side's perspective."""

    reader: Reader
    first: _Accumulator
    second: _Accumulator  # or the first again
    flips: bool
    tables: Tables

    offsets: Words
    slot_of: Words
    first_touches: Words  # a slot's touches are the windows that it lies in
    touched: Ints
    digits: Ints
    digit_of: Ints  # each input: its value, or a stage, which is a digit of every window


def _change_windows(both: Accumulators, entries: Ints, old: int, new: int) -> int:
    """Returns what they gain when one input takes another's place."""
    slot, change = both.slot_of[new], both.digit_of[new] - both.digit_of[old]
    if change == 0:
        return 0
    weights, touched, digits, gain = both.tables.entries, both.touched, both.digits, 0
    for touch in range(both.first_touches[slot], both.first_touches[slot + 1]):
        before = entries[touched[touch]]
        after = entries[touched[touch]] = before + change * digits[touch]
        gain += weights[after] - weights[before]
    return gain


def _catch_up(both: Accumulators, accumulator: _Accumulator) -> None:
    """Fields are read once, since the compiler must assume that any store may change them."""
    now, before, seen_as = both.reader.values, accumulator.values, accumulator.seen_as
    offsets, tables, sums, total = both.offsets, both.tables, accumulator.sums, accumulator.total
    inputs, hidden = tables.inputs, tables.hidden
    for first in range(0, GAME.slots, 64):
        changed = differing_bytes(advance(now, first), advance(before, first))
        while changed:
            slot = first + lowest_bit(changed)
            changed &= changed - 1
            old, new = seen_as[offsets[slot] + before[slot]], seen_as[offsets[slot] + now[slot]]
            before[slot] = now[slot]
            total += inputs[new] - inputs[old]
            if GAME.has_windows:
                total += _change_windows(both, accumulator.entries, old, new)
            if GAME.units > 0:
                added, removed = (
                    advance(hidden, new * GAME.units),
                    advance(hidden, old * GAME.units),
                )
                exchange_lanes(sums, added, removed, GAME.units)
    accumulator.total = total


def accumulated(game: NativeGame, both: Accumulators, state: State, view: int) -> float:
    mover, tables = read_slots(game, both.reader, state), both.tables
    accumulator = both.second if mover == 1 else both.first
    _catch_up(both, accumulator)
    output = weigh_squares(accumulator.sums, tables.output, tables.bits, GAME.units)  # SCReLU
    score = accumulator.total * tables.linear_unit + output * tables.network_unit
    return score if view == (mover if both.flips else 0) else -score


def linear_step(inputs: np.ndarray, entries: np.ndarray) -> float:
    """What 1 stands for, when folded weights are rounded to whole numbers."""
    largest = max(float(np.abs(each).max(initial=0)) for each in (inputs, entries))
    return math.ldexp(1.0, max(math.frexp(largest)[1] - _LINEAR_BITS, -1000))


def new_tables(wiring: Wiring, weights: np.ndarray, network: Network | None, unit: float) -> Tables:
    """`weights` are the wiring's. The scores will be in `unit`s."""
    inputs, entries = wiring.folded(weights / unit)
    step = linear_step(inputs, entries)
    inputs, entries = (np.rint(each / step).astype(np.int32) for each in (inputs, entries))
    blank = inputs[wiring.offsets].sum(dtype=int) + entries[0, wiring.windows.firsts].sum(dtype=int)
    tables = Tables(inputs=inputs, entries=entries, linear_unit=step, blank_total=blank)
    tables.blank_sums = np.zeros(0, np.int16)
    if network:
        hidden, bias, output = map(_in_whole_lanes, network.quantised[:3])
        tables.hidden, tables.output, tables.width = hidden, output, len(bias)
        tables.bits, tables.network_unit = network.quantised.bits, network.quantised.unit / unit
        tables.blank_sums = bias + hidden[wiring.offsets].sum(axis=0, dtype=np.int16)
    return tables


def _in_whole_lanes(array: np.ndarray) -> np.ndarray:
    return aligned(np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, -array.shape[-1] % _LANES)]))


def new_accumulators(game: Game, wiring: Wiring) -> Accumulators:
    reader, windows = new_reader(game, wiring.layout), wiring.windows
    first_touches, touched, digits, digit_of = wiring.touches

    def new_accumulator(seen_as: np.ndarray) -> _Accumulator:
        values, entries = aligned(reader.values), np.zeros(len(windows.firsts), np.int32)
        return _Accumulator(values=values, seen_as=seen_as.astype(np.int32), entries=entries)

    first = new_accumulator(np.arange(wiring.inputs))
    return Accumulators(
        reader=reader,
        first=first,
        second=new_accumulator(wiring.flipped) if wiring.flips else first,
        flips=wiring.flips,
        offsets=wiring.offsets,
        slot_of=wiring.slot_of,
        first_touches=first_touches,
        touched=touched,
        digits=digits,
        digit_of=digit_of,
    )


def install(both: Any, wiring: Wiring, tables: Any) -> None:
    """Score by other weights from now on."""
    if vars(both).get("tables") is tables:
        return
    both.tables = tables
    for accumulator in (both.first, both.second):
        blank = np.flatnonzero(wiring.value_of[accumulator.seen_as] == 0)
        accumulator.values[: wiring.slots] = wiring.value_of[blank]
        accumulator.entries[:] = wiring.windows.firsts
        accumulator.total, accumulator.sums = tables.blank_total, aligned(tables.blank_sums)
