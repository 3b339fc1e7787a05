"""Attributes and subscripts."""

from __future__ import annotations

import inspect
from collections import deque
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from wyb._compiler import views
from wyb._compiler.comparisons import compare
from wyb._compiler.memory import field_types
from wyb._compiler.numbers import as_float, as_word, plain
from wyb._compiler.prelude import arrays, lists, text
from wyb._compiler.prelude.support import Buffer, Whole
from wyb._compiler.sequences import (
    check_changeable,
    checked_index,
    indexable,
    is_list,
    is_range,
    is_row,
    is_sequence,
    is_tuple,
    item,
    length,
    method_of,
    set_item,
    span,
)
from wyb._compiler.shapes import field_names
from wyb._compiler.sources import imports_numpy
from wyb._compiler.traps import Trap, error
from wyb._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    TEXT,
    Heap,
    Member,
    Phantom,
    Pointer,
    Reference,
    Static,
    Tuple,
    Type,
    View,
    class_of,
    takes_room,
)
from wyb._compiler.values import NOTHING, Value, parts, scalar, static, tuple_of
from wyb._compiler.writer import Writer

_METHODS: dict[type, type] = {
    **{list: lists.List, deque: lists.Deque, tuple: lists.Sequence, range: lists.Sequence},
    **{bytes: lists.Sequence, str: text.String, int: Whole},
}
_MISSING: Any = object()
_member = lru_cache(maxsize=4096)(inspect.getattr_static)


@dataclass(eq=False)
class Bound(Phantom):
    function: Value
    owner: Value


def coerced(w: Writer, value: Value, to: Type | None) -> Value:
    """For the engine's own fields and parameters."""
    if to == FLOAT:
        return as_float(w, value)
    if to == TEXT:
        return w.cases(value, partial(_as_text, w))
    return as_word(w, value) if to == INT else value


def _as_text(w: Writer, value: Value) -> Value:
    if (value := plain(w, value)).type != TEXT:
        raise error()
    return value


def _struct_field(w: Writer, value: Value, name: str) -> tuple[str, Any]:
    if not w.is_trusted:
        raise error()
    kinds = field_types(value.type.cls)
    return f"{value.code}->m{[*kinds].index(name)}", kinds[name]


def _object_field(w: Writer, value: Value, name: str) -> tuple[str, str, int]:
    """The field, the word that says which fields are set, and its bit there."""
    cells = value.type.cells
    if len(cells) > 63:
        raise Trap("uses an object with over 63 attributes")
    record = f"(({object_struct(w, value.type)}*){value.code})"
    return f"{record}->a{[*cells].index(name)}", f"{record}->set", 1 << [*cells].index(name)


def object_struct(w: Writer, kind: Heap) -> str:
    return w.program.struct(enumerate(cell.type for cell in kind.cells.values()), "W set;")


def attribute(w: Writer, value: Value, name: str) -> Value:
    return w.cases(value, lambda one: _attribute(w, w.hold(one), name))


def _attribute(w: Writer, value: Value, name: str) -> Value:
    kind, cls = value.type, class_of(value.type)
    if isinstance(kind, Static):
        found = getattr(value.known, name, _MISSING)
        if found is _MISSING:
            raise error(f"uses .{name}, which is not there")
        return w.constant(found)
    if isinstance(kind, Reference) and name in kind.cls.fields:
        return w.new(*reversed(_struct_field(w, value, name)))
    names = ("start", "stop", "step") if is_range(kind) else field_names(cls)
    if name in names and isinstance(kind, Tuple):
        return parts(value)[names.index(name)]
    if name in names and isinstance(kind, View):
        return views.load(w, views.field(value, names.index(name)))
    found = _member(cls, name, _MISSING)
    if (
        isinstance(kind, Heap)
        and not is_list(kind)
        and (held := kind.cells.get(name))
        and held.type
    ):
        field, flags, bit = _object_field(w, value, name)
        w.effects.append((False, kind))
        if not w.scope.code.is_prelude:
            w.check(f"!({flags}&{bit}L)", f"reads .{name} before it is set")
        return w.new(held.type, field)
    is_data = name in ("name", "value") or not (inspect.isfunction(found) or issubclass(cls, str))
    if isinstance(kind, Member) and is_data:
        return of_members(w, value, lambda member: getattr(member, name))
    if isinstance(found, property):
        return w.call(found.fget, value)
    if isinstance(found, staticmethod | classmethod):
        return w.constant(getattr(cls, name))
    if method := method_of(kind, name):
        return Value(Bound(static(method), value))
    for builtin, methods in _METHODS.items():
        if issubclass(cls, builtin) and found is not _MISSING and hasattr(methods, name):
            return Value(Bound(static(getattr(methods, name)), plain(w, value)))
    is_of_state = is_row(kind) and kind.access == "read" and imports_numpy(w.scope.code.module)
    if (cls is np.ndarray or is_of_state) and name in vars(arrays.Array):
        return Value(Bound(static(getattr(arrays.Array, name)), value))
    cls = getattr(cls, "STANDS_FOR", cls)
    if found is _MISSING and not hasattr(cls, name):
        raise error(f"uses .{name}, which is not there")
    if found is _MISSING or hasattr(type(found), "__get__"):
        raise Trap(f"uses {cls.__name__}.{name}")
    return w.constant(found)


def of_members(w: Writer, value: Value, ask: Any) -> Value:
    """Ask Python about each member of an enum, and look the answer up."""
    try:
        answers = [ask(each) for each in ([value.known] if value.is_known else value.type.cls)]
    except AttributeError:
        raise error() from None
    index = scalar(0) if value.is_known else Value(INT, value.code)
    return subscript(w, w.constant(answers), index)


