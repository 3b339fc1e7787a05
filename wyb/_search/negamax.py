"""The compiled searcher: iterative deepening, negamax with alpha-beta, then quiescence.

Both searches fail soft. A score inside (alpha, beta) is exact, and `lines` then holds the moves to
the leaf that gave it. A score at or below alpha is an upper bound; at or above beta, a lower one.
"""

from wyb._eval.evaluator import Evaluator, evaluate
from wyb._native.memory import Floats, Struct, Words, advance, load_flag, prefetch
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, copy_state, state_size
from wyb._rules.history import forget, repeats
from wyb._rules.states import position_key
from wyb._search import table as tt
from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    DECIDED,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_PLY,
    SCOUT_WINDOW,
    TIE_SEED_MASK,
    WIN,
    next_tie_seed,
    shifted,
    slot_of,
    solved_score,
)
from wyb._search.ordering import (
    NativeParameters,
    Ordering,
    clear_history,
    is_quiet,
    note_refutation,
    place_of,
    rank_moves,
    sort_keys,
)
from wyb._search.parameters import late_move_reduction, search_width
from wyb._search.turn import NO_LEAF, Turn, begin_turn, elapsed, end_turn, must_stop
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State

_UNKNOWN = -2 * INFINITY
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

    max_moves: int
    states: Words  # a state for each ply; the first is the turn's
    lists: Words  # for each ply: its moves, their keys, and the keys in order
    lines: Words  # for each ply: the best line from there
    line_lengths: Words

    root_side: int
    nodes: int
    next_poll: int
    aborted: bool

    best_line: Words
    best_length: int
    depth: int  # of the last whole iteration


def _state_at(search: Search, ply: int) -> State:
    return advance(search.states, ply * state_size(search.game))


def _moves_at(search: Search, ply: int) -> Moves:
    return advance(search.lists, 3 * ply * search.max_moves)


def _enter(search: Search, ply: int) -> None:
    search.line_lengths[ply] = 0
    search.nodes += 1
    if search.nodes >= search.next_poll:
        search.next_poll = search.nodes + _POLL_INTERVAL
        if search.nodes < search.max_nodes:
            search.next_poll = min(search.next_poll, search.max_nodes)
        # No limit cuts the first iteration short, since there must be a move to play.
        spent = search.depth > 0 and (search.nodes >= search.max_nodes or must_stop(search.turn))
        search.aborted = spent or load_flag(search.turn.stop) != 0


def _known_score(search: Search, state: State, ply: int) -> float:
    """The score of a finished, repeated or solved position, or _UNKNOWN."""
    game = search.game
    outcome = rules.outcome(game, state)
    if outcome == DRAW:
        return 0.0
    if outcome != ONGOING:
        return WIN - ply if outcome == rules.side_to_move(game, state) else ply - WIN
    if repeats(game, search.turn.history, state, ply):
        return 0.0
    result = rules.exact_result(game, state)
    return solved_score(result, ply) if result != UNSOLVED and search.endgame else _UNKNOWN


def _view(search: Search, state: State) -> int:
    return search.root_side if search.searcher_view else rules.side_to_move(search.game, state)


def _static_score(search: Search, state: State) -> float:
    view = _view(search, state)
    score = evaluate(search.evaluator, state, view)
    if not abs(score) < LARGEST_EVALUATION:
        score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
    return score if view == rules.side_to_move(search.game, state) else -score


