"""Iterative deepening: all that a search does before, between and after its iterations."""

from wyb._rules import calls as rules
from wyb._rules.calls import copy_state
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


def begin_game(search: Search, seed: int) -> None:
    """Forget all that a new searcher would not know."""
    search.turn.clock_left, search.turn.moves_made = search.turn.whole_clock, 0
    forget(search.turn.history)
    search.ordering.tie_seed = seed & TIE_SEED_MASK
    clear_history(search.ordering)
    tt.clear(search.table)


def begin_search(search: Search) -> None:
    turn = search.turn
    begin_turn(turn)
    turn.score = 0.0
    search.root_side, search.root_slot = rules.side_to_move(search.game, turn.state), tt.NO_SLOT
    search.nodes = search.next_poll = search.depth = search.best_length = 0
    search.proof_nodes = search.last_proof = search.proved_plies = 0
    search.last_node, search.checked_move = search.max_nodes, -1
    search.one_ago = search.two_ago = 0.0
    search.aborted = search.proving = False
    known = known_score(search, turn.state, 0)
    search.root_result = known if search.barred_count == 0 else UNKNOWN
    for index in range(2 * MAX_PLY):
        search.ordering.killers[index] = tt.NO_SLOT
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
    game, state = search.game, search.turn.state
    if search.depth > 1:
        return False
    if search.turn.score < -DECIDED or not search.has_candidates:
        return rules.generate_moves(game, state, search.lists) == 1
    count = rules.candidate_moves(game, state, search.lists)
    return count == 1 and search.lists[0] == search.best_move


def end_search(search: Search) -> int:
    """Returns the move."""
    _find_leaf(search)
    search.ordering.tie_seed = next_tie_seed(search.ordering.tie_seed)
    end_turn(search.turn)
    return search.best_move


def _find_leaf(search: Search) -> None:
    game, turn = search.game, search.turn
    copy_state(game, turn.state, turn.leaf)
    for index in range(search.best_length):
        repeats(game, turn.history, turn.leaf, index, False)  # so that the path is this line's
        rules.play(game, turn.leaf, search.best_line[index])
    evaluated = known_score(search, turn.leaf, search.best_length) == UNKNOWN
    turn.leaf_view = view_of(search, turn.leaf) if evaluated else NO_LEAF
