"""The transposition table: a fixed number of two-word entries, where the newest always wins.

The first word packs the top 43 bits of the key, the best move's slot, the depth and the kind of
bound. The second is the score. A forced result also has a context, which is kept apart so that the
other entries stay small.
"""

from wyb._compiler.memory import Floats, Struct, Words
from wyb._search.conventions import SLOTS

LOWER, UPPER, EXACT = 1, 2, 3
NO_SLOT = SLOTS
_KEY_SHIFT = 21


class Transpositions(Struct):
    tags: Words  # at even places
    scores: Floats  # at odd ones, of the same memory
    contexts: Words
    mask: int


def clear(table: Transpositions) -> None:
    tags = table.tags
    for place in range(2 * (table.mask + 1)):
        tags[place] = 0


def place_of(table: Transpositions, key: int) -> int:
    return 2 * (key & table.mask)


def holds(tag: int, key: int) -> bool:
    return (tag ^ key) >> _KEY_SHIFT == 0


def best_slot(tag: int) -> int:
    return tag >> 9 & (SLOTS - 1)


def depth_of(tag: int) -> int:
    return tag >> 2 & 127


def store(table: Transpositions, key: int, slot: int, depth: int, bound: int, score: float) -> None:
    place = place_of(table, key)
    table.tags[place] = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
    table.scores[place + 1] = score
