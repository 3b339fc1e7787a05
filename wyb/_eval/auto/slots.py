"""Reading a state's slots into bytes."""

from typing import Any

import numpy as np

from wyb._compiler.memory import Bytes, Struct, Words, aligned
from wyb._compiler.primitives import advance
from wyb._compiler.threads import per_thread
from wyb._eval.auto.layout import Layout
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb.kernel import State


class Reader(Struct):
    game: NativeGame
    cells: int
    slots: int
    values: Bytes

    # For each word that has fields. Most keep their value from one state to the next.
    word_count: int
    words: Words
    seen: Words
    first_fields: Words

    # For each field.
    lows: Words
    shifts: Words
    masks: Words
    tops: Words


def read_slots(game: NativeGame, reader: Reader, state: State) -> int:
    """Fills `values`, and returns the side to move."""
    if reader.cells > 0:
        rules.read_cells(game, state, reader.values)
    for at in range(reader.word_count):
        word = rules.word(state, reader.words[at])
        if word != reader.seen[at]:
            reader.seen[at] = word
            for field in range(reader.first_fields[at], reader.first_fields[at + 1]):
                value = word - reader.lows[field] >> reader.shifts[field] & reader.masks[field]
                reader.values[reader.cells + field] = max(0, min(value, reader.tops[field]))
    mover = rules.side_to_move(game, state)
    if reader.values[reader.slots - 1] != mover:  # a fresh byte would stall the next wide load
        reader.values[reader.slots - 1] = mover
    return mover


def _read_rows(reader: Reader, states: Words, rows: Bytes, count: int) -> None:
    for row in range(count):
        read_slots(reader.game, reader, advance(states, row * reader.game.size))
        values, copy = reader.values, advance(rows, row * reader.slots)
        for slot in range(reader.slots):
            copy[slot] = values[slot]


def new_reader(game: Game, layout: Layout) -> Any:
    """Its `values` are padded for `differing_bytes`."""
    fields, slots = layout.fields, len(layout.slot_sizes)
    words, firsts = np.unique(np.array([each.word for each in fields], np.int64), return_index=True)
    lows = np.array([each.low for each in fields], np.int64)  # a word at its `low` reads as 0
    if layout.board:
        game.link_board()
    return Reader(
        game=game.native,
        cells=layout.cells,
        slots=slots,
        values=aligned(np.zeros(slots + -slots % 64, np.uint8)),
        word_count=len(words),
        words=words,
        seen=lows[firsts],
        first_fields=np.r_[firsts, len(fields)],
        lows=lows,
        shifts=np.array([each.shift for each in fields], np.int64),
        masks=np.array([1 if each.kind == "bit" else -1 for each in fields], np.int64),
        tops=np.array([each.values - 1 for each in fields], np.int64),
    )


_spare_reader = per_thread(new_reader)


def slots_of(game: Game, layout: Layout, states: np.ndarray) -> np.ndarray:
    """A row of slots for each state."""
    states = np.ascontiguousarray(states, np.int64).reshape(-1, game.state_size)
    values = np.empty((len(states), len(layout.slot_sizes)), np.uint8)
    reader = _spare_reader(game, layout)
    reader.game = game.native
    game.compile(_read_rows, "the board")(reader, states, values, len(states))
    return values
