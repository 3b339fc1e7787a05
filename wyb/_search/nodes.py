"""The search's memory, and the steps that a node takes.

A score inside (alpha, beta) is exact, and `lines` then holds the moves to the leaf that gave it. A
score at or below alpha is an upper bound; at or above beta, a lower one.
"""

from typing import Any, get_type_hints

from wyb._eval.evaluator import Evaluator, evaluate
from wyb._eval.tuning import Tuning
from wyb._native.memory import Floats, Struct, Words, advance
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, state_size
from wyb._rules.history import path_digest, repeats, solved_result
from wyb._rules.states import key_of_words
from wyb._search import transposition_table as tt
from wyb._search.conventions import (
    DECIDED,
    FORCED_CANDIDATES,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_PLY,
    WIN,
    shifted,
    solved_score,
)
from wyb._search.ordering import Ordering, key_of
from wyb._search.turn import Turn, work_until_poll
from wyb._search.variants import Variant
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State

UNKNOWN = -2 * INFINITY

NativeVariant: Any = type("NativeVariant", (Struct,), {"__annotations__": get_type_hints(Variant)})
NativeTuning: Any = type("NativeTuning", (Struct,), {"__annotations__": get_type_hints(Tuning)})


class NodeLog(Struct):
    """The bounds that the search proved at each quiet node, from `views`' side, for TreeStrap."""

    states: Words
    views: Words
    lower: Floats
    upper: Floats
    count: int
    capacity: int


class Search(Struct):
    game: NativeGame
    turn: Turn
    variant: NativeVariant
    tuning: NativeTuning
    evaluator: Evaluator
    ordering: Ordering
    table: tt.Transpositions
    log: NodeLog

    max_depth: int
    max_nodes: int
    to_depth: bool  # whether the depth is its only limit
    uses_table: bool
    quiescence: bool
    endgame: bool
    searcher_view: bool
    has_candidates: bool
    has_move_score: bool
    leaves_out_moves: bool  # by the game's candidates, or by pruning

    max_moves: int
    states: Words  # a state for each ply; the first is the turn's
    lists: Words  # for each ply: its moves, their keys, and the keys in order
    lines: Words  # for each ply: the best line from there
    line_lengths: Words
    statics: Floats  # for side 0, at each ply from two before the root
    logarithms: Floats
    thresholds: Floats  # of pruning, which last through a game

    barred: Words  # moves that the root leaves out, as already given a line of their own
    barred_count: int
    root_side: int
    root_slot: int  # of the move to try first there
    root_result: float  # if the root is solved, or else UNKNOWN
    nodes: int
    next_poll: int
    last_node: int
    aborted: bool

    proving: bool  # see `proofs`
    proved_plies: int  # within which no forced result has been missed
    proof_nodes: int
    last_proof: int  # its nodes
    checked_move: int
    checked_plies: int

    best_move: int  # the first of `best_line`, unless another has just proved better
    best_line: Words
    best_length: int
    depth: int  # of the last whole iteration
    one_ago: float  # the seconds at which that one ended
    two_ago: float


def state_at(search: Search, ply: int) -> State:
    return advance(search.states, ply * state_size(search.game))


def moves_at(search: Search, ply: int) -> Moves:
    return advance(search.lists, 3 * ply * search.max_moves)


def enter(search: Search, ply: int) -> None:
    search.line_lengths[ply] = 0
    search.nodes += 1
    if search.nodes >= search.next_poll:
        poll(search)


def poll(search: Search) -> None:
    more = min(
        work_until_poll(search.turn, search.nodes, search.turn.limit),
        search.last_node - search.nodes,
    )
    search.next_poll, search.aborted = search.nodes + more, more <= 0


def known_score(search: Search, state: State, ply: int) -> float:
    """The score of a finished, repeated or solved position, or UNKNOWN."""
    game, turn = search.game, search.turn
    outcome = rules.outcome(game, state)
    if outcome == DRAW:
        return 0.0
    if outcome != ONGOING:
        return WIN - ply if outcome == rules.side_to_move(game, state) else ply - WIN
    if repeats(game, turn.history, state, ply, search.proving) or ply >= turn.plies_left:
        return 0.0
    result = solved_result(game, turn.history, state, turn.plies_left - ply)
    return solved_score(result, ply) if result != UNSOLVED and search.endgame else UNKNOWN


