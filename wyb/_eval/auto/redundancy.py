"""Which words say nothing that the model does not see already."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wyb._base.errors import WybError
from wyb._eval.auto.fields import Behaviour, used_bits
from wyb._eval.auto.sample_games import Sample

_MOST_STILL = 16  # words that never changed in the sample. More are padding, or a table
_MOST_PACKED = 8  # words that a board's text restores. More are a cache
_PROBES, _TEXTS = 48, 8


class Redundancy:
    def __init__(self, sample: Sample, behaviour: Behaviour) -> None:
        self._sample, words = sample, range(sample.game.position_words)
        board = sample.game.spec.board()
        if board and board.content_at is None:
            words = words[sample.layout.cells :]
        self.restored = _restored_from_text(sample) if board else set()
        """The words that follow from the others, since `parse_board` works them out."""
        packed = {at for at in self.restored if at in words and not behaviour.is_number(at)}
        self._rows = [np.flatnonzero(sample.slots[:, -1] == side) for side in (0, 1)]

        self.words = dict.fromkeys(_still_words(sample, behaviour, words), 0)
        """All the rest, each with the bits of it that copy a cell or the mover."""
        for word in filter(behaviour.span, words):
            column = sample.states[:, word].copy()
            if not (
                (word in packed and len(packed) > _MOST_PACKED)
                or (board and self._is_the_first_move(column))
                or behaviour.is_hash(word)
                or (copies := self._copies(column)) == used_bits(column)
            ):
                self.words[word] = copies

    def _is_the_first_move(self, column: np.ndarray) -> bool:
        """As a pie rule keeps it, for one ply."""
        plies, cells = self._sample.plies, self._sample.slots[:, :-1]
        firsts = np.flatnonzero(plies == 1)
        is_on_the_board = (cells[firsts] != cells[firsts - 1]).any(axis=1).all()
        return bool(is_on_the_board and (column[plies != 1] == column[0]).all())

    def _copies(self, column: np.ndarray) -> int:
        used = used_bits(column)
        return sum(
            1 << bit
            for bit in range(used.bit_length())
            if used >> bit & 1
            and all(self._is_copy(column[at] >> bit & 1, at) for at in self._rows)
        )

    def _is_copy(self, bits: np.ndarray, rows: np.ndarray) -> bool:
        """Whether one cell decides them. Wherever they differ, so must that cell."""
        slots, on, off = self._sample.slots, rows[bits == 1], rows[bits == 0]
        if not (len(on) and len(off)):
            return True
        some, others = (each[np.arange(_PROBES) * len(each) // _PROBES] for each in (on, off))
        return any(
            not np.bincount(slots[on, cell], minlength=256)[slots[off, cell]].any()
            for cell in np.flatnonzero((slots[some] != slots[others]).all(axis=0))
        )


def _still_words(sample: Sample, behaviour: Behaviour, words: range) -> list[int]:
    """A rare rule may yet change them. One that changes only as a game ends is its result."""
    lasts = np.array([line.last for line in sample.lines])
    still = [at for at in words if not behaviour.span(at)]
    still = [at for at in still if (lasts[:, at] == behaviour.lows[at]).all()]
    zeros = [at for at in still if behaviour.lows[at] == 0]
    return next(each for each in (still, zeros, []) if len(each) <= _MOST_STILL)


class _Recording(Sequence[int]):
    def __init__(self, state: list[int], read: set[int]) -> None:
        self._state, self._read = state, read

    def __len__(self) -> int:
        return len(self._state)

    def __getitem__(self, index: Any) -> Any:
        places = range(len(self))[index]
        self._read.update(places if isinstance(places, range) else [places])
        return self._state[index]


def _restored_from_text(sample: Sample) -> set[int]:
    game, needed = sample.game, set[int]()
    if not (game.spec.format_board and game.spec.parse_board):
        return set()
    for line in sample.lines[:_TEXTS]:
        state = line.states[-1]
        try:
            text = game.call(game.spec.format_board, _Recording(state.tolist(), needed))
            needed.update(np.flatnonzero(game.parse(text).words() != state).tolist())
        except (WybError, TypeError, ValueError):  # `check-game` explains any that is a fault
            return set()
    return set(range(game.state_size)) - needed
