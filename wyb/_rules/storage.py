"""How a user's state is laid out as words: from its annotations, and from what play shows."""

import copy
import dataclasses
import random
import typing
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import EnumType
from functools import partial
from itertools import accumulate, chain
from types import NoneType, UnionType
from typing import Any, NamedTuple

from wyb._base.errors import UserCodeError
from wyb._compiler.cache import remembered
from wyb._compiler.fingerprints import fingerprint
from wyb._compiler.inference import shape_of, width_for
from wyb._compiler.shapes import (
    Fields,
    Misfit,
    Row,
    Shape,
    Whole,
    field_names,
    is_immutable,
    step_to,
)
from wyb._rules.form import returns_moves
from wyb._rules.random_play import random_line
from wyb.kernel import ONGOING

_MOST_GAMES, _MOST_PLIES = 24, 1000
_FLAT_WORK, _WORK = 25_000, 80_000  # words and moves, summed over the plies
_BARE = {int: 0, bool: False, float: 0.0, str: "", NoneType: None, None: None}
STATES = "make the state a @dataclass that is not frozen, or a list"
FIELDS = (
    "a field may hold whole numbers, booleans, enum members, short strings, None, tuples of those, "
    "and lists that keep their lengths. Its annotation, such as `int | None`, must name each kind"
)


class Storage(NamedTuple):
    shape: Shape
    width: int  # the fewest bytes that have held every word
    are_moves_numbers: bool

    @property
    def is_flat(self) -> bool:
        return isinstance(self.shape, Row) and isinstance(self.shape.item, Whole)

    def name_of(self, word: int) -> str:
        """What the game's author calls it, such as `state.players[1].score`."""
        shape, name = self.shape, "state"
        while isinstance(shape, Row | Fields):
            if isinstance(shape, Row):
                place, word = divmod(word, shape.item.size)
                shape, name = shape.item, f"{name}[{place}]"
            else:
                starts = [*accumulate((each.size for each in shape.items), initial=0)]
                word -= starts[place := bisect(starts, word) - 1]
                shape, name = shape.items[place], name + step_to(shape.cls, place)
        return name


def flat_storage(size: int) -> Storage:
    return Storage(Row(list, Whole(), size), 8, True)


def storage_of(
    rules: Mapping[str, Any], start: Callable[[int], Any], room: int, call: Any, label: str
) -> Storage:
    """`call` runs a function of the user's, and raises if it fails."""
    first = call(start, 0)
    if not _is_flat(first) and is_immutable(type(first)):
        raise UserCodeError(f"{label}: play cannot change a frozen state.\n  Remedy: {STATES}.")
    if _is_flat(first) or not (dataclasses.is_dataclass(first) or isinstance(first, list)):
        size = len(first) if _is_flat(first) else 0  # the inspector explains what is wrong
        subject = [rules.get(name) for name in ("start", "outcome", "generate_moves", "play")]
        name = f"{fingerprint(subject, list(first) if size else None)}.storage"
        return remembered(name, lambda: _flat(*_played(rules, start, room, call, _FLAT_WORK), size))
    try:
        shape_of([first], is_constant=False)
        states, are_numbers = _played(rules, start, room, call, _WORK)
        shape = shape_of([first, *states, *_variants(first, type(first))], is_constant=False)
        words: list[int] = []
        for state in [first, *states]:
            shape.encode(state, words)
    except Misfit as misfit:
        raise UserCodeError(f"{label}: {misfit}.\n  Remedy: {FIELDS}.") from None
    return Storage(shape, width_for(min(words, default=0), max(words, default=0)), are_numbers)


def _is_flat(state: Any) -> bool:
    is_sequence = hasattr(state, "__len__") and not isinstance(state, str | dict | set)
    return is_sequence and all(hasattr(each, "__index__") for each in state)


def _flat(states: list[Any], are_numbers: bool, size: int) -> Storage:
    rows = [[*map(int, each)] for each in states if _is_flat(each) and len(each) == size]
    with suppress(Misfit):
        if rows and size:
            lowest, highest = min(map(min, rows)), max(map(max, rows))
            return Storage(
                shape_of(rows, False), width_for(lowest, min(highest, 2**62)), are_numbers
            )
    return flat_storage(size)._replace(are_moves_numbers=are_numbers)


def _played(
    rules: Mapping[str, Any], start: Callable[[int], Any], room: int, call: Any, work: int
) -> tuple[list[Any], bool]:
    """The states of some random games, and whether every move was a plain number."""
    rng, generate = random.Random(0), rules["generate_moves"]
    states: list[Any] = []
    kinds: set[type] = {int}

    def moves_of(state: Any) -> list[Any]:
        if rules["outcome"](look := clone(state)) != ONGOING:
            return []
        if returns_moves(generate):
            moves = list(generate(look))
        else:
            moves = (moves := [0] * room)[: generate(look, moves)]
        kinds.update(type(x) if type(x) is not int or x >= 0 else str for x in moves)
        return moves

    def after(state: Any, move: Any) -> Any:
        call(rules["play"], child := clone(state), move)
        return child

    with suppress(UserCodeError):  # the same fault is met again, where it can be explained
        for seed in range(_MOST_GAMES):
            first = call(start, seed)
            first = list(first) if _is_flat(first) else first
            clone, size = (list, len(first)) if _is_flat(first) else (copy.deepcopy, 100)
            for step in random_line(first, rng, _MOST_PLIES, partial(call, moves_of), after):
                states.append(step.position)
                work -= step.choices and size + step.choices
                if work < 0:
                    break
            if work < 0:
                break
    return states, kinds == {int} or not returns_moves(generate)


def _variants(value: Any, annotation: Any) -> Iterator[Any]:
    """Copies of a value, which between them hold each kind that the annotation allows."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, UnionType):
        yield from chain.from_iterable(_variants(value, each) for each in parts)
    elif origin is typing.Literal:
        yield from parts
    elif origin is list or (origin is tuple and ... in parts):
        if isinstance(value, origin) and value:
            yield from (origin([each, *value[1:]]) for each in _variants(value[0], parts[0]))
    elif origin is tuple:
        yield from _with_parts(value if type(value) is tuple else None, parts, tuple)
    elif isinstance(annotation, type) and (names := field_names(annotation)):
        with suppress(NameError, TypeError):
            hints = typing.get_type_hints(annotation)
            own = [getattr(value, x) for x in names] if type(value) is annotation else None
            yield from _with_parts(
                own, [*map(hints.get, names, [Any] * len(names))], Fields(annotation, ()).made
            )
    elif isinstance(annotation, EnumType):
        yield from list(annotation)[:1]
    elif isinstance(annotation, type | NoneType) and annotation in _BARE:
        yield _BARE[annotation]


def _with_parts(own: Any, annotations: Any, make: Callable[[Any], Any]) -> Iterator[Any]:
    if own is None or len(own) != len(annotations):
        options = [list(_variants(None, each)) for each in annotations]
        if not all(options):
            return
        own = [each[0] for each in options]
    for at, annotation in enumerate(annotations):
        for part in _variants(own[at], annotation):
            yield make([*own[:at], part, *own[at + 1 :]])
