"""What goes through items: most builtins, and `itertools`."""

import functools
import itertools
import math
import operator
import sys
from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.support import give_up, is_constant, is_sized

ABSENT: Any = object()
_COMPENSATES = sys.version_info >= (3, 12)


def in_any_order(items: Any) -> Any:
    """For a result that the order cannot change."""
    return items.members() if isinstance(items, set | frozenset) else items


def listed(items: Any) -> Any:
    return items if is_sized(items) else list(items)


def is_among(items: Any, wanted: Any) -> bool:
    for each in items:  # noqa: SIM110
        if each == wanted:
            return True
    return False


def is_in_bytes(items: bytes, wanted: Any) -> bool:
    if not 0 <= wanted | 0 < 256:
        raise ValueError
    return is_among(items, wanted)


def is_in_range(numbers: range, wanted: Any) -> bool:
    if not isinstance(wanted, int):
        return is_among(numbers, wanted)
    if numbers.step < 0:
        return (
            numbers.stop < wanted <= numbers.start and (wanted - numbers.start) % numbers.step == 0
        )
    return numbers.start <= wanted < numbers.stop and (wanted - numbers.start) % numbers.step == 0


def have_same_items(ones: Any, others: Any) -> bool:
    return len(ones) == len(others) and all(a == b for a, b in zip(ones, others))  # noqa: B905


def in_order(holds: Any, ones: Any, others: Any) -> bool:
    for a, b in zip(ones, others):  # noqa: B905
        if a != b:
            return holds(a, b)
    return holds(len(ones), len(others))


def first_of(items: Any, default: Any = ABSENT) -> Any:
    for each in items:
        return each
    if default is ABSENT:
        raise StopIteration
    return default


def extreme(beats: Any, items: Any, key: Any = None, default: Any = ABSENT) -> Any:
    is_first = True
    for each in in_any_order(items) if key is None else items:
        merit = each if key is None else key(each)
        if is_first or beats(merit, record):  # type: ignore[has-type]  # noqa: F821
            best, record, is_first = each, merit, False  # noqa: F841
    if not is_first:
        return best
    if default is ABSENT:
        raise ValueError
    return default


@replaces(any)
def _any(items: Any) -> bool:
    for each in in_any_order(items):  # noqa: SIM110
        if each:
            return True
    return False


@replaces(all)
def _all(items: Any) -> bool:
    for each in in_any_order(items):  # noqa: SIM110
        if not each:
            return False
    return True


