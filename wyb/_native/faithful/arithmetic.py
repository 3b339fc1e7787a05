"""Machine code for Python's arithmetic on words and floats.

A word holds the lowest 64 bits of a whole number. Those bits are all that `+`, `-`, `*`, `<<` and
the bitwise operators need, so they pass on a number that has grown too wide, with a flag that
says so, and a mask makes it exact again. A mask of all 64 bits leaves it unsigned, which is enough
for a bitboard's other uses. Anything else that is given such a number stops.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wyb._native import lowering
from wyb._native.departures import Cause
from wyb._native.faithful.kinds import WORD

if TYPE_CHECKING:
    from wyb._native.faithful.emitting import Emitter

DOUBLE = ir.DoubleType()
EXACT, WIDE = cgutils.false_bit, cgutils.true_bit


class Word(NamedTuple):
    bits: Any
    wide: Any = EXACT
    unsigned: Any = cgutils.false_bit  # whether, though wide, it is its bits read without a sign
    constant: int | None = None  # the whole number, if its type tells


def word_of(constant: int) -> Word:
    wide = EXACT if -(2**63) <= constant < 2**63 else WIDE
    bits = WORD((constant + 2**63) % 2**64 - 2**63)
    return Word(bits, wide, EXACT.type(0 <= constant < 2**64), constant)


def either(builder: Any, *flags: Any) -> Any:
    result = EXACT
    for flag in flags:
        if flag is not EXACT:
            result = flag if result is EXACT else builder.or_(result, flag)
    return result


def _overflowing(instruction: str) -> Callable[..., Word]:
    def emit(emitter: "Emitter", first: Word, second: Word) -> Word:
        builder = emitter.builder
        pair = getattr(builder, f"{instruction}_with_overflow")(first.bits, second.bits)
        bits, overflow = cgutils.unpack_tuple(builder, pair, 2)
        return Word(bits, either(builder, overflow, first.wide, second.wide))

    return emit


def _negative(builder: Any, bits: Any) -> Any:
    return builder.icmp_signed("<", bits, WORD(0))


def _bitwise(instruction: str) -> Callable[..., Word]:
    def emit(emitter: "Emitter", first: Word, second: Word) -> Word:
        builder = emitter.builder
        bits = getattr(builder, instruction)(first.bits, second.bits)
        if (wide := either(builder, first.wide, second.wide)) is EXACT:
            return Word(bits)
        within_64_bits = [
            builder.select(each.wide, each.unsigned, builder.not_(_negative(builder, each.bits)))
            for each in (first, second)
        ]
        unsigned = (builder.or_ if instruction == "and_" else builder.and_)(*within_64_bits)
        fits = builder.and_(unsigned, builder.not_(_negative(builder, bits)))
        return Word(bits, builder.and_(wide, builder.not_(fits)), unsigned)

    return emit


_and = _bitwise("and_")


def _all_bits(emitter: "Emitter", number: Word) -> Any:
    """For an operation that can take an unsigned number too."""
    if number.wide is not EXACT:
        lost = emitter.builder.and_(number.wide, emitter.builder.not_(number.unsigned))
        emitter.stop_if(lost, Cause.OVERFLOW)
    return number.bits


def _shift_count(emitter: "Emitter", count: Word) -> Any:
    """A processor would use only its lowest six bits."""
    builder = emitter.builder
    emitter.stop_if(count.wide, Cause.OVERFLOW)
    if count.constant is None or count.constant < 0:
        emitter.raise_if(_negative(builder, count.bits), ValueError, "negative shift count")
    return builder.select(builder.icmp_signed("<", count.bits, WORD(63)), count.bits, WORD(63))


def _shift_left(emitter: "Emitter", number: Word, count: Word) -> Word:
    builder, places = emitter.builder, _shift_count(emitter, count)
    beyond = builder.icmp_signed(">", count.bits, WORD(63))
    bits = builder.select(beyond, WORD(0), builder.shl(number.bits, places))
    lost = builder.icmp_signed("!=", builder.ashr(bits, places), number.bits)
    return Word(bits, either(builder, lost, number.wide))


def _shift_right(emitter: "Emitter", number: Word, count: Word) -> Word:
    builder, bits, places = (
        emitter.builder,
        _all_bits(emitter, number),
        _shift_count(emitter, count),
    )
    if number.wide is EXACT:
        return Word(builder.ashr(bits, places))
    beyond = builder.icmp_signed(">", count.bits, WORD(63))
    unsigned = builder.select(beyond, WORD(0), builder.lshr(bits, places))
    bits = builder.select(number.wide, unsigned, builder.ashr(bits, places))
    return Word(bits, builder.and_(number.wide, _negative(builder, bits)), number.unsigned)


def _divided(emitter: "Emitter", operation: Any, first: Word, second: Word) -> Any:
    emitter.stop_if(either(emitter.builder, first.wide, second.wide), Cause.OVERFLOW)
    return emitter.numba(operation, types.int64, first.bits, second.bits)


def _floor_divide(emitter: "Emitter", first: Word, second: Word) -> Word:
    builder, bits = emitter.builder, _divided(emitter, operator.floordiv, first, second)
    if second.constant not in (None, -1):
        return Word(bits)
    lowest = builder.icmp_signed("==", first.bits, WORD(-(2**63)))
    return Word(bits, builder.and_(lowest, builder.icmp_signed("==", second.bits, WORD(-1))))


def _modulo(emitter: "Emitter", first: Word, second: Word) -> Word:
    if (size := second.constant) and 0 < size <= 2**64 and size.bit_count() == 1:
        return _and(emitter, first, word_of(size - 1))
    return Word(_divided(emitter, operator.mod, first, second))


def _negate(emitter: "Emitter", number: Word) -> Word:
    return _overflowing("ssub")(emitter, Word(WORD(0)), number)


def _absolute(emitter: "Emitter", number: Word) -> Word:
    builder, bits = emitter.builder, number.bits
    emitter.stop_if(number.wide, Cause.OVERFLOW)
    result = builder.select(_negative(builder, bits), builder.neg(bits), bits)
    return Word(result, _negative(builder, result))


def _extreme(comparison: str) -> Callable[..., Word]:
    def emit(emitter: "Emitter", *numbers: Word) -> Word:
        builder, best = emitter.builder, numbers[0].bits
        emitter.stop_if(either(builder, *(each.wide for each in numbers)), Cause.OVERFLOW)
        for each in numbers[1:]:
            best = builder.select(builder.icmp_signed(comparison, each.bits, best), each.bits, best)
        return Word(best)

    return emit


def same(emitter: "Emitter", number: Word) -> Word:
    return number


def count_bits(emitter: "Emitter", number: Word) -> Word:
    builder, bits = emitter.builder, _all_bits(emitter, number)
    negative = builder.and_(_negative(builder, bits), builder.not_(number.wide))
    emitter.stop_if(negative, Cause.NEGATIVE_BITS)
    return Word(builder.ctpop(bits))


def lowest_bit(emitter: "Emitter", number: Word) -> Word:
    return Word(lowering.lowest_set_bit(emitter.builder, _all_bits(emitter, number)))


def is_zero(emitter: "Emitter", number: Word, *zero: Word) -> Word:
    return Word(emitter.builder.icmp_signed("==", _all_bits(emitter, number), WORD(0)))


def is_not_zero(emitter: "Emitter", number: Word, *zero: Word) -> Word:
    return Word(emitter.builder.not_(is_zero(emitter, number).bits))


def check_power(emitter: "Emitter", exponent: Word) -> Word:
    emitter.stop_if(exponent.wide, Cause.OVERFLOW)
    emitter.stop_if(_negative(emitter.builder, exponent.bits), Cause.NEGATIVE_POWER)
    return Word(exponent.bits)


def square(emitter: "Emitter", number: Word, two: Word) -> Word:
    return ON_WORDS[operator.mul](emitter, number, number)


ON_WORDS: dict[Any, Callable[..., Word]] = {
    operator.add: _overflowing("sadd"),
    operator.sub: _overflowing("ssub"),
    operator.mul: _overflowing("smul"),
    operator.floordiv: _floor_divide,
    operator.mod: _modulo,
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
    operator.and_: _and,
    operator.or_: _bitwise("or_"),
    operator.xor: _bitwise("xor"),
    operator.invert: lambda emitter, number: Word(emitter.builder.not_(number.bits), number.wide),
    operator.neg: _negate,
    operator.pos: same,
    abs: _absolute,
    min: _extreme("<"),
    max: _extreme(">"),
}
TAKE_WIDE = {_and, _modulo, _shift_right, count_bits, lowest_bit, is_zero, is_not_zero}
PASS_WIDTH_ON = {same, square, _modulo, _shift_right} | {
    ON_WORDS[getattr(operator, name)]
    for name in ("add", "sub", "mul", "lshift", "and_", "or_", "xor", "invert", "neg")
}


def _float_function(builder: Any, name: str, *values: Any) -> Any:
    prototype = ir.FunctionType(DOUBLE, [DOUBLE] * len(values))
    function = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.f64")
    return builder.call(function, values)


def to_word(rounding: str) -> Callable[..., Any]:
    """A processor gives an arbitrary word for a float that is too large, or not a number."""

    def emit(emitter: "Emitter", number: Any) -> Any:
        builder = emitter.builder
        whole = _float_function(builder, rounding, number)
        size = _float_function(builder, "fabs", whole)
        emitter.stop_if(builder.fcmp_unordered(">=", size, DOUBLE(2.0**63)), Cause.OVERFLOW)
        return builder.fptosi(whole, WORD)

    return emit


def within_domain(function: Any) -> Callable[..., Any]:
    """Where C's functions turn ordinary numbers into an infinity or a NaN, Python's raise."""

    def emit(emitter: "Emitter", *numbers: Any) -> Any:
        builder, result = emitter.builder, emitter.numba(function, types.float64, *numbers)

        def is_nan(value: Any) -> Any:
            return builder.fcmp_unordered("uno", value, value)

        def is_unusual(value: Any) -> Any:
            size = _float_function(builder, "fabs", value)
            return builder.fcmp_unordered("==", size, DOUBLE(float("inf")))

        with cgutils.if_unlikely(builder, is_unusual(result)):
            given_nan = either(builder, *map(is_nan, numbers))
            given_unusual = either(builder, *map(is_unusual, numbers))
            excused = builder.select(is_nan(result), given_nan, given_unusual)
            emitter.raise_if(builder.not_(excused), ValueError, "math domain error")
        return result

    return emit


@intrinsic
def require_natural_power(typing: Any, exponent: Any) -> None:
    """It stands for `check_power`."""


@intrinsic
def present(typing: Any, value: Any) -> None:
    """What may be None, as the type that it has otherwise."""


@intrinsic
def product_error(typing: Any, first: Any, second: Any) -> Any:
    """What rounding took from the product of two floats."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _float_function(builder, "fma", *values, builder.fneg(builder.fmul(*values)))

    return types.float64(types.float64, types.float64), generate
