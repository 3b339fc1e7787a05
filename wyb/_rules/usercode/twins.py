"""A user's function beside its machine code, so that Python can ask both the same question."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wyb._native.compiler import plain_kernel
from wyb._native.memory import call_for_int, words
from wyb._rules.game import Game
from wyb._rules.pairs import new_pairs, summed
from wyb._rules.position import Position
from wyb._rules.spec import MAX_CELLS
from wyb._rules.usercode.inspector import Function, Inspector
from wyb.kernel import ONGOING, FeatureSet

RANDOM_BITS = 0x2545F491
_MOST_MOVES = 4


def _call(address: int, first: int, second: int, third: int) -> int:
    """Every argument and result is one word, and a kernel that takes two ignores the third."""
    return call_for_int(address, first, second, third)


@dataclass
class Twin(ABC):
    """A question is a state and a number: a move, a side, or 0 if the function takes neither."""

    game: Game
    name: str
    function: Function
    address: int = 0

    @property
    def label(self) -> str:
        return self.name

    def numbers(self, position: Position) -> Sequence[int]:
        """Some that the engine might give with this position."""
        if self.name not in ("side_to_move", "outcome") and position.outcome != ONGOING:
            return []
        if self.name in ("play", "move_score"):
            moves = position.moves()
            return moves[:: math.ceil(len(moves) / _MOST_MOVES)]
        return [RANDOM_BITS if self.name == "random_move" else 0]

    @abstractmethod
    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any: ...

    @abstractmethod
    def compiled(self, state: np.ndarray, number: int) -> Any: ...

    def _run(self, first: int, second: int, third: int = 0) -> int:
        return plain_kernel(_call, "the guards")(self.address, first, second, third)

    def _value(self, state: np.ndarray, side: int) -> float:
        bits = self._run(state.ctypes.data, len(state), side)
        return float(np.int64(bits).view(np.float64))


class Question(Twin):
    @property
    def takes_a_number(self) -> bool:
        return self.name in ("move_score", "random_move")

    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        return inspector.ask(self.name, self.function, state, *[number] * self.takes_a_number)

    def compiled(self, state: np.ndarray, number: int) -> Any:
        if self.name == "clock_share":
            return self._value(state, number)
        return self._run(state.ctypes.data, number)


class MoveList(Twin):
    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        return inspector.moves(self.name, self.function, state, self.game.spec.max_moves)

    def compiled(self, state: np.ndarray, number: int) -> Any:
        moves = words(self.game.spec.max_moves)
        return moves[: self._run(state.ctypes.data, moves.ctypes.data)].tolist()


class Play(Twin):
    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        return dict(enumerate(inspector.change(self.name, self.function, state, number)))

    def compiled(self, state: np.ndarray, number: int) -> Any:
        self._run(state.ctypes.data, number)
        return dict(enumerate(state.tolist()))


class Cells(Twin):
    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        board = self.game.spec.board()
        assert board is not None
        return dict(enumerate(inspector.cells(board, self.function, state)))

    def compiled(self, state: np.ndarray, number: int) -> Any:
        contents = np.zeros(MAX_CELLS, np.uint8)
        self._run(state.ctypes.data, contents.ctypes.data)
        return {cell: int(contents[cell]) for cell in np.flatnonzero(contents).tolist()}


class Feature(Twin):
    @property
    def label(self) -> str:
        return f"the feature {self.name!r}"

    def numbers(self, position: Position) -> Sequence[int]:
        return 0, 1

    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        return inspector.value(self.name, self.function, state, number)

    def compiled(self, state: np.ndarray, number: int) -> Any:
        return self._value(state, number)


class WholeSet(Feature):
    @property
    def label(self) -> str:
        return f"the feature set {self.name!r}"

    @property
    def _features(self) -> FeatureSet:
        return self.game.spec.feature_sets()[self.name]

    def uncompiled(self, inspector: Inspector, state: Sequence[int], number: int) -> Any:
        return inspector.pairs(self._features, state, number)

    def compiled(self, state: np.ndarray, number: int) -> Any:
        out = new_pairs(self._features)
        self._run(out.address, state.ctypes.data, number)
        return summed(out)