def view_of(search: Search, state: State) -> int:
    return search.root_side if search.searcher_view else rules.side_to_move(search.game, state)


def static_score(search: Search, state: State) -> float:
    view = view_of(search, state)
    score = evaluate(search.evaluator, state, view)
    if not abs(score) < LARGEST_EVALUATION:
        score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    return score if view == rules.side_to_move(search.game, state) else -score


def context_key(search: Search, state: State, ply: int) -> int:
    """Of all that a forced result depends on: every word, and the positions that came before."""
    return key_of_words(state, state_size(search.game), 2 + path_digest(search.turn.history, ply))


def table_cutoff(
    search: Search, key: int, ply: int, depth: int, alpha: float, beta: float
) -> float:
    """The table's score, if it puts the node outside the window, or else UNKNOWN.

    A score inside the window is never taken: that node may be on the principal variation, whose
    leaf the learners need. A forced result that was found in another context is only a large score.
    """
    entry = tt.entry_for(search.table, key)
    if tt.depth_of(entry) < depth:
        return UNKNOWN
    score, bound = shifted(tt.score_of(entry), -ply), tt.bound_of(entry)
    if abs(score) > DECIDED:
        context = context_key(search, state_at(search, ply), ply)
        is_in_time = WIN - abs(score) <= search.turn.plies_left
        if not (is_in_time and context == tt.context_for(search.table, key)[0]):
            if search.proving:
                return UNKNOWN
            bound &= tt.LOWER if score > 0 else tt.UPPER
            score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    is_outside = (bound & tt.LOWER and score >= beta) or (bound & tt.UPPER and score <= alpha)
    return score if is_outside else UNKNOWN


def store(
    search: Search, key: int, ply: int, slot: int, depth: int, bound: int, score: float
) -> None:
    tt.store(tt.entry_for(search.table, key), key, slot, depth, bound, shifted(score, ply))
    if abs(score) > DECIDED:
        tt.context_for(search.table, key)[0] = context_key(search, state_at(search, ply), ply)


def extend_line(search: Search, ply: int, move: int) -> None:
    line, rest = advance(search.lines, ply * MAX_PLY), advance(search.lines, (ply + 1) * MAX_PLY)
    line[0] = move
    for index in range(search.line_lengths[ply + 1]):
        line[index + 1] = rest[index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1


def copy_line(search: Search, source: int, target: int) -> None:
    search.line_lengths[target] = search.line_lengths[source]
    for index in range(search.line_lengths[source]):
        search.lines[target * MAX_PLY + index] = search.lines[source * MAX_PLY + index]


def adopt_line(search: Search, score: float) -> None:
    """The last iteration's best move is searched first, so a part of this one is still usable."""
    search.turn.score, search.best_move = score, search.lines[0]
    search.best_length = search.line_lengths[0]
    for index in range(search.best_length):
        search.best_line[index] = search.lines[index]


def moves_to_search(search: Search, state: State, ply: int, moves: Moves) -> int:
    count = 0
    if not search.proving:
        count = _unbarred(search, ply, moves, rules.candidate_moves(search.game, state, moves))
    is_broad = search.has_candidates and ply + 1 <= search.tuning.breadth
    if count == 0 or (is_broad and count > FORCED_CANDIDATES):
        count = _unbarred(search, ply, moves, rules.generate_moves(search.game, state, moves))
    return count


def add_other_moves(search: Search, state: State, ply: int, count: int) -> int:
    """Put the legal moves that a node lacks after its `count`, last in order. Returns the total."""
    moves, legal, total = moves_at(search, ply), search.ordering.noisy, count
    keys, ordered = advance(moves, search.max_moves), advance(moves, 2 * search.max_moves)
    for index in range(
        _unbarred(search, ply, legal, rules.generate_moves(search.game, state, legal))
    ):
        matches = 0
        for place in range(count):
            matches += moves[place] == legal[index]
        if matches == 0 and total < search.max_moves:
            moves[total] = legal[index]
            keys[total] = ordered[total] = key_of(0, total)
            total += 1
    return total


def _unbarred(search: Search, ply: int, moves: Moves, count: int) -> int:
    for barred in range(search.barred_count if ply == 0 else 0):
        for place in range(count):
            if moves[place] == search.barred[barred]:
                count -= 1
                moves[place] = moves[count]
                break
    return count
