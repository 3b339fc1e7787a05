"""The default search for play: it skips what has proved safe to skip, in this very game.

A shortcut only ever puts a node outside its window, so an exact score still has its own leaf.
None is taken where a forced result is at stake, so every one that it claims is real.
"""

from wyb._native.memory import advance, prefetch
from wyb._rules import calls as rules
from wyb._rules.states import position_key
from wyb._search import table as tt
from wyb._search.conventions import (
    DECIDED,
    HISTORY_LIMIT,
    INFINITY,
    MAX_DEPTH,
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
    static_score,
    view_of,
)
from wyb._search.ordering import (
    history_of,
    is_quiet,
    note_refutation,
    place_of,
    rank_moves,
    sort_keys,
)
from wyb._search.shortcuts import (
    DEEPEST_SHORTCUT,
    FIRST_ASPIRED_DEPTH,
    FUTILITY,
    LATENESS,
    LEAD,
    NEVER,
    bonus_at,
    corrected,
    first_threshold,
    reduction_of,
)


def _threshold(search: Search, kind: int, depth: int) -> float:
    return search.thresholds[kind + depth] if depth <= DEEPEST_SHORTCUT else NEVER


def _correct(
    search: Search, kind: int, depth: int, amount: float, was_wrong: bool, risk: float
) -> None:
    """Learn from a node that had this `amount`, if that came near the threshold."""
    threshold = search.thresholds[kind + depth]
    if threshold / 2 <= amount < threshold:
        search.thresholds[kind + depth] = corrected(kind, threshold, was_wrong, risk)


