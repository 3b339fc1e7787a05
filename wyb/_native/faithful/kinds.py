"""Numba types for Python's sequences, and for whole numbers too large for a word."""

import copy
import operator
from array import array
from dataclasses import dataclass
from itertools import chain
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import (
    RefType,
    impl_ret_borrowed,
    iternext_impl,
    lower_builtin,
    lower_cast,
    lower_constant,
)
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.cpython import listobj, slicing
from numba.extending import infer_getattr, intrinsic, models, register_model, typeof_impl

from wyb._native.tables import Constant, Rows

WORD = ir.IntType(64)
_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean}


class Table(types.IterableType):
    """A sequence in memory that outlives the call: a global table, the state, or a slice of one.

    `kind` is what it is in Python, as in `Rows`, or "state" for a list that the engine passes.
    Nothing is allocated or reference-counted, unless it is `owned`: then it may be a copy.
    """

    def __init__(
        self,
        dtype: Any,
        kind: str,
        mutable: bool = False,
        strided: bool = False,
        owned: bool = False,
    ) -> None:
        self.dtype, self.kind = dtype, kind
        self.mutable, self.strided, self.owned = mutable, strided, owned
        traits = "readonly " * (not mutable) + "strided " * strided + "owned " * owned
        super().__init__(f"{traits}{kind}<{dtype}>")

    @property
    def iterator_type(self) -> Any:
        return TableIterator(self)

    @property
    def as_numpy(self) -> Any:
        if isinstance(self.dtype, Table) and not self.strided:
            row = self.dtype.as_numpy
            return row.copy(ndim=row.ndim + 1) if isinstance(row, types.Array) else self
        if not isinstance(self.dtype, types.Number | types.Boolean):
            return self
        return types.Array(self.dtype, 1, "A" if self.strided else "C", readonly=not self.mutable)

    def sliced(self, by: Any) -> "Table":
        return Table(self.dtype, self.kind, self.mutable, self.strided or by.has_step, self.owned)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, types.Array) and self.as_numpy is not self:
            return self.as_numpy.unify(context, other)
        if isinstance(other, types.List) and other.dtype == self.dtype and not self.mutable:
            return None if self.owned else types.List(self.dtype)  # it may as well be copied
        if not isinstance(other, Table) or other.dtype != self.dtype:
            return None
        kinds = {self.kind, other.kind}
        kind = min(kinds) if len(kinds) == 1 or kinds == {"list", "state"} else "mixture"
        mutable, strided = self.mutable and other.mutable, self.strided or other.strided
        return Table(self.dtype, kind, mutable, strided, self.owned or other.owned)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        wider = isinstance(other, Table) and self.unify(context, other) == other
        return Conversion.safe if wider else None


class TableIterator(types.SimpleIteratorType):
    def __init__(self, table: Table) -> None:
        self.table = table
        super().__init__(f"iter({table})", table.dtype)


@register_model(Table)
class _TableModel(models.StructModel):
    def __init__(self, manager: Any, table: Table) -> None:
        fields = {"first": types.voidptr, "size": types.int64, "step": types.int64}
        if table.owned:
            fields["owner"] = types.MemInfoPointer(types.int64)
        super().__init__(manager, table, list(fields.items()))


@register_model(TableIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: TableIterator) -> None:
        fields = {"table": iterator.table, "index": types.EphemeralPointer(types.int64)}
        super().__init__(manager, iterator, list(fields.items()))


def make_table(builder: Any, first: Any, size: Any, step: Any = None, *owner: Any) -> Any:
    parts = builder.bitcast(first, cgutils.voidptr_t), size, step or WORD(1), *owner
    return cgutils.make_anonymous_struct(builder, parts)


def state_over(mutable: bool) -> Any:
    """The code for `memory.readable` and `memory.writable`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return make_table(builder, *values)

    def definition(typing: Any, start: Any, size: Any) -> Any:
        return Table(types.int64, "state", mutable)(start, types.int64), generate

    return intrinsic(definition)


@intrinsic
def owning(typing: Any, words: Any) -> Any:
    """A table over a list that nothing else holds, and so nothing can resize."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        held = listobj.ListInstance(context, builder, words, *values)
        table = make_table(builder, held.data, held.size, WORD(1), held.meminfo)
        return impl_ret_borrowed(context, builder, signature.return_type, table)

    return Table(words.dtype, "state", mutable=True, owned=True)(words), generate


def _owner(builder: Any, kind: Table, table: Any) -> Any:
    return builder.extract_value(table, 3) if kind.owned else cgutils.voidptr_t(None)


def _step(builder: Any, kind: Table, table: Any) -> Any:
    return builder.extract_value(table, 2) if kind.strided else WORD(1)


