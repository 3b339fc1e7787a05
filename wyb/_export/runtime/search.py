"""What the search is built on, in plain Python: each name here replaces the search's own.

They are its memory, its calls to the game, and the loops that Python has built in.
"""

from __future__ import annotations

from array import array
from time import process_time
from types import SimpleNamespace
from typing import Any

from wyb._compiler.digests import fold
from wyb._compiler.shapes import signed
from wyb._rules import inlined, mixing
from wyb._search import conventions

_WORD = 2**64 - 1


class Record:
    """For a `Struct`."""

    __slots__: tuple[str, ...] = ()

    def __init__(self, **values: Any) -> None:
        for name in self.__slots__:
            setattr(self, name, values.get(name, 0))


class Slots(dict):
    """Looking a move's slot up is quicker than working it out."""

    def __missing__(self, move: int) -> int:
        if len(self) > 4 * conventions.SLOTS:
            self.clear()
        return self.setdefault(move, conventions.slot_of(move))


def nothing(
    first: Any = 0, second: Any = 0, third: Any = 0, fourth: Any = 0, last: Any = 0
) -> None:
    pass


def words(size: int) -> list[int]:
    return [0] * size


def rows(count: int, *sizes: int) -> list[list[list[int]]]:
    return [[[0] * size for _ in range(count)] for size in sizes]


def shared_words(count: int) -> tuple[Any, Any]:
    """An array's size is fixed, and the garbage collector has nothing to walk in it."""
    tags = array("Q", [0]) * count
    return tags, memoryview(tags).cast("B").cast("d")


def pack(game: Any, source: list[int], state: list[int]) -> None:
    state[:] = source


def ask(game: Any, call: Any, state: list[int], number: int, out: Any) -> Any:
    return call(state, number, out)


def as_call(name: str, function: Any) -> Any:
    """One of the game's functions, as `ask` takes it."""

    def play(state: list[int], move: int, child: list[int]) -> None:
        child.clear()
        child.extend(state)
        function(child, move)

    if name == "play":
        return play
    if name.endswith("_moves"):
        return lambda state, number, out: function(state, out)
    if name in ("move_score", "heuristic"):
        return lambda state, number, out: function(state, number)
    return lambda state, number, out: function(state)


def scramble(word: int) -> int:
    """Only a hash's low 64 bits count, and no step lets the others into them."""
    return mixing.scramble(word & _WORD) & _WORD


def key_of_words(state: list[int], count: int, salt: int) -> int:
    for place in range(count):
        salt = mixing.absorb(salt, state[place]) & _WORD
    return scramble(salt)


def key_of_bytes(state: list[int], count: int, salt: int) -> int:
    try:
        lows = array("b", state[:count]).tobytes()
    except OverflowError:
        lows = bytes([word & 255 for word in state[:count]])
        for place, word in enumerate(state[:count]):
            if not -128 <= word < 128:
                salt += fold(
                    signed(word + 128 & _WORD) >> 8, inlined.SPREAD * (2 * place + 1) & _WORD
                )
    for first in range(0, count, 8):
        eight = int.from_bytes(lows[first : first + 8].rjust(8, b"\0"), "little")
        salt += fold(eight ^ inlined.SPREAD * (first // 4 + 1), inlined.MIXER)
    return scramble(salt)


def sort_keys(keys: list[int], count: int, ordered: list[int]) -> None:
    ordered[:count] = sorted(keys[:count], reverse=True)


def place_in(moves: list[int], count: int, move: int) -> int:
    return [*moves[:count], move].index(move)


def stand_ins(game: SimpleNamespace) -> dict[str, Any]:
    """`game` is for `GAME`."""
    slots = Slots()
    return {
        "GAME": game,
        "rules": inlined,
        "_key": key_of_bytes if game.is_narrowed else key_of_words,
        "_NO_HISTORY": SimpleNamespace(),
        "_LONGEST_POLL": 32,  # well under a millisecond
        "evaluate": lambda evaluator, state, side: evaluator(side, tuple(state)),
        "slot_of": lambda move: slots[move],
        "read_clock": lambda clock: process_time(),
        "highest_key": lambda keys, count: max(keys[:count]),
        "_occurrences": lambda keys, first, end, key: keys[first:end].count(key),
        **dict.fromkeys(("floats", "scratch"), words),
        **dict.fromkeys(("prefetch", "check_stop", "log_node", "_find_leaf"), nothing),
        **{each.__name__: each for each in (words, rows, shared_words, pack, ask)},
        **{each.__name__: each for each in (scramble, sort_keys, place_in)},
    }
