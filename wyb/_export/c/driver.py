"""What an export does around its search. All but `new_entrant` is compiled into it."""

import math
from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np

from wyb._compiler.memory import Struct, Words, floats, struct_like, words
from wyb._compiler.prelude.text import short
from wyb._compiler.primitives import by_type, copy_words, in_c
from wyb._compiler.shapes import parts_of
from wyb._eval.evaluator import evaluate
from wyb._play.agent import SearchAgent
from wyb._protocols.engines.limits import OPEN_ENDED, Go, allot, centipawns_in, restrict
from wyb._rules import inlined as rules
from wyb._rules.calls import NativeGame
from wyb._rules.guards import GAME, ask
from wyb._rules.history import History, forget, note
from wyb._search.alpha_beta import think
from wyb._search.conventions import DECIDED, MAX_DEPTH, NO_LIMIT, WIN, plies_left
from wyb._search.deepening import begin_game
from wyb._search.nodes import Search
from wyb._search.searcher import table_bits
from wyb.kernel import DRAW, ONGOING, State

_Go: Any = struct_like(Go)
_ONE_WORD = (int, str, Enum, np.integer, type(None))


class _Limit(Struct):
    depth: int
    nodes: int
    move_time: float
    clock: float
    increment: float


class _Seat(Struct):
    search: Search
    limit: int  # of its last search: nodes, minus a depth, or 0 for a time


class Entrant(Struct):
    """C reads the first four fields."""

    state: Words
    moves: Words
    report: Words  # of the last search: its depth, nodes, centipawns and plies to a forced result
    go: _Go

    game: NativeGame
    start: Words
    ply: int
    max_plies: int
    history: History
    no_history: History
    is_repeated: bool
    first: _Seat
    second: _Seat
    own: _Limit
    limit: _Limit
    unit: float
    centipawns: float  # in that unit
    book: Words  # keys and moves, by turns
    book_size: int
    has_script: bool


def new_entrant(agent: SearchAgent) -> Entrant:
    """With no address in it but those of its own parts."""
    game, weights, spec = agent.game, agent.weights, agent.game.spec
    native = game.new_native()
    first, second = (replace(agent, limit=OPEN_ENDED).compiled_seat(x, 0).search for x in (0, 1))
    first.logarithms = floats(len(first.logarithms))  # `new_game` is shorter than they are
    for name in ("root", "spare", "best", "logarithms"):
        setattr(second, name, getattr(first, name))
    if len(weights.model.vectors) == 1:
        second.evaluator = first.evaluator
    for search in (first, second):
        search.game = search.evaluator.game = native
        search.turn.history, search.turn.usual_moves = first.turn.history, agent.usual_moves
        search.turn.think = search.turn.thinker = search.evaluator.score = search.table.mask = 0
        if weights.inputs.layout:
            search.evaluator.accumulators.reader.game = native
    book, key = words(0, 2), game.linked().kernels["identity_key"]
    for identity, move in agent.book.moves.items() if agent.book else ():
        state = game.words([*identity, *[0] * (game.state_size - len(identity))])
        book = np.r_[book, [[key(game.native, state), move]]]
    return Entrant(
        state=words(game.state_size),
        moves=words(spec.max_moves),
        report=words(4),
        go=_Go(),
        game=native,
        start=game.start().words(),
        max_plies=spec.max_plies,
        history=first.turn.history,
        no_history=History(),
        first=_Seat(search=first),
        second=_Seat(search=second),
        own=_Limit(**agent.limit.given),
        limit=_Limit(),
        unit=weights.model.unit,
        centipawns=centipawns_in(weights.scale) * weights.model.unit,
        book=book,
        book_size=len(book),
        has_script=bool(agent.book and agent.book.scripted),
    )


@in_c
def put_text(text: str) -> None:
    """Add to the move's text. Nothing at all begins it afresh."""


@in_c
def go_wide(is_wide: bool) -> None:
    """Whether states are whole words. They are, but for searches that have never outgrown less."""


def new_game(own: Entrant) -> None:
    logarithms = own.first.search.logarithms
    for number in range(1, max(own.game.max_moves, MAX_DEPTH) + 1):
        logarithms[number] = math.log(number)
    _restart(own, own.first.search)
    _restart(own, own.second.search)


def _restart(own: Entrant, search: Search) -> None:
    search.turn.history = own.no_history
    begin_game(search, 0)
    search.turn.history, search.table.mask = own.history, 0


def set_up(own: Entrant, state: Words, is_given: bool) -> None:
    copy_words(state if is_given else own.start, own.state, own.game.size)
    own.ply = 0
    _begin_history(own)


def _begin_history(own: Entrant) -> None:
    forget(own.history)
    own.is_repeated = note(own.game, own.history, own.state)


