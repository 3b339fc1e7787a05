"""Lists, tuples, ranges, strings and rows of laid-out data: their lengths, items and loops."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import EnumType
from functools import lru_cache
from typing import Any

from wyb._compiler import views
from wyb._compiler.numbers import as_word, plain
from wyb._compiler.prelude.support import Buffer
from wyb._compiler.shapes import Row
from wyb._compiler.sources import in_library
from wyb._compiler.traps import Cause, Trap, error
from wyb._compiler.types import (
    BOOL,
    INT,
    TEXT,
    Heap,
    Phantom,
    Static,
    Tuple,
    Type,
    View,
    alternatives,
    class_of,
    revoke_guesses,
    takes_room,
)
from wyb._compiler.values import NOTHING, Value, parts, scalar, tuple_of
from wyb._compiler.writer import Writer

Body = Callable[[Value], object]
_MOST_COPIES = 8  # of a loop's body, when loops over tuples are written out
_NO_ROOM = "needs too much memory"


@dataclass(eq=False)
class Lazy(Phantom):
    """An iterator. `run` writes its loop round a body, so nothing is built."""

    run: Callable[[Body], None]
    key: Any


def lazy(w: Writer, run: Callable[[Body], None]) -> Value:
    number = w.iterators[w.key()] = w.iterators.get(w.key(), 0) + 1
    value = w.variables[w.key(number)] = Value(Lazy(run, w.key(number)))
    return value


def is_list(kind: Type) -> bool:
    """In the arena. A deque and a tuple of unknown length are lists too."""
    return isinstance(kind, Heap) and kind.cls.__module__ in ("builtins", "collections")


def is_row(kind: Type) -> bool:
    return isinstance(kind, View) and isinstance(kind.shape, Row)


def is_tuple(kind: Type) -> bool:
    return isinstance(kind, Tuple) and issubclass(kind.cls, tuple | list)


def is_range(kind: Type) -> bool:
    """Held by its bounds. One in a table is a row."""
    return isinstance(kind, Tuple) and kind.cls is range


def is_sequence(kind: Type) -> bool:
    is_builtin = is_list(kind) or is_row(kind) or is_tuple(kind) or class_of(kind) in (range, str)
    return is_builtin and not isinstance(kind, Static) and not method_of(kind, "__iter__")


def method_of(kind: Type, name: str) -> Any:
    """One that is written in Python."""
    return _method_of(class_of(kind), name)


@lru_cache(maxsize=4096)
def _method_of(cls: Any, name: str) -> Any:
    found = inspect.getattr_static(cls, name, None)
    is_own = inspect.isfunction(found) and not in_library(found.__globals__.get("__name__"))
    return found if is_own and not found.__code__.co_filename.startswith("<") else None


def indexable(w: Writer, value: Value) -> Value:
    """Constants that are held by value get a table."""
    if isinstance(value.type, Static) and isinstance(value.known, EnumType):
        return w.constant(tuple(value.known))
    value = plain(w, value)
    return views.table(w, value.known) if value.is_known and value.type == TEXT else value


def header(value: Value) -> str:
    return f"((List*){value.code})"


def length(w: Writer, value: Value) -> Value:
    def measure(value: Value) -> Value:
        kind, value = (value := indexable(w, value)).type, w.hold(value)
        if method := method_of(kind, "__len__"):
            return as_word(w, w.call(method, value))
        if value.is_known and hasattr(value.known, "__len__"):
            return scalar(len(value.known))
        if is_list(kind):
            w.effects.append((False, kind))
            return w.new(INT, f"{header(value)}->n")
        if is_row(kind) or is_tuple(kind):
            return views.length_of(value) if is_row(kind) else scalar(len(kind.items))
        if kind == TEXT:
            w.check(f"!is_ascii({value.code})", "takes apart text that is not ASCII", Cause.RARE)
            return w.new(INT, f"bytes_in({value.code})")
        if is_range(kind):
            count = w.new(INT, f"range_length({','.join(x.code for x in parts(value))})")
            w.check(f"{count.code}<0")
            return count
        raise error("takes the length of something that has none")

    return w.cases(value, measure)


def fixed_length(value: Value) -> int | None:
    if is_tuple(value.type):
        return len(value.type.items)
    if value.is_known and isinstance(value.known, range | str):
        return len(value.known)
    return value.type.shape.length if is_row(value.type) else None


def _slot(w: Writer, value: Value, index: str) -> str:
    start = value.code if value.type.cls is Buffer else f"{header(value)}->v"
    return f"(({w.program.c(value.type.cell().type)}*){start})[{index}]"


def item(w: Writer, value: Value, index: Value) -> Value:
    """The index is in range, and not negative."""
    value = indexable(w, value)
    kind = value.type
    if is_tuple(kind):
        if index.is_known:
            return parts(value)[index.known]
        if value.is_known and not isinstance((table := views.table(w, value.known)).type, Static):
            return item(w, table, index)
        tests = [Value(BOOL, f"({index.code}=={at})") for at in range(len(kind.items) - 1)]
        return w.choose(zip([*tests, None], (lambda x=x: x for x in parts(value)), strict=False))
    if is_row(kind):
        if value.is_known and index.is_known:
            return w.constant(value.known[index.known])
        return views.by_place(w, value, index, lambda slot: views.load(w, slot))
    if kind == TEXT:
        return Value(TEXT, f"({value.code}>>8*{index.code}&255)")
    if is_range(kind):
        start, _, step = parts(value)
        return w.new(INT, f"{start.code}+{index.code}*{step.code}")
    if (held := kind.cell().type) is None:
        raise error()  # nothing is ever put there, as far as is known
    w.effects.append((False, kind))
    return w.new(held, _slot(w, value, index.code))


def checked_index(w: Writer, value: Value, index: Value) -> Value:
    index = as_word(w, index)
    if class_of(value.type) is Buffer:
        return index
    count = length(w, value)
    if index.is_known and count.is_known:
        if not -count.known <= index.known < count.known:
            raise error("uses an index that is out of range")
        return scalar(index.known % count.known)
    if not w.scope.is_checked:
        return w.hold(index)
    index = w.new(INT, index.code)
    w.check(f"outside(&{index.code},{count.code})", "uses an index that is out of range")
    return index


def check_changeable(value: Value) -> None:
    revoke_guesses(value.type)
    if isinstance(value.type, View):
        views.check_writable(value)
        raise Trap("changes the length of a list in the state", Cause.RESHAPE)
    if not isinstance(value.type, Heap):
        raise Trap("changes a global") if value.is_known else error()


def set_item(w: Writer, value: Value, index: Value, new: Value) -> None:
    if is_row(value.type) and value.type.shape.cls is list:
        views.check_writable(value)
        views.by_place(w, value, checked_index(w, value, index), lambda at: views.store(w, at, new))
        return
    check_changeable(value)
    index, kind = checked_index(w, value, index), value.type.cell().widen(new.type)
    if takes_room(kind):
        w.emit(f"{_slot(w, value, index.code)}={w.program.packed(new, kind)};")


def allocate(w: Writer, kind: Heap, size: str) -> Value:
    made = w.new(kind, f"take(r,{size})")
    w.leave(f"!{made.code}", w.site(_NO_ROOM, Cause.RARE))
    return made


def new_buffer(w: Writer, room: Value) -> Value:
    kind = w.heap(Buffer)
    return allocate(w, kind, f"{room.code}*sizeof({w.program.c(kind.cell().type)})")


def new_list(w: Writer, cls: Any = list, room: Value | None = None, purpose: Any = None) -> Value:
    kind, count = w.heap(cls, purpose), w.hold(room).code if room else "8"
    made = w.new(kind, f"new_list(r,{count},sizeof({w.program.c(kind.cell().type)}))")
    w.leave(f"!{made.code}", w.site(_NO_ROOM, Cause.RARE))
    return made


def append(w: Writer, value: Value, new: Value) -> Value:
    check_changeable(value)
    kind, at = value.type.cell().widen(new.type), header(value)
    w.leave(f"is_full(r,{at},sizeof({w.program.c(kind)}))", w.site(_NO_ROOM, Cause.RARE))
    w.emit(f"{_slot(w, value, f'{at}->n++')}={w.program.packed(new, kind)};")
    return NOTHING


def collect(w: Writer, source: Value, cls: Any = list, purpose: Any = None) -> Value:
    is_sized = all(map(is_sequence, alternatives(source.type)))
    made = new_list(w, cls, length(w, source) if is_sized else None, purpose)
    each(w, source, lambda one: append(w, made, one))
    return w.alive(made)


def fixed_list(w: Writer, items: Iterable[Value]) -> Value:
    """A list whose length is known is held by value, until it is seen to change."""
    items = [*map(w.hold, items)]
    if items and (guess := w.guess()).holds:
        return tuple_of(items, list, frozenset([guess]))
    made = new_list(w, list, scalar(max(len(items), 4) if items else 16))
    for one in items:
        append(w, made, one)
    return made


def unpacked(w: Writer, value: Value, count: int | None = None) -> list[Value]:
    """`count` is needed if the length is not known when compiling."""
    value = w.hold(indexable(w, value))
    if not is_sequence(value.type):
        value = collect(w, value, purpose="unpacked")
    if (known := fixed_length(value)) is not None:
        if count not in (None, known):
            raise error("unpacks the wrong number of values")
        count = known
    elif count is None:
        raise Trap("spreads a sequence whose length varies")
    else:
        w.check(f"{length(w, value).code}!={count}", "unpacks the wrong number of values")
    return [w.hold(item(w, value, scalar(at))) for at in range(count)]


def each(w: Writer, source: Value, body: Body, changing: Iterable[Any] = ()) -> None:
    source = w.hold(indexable(w, source))
    kind = source.type
    if isinstance(kind, Lazy):
        if w.variables.get(kind.key) is not source:
            raise Trap("goes through an iterator more than once")
        w.variables[kind.key] = NOTHING
        kind.run(body)
    elif method := method_of(kind, "__iter__"):
        each(w, w.call(method, source), body)
    elif isinstance(kind, Static) and isinstance(source.known, list | tuple | dict):
        _unrolled(w, [w.constant(one) for one in source.known], body)
    elif is_tuple(kind) and len(kind.items) * w.copies <= _MOST_COPIES and len(kind.items) <= 4:
        _unrolled(w, parts(source), body)
    elif all(map(is_sequence, alternatives(kind))):
        _counted(w, source, body, changing)
    elif len(alternatives(kind)) > 1:
        with w.attempt():
            w.cases(source, lambda one: each(w, one, body) or NOTHING)  # type: ignore[func-returns-value]
    elif not any(hasattr(class_of(kind), name) for name in ("__iter__", "__getitem__")):
        raise error("loops over something that has no items")
    else:
        raise Trap(f"loops over a {class_of(kind).__name__}")


def _unrolled(w: Writer, items: Any, body: Body) -> None:
    before, w.copies = w.copies, w.copies * len(items)
    for one in items:
        if w.variables is not None:
            with w.attempt():
                body(one)
    w.copies = before


def _counted(w: Writer, source: Value, body: Body, changing: Iterable[Any]) -> None:
    bound = fixed_length(source)
    if bound is None and is_row(source.type):
        bound = source.type.shape.longest
    if bound == 0:
        return
    is_fixed = not any(map(is_list, alternatives(source.type)))
    first, count = "0", length(w, source)
    if is_plain_range := is_range(source.type) and parts(source)[2].known == 1:
        first, count = parts(source)[0].code, parts(source)[1]
    counter, end = w.new(INT, first).code, w.label()
    with w.loop(bound, changing):
        now = count if is_fixed else length(w, source)
        if class_of(source.type).__name__ == "deque":
            w.check(f"{now.code}!={count.code}", "changes a deque while going through it")
        w.jump(end, Value(BOOL, f"({counter}>={now.code})"))
        index = w.new(INT, f"{counter}++")
        body(index if is_plain_range else w.cases(source, lambda one: item(w, one, index)))
    w.land(end)


def ahead_of_time(w: Writer, produce: Callable[[], Any], consume: Callable[[Any], object]) -> None:
    """Make all of an iterator's items before any is used, if that changes nothing."""
    if not (guess := w.guess(w.scope.node, "ahead")).holds:
        raise Trap("changes what an iterator is using, in the middle of its loop")
    begun = len(w.effects)
    produced = produce()
    middle = len(w.effects)
    consume(produced)
    making, using = w.effects[begun:middle], w.effects[middle:]
    for one, other in ((making, using), (using, making)):
        if {what for writes, what in one if writes} & {what for _, what in other}:
            guess.revoke()


def span(w: Writer, row: Value, start: Value, count: Value, guesses: Any) -> Value:
    """Part of a row, with no copy."""
    kind = row.type
    known = count.known if count.is_known else None
    shape = replace(kind.shape, length=known, longest=kind.shape.length or kind.shape.longest)
    part = replace(kind, shape=shape, guesses=kind.guesses | guesses)
    code = f"{views.start_of(row)}+{start.code}*{shape.item.size * kind.width}"
    return w.new(part, code if count.is_known else f"(Span){{{code},{count.code}}}")