def _address(context: Any, builder: Any, kind: Table, table: Any, index: Any) -> Any:
    pointer = context.get_data_type(kind.dtype).as_pointer()
    first = builder.bitcast(builder.extract_value(table, 0), pointer)
    return builder.gep(first, [builder.mul(index, _step(builder, kind, table))])


def _checked_address(context: Any, builder: Any, kind: Table, table: Any, index: Any) -> Any:
    """An index from the end is rare, so the usual one costs a single comparison."""
    size, usual = builder.extract_value(table, 1), builder.block
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, size)):
        wrapped = builder.add(index, size)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", wrapped, size)):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
        rare = builder.block
    place = builder.phi(WORD)
    place.add_incoming(index, usual)
    place.add_incoming(wrapped, rare)
    return _address(context, builder, kind, table, place)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(len, Table)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        table, index = arguments
        if not isinstance(table, Table) or table.kind == "set":
            return None
        if isinstance(index, types.SliceType):
            return table.sliced(index)(table, index)
        return table.dtype(table, types.int64) if is_whole(index) else None


@lower_builtin(operator.getitem, Table, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    address = _checked_address(context, builder, kind, *values)
    return context.unpack_value(builder, kind.dtype, address)


@lower_builtin(operator.getitem, Table, types.SliceType)
def _get_slice(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (kind, cut_kind), table = signature.args, values[0]
    cut = context.make_helper(builder, cut_kind, values[1])
    slicing.guard_invalid_slice(context, builder, cut_kind, cut)
    slicing.fix_slice(builder, cut, builder.extract_value(table, 1))
    view = make_table(
        builder,
        _address(context, builder, kind, table, cut.start),
        slicing.get_slice_length(builder, cut),
        builder.mul(cut.step, _step(builder, kind, table)),
        *[_owner(builder, kind, table)] * kind.owned,
    )
    return impl_ret_borrowed(context, builder, signature.return_type, view)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    """A slice of a table is assigned to by `library.overwrite`. Numba's lists lack `[True]`."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        table, index, value = arguments
        if isinstance(table, types.List) and isinstance(index, types.Boolean):
            return self.context.resolve_setitem(table, types.int64, value)
        if isinstance(table, types.Array) and isinstance(value, Table) and value.as_numpy != value:
            return self.context.resolve_setitem(table, index, value.as_numpy)
        if not isinstance(table, Table) or not table.mutable:
            return None
        if isinstance(index, types.SliceType):
            return types.none(*arguments) if isinstance(value, types.IterableType) else None
        fits = is_whole(index) and self.context.can_convert(value, table.dtype)
        return types.none(table, types.int64, table.dtype) if fits else None


@lower_builtin(operator.setitem, Table, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    kind = signature.args[0]
    address = _checked_address(context, builder, kind, *values[:2])
    context.pack_value(builder, kind.dtype, values[2], address)


@lower_builtin("getiter", Table)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = cgutils.alloca_once_value(builder, WORD(0))
    iterator = cgutils.make_anonymous_struct(builder, [values[0], index])
    return impl_ret_borrowed(context, builder, signature.return_type, iterator)


@lower_builtin("iternext", TableIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].table
    table, counter = cgutils.unpack_tuple(builder, values[0], 2)
    index = builder.load(counter)
    more = builder.icmp_unsigned("<", index, builder.extract_value(table, 1))
    result.set_valid(more)
    with builder.if_then(more):
        address = _address(context, builder, kind, table, index)
        result.yield_(context.unpack_value(builder, kind.dtype, address))
        builder.store(builder.add(index, WORD(1)), counter)


@lower_cast(Table, Table)
def _same_table(context: Any, builder: Any, source: Any, target: Any, table: Any) -> Any:
    if not target.owned:
        return table
    parts = cgutils.unpack_tuple(builder, table, 3)
    return make_table(builder, *parts, _owner(builder, source, table))


@lower_cast(Table, types.Array)
def _table_to_array(context: Any, builder: Any, source: Any, target: Any, table: Any) -> Any:
    """The rows of one depth lie end to end, so those of one length are an array already."""
    view, item = context.make_array(target)(context, builder), context.get_data_type(target.dtype)
    first, count = cgutils.unpack_tuple(builder, table, 2)
    shape, width = [count], WORD(context.get_abi_sizeof(item))
    strides = [builder.mul(width, _step(builder, source, table))]
    for _ in range(target.ndim - 1):
        first, size = _even_rows(context, builder, source.dtype, first, count)
        shape, count = [*shape, size], builder.mul(count, size)
        strides = [*(builder.mul(each, size) for each in strides), width]
    data, owner = builder.bitcast(first, item.as_pointer()), _owner(builder, source, table)
    context.populate_array(
        view, data=data, shape=shape, strides=strides, itemsize=width, meminfo=owner
    )
    return view._getvalue()


def _even_rows(context: Any, builder: Any, kind: Table, first: Any, count: Any) -> list[Any]:
    """Where the items of `count` rows start, and how many each has."""
    empty = cgutils.alloca_once_value(builder, context.get_data_type(kind)(None))
    rows = builder.bitcast(first, empty.type)
    top = builder.load(builder.select(cgutils.is_null(builder, count), empty, rows))
    with cgutils.for_range(builder, count) as loop:
        row = builder.load(builder.gep(rows, [loop.index]))
        sizes = (builder.extract_value(each, 1) for each in (top, row))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", *sizes)):
            context.call_conv.return_user_exc(builder, ValueError, ("the rows differ in length",))
    return cgutils.unpack_tuple(builder, top, 2)


def _declared(key: Any) -> type:
    """It makes a name known to Numba. It is `choosing` that gives a call its meaning."""
    return type("Declared", (AbstractTemplate,), {"key": key, "generic": lambda *_: None})


def _declare_methods(owner: Any, *names: str) -> None:
    templates = {name: _declared((owner, name)) for name in names}

    @infer_getattr
    class Methods(AttributeTemplate):
        key = owner

        def generic_resolve(self, value: Any, name: str) -> Any:
            return types.BoundFunction(templates[name], value) if name in templates else None


_declare_methods(Table, "count", "index", "copy", "sort")
_declare_methods(types.Array, "count", "index")
_declare_methods(types.UniTuple, "count")
_declare_methods(types.Integer, "bit_count", "bit_length")
for _function in (copy.copy, copy.deepcopy, reversed, any, all):
    infer_global(_function)(_declared(_function))


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember | Huge)


def type_of_shape(shape: Any) -> Any:
    if isinstance(shape, Rows):
        return Table(type_of_shape(shape.item), shape.kind)
    if isinstance(shape, tuple):
        return types.BaseTuple.from_types([type_of_shape(each) for each in shape])
    return _NUMBERS[shape]


def embed(context: Any, builder: Any, constant: Constant) -> Any:
    (data,) = _data(context, builder, type_of_shape(constant.shape), [constant.value])
    return context.data_model_manager[type_of_shape(constant.shape)].from_data(builder, data)


def _data(context: Any, builder: Any, kind: Any, values: list[Any]) -> list[Any]:
    """A constant for each value. The items of all the rows of one depth share a block."""
    held = context.get_data_type(kind)
    if isinstance(kind, types.BaseTuple):
        columns = zip(kind, zip(*values, strict=True), strict=False)
        parts = [_data(context, builder, member, list(column)) for member, column in columns]
        return [held(list(members)) for members in zip(*parts, strict=True)]
    if not isinstance(kind, Table):
        return [held(float(each) if kind == types.float64 else int(each)) for each in values]
    items, item = list(chain.from_iterable(values)), context.get_data_type(kind.dtype)
    if code := {types.int64: "q", types.float64: "d", types.boolean: "b"}.get(kind.dtype):
        raw = bytearray(array(code, map(float if code == "d" else int, items)))
        content = cgutils.create_constant_array(ir.IntType(8), raw)  # far quicker to parse
    else:
        content = ir.ArrayType(item, len(items))(_data(context, builder, kind.dtype, items))
    block = cgutils.global_constant(builder, ".table", content)
    block.align = 8
    first, width, rows, at = block.bitcast(cgutils.voidptr_t), context.get_abi_sizeof(item), [], 0
    for row in values:
        rows.append(held([first.gep([WORD(at * width)]), WORD(len(row)), WORD(1)]))
        at += len(row)
    return rows


@dataclass(frozen=True)
class HugeNumber:
    value: int


class Huge(types.Literal, types.Dummy):
    """A constant beyond a word, such as a 64-bit mask. As an int64 it is its lowest 64 bits."""

    literal_type = types.int64


register_model(Huge)(models.OpaqueModel)


@typeof_impl.register(HugeNumber)
def _type_of_huge(number: HugeNumber, context: Any) -> Any:
    return Huge(number.value)


@lower_constant(Huge)
def _huge_constant(context: Any, builder: Any, kind: Huge, value: Any) -> Any:
    return context.get_dummy_value()


@lower_cast(Huge, types.Number)
def _huge_to_number(context: Any, builder: Any, source: Huge, target: Any, value: Any) -> Any:
    whole = source.literal_value
    number = float(whole) if isinstance(target, types.Float) else (whole + 2**63) % 2**64 - 2**63
    return context.get_constant(target, number)
