"""Iterative deepening: all that a search does before, between and after its iterations."""

from wyb._rules import calls as rules
from wyb._rules.calls import copy_state
from wyb._rules.history import forget, repeats
from wyb._search import table as tt
from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    DECIDED,
    MAX_PLY,
    TIE_SEED_MASK,
    WIN,
    next_tie_seed,
)
from wyb._search.nodes import UNKNOWN, Search, known_score, view_of
from wyb._search.ordering import (
    clear_history,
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
    begin_turn(search.turn)
    search.root_side = rules.side_to_move(search.game, search.turn.state)
    search.nodes = search.next_poll = search.depth = search.best_length = 0
    search.one_ago = search.two_ago = 0.0
    search.aborted = False
    for index in range(2 * MAX_PLY):
        search.ordering.killers[index] = tt.NO_SLOT


def goes_deeper(search: Search) -> bool:
    """After each iteration."""
    turn = search.turn
    if search.aborted:
        return False
    search.depth += 1
    is_spent = search.depth == search.max_depth or search.nodes >= search.max_nodes
    if is_spent or _needs_no_more_depth(search):
        return False
    if not turn.on_clock:
        return True
    now, two_ago = elapsed(turn), search.two_ago
    search.one_ago, search.two_ago = now, search.one_ago
    return worth_deepening(now, two_ago, turn.target, turn.limit)


def end_search(search: Search) -> int:
    """Returns the move."""
    _find_leaf(search)
    search.ordering.tie_seed = next_tie_seed(search.ordering.tie_seed)
    end_turn(search.turn)
    return search.best_line[0]


def _find_leaf(search: Search) -> None:
    game = search.game
    turn = search.turn
    copy_state(game, turn.state, turn.leaf)
    for index in range(search.best_length):
        repeats(game, turn.history, turn.leaf, index)  # so that the path is this line's
        rules.play(game, turn.leaf, search.best_line[index])
    evaluated = known_score(search, turn.leaf, search.best_length) == UNKNOWN
    turn.leaf_view = view_of(search, turn.leaf) if evaluated else NO_LEAF


def _needs_no_more_depth(search: Search) -> bool:
    """A solved root, a result that no deeper search can hasten, or one move while on a clock."""
    turn = search.turn
    if known_score(search, turn.state, 0) != UNKNOWN:
        return True
    if abs(turn.score) > DECIDED and WIN - abs(turn.score) <= search.depth:
        return True
    return turn.on_clock and rules.candidate_moves(search.game, turn.state, search.lists) == 1
