"""Everyday Python that Numba lacks, for users' code. A state is a list until it is compiled."""

import copy
from typing import Any

from numba import types
from numba.extending import overload, overload_method


def _is_flat(kind: Any) -> bool:
    return isinstance(kind, types.UniTuple) or getattr(kind, "ndim", 0) == 1


def _count(items: Any, wanted: Any) -> Any:
    def count(items: Any, wanted: Any) -> int:
        total = 0
        for at in range(len(items)):
            total += items[at] == wanted
        return total

    return count if _is_flat(items) else None


overload_method(types.Array, "count")(_count)
overload_method(types.UniTuple, "count")(_count)


@overload_method(types.Array, "index")
def _index(items: Any, wanted: Any) -> Any:
    def index(items: Any, wanted: Any) -> int:
        for at in range(len(items)):
            if items[at] == wanted:
                return at
        raise ValueError("the value is not in the list")

    return index if _is_flat(items) else None


@overload(copy.copy)
def _copy(x: Any) -> Any:
    def as_list(x: Any) -> Any:
        return [x[at] for at in range(len(x))]

    return as_list if isinstance(x, types.Array | types.List) else lambda x: x


@overload(copy.deepcopy)
def _deepcopy(x: Any) -> Any:
    flat = _is_flat(x) or (isinstance(x, types.List) and isinstance(x.dtype, types.Number))
    return _copy(x) if flat else None


@overload(reversed)
def _reversed(items: Any) -> Any:
    def of_range(items: Any) -> Any:
        last = items.start + (len(items) - 1) * items.step
        return range(last, items.start - items.step, -items.step)

    def of_sequence(items: Any) -> Any:
        return items[::-1]

    return of_range if isinstance(items, types.RangeType) else of_sequence


@overload_method(types.Integer, "bit_count")
def _bit_count(number: Any) -> Any:
    def bit_count(number: Any) -> int:
        bits, total = abs(number), 0
        while bits:
            bits &= bits - 1
            total += 1
        return total

    return bit_count


@overload_method(types.Integer, "bit_length")
def _bit_length(number: Any) -> Any:
    def bit_length(number: Any) -> int:
        bits, total = abs(number), 0
        while bits > 0:
            bits >>= 1
            total += 1
        return total

    return bit_length


@overload(float)
def _float(value: Any) -> Any:
    def of_bool(value: Any) -> float:
        return 1.0 * value

    return of_bool if isinstance(value, types.Boolean) else None
