"""How to read each of a position's words, judged by how it behaves in the sample games."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wyb._eval.auto.layout import MAX_VALUES, Field
from wyb._eval.auto.sample_games import Sample

_MOST_SYMBOLS = 16
_WIDEST_NUMBER = 2**16
COARSE_VALUES, _CLOCK_VALUES = 32, 128


class Part(NamedTuple):
    """A word that is read as a number, or one bit of another."""

    word: int
    bit: int = -1
    low: int = 0  # taken off before a bit is read

    def column(self, states: np.ndarray) -> np.ndarray:
        words = states[:, self.word]
        return words if self.bit < 0 else words - self.low >> self.bit & 1


class Behaviour:
    def __init__(self, sample: Sample) -> None:
        self._sample, self._states = sample, np.asfortranarray(sample.states)
        self._pairs = {plies: sample.pairs(plies) for plies in (1, 2)}
        self.lows, self.highs = self._states.min(axis=0).tolist(), self._states.max(axis=0).tolist()

    def _changes(self, word: int, plies: int = 1) -> tuple[np.ndarray, np.ndarray]:
        earlier, later = self._pairs[plies]
        return self._states[earlier, word], self._states[later, word]

    def _flips(self, word: int, plies: int = 1) -> np.ndarray:
        """How many of its bits differ so many plies later."""
        return np.bitwise_count(np.bitwise_xor(*self._changes(word, plies)).view(np.uint64))

    def span(self, word: int) -> int:
        return self.highs[word] - self.lows[word]

    def is_clock(self, word: int) -> bool:
        steps = np.subtract(*self._changes(word))
        return self.span(word) > 2 and abs(steps).max(initial=0) == 1 and abs(steps.mean()) > 0.95

    def is_number(self, word: int) -> bool:
        """A count moves by small steps, and a set of bits by steps of every size, a bit or two."""
        span, steps = self.span(word), np.abs(np.subtract(*self._changes(word)))
        if span > _WIDEST_NUMBER or not steps.any():
            return span < MAX_VALUES
        if np.quantile(steps[steps > 0], 0.9) <= max(24, span / 8):
            return True
        return span < MAX_VALUES and self._flips(word)[steps > 0].mean() > 2

    def is_hash(self, word: int) -> bool:
        """Whenever it changes, so do half of its bits."""
        used = used_bits(self._states[:, word]).bit_count()
        flips = [self._flips(word, plies) for plies in (1, 2)]
        is_wild = all(each.any() and each[each > 0].mean() > 0.4 * used for each in flips)
        return is_wild and self.span(word) >= _WIDEST_NUMBER // 2

    def follows_the_mover(self, word: int) -> bool:
        """As when a state keeps the mover's pieces first. A word of two values only names it."""
        varies = len(np.unique(self._states[:, word])) > 2
        return varies and self._flips(word, 2).sum() < self._flips(word).sum() / 2

    def symbols(self) -> dict[int, Field]:
        """With no board, words that share a few small values are probably its cells."""
        words = range(self._sample.game.position_words)
        small = [at for at in words if self.span(at) < _MOST_SYMBOLS and not self.is_clock(at)]
        ranges = Counter((self.lows[at], self.highs[at]) for at in small if self.span(at))
        ((usual_low, usual_high), alike), *_ = [*ranges.most_common(1), ((0, 0), 0)]
        found = {}
        for word in small:
            low, high = min(usual_low, self.lows[word]), max(usual_high, self.highs[word])
            if alike >= 4 and high - low < _MOST_SYMBOLS:
                found[word] = Field("symbol", word, 0, low, high - low + 1, 0)
        return found

    def number(self, word: int, low: int, high: int, most: int) -> list[Field]:
        """One field of up to `most` values, or else a coarse one and the bits below it.

        Good play goes further than the sample's, so there is room at both ends.
        """
        span = high - low
        if self.is_clock(word):
            low, high = max(low - span // 2, min(low, 0)), high + self._clock_room(span)
            shift = max(1, ((high - low) // min(most, _CLOCK_VALUES)).bit_length())
            parities = self._states[:, word] + self._sample.slots[:, -1] & 1
            bits: Sequence[int] = range(int(np.ptp(parities)))  # unless the mover tells it
        else:
            room = max(span // 2, 2)
            room = min(room, (most - 1 - span) // 2) if span < most else room
            low, high = low - (room if low < 0 else min(room, low)), high + room
            shift = 0 if span < most else ((high - low) // min(most, COARSE_VALUES)).bit_length()
            bits = range(shift)
        coarse = Field("number", word, shift, low, (high - low >> shift) + 1, 0)
        return [coarse, *(Field("bit", word, bit, low, 2, 0) for bit in bits)]

    def _clock_room(self, span: int) -> int:
        return max(0, min(span, self._sample.game.spec.max_plies - span))


def used_bits(column: np.ndarray) -> int:
    """Those that vary."""
    return int(np.bitwise_or.reduce(column ^ column[0]).view(np.uint64))
