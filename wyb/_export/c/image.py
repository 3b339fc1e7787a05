"""Structs and all that they point to, as one block of memory that an export fills as it starts.

It is a sum of *layers*. In one with *maps*, places that a map connects hold one number, which is
stored once. That is how weights that symmetry has copied cost nothing.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Struct, Words
from wyb._compiler.primitives import advance, in_c
from wyb._export.c.coder import Coder, begin, heading, read_run

_ADDRESS, _FRACTION = 0, 9  # kinds of place, beside whole numbers of 1 to 8 bytes
_FRACTION_UNIT = 2.0**-40  # as in host.h
_LINE = 64  # bytes


class Map(NamedTuple):
    """Places count through blocks, and within one as digits do, each adding its own amount."""

    targets: np.ndarray
    blocks: Sequence[Sequence[int]]  # each one's bases, the quickest digit first


class Layer(NamedTuple):
    numbers: np.ndarray  # the maps hold in each row of them
    maps: Sequence[Map] = ()
    start: int = 0  # in an array of floats
    copies: int = 1  # of a single row


class Image:
    def __init__(self, root: Struct, extra: Iterable[np.ndarray] = ()) -> None:
        """The root comes first."""
        self._structs, self._arrays = [root], list[np.ndarray]()
        self._places, self.size = {_key(root): 0}, 8 * len(root.fields)
        for struct in self._structs:  # which grows
            for target in _targets(struct).values():
                if isinstance(target, Struct):
                    self._place(target, self._structs, 8 * len(target.fields))
        arrays = (each for struct in self._structs for each in _targets(struct).values())
        for array in (each for each in [*arrays, *extra] if isinstance(each, np.ndarray)):
            self.size += -self.size % _LINE
            self._place(array, self._arrays, array.nbytes)

    def _place(self, target: Any, kept: list[Any], size: int) -> None:
        if _key(target) not in self._places:
            self._places[_key(target)], self.size = self.size, self.size + size
            kept.append(target)

    def place_of(self, target: Struct | np.ndarray) -> int:
        return self._places[_key(target)]

    def message(self, known: Mapping[int, Sequence[Layer]]) -> tuple[list[Any], int]:
        """For `unpack`, and the most numbers in any part of it.

        `known` has layers that come near to an array, by its `id`. What they leave is added.
        """
        parts, most = list[Any](), 0
        for place, kind, layer in self._layers(known):
            if layer.numbers.any():
                period, maps = layer.numbers.shape[-1], [*map(_runs, layer.maps)]
                stored = layer.numbers[..., _leaders(layer) == np.arange(period)].ravel()
                parts += [period, place, kind, layer.copies, len(maps), *chain(*maps), stored]
                most = max(most, period, len(stored), *(sum(map(len, each)) for each in maps))
        return [*parts, 0], most

    def _layers(self, known: Mapping[int, Sequence[Layer]]) -> Iterator[tuple[int, int, Layer]]:
        fields = [self._field(each, name) for each in self._structs for name in each.fields]
        addresses, numbers = np.array(fields, np.int64).T
        yield 0, _ADDRESS, Layer(addresses)
        for is_huge in (False, True):  # a float's bits would spoil the others' differences
            yield 0, 8, Layer(numbers * ((np.abs(numbers) > 2**40) == is_huge))
        for array in self._arrays:
            place, width, layers = self.place_of(array), array.itemsize, known.get(id(array), ())
            if array.dtype == np.float64:  # each layer is then a part of it
                for numbers, _, start, _ in layers or [Layer(array.ravel())]:
                    yield place + 8 * start, *_of_floats(numbers)
            elif array.any():
                rest = array.astype(np.int64).ravel()
                for layer in layers:
                    layer = layer._replace(numbers=layer.numbers[..., _leaders(layer)])
                    rest -= np.tile(layer.numbers.ravel(), layer.copies)
                    yield place, width, layer
                yield place, width, Layer(np.maximum(rest, 1 - 2**63))
                yield place, width, Layer(-1 * (rest == -(2**63)))

    def _field(self, struct: Struct, name: str) -> tuple[int, Any]:
        """A place that it points to, and its bits if it is a number."""
        if (target := _targets(struct).get(name)) is not None:
            return self.place_of(target), 0
        number = getattr(struct, name) if struct.fields[name] in (int, bool, float) else 0
        return 0, np.float64(number + 0.0).view(np.int64) if isinstance(number, float) else number


def _targets(struct: Struct) -> dict[str, Any]:
    return {name: vars(struct)[name] for name in struct.fields if name in vars(struct)}


def _key(target: Any) -> tuple[int, int]:
    """Two arrays may be views of one memory."""
    return (target.address, -1) if isinstance(target, Struct) else (target.ctypes.data, target.size)


def _of_floats(numbers: np.ndarray) -> tuple[int, Layer]:
    steps = numbers / _FRACTION_UNIT
    if (steps == np.rint(steps)).all() and (np.abs(steps) < 2**53).all():
        return _FRACTION, Layer(steps.astype(np.int64))
    return 8, Layer((numbers + 0.0).view(np.int64))


def _runs(each: Map) -> list[np.ndarray]:
    """Where each block's first place goes, where its pattern begins, and the patterns.

    A pattern has each digit's base and amounts, and then a 0. Few of them differ.
    """
    origins, starts, patterns, first = [], [], dict[tuple[int, ...], int](), 0
    for bases in each.blocks:
        origins.append(origin := each.targets[first])
        pattern, count = list[int](), 1
        for base in bases:
            pattern += [base, *(each.targets[first : first + count * base : count][1:] - origin)]
            count *= base
        starts.append(patterns.setdefault((*pattern, 0), sum(map(len, patterns))))
        first += count
    return [np.array(origins), np.array(starts), np.hstack([*patterns])]


def _leaders(layer: Layer) -> np.ndarray:
    """For each place, the first that the maps connect it with."""
    leaders = np.arange(period := layer.numbers.shape[-1])
    for each in layer.maps:
        plain_kernel(_connect, "the packer")(leaders, each.targets, period)
    while (leaders != leaders[leaders]).any():
        leaders = leaders[leaders]
    return leaders


# What follows runs in the export.


@in_c
def add_to_image(place: int, kind: int, index: int, number: int) -> None:
    """`index` counts numbers of that kind from `place`."""


def unpack(coder: Coder, room: Words, most: int) -> None:
    """`room` has three times `most` words."""
    leaders, targets, numbers = room, advance(room, most), advance(room, 2 * most)
    begin(coder)
    while period := heading(coder):
        place, kind, copies = heading(coder), heading(coder), heading(coder)
        for at in range(period):
            leaders[at] = at
        for _ in range(heading(coder)):
            _read_map(coder, numbers, targets)
            _connect(leaders, targets, period)
        count, used, first = read_run(coder, numbers), 0, 0
        while used < count:
            for at in range(period):
                targets[at] = numbers[used] if leaders[at] == at else targets[leaders[at]]
                used += leaders[at] == at
                for copy in range(copies):
                    add_to_image(place, kind, first + copy * period + at, targets[at])
            first += period


def _connect(leaders: Words, targets: Words, period: int) -> None:
    for at in range(period):
        one, other = at, targets[at]
        while leaders[one] != one or leaders[other] != other:
            one, other = leaders[one], leaders[other]
        leaders[max(one, other)] = min(one, other)


def _read_map(coder: Coder, origins: Words, targets: Words) -> None:
    blocks = read_run(coder, origins)
    starts, patterns = advance(origins, blocks), advance(origins, 2 * blocks)
    read_run(coder, starts)
    read_run(coder, patterns)
    for block in range(blocks):
        targets[0], count, at = origins[block], 1, starts[block]
        while base := patterns[at]:
            for digit in range(1, base):
                for place in range(count):
                    targets[digit * count + place] = targets[place] + patterns[at + digit]
            count, at = count * base, at + base
        targets = advance(targets, count)