def legal_moves(own: Entrant) -> int:
    if rules.outcome(own.game, own.state) != ONGOING:
        return 0
    return rules.generate_moves(own.game, own.state, own.moves)


def play(own: Entrant, move: int) -> None:
    if own.is_repeated or own.history.count > own.max_plies:  # a manager may play on
        _begin_history(own)
    rules.play(own.game, own.state, move)
    own.ply += 1
    own.is_repeated = note(own.game, own.history, own.state)


def side(own: Entrant) -> int:
    return rules.side_to_move(own.game, own.state)


def outcome(own: Entrant) -> int:
    found = rules.outcome(own.game, own.state)
    return DRAW if found == ONGOING and (own.is_repeated or own.ply >= own.max_plies) else found


def score(own: Entrant, state: Words) -> float:
    mover = rules.side_to_move(own.game, state)
    search = own.second.search if mover else own.first.search
    return evaluate(search.evaluator, state, mover) * own.unit


def choose(own: Entrant, is_wide: bool, spent: float) -> int:
    """Within `own.go`. After a trap, it may be asked again."""
    seat, go, limit = own.second if side(own) else own.first, own.go, own.limit
    search = seat.search
    own.report[0] = 0
    if own.is_repeated:
        _begin_history(own)
    if not go.infinite and (move := _book_move(own)) >= 0:
        return move
    if seat.limit != (go.nodes or -go.depth) or (is_wide and search.turn.moves_made == 0):
        seat.limit = go.nodes or -go.depth
        _restart(own, search)
    allot(search.turn, go, spent, own.max_plies)
    limit.depth, limit.nodes = 0 if go.nodes else go.depth, go.nodes
    limit.move_time = min(search.turn.move_time, go.clock / 50 + go.increment)
    if search.uses_table:  # it only grows, so nothing old lies beyond its end
        search.table.mask |= (1 << table_bits(limit)) - 1  # type: ignore[arg-type]
    search.max_depth, search.max_nodes = go.depth or MAX_DEPTH, go.nodes or NO_LIMIT
    search.to_depth, search.turn.plies_left = limit.depth > 0, plies_left(own.max_plies, own.ply)
    copy_words(own.state, search.turn.state, own.game.size)
    go_wide(is_wide)
    move = think(search)
    go_wide(True)
    found = search.turn.score
    own.report[0], own.report[1] = max(search.depth, 1), search.nodes
    own.report[2] = round(max(-30_000.0, min(found * own.centipawns, 30_000.0)))
    own.report[3] = int(math.copysign(WIN - abs(found), found)) if abs(found) > DECIDED else 0
    return move


def set_limits(
    own: Entrant,
    depth: int,
    nodes: int,
    move_time: float,
    clock: float,
    increment: float,
    moves_to_go: int,
    infinite: bool,
) -> None:
    go = own.go
    go.depth, go.nodes, go.move_time, go.clock = depth, nodes, move_time, clock
    go.increment, go.moves_to_go, go.infinite = increment, moves_to_go, infinite
    restrict(go, own.own)  # type: ignore[arg-type]


def _book_move(own: Entrant) -> int:
    key, move, occurrences = rules.identity_key(own.game, own.state), -1, 0
    for at in range(own.history.count):
        occurrences += own.history.keys[at] == key
    for at in range(own.book_size):
        move = own.book[2 * at + 1] if own.book[2 * at] == key else move
    if move < 0 and own.has_script:
        move = scripted_move(own.game, own.state)
    for at in range(legal_moves(own) if move >= 0 and occurrences < 2 else 0):
        if own.moves[at] == move:
            return move
    return -1


def name_move(own: Entrant, move: int) -> None:
    spell(own.game, own.state, move)


# These have the game compiled in.


def scripted_move(game: NativeGame, state: State) -> int:
    return -1 if GAME.script is None else ask(game, GAME.script, state, 0, None)


def spell(game: NativeGame, state: State, move: int) -> None:
    ask(game, GAME.speller, state, move, None)


def follow_script(state: Any, _: int) -> Any:
    return GAME.book_move(state)


def write_action(state: Any, move: Any) -> int:
    put_text("")
    by_type(move if GAME.action_of is None else GAME.action_of(state, move), _write)
    return 0


def _write(action: Any) -> None:
    """As `notation` of `action_for`, which compiled would be held to 16 letters."""
    if isinstance(action, Enum):
        by_type(action.value if isinstance(action, int | str) else action.name, _write)
    elif isinstance(action, tuple | list):
        is_nested = any(not isinstance(part, _ONE_WORD) for part in action)
        for at, part in enumerate(action):
            if at:
                put_text("-" if is_nested else ",")
            by_type(part, _write)
    elif not isinstance(action, _ONE_WORD):
        _write((type(action).__name__, *parts_of(action)))
    elif text := "pass" if action is None else str(action):
        put_text(short(text))
