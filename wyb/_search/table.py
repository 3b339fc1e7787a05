"""The transposition table: a fixed number of two-word entries, where the newest always wins.

The first word packs the top 43 bits of the key, the best move's slot, the depth and the kind of
bound. The second is the score.
"""

from wyb._native.memory import Struct, Words, advance, as_floats, words_on_huge_pages
from wyb._search.conventions import SLOTS, shifted

LOWER, UPPER = 1, 2  # an exact score is both
NO_SLOT = SLOTS
_KEY_SHIFT = 21


class Transpositions(Struct):
    entries: Words
    mask: int


def new_table(bits: int) -> Transpositions:
    return Transpositions(entries=words_on_huge_pages(2 << bits), mask=(1 << bits) - 1)


def clear(table: Transpositions) -> None:
    entries = table.entries
    for word in range(2 * (table.mask + 1)):
        entries[word] = 0


def entry_for(table: Transpositions, key: int) -> Words:
    return advance(table.entries, 2 * (key & table.mask))


def holds(entry: Words, key: int) -> bool:
    return (entry[0] ^ key) >> _KEY_SHIFT == 0


def best_slot(entry: Words) -> int:
    return entry[0] >> 9 & (SLOTS - 1)


def stored_score(entry: Words, ply: int) -> float:
    return shifted(as_floats(entry)[1], -ply)


def refutes(entry: Words, depth: int, ply: int, alpha: float, beta: float) -> bool:
    """Whether the entry puts its node outside the window.

    A score inside the window is never taken from the table: that node may be on the principal
    variation, whose leaf the learners need.
    """
    if entry[0] >> 2 & 127 < depth:
        return False
    score = stored_score(entry, ply)
    return (entry[0] & LOWER != 0 and score >= beta) or (entry[0] & UPPER != 0 and score <= alpha)


def store(entry: Words, key: int, slot: int, depth: int, bound: int, score: float) -> None:
    entry[0] = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
    as_floats(entry)[1] = score