@replaces(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    """From Python 3.12, floats are added with Neumaier's correction."""
    lost = 0.0
    for each in items:
        total = start + each
        if _COMPENSATES and type(start) is float and type(each) is float:
            is_larger = abs(start) >= abs(each)
            lost += (start - total) + each if is_larger else (each - total) + start
        start = total
    if _COMPENSATES and type(start) is float and lost and math.isfinite(lost):
        return start + lost
    return start


@replaces(iter)
def _iter(items: Any) -> Any:
    yield from items


@replaces(enumerate)
def _enumerate(iterable: Any, start: int = 0) -> Any:
    for each in iterable:
        yield start, each
        start += 1


@replaces(reversed)
def _reversed(items: Any) -> Any:
    at = len(items)
    if not is_sized(items):
        give_up("reverses a dict")
    return (items[at - 1 - step] for step in range(at))


@replaces(map)
def _map(function: Any, first: Any, *others: Any) -> Any:
    if others:
        for each in zip(first, *others):  # noqa: B905
            yield function(*each)
    else:
        for each in first:
            yield function(each)


@replaces(filter)
def _filter(test: Any, items: Any) -> Any:
    return (each for each in items if (each if test is None else test(each)))


@replaces(functools.reduce)
def _reduce(function: Any, items: Any, found: Any = ABSENT) -> Any:
    for each in items:
        found = each if found is ABSENT else function(found, each)
    if found is ABSENT:
        raise TypeError
    return found


@replaces(operator.itemgetter)
def _itemgetter(index: Any) -> Any:
    return lambda items: items[index]


@replaces(operator.attrgetter)
def _attrgetter(attr: str) -> Any:
    return give_up("follows a dotted name") if "." in attr else lambda owner: getattr(owner, attr)


def groups_in(iterable: Any, key: Any = None) -> Any:
    found: list[Any] = []
    for each in iterable:
        label = each if key is None else key(each)
        if not found or found[-1][0] != label:
            found.append((label, []))
        found[-1][1].append(each)
    return found


def as_groups(found: Any) -> Any:
    return ((label, iter(group)) for label, group in found)


def padded(ones: Any, others: Any, *, fillvalue: Any = None) -> Any:
    a, b = list(ones), list(others)
    return [
        (a[at] if at < len(a) else fillvalue, b[at] if at < len(b) else fillvalue)
        for at in range(max(len(a), len(b)))
    ]


def chained(groups: Any) -> Any:
    return _flattened(list(groups))


@replaces(itertools.chain)
def _chain(*groups: Any) -> Any:
    if groups:
        yield from groups[0]
        yield from _chain(*groups[1:])


@replaces(itertools.chain.from_iterable)
def _flattened(groups: Any) -> Any:
    return (each for group in groups for each in group)


@replaces(itertools.product)
def _product(*groups: Any, repeat: int = 1) -> Any:
    return _products(*_pools(*groups) * repeat)


def _pools(*groups: Any) -> Any:
    if not groups:
        return ()
    first = groups[0]
    return (first if isinstance(first, tuple | range | str) else list(first), *_pools(*groups[1:]))


def _products(*pools: Any) -> Any:
    if not pools:
        yield ()
    else:
        for first in pools[0]:
            for rest in _products(*pools[1:]):
                yield first, *rest


@replaces(itertools.combinations)
def _combinations(items: Any, r: int) -> Any:
    if is_constant(r) and r >= 0:
        return _choices(list(items), (0,) * r, 0, 1)
    return _choices_of_any_size(list(items), r)


@replaces(itertools.combinations_with_replacement)
def _with_replacement(items: Any, r: int) -> Any:
    return _choices(list(items), _places(r), 0, 0)


def _places(count: int) -> Any:
    """Each is a loop that is written out."""
    is_fixed = is_constant(count) and count >= 0
    return (0,) * count if is_fixed else give_up("arranges a number of items that varies")


def _choices_of_any_size(items: Any, r: int) -> Any:
    if r < 0:
        raise ValueError
    places, at = list(range(r)), 0 if r <= len(items) else -1
    while at >= 0:
        yield tuple(items[each] for each in places)
        at = r - 1
        while at >= 0 and places[at] == at + len(items) - r:
            at -= 1
        if at >= 0:
            places[at:] = range(places[at] + 1, places[at] + 1 + r - at)


def _choices(items: Any, places: Any, start: int, gap: int) -> Any:
    if not places:
        yield ()
    else:
        for at in range(start, len(items)):
            for rest in _choices(items, places[1:], at + gap, gap):
                yield items[at], *rest


@replaces(itertools.permutations)
def _permutations(items: Any, r: Any = None) -> Any:
    return _arrangements(list(items), _places(len(items) if r is None else r), ())


def _arrangements(items: Any, places: Any, used: Any) -> Any:
    if not places:
        yield ()
    else:
        for at in range(len(items)):
            if at not in used:
                for rest in _arrangements(items, places[1:], (*used, at)):
                    yield items[at], *rest


@replaces(itertools.pairwise)
def _pairwise(items: Any) -> Any:
    last = ABSENT
    for each in items:
        if last is not ABSENT:
            yield last, each
        last = each


@replaces(itertools.islice)
def _islice(items: Any, first: Any, stop: Any = ABSENT, step: int = 1) -> Any:
    start, stop = (0, first) if stop is ABSENT else (first or 0, stop)
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError
    if stop != 0:
        for at, each in enumerate(items):
            if at >= start and (at - start) % step == 0:
                yield each
            if at + 1 == stop:
                break


@replaces(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start += step


@replaces(itertools.repeat)
def _repeat(item: Any, times: Any = None) -> Any:
    return (item for _ in range(2**62 if times is None else times))


@replaces(itertools.cycle)
def _cycle(items: Any) -> Any:
    kept = list(items)
    while kept:
        yield from kept


@replaces(itertools.accumulate)
def _accumulate(items: Any, func: Any = operator.add, initial: Any = None) -> Any:
    if initial is not None:
        yield initial
    for each in items:
        initial = each if initial is None else func(initial, each)
        yield initial


@replaces(itertools.takewhile)
def _takewhile(test: Any, items: Any) -> Any:
    for each in items:
        if not test(each):
            break
        yield each


@replaces(itertools.dropwhile)
def _dropwhile(test: Any, items: Any) -> Any:
    drops = True
    for each in items:
        drops = drops and bool(test(each))
        if not drops:
            yield each


@replaces(itertools.starmap)
def _starmap(function: Any, groups: Any) -> Any:
    return (function(*each) for each in groups)


@replaces(itertools.compress)
def _compress(items: Any, flags: Any) -> Any:
    return (each for each, flag in zip(items, flags) if flag)  # noqa: B905
