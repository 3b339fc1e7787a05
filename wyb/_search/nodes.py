"""What the compiled searchers share: their memory, a node's first steps, and quiescence.

Every search fails soft. A score inside (alpha, beta) is exact, and `lines` then holds the moves to
the leaf that gave it. A score at or below alpha is an upper bound; at or above beta, a lower one.
"""

from wyb._eval.evaluator import Evaluator, evaluate
from wyb._native.memory import Floats, Struct, Words, advance, load_flag
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, state_size
from wyb._rules.history import repeats
from wyb._search import table as tt
from wyb._search.conventions import (
    FORCED_CANDIDATES,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_PLY,
    WIN,
    solved_score,
)
from wyb._search.ordering import (
    NativeParameters,
    NativeTuning,
    Ordering,
)
from wyb._search.turn import Turn, must_stop
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State

UNKNOWN = -2 * INFINITY
_POLL_INTERVAL = 1024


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
    parameters: NativeParameters
    evaluator: Evaluator
    ordering: Ordering
    table: tt.Transpositions
    log: NodeLog

    max_depth: int
    max_nodes: int
    uses_table: bool
    quiescence: bool
    endgame: bool
    searcher_view: bool

    breadth: int  # see `Tuning`. It is 0 for the released variants, except in self-play
    max_moves: int
    states: Words  # a state for each ply; the first is the turn's
    lists: Words  # for each ply: its moves, their keys, and the keys in order
    lines: Words  # for each ply: the best line from there
    line_lengths: Words

    # For `adaptive` alone.
    tuning: NativeTuning
    statics: Floats  # for side 0, at each ply from two before the root
    root_slot: int  # of the move to try first there
    logarithms: Floats
    thresholds: Floats  # of its shortcuts, which last through a game

    barred: Words  # moves that the root leaves out, as already given a line of their own
    barred_count: int
    root_side: int
    nodes: int
    next_poll: int
    aborted: bool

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
        search.next_poll = search.nodes + _POLL_INTERVAL
        if search.nodes < search.max_nodes:
            search.next_poll = min(search.next_poll, search.max_nodes)
        # No limit cuts the first iteration short, since there must be a move to play.
        spent = search.depth > 0 and (search.nodes >= search.max_nodes or must_stop(search.turn))
        search.aborted = spent or load_flag(search.turn.stop) != 0


def known_score(search: Search, state: State, ply: int) -> float:
    """The score of a finished, repeated or solved position, or UNKNOWN."""
    game = search.game
    outcome = rules.outcome(game, state)
    if outcome == DRAW:
        return 0.0
    if outcome != ONGOING:
        return WIN - ply if outcome == rules.side_to_move(game, state) else ply - WIN
    if repeats(game, search.turn.history, state, ply):
        return 0.0
    result = rules.exact_result(game, state)
    return solved_score(result, ply) if result != UNSOLVED and search.endgame else UNKNOWN


def view_of(search: Search, state: State) -> int:
    return search.root_side if search.searcher_view else rules.side_to_move(search.game, state)


def static_score(search: Search, state: State) -> float:
    view = view_of(search, state)
    score = evaluate(search.evaluator, state, view)
    if not abs(score) < LARGEST_EVALUATION:
        score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    return score if view == rules.side_to_move(search.game, state) else -score


def extend_line(search: Search, ply: int, move: int) -> None:
    line, rest = advance(search.lines, ply * MAX_PLY), advance(search.lines, (ply + 1) * MAX_PLY)
    line[0] = move
    for index in range(search.line_lengths[ply + 1]):
        line[index + 1] = rest[index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1


def stand_pat(search: Search, ply: int, beta: float) -> tuple[float, int]:
    """A leaf's score, and how many noisy moves it has listed that might do better.

    Most leaves have none, so this part of quiescence is kept apart, where it can be inlined.
    """
    enter(search, ply)
    state = state_at(search, ply)
    known = known_score(search, state, ply)
    if known != UNKNOWN:
        return known, 0
    score = static_score(search, state)
    if score >= beta or not search.quiescence or ply == MAX_PLY - 1:
        return score, 0
    return score, rules.noisy_moves(search.game, state, moves_at(search, ply))


def quiesce(search: Search, ply: int, count: int, best: float, alpha: float, beta: float) -> float:
    """Try to improve on `best` by the noisy moves that `stand_pat` has listed."""
    game = search.game
    state, child = state_at(search, ply), state_at(search, ply + 1)
    side, moves = rules.side_to_move(game, state), moves_at(search, ply)
    for index in range(count):
        alpha = max(alpha, best)
        rules.make_move(game, state, moves[index], child)
        sign = 1.0 if rules.side_to_move(game, child) == side else -1.0
        floor, ceiling = (alpha, beta) if sign > 0 else (-beta, -alpha)
        score, replies = stand_pat(search, ply + 1, ceiling)
        if replies > 0:
            score = quiesce(search, ply + 1, replies, score, floor, ceiling)
        if sign * score > best:
            best = sign * score
            if best >= beta:
                break
            extend_line(search, ply, moves[index])
        if search.aborted:
            break
    return best


def adopt_line(search: Search, score: float) -> None:
    """The last iteration's best move is searched first, so a part of this one is still usable."""
    search.turn.score = score
    search.best_length = search.line_lengths[0]
    for index in range(search.best_length):
        search.best_line[index] = search.lines[index]


def moves_to_search(search: Search, state: State, ply: int, moves: Moves) -> int:
    count = rules.candidate_moves(search.game, state, moves)
    if ply < search.breadth and count > FORCED_CANDIDATES:
        count = rules.generate_moves(search.game, state, moves)
    for barred in range(search.barred_count if ply == 0 else 0):
        for place in range(count):
            if moves[place] == search.barred[barred]:
                moves[place] = moves[count - 1]
        count -= 1
    return count