def set_attribute(w: Writer, owner: Value, name: str, new: Value) -> None:
    def store(value: Value) -> Value:
        kind, cls = value.type, class_of(value.type)
        found = _member(cls, name, None)
        if isinstance(kind, Reference):
            field, wanted = _struct_field(w, value, name)
            w.emit(f"{field}={coerced(w, new, wanted).code};")
        elif isinstance(found, property) and found.fset:
            w.call(found.fset, value, new)
        elif method_of(kind, "__setattr__") or isinstance(found, property):
            raise Trap(f"sets .{name} in its own way")
        elif isinstance(kind, View) and name in field_names(cls):
            views.check_writable(value)
            views.store(w, views.field(value, field_names(cls).index(name)), new)
        elif isinstance(kind, Heap) and not is_list(kind):
            wider = kind.cell(name).widen(new.type)
            field, flags, bit = _object_field(w, value, name)
            if not cls.__module__.startswith("wyb._compiler"):
                w.emit(f"{flags}|={bit}L;")
            w.emit(f"{field}={w.program.packed(new, wider)};" if takes_room(wider) else "")
        else:
            check_changeable(value)
        return NOTHING

    new = w.hold(new)
    w.cases(w.hold(owner), store)


def subscript(w: Writer, container: Value, index: Value) -> Value:
    def get(value: Value) -> Value:
        kind = value.type
        if isinstance(kind, Pointer):
            return w.new(kind.item, f"{value.code}[{as_word(w, index).code}]")
        if method := method_of(kind, "__getitem__"):
            return w.call(method, value, index)
        if isinstance(kind, Static) and hasattr(value.known, "__getitem__"):
            return _of_static(w, value.known, index)
        if class_of(kind) is np.ndarray and is_tuple(index.type):
            for part in parts(index):
                value = subscript(w, value, part)
            return value
        if class_of(kind) is np.ndarray and class_of(index.type) in (bool, np.bool_):
            raise Trap("masks a NumPy array")
        if not (is_sequence((value := indexable(w, value)).type) or class_of(kind) is Buffer):
            raise error("takes an item of something that has none")
        return item(w, value, checked_index(w, value, index))

    index = w.hold(index)
    return w.cases(container, lambda one: get(w.hold(one)))


def _of_static(w: Writer, table: Any, index: Value) -> Value:
    """Such as a list or a dict of functions, or an enum by name."""
    if index.is_known:
        try:
            return w.constant(table[index.known])
        except (LookupError, TypeError):
            raise error() from None
    pairs = getattr(table, "__members__", table)
    if (not isinstance(pairs, list | tuple) and not hasattr(pairs, "items")) or len(pairs) > 64:
        raise Trap(f"looks in a {type(table).__name__} that cannot be laid out")

    pairs = enumerate(pairs) if isinstance(pairs, list | tuple) else pairs.items()
    arms = ((compare(w, "eq", index, w.constant(k)), lambda v=v: w.constant(v)) for k, v in pairs)
    return w.choose(arms)


def set_subscript(w: Writer, container: Value, index: Value, new: Value) -> None:
    def put(value: Value) -> Value:
        kind = value.type
        if isinstance(kind, Pointer):
            w.emit(f"{value.code}[{as_word(w, index).code}]={coerced(w, new, kind.item).code};")
        elif method := method_of(kind, "__setitem__"):
            w.call(method, value, index, new)
        elif class_of(kind) is tuple:
            raise error()
        else:
            set_item(w, value, index, new)
        return NOTHING

    index, new = w.hold(index), w.hold(new)
    w.cases(container, lambda one: put(w.hold(one)))


def sliced(w: Writer, container: Value, bounds: list[Value], is_brief: bool) -> Value:
    """A slice that `is_brief` is used up before anything can change."""

    def cut(value: Value) -> Value:
        kind, cls, step = value.type, class_of(value.type), bounds[2]
        if all(each.is_known for each in bounds) and bounds[2].known != 0:
            chosen = slice(*(each.known for each in bounds))
            if value.is_known and cls in (str, tuple, range, bytes):
                return w.constant(value.known[chosen])
            if is_tuple(kind) and (cls is not list or (w.guess().holds and parts(value)[chosen])):
                guesses = frozenset([w.guess()] if cls is list else [])
                return tuple_of(parts(value)[chosen], list if cls is list else tuple, guesses)
        if not is_sequence(kind) or cls in (deque, range):
            raise Trap(f"slices a {cls.__name__}")
        start, count, stride = (
            as_word(w, each) for each in parts(w.call(lists.slice_of, length(w, value), *bounds))
        )
        is_steady = is_row(kind) and (kind.access != "write" or is_brief) and cls is not str
        if is_steady and step.type == NONE and not kind.shape.unsigned and w.guess().holds:
            return span(w, value, start, count, frozenset([w.guess()]))
        if not issubclass(cls, list | tuple | str):
            raise Trap(f"takes that slice of a {cls.__name__}")
        if cls is str:
            return w.call(text.part, value, start, count, stride)
        made = static(tuple if issubclass(cls, tuple) else list)
        return w.call(lists.part, made, value, start, count, stride)

    return w.cases(container, lambda one: cut(w.hold(one)))


def is_instance(w: Writer, value: Value, classes: Value) -> Value:
    if not classes.is_known:
        raise Trap("asks about a class that varies")

    def test(one: Value) -> Value:
        cls = getattr(class_of(one.type), "STANDS_FOR", class_of(one.type))
        if getattr(one.type, "may_be_bool", False) and issubclass(
            bool, classes.known
        ) != issubclass(int, classes.known):
            raise Trap("asks whether a number is a bool")
        return Value(BOOL, f"{int(found := issubclass(cls, classes.known))}L", found)

    return w.cases(value, test)
