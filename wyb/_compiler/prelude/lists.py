"""The methods of lists, tuples and deques, sorting, and `heapq`."""

import bisect
import copy
import heapq
from collections import deque
from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.iteration import in_any_order, listed
from wyb._compiler.prelude.support import (
    append,
    buffer,
    copied,
    cut,
    give_up,
    is_in_arena,
    lay_out_item,
    new_list,
    replaced,
)
from wyb._compiler.primitives import shared

GROWING = (list, deque)
_SHORT_RUN = 12


class Sequence:
    _replace = replaced

    def __getitem__(self: Any, index: int) -> Any:
        return self[index]

    def count(self: Any, wanted: Any) -> int:
        found = 0
        for each in self:
            found += each == wanted
        return found

    def index(self: Any, wanted: Any, start: Any = None, stop: Any = None) -> int:
        start, count, _ = slice_of(len(self), start, stop, None)
        for at in range(start, start + count):
            if self[at] == wanted:
                return at
        raise ValueError


class List(Sequence):
    def append(self: Any, item: Any) -> None:
        append(self, item)

    def extend(self: Any, items: Any) -> None:
        if is_in_arena(items) and isinstance(items, GROWING):  # it may be this very list
            for at in range(len(items)):
                append(self, items[at])
        else:
            for each in items:
                append(self, each)

    def __iadd__(self: Any, items: Any) -> Any:
        List.extend(self, items)
        return self

    def __imul__(self: Any, times: int) -> Any:
        self[:] = repeated(list, self, times)
        return self

    def insert(self: Any, index: int, item: Any) -> None:
        index = slice_of(len(self), index, None, None)[0]
        append(self, item)
        for at in range(len(self) - 1, index, -1):
            self[at] = self[at - 1]
        self[index] = item

    def pop(self: Any, index: int = -1) -> Any:
        item = self[index]
        if index == 0:
            cut(self, 1, 0)
        else:
            for at in range(index + len(self) * (index < 0), len(self) - 1):
                self[at] = self[at + 1]
            cut(self, 0, 1)
        return item

    def remove(self: Any, wanted: Any) -> None:
        List.pop(self, Sequence.index(self, wanted))

    def clear(self: Any) -> None:
        cut(self, 0, len(self))

    def copy(self: Any) -> Any:
        return copy.copy(self)

    def reverse(self: Any) -> None:
        for at in range(len(self) // 2):
            self[at], self[~at] = self[~at], self[at]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        for at, each in enumerate(sorted(self, key=key, reverse=reverse)):
            self[at] = each


class Deque(List):
    def appendleft(self: Any, item: Any) -> None:
        List.insert(self, 0, item)

    def popleft(self: Any) -> Any:
        return List.pop(self, 0)

    def rotate(self: Any, n: int = 1) -> None:
        for _ in range(-n % max(len(self), 1)):
            append(self, List.pop(self, 0))

    def extendleft(self: Any, items: Any) -> None:
        for each in list(items):
            List.insert(self, 0, each)


@replaces(deque)
def _deque(items: Any = ()) -> Any:
    made = new_list(deque, 32)
    List.extend(made, items)
    return made


def _bound(given: Any, default: int, length: int, lowest: int) -> int:
    if given is None:
        return default
    return max(given + length, lowest) if given < 0 else min(given + 0, length + lowest)


def slice_of(length: int, start: Any, stop: Any, step: Any) -> tuple[int, int, int]:
    """Its first index, its number of items, and its step."""
    if step is None:
        start = _bound(start, 0, length, 0)
        return start, max(_bound(stop, length, length, 0) - start, 0), 1
    lowest = -(step < 0)
    start = _bound(start, length - 1 if step < 0 else 0, length, lowest)
    stop = _bound(stop, -1 if step < 0 else length, length, lowest)
    return start, len(range(start, stop, step)), step


def part(cls: type, items: Any, start: int, count: int, step: int) -> Any:
    made = new_list(cls, count)
    for at in range(count):
        append(made, items[start + at * step])
    return made


def middle(items: Any, before: int, after: int) -> Any:
    if len(items) < before + after:
        raise ValueError
    return items[before : len(items) - after]


def set_slice(items: Any, new: Any, start: Any, stop: Any, step: Any) -> None:
    new = list(new)
    start, count, step = slice_of(len(items), start, stop, step)
    if count == len(new):
        for at in range(count):
            items[start + at * step] = new[at]
    elif step != 1:
        raise ValueError
    else:
        new += items[start + count :]
        cut(items, 0, len(items) - start)
        items += new


def joined(cls: type, ones: Any, others: Any) -> Any:
    made = new_list(cls, len(ones) + len(others))
    List.extend(made, ones)
    List.extend(made, others)
    return made


def repeated(cls: type, items: Any, times: int) -> Any:
    made = new_list(cls, len(items) * max(times + 0, 0))
    for _ in range(times):
        List.extend(made, items)
    return made


def transposed(rows: Any) -> Any:
    rows = listed(rows)
    for column in range(min((len(row) for row in rows), default=0)):
        yield tuple(row[column] for row in rows)


def deep_copy(cls: type, items: Any, seen: Any) -> Any:
    made = new_list(cls, len(items))
    for each in items:
        append(made, copied(each, seen))
    return made


def lay_out_items(items: Any, row: Any) -> None:
    if len(items) != len(row) or isinstance(items, list) != isinstance(row, list):
        raise ValueError
    for at in range(len(row)):
        lay_out_item(items[at], row, at)


@replaces(sorted)
def _sorted(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    items = list(in_any_order(items) if key is None else items)
    order = _order(items if key is None else [key(each) for each in items], bool(reverse))
    return [items[order[at]] for at in range(len(items))]


@shared
def _order(keys: Any, reverse: bool) -> Any:
    """A stable merge sort, of short runs that are sorted by insertion."""
    count, run = len(keys), _SHORT_RUN
    order, spare = buffer(count), buffer(count)
    for at in range(count):
        if keys[at] != keys[at]:
            give_up("sorts a NaN")
        place = at
        while place % run and _goes_first(keys[at], keys[order[place - 1]], reverse):
            order[place] = order[place - 1]
            place -= 1
        order[place] = at
    while run < count:
        for first in range(0, count, 2 * run):
            left, right, end = first, min(first + run, count), min(first + 2 * run, count)
            halfway = right
            for place in range(first, end):
                is_right = left == halfway or (
                    right < end and _goes_first(keys[order[right]], keys[order[left]], reverse)
                )
                spare[place] = order[right if is_right else left]
                left, right = left + (not is_right), right + is_right
        order, spare, run = spare, order, 2 * run
    return order


def _goes_first(later: Any, earlier: Any, reverse: bool) -> bool:
    return earlier < later if reverse else later < earlier


@replaces(bisect.bisect_right)
def _bisect_right(a: Any, x: Any) -> int:
    return _bisect(len(a), lambda at: x < a[at])


@replaces(bisect.bisect_left)
def _bisect_left(a: Any, x: Any) -> int:
    return _bisect(len(a), lambda at: not a[at] < x)


def _bisect(high: int, is_past: Any) -> int:
    low = 0
    while low < high:
        at = (low + high) // 2
        low, high = (low, at) if is_past(at) else (at + 1, high)
    return low


def _rise(heap: Any, top: int, at: int, item: Any) -> None:
    while at > top and item < heap[(at - 1) // 2]:
        heap[at], at = heap[(at - 1) // 2], (at - 1) // 2
    heap[at] = item


def _sink(heap: Any, top: int, item: Any) -> None:
    """To a leaf and back up, so that equal items end where `heapq` leaves them."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], at = heap[child], child
    _rise(heap, top, at, item)


@replaces(heapq.heappush)
def _heappush(heap: Any, item: Any) -> None:
    append(heap, item)
    _rise(heap, 0, len(heap) - 1, item)


@replaces(heapq.heappop)
def _heappop(heap: Any) -> Any:
    least, last = heap[0], heap.pop()
    if heap:
        _sink(heap, 0, last)
    return least


@replaces(heapq.heapify)
def _heapify(heap: Any) -> None:
    for at in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, at, heap[at])
