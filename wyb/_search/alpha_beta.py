"""The search: fail-soft alpha-beta under iterative deepening. Each variant is a setting of it.

Pruning only ever puts a node outside its window, so an exact score has its own leaf. A node is lost
only if every legal move loses, so a forced result is real. `proofs` finds the ones that pruning
would hide, by running this same search with nothing left out.
"""

from __future__ import annotations

from wyb._compiler.primitives import prefetch
from wyb._rules import inlined as rules
from wyb._search import proofs
from wyb._search import transposition_table as tt
from wyb._search.conventions import (
    DECIDED,
    HISTORY_LIMIT,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_DEPTH,
    NULL_WINDOW,
    WIN,
    slot_of,
)
from wyb._search.deepening import (
    begin_search,
    end_search,
    first_window,
    has_depth_left,
    is_finished,
)
from wyb._search.frames import Frame, extend_line
from wyb._search.node_log import log_node
from wyb._search.nodes import (
    UNKNOWN,
    Search,
    add_other_moves,
    adopt_line,
    context_key,
    enter,
    finished_score,
    known_score,
    moves_to_search,
    static_score,
    store,
    table_cutoff,
    view_of,
)
from wyb._search.ordering import (
    add_hints,
    highest_key,
    history_of,
    is_quiet,
    note_refutation,
    place_of,
    rank_moves,
    sort_keys,
)
from wyb._search.pruning import (
    DEEPEST_PRUNING,
    FUTILITY,
    LATE_MOVE,
    NEVER,
    REVERSE_FUTILITY,
    bonus_at,
    corrected,
    reduction_of,
)
from wyb._search.quiescence import quiesce
from wyb._search.variants import greedy_width


def _threshold(search: Search, kind: int, depth: int) -> float:
    return search.thresholds[kind + depth] if depth <= DEEPEST_PRUNING else NEVER


def _correct(
    search: Search, kind: int, depth: int, amount: float, was_wrong: bool, risk: float
) -> None:
    """Learn from a node that had this `amount`, if that came near the threshold."""
    threshold = search.thresholds[kind + depth]
    if threshold / 2 <= amount < threshold:
        search.thresholds[kind + depth] = corrected(kind, threshold, was_wrong, risk)


