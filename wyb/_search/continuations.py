"""How `adaptive` rates a move: by how it has done anywhere, and after the last two moves."""

from wyb._native.memory import Shorts, Struct, Words, advance
from wyb._search.conventions import (
    BASE_RANK,
    FIRST_KILLER_TIER,
    SECOND_KILLER_TIER,
    TABLE_TIER,
    continuation_row,
    rewarded,
    slot_of,
    tie_break,
)
from wyb._search.ordering import HISTORY_SIZE, PLACES, Ordering, note_killer, place_of
from wyb.kernel import Moves


class Continuations(Struct):
    size: int  # 0 for a search that keeps none
    table: Shorts  # rows of SLOTS, which overlap
    path: Words  # the slot of the move into each ply, from the one before the root


class Histories(Struct):
    """The three rows that count at one node."""

    anywhere: Words
    after_last: Shorts
    after_own: Shorts


def clear_continuations(continuations: Continuations) -> None:
    table = continuations.table
    for entry in range(continuations.size):
        table[entry] = 0


def find_histories(
    ordering: Ordering, continuations: Continuations, side: int, ply: int, rows: Histories
) -> None:
    table, path = continuations.table, continuations.path
    rows.anywhere = advance(ordering.history, side * HISTORY_SIZE)
    rows.after_last = advance(table, continuation_row(path[ply + 1], side, 0))
    rows.after_own = advance(table, continuation_row(path[ply], side, 1))


def merit_of(rows: Histories, slot: int) -> int:
    return rows.anywhere[slot] + rows.after_last[slot] + rows.after_own[slot]


def rank_by_merit(
    ordering: Ordering,
    rows: Histories,
    sixteenths: int,
    ply: int,
    moves: Moves,
    count: int,
    first_slot: int,
    keys: Words,
) -> None:
    """The continuations count for so many `sixteenths`. The keys still need `finish_ranking`."""
    first_killer, second_killer = ordering.killers[2 * ply], ordering.killers[2 * ply + 1]
    anywhere, after_last, after_own = rows.anywhere, rows.after_last, rows.after_own
    for place in range(count):
        slot = slot_of(moves[place])
        tier = SECOND_KILLER_TIER if slot == second_killer else 0
        tier = FIRST_KILLER_TIER if slot == first_killer else tier
        tier = TABLE_TIER if slot == first_slot else tier
        merit = anywhere[slot] + (sixteenths * (after_last[slot] + after_own[slot]) >> 4)
        keys[place] = (BASE_RANK + tier + merit) * PLACES + PLACES - 1 - place
    for place in range(count if ply == 0 else 0):
        keys[place] += (tie_break(ordering.tie_seed, moves[place]) >> 12) * PLACES


def note_merit(
    ordering: Ordering,
    rows: Histories,
    ply: int,
    bonus: int,
    moves: Moves,
    ordered: Words,
    tried: int,
) -> None:
    """Reward the move `ordered[tried]`, which caused a cut-off, and blame those tried before it."""
    for earlier in range(tried + 1):
        slot, change = (
            slot_of(moves[place_of(ordered[earlier])]),
            bonus if earlier == tried else -bonus,
        )
        rows.anywhere[slot] = rewarded(rows.anywhere[slot], change)
        rows.after_last[slot] = rewarded(rows.after_last[slot], change)
        rows.after_own[slot] = rewarded(rows.after_own[slot], change)
    note_killer(ordering, ply, slot_of(moves[place_of(ordered[tried])]))
