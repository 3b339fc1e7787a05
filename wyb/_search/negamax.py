"""The released searches: negamax with alpha-beta, and its variants. They must never change."""

from wyb._native.memory import advance, prefetch
from wyb._rules import calls as rules
from wyb._rules.calls import copy_state
from wyb._rules.states import position_key
from wyb._search import table as tt
from wyb._search.conventions import (
    INFINITY,
    SCOUT_WINDOW,
    shifted,
    slot_of,
)
from wyb._search.deepening import begin_search, end_search, goes_deeper
from wyb._search.nodes import (
    UNKNOWN,
    Search,
    adopt_line,
    enter,
    extend_line,
    known_score,
    moves_at,
    moves_to_search,
    quiesce,
    stand_pat,
    state_at,
    view_of,
)
from wyb._search.ordering import (
    is_quiet,
    note_refutation,
    place_of,
    rank_moves,
    sort_keys,
)
from wyb._search.parameters import history_bonus, late_move_reduction, search_width
from wyb.kernel import Moves, State


def _negamax(search: Search, ply: int, depth: int, alpha: float, beta: float) -> float:
    game = search.game
    enter(search, ply)
    state, child = state_at(search, ply), state_at(search, ply + 1)
    side, parameters = rules.side_to_move(game, state), search.parameters

    # Step 1. A finished or solved position needs no search, except to find the root's move.
    known = known_score(search, state, ply)
    if known != UNKNOWN and ply > 0:
        return known

    # Step 2. The table may refute this node, or at least suggest a move. Its entry is seldom in
    # the processor's cache, so the moves are generated while it loads.
    key = position_key(game, state, view_of(search, state))
    entry = tt.entry_for(search.table, key)
    prefetch(entry)
    moves = moves_at(search, ply)
    count = moves_to_search(search, state, ply, moves)
    first_slot = tt.NO_SLOT
    if ply == 0:
        first_slot = slot_of(search.best_line[0]) if search.best_length > 0 else tt.NO_SLOT
    elif search.uses_table and tt.holds(entry, key):
        if tt.refutes(entry, depth, ply, alpha, beta):
            return tt.stored_score(entry, ply)
        first_slot = tt.best_slot(entry)

    # Step 3. Rank the moves. Sorting waits until the first has failed to cut off.
    keys, ordered = advance(moves, search.max_moves), advance(moves, 2 * search.max_moves)
    ordered[0] = rank_moves(search.ordering, state, ply, moves, count, first_slot, keys, True)

    best, best_move, bound = -INFINITY, 0, tt.UPPER
    for tried in range(search_width(parameters, count)):
        if tried == 1:
            sort_keys(keys, count, ordered)
        move = moves[place_of(ordered[tried])]
        rules.make_move(game, state, move, child)

        # Step 4. Expect a later move to fail: try it with a narrow window, and perhaps less
        # depth. Each time it does not fail, take one of those savings back.
        low, high = (alpha, beta) if parameters.prunes else (-INFINITY, INFINITY)
        if parameters.scouts and tried > 0 and depth > 1:
            high = min(alpha + SCOUT_WINDOW, beta)
        reduction = 0
        if ply > 0 and is_quiet(ordered[tried]):
            reduction = late_move_reduction(parameters, depth, tried)
        sign = 1.0 if rules.side_to_move(game, child) == side else -1.0
        while True:
            floor, ceiling = (low, high) if sign > 0 else (-high, -low)
            if depth == 1:
                score, replies = stand_pat(search, ply + 1, ceiling)
                if replies > 0:
                    score = quiesce(search, ply + 1, replies, score, floor, ceiling)
            else:
                score = _negamax(search, ply + 1, depth - 1 - reduction, floor, ceiling)
            score *= sign
            if search.aborted:
                return 0.0
            if score > alpha and reduction > 0:
                reduction = 0
            elif alpha < score < beta and high < beta:
                high = beta
            else:
                break

        # Step 5. Keep the best move, and stop at one that the opponent would not allow.
        if score > best:
            best, best_move = score, move
        if score >= beta:
            bound = tt.LOWER
            bonus = history_bonus(search.parameters, depth)
            note_refutation(search.ordering, side, ply, bonus, moves, ordered, tried)
            break
        if score > alpha:
            alpha, bound = score, tt.LOWER | tt.UPPER
            extend_line(search, ply, move)
            if ply == 0:
                adopt_line(search, score)

    # Step 6. Remember what was proved.
    if search.uses_table and (ply > 0 or search.barred_count == 0):
        tt.store(entry, key, slot_of(best_move), depth, bound, shifted(best, ply))
    if search.log.count < search.log.capacity and _is_instructive(search, state, depth, moves):
        _log_node(search, state, best, bound)
    return best


def _is_instructive(search: Search, state: State, depth: int, moves: Moves) -> bool:
    """Features from the searcher's view cannot say whose turn it is, so each side needs as many."""
    even_handed = depth % 2 == 0 or not search.searcher_view
    return even_handed and rules.noisy_moves(search.game, state, moves) == 0


def _log_node(search: Search, state: State, score: float, bound: int) -> None:
    game = search.game
    log, view = search.log, view_of(search, state)
    lower = score if bound & tt.LOWER else -INFINITY
    upper = score if bound & tt.UPPER else INFINITY
    if view != rules.side_to_move(game, state):
        lower, upper = -upper, -lower
    copy_state(game, state, advance(log.states, log.count * game.size))
    log.views[log.count], log.lower[log.count], log.upper[log.count] = view, lower, upper
    log.count += 1


def think(search: Search) -> int:
    """Search the turn's position ever deeper, until a limit. Returns the move."""
    begin_search(search)
    logged = search.log.count
    while True:
        if search.log.capacity > 0:  # the empty log is shared between threads
            search.log.count = logged  # only the deepest iteration is worth learning from
        _negamax(search, 0, search.depth + 1, -INFINITY, INFINITY)
        if not goes_deeper(search):
            return end_search(search)
