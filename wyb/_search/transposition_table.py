"""The transposition table: a fixed number of two-word entries, where the newest always wins.

The first word packs the top 43 bits of the key, the best move's slot, the depth and the kind of
bound. The second is the score. A forced result also has a context, which is kept apart so that the
other entries stay small.
"""

import numpy as np

from wyb._native.memory import Struct, Words, advance, as_floats, words_on_huge_pages
from wyb._search.conventions import SLOTS

LOWER, UPPER, EXACT = 1, 2, 3
NO_SLOT = SLOTS
_KEY_SHIFT = 21


class Transpositions(Struct):
    entries: Words
    contexts: Words
    mask: int


def new_table(bits: int) -> Transpositions:
    entries, contexts = words_on_huge_pages(2 << bits), np.empty(1 << bits, np.int64)
    return Transpositions(entries=entries, contexts=contexts, mask=(1 << bits) - 1)


def clear(table: Transpositions) -> None:
    entries = table.entries
    for word in range(2 * (table.mask + 1)):
        entries[word] = 0


def entry_for(table: Transpositions, key: int) -> Words:
    return advance(table.entries, 2 * (key & table.mask))


def context_for(table: Transpositions, key: int) -> Words:
    return advance(table.contexts, key & table.mask)


def holds(entry: Words, key: int) -> bool:
    return (entry[0] ^ key) >> _KEY_SHIFT == 0


def best_slot(entry: Words) -> int:
    return entry[0] >> 9 & (SLOTS - 1)


def depth_of(entry: Words) -> int:
    return entry[0] >> 2 & 127


def bound_of(entry: Words) -> int:
    return entry[0] & EXACT


def score_of(entry: Words) -> float:
    return as_floats(entry)[1]


def store(entry: Words, key: int, slot: int, depth: int, bound: int, score: float) -> None:
    entry[0] = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
    as_floats(entry)[1] = score
