"""What the searchers in plain Python share, as the compiled ones share `nodes` and `deepening`.

Exported agents play with them, so they need only the standard library of Python 3.8.
"""

from __future__ import annotations

import math
from array import array
from functools import lru_cache
from itertools import repeat
from time import process_time
from typing import Any, Callable, Container, Iterator, NamedTuple, Sequence

from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    BASE_RANK,
    BY_ACTION,
    BY_HEURISTIC,
    BY_HISTORY,
    DECIDED,
    FIRST_KILLER_TIER,
    LARGEST_EVALUATION,
    MAX_DEPTH,
    MAX_PLY,
    NOISY_TIER,
    SCORE_STEP,
    SECOND_KILLER_TIER,
    SLOTS,
    TABLE_TIER,
    TIE_SEED_MASK,
    UNORDERED,
    WIN,
    heuristic_score,
    next_tie_seed,
    shifted,
    slot_of,
    solved_score,
    tie_break,
)
from wyb.kernel import DRAW, ONGOING, UNSOLVED, State

LOWER, UPPER, EXACT = 1, 2, 3
NO_SLOT = -1
_KEY_SHIFT = 21
_WORD = 2**64 - 1
_POLL_INTERVAL = 16  # well under a millisecond

slot_for = lru_cache(2 * SLOTS)(slot_of)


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
    tuning: Sequence[float]  # for `adaptive`


class Found(NamedTuple):
    line: Sequence[int]  # the principal variation
    score: float
    depth: int
    nodes: int


class _Spent(Exception):
    """A limit was reached in the middle of an iteration."""


class PlainSearcher:
    """Negamax for one side of one game. Its table and history last from move to move.

    `rules` has the functions of the game contract; only `hash_key` may be missing. It also has
    `heuristic(state, side)` if moves are ordered by one. `evaluate(state, side)` scores a leaf.
    """

    def __init__(
        self, rules: Any, evaluate: Callable[[State, int], float], switches: Switches, seed: int
    ) -> None:
        self.rules, self.evaluate = rules, evaluate
        self._quiescence, self._endgame = switches.quiescence, switches.endgame
        self._searcher_view = switches.searcher_view
        self.table = _Transpositions(rules, switches) if switches.uses_table else None
        self.ordering = _Ordering(rules, switches, seed)
        self.buffer = [0] * switches.max_moves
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
        self.root_side = self.rules.side_to_move(state)
        self._nodes = self._next_poll = self._depth = 0
        self._lines: list[tuple[int, ...]] = [()] * (MAX_PLY + 1)
        self._best_line: tuple[int, ...] = ()
        self.score = 0.0
        self._brink, self._path = brink, [tuple(state[: self._words])]
        self.ordering.forget_killers()
        one_ago = two_ago = 0.0
        while self._depth < depth:
            try:
                self.iterate(state, self._depth + 1)
            except _Spent:
                break
            self._depth += 1
            if self._needs_no_more_depth(state) or self._nodes >= nodes:
                break
            if target is not None:
                now = process_time() - started
                forced = self.rules.candidate_moves(state, self.buffer) == 1
                if forced or not worth_deepening(now, two_ago, target, limit):
                    break
                one_ago, two_ago = now, one_ago
        line = self._best_line or self._best_guess(state)
        self.ordering.tie_seed = next_tie_seed(self.ordering.tie_seed)
        return Found(line, self.score, self._depth, self._nodes)

    def iterate(self, state: State, depth: int) -> None:
        raise NotImplementedError

    def _best_guess(self, state: State) -> tuple[int]:
        """The move that would have been tried first, when there was no time to try any."""
        moves = self.buffer[: self.rules.candidate_moves(state, self.buffer)]
        ranks = [BASE_RANK + tie_break(self.ordering.tie_seed, move) for move in moves]
        return (moves[self.ordering.finish(state, self.root_side, moves, ranks)[0]],)

    def _needs_no_more_depth(self, state: State) -> bool:
        if self._endgame and self.rules.exact_result(state) != UNSOLVED:
            return True
        return abs(self.score) > DECIDED and WIN - abs(self.score) <= self._depth

    def _poll(self) -> None:
        """Unlike compiled code, this is slow enough that time must cut the first iteration too."""
        if (self._depth > 0 and self._nodes >= self._max_nodes) or process_time() >= self._deadline:
            raise _Spent
        self._next_poll = int(min(self._nodes + _POLL_INTERVAL, self._max_nodes))

    def enter(self, state: State, side: int, ply: int) -> float | None:
        """Count a node. Returns its score if it is finished, repeated or solved."""
        self._lines[ply] = ()
        self._nodes += 1
        if self._nodes >= self._next_poll:
            self._poll()
        outcome = self.rules.outcome(state)
        if outcome != ONGOING:
            return 0.0 if outcome == DRAW else WIN - ply if outcome == side else ply - WIN
        if self._repetitions and ply > 0:
            identity = tuple(state[: self._words])
            del self._path[ply:]
            if identity in self._brink or identity in self._path:
                return 0.0
            self._path.append(identity)
        result = self.rules.exact_result(state)
        return solved_score(result, ply) if result != UNSOLVED and self._endgame else None

    def static_score(self, state: State, side: int) -> float:
        view = self.root_side if self._searcher_view else side
        score = self.evaluate(state, view)
        if not abs(score) < LARGEST_EVALUATION:
            score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
        return score if view == side else -score

    def _quiesce(self, state: State, side: int, ply: int, alpha: float, beta: float) -> float:
        known = self.enter(state, side, ply)
        if known is not None:
            return known
        best = self.static_score(state, side)
        if best >= beta or not self._quiescence or ply == MAX_PLY - 1:
            return best
        rules = self.rules
        for move in self.buffer[: rules.noisy_moves(state, self.buffer)]:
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

    def consult(
        self, state: State, side: int, ply: int, depth: int, alpha: float, beta: float
    ) -> tuple[int, int, float | None]:
        """The node's key, the slot to try first, and a score if the table refutes it."""
        table = self.table
        key = table.key(state, self.root_side if self._searcher_view else side) if table else 0
        if ply == 0:
            return key, slot_for(self._best_line[0]) if self._best_line else NO_SLOT, None
        return (key, *table.probe(key, depth, ply, alpha, beta)) if table else (key, NO_SLOT, None)

    def try_move(
        self,
        node: Callable[..., float],
        state: State,
        side: int,
        move: int,
        ply: int,
        left: int,
        reduction: int,
        alpha: float,
        high: float,
        beta: float,
    ) -> float:
        """First with less depth and up to `high`, and then again without each of those savings."""
        child = state.copy()
        self.rules.play(child, move)
        mover = self.rules.side_to_move(child)
        if left == 0:
            if mover == side:
                return self._quiesce(child, mover, ply + 1, alpha, high)
            return -self._quiesce(child, mover, ply + 1, -high, -alpha)
        while True:
            if mover == side:
                score = node(child, mover, ply + 1, left - reduction, alpha, high)
            else:
                score = -node(child, mover, ply + 1, left - reduction, -high, -alpha)
            if score > alpha and reduction > 0:
                reduction = 0
            elif alpha < score < beta and high < beta:
                high = beta
            else:
                return score

    def extend_line(self, ply: int, move: int) -> None:
        self._lines[ply] = (move, *self._lines[ply + 1])

    def adopt_line(self, score: float) -> None:
        self._best_line, self.score = self._lines[0], score


