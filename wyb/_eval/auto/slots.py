"""Reading a state's slots into bytes."""

from functools import cache
from typing import Any

import numpy as np

from wyb._eval.auto.layout import Layout
from wyb._native.memory import Bytes, Struct, Words, advance, aligned
from wyb._rules import calls as rules
from wyb._rules.board import check_fit
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.usercode.guarded_calls import read_cells
from wyb._rules.usercode.guards import compile_board
from wyb.kernel import State


class Reader(Struct):
    game: NativeGame
    board: int  # the address of the kernel that reads the cells, or 0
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


def read_slots(reader: Reader, state: State) -> int:
    """Fills `values`, and returns the side to move."""
    if reader.board != 0:
        read_cells(reader.game, reader.board, state, reader.values)
    for at in range(reader.word_count):
        word = state[reader.words[at]]
        if word != reader.seen[at]:
            reader.seen[at] = word
            for field in range(reader.first_fields[at], reader.first_fields[at + 1]):
                value = word - reader.lows[field] >> reader.shifts[field] & reader.masks[field]
                reader.values[reader.cells + field] = max(0, min(value, reader.tops[field]))
    mover = rules.side_to_move(reader.game, state)
    if reader.values[reader.slots - 1] != mover:  # a fresh byte would stall the next wide load
        reader.values[reader.slots - 1] = mover
    return mover


class _Rows(Struct):
    states: Words
    values: Bytes


def _read_rows(reader: Reader, rows: _Rows, count: int) -> None:
    for row in range(count):
        read_slots(reader, advance(rows.states, row * reader.game.size))
        values, copy = reader.values, advance(rows.values, row * reader.slots)
        for slot in range(reader.slots):
            copy[slot] = values[slot]


def new_reader(game: Game, layout: Layout) -> Any:
    """Its `values` are padded for `differing_bytes`."""
    fields, slots = layout.fields, len(layout.slot_sizes)
    words, firsts = np.unique(np.array([each.word for each in fields], np.int64), return_index=True)
    lows = np.array([each.low for each in fields], np.int64)  # a word at its `low` reads as 0
    return Reader(
        game=game.native,
        board=board_address(game) if layout.board else 0,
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


def slots_of(game: Game, layout: Layout, states: np.ndarray) -> np.ndarray:
    """A row of slots for each state."""
    states = np.ascontiguousarray(states, np.int64).reshape(-1, game.state_size)
    values = np.empty((len(states), len(layout.slot_sizes)), np.uint8)
    rows = _Rows(states=states, values=values)
    game.compile(_read_rows, "the board")(new_reader(game, layout), rows, len(states))
    return values


@cache
def board_address(game: Game) -> int:
    board = game.spec.board()
    assert board is not None
    check_fit(board, game.position_words, game.source.label)
    return compile_board(game, board)
