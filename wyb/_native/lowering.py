"""Teaches Numba the structs and primitives of `memory` and `wyb.kernel`."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    models,
    overload_method,
    register_model,
    typeof_impl,
    unbox,
)

from wyb import kernel
from wyb._native import memory

WORD = ir.IntType(64)
INT32 = ir.IntType(32)
WORDS = types.CPointer(types.int64)
FLOATS = types.CPointer(types.float64)

_PLAIN_TYPES: dict[object, Any] = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    type(None): types.none,
    **{kind: types.CPointer(from_dtype(element)) for kind, element in memory.ELEMENTS.items()},
}


def numba_type(annotation: Any) -> Any:
    """The type that an annotation stands for, or None if Numba should infer it."""
    if isinstance(annotation, type) and issubclass(annotation, memory.Struct):
        return StructType(annotation)
    return _PLAIN_TYPES.get(annotation)


class StructType(types.Type):
    """A pointer to a `memory.Struct`, whose every field takes one word."""

    def __init__(self, record: type[memory.Struct]) -> None:
        self.record = record
        super().__init__(f"{record.__module__}.{record.__name__}")


register_model(StructType)(models.OpaqueModel)


@unbox(StructType)
def _unbox_address(kind: Any, record: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(record, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer, is_error=unboxer.pyapi.c_api_error())


@infer_getattr
class _StructFields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return numba_type(struct.record.fields.get(name))


def _locate(context: Any, builder: Any, struct: StructType, base: Any, name: str) -> Any:
    """A field's type, and a typed pointer to it."""
    kind = numba_type(struct.record.fields[name])
    slot = WORD(list(struct.record.fields).index(name))
    word = builder.gep(builder.bitcast(base, WORD.as_pointer()), [slot], inbounds=True)
    return kind, builder.bitcast(word, context.get_data_type(kind).as_pointer())


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, base: Any, name: str) -> Any:
    return context.unpack_value(builder, *_locate(context, builder, struct, base, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, pointer = _locate(context, builder, signature.args[0], arguments[0], name)
    value = context.cast(builder, arguments[1], signature.args[1], kind)
    context.pack_value(builder, kind, value, pointer)


@overload_method(StructType, "add", strict=False, jit_options={"forceinline": True, "_nrt": False})
def _add(self: Any, index: Any, value: Any) -> Any:
    """Lets a struct with an `add` method serve as `wyb.kernel.Features`."""
    return getattr(self.record, "add", None)


class ForwardTable(np.ndarray):
    """A flat constant that is never indexed from its end, which saves a test on each look-up."""


class _ForwardTableType(types.Array):
    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype, 1, "C", readonly=True, name=f"ForwardTable({dtype})")

    def copy(self, **changes: Any) -> Any:
        """Numba asks for a read-only copy of each global's type, which would be a plain array."""
        return self if changes == {"readonly": True} else super().copy(**changes)


register_model(_ForwardTableType)(models.ArrayModel)


@typeof_impl.register(ForwardTable)
def _type_of_table(table: ForwardTable, context: Any) -> Any:
    return _ForwardTableType(from_dtype(table.dtype))


@lower_builtin(operator.getitem, _ForwardTableType, types.Integer)
def _look_up(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index_kind = signature.args
    table = context.make_array(kind)(context, builder, values[0])
    index = context.cast(builder, values[1], index_kind, types.intp)
    return context.unpack_value(
        builder, kind.dtype, builder.gep(table.data, [index], inbounds=True)
    )


PRIMITIVES: dict[Callable[..., Any], Any] = {}


def implements(function: Callable[..., Any]) -> Callable[[Any], None]:
    def register(definition: Any) -> None:
        PRIMITIVES[function] = intrinsic(definition)

    return register


@implements(kernel.popcount)
def _popcount(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


def lowest_set_bit(builder: Any, bits: Any) -> Any:
    index = builder.cttz(bits, cgutils.true_bit)
    return builder.select(builder.icmp_signed("==", bits, WORD(0)), WORD(-1), index)


@implements(kernel.lowest_bit)
def _lowest_bit(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: lowest_set_bit(builder, *values)


@implements(memory.advance)
def _advance(typing: Any, start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]], inbounds=True)

    return start(start, types.int64), generate


@implements(memory.on_stack)
def _on_stack(typing: Any, kind: Any) -> Any:
    struct = kind.instance_type

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        space = cgutils.alloca_once(builder, ir.ArrayType(WORD, len(struct.record.fields)))
        return builder.bitcast(space, context.get_value_type(struct))

    return struct(kind), generate


@implements(memory.scratch)
def _scratch(typing: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once(builder, WORD, size=size.literal_value)

    return (WORDS(size), generate) if isinstance(size, types.IntegerLiteral) else None


@implements(memory.as_floats)
def _as_floats(typing: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(FLOATS))

    return FLOATS(WORDS), generate


@implements(memory.prefetch)
def _prefetch(typing: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.VoidType(), [values[0].type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        for_reading, keep_close, data_cache = INT32(0), INT32(3), INT32(1)
        builder.call(function, [values[0], for_reading, keep_close, data_cache])
        return context.get_dummy_value()

    return types.none(WORDS), generate


@implements(memory.keep)
def _keep(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.VoidType(), [values[0].type])
        builder.asm(prototype, "", "r", values, side_effect=True)
        return context.get_dummy_value()

    return types.none(types.int64), generate


def _array_over(readonly: bool) -> Any:
    def definition(typing: Any, start: Any, size: Any) -> Any:
        kind = types.Array(types.int64, 1, "C", readonly=readonly)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            view = context.make_array(kind)(context, builder)
            context.populate_array(
                view,
                data=values[0],
                shape=[values[1]],
                strides=[WORD(8)],
                itemsize=WORD(8),
                meminfo=None,
            )
            return view._getvalue()

        return kind(WORDS, types.int64), generate

    return definition


implements(memory.readable)(_array_over(readonly=True))
implements(memory.writable)(_array_over(readonly=False))


@implements(memory.load_flag)
def _load_flag(typing: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(values[0], "monotonic", 8)

    return types.int64(WORDS), generate


@implements(memory.read_clock)
def _read_clock(typing: Any, clock: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        timespec = cgutils.alloca_once(builder, ir.ArrayType(WORD, 2))
        prototype = ir.FunctionType(INT32, [INT32, timespec.type])
        function = cgutils.get_or_insert_function(builder.module, prototype, "clock_gettime")
        builder.call(function, [builder.trunc(values[0], INT32), timespec])
        parts = cgutils.unpack_tuple(builder, builder.load(timespec))
        seconds, nanoseconds = (builder.sitofp(part, ir.DoubleType()) for part in parts)
        return builder.fadd(seconds, builder.fmul(nanoseconds, ir.DoubleType()(1e-9)))

    return types.float64(types.int64), generate


def _call(context: Any, builder: Any, result: Any, kinds: list[Any], values: Any) -> Any:
    """The status and the result of a call by address."""
    prototype = context.call_conv.get_function_type(result, kinds)
    function = builder.inttoptr(values[0], prototype.as_pointer())
    passed = cgutils.unpack_tuple(builder, values[1])
    return context.call_conv.call_function(builder, function, result, kinds, passed)


def _call_returning(result: Any) -> Any:
    def definition(typing: Any, address: Any, *arguments: Any) -> Any:
        kinds = [types.unliteral(argument) for argument in arguments]

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            status, value = _call(context, builder, result, kinds, values)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return value

        return result(types.int64, types.StarArgTuple.from_types(kinds)), generate

    return definition


def _attempt_returning(result: Any) -> Any:
    def definition(typing: Any, address: Any, *arguments: Any) -> Any:
        kinds = [types.unliteral(argument) for argument in arguments]
        pair = types.Tuple([types.boolean, result])

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            status, value = _call(context, builder, result, kinds, values)
            return context.make_tuple(builder, pair, [status.is_error, value])

        return pair(types.int64, types.StarArgTuple.from_types(kinds)), generate

    return definition


implements(memory.call_for_int)(_call_returning(types.int64))
implements(memory.call_for_float)(_call_returning(types.float64))
implements(memory.attempt_for_int)(_attempt_returning(types.int64))
implements(memory.attempt_for_float)(_attempt_returning(types.float64))
