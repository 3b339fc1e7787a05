"""Which of a state's words are worth reading, judged by how they behave in random games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wyb._eval.auto.layout import Field
from wyb._eval.auto.symmetries import Symmetry
from wyb._rules.game import Game

_MOST_SYMBOLS = 16
_WIDEST_NUMBER = 4096
_NUMBER_VALUES, _CLOCK_VALUES = 32, 128
_MOST_BESIDE_A_BOARD = 48
_MOST_INPUTS = 4096


class Behaviour:
    """Of each word that belongs to the position."""

    def __init__(self, game: Game, games: Sequence[np.ndarray]) -> None:
        self._game = game
        lines = [each[:, : game.position_words] for each in games]
        states = np.concatenate(lines)
        self.lows, self.highs = states.min(axis=0).tolist(), states.max(axis=0).tolist()
        self._used_bits = np.bitwise_or.reduce(states ^ states[0]).view(np.uint64)
        self._before, self._after = (
            np.concatenate([line[part] for line in lines]) for part in (np.s_[:-1], np.s_[1:])
        )
        self._bits_in_one = _mean_bits(self._before ^ self._after)
        self._bits_in_two = _mean_bits(np.concatenate([line[2:] ^ line[:-2] for line in lines]))

    def span(self, word: int) -> int:
        return self.highs[word] - self.lows[word]

    def is_clock(self, word: int) -> bool:
        steps = self._after[:, word] - self._before[:, word]
        return self.span(word) > 2 and abs(steps.mean()) > 0.95 and np.abs(steps).max() == 1

    def is_number(self, word: int) -> bool:
        """A count moves by small steps, and a set of bits by steps of every size."""
        if not 0 < self.span(word) <= _WIDEST_NUMBER:
            return False
        steps = np.abs(self._after[:, word] - self._before[:, word])
        usual = np.quantile(steps[steps > 0], 0.9) if steps.any() else 0
        return bool(usual <= max(24, self.span(word) / 8))

    def is_hash(self, word: int) -> bool:
        used = int(self._used_bits[word]).bit_count()
        return used >= 16 and min(self._bits_in_one[word], self._bits_in_two[word]) > 0.4 * used

    def follows_the_mover(self, word: int) -> bool:
        """As when a state keeps the mover's pieces first. A word of two values only names it."""
        varies = len(np.unique(self._before[:, word])) > 2
        return varies and self._bits_in_two[word] < self._bits_in_one[word] / 2

    def number(self, *words: int) -> Field:
        """Good play goes further than random play, so there is room at both ends."""
        low, high = min(self.lows[at] for at in words), max(self.highs[at] for at in words)
        span, clock = high - low, self.is_clock(words[0])
        low = max(low - span // 2, min(low, 0))
        high += min(span, self._game.spec.max_plies - span) if clock else span // 2
        shift = max(
            int(clock), ((high - low) // (_CLOCK_VALUES if clock else _NUMBER_VALUES)).bit_length()
        )
        return Field("number", words[0], shift, low, (high - low >> shift) + 1, 0)

    def bits(self, word: int) -> list[Field]:
        highest = int(self._used_bits[word]).bit_length()
        return [Field("bit", word, bit, 0, 2, 0) for bit in range(highest)]


def whole_state(behaviour: Behaviour) -> tuple[Field, ...]:
    """With no board, words that share a few small values are probably its cells."""
    words = range(len(behaviour.lows))
    small = [
        at for at in words if behaviour.span(at) < _MOST_SYMBOLS and not behaviour.is_clock(at)
    ]
    ranges = Counter(
        (behaviour.lows[at], behaviour.highs[at]) for at in small if behaviour.span(at)
    )
    ((usual_low, usual_high), alike), *_ = [*ranges.most_common(1), ((0, 0), 0)]
    fields: list[Field] = []
    for word in words:
        low, high = min(usual_low, behaviour.lows[word]), max(usual_high, behaviour.highs[word])
        if word in small and alike >= 4 and high - low < _MOST_SYMBOLS:
            fields.append(Field("symbol", word, 0, low, high - low + 1, 0))
        elif behaviour.is_number(word):
            fields.append(behaviour.number(word))
        elif not behaviour.is_hash(word):
            fields += behaviour.bits(word)
    room = np.searchsorted(np.cumsum([each.values for each in fields]), _MOST_INPUTS, "right")
    return tuple(replace(each, partner=at) for at, each in enumerate(fields[:room]))


def beside_a_board(
    behaviour: Behaviour,
    board_words: set[int],
    symmetries: Sequence[Symmetry],
    flip: Symmetry | None,
) -> tuple[Field, ...]:
    """The counts that no symmetry changes, and that the other side has too."""
    counts = [
        word
        for word in range(len(behaviour.lows))
        if (word not in board_words or behaviour.is_clock(word))
        and all((each.states[:, word] == each.images[:, word]).all() for each in symmetries)
        and behaviour.is_number(word)
    ]
    partners: dict[int, int] = {}
    for word in counts:
        free = [other for other in [word, *counts] if other not in partners]
        matches = [other for other in free if not flip or _stands_for(flip, word, other)]
        if matches and word not in partners and len(partners) < _MOST_BESIDE_A_BOARD:
            partners |= {word: matches[0], matches[0]: word}
    order = sorted(partners)
    return tuple(
        replace(
            behaviour.number(*sorted({at, partners[at]})),
            word=at,
            partner=order.index(partners[at]),
        )
        for at in order
    )


def _stands_for(flip: Symmetry, word: int, other: int) -> bool:
    """A shadow's clock may be a ply ahead."""
    gaps = flip.images[:, other] - flip.states[:, word]
    return bool((gaps == gaps[0]).all() and abs(gaps[0]) <= (word == other))


def _mean_bits(differences: np.ndarray) -> np.ndarray:
    return np.bitwise_count(differences.view(np.uint64)).sum(axis=0) / max(len(differences), 1)