def _node(search: Search, frame: Frame, depth: int, alpha: float, beta: float) -> float:
    game, tuning, variant, proving = search.game, search.tuning, search.variant, search.proving
    enter(search, frame)
    ply, state, child = frame.ply, frame.state, frame.next
    side, adaptive = rules.side_to_move(game, state), variant.adaptive and not proving

    # Step 1. A finished or solved position needs no search, except to find the root's move. Nor
    # does one that cannot end sooner than a result that is already known (mate distance pruning).
    known = known_score(search, state, ply)
    if ply > 0:
        if known != UNKNOWN or search.aborted:
            return known
        if alpha >= WIN - ply - 1 or beta <= ply + 1 - WIN:
            return WIN - ply - 1 if alpha > 0 else ply + 1 - WIN

    # Step 2. The table may refute this node, or suggest a move. Evaluate while its entry loads.
    if proving:
        key = context_key(search, frame)
    else:
        key = rules.position_key(game, state, view_of(search, state))
    tags, entry = search.table.tags, tt.place_of(search.table, key)
    prefetch(tags, entry)
    static, before, own = 0.0, frame.previous, 1 - 2 * side
    if adaptive:
        static = static_score(search, state)
        frame.static = own * static
        if ply == 0:
            before.static = before.previous.static = frame.static
    first_slot = search.root_slot if ply == 0 else tt.NO_SLOT
    if ply > 0 and search.uses_table and tt.holds(tags[entry], key):
        cutoff = table_cutoff(search, frame, key, depth, alpha, beta)
        if cutoff != UNKNOWN:
            return cutoff
        first_slot = tt.best_slot(tags[entry])

    # Step 3. Reverse futility pruning: a side that leads by enough will find some move that holds.
    may_prune = adaptive and ply > 0 and beta - alpha < 2 * NULL_WINDOW and abs(beta) < DECIDED
    gained = max(0.0, own * before.static - static)
    surplus = static - beta - tuning.reverse_futility_caution * gained
    if may_prune and surplus >= _threshold(search, REVERSE_FUTILITY, depth):
        return beta

    # Step 4. Rank the moves. Sorting waits until the first has failed to cut off.
    moves, ordered, history = frame.moves, frame.ordered, history_of(search.ordering, side)
    count = moves_to_search(search, frame)
    if count == 0:
        return finished_score(search, state, ply, rules.outcome(game, state))
    rank_moves(search.ordering, frame, history, count, first_slot)
    if not proving or depth > 1:
        add_hints(game, search.ordering, frame, side, count)
    ordered[0] = highest_key(frame.keys, count)
    is_forced = count == 1 and tuning.forced_extension >= 0.5 and 0 < ply < MAX_DEPTH - depth
    left = depth if is_forced and adaptive else depth - 1
    reduces = depth > 2 and variant.reduces and not proving and (ply > 0 or adaptive)
    width = greedy_width(count) if variant.greedy and not proving else search.max_moves
    improving = static >= own * before.previous.static
    may_be_futile = search.ordering.noisy_count == 0  # evaluations are learned where play is quiet
    may_have_more = search.has_candidates and not proving

    best, best_slot, bound, tried = -INFINITY, first_slot, tt.UPPER, 0
    while tried < count:
        if tried == 1:
            sort_keys(frame.keys, count, ordered)
        move, reduction = moves[place_of(ordered[tried])], 0

        # Step 5. Late move reductions. Then futility and late move pruning leave out a quiet move,
        # and all after it, unless every move so far loses.
        if tried > 0:
            is_sharp = not is_quiet(ordered[tried])
            if reduces:
                lateness = search.logarithms[depth] * search.logarithms[tried + 1]
                merit = history[slot_of(move)] / HISTORY_LIMIT
                reduction = reduction_of(tuning, lateness, merit, improving, is_sharp)
                reduction = max(0, min(reduction, depth - 2))
            if adaptive and ply > 0 and not is_sharp and best > -DECIDED and alpha < DECIDED:
                deficit = (alpha - static) * (1 + tuning.futility_fade * tried)
                is_futile = may_be_futile and deficit >= _threshold(
                    search, FUTILITY, depth - reduction
                )
                if is_futile or tried >= _threshold(search, LATE_MOVE, depth):
                    break
            if tried >= width and best > -DECIDED:
                break

        # Step 6. Expect a later move to fail, so try it with a null window. Each time that it does
        # not fail, take back one of the savings.
        rules.make_move(game, state, move, child.state)
        low, high = (alpha, beta) if variant.alpha_beta or proving else (-INFINITY, INFINITY)
        if tried > 0 and left > 0 and variant.null_windows:
            high = min(alpha + NULL_WINDOW, beta)
        sign = 1.0 if rules.side_to_move(game, child.state) == side else -1.0
        while True:
            floor, ceiling = (low, high) if sign > 0 else (-high, -low)
            if left == 0:
                score = quiesce(search, child, floor, ceiling)
            else:
                score = _node(search, child, left - reduction, floor, ceiling)
            score *= sign
            if score > alpha and reduction > 0 and not search.aborted:
                reduction = 0
                continue

            # Step 7. The root takes no move before it has tried every reply. Then it need not wait
            # for the exact score, since a limit may come first.
            if ply == 0 and not proving:
                if score > alpha and proofs.begin_check(search, move, score):
                    floor, ceiling = (-INFINITY, 0.0) if sign > 0 else (0.0, INFINITY)
                    checked = sign * _node(search, child, search.checked_plies - 1, floor, ceiling)
                    score = proofs.end_check(search, score, checked)
                if not search.aborted:
                    search.best_move = move if score > max(alpha, -DECIDED) else search.best.line[0]
            if search.aborted or not (alpha < score < beta and high < beta):
                break
            high = beta
        if search.aborted and (
            ply > 0 or search.best.line_length > 0
        ):  # there must be a move to play
            return 0.0

        # Step 8. Keep the best move, and stop at one that the opponent would not allow.
        best = max(best, score)
        if score >= beta:
            bound, best_slot = tt.LOWER, slot_of(move)
            bonus = 0 if proving else bonus_at(tuning, depth)
            note_refutation(search.ordering, frame, history, bonus, tried)
            tried += 1
            break
        if score > alpha:
            alpha, bound, best_slot = score, tt.EXACT, slot_of(move)
            extend_line(frame, move)
            if ply == 0 and not proving and score > -DECIDED:  # one lost move is no lost position
                adopt_line(search, score)
        tried += 1

        # Step 9. If all of the candidates lose, the other moves count only where a loss would.
        if tried == count and best < -DECIDED and may_have_more:
            may_have_more = False
            if alpha < -LARGEST_EVALUATION:
                count = add_other_moves(search, frame, count)
            else:
                best = -LARGEST_EVALUATION

    # Step 10. Remember what was found, and learn whether pruning would have been right.
    if ply == 0:
        search.root_slot = best_slot
        if bound == tt.EXACT and not proving:
            adopt_line(search, best)
    if may_prune and depth <= DEEPEST_PRUNING:
        _correct(
            search, REVERSE_FUTILITY, depth, surplus, best < beta, tuning.reverse_futility_risk
        )
        if tried > 1 and is_quiet(ordered[tried - 1]):
            deficit = (beta - static) * (1 + tuning.futility_fade * (tried - 1))
            if may_be_futile:
                _correct(search, FUTILITY, depth, deficit, best >= beta, tuning.futility_risk)
            _correct(
                search, LATE_MOVE, depth, tried - 1, best >= beta, tuning.late_move_pruning_risk
            )
    if search.uses_table and ply > 0:
        best_slot = slot_of(moves[place_of(ordered[0])]) if best_slot == tt.NO_SLOT else best_slot
        store(search, frame, key, best_slot, depth, bound, best)
    if search.log.count < search.log.capacity and not proving:
        log_node(search, frame, depth, best, bound)
    return best


def _iterate(search: Search) -> None:
    """One ply deeper. Whichever end of the aspiration window proves wrong is opened."""
    low, high = first_window(search)
    while True:
        score = _node(search, search.root, search.depth + 1, low, high)
        if search.aborted:
            return
        if low < score < high or abs(search.turn.score) > DECIDED:
            search.depth += 1
            return
        low, high = (-INFINITY, high) if score <= low else (low, INFINITY)


def think(search: Search) -> int:
    """Search the turn's position ever deeper, until a limit. Returns the move."""
    begin_search(search)
    logged = search.log.count
    while True:
        if has_depth_left(search):
            if search.log.capacity > 0:  # the empty log is shared between threads
                search.log.count = logged  # only the deepest iteration is worth learning from
            _iterate(search)
        while proofs.begin_proof(search, has_depth_left(search)):
            score = _node(search, search.root, search.proved_plies + 1, -INFINITY, INFINITY)
            if not proofs.end_proof(search, score):
                break
        if is_finished(search):
            return end_search(search)
