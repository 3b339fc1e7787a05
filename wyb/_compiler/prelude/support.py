"""What the prelude is built on, and its functions of numbers."""

import copy
import math
from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.primitives import in_c, in_c_and_may_fail


class Buffer:
    """Room for items in the arena. It has no length, and nothing checks an index."""


def buffer(room: int) -> Any: ...
def new_list(cls: type, room: int) -> Any: ...
def new_object(cls: type) -> Any: ...
def append(items: Any, item: Any) -> None: ...
def cut(items: Any, front: int, back: int) -> None: ...
def lay_out_item(value: Any, row: Any, index: int) -> None: ...
def replaced(record: Any, /, **changes: Any) -> Any: ...
def copied(value: Any, seen: Any) -> Any: ...
def natural_log(number: float) -> float: ...
def nearest(number: float) -> int: ...
def hash_of(value: Any) -> int: ...
def digest_step(value: Any, so_far: int) -> int: ...


# Each of these is a constant.
def has_fixed_hash(buffer: Any) -> bool: ...
def is_constant(value: Any) -> bool: ...
def is_sized(value: Any) -> bool: ...
def is_in_arena(value: Any) -> bool: ...


def give_up(reason: str) -> Any:
    """Leave this call to Python."""


@in_c
def first_hash() -> int: ...
@in_c
def hash_part(so_far: int, part: int) -> int: ...
@in_c
def hash_end(so_far: int, length: int) -> int: ...
@in_c
def hash_member(so_far: int, member: int) -> int: ...
@in_c
def hash_members_end(so_far: int, length: int) -> int: ...
@in_c
def next_probe(at: int, perturbation: int) -> int: ...
@in_c
def shift_unsigned(word: int, bits: int) -> int: ...


def hash_of_items(items: Any) -> int:
    found = first_hash()
    for each in items:
        found = hash_part(found, hash_of(each))
    return hash_end(found, len(items))


def digest_of_items(items: Any, so_far: int) -> int:
    for each in items:
        so_far = digest_step(each, so_far)
    return so_far


# A thread remembers values by their keys, from one call to the next.
def memory() -> Any: ...
def recalled(memory: Any, key: int) -> Any: ...
def remember(memory: Any, key: int, box: Any) -> None: ...
def is_there(box: Any) -> bool: ...
@in_c_and_may_fail
def make_room_to_remember() -> None: ...
@in_c_and_may_fail
def swap_arenas() -> None: ...


def remembered_as(key: int, key_of: Any, listing: Any) -> Any:
    """The value with this key. If it is new, it is kept, with all the others in the listing."""
    known = memory()
    if not is_there(box := recalled(known, key)):
        make_room_to_remember()
        for value in listing():
            if not is_there(recalled(known, own := key_of(value))):
                swap_arenas()
                box = buffer(1)
                box[0] = copy.deepcopy(value)
                swap_arenas()
                remember(known, own, box)
        if not is_there(box := recalled(known, key)):
            raise ValueError
    return box[0]


def meet(seen: Any, address: int) -> None:
    """Python's deep copy keeps a shared object shared. The highest address so far comes last."""
    if len(seen) == 0 or address > seen[-1]:
        seen.append(address)
    elif address in seen:
        give_up("copies something that holds one object twice")
    else:
        seen.insert(-1, address)


def member_with(cls: Any, value: Any) -> Any:
    for member in cls:
        if member.value == value or member is value:
            return member
    raise ValueError


class Whole:
    def bit_count(self: Any) -> int:
        return int.bit_count(self)

    def bit_length(self: Any) -> int:
        return int.bit_length(self)


@replaces(divmod)
def _divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


@replaces(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return nearest(number)
    if not isinstance(number, float):
        return number + 0 if ndigits >= 0 else give_up("rounds a whole number")
    scale = 10.0**ndigits
    scaled = number * scale
    if not (0 <= ndigits <= 15 and abs(scaled) < 1e9 and abs(abs(scaled) % 1 - 0.5) > 1e-6):
        give_up("rounds a number that lies halfway")
    return math.copysign(nearest(scaled) / scale, number)


@replaces(math.trunc)
def _trunc(number: Any) -> int:
    return int(number + 0)


@replaces(math.log)
def _log(number: Any, base: Any = None) -> float:
    return natural_log(number) if base is None else natural_log(number) / natural_log(base)


@replaces(math.isqrt)
def _isqrt(number: int) -> int:
    root = int(math.sqrt(number | 0))
    return root - (root * root > number) + (number - root * root > 2 * root)


@replaces(math.hypot)
def _hypot(*sides: Any) -> float:
    total = sum(each * each for each in sides)
    if total >= 2**53 or any(each * 4 % 1 for each in sides):
        give_up("takes the hypot of fractions")
    return math.sqrt(total)


@replaces(math.dist)
def _dist(one: Any, other: Any) -> float:
    (a, b), (x, y) = one, other
    return math.hypot(a - x, b - y)


@replaces(math.gcd)
def _gcd(*numbers: int) -> int:
    found = 0
    for each in numbers:
        each |= 0
        while each:
            found, each = each, found % each
    return abs(found)


@replaces(math.lcm)
def _lcm(one: int, other: int) -> int:
    return abs(one * other) // (math.gcd(one, other) or 1)


@replaces(math.prod)
def _prod(numbers: Any, start: Any = 1) -> Any:
    for each in numbers:
        start = start * each
    return start


@replaces(math.comb)
def _comb(count: int, chosen: int) -> int:
    if count < 0 or chosen < 0:
        raise ValueError
    found = 1
    for at in range(chosen):
        found = found * (count - at) // (at + 1)
    return found


@replaces(math.factorial)
def _factorial(number: int) -> int:
    if number < 0:
        raise ValueError
    return math.prod(range(1, number + 1))


@replaces(math.isfinite)
def _isfinite(number: Any) -> bool:
    return abs(float(number)) < math.inf


@replaces(math.isinf)
def _isinf(number: Any) -> bool:
    return abs(float(number)) == math.inf


@replaces(math.isnan)
def _isnan(number: Any) -> bool:
    return float(number) != float(number)


@replaces(math.radians)
def _radians(degrees: Any) -> float:
    return degrees * (math.pi / 180)


@replaces(math.degrees)
def _degrees(radians: Any) -> float:
    return radians * (180 / math.pi)
