"""Stand-ins for a state, a move buffer and `Features` that object to misuse where it happens."""

import linecache
import math
import numbers
import re
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np

from wyb._rules.spec import SMALLEST_WORD
from wyb._rules.usercode.breach import Fault

_LARGEST = 2**64 - 1


def check_word(value: Any, verb: str) -> int:
    """`verb` says what the function did with it, such as "stored"."""
    if not hasattr(value, "__index__"):
        raise Fault(
            f"{verb} {value!r:.40}, which is not a whole number",
            "use only whole numbers here, in one flat list; divide with //",
        )
    if not SMALLEST_WORD <= int(value) <= _LARGEST:
        raise Fault(
            f"{verb} a number of {int(value).bit_length()} bits, and a word holds 64",
            "mask it with & (2**64 - 1), or spread it over more words",
        )
    return int(value)


def check_finite(value: Any, verb: str) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise Fault(f"{verb} {value!r:.40}", "give a finite number in every position")
    return float(value)


class WatchedWords(list):
    """A list of fixed length. Python would let a negative index wrap round without a word."""

    WATCHED = True

    def __init__(self, words: Iterable[int], name: str, writable: bool) -> None:
        super().__init__(words)
        self._name, self._writable = name, writable

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice and not 0 <= index < len(self):
            self._refuse_index(index)
        return list.__getitem__(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self._writable:
            raise Fault(
                "changed the state, which only play may do",
                "keep what you need in local variables, or work on state.copy()",
            )
        if type(index) is slice:
            value = [check_word(word, "stored") for word in value]
            if len(value) != len(self[index]):
                self._refuse_resizing()
        else:
            if not 0 <= index < len(self):
                self._refuse_index(index)
            if type(value) is not int or not SMALLEST_WORD <= value <= _LARGEST:
                value = check_word(value, "stored")
        list.__setitem__(self, index, value)

    def __copy__(self) -> list[int]:
        return self.copy()

    def __deepcopy__(self, memo: object) -> list[int]:
        return self.copy()

    def _refuse_index(self, index: int) -> None:
        """A `[-1]` that the author has spelled out is meant, and passes."""
        user = sys._getframe(2)
        source = linecache.getline(user.f_code.co_filename, user.f_lineno)
        if -len(self) <= index < 0 and re.search(rf"\[\s*{index}\s*\]", source):
            return
        remedy = "test that the row and the column are on the board before you use them"
        if self._name == "moves":
            remedy = "raise MAX_MOVES to the most moves that any position can have"
        raise Fault(f"used {self._name}[{index}], outside 0 to {len(self) - 1}", remedy)

    def _refuse_resizing(self, *arguments: Any) -> NoReturn:
        remedy = "a state keeps the length that start gives it"
        if self._name == "moves":
            remedy = "write moves[count] = move, add 1 to count, and return count at the end"
        raise Fault(f"changed the length of {self._name}", remedy)

    append = extend = insert = pop = remove = clear = _refuse_resizing
    __delitem__ = __iadd__ = __imul__ = _refuse_resizing


class ArrayWords(list):
    """In a file that imports NumPy, a feature's slice of the state also has an array's methods."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return ArrayWords(found) if type(index) is slice else found

    def __getattr__(self, name: str) -> Any:
        return getattr(np.array(self.copy()), name)


class WatchedPairs:
    """Collects a feature set's pairs, as a sparse vector."""

    def __init__(self, size: int, max_pairs: int) -> None:
        self.vector: dict[int, float] = {}
        self._size, self._room = size, max_pairs

    def add(self, index: int, value: float) -> None:
        if not 0 <= check_word(index, "added the index") < self._size:
            raise Fault(
                f"added the index {index}, outside 0 to {self._size - 1}",
                "give the FeatureSet a name, or a place in a table, for every index",
            )
        if self._room == 0:
            raise Fault(
                "added more pairs than its FeatureSet allows",
                "set max_pairs to the most calls of add that any position makes",
            )
        self._room -= 1
        self.vector[index] = self.vector.get(index, 0.0) + check_finite(value, "added")
