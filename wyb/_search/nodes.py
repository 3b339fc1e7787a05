"""The search's memory, and the steps that a node takes.

A score inside (alpha, beta) is exact, and its frame then holds the moves to the leaf that gave it.
A score at or below alpha is an upper bound; at or above beta, a lower one.
"""

from __future__ import annotations

from typing import Any

from wyb._compiler.memory import Floats, Struct, Words, struct_like
from wyb._eval.evaluator import Evaluator, evaluate
from wyb._eval.tuning import Tuning
from wyb._rules import inlined as rules
from wyb._rules.calls import NativeGame
from wyb._rules.history import path_digest, repeats, solved_result
from wyb._search import transposition_table as tt
from wyb._search.conventions import (
    DECIDED,
    FORCED_CANDIDATES,
    INFINITY,
    LARGEST_EVALUATION,
    WIN,
    shifted,
    solved_score,
)
from wyb._search.frames import Frame, copy_line
from wyb._search.ordering import Ordering, key_of
from wyb._search.turn import Turn, work_until_poll
from wyb._search.variants import Variant
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State

UNKNOWN = -2 * INFINITY

NativeVariant: Any = struct_like(Variant)
NativeTuning: Any = struct_like(Tuning)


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
    leaves_out_moves: bool  # by the game's candidates, by pruning, or by not seeing who is stuck
    max_moves: int

    root: Frame
    spare: Frame  # it keeps a line while a move is checked
    logarithms: Floats
    thresholds: Floats  # of the prunings, which last through a game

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

    best: Frame  # for its line
    best_move: int  # the first of that line, unless another has just proved better
    depth: int  # of the last whole iteration
    one_ago: float  # the seconds at which that one ended
    two_ago: float


def enter(search: Search, frame: Frame) -> None:
    frame.line_length = 0
    search.nodes += 1
    if search.nodes >= search.next_poll:
        poll(search)


def poll(search: Search) -> None:
    in_time = work_until_poll(search.turn, search.nodes, search.turn.limit)
    more = min(in_time, search.last_node - search.nodes)
    search.next_poll, search.aborted = search.nodes + more, more <= 0


def finished_score(search: Search, state: State, ply: int, outcome: int) -> float:
    if outcome == DRAW:
        return 0.0
    return WIN - ply if outcome == rules.side_to_move(search.game, state) else ply - WIN


def known_score(search: Search, state: State, ply: int) -> float:
    """The score of a finished, repeated or solved position, or UNKNOWN.

    Asking whether the mover is stuck may cost a list of moves, so far leaves are not asked.
    """
    game, turn = search.game, search.turn
    outcome = rules.outcome(game, state, search.proving or ply <= 1 or ply >= turn.plies_left)
    if outcome != ONGOING:
        return finished_score(search, state, ply, outcome)
    if repeats(game, turn.history, state, ply, search.proving) or ply >= turn.plies_left:
        return 0.0
    result = solved_result(game, turn.history, state, turn.plies_left - ply)
    return solved_score(result, ply) if result != UNSOLVED and search.endgame else UNKNOWN


def view_of(search: Search, state: State) -> int:
    return search.root_side if search.searcher_view else rules.side_to_move(search.game, state)


def static_score(search: Search, state: State) -> float:
    side = rules.side_to_move(search.game, state)
    view = search.root_side if search.searcher_view else side
    score = evaluate(search.evaluator, state, view)
    if not abs(score) < LARGEST_EVALUATION:
        score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    return score if view == side else -score


def context_key(search: Search, frame: Frame) -> int:
    """Of all that a forced result depends on: every word, and the positions that came before."""
    return rules.whole_key(frame.state, 2 + path_digest(search.turn.history, frame.ply))


def table_cutoff(
    search: Search, frame: Frame, key: int, depth: int, alpha: float, beta: float
) -> float:
    """The table's score, if it puts the node outside the window, or else UNKNOWN.

    A score inside the window is never taken: that node may be on the principal variation, whose
    leaf the learners need. A forced result that was found in another context is only a large score.
    """
    table, place = search.table, tt.place_of(search.table, key)
    if tt.depth_of(table.tags[place]) < depth:
        return UNKNOWN
    score, bound = shifted(table.scores[place + 1], -frame.ply), table.tags[place] & tt.EXACT
    if abs(score) > DECIDED:
        is_in_time = WIN - abs(score) <= search.turn.plies_left
        if not (is_in_time and context_key(search, frame) == table.contexts[key & table.mask]):
            if search.proving:
                return UNKNOWN
            bound &= tt.LOWER if score > 0 else tt.UPPER
            score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    if (bound & tt.LOWER and score >= beta) or (bound & tt.UPPER and score <= alpha):
        return score
    return UNKNOWN


def store(
    search: Search, frame: Frame, key: int, slot: int, depth: int, bound: int, score: float
) -> None:
    tt.store(search.table, key, slot, depth, bound, shifted(score, frame.ply))
    if abs(score) > DECIDED:
        search.table.contexts[key & search.table.mask] = context_key(search, frame)


def adopt_line(search: Search, score: float) -> None:
    """The last iteration's best move is searched first, so a part of this one is still usable."""
    copy_line(search.root, search.best)
    search.turn.score, search.best_move = score, search.best.line[0]


def moves_to_search(search: Search, frame: Frame) -> int:
    count, game, moves = 0, search.game, frame.moves
    if search.has_candidates and not search.proving:
        count = _unbarred(search, frame, moves, rules.candidate_moves(game, frame.state, moves))
    if count == 0 or (frame.ply + 1 <= search.tuning.breadth and count > FORCED_CANDIDATES):
        count = _unbarred(search, frame, moves, rules.generate_moves(game, frame.state, moves))
    return count


def add_other_moves(search: Search, frame: Frame, count: int) -> int:
    """Put the legal moves that a node lacks after its `count`, last in order. Returns the total."""
    moves, legal, total = frame.moves, search.spare.moves, count
    listed = _unbarred(search, frame, legal, rules.generate_moves(search.game, frame.state, legal))
    for index in range(listed):
        matches = 0
        for place in range(count):
            matches += moves[place] == legal[index]
        if matches == 0 and total < search.max_moves:
            moves[total] = legal[index]
            frame.keys[total] = frame.ordered[total] = key_of(0, total)
            total += 1
    return total


def _unbarred(search: Search, frame: Frame, moves: Moves, count: int) -> int:
    for barred in range(search.barred_count if frame.ply == 0 else 0):
        for place in range(count):
            if moves[place] == search.barred[barred]:
                count -= 1
                moves[place] = moves[count]
                break
    return count
