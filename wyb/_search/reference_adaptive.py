"""`adaptive` in plain Python: what exported agents play with, and the compiled one's oracle.

It visits the same nodes in the same order as `adaptive`, whose comments explain the steps.
"""

from __future__ import annotations

import math
from typing import Any, Callable

from wyb._eval.tuning import Tuning
from wyb._search.conventions import (
    DECIDED,
    FORCED_CANDIDATES,
    HISTORY_LIMIT,
    INFINITY,
    MAX_DEPTH,
    MAX_PLY,
    NOISY_TIER,
    SCOUT_WINDOW,
    SECOND_KILLER_TIER,
    TABLE_TIER,
    rewarded,
    shifted,
    tie_break,
)
from wyb._search.reference import EXACT, LOWER, NO_SLOT, UPPER, PlainSearcher, Switches, slot_for
from wyb._search.shortcuts import (
    DEEPEST_SHORTCUT,
    FIRST_ASPIRED_DEPTH,
    FUTILITY,
    LATENESS,
    LEAD,
    NEVER,
    bonus_at,
    corrected,
    first_threshold,
    reduction_of,
)
from wyb.kernel import State


class AdaptiveSearcher(PlainSearcher):
    def __init__(
        self, rules: Any, evaluate: Callable[[State, int], float], switches: Switches, seed: int
    ) -> None:
        super().__init__(rules, evaluate, switches, seed)
        self._tuning = tuning = Tuning(*switches.tuning)
        self._statics = [0.0] * (MAX_PLY + 2)
        self._logarithms = [math.log(n or 1) for n in range(max(switches.max_moves, MAX_PLY) + 1)]
        self._thresholds = {
            kind: [first_threshold(tuning, kind, depth) for depth in range(DEEPEST_SHORTCUT + 1)]
            + [NEVER] * MAX_DEPTH
            for kind in (LEAD, FUTILITY, LATENESS)
        }

    def iterate(self, state: State, depth: int) -> None:
        tuning, low, high = self._tuning, -INFINITY, INFINITY
        if depth == 1:
            self._root_slot = NO_SLOT
        if depth >= FIRST_ASPIRED_DEPTH and tuning.aspiration > 0 and abs(self.score) < DECIDED:
            reach = max(tuning.aspiration * tuning.scale, SCOUT_WINDOW)
            low, high = self.score - reach, self.score + reach
        while True:
            score = self._node(state, self.root_side, 0, depth, low, high)
            if low < score < high:
                return
            low, high = (-INFINITY, high) if score <= low else (low, INFINITY)

    def _node(
        self, state: State, side: int, ply: int, depth: int, alpha: float, beta: float
    ) -> float:
        rules, table, tuning, thresholds = self.rules, self.table, self._tuning, self._thresholds
        known = self.enter(state, side, ply)
        if known is not None and ply > 0:
            return known

        key, first_slot, refutation = self.consult(state, side, ply, depth, alpha, beta)
        if refutation is not None:
            return refutation
        static, statics, sign = self.static_score(state, side), self._statics, 1 - 2 * side
        statics[ply + 2] = sign * static
        if ply == 0:
            first_slot = self._root_slot
            statics[0] = statics[1] = statics[2]

        is_routine = beta - alpha < 2 * SCOUT_WINDOW and abs(beta) < DECIDED and ply > 0
        lead = static - beta - tuning.lead_caution * max(0.0, sign * statics[ply + 1] - static)
        if is_routine and lead >= thresholds[LEAD][depth]:
            return beta

        moves = self.buffer[: rules.candidate_moves(state, self.buffer)]
        if ply < int(tuning.breadth) and len(moves) > FORCED_CANDIDATES:
            moves = self.buffer[: rules.generate_moves(state, self.buffer)]
        slots, ordering = [*map(slot_for, moves)], self.ordering
        history, tiers = ordering.histories[side], ordering.tiers(ply, slots, first_slot)
        ranks = [tier + history[slot] for tier, slot in zip(tiers, slots)]
        if ply == 0:
            ranks = [r + (tie_break(ordering.tie_seed, m) >> 12) for r, m in zip(ranks, moves)]
        places = ordering.finish(state, side, moves, ranks)
        is_forced = (
            len(moves) == 1 and tuning.forced_extension >= 0.5 and 0 < ply < MAX_DEPTH - depth
        )
        left = depth if is_forced else depth - 1
        is_worse, logarithms = static < sign * statics[ply], self._logarithms

        best, best_slot, bound, searched = -INFINITY, first_slot, UPPER, 0
        for tried, place in enumerate(places):
            move, slot, reduction = moves[place], slots[place], 0
            if tried > 0:
                is_sharp = ranks[place] >= SECOND_KILLER_TIER
                if depth > 2:
                    lateness = logarithms[depth] * logarithms[tried + 1]
                    merit = history[slot] / HISTORY_LIMIT
                    reduction = reduction_of(tuning, lateness, merit, is_worse, is_sharp)
                    reduction = max(0, min(reduction, depth - 2))
                if ply > 0 and not is_sharp and best > -DECIDED and alpha < DECIDED:
                    deficit = (alpha - static) * (1 + tuning.futility_fade * tried)
                    is_futile = deficit >= thresholds[FUTILITY][depth - reduction]
                    if is_futile or tried >= thresholds[LATENESS][depth]:
                        break

            searched = tried + 1
            high = min(alpha + SCOUT_WINDOW, beta) if tried > 0 and left > 0 else beta
            score = self.try_move(
                self._node, state, side, move, ply, left, reduction, alpha, high, beta
            )

            if score > best:
                best = score
            if score >= beta:
                bound, best_slot = LOWER, slot
                if ordering.learns and not NOISY_TIER <= ranks[place] < TABLE_TIER:
                    bonus = bonus_at(tuning, depth)
                    for earlier in places[: tried + 1]:
                        at, change = slots[earlier], bonus if earlier == place else -bonus
                        history[at] = rewarded(history[at], change)
                    ordering.note_killer(ply, slot)
                break
            if score > alpha:
                alpha, bound, best_slot = score, EXACT, slot
                self.extend_line(ply, move)
                if ply == 0 and score > -DECIDED:
                    self.adopt_line(score)

        if ply == 0:
            self._root_slot = best_slot
            if bound == EXACT:
                self.adopt_line(best)
        if is_routine and depth <= DEEPEST_SHORTCUT:
            self._correct(LEAD, depth, lead, best < beta, tuning.lead_risk)
            if searched > 1 and ranks[places[searched - 1]] < SECOND_KILLER_TIER:
                deficit = (beta - static) * (1 + tuning.futility_fade * (searched - 1))
                self._correct(FUTILITY, depth, deficit, best >= beta, tuning.futility_risk)
                self._correct(LATENESS, depth, searched - 1, best >= beta, tuning.lateness_risk)
        if table:
            best_slot = slots[places[0]] if best_slot == NO_SLOT else best_slot
            table.store(key, best_slot, depth, bound, shifted(best, ply))
        return best

    def _correct(self, kind: int, depth: int, amount: float, was_wrong: bool, risk: float) -> None:
        threshold = self._thresholds[kind][depth]
        if threshold / 2 <= amount < threshold:
            self._thresholds[kind][depth] = corrected(kind, threshold, was_wrong, risk)
