"""The order in which a node tries its moves.

Each move gets a key: its rank (see `conventions`), above its place in the list counted backwards.
Keys are then all different, and equal ranks keep the generator's order.
"""

from __future__ import annotations

from wyb._compiler.memory import Struct, Words
from wyb._rules import inlined as rules
from wyb._rules.calls import NativeGame
from wyb._search.conventions import (
    BASE_RANK,
    BY_ACTION,
    BY_HEURISTIC,
    BY_HISTORY,
    FIRST_KILLER_TIER,
    NOISY_TIER,
    SCORE_STEP,
    SECOND_KILLER_TIER,
    SLOTS,
    TABLE_TIER,
    heuristic_score,
    rewarded,
    slot_of,
    tie_break,
)
from wyb._search.frames import Frame

HISTORY_SIZE = SLOTS + 1  # the last is for NO_SLOT
PLACES = 4096
_RUN = 128  # keys that are quicker to sort by counting than by merging
_NOISY = NOISY_TIER // SECOND_KILLER_TIER


class Ordering(Struct):
    kind: int
    learns: bool  # whether history counts
    shuffles_root: bool  # whether the seeded order replaces its history, or only breaks near ties
    tie_seed: int
    first_history: Words  # by slot: how often a move of side 0 has refuted its node
    second_history: Words
    noisy: Words  # scratch space, for a list of moves
    noisy_count: int  # of the node that was ranked last, if the kind of ordering lists them


def clear_history(ordering: Ordering) -> None:
    first, second = ordering.first_history, ordering.second_history
    for slot in range(HISTORY_SIZE):
        first[slot] = second[slot] = 0


def history_of(ordering: Ordering, side: int) -> Words:
    return ordering.second_history if side else ordering.first_history


def rank_moves(
    ordering: Ordering, frame: Frame, history: Words, count: int, first_slot: int
) -> None:
    """The move in `first_slot` goes before all others."""
    moves, keys = frame.moves, frame.keys
    first_killer, second_killer = frame.first_killer, frame.second_killer
    # Lifting three slots' histories for a moment is quicker than comparing each move with them.
    first_tier = 0 if first_killer == first_slot else FIRST_KILLER_TIER
    second_tier = 0 if second_killer == first_slot else SECOND_KILLER_TIER
    history[first_slot] += TABLE_TIER
    history[first_killer] += first_tier
    history[second_killer] += second_tier
    for place in range(count):
        keys[place] = key_of(BASE_RANK + history[slot_of(moves[place])], place)
    history[first_slot] -= TABLE_TIER
    history[first_killer] -= first_tier
    history[second_killer] -= second_tier
    for place in range(count if frame.ply == 0 else 0):
        noise = tie_break(ordering.tie_seed, moves[place])
        noise = noise - history[slot_of(moves[place])] if ordering.shuffles_root else noise >> 12
        keys[place] += noise * PLACES


def add_hints(game: NativeGame, ordering: Ordering, frame: Frame, side: int, count: int) -> None:
    state, moves, keys = frame.state, frame.moves, frame.keys
    if ordering.kind == BY_ACTION:
        for place in range(count):
            keys[place] += rules.move_score(game, state, moves[place]) * SCORE_STEP * PLACES
    elif ordering.kind == BY_HEURISTIC:
        for place in range(count):
            rules.make_move(game, state, moves[place], frame.next.state)
            merit = heuristic_score(rules.heuristic(game, frame.next.state, side))
            keys[place] += merit * SCORE_STEP * PLACES
    if ordering.kind <= BY_ACTION:
        ordering.noisy_count = rules.noisy_moves(game, state, ordering.noisy)
        for index in range(ordering.noisy_count):
            place = place_in(moves, count, ordering.noisy[index])
            if place < count:
                within_tier = keys[place] % (SECOND_KILLER_TIER * PLACES)
                keys[place] = max(keys[place], NOISY_TIER * PLACES + within_tier)


def place_in(moves: Words, count: int, move: int) -> int:
    """Or `count`, if it is not there."""
    for place in range(count):
        if moves[place] == move:
            return place
    return count


def highest_key(keys: Words, count: int) -> int:
    highest = 0
    for place in range(count):
        highest = max(highest, keys[place])
    return highest


def sort_keys(keys: Words, count: int, ordered: Words) -> None:
    """Highest first. `keys` is spoiled."""
    for first in range(0, count, _RUN):
        _sort_run(keys, first, min(first + _RUN, count), ordered)
    run = _RUN
    while run < count:
        for place in range(count):
            keys[place] = ordered[place]
        for first in range(0, count - run, 2 * run):
            _merge(keys, first, first + run, min(first + 2 * run, count), ordered)
        run *= 2


def _merge(keys: Words, first: int, middle: int, end: int, ordered: Words) -> None:
    left, right = first, middle
    for place in range(first, end):
        takes_left = right == end or (left < middle and keys[left] > keys[right])
        ordered[place] = keys[left if takes_left else right]
        left, right = left + takes_left, right + 1 - takes_left


def _sort_run(keys: Words, first: int, end: int, ordered: Words) -> None:
    """Counting is quadratic, but has no branches and vectorises."""
    for place in range(first, end):
        key, higher = keys[place], first
        for other in range(first, end):
            higher += keys[other] > key
        ordered[higher] = key


def key_of(rank: int, place: int) -> int:
    return rank * PLACES + (PLACES - 1 - place)


def place_of(key: int) -> int:
    return PLACES - 1 - (key & (PLACES - 1))


def is_quiet(key: int) -> bool:
    """Not the table's move, a noisy move or a killer."""
    return key < SECOND_KILLER_TIER * PLACES


def note_refutation(
    ordering: Ordering, frame: Frame, history: Words, bonus: int, tried: int
) -> None:
    """Reward the move that was tried last, which caused a cut-off, and blame those before it."""
    moves, ordered = frame.moves, frame.ordered
    if not ordering.learns or ordered[tried] // (SECOND_KILLER_TIER * PLACES) == _NOISY:
        return
    for earlier in range(tried):
        failed = slot_of(moves[place_of(ordered[earlier])])
        history[failed] = rewarded(history[failed], -bonus)
    slot = slot_of(moves[place_of(ordered[tried])])
    history[slot] = rewarded(history[slot], bonus)
    if ordering.kind == BY_HISTORY and frame.first_killer != slot:
        frame.first_killer, frame.second_killer = slot, frame.first_killer