class _Ordering:
    def __init__(self, rules: Any, switches: Switches, seed: int) -> None:
        self._rules, self._kind = rules, switches.ordering
        self.learns = switches.ordering != UNORDERED
        self.histories = [[0] * SLOTS, [0] * SLOTS]
        self._noisy = [0] * switches.max_moves
        self.tie_seed = seed & TIE_SEED_MASK

    def forget_killers(self) -> None:
        self._killers = [(NO_SLOT, NO_SLOT)] * MAX_PLY

    def note_killer(self, ply: int, slot: int) -> None:
        if self._kind == BY_HISTORY and self._killers[ply][0] != slot:
            self._killers[ply] = slot, self._killers[ply][0]

    def tiers(self, ply: int, slots: list[int], first_slot: int) -> Iterator[int]:
        first_killer, second_killer = self._killers[ply]
        raised = {
            second_killer: BASE_RANK + SECOND_KILLER_TIER,
            first_killer: BASE_RANK + FIRST_KILLER_TIER,
            first_slot: BASE_RANK + TABLE_TIER,
        }
        return map(raised.get, slots, repeat(BASE_RANK))

    def finish(self, state: State, side: int, moves: list[int], ranks: list[int]) -> list[int]:
        """Add what the game's own hints say to `ranks`. Returns the moves' places, best first."""
        rules = self._rules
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
        return sorted(range(len(moves)), key=ranks.__getitem__, reverse=True)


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
            return NO_SLOT, None
        score = shifted(self._scores[key & self._mask], -ply)
        outside = (entry & LOWER and score >= beta) or (entry & UPPER and score <= alpha)
        return entry >> 9 & (SLOTS - 1), score if outside and entry >> 2 & 127 >= depth else None

    def store(self, key: int, slot: int, depth: int, bound: int, score: float) -> None:
        entry = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
        self._entries[key & self._mask], self._scores[key & self._mask] = entry, score