def _extend_line(search: Search, ply: int, move: int) -> None:
    line, rest = advance(search.lines, ply * MAX_PLY), advance(search.lines, (ply + 1) * MAX_PLY)
    line[0] = move
    for index in range(search.line_lengths[ply + 1]):
        line[index + 1] = rest[index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1


def _stand_pat(search: Search, ply: int, beta: float) -> tuple[float, int]:
    """A leaf's score, and how many noisy moves it has listed that might do better.

    Most leaves have none, so this part of quiescence is kept apart, where it can be inlined.
    """
    _enter(search, ply)
    state = _state_at(search, ply)
    known = _known_score(search, state, ply)
    if known != _UNKNOWN:
        return known, 0
    score = _static_score(search, state)
    if score >= beta or not search.quiescence or ply == MAX_PLY - 1:
        return score, 0
    return score, rules.noisy_moves(search.game, state, _moves_at(search, ply))


def _quiesce(search: Search, ply: int, count: int, best: float, alpha: float, beta: float) -> float:
    """Try to improve on `best` by the noisy moves that `_stand_pat` has listed."""
    game = search.game
    state, child = _state_at(search, ply), _state_at(search, ply + 1)
    side, moves = rules.side_to_move(game, state), _moves_at(search, ply)
    for index in range(count):
        alpha = max(alpha, best)
        rules.make_move(game, state, moves[index], child)
        sign = 1.0 if rules.side_to_move(game, child) == side else -1.0
        floor, ceiling = (alpha, beta) if sign > 0 else (-beta, -alpha)
        score, replies = _stand_pat(search, ply + 1, ceiling)
        if replies > 0:
            score = _quiesce(search, ply + 1, replies, score, floor, ceiling)
        if sign * score > best:
            best = sign * score
            if best >= beta:
                break
            _extend_line(search, ply, moves[index])
        if search.aborted:
            break
    return best


def _negamax(search: Search, ply: int, depth: int, alpha: float, beta: float) -> float:
    game = search.game
    _enter(search, ply)
    state, child = _state_at(search, ply), _state_at(search, ply + 1)
    side, parameters = rules.side_to_move(game, state), search.parameters

    # Step 1. A finished or solved position needs no search, except to find the root's move.
    known = _known_score(search, state, ply)
    if known != _UNKNOWN and ply > 0:
        return known

    # Step 2. The table may refute this node, or at least suggest a move. Its entry is seldom in
    # the processor's cache, so the moves are generated while it loads.
    key = position_key(game, state, _view(search, state))
    entry = tt.entry_for(search.table, key)
    prefetch(entry)
    moves = _moves_at(search, ply)
    count = rules.candidate_moves(game, state, moves)
    first_slot = tt.NO_SLOT
    if ply == 0:
        first_slot = slot_of(search.best_line[0]) if search.best_length > 0 else tt.NO_SLOT
    elif search.uses_table and tt.holds(entry, key):
        if tt.refutes(entry, depth, ply, alpha, beta):
            return tt.stored_score(entry, ply)
        first_slot = tt.best_slot(entry)

    # Step 3. Rank the moves. Sorting waits until the first has failed to cut off.
    keys, ordered = advance(moves, search.max_moves), advance(moves, 2 * search.max_moves)
    ordered[0] = rank_moves(search.ordering, state, ply, moves, count, first_slot, keys)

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
                score, replies = _stand_pat(search, ply + 1, ceiling)
                if replies > 0:
                    score = _quiesce(search, ply + 1, replies, score, floor, ceiling)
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
            note_refutation(search.ordering, side, ply, depth, moves, ordered, tried)
            break
        if score > alpha:
            alpha, bound = score, tt.LOWER | tt.UPPER
            _extend_line(search, ply, move)
            if ply == 0:
                _adopt_line(search, score)

    # Step 6. Remember what was proved.
    if search.uses_table:
        tt.store(entry, key, slot_of(best_move), depth, bound, shifted(best, ply))
    if search.log.count < search.log.capacity and _is_instructive(search, state, depth, moves):
        _log_node(search, state, best, bound)
    return best


def _adopt_line(search: Search, score: float) -> None:
    """The last iteration's best move is searched first, so a part of this one is still usable."""
    search.turn.score = score
    search.best_length = search.line_lengths[0]
    for index in range(search.best_length):
        search.best_line[index] = search.lines[index]


def _is_instructive(search: Search, state: State, depth: int, moves: Moves) -> bool:
    """Features from the searcher's view cannot say whose turn it is, so each side needs as many."""
    even_handed = depth % 2 == 0 or not search.searcher_view
    return even_handed and rules.noisy_moves(search.game, state, moves) == 0


def _log_node(search: Search, state: State, score: float, bound: int) -> None:
    game = search.game
    log, view = search.log, _view(search, state)
    lower = score if bound & tt.LOWER else -INFINITY
    upper = score if bound & tt.UPPER else INFINITY
    if view != rules.side_to_move(game, state):
        lower, upper = -upper, -lower
    copy_state(game, state, advance(log.states, log.count * game.size))
    log.views[log.count], log.lower[log.count], log.upper[log.count] = view, lower, upper
    log.count += 1


def _find_leaf(search: Search) -> None:
    game = search.game
    turn = search.turn
    copy_state(game, turn.state, turn.leaf)
    for index in range(search.best_length):
        repeats(game, turn.history, turn.leaf, index)  # so that the path is this line's
        rules.play(game, turn.leaf, search.best_line[index])
    evaluated = _known_score(search, turn.leaf, search.best_length) == _UNKNOWN
    turn.leaf_view = _view(search, turn.leaf) if evaluated else NO_LEAF


def _needs_no_more_depth(search: Search) -> bool:
    """A solved root, a result that no deeper search can hasten, or one move while on a clock."""
    turn = search.turn
    if _known_score(search, turn.state, 0) != _UNKNOWN:
        return True
    if abs(turn.score) > DECIDED and WIN - abs(turn.score) <= search.depth:
        return True
    return turn.on_clock and rules.candidate_moves(search.game, turn.state, search.lists) == 1


def begin_game(search: Search, seed: int) -> None:
    """Forget all that a new searcher would not know."""
    search.turn.clock_left, search.turn.moves_made = search.turn.whole_clock, 0
    forget(search.turn.history)
    search.ordering.tie_seed = seed & TIE_SEED_MASK
    clear_history(search.ordering)
    tt.clear(search.table)


def think(search: Search) -> int:
    """Search the turn's position ever deeper, until a limit. Returns the move."""
    turn = search.turn
    begin_turn(turn)
    search.root_side = rules.side_to_move(search.game, turn.state)
    search.nodes = search.next_poll = search.depth = search.best_length = 0
    search.aborted = False
    for index in range(2 * MAX_PLY):
        search.ordering.killers[index] = tt.NO_SLOT
    logged = search.log.count
    one_ago = two_ago = 0.0
    for depth in range(1, search.max_depth + 1):
        if search.log.capacity > 0:  # the empty log is shared between threads
            search.log.count = logged  # only the deepest iteration is worth learning from
        _negamax(search, 0, depth, -INFINITY, INFINITY)
        if search.aborted:
            break
        search.depth = depth
        if _needs_no_more_depth(search) or search.nodes >= search.max_nodes:
            break
        if turn.on_clock:
            now = elapsed(turn)
            if not worth_deepening(now, two_ago, turn.target, turn.limit):
                break
            one_ago, two_ago = now, one_ago
    _find_leaf(search)
    search.ordering.tie_seed = next_tie_seed(search.ordering.tie_seed)
    end_turn(turn)
    return search.best_line[0]
