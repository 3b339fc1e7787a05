"""Iterative deepening: all that a search does before, between and after its iterations."""

from __future__ import annotations

from wyb._rules import inlined as rules
from wyb._rules.history import forget, repeats
from wyb._search import transposition_table as tt
from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    DECIDED,
    MAX_PLY,
    TIE_SEED_MASK,
    next_tie_seed,
    plies_worth_searching,
)
from wyb._search.nodes import UNKNOWN, Search, known_score, view_of
from wyb._search.ordering import clear_history
from wyb._search.proofs import may_prove, takes_the_rest
from wyb._search.pruning import (
    DEEPEST_PRUNING,
    FUTILITY,
    LATE_MOVE,
    REVERSE_FUTILITY,
    aspiration_window,
    first_threshold,
)
from wyb._search.turn import NO_LEAF, begin_turn, elapsed, end_turn
from wyb.kernel import ONGOING


def begin_game(search: Search, seed: int) -> None:
    """Forget all that a new searcher would not know."""
    search.turn.clock_left, search.turn.moves_made = search.turn.whole_clock, 0
    forget(search.turn.history)
    search.ordering.tie_seed = seed & TIE_SEED_MASK
    clear_history(search.ordering)
    tt.clear(search.table)
    if search.log.capacity > 0:  # the empty log is shared between threads
        search.log.count = 0


def begin_search(search: Search) -> None:
    turn, frame = search.turn, search.root
    rules.pack(search.game, turn.state, frame.state)
    begin_turn(turn, rules.clock_share(search.game, frame.state) if turn.on_clock else 0.0)
    turn.score = 0.0
    search.root_side, search.root_slot = rules.side_to_move(search.game, frame.state), tt.NO_SLOT
    search.nodes = search.next_poll = search.depth = search.best.line_length = 0
    search.proof_nodes = search.last_proof = search.proved_plies = 0
    search.last_node, search.checked_move = search.max_nodes, -1
    search.one_ago = search.two_ago = 0.0
    search.aborted = search.proving = False
    known = known_score(search, frame.state, 0)
    search.root_result = known if search.barred_count == 0 else UNKNOWN
    for _ in range(MAX_PLY):
        frame.first_killer = frame.second_killer = tt.NO_SLOT
        frame = frame.next
    for depth in range(DEEPEST_PRUNING + 1 if turn.moves_made == 0 else 0):
        for kind in (REVERSE_FUTILITY, FUTILITY, LATE_MOVE):
            search.thresholds[kind + depth] = first_threshold(search.tuning, kind, depth)


def first_window(search: Search) -> tuple[float, float]:
    return aspiration_window(search.tuning, search.depth + 1, search.turn.score)


def has_depth_left(search: Search) -> bool:
    score = search.turn.score
    is_settled = score == search.root_result and search.depth > 0
    worth = plies_worth_searching(score, search.proved_plies)
    return search.depth < min(search.max_depth, worth) and not is_settled


def is_finished(search: Search) -> bool:
    """After each iteration and its proofs."""
    turn = search.turn
    goes_on = has_depth_left(search) or (takes_the_rest(search) and may_prove(search))
    if search.aborted or not goes_on or (turn.saves_time and _has_no_choice(search)):
        return True
    if not turn.on_clock or turn.target == turn.move_time:  # no later move could use the time
        return False
    now, two_ago = elapsed(turn), search.two_ago
    search.one_ago, search.two_ago = now, search.one_ago
    return not worth_deepening(now, two_ago, turn.target, turn.limit)


def _has_no_choice(search: Search) -> bool:
    """An only move, or an only candidate that has not been seen to lose."""
    game, state, moves = search.game, search.root.state, search.root.moves
    if search.depth > 1:
        return False
    if search.turn.score < -DECIDED or not search.has_candidates:
        return rules.generate_moves(game, state, moves) == 1
    count = rules.candidate_moves(game, state, moves)
    return count == 1 and moves[0] == search.best_move


def end_search(search: Search) -> int:
    """Returns the move."""
    _find_leaf(search)
    search.ordering.tie_seed = next_tie_seed(search.ordering.tie_seed)
    end_turn(search.turn)
    return search.best_move


def _find_leaf(search: Search) -> None:
    game, turn, frame = search.game, search.turn, search.root
    for ply in range(search.best.line_length):
        repeats(game, turn.history, frame.state, ply, False)  # so that the path is this line's
        rules.make_move(game, frame.state, search.best.line[ply], frame.next.state)
        frame = frame.next
    rules.unpack(frame.state, turn.leaf, 0)
    is_open = rules.outcome(game, frame.state) == ONGOING
    evaluated = is_open and known_score(search, frame.state, frame.ply) == UNKNOWN
    turn.leaf_view = view_of(search, frame.state) if evaluated else NO_LEAF