def _node(search: Search, ply: int, depth: int, alpha: float, beta: float) -> float:
    game, tuning = search.game, search.tuning
    enter(search, ply)
    state, child = state_at(search, ply), state_at(search, ply + 1)
    side = rules.side_to_move(game, state)

    # Step 1. A finished or solved position needs no search, except to find the root's move.
    known = known_score(search, state, ply)
    if known != UNKNOWN and ply > 0:
        return known

    # Step 2. The table may refute this node, or suggest a move. Evaluate while its entry loads.
    key = position_key(game, state, view_of(search, state))
    entry = tt.entry_for(search.table, key)
    prefetch(entry)
    static, statics, own = static_score(search, state), search.statics, 1 - 2 * side
    statics[ply + 2] = own * static
    first_slot = tt.NO_SLOT
    if ply == 0:
        first_slot = search.root_slot
        statics[0] = statics[1] = statics[2]
    elif search.uses_table and tt.holds(entry, key):
        if tt.refutes(entry, depth, ply, alpha, beta):
            return tt.stored_score(entry, ply)
        first_slot = tt.best_slot(entry)

    # Step 3. Off the best line, a side that leads by enough will surely find some move that holds.
    is_routine = beta - alpha < 2 * SCOUT_WINDOW and abs(beta) < DECIDED and ply > 0
    lead = static - beta - tuning.lead_caution * max(0.0, own * statics[ply + 1] - static)
    if is_routine and lead >= _threshold(search, LEAD, depth):
        return beta

    # Step 4. Rank the moves. Sorting waits until the first has failed to cut off.
    moves, history = moves_at(search, ply), history_of(search.ordering, side)
    count = moves_to_search(search, state, ply, moves)
    keys, ordered = advance(moves, search.max_moves), advance(moves, 2 * search.max_moves)
    ordered[0] = rank_moves(search.ordering, state, ply, moves, count, first_slot, keys, False)
    is_forced = count == 1 and tuning.forced_extension >= 0.5 and 0 < ply < MAX_DEPTH - depth
    left = depth if is_forced else depth - 1
    is_worse = static < own * statics[ply]

    best, best_slot, bound, searched = -INFINITY, first_slot, tt.UPPER, 0
    for tried in range(count):
        if tried == 1:
            sort_keys(keys, count, ordered)
        move, reduction = moves[place_of(ordered[tried])], 0

        # Step 5. A later move gets less depth. A quiet one, and all after it, are left out if they
        # come too late, or if the side is too far behind for them to help.
        if tried > 0:
            is_sharp = not is_quiet(ordered[tried])
            lateness = search.logarithms[depth] * search.logarithms[tried + 1]
            merit = history[slot_of(move)] / HISTORY_LIMIT
            reduction = reduction_of(tuning, lateness, merit, is_worse, is_sharp)
            reduction = max(0, min(reduction, depth - 2))
            if ply > 0 and not is_sharp and best > -DECIDED and alpha < DECIDED:
                deficit = (alpha - static) * (1 + tuning.futility_fade * tried)
                is_futile = deficit >= _threshold(search, FUTILITY, depth - reduction)
                if is_futile or tried >= _threshold(search, LATENESS, depth):
                    break

        # Step 6. Expect a later move to fail, so try it with a narrow window. Each time that it
        # does not fail, take back one of the savings.
        rules.make_move(game, state, move, child)
        searched = tried + 1
        high = min(alpha + SCOUT_WINDOW, beta) if tried > 0 and left > 0 else beta
        sign = 1.0 if rules.side_to_move(game, child) == side else -1.0
        while True:
            floor, ceiling = (alpha, high) if sign > 0 else (-high, -alpha)
            if left == 0:
                score, replies = stand_pat(search, ply + 1, ceiling)
                if replies > 0:
                    score = quiesce(search, ply + 1, replies, score, floor, ceiling)
            else:
                score = _node(search, ply + 1, left - reduction, floor, ceiling)
            score *= sign
            if search.aborted:
                return 0.0
            if score > alpha and reduction > 0:
                reduction = 0
            elif alpha < score < beta and high < beta:
                high = beta
            else:
                break

        # Step 7. Keep the best move, and stop at one that the opponent would not allow.
        best = max(best, score)
        if score >= beta:
            bound, best_slot = tt.LOWER, slot_of(move)
            note_refutation(
                search.ordering, side, ply, bonus_at(tuning, depth), moves, ordered, tried
            )
            break
        if score > alpha:
            alpha, bound, best_slot = score, tt.LOWER | tt.UPPER, slot_of(move)
            extend_line(search, ply, move)
            if ply == 0 and score > -DECIDED:  # one lost move does not make a lost position
                adopt_line(search, score)

    # Step 8. Remember what was found, and learn whether the shortcuts would have been right.
    if ply == 0:
        search.root_slot = best_slot
        if bound == tt.LOWER | tt.UPPER:
            adopt_line(search, best)
    if is_routine and depth <= DEEPEST_SHORTCUT:
        _correct(search, LEAD, depth, lead, best < beta, tuning.lead_risk)
        if searched > 1 and is_quiet(ordered[searched - 1]):
            deficit = (beta - static) * (1 + tuning.futility_fade * (searched - 1))
            _correct(search, FUTILITY, depth, deficit, best >= beta, tuning.futility_risk)
            _correct(search, LATENESS, depth, searched - 1, best >= beta, tuning.lateness_risk)
    if search.uses_table and (ply > 0 or search.barred_count == 0):
        best_slot = slot_of(moves[place_of(ordered[0])]) if best_slot == tt.NO_SLOT else best_slot
        tt.store(entry, key, best_slot, depth, bound, shifted(best, ply))
    return best


def _iterate(search: Search) -> None:
    """Expect about the last score, and open whichever end of the window proves wrong."""
    depth, last, tuning = search.depth + 1, search.turn.score, search.tuning
    low, high = -INFINITY, INFINITY
    if depth >= FIRST_ASPIRED_DEPTH and tuning.aspiration > 0 and abs(last) < DECIDED:
        reach = max(tuning.aspiration * tuning.scale, SCOUT_WINDOW)
        low, high = last - reach, last + reach
    while True:
        score = _node(search, 0, depth, low, high)
        if search.aborted or low < score < high:
            return
        low, high = (-INFINITY, high) if score <= low else (low, INFINITY)


def think(search: Search) -> int:
    """Search the turn's position ever deeper, until a limit. Returns the move."""
    begin_search(search)
    search.root_slot = tt.NO_SLOT
    for depth in range(DEEPEST_SHORTCUT + 1 if search.turn.moves_made == 0 else 0):
        for kind in (LEAD, FUTILITY, LATENESS):
            search.thresholds[kind + depth] = first_threshold(search.tuning, kind, depth)
    while True:
        _iterate(search)
        if not goes_deeper(search):
            return end_search(search)
