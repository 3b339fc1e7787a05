"""Machine code for the primitives that work on many narrow numbers at once.

Written as loops they vectorise poorly, since Numba widens each number to 64 bits and cannot tell
that the arrays lie apart. LLVM splits these vectors into whatever the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from wyb._native import memory
from wyb._native.lowering import INT32, WORD, implements

_SHORT = ir.IntType(16)
_SHORTS, _INTS = (ir.VectorType(each, memory.LANES) for each in (_SHORT, INT32))
_BYTES = ir.VectorType(ir.IntType(8), 64)


def _load(builder: Any, start: Any, kind: ir.VectorType) -> Any:
    return builder.load(builder.bitcast(start, kind.as_pointer()), align=1)


def _power_of_two(builder: Any, exponent: Any) -> Any:
    """In every lane."""
    power = builder.trunc(builder.shl(WORD(1), exponent), _SHORT)
    first = builder.insert_element(_SHORTS(None), power, INT32(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _products(builder: Any, left: Any, right: Any) -> Any:
    return builder.mul(builder.sext(left, _INTS), builder.sext(right, _INTS))


@implements(memory.differing_bytes)
def _differing_bytes(typing: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = (_load(builder, each, _BYTES) for each in values)
        return builder.bitcast(builder.icmp_signed("!=", left, right), WORD)

    return types.int64(one, other), generate


@implements(memory.exchange_lanes)
def _exchange_lanes(typing: Any, sums: Any, added: Any, removed: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        old, *rows = (_load(builder, each, _SHORTS) for each in values)
        new = builder.add(old, builder.sub(*rows))
        builder.store(new, builder.bitcast(values[0], _SHORTS.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(sums, added, removed), generate


@implements(memory.weigh_squares)
def _weigh_squares(typing: Any, sums: Any, weights: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        active, bits = _load(builder, values[0], _SHORTS), values[2]
        for order, bound in (("<", _power_of_two(builder, bits)), (">", _SHORTS(None))):
            active = builder.select(builder.icmp_signed(order, active, bound), active, bound)

        # The top half of a product takes one instruction, so scale the square up by 16 - bits.
        scaled = builder.mul(active, _power_of_two(builder, builder.sub(WORD(13), bits)))
        product = _products(builder, scaled, builder.shl(active, _SHORTS(3)))
        squares = builder.trunc(builder.ashr(product, _INTS(16)), _SHORTS)

        terms = _products(builder, squares, _load(builder, values[1], _SHORTS))
        prototype = ir.FunctionType(INT32, [_INTS])
        name = f"llvm.vector.reduce.add.v{memory.LANES}i32"
        add_up = cgutils.get_or_insert_function(builder.module, prototype, name)
        return builder.sext(builder.call(add_up, [terms]), WORD)

    return types.int64(sums, weights, types.int64), generate


@implements(memory.narrow_words)
def _narrow_words(typing: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        narrowed = builder.trunc(_load(builder, values[0], ir.VectorType(WORD, 64)), _BYTES)
        builder.store(narrowed, builder.bitcast(values[1], _BYTES.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(source, target), generate
