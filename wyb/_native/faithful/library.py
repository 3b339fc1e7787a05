"""Python's operations that Numba lacks or gives another meaning, written out in plain Python.

They are compiled as users' code is, so their loops are counted and their sums are checked.
"""

from typing import Any

import numpy as np

from wyb._native.faithful.arithmetic import present, product_error, require_natural_power
from wyb._native.faithful.kinds import owning


def is_filled(items: Any) -> bool:
    return len(items) > 0


def is_empty(items: Any) -> bool:
    return len(items) == 0


def is_present_and_true(value: Any) -> bool:
    return value is not None and bool(present(value))


def is_absent_or_false(value: Any) -> bool:
    return not value


def equal_or_both_none(first: Any, second: Any) -> bool:
    if first is None:
        return second is None
    if second is None:
        return False
    return present(first) == present(second)


def equal(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    for at in range(len(first)):  # noqa: SIM110
        if first[at] != second[at]:
            return False
    return True


def unequal(first: Any, second: Any) -> bool:
    return not first == second  # noqa: SIM201


def less(first: Any, second: Any) -> bool:
    for at in range(min(len(first), len(second))):
        if first[at] != second[at]:
            return first[at] < second[at]
    return len(first) < len(second)


def greater(first: Any, second: Any) -> bool:
    return second < first


def at_most(first: Any, second: Any) -> bool:
    return first < second or first == second


def at_least(first: Any, second: Any) -> bool:
    return second < first or first == second


def contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def count(items: Any, wanted: Any) -> int:
    total = 0
    for item in items:
        total += item == wanted
    return total


def index(items: Any, wanted: Any, start: int = 0, stop: int = 2**62) -> int:
    size = len(items)
    first = max(0, start + size) if start < 0 else start
    for at in range(first, stop + size if stop < 0 else min(stop, size)):
        if items[at] == wanted:
            return at
    raise ValueError("the value is not in the list")


def listed(items: Any) -> Any:
    return [item for item in items]  # noqa: C416


def copied(items: Any) -> Any:
    """Quicker than `listed`, since the list is made at its full length at once."""
    if len(items) == 0:
        return [item for item in items]  # noqa: C416
    copy = [items[0]] * len(items)
    for at in range(len(items)):
        copy[at] = items[at]
    return copy


def copied_as_table(words: Any) -> Any:
    return owning(list(words))


def cut(items: Any, part: slice) -> Any:
    return list(items)[part]


def joined(first: Any, second: Any) -> Any:
    return list(first) + list(second)


def repeated(items: Any, times: int) -> Any:
    return list(items) * times


def repeated_from_the_left(times: int, items: Any) -> Any:
    return list(items) * times


def extend(items: Any, more: Any) -> None:
    items.extend(list(more))


def extended(items: Any, more: Any) -> Any:
    items.extend(list(more))
    return items


def overwrite(words: Any, part: slice, items: Any) -> None:
    view, new = words[part], list(items)
    if len(view) != len(new):
        raise ValueError("the state's length cannot change")
    for at in range(len(new)):
        view[at] = new[at]


def splice(items: Any, part: slice, new: Any) -> None:
    items[part] = list(new)


def sort(words: Any, key: Any = None, reverse: bool = False) -> None:
    words[:] = sorted(list(words), key=key, reverse=reverse)  # noqa: C414


def new_array(items: Any, dtype: Any = None) -> Any:
    return np.array(list(items), dtype)


def new_grid(rows: Any, dtype: Any = None) -> Any:
    return np.asarray(rows, dtype).copy()


def as_set(items: Any) -> Any:
    return set(list(items))  # noqa: C414


def in_order(items: Any, key: Any = None, reverse: bool = False) -> Any:
    return sorted(list(items), key=key, reverse=reverse)  # noqa: C414


def reversed_range(items: range) -> range:
    last = items.start + (len(items) - 1) * items.step
    return range(last, items.start - items.step, -items.step)


def reversed_sequence(items: Any) -> Any:
    return items[::-1]


def total(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def any_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def least(items: Any) -> Any:
    rest = iter(items)
    for best in rest:
        for item in rest:
            if item < best:
                best = item
        return best
    raise ValueError("min() of an empty sequence")


def greatest(items: Any) -> Any:
    rest = iter(items)
    for best in rest:
        for item in rest:
            if item > best:
                best = item
        return best
    raise ValueError("max() of an empty sequence")


def least_or(items: Any, default: Any) -> Any:
    return min(items) if len(items) else default


def greatest_or(items: Any, default: Any) -> Any:
    return max(items) if len(items) else default


def lesser(first: Any, second: Any) -> Any:
    return second if second < first else first


def larger(first: Any, second: Any) -> Any:
    return second if second > first else first


def power(base: int, exponent: int) -> int:
    require_natural_power(exponent)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        base *= base  # if it overflows here, that matters only once it is used
        exponent >>= 1
    return result


def quotient_and_remainder(first: Any, second: Any) -> Any:
    return first // second, first % second


def rounded_float(number: float, ndigits: int) -> float:
    """Scaling may round to an exact half, and then the error of the product breaks the tie."""
    scale = 10.0 ** abs(ndigits)
    scaled = number * scale if ndigits >= 0 else number / scale
    if not abs(scaled) < 2.0**52:
        return number
    whole = float(round(scaled))
    if abs(scaled - whole) == 0.5:
        error = product_error(number, scale) if ndigits >= 0 else number - scaled * scale
        if error != 0:
            whole = scaled + 0.5 if error > 0 else scaled - 0.5
    return whole / scale if ndigits >= 0 else whole * scale


def rounded_whole(number: int, ndigits: int) -> int:
    unit = 10 ** max(0, -ndigits)
    whole, rest = number // unit, number % unit
    return unit * (whole + (2 * rest > unit or (2 * rest == unit and whole % 2 == 1)))


def bit_count(number: int) -> int:
    bits, total = abs(number), 0
    while bits:
        bits &= bits - 1
        total += 1
    return total


def bit_length(number: int) -> int:
    bits, total = abs(number), 0
    while bits:
        bits >>= 1
        total += 1
    return total
