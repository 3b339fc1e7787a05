"""For games in ordinary Python, whose states an export turns into words and back at each call."""

from __future__ import annotations

from enum import Enum
from functools import lru_cache
from typing import Any, Callable, Mapping, Sequence

from wyb._compiler.shapes import Fields, Row, Shape, parts_of
from wyb._rules.form import Form

_REMEMBERED = 1 << 12


class RememberedRow(Shape):
    """A row of values that cannot change. A move leaves most rows as they were."""

    def __init__(self, row: Row) -> None:
        def encoded(*items: Any) -> list[int]:
            words: list[int] = []
            row.encode(list(items), words)
            return words

        self.row, self.cls, self.size = row, row.cls, row.size
        self._encoded = lru_cache(_REMEMBERED, typed=True)(encoded)
        self._decoded = lru_cache(_REMEMBERED)(lambda *words: row.decode(words, 0))

    def __reduce__(self) -> Any:
        return RememberedRow, (self.row,)

    def encode(self, value: Any, words: list[int]) -> None:
        words += self._encoded(*value)

    def decode(self, words: Sequence[int], at: int) -> Any:
        return self._decoded(*words[at : at + self.size]).copy()


class QuickForm(Form):
    def __init__(self, shape: Shape | None, listing: Any) -> None:
        super().__init__(shape, listing)
        self._numbers: dict[tuple[Any, str], int] = {}

    def number(self, move: Any) -> int:
        """Named tuples of two classes may be equal, and still be two moves."""
        key = move, repr(move)
        number = self._numbers.get(key)
        if number is None or number not in self._known:
            if len(self._numbers) > 8 * _REMEMBERED:
                self._numbers, self._known = {}, {}
            number = self._numbers[key] = super().number(move)
        return number


def remembering(question: Any) -> Callable[[list[int]], int]:
    """For what the search asks of one state several times."""
    answer = lru_cache(256)(question)
    return lambda state: answer(tuple(state))


def contents_of(state: Any, content_at: Callable[[Any, int], int], cells: int) -> list[int]:
    return [content_at(state, cell) for cell in range(cells)]


def adopted(value: Any, classes: Mapping[str, Any]) -> Any:
    """A copy that is made of these classes, in place of the caller's own of the same names."""
    kind = classes.get(type(value).__name__)
    if isinstance(value, Enum):
        return classes[type(value).__name__][value.name]
    if kind:
        return Fields(kind, ()).made([adopted(each, classes) for each in parts_of(value)])
    if isinstance(value, (list, tuple)):
        return type(value)(adopted(each, classes) for each in value)
    return value
