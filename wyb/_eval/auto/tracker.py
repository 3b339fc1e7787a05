"""Scoring a layout's inputs incrementally, with no help from the game.

A frame remembers the last position that it scored, and only the slots that differ are applied. All
sums are of whole numbers, so a score never depends on the positions before it.
"""

import math
from typing import Any

import numpy as np

from wyb._eval.auto.slots import Reader, new_reader, read_slots
from wyb._eval.auto.wiring import Wiring
from wyb._eval.network import Network
from wyb._native.compiler import Kernel
from wyb._native.memory import Bytes, Ints, Shorts, Struct, Words, advance, aligned, words
from wyb._rules.game import Game
from wyb.kernel import State, lowest_bit

_LINEAR_BITS = 30


class Tables(Struct):
    """One side's weights. Searchers share them."""

    inputs: Ints
    entries: Ints
    linear_unit: float

    width: int  # of the network, or 0
    hidden: Shorts
    output: Shorts
    bits: int
    network_unit: float

    # The sums when every slot is 0.
    blank_total: int
    blank_sums: Shorts


class _Frame(Struct):
    """A position as one side sees it."""

    values: Bytes
    packed: Words  # the same, eight at a time
    seen_as: Ints  # the input that each input of the state is here
    entries: Ints  # of each window
    total: int
    sums: Shorts  # of the hidden layer


class Tracker(Struct):
    reader: Reader
    packed: Words  # the reader's values, eight at a time
    chunks: int
    first: _Frame
    second: _Frame  # or the first again
    flips: bool
    tables: Tables

    offsets: Words
    slot_of: Words
    first_touches: Words  # a slot's touches are the windows that it lies in
    touched: Ints
    digits: Ints


def _change(tracker: Tracker, frame: _Frame, slot: int) -> None:
    tables, offset = tracker.tables, tracker.offsets[slot]
    old, new = (
        frame.seen_as[offset + frame.values[slot]],
        frame.seen_as[offset + tracker.reader.values[slot]],
    )
    entries, weights, touched, digits = (
        frame.entries,
        tables.entries,
        tracker.touched,
        tracker.digits,
    )
    total = frame.total + tables.inputs[new] - tables.inputs[old]
    cell = tracker.slot_of[new]
    for touch in range(tracker.first_touches[cell], tracker.first_touches[cell + 1]):
        before = entries[touched[touch]]
        after = entries[touched[touch]] = before + (new - old) * digits[touch]
        total += weights[after] - weights[before]
    frame.total = total

    sums, width = frame.sums, tables.width
    added, removed = advance(tables.hidden, new * width), advance(tables.hidden, old * width)
    for unit in range(width):
        sums[unit] += added[unit] - removed[unit]


def _output(tables: Tables, sums: Shorts) -> int:
    """The casts keep the arithmetic narrow, so that it vectorises."""
    output, bits, total = tables.output, tables.bits & 15, np.int32(0)
    one = np.int16(1 << bits)
    for unit in range(tables.width):
        active = max(np.int16(0), min(sums[unit], one))
        squared = np.int16(np.int32(active * active) >> bits)
        total = np.int32(total + squared * output[unit])
    return int(total)


def _score(tracker: Tracker, state: State, view: int) -> float:
    mover, tables = read_slots(tracker.reader, state), tracker.tables
    frame = tracker.second if mover == 1 else tracker.first
    for chunk in range(tracker.chunks):
        changed = tracker.packed[chunk] ^ frame.packed[chunk]
        while changed:
            byte = lowest_bit(changed) >> 3
            changed &= ~(0xFF << 8 * byte)
            _change(tracker, frame, 8 * chunk + byte)
        frame.packed[chunk] = tracker.packed[chunk]
    score = frame.total * tables.linear_unit + _output(tables, frame.sums) * tables.network_unit
    return score if view == (mover if tracker.flips else 0) else -score


def score_kernel(game: Game) -> Kernel:
    return game.compile(_score, "the learned inputs")


def new_tables(wiring: Wiring, weights: np.ndarray, network: Network | None, unit: float) -> Tables:
    """`weights` are the wiring's. The scores will be in `unit`s."""
    inputs, entries = wiring.folded(weights / unit)
    largest = max(float(np.abs(each).max(initial=0)) for each in (inputs, entries))
    step = math.ldexp(1.0, max(math.frexp(largest)[1] - _LINEAR_BITS, -1000))
    inputs, entries = (np.rint(each / step).astype(np.int32) for each in (inputs, entries))
    blank = inputs[wiring.offsets].sum(dtype=int) + entries[wiring.windows.firsts].sum(dtype=int)
    tables = Tables(inputs=inputs, entries=entries, linear_unit=step, blank_total=blank)
    tables.blank_sums = np.zeros(0, np.int16)
    if network:
        hidden, bias, tables.output, tables.bits, network_unit = network.quantised
        tables.hidden, tables.width, tables.network_unit = (
            aligned(hidden),
            network.width,
            network_unit / unit,
        )
        tables.blank_sums = bias + hidden[wiring.offsets].sum(axis=0, dtype=np.int16)
    return tables


def new_tracker(game: Game, wiring: Wiring) -> Tracker:
    reader, windows = new_reader(game, wiring.layout), wiring.windows
    touched, places = np.nonzero(windows.digits)
    cells = windows.cells[touched, places]
    order = np.argsort(cells, kind="stable")
    first = _new_frame(wiring, np.arange(wiring.inputs), len(reader.values))
    return Tracker(
        reader=reader,
        packed=reader.values.view(np.int64),
        chunks=len(reader.values) // 8,
        first=first,
        second=_new_frame(wiring, wiring.flipped, len(reader.values)) if wiring.flips else first,
        flips=wiring.flips,
        offsets=wiring.offsets,
        slot_of=wiring.slot_of,
        first_touches=np.searchsorted(cells[order], np.arange(wiring.slots + 1)),
        touched=touched[order].astype(np.int32),
        digits=windows.digits[touched, places][order],
    )


def install(tracker: Any, wiring: Wiring, tables: Any) -> None:
    """Score by other weights from now on."""
    if vars(tracker).get("tables") is tables:
        return
    tracker.tables = tables
    for frame in (tracker.first, tracker.second):
        blank = np.flatnonzero(wiring.value_of[frame.seen_as] == 0)
        frame.values[: wiring.slots] = wiring.value_of[blank]
        frame.entries[:] = wiring.windows.firsts
        frame.total, frame.sums = tables.blank_total, aligned(tables.blank_sums)


def _new_frame(wiring: Wiring, seen_as: np.ndarray, size: int) -> _Frame:
    packed = words(size // 8)
    return _Frame(
        values=packed.view(np.uint8),
        packed=packed,
        seen_as=seen_as.astype(np.int32),
        entries=np.zeros(len(wiring.windows.firsts), np.int32),
    )
