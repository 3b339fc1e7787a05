"""The search in plain Python: what exported agents play with, and the compiled one's oracle.

It visits the same nodes in the same order as `alpha_beta`, whose comments explain the steps. It
needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import math
from functools import lru_cache
from time import process_time
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from wyb._eval.tuning import Tuning
from wyb._search.budget import worth_deepening
from wyb._search.conventions import (
    BASE_RANK,
    DECIDED,
    FORCED_CANDIDATES,
    HISTORY_LIMIT,
    INFINITY,
    LARGEST_EVALUATION,
    MAX_DEPTH,
    MAX_PLY,
    NO_LIMIT,
    NOISY_TIER,
    NULL_WINDOW,
    SECOND_KILLER_TIER,
    SLOTS,
    SMALLEST_PROOF,
    TABLE_TIER,
    UNORDERED,
    WIN,
    is_shortest,
    merit_of,
    next_tie_seed,
    plies_worth_searching,
    proof_allowance,
    rewarded,
    safe_work,
    shifted,
    slot_of,
    solved_score,
    tie_break,
)
from wyb._search.pruning import (
    DEEPEST_PRUNING,
    FUTILITY,
    LATE_MOVE,
    NEVER,
    REVERSE_FUTILITY,
    aspiration_window,
    bonus_at,
    corrected,
    first_threshold,
    reduction_of,
)
from wyb._search.reference_tables import (
    EXACT,
    LOWER,
    NO_SLOT,
    UPPER,
    PlainOrdering,
    PlainTable,
    key_of_words,
)
from wyb._search.variants import VARIANTS, greedy_width, tuning_for
from wyb.kernel import DRAW, ONGOING, UNSOLVED, State

_LONGEST_POLL = 32  # well under a millisecond

slot_for = lru_cache(2 * SLOTS)(slot_of)


class Switches(NamedTuple):
    """`SearchSettings`, with what the game, the features and the limit add to them."""

    search: str
    uses_table: bool
    quiescence: bool
    endgame: bool
    ordering: int  # one of the kinds in `conventions`
    searcher_view: bool
    has_candidates: bool
    table_bits: int
    max_moves: int
    position_words: int
    repetitions: int
    tuning: Sequence[float]


class Found(NamedTuple):
    move: int
    line: Sequence[int]  # the principal variation
    score: float
    depth: int
    nodes: int


class _Spent(Exception):
    """A limit was reached in the middle of an iteration."""


class PlainSearcher:
    """The search for one side of one game. Its table and history last from move to move.

    `rules` has the functions of the game contract; `hash_key` and `move_score` may be missing. It
    also has `heuristic(state, side)` if moves are ordered by one. `evaluate(state, side)` scores a
    leaf.
    """

    def __init__(
        self, rules: Any, evaluate: Callable[[State, int], float], switches: Switches, seed: int
    ) -> None:
        self._rules, self.evaluate, self._switches = rules, evaluate, switches
        self._repetitions = switches.repetitions
        self._hash_key = getattr(rules, "hash_key", None)
        self._move_score = getattr(rules, "move_score", None)
        self._variant = variant = VARIANTS[switches.search]
        self._tuning = tuning = tuning_for(variant, Tuning(*switches.tuning))
        self._table = PlainTable(switches.table_bits) if switches.uses_table else None
        self._ordering = PlainOrdering(rules, switches.ordering, switches.max_moves, seed)
        self._learns = switches.ordering != UNORDERED and not variant.greedy
        self._leaves_out_moves = switches.has_candidates or variant.adaptive or variant.greedy
        self._buffer, self._statics = [0] * switches.max_moves, [0.0] * (MAX_PLY + 2)
        self._logarithms = [math.log(n or 1) for n in range(max(switches.max_moves, MAX_PLY) + 1)]
        self._thresholds = {
            kind: [first_threshold(tuning, kind, depth) for depth in range(DEEPEST_PRUNING + 1)]
            + [NEVER] * MAX_DEPTH
            for kind in (REVERSE_FUTILITY, FUTILITY, LATE_MOVE)
        }

    def search(
        self,
        state: State,
        depth: int | None = None,
        nodes: int = NO_LIMIT,
        limit: float = math.inf,
        target: float | None = None,
        occurrences: Mapping[tuple[int, ...], int] | None = None,
        plies_left: int = NO_LIMIT,
    ) -> Found:
        """Search an unfinished position ever deeper, for at most `limit` CPU seconds.

        With a `target` in seconds, it starts no iteration that seems unlikely to finish.
        `occurrences` counts the game's positions so far, if repetition can draw it.
        """
        self._started, self._limit, self._on_clock = process_time(), limit, target is not None
        self._to_depth, self._max_depth = depth is not None, depth or MAX_DEPTH
        self._max_nodes = self._last_node = nodes
        self._occurrences, self._plies_left = occurrences or {}, plies_left
        self._begin(state)
        one_ago = two_ago = 0.0
        try:
            while True:
                if self._has_depth_left():
                    self._iterate(state)
                while self._prove(state):
                    pass
                goes_on = self._has_depth_left() or (not self._to_depth and self._may_prove())
                if not goes_on or (limit < math.inf and self._has_no_choice(state)):
                    break
                if target is not None:
                    now = process_time() - self._started
                    if not worth_deepening(now, two_ago, target, limit):
                        break
                    one_ago, two_ago = now, one_ago
        except _Spent:
            pass
        line = self._best_line or self._best_guess(state)
        self._ordering.tie_seed = next_tie_seed(self._ordering.tie_seed)
        return Found((self._promising or line)[0], line, self._score, self._depth, self._nodes)

    def _begin(self, state: State) -> None:
        self._root_side, self._root_slot = self._rules.side_to_move(state), NO_SLOT
        self._depth = self._proved = self._proof_nodes = self._last_proof = 0
        self._lines: list[tuple[int, ...]] = [()] * (MAX_PLY + 1)
        self._best_line: tuple[int, ...] = ()
        self._promising: tuple[int, ...] = ()
        self._score, self._proving, self._checked = 0.0, False, (-1, 0)
        self._path = [tuple(state[: self._switches.position_words])]
        self._digest: int | None = None
        self._nodes, self._next_poll = -1, 1
        self._root_result = self._enter(state, self._root_side, 0)
        self._ordering.forget_killers()

    def _has_depth_left(self) -> bool:
        worth = plies_worth_searching(self._score, self._proved)
        is_settled = self._score == self._root_result and self._depth > 0
        return self._depth < min(self._max_depth, worth) and not is_settled

    def _has_no_choice(self, state: State) -> bool:
        if self._depth > 1 or self._score < -DECIDED:
            return False
        moves = self._buffer[: self._rules.candidate_moves(state, self._buffer)]
        return moves == [self._best_line[0]]

    def _iterate(self, state: State) -> None:
        low, high = aspiration_window(self._tuning, self._depth + 1, self._score)
        while True:
            score = self._node(state, self._root_side, 0, self._depth + 1, low, high)
            if low < score < high or abs(self._score) > DECIDED:
                self._depth += 1
                return
            low, high = (-INFINITY, high) if score <= low else (low, INFINITY)

    def _may_prove(self) -> bool:
        is_settled = self._score == self._root_result or is_shortest(self._score, self._proved)
        return self._proved < min(self._max_depth, self._plies_left) and not is_settled

    def _prove(self, state: State) -> bool:
        room, is_deepening, began = NO_LIMIT, self._has_depth_left(), self._nodes
        if is_deepening or self._to_depth:
            depth = self._to_depth * (self._depth if is_deepening else self._max_depth)
            room = proof_allowance(began, depth, self._score) - self._proof_nodes
        if room < max(2 * self._last_proof, SMALLEST_PROOF) or not self._may_prove():
            return False
        self._root_slot = best_slot = slot_for((self._promising or self._best_line)[0])
        self._last_node, self._proving = min(self._max_nodes, began + room), True
        self._next_poll = min(self._next_poll, self._last_node)
        try:
            score = self._node(state, self._root_side, 0, self._proved + 1, -INFINITY, INFINITY)
        except _Spent:
            self._last_node = self._max_nodes
            self._poll()
            return False
        finally:
            self._last_node, self._proving = self._max_nodes, False
            self._last_proof = self._nodes - began
            self._proof_nodes += self._last_proof
        self._proved += 1
        if abs(score) > DECIDED and abs(score) >= abs(self._score):
            self._best_line, self._promising, self._score = self._lines[0], (), score
        elif abs(self._score) < DECIDED and self._root_slot != best_slot:
            self._depth = min(self._depth, self._max_depth - 1)
            return False
        return not self._on_clock

    def _check(self, move: int, child: State, mover: int, score: float) -> float:
        is_done = move == self._checked[0] and self._checked[1] >= self._proved
        may_end = self._depth + 1 == self._max_depth or score < -DECIDED
        is_wanted = not self._to_depth or (may_end and (self._leaves_out_moves or self._proved > 2))
        if is_done or self._max_depth == 1 or not is_wanted:
            return score
        plies, line, began = max(self._proved, 2), self._lines[1], self._nodes
        self._checked, self._proving = (move, plies), True
        if mover == self._root_side:
            checked = self._node(child, mover, 1, plies - 1, -INFINITY, 0.0)
        else:
            checked = -self._node(child, mover, 1, plies - 1, 0.0, INFINITY)
        self._proving = False
        self._proof_nodes += self._nodes - began
        if checked < -DECIDED:
            self._checked = -1, 0
            if checked < score:
                return checked
        self._lines[1] = line
        return score

    def _best_guess(self, state: State) -> tuple[int]:
        """The move that would have been tried first, when there was no time to try any."""
        moves = self._buffer[: self._rules.candidate_moves(state, self._buffer)]
        ranks = [BASE_RANK + tie_break(self._ordering.tie_seed, move) for move in moves]
        self._ordering.add_hints(state, self._root_side, moves, ranks)
        return (moves[ranks.index(max(ranks))],)

    def _poll(self) -> None:
        more = safe_work(self._nodes, process_time() - self._started, self._limit)
        more = min(more, _LONGEST_POLL, self._last_node - self._nodes)
        if more <= 0:
            raise _Spent
        self._next_poll = self._nodes + more

    def _enter(self, state: State, side: int, ply: int) -> float | None:
        """Count a node. Returns its score if it is finished, repeated or solved."""
        self._lines[ply] = ()
        self._nodes += 1
        if self._nodes >= self._next_poll:
            self._poll()
        outcome = self._rules.outcome(state)
        if outcome != ONGOING:
            return 0.0 if outcome == DRAW else WIN - ply if outcome == side else ply - WIN
        if (self._repetitions and ply and self._repeats(state, ply)) or ply >= self._plies_left:
            return 0.0
        result = self._rules.exact_result(state)
        if result == UNSOLVED or not self._switches.endgame:
            return None
        return solved_score(result, ply) if abs(result) <= self._plies_left - ply else 0.0

    def _repeats(self, state: State, ply: int) -> bool:
        identity, path = tuple(state[: self._switches.position_words]), self._path
        del path[ply:]
        in_line = path.count(identity) - (identity == path[0])
        path.append(identity)
        if in_line and not self._proving:
            return True
        return self._occurrences.get(identity, 0) + in_line + 1 >= self._repetitions

    def _context(self, state: State, ply: int) -> int:
        if not self._repetitions:
            return key_of_words(state, 2)
        if self._digest is None:
            self._digest = sum(key_of_words(each, 0) * n for each, n in self._occurrences.items())
        path = sum(key_of_words(each, 0) for each in self._path[1 : ply + 1])
        return key_of_words(state, 2 + self._digest + path)

    def _static_score(self, state: State, side: int) -> float:
        view = self._root_side if self._switches.searcher_view else side
        score = self.evaluate(state, view)
        if not abs(score) < LARGEST_EVALUATION:
            score = LARGEST_EVALUATION if score > 0 else -LARGEST_EVALUATION
        return score if view == side else -score

    def _quiesce(self, state: State, side: int, ply: int, alpha: float, beta: float) -> float:
        known = self._enter(state, side, ply)
        if known is not None or self._proving:
            return known or 0.0
        best, rules = self._static_score(state, side), self._rules
        if best >= beta or not self._switches.quiescence or ply == MAX_PLY - 1:
            return best
        moves = self._buffer[: rules.noisy_moves(state, self._buffer)]
        if len(moves) > 1 and self._switches.ordering != UNORDERED:
            moves.sort(key=lambda move: -self._merit(state, side, ply, move))
        for move in moves:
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

    def _merit(self, state: State, side: int, ply: int, move: int) -> int:
        if self._move_score:
            return self._move_score(state, move)
        child = state.copy()
        self._rules.play(child, move)
        mover = self._rules.side_to_move(child)
        score = self._quiesce(child, mover, ply + 1, -INFINITY, -INFINITY)
        return merit_of(score if mover == side else -score)

    def _cutoff(
        self, table: PlainTable, key: int, state: State, ply: int, alpha: float, beta: float
    ) -> float | None:
        at = key & table.mask
        score, bound = shifted(table.scores[at], -ply), table.entries[at] & EXACT
        if abs(score) > DECIDED and not (
            WIN - abs(score) <= self._plies_left and self._context(state, ply) == table.contexts[at]
        ):
            if self._proving:
                return None
            bound &= LOWER if score > 0 else UPPER
            score = math.copysign(LARGEST_EVALUATION, score)
        is_outside = (bound & LOWER and score >= beta) or (bound & UPPER and score <= alpha)
        return score if is_outside else None

    def _node(
        self, state: State, side: int, ply: int, depth: int, alpha: float, beta: float
    ) -> float:
        rules, table, tuning, thresholds = self._rules, self._table, self._tuning, self._thresholds
        switches, variant, proving = self._switches, self._variant, self._proving
        known, adaptive = self._enter(state, side, ply), variant.adaptive and not proving
        if ply > 0:
            if known is not None:
                return known
            if alpha >= WIN - ply - 1 or beta <= ply + 1 - WIN:
                return WIN - ply - 1 if alpha > 0 else ply + 1 - WIN

        key, first_slot = 0, self._root_slot if ply == 0 else NO_SLOT
        if table and ply > 0:
            if proving:
                key = self._context(state, ply)
            else:
                hash_key = self._hash_key
                words = [hash_key(state)] if hash_key else state[: switches.position_words]
                key = key_of_words(words, self._root_side if switches.searcher_view else side)
            entry = table.entry_for(key)
            if entry:
                first_slot = entry >> 9 & (SLOTS - 1)
                if entry >> 2 & 127 >= depth:
                    cutoff = self._cutoff(table, key, state, ply, alpha, beta)
                    if cutoff is not None:
                        return cutoff
        static, statics, own = 0.0, self._statics, 1 - 2 * side
        if adaptive:
            static = self._static_score(state, side)
            statics[ply + 2] = own * static
            if ply == 0:
                statics[0] = statics[1] = statics[2]

        may_prune = adaptive and ply > 0 and beta - alpha < 2 * NULL_WINDOW and abs(beta) < DECIDED
        gained = max(0.0, own * statics[ply + 1] - static)
        surplus = static - beta - tuning.reverse_futility_caution * gained
        if may_prune and surplus >= thresholds[REVERSE_FUTILITY][depth]:
            return beta

        buffer, ordering = self._buffer, self._ordering
        may_have_more = switches.has_candidates and not proving
        moves = buffer[
            : (rules.generate_moves if proving else rules.candidate_moves)(state, buffer)
        ]
        if may_have_more and ply + 1 <= tuning.breadth and len(moves) > FORCED_CANDIDATES:
            moves = buffer[: rules.generate_moves(state, buffer)]
        slots, history = [*map(slot_for, moves)], ordering.histories[side]
        merits = [history[slot] for slot in slots]
        for place, move in enumerate(moves if ply == 0 else ()):
            noise = tie_break(ordering.tie_seed, move)
            merits[place] = merits[place] + (noise >> 12) if variant.adaptive else noise
        ranks = [a + b for a, b in zip(ordering.tiers(ply, slots, first_slot), merits)]
        if not proving or depth > 1:
            ordering.add_hints(state, side, moves, ranks)
        count, logarithms = len(moves), self._logarithms
        places = sorted(range(count), key=ranks.__getitem__, reverse=True)
        is_forced = count == 1 and tuning.forced_extension >= 0.5 and 0 < ply < MAX_DEPTH - depth
        left = depth if is_forced and adaptive else depth - 1
        reduces = depth > 2 and variant.reduces and not proving and (ply > 0 or adaptive)
        width = greedy_width(count) if variant.greedy and not proving else NO_LIMIT
        improving, may_be_futile = static >= own * statics[ply], ordering.noisy_count == 0

        best, best_slot, bound, tried = -INFINITY, first_slot, UPPER, 0
        for place in places:  # which may grow
            move, slot, reduction = moves[place], slots[place], 0
            if tried > 0:
                is_sharp = ranks[place] >= SECOND_KILLER_TIER
                if reduces:
                    lateness = logarithms[depth] * logarithms[tried + 1]
                    merit = history[slot] / HISTORY_LIMIT
                    reduction = reduction_of(tuning, lateness, merit, improving, is_sharp)
                    reduction = max(0, min(reduction, depth - 2))
                if adaptive and ply > 0 and not is_sharp and best > -DECIDED and alpha < DECIDED:
                    deficit = (alpha - static) * (1 + tuning.futility_fade * tried)
                    is_futile = may_be_futile and deficit >= thresholds[FUTILITY][depth - reduction]
                    if is_futile or tried >= thresholds[LATE_MOVE][depth]:
                        break
                if tried >= width and best > -DECIDED:
                    break

            child = state.copy()
            rules.play(child, move)
            mover = rules.side_to_move(child)
            low, high = (alpha, beta) if variant.alpha_beta or proving else (-INFINITY, INFINITY)
            if tried > 0 and left > 0 and variant.null_windows:
                high = min(alpha + NULL_WINDOW, beta)
            while True:
                floor, ceiling = (low, high) if mover == side else (-high, -low)
                if left == 0:
                    score = self._quiesce(child, mover, ply + 1, floor, ceiling)
                else:
                    score = self._node(child, mover, ply + 1, left - reduction, floor, ceiling)
                score = score if mover == side else -score
                if score > alpha and reduction > 0:
                    reduction = 0
                    continue
                if ply == 0 and not proving:
                    score = self._check(move, child, mover, score) if score > alpha else score
                    is_better = score > max(alpha, -DECIDED)
                    self._promising = (move,) if is_better else ()
                if not (alpha < score < beta and high < beta):
                    break
                high = beta

            tried += 1
            if score > best:
                best = score
            if score >= beta:
                bound, best_slot = LOWER, slot
                if self._learns and not NOISY_TIER <= ranks[place] < TABLE_TIER:
                    bonus = bonus_at(tuning, depth)
                    for earlier in places[: 0 if proving else tried]:
                        at, change = slots[earlier], bonus if earlier == place else -bonus
                        history[at] = rewarded(history[at], change)
                    ordering.note_killer(ply, slot)
                break
            if score > alpha:
                alpha, bound, best_slot = score, EXACT, slot
                self._lines[ply] = (move, *self._lines[ply + 1])
                if ply == 0 and not proving and score > -DECIDED:
                    self._best_line, self._score = self._lines[0], score

            if may_have_more and best < -DECIDED and tried == count:
                may_have_more = False
                if alpha < -LARGEST_EVALUATION:
                    legal = buffer[: rules.generate_moves(state, buffer)]
                    moves += [each for each in legal if each not in moves]
                    slots += map(slot_for, moves[count:])
                    ranks += [0] * (len(moves) - count)
                    places += range(count, len(moves))
                else:
                    best = -LARGEST_EVALUATION

        if ply == 0:
            self._root_slot = best_slot
            if bound == EXACT and not proving:
                self._best_line, self._score = self._lines[0], best
        if may_prune and depth <= DEEPEST_PRUNING:
            self._correct(
                REVERSE_FUTILITY, depth, surplus, best < beta, tuning.reverse_futility_risk
            )
            if tried > 1 and ranks[places[tried - 1]] < SECOND_KILLER_TIER:
                deficit = (beta - static) * (1 + tuning.futility_fade * (tried - 1))
                if may_be_futile:
                    self._correct(FUTILITY, depth, deficit, best >= beta, tuning.futility_risk)
                self._correct(
                    LATE_MOVE, depth, tried - 1, best >= beta, tuning.late_move_pruning_risk
                )
        if table and ply > 0:
            best_slot = slots[places[0]] if best_slot == NO_SLOT else best_slot
            table.store(key, best_slot, depth, bound, shifted(best, ply))
            if abs(best) > DECIDED:
                table.contexts[key & table.mask] = self._context(state, ply)
        return best

    def _correct(self, kind: int, depth: int, amount: float, was_wrong: bool, risk: float) -> None:
        threshold = self._thresholds[kind][depth]
        if threshold / 2 <= amount < threshold:
            self._thresholds[kind][depth] = corrected(kind, threshold, was_wrong, risk)
