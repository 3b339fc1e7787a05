"""The order in which a node tries its moves.

Each move gets a key: its rank (see `conventions`), above its place in the list counted backwards.
Keys are then all different, and equal ranks keep the generator's order.
"""

from wyb._native.memory import Struct, Words, advance
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.usercode.guarded_calls import feature_value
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
from wyb.kernel import Moves, State

HISTORY_SIZE = SLOTS + 1  # the last is for NO_SLOT
PLACES = 4096
_RUN = 128  # keys that are quicker to sort by counting than by merging
_NOISY = NOISY_TIER // SECOND_KILLER_TIER


class Ordering(Struct):
    game: NativeGame
    kind: int
    heuristic: int  # the address of a game's own ordering, if that is the kind
    learns: bool  # whether history counts
    shuffles_root: bool  # whether the seeded order replaces its history, or only breaks near ties
    tie_seed: int
    history: Words  # by side and slot: how often a move has refuted its node
    killers: Words  # two for each ply: the slots that last refuted a node there
    noisy: Words  # scratch space, for a list of moves
    noisy_count: int  # of the node that was ranked last, if the kind of ordering lists them
    child: Words  # scratch space, for a state


def clear_history(ordering: Ordering) -> None:
    history = ordering.history
    for slot in range(2 * HISTORY_SIZE):
        history[slot] = 0


def history_of(ordering: Ordering, side: int) -> Words:
    return advance(ordering.history, side * HISTORY_SIZE)


def rank_moves(
    ordering: Ordering,
    state: State,
    ply: int,
    moves: Moves,
    count: int,
    first_slot: int,
    keys: Words,
    hinted: bool,
) -> int:
    """Fill `keys` and return the highest. The move in `first_slot` goes before all others."""
    history = history_of(ordering, rules.side_to_move(ordering.game, state))
    first_killer, second_killer = ordering.killers[2 * ply], ordering.killers[2 * ply + 1]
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
    for place in range(count if ply == 0 else 0):
        noise = tie_break(ordering.tie_seed, moves[place])
        noise = noise - history[slot_of(moves[place])] if ordering.shuffles_root else noise >> 12
        keys[place] += noise * PLACES
    if hinted:
        _add_hints(ordering, state, moves, count, keys)
    highest = 0
    for place in range(count):
        highest = max(highest, keys[place])
    return highest


def _add_hints(ordering: Ordering, state: State, moves: Moves, count: int, keys: Words) -> None:
    if ordering.kind == BY_ACTION:
        for place in range(count):
            keys[place] += (
                rules.move_score(ordering.game, state, moves[place]) * SCORE_STEP * PLACES
            )
    elif ordering.kind == BY_HEURISTIC:
        side = rules.side_to_move(ordering.game, state)
        for place in range(count):
            rules.make_move(ordering.game, state, moves[place], ordering.child)
            value = feature_value(ordering.game, ordering.heuristic, ordering.child, side)
            keys[place] += heuristic_score(value) * SCORE_STEP * PLACES
    if ordering.kind <= BY_ACTION:
        _promote_noisy(ordering, state, moves, count, keys)


def _promote_noisy(ordering: Ordering, state: State, moves: Moves, count: int, keys: Words) -> None:
    ordering.noisy_count = rules.noisy_moves(ordering.game, state, ordering.noisy)
    for index in range(ordering.noisy_count):
        noisy = ordering.noisy[index]
        for place in range(count):
            if moves[place] == noisy:
                within_tier = keys[place] % (SECOND_KILLER_TIER * PLACES)
                keys[place] = max(keys[place], NOISY_TIER * PLACES + within_tier)
                break


def sort_keys(keys: Words, count: int, ordered: Words) -> None:
    """Highest first. `keys` is spoiled."""
    for first in range(0, count, _RUN):
        _sort_run(advance(keys, first), min(_RUN, count - first), advance(ordered, first))
    run = _RUN
    while run < count:
        for place in range(count):
            keys[place] = ordered[place]
        for first in range(0, count - run, 2 * run):
            _merge(advance(keys, first), run, min(2 * run, count - first), advance(ordered, first))
        run *= 2


def _merge(keys: Words, middle: int, count: int, ordered: Words) -> None:
    left, right = 0, middle
    for place in range(count):
        takes_left = right == count or (left < middle and keys[left] > keys[right])
        ordered[place] = keys[left if takes_left else right]
        left, right = left + takes_left, right + 1 - takes_left


def _sort_run(keys: Words, count: int, ordered: Words) -> None:
    """Counting is quadratic, but has no branches and vectorises."""
    for place in range(count):
        key = keys[place]
        higher = 0
        for other in range(count):
            higher += keys[other] > key
        ordered[higher] = key


def key_of(rank: int, place: int) -> int:
    return rank * PLACES + PLACES - 1 - place


def place_of(key: int) -> int:
    return PLACES - 1 - (key & (PLACES - 1))


def is_quiet(key: int) -> bool:
    """Not the table's move, a noisy move or a killer."""
    return key < SECOND_KILLER_TIER * PLACES


def is_noisy(key: int) -> bool:
    return key // (SECOND_KILLER_TIER * PLACES) == _NOISY


def note_refutation(
    ordering: Ordering, side: int, ply: int, bonus: int, moves: Moves, ordered: Words, tried: int
) -> None:
    """Reward the move `ordered[tried]`, which caused a cut-off, and blame those tried before it."""
    if not ordering.learns or is_noisy(ordered[tried]):
        return
    history = history_of(ordering, side)
    for earlier in range(tried):
        failed = slot_of(moves[place_of(ordered[earlier])])
        history[failed] = rewarded(history[failed], -bonus)
    slot = slot_of(moves[place_of(ordered[tried])])
    history[slot] = rewarded(history[slot], bonus)
    if ordering.kind == BY_HISTORY and ordering.killers[2 * ply] != slot:
        ordering.killers[2 * ply + 1] = ordering.killers[2 * ply]
        ordering.killers[2 * ply] = slot
