"""The searcher in plain Python: what exported agents play with, and the compiled one's oracle.

It visits the same nodes in the same order as `negamax` and `ordering`, whose comments explain the
steps. It needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import math
from array import array
from functools import lru_cache
from time import process_time
from typing import Any, Callable, Container, NamedTuple, Sequence

from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    BASE_RANK,
    BY_ACTION,
    BY_HEURISTIC,
    BY_HISTORY,
    DECIDED,
    FIRST_KILLER_TIER,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_DEPTH,
    MAX_PLY,
    NOISY_TIER,
    SCORE_STEP,
    SCOUT_WINDOW,
    SECOND_KILLER_TIER,
    SLOTS,
    TABLE_TIER,
    TIE_SEED_MASK,
    UNORDERED,
    WIN,
    heuristic_score,
    next_tie_seed,
    rewarded,
    shifted,
    slot_of,
    solved_score,
    tie_break,
)
from wyb._search.parameters import VARIANTS, history_bonus, late_move_reduction, search_width
from wyb.kernel import DRAW, ONGOING, UNSOLVED, State

_LOWER, _UPPER = 1, 2
_NO_SLOT = -1
_KEY_SHIFT = 21
_WORD = 2**64 - 1
_POLL_INTERVAL = 16  # well under a millisecond

_slot_of = lru_cache(2 * SLOTS)(slot_of)


class Switches(NamedTuple):
    """`SearchSettings`, with what the game, the features and the limit add to them."""

    search: str
    uses_table: bool
    quiescence: bool
    endgame: bool
    ordering: int  # one of the kinds in `conventions`
    searcher_view: bool
    table_bits: int
    max_moves: int
    position_words: int
    repetitions: int


class Found(NamedTuple):
    line: Sequence[int]  # the principal variation
    score: float
    depth: int
    nodes: int


class _Spent(Exception):
    """A limit was reached in the middle of an iteration."""


class ReferenceSearcher:
    """Negamax for one side of one game. Its table and history last from move to move.

    `rules` has the functions of the game contract; only `hash_key` may be missing. It also has
    `heuristic(state, side)` if moves are ordered by one. `evaluate(state, side)` scores a leaf.
    """

    def __init__(
        self, rules: Any, evaluate: Callable[[State, int], float], switches: Switches, seed: int
    ) -> None:
        self._rules, self.evaluate = rules, evaluate
        self._parameters = VARIANTS[switches.search]
        self._quiescence, self._endgame = switches.quiescence, switches.endgame
        self._searcher_view = switches.searcher_view
        self._table = _Transpositions(rules, switches) if switches.uses_table else None
        self._ordering = _Ordering(rules, switches, seed)
        self._buffer = [0] * switches.max_moves
        self._repetitions, self._words = switches.repetitions, switches.position_words

    def search(
        self,
        state: State,
        depth: int = MAX_DEPTH,
        nodes: float = math.inf,
        limit: float = math.inf,
        target: float | None = None,
        brink: Container[tuple[int, ...]] = (),
    ) -> Found:
        """Search an unfinished position ever deeper, for at most `limit` CPU seconds.

        With a `target` in seconds, it starts no iteration that seems unlikely to finish.
        `brink` has the positions that would draw the game if they came once more.
        """
        started = process_time()
        self._deadline, self._max_nodes = started + limit, nodes
        self._root_side = self._rules.side_to_move(state)
        self._nodes = self._next_poll = self._depth = 0
        self._lines: list[tuple[int, ...]] = [()] * (MAX_PLY + 1)
        self._best_line: tuple[int, ...] = ()
        self._score = 0.0
        self._brink, self._path = brink, [tuple(state[: self._words])]
        self._ordering.forget_killers()
        one_ago = two_ago = 0.0
        while self._depth < depth:
            try:
                self._negamax(state, self._root_side, 0, self._depth + 1, -INFINITY, INFINITY)
            except _Spent:
                break
            self._depth += 1
            if self._needs_no_more_depth(state) or self._nodes >= nodes:
                break
            if target is not None:
                now = process_time() - started
                forced = self._rules.candidate_moves(state, self._buffer) == 1
                if forced or not worth_deepening(now, two_ago, target, limit):
                    break
                one_ago, two_ago = now, one_ago
        line = self._best_line or self._best_guess(state)
        self._ordering.tie_seed = next_tie_seed(self._ordering.tie_seed)
        return Found(line, self._score, self._depth, self._nodes)

    def _best_guess(self, state: State) -> tuple[int]:
        """The move that would have been tried first, when there was no time to try any."""
        moves = self._buffer[: self._rules.candidate_moves(state, self._buffer)]
        ranks = self._ordering.rank(state, self._root_side, 0, moves, _NO_SLOT)
        return (moves[ranks.index(max(ranks))],)

    def _needs_no_more_depth(self, state: State) -> bool:
        if self._known_score(state, self._root_side, 0) is not None:
            return True
        return abs(self._score) > DECIDED and WIN - abs(self._score) <= self._depth

    def _poll(self) -> None:
        """Unlike compiled code, this is slow enough that time must cut the first iteration too."""
        if (self._depth > 0 and self._nodes >= self._max_nodes) or process_time() >= self._deadline:
            raise _Spent
        self._next_poll = int(min(self._nodes + _POLL_INTERVAL, self._max_nodes))

    def _known_score(self, state: State, side: int, ply: int) -> float | None:
        outcome = self._rules.outcome(state)
        if outcome != ONGOING:
            return 0.0 if outcome == DRAW else WIN - ply if outcome == side else ply - WIN
        if self._repetitions and ply > 0:
            identity = tuple(state[: self._words])
            del self._path[ply:]
            if identity in self._brink or identity in self._path:
                return 0.0
            self._path.append(identity)
        result = self._rules.exact_result(state)
        return solved_score(result, ply) if result != UNSOLVED and self._endgame else None

    def _quiesce(self, state: State, side: int, ply: int, alpha: float, beta: float) -> float:
        self._lines[ply] = ()
        self._nodes += 1
        if self._nodes >= self._next_poll:
            self._poll()
        known = self._known_score(state, side, ply)
        if known is not None:
            return known
        view = self._root_side if self._searcher_view else side
        best = self.evaluate(state, view)
        if not abs(best) < LARGEST_EVALUATION:
            best = LARGEST_EVALUATION if best > 0 else -LARGEST_EVALUATION
        if view != side:
            best = -best
        if best >= beta or not self._quiescence or ply == MAX_PLY - 1:
            return best
        rules = self._rules
        for move in self._buffer[: rules.noisy_moves(state, self._buffer)]:
            if best > alpha:
                alpha = best
            child = state.copy()
            rules.play(child, move)
            if rules.side_to_move(child) == side:
                score = self._quiesce(child, side, ply + 1, alpha, beta)
            else:
                score = -self._quiesce(child, 1 - side, ply + 1, -beta, -alpha)
            if score > best:
                best = score
                if best >= beta:
                    break
                self._lines[ply] = (move, *self._lines[ply + 1])
        return best

    def _negamax(
        self, state: State, side: int, ply: int, depth: int, alpha: float, beta: float
    ) -> float:
        rules, table, parameters = self._rules, self._table, self._parameters
        self._lines[ply] = ()
        self._nodes += 1
        if self._nodes >= self._next_poll:
            self._poll()
        known = self._known_score(state, side, ply)
        if known is not None and ply > 0:
            return known

        key = table.key(state, self._root_side if self._searcher_view else side) if table else 0
        first_slot = _NO_SLOT
        if ply == 0:
            first_slot = _slot_of(self._best_line[0]) if self._best_line else _NO_SLOT
        elif table:
            first_slot, refutation = table.probe(key, depth, ply, alpha, beta)
            if refutation is not None:
                return refutation

        moves = self._buffer[: rules.candidate_moves(state, self._buffer)]
        ranks = self._ordering.rank(state, side, ply, moves, first_slot)
        places = sorted(range(len(moves)), key=ranks.__getitem__, reverse=True)
        del places[search_width(parameters, len(moves)) :]
        prunes = parameters.prunes

        best, best_move, bound = -INFINITY, 0, _UPPER
        for tried, place in enumerate(places):
            move, child = moves[place], state.copy()
            rules.play(child, move)
            mover = rules.side_to_move(child)
            low, high = (alpha, beta) if prunes else (-INFINITY, INFINITY)
            if depth == 1:
                if mover == side:
                    score = self._quiesce(child, mover, ply + 1, low, high)
                else:
                    score = -self._quiesce(child, mover, ply + 1, -high, -low)
            else:
                if parameters.scouts and tried > 0:
                    high = min(alpha + SCOUT_WINDOW, beta)
                reduction = 0
                if ply > 0 and ranks[place] < SECOND_KILLER_TIER:
                    reduction = late_move_reduction(parameters, depth, tried)
                while True:
                    left = depth - 1 - reduction
                    if mover == side:
                        score = self._negamax(child, mover, ply + 1, left, low, high)
                    else:
                        score = -self._negamax(child, mover, ply + 1, left, -high, -low)
                    if score > alpha and reduction > 0:
                        reduction = 0
                    elif alpha < score < beta and high < beta:
                        high = beta
                    else:
                        break

            if score > best:
                best, best_move = score, move
            if score >= beta:
                bound = _LOWER
                if not NOISY_TIER <= ranks[place] < TABLE_TIER:
                    failed = [moves[earlier] for earlier in places[:tried]]
                    self._ordering.note_refutation(side, ply, depth, move, failed)
                break
            if score > alpha:
                alpha, bound = score, _LOWER | _UPPER
                self._lines[ply] = (move, *self._lines[ply + 1])
                if ply == 0:
                    self._best_line, self._score = self._lines[0], score

        if table:
            table.store(key, _slot_of(best_move), depth, bound, shifted(best, ply))
        return best


class _Ordering:
    def __init__(self, rules: Any, switches: Switches, seed: int) -> None:
        self._rules, self._kind = rules, switches.ordering
        self._parameters = VARIANTS[switches.search]
        self._learns = switches.ordering != UNORDERED and self._parameters.learns_history
        self._histories = [[0] * SLOTS, [0] * SLOTS]
        self._noisy = [0] * switches.max_moves
        self.tie_seed = seed & TIE_SEED_MASK

    def forget_killers(self) -> None:
        self._killers = [(_NO_SLOT, _NO_SLOT)] * MAX_PLY

    def rank(
        self, state: State, side: int, ply: int, moves: list[int], first_slot: int
    ) -> list[int]:
        rules, history = self._rules, self._histories[side]
        first_killer, second_killer = self._killers[ply]
        base = {
            second_killer: BASE_RANK + SECOND_KILLER_TIER,
            first_killer: BASE_RANK + FIRST_KILLER_TIER,
            first_slot: BASE_RANK + TABLE_TIER,
        }.get
        if ply == 0:
            ranks = [base(_slot_of(m), BASE_RANK) + tie_break(self.tie_seed, m) for m in moves]
        else:
            ranks = [base(slot, BASE_RANK) + history[slot] for slot in map(_slot_of, moves)]
        if self._kind == BY_ACTION:
            for place, move in enumerate(moves):
                ranks[place] += rules.move_score(state, move) * SCORE_STEP
        elif self._kind == BY_HEURISTIC:
            for place, move in enumerate(moves):
                child = state.copy()
                rules.play(child, move)
                ranks[place] += heuristic_score(rules.heuristic(child, side)) * SCORE_STEP
        if self._kind <= BY_ACTION:
            for move in self._noisy[: rules.noisy_moves(state, self._noisy)]:
                if move in moves:
                    place = moves.index(move)
                    ranks[place] = max(ranks[place], NOISY_TIER + ranks[place] % SECOND_KILLER_TIER)
        return ranks

    def note_refutation(
        self, side: int, ply: int, depth: int, move: int, failed: list[int]
    ) -> None:
        if not self._learns:
            return
        history, bonus = self._histories[side], history_bonus(self._parameters, depth)
        for slot in map(_slot_of, failed):
            history[slot] = rewarded(history[slot], -bonus)
        slot = _slot_of(move)
        history[slot] = rewarded(history[slot], bonus)
        if self._kind == BY_HISTORY and self._killers[ply][0] != slot:
            self._killers[ply] = slot, self._killers[ply][0]


class _Transpositions:
    """The compiled table's keys and layout, so that the same entries displace each other.

    Flat arrays also keep its size fixed, and give the garbage collector nothing to walk.
    """

    def __init__(self, rules: Any, switches: Switches) -> None:
        bits, self._words = switches.table_bits, switches.position_words
        self._hash_key = getattr(rules, "hash_key", None)
        self._mask = (1 << bits) - 1
        self._entries = array("Q", [0]) * (1 << bits)
        self._scores = array("d", [0.0]) * (1 << bits)

    def key(self, state: State, salt: int) -> int:
        digest = salt
        for word in [self._hash_key(state)] if self._hash_key else state[: self._words]:
            digest = (digest ^ word) * 0x9E3779B97F4A7C15 & _WORD
            digest ^= digest >> 32
        digest = (digest ^ digest >> 30) * 0xBF58476D1CE4E5B9 & _WORD
        digest = (digest ^ digest >> 27) * 0x94D049BB133111EB & _WORD
        return digest ^ digest >> 31

    def probe(
        self, key: int, depth: int, ply: int, alpha: float, beta: float
    ) -> tuple[int, float | None]:
        """The slot of the move to try first, and a score if it puts the node outside the window."""
        entry = self._entries[key & self._mask]
        if (entry ^ key) >> _KEY_SHIFT:
            return _NO_SLOT, None
        score = shifted(self._scores[key & self._mask], -ply)
        outside = (entry & _LOWER and score >= beta) or (entry & _UPPER and score <= alpha)
        return entry >> 9 & (SLOTS - 1), score if outside and entry >> 2 & 127 >= depth else None

    def store(self, key: int, slot: int, depth: int, bound: int, score: float) -> None:
        entry = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
        self._entries[key & self._mask], self._scores[key & self._mask] = entry, score
