"""The plain searcher's move ordering and transposition table."""

from __future__ import annotations

from array import array
from itertools import repeat
from typing import Any, Iterator, Sequence

from wyb._search.conventions import (
    BASE_RANK,
    BY_ACTION,
    BY_HEURISTIC,
    BY_HISTORY,
    FIRST_KILLER_TIER,
    MAX_PLY,
    NOISY_TIER,
    SCORE_STEP,
    SECOND_KILLER_TIER,
    SLOTS,
    TABLE_TIER,
    TIE_SEED_MASK,
    heuristic_score,
)
from wyb.kernel import State

LOWER, UPPER, EXACT = 1, 2, 3
NO_SLOT = -1
_KEY_SHIFT = 21
_WORD = 2**64 - 1


class PlainOrdering:
    def __init__(self, rules: Any, kind: int, max_moves: int, seed: int) -> None:
        self._rules, self._kind = rules, kind
        self.histories = [[0] * SLOTS, [0] * SLOTS]
        self._noisy, self.noisy_count = [0] * max_moves, 0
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

    def add_hints(self, state: State, side: int, moves: list[int], ranks: list[int]) -> None:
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
            self.noisy_count = rules.noisy_moves(state, self._noisy)
            for move in self._noisy[: self.noisy_count]:
                if move in moves:
                    place = moves.index(move)
                    ranks[place] = max(ranks[place], NOISY_TIER + ranks[place] % SECOND_KILLER_TIER)


def key_of_words(words: Sequence[int], digest: int) -> int:
    for word in words:
        digest = (digest ^ word) * 0x9E3779B97F4A7C15 & _WORD
        digest ^= digest >> 32
    digest = (digest ^ digest >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    digest = (digest ^ digest >> 27) * 0x94D049BB133111EB & _WORD
    return digest ^ digest >> 31


class PlainTable:
    """The compiled table's layout, so that the same entries displace each other.

    Flat arrays also keep its size fixed, and give the garbage collector nothing to walk.
    """

    def __init__(self, bits: int) -> None:
        self.mask = (1 << bits) - 1
        self.entries, self.contexts = array("Q", [0]) * (1 << bits), array("Q", [0]) * (1 << bits)
        self.scores = array("d", [0.0]) * (1 << bits)

    def entry_for(self, key: int) -> int:
        entry = self.entries[key & self.mask]
        return 0 if (entry ^ key) >> _KEY_SHIFT else entry

    def store(self, key: int, slot: int, depth: int, bound: int, score: float) -> None:
        entry = key >> _KEY_SHIFT << _KEY_SHIFT | slot << 9 | depth << 2 | bound
        self.entries[key & self.mask], self.scores[key & self.mask] = entry, score
