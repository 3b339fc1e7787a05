"""The released searches in plain Python. They visit the same nodes, in order, as `negamax` does."""

from __future__ import annotations

from typing import Any, Callable

from wyb._search.conventions import (
    INFINITY,
    NOISY_TIER,
    SCOUT_WINDOW,
    SECOND_KILLER_TIER,
    TABLE_TIER,
    rewarded,
    shifted,
    tie_break,
)
from wyb._search.parameters import VARIANTS, history_bonus, late_move_reduction, search_width
from wyb._search.reference import EXACT, LOWER, UPPER, PlainSearcher, Switches, slot_for
from wyb.kernel import State


class NegamaxSearcher(PlainSearcher):
    def __init__(
        self, rules: Any, evaluate: Callable[[State, int], float], switches: Switches, seed: int
    ) -> None:
        super().__init__(rules, evaluate, switches, seed)
        self._parameters = VARIANTS[switches.search]

    def iterate(self, state: State, depth: int) -> None:
        self._node(state, self.root_side, 0, depth, -INFINITY, INFINITY)

    def _node(
        self, state: State, side: int, ply: int, depth: int, alpha: float, beta: float
    ) -> float:
        parameters, ordering = self._parameters, self.ordering
        known = self.enter(state, side, ply)
        if known is not None and ply > 0:
            return known
        key, first_slot, refutation = self.consult(state, side, ply, depth, alpha, beta)
        if refutation is not None:
            return refutation

        moves = self.buffer[: self.rules.candidate_moves(state, self.buffer)]
        slots, history = [*map(slot_for, moves)], ordering.histories[side]
        if ply == 0:
            merits = [tie_break(ordering.tie_seed, move) for move in moves]
        else:
            merits = [history[slot] for slot in slots]
        ranks = [
            tier + merit for tier, merit in zip(ordering.tiers(ply, slots, first_slot), merits)
        ]
        places = ordering.finish(state, side, moves, ranks)
        del places[search_width(parameters, len(moves)) :]

        best, best_slot, bound = -INFINITY, 0, UPPER
        for tried, place in enumerate(places):
            low, top = (alpha, beta) if parameters.prunes else (-INFINITY, INFINITY)
            scouts = parameters.scouts and tried > 0 and depth > 1
            high, reduction = min(alpha + SCOUT_WINDOW, beta) if scouts else top, 0
            if ply > 0 and ranks[place] < SECOND_KILLER_TIER:
                reduction = late_move_reduction(parameters, depth, tried)
            move = moves[place]
            score = self.try_move(
                self._node, state, side, move, ply, depth - 1, reduction, low, high, top
            )

            if score > best:
                best, best_slot = score, slots[place]
            if score >= beta:
                bound = LOWER
                learns = ordering.learns and parameters.learns_history
                if learns and not NOISY_TIER <= ranks[place] < TABLE_TIER:
                    bonus = history_bonus(parameters, depth)
                    for earlier in places[: tried + 1]:
                        change = bonus if earlier == place else -bonus
                        history[slots[earlier]] = rewarded(history[slots[earlier]], change)
                    ordering.note_killer(ply, slots[place])
                break
            if score > alpha:
                alpha, bound = score, EXACT
                self.extend_line(ply, move)
                if ply == 0:
                    self.adopt_line(score)

        if self.table:
            self.table.store(key, best_slot, depth, bound, shifted(best, ply))
        return best
