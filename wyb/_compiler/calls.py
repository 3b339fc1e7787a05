"""Calls. A function is compiled once for each choice of its arguments' types."""

from __future__ import annotations

import ast
import dataclasses
import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import EnumType
from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any, get_type_hints

from wyb._compiler.attributes import Bound, coerced, object_struct, set_attribute
from wyb._compiler.memory import type_of
from wyb._compiler.prelude import REPLACEMENTS, support
from wyb._compiler.program import Function
from wyb._compiler.sequences import (
    Body,
    ahead_of_time,
    allocate,
    append,
    each,
    lazy,
    method_of,
    new_list,
)
from wyb._compiler.shapes import field_names, is_immutable
from wyb._compiler.sources import Code, code_of, in_library
from wyb._compiler.traps import Cause, Trap, error
from wyb._compiler.types import (
    NONE,
    Cell,
    Guess,
    Heap,
    Phantom,
    Reference,
    Static,
    family,
    has_phantom,
    join,
    may_change,
    takes_room,
)
from wyb._compiler.values import NOTHING, Value, of_type, parts, static, tuple_of
from wyb._compiler.writer import Scope, Writer

Arguments = dict[str, Value]
INTRINSICS: dict[Any, Callable[..., Value]] = {}

_signature = cache(inspect.signature)
_DEEPEST_RECURSION = 900  # Python itself stops at about 1,000
_MOST_VERSIONS, _LONGEST_PATH, _MOST_ROUNDS = 12, 120, 60


@dataclass(eq=False)
class Closure(Phantom):
    code: Code
    scope: Scope
    defaults: Arguments


def call(w: Writer, callee: Value, arguments: list[Value], keywords: Arguments) -> Value:
    arguments = [*map(w.hold, arguments)]
    return w.alive(w.cases(callee, lambda one: _call(w, one, arguments, keywords)))


def _call(w: Writer, callee: Value, arguments: list[Value], keywords: Arguments) -> Value:
    kind, function = callee.type, callee.known
    if isinstance(kind, Bound):
        return _call(w, kind.function, [kind.owner, *arguments], keywords)
    if isinstance(kind, Closure):
        bound = _bind(kind.code, arguments, keywords, kind.defaults.get)
        return _call_code(w, kind.code, bound, w.scope.is_checked, kind)
    if not isinstance(kind, Static):
        if method := method_of(kind, "__call__"):
            return w.call(method, callee, *arguments, **keywords)
        raise error("calls something that is not a function")
    if isinstance(function, MethodType):
        return w.call(function.__func__, w.constant(function.__self__), *arguments, **keywords)
    if isinstance(function, partial):
        given = {name: w.constant(each) for name, each in function.keywords.items()} | keywords
        return w.call(function.func, *map(w.constant, function.args), *arguments, **given)
    is_hashable = isinstance(function, Hashable)
    if is_hashable and function in INTRINSICS:
        try:
            _signature(INTRINSICS[function]).bind(w, *arguments, **keywords)
        except TypeError:
            raise Trap(f"calls {function.__name__} in that way") from None
        return INTRINSICS[function](w, *arguments, **keywords)
    function = REPLACEMENTS.get(function, function) if is_hashable else function
    if hasattr(function, "cache_info"):
        result = w.call(function.__wrapped__, *arguments, **keywords)
        if may_change(result.type):
            raise Trap("shares a list through a cache")
        return result
    is_foreign = in_library(getattr(function, "__module__", None) or "builtins")
    if isinstance(function, type) and not is_foreign:
        return _construct(w, function, arguments, keywords)
    if not isinstance(function, FunctionType) or is_foreign:
        raise Trap(f"calls {getattr(function, '__name__', type(function).__name__)}")
    return _call_function(w, function, arguments, keywords)


def _call_function(w: Writer, function: Any, arguments: list[Value], keywords: Arguments) -> Value:
    mark = getattr(function, "compiles_as", "")
    code, defaults = code_of(function), _defaults(function)
    bound = _bind(
        code, arguments, keywords, lambda x: w.constant(defaults[x]) if x in defaults else None
    )
    if mark in ("c", "c, may fail"):
        return _call_c(w, function, [*bound.values()], may_fail=mark != "c")
    is_method = (
        bool(arguments)
        and isinstance(arguments[0].type, Reference)
        and "." in function.__qualname__
    )
    is_checked = (w.scope.is_checked and not is_method) or mark == "checked"
    if not is_checked and not code.is_prelude:
        bound = {name: coerced(w, x, _annotations(function).get(name)) for name, x in bound.items()}
    if mark == "shared":
        return _call_version(w, code, bound, is_checked)
    return _call_code(w, code, bound, is_checked)


@cache
def _annotations(function: Any) -> dict[str, Any]:
    return {name: type_of(each) for name, each in get_type_hints(function).items()}


@cache
def _defaults(function: Any) -> dict[str, Any]:
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def _bind(code: Code, arguments: list[Value], keywords: Arguments, default: Any) -> Arguments:
    syntax = code.node.args
    names = [each.arg for each in [*syntax.posonlyargs, *syntax.args]]
    bound, rest = dict(zip(names, arguments, strict=False)), arguments[len(names) :]
    wanted = [x for x in [*names, *(each.arg for each in syntax.kwonlyargs)] if x not in bound]
    found = {name: keywords.get(name) or default(name) for name in wanted}
    if (
        syntax.kwarg
        or (rest and not syntax.vararg)
        or {*keywords} - {*wanted}
        or None in found.values()
    ):
        raise Trap(f"calls {code.name} in that way")
    return bound | found | ({syntax.vararg.arg: tuple_of(rest)} if syntax.vararg else {})


def _call_c(w: Writer, function: Any, arguments: list[Value], may_fail: bool) -> Value:
    w.check_trusted()
    *wanted, result = _annotations(function).values()
    given = [coerced(w, *pair).code for pair in zip(arguments, wanted, strict=True)]
    result = result or NONE
    if may_fail:
        return call_and_check(w, function.__name__, given, result)
    return w.run(result, f"{function.__name__}({','.join(given)})")


def call_and_check(
    w: Writer, name: str, given: list[str], result: Any, runtime: str = "r"
) -> Value:
    out = [w.declare(w.program.c(result))] if takes_room(result) else []
    w.leave(f"(s={name}({','.join([runtime, *given, *(f'&{x}' for x in out)])}))", "s")
    return of_type(result, "".join(out))


def _is_running(w: Writer, code: Code) -> bool:
    scope: Scope | None = w.scope
    while scope and scope.code is not code:
        scope = scope.caller
    return scope is not None


def _call_code(
    w: Writer, code: Code, bound: Arguments, is_checked: bool, closure: Closure | None = None
) -> Value:
    """Generators, inner functions and whatever is given one are written into the caller."""
    has_phantoms = any(has_phantom(each.type) for each in bound.values())
    is_inline = code.is_prelude or code.is_generator or closure or has_phantoms
    if not is_inline and w.program.guesses.get(("returns", code), Guess()).holds:
        return _call_version(w, code, bound, is_checked)
    is_recursive = not code.is_prelude and not w.guess("flat", code).holds

    def apart() -> Value:
        if has_phantoms:
            raise Trap("passes a generator or an inner function to one that calls itself")
        return (
            _call_lifted(w, closure, bound)
            if closure
            else _call_version(w, code, bound, is_checked)
        )

    def inline(on_yield: Body | None = None) -> Value:
        path = (*w.key(), code)
        if (
            not code.is_prelude and _is_running(w, code) and not isinstance(code.node, ast.Lambda)
        ) or _depth(path) > _LONGEST_PATH:
            w.guess("flat", code).revoke()
            raise Trap("calls itself in a way that cannot be compiled")
        consumer = w.scope
        parent = closure.scope if closure else None
        scope = Scope(code, code.locals, path, is_checked, code.node, parent, consumer)
        if on_yield:
            scope.on_yield = lambda value: w.within(consumer, on_yield, value)
        return _run(w, scope, bound)

    if not code.is_generator:
        return apart() if is_recursive else inline()
    if is_recursive:
        return lazy(w, lambda body: ahead_of_time(w, apart, lambda made: each(w, made, body)))

    def fused(body: Body) -> None:
        with w.attempt():
            inline(body)

    return lazy(w, fused)


def _depth(path: Any) -> int:
    return 1 + _depth(path[0]) if path else 0


def _run(w: Writer, scope: Scope, bound: Arguments) -> Value:
    w.bind(scope, bound)
    with w.meeting() as (scope.on_return, found), w.inside(scope):
        w.block(scope.code.body)
        scope.on_return(NOTHING)
    if not has_phantom(found[0].type):
        w.forget(scope)
    return found[0]


def _call_lifted(w: Writer, closure: Closure, bound: Arguments) -> Value:
    """An inner function that calls itself is given the variables that it uses, and gives back
    those that it sets.
    """
    enclosed, siblings, waiting = dict[str, Value](), dict[str, Code](), [closure.code]
    for code in waiting:  # which grows
        for name in code.mentioned:
            if name in enclosed or name in siblings or not (owner := closure.scope.owner(name)):
                continue
            value = w.read((owner.path, name))
            if isinstance(value.type, Closure) and not value.type.defaults:
                siblings[name] = value.type.code
                waiting.append(value.type.code)
            elif isinstance(value.type, Phantom):
                raise Trap("calls itself in a way that cannot be compiled")
            else:
                enclosed[name] = value
    changed = sorted({name for code in waiting for name in code.nonlocals})
    outer = {f"^{name}": enclosed[name] for name in sorted(enclosed)}
    result, *others = parts(
        _call_version(w, closure.code, bound | outer, w.scope.is_checked, siblings, changed)
    )
    for name, value in zip(changed, others, strict=True):
        w.bind(closure.scope.owner(name) or closure.scope, {name: value})
    return result


def _call_version(
    w: Writer,
    code: Code,
    bound: Arguments,
    is_checked: bool,
    siblings: dict[str, Code] | None = None,
    changed: Any = (),
) -> Value:
    program, kinds = w.program, {name: each.type for name, each in bound.items()}
    running = [key for key, x in program.unsettled.items() if key[0] is code and x.is_being_written]
    for _, _, *earlier in running:  # a list that each level makes anew must not make a new version
        if [*map(family, earlier)] == [*map(family, kinds.values())]:
            kinds = dict(zip(kinds, map(join, earlier, kinds.values()), strict=True))
    key, is_boundary = (code, is_checked, *kinds.values()), is_checked and not w.scope.is_checked
    fill = partial(
        _fill, code=code, kinds=kinds, is_checked=is_checked, siblings=siblings, changed=changed
    )
    if not (function := program.settled.get(key) or program.unsettled.get(key)):
        if len(running) > _MOST_VERSIONS:
            raise Trap("calls itself with ever new kinds of value")
        function = program.unsettled[key] = program.new_function(code.name)
    if function.is_being_written:
        function.is_recursive = function.may_trap = True
        w.is_open |= function is not w.function
    elif is_boundary and not function.is_settled:
        del program.unsettled[key]
        settle(w, function, fill)
    elif not function.is_settled and function.written_in is not program.round:
        w.rewritten(function, fill)
    if function.is_settled:
        program.settled[key] = function
    elif not function.is_being_written:
        w.is_open = True
    given = [program.packed(bound[name], kind) for name, kind in kinds.items() if takes_room(kind)]
    return _emit_call(w, function, given, is_boundary)


def settle(w: Writer, function: Function, fill: Callable[[Writer], None]) -> None:
    """Write a function and all that it calls, again and again until no type widens."""
    program = w.program
    outside = program.unsettled, program.round, Cell.changes, Guess.revocations
    program.unsettled = {}
    for _ in range(_MOST_ROUNDS):
        program.round, changes, revocations = object(), Cell.changes, Guess.revocations
        function.is_settled = False
        w.rewritten(function, fill)
        if revocations != Guess.revocations:
            program.unsettled, function.memory, function.result = {}, {}, Cell()
        elif changes == Cell.changes:
            break
    else:
        w.rewritten(function, partial(fill, gives_up=True))  # type: ignore[call-arg]
    function.is_settled = True
    program.unsettled, program.round, Cell.changes, Guess.revocations = outside


def _fill(
    w: Writer,
    code: Code,
    kinds: dict[str, Any],
    is_checked: bool,
    siblings: dict[str, Code] | None = None,
    changed: Any = (),
    gives_up: bool = False,
) -> None:
    function, program = w.function, w.program
    given = {name: of_type(kind, f"a{at}") for at, (name, kind) in enumerate(kinds.items())}
    enclosed = {name[1:]: given.pop(name) for name in kinds if name[0] == "^"}
    outer = Scope(code, {*enclosed, *(siblings or ())}, ((), "outer"), is_checked, code.node)
    w.scope = scope = Scope(code, code.locals, (), is_checked, code.node, outer)
    w.bind(outer, enclosed | {x: Value(Closure(c, outer, {})) for x, c in (siblings or {}).items()})
    w.is_open = any(map(may_change, kinds.values()))
    with w.attempt():
        if gives_up:
            raise Trap("has types that never settle")
        if code.is_generator:
            made = new_list(w)
            scope.on_yield = partial(append, w, made)  # type: ignore[assignment]
        result = _run(w, scope, given)
        result = made if code.is_generator else result
        if siblings is not None:
            result = tuple_of([result, *(w.read((outer.path, name)) for name in changed)])
        if has_phantom(result.type):
            w.guess("returns", code).revoke()
            raise Trap("returns a generator or an inner function")
        before = function.result.type
        kind = function.result.type = join(before, result.type) if before else result.type
        if function.is_recursive and kind != before:
            w.is_stale, Cell.changes = True, Cell.changes + 1
        value = program.packed(result, kind) if takes_room(kind) else ""
        if function.may_trap:
            w.emit(f"{f'*out={value};' if value else ''}return 0;")
        else:
            w.emit(f"return {value};")
    kind = function.result.type or NONE
    parameters = ["R*restrict r"]
    parameters += [f"{program.c(x)} a{at}" for at, x in enumerate(kinds.values()) if takes_room(x)]
    parameters += [f"{program.c(kind)}*out"] * (function.may_trap and takes_room(kind))
    returned = "W" if function.may_trap else program.c(kind) if takes_room(kind) else "void"
    function.head = f"{returned} {function.name}({','.join(parameters)})"


def _emit_call(w: Writer, function: Function, given: list[str], is_boundary: bool) -> Value:
    result = function.result.type
    if result is None and function.is_being_written:
        raise error()  # its first result is yet to be found
    w.function.callees.append(function)
    w.effects += function.effects
    w.cost += 0 if is_boundary else function.cost
    is_counted = function.is_being_written and w.scope.is_checked
    if is_counted:
        w.check(f"++r->depth>{_DEEPEST_RECURSION}", "calls itself very deeply", Cause.RARE)
        w.check(f"(r->fuel-={w.function.cost + 100})<0", "loops for very long", Cause.RARE)
    runtime = "r"
    if is_boundary:  # its allocations and its fuel last for this call alone
        w.emit(f"{(own := w.declare('R'))}=*r;")
        runtime = f"&{own}"
    if function.may_trap:
        value = call_and_check(w, function.name, given, result or NONE, runtime)
    else:
        value = w.run(result or NONE, f"{function.name}({','.join([runtime, *given])})")
    if is_counted:
        w.emit("r->depth--;")
    if is_boundary:
        w.leave(f"(s=spend({runtime}))", "s")
    if result is None:
        raise error()
    return value


def _construct(w: Writer, cls: Any, arguments: list[Value], keywords: Arguments) -> Value:
    if isinstance(cls, EnumType):
        return w.call(support.member_with, static(cls), *arguments)
    is_generated = dataclasses.is_dataclass(cls) and not method_of(Heap(cls), "__init__")
    if method_of(Heap(cls), "__new__") or (
        in_library(cls.__base__.__module__)
        and cls.__base__ not in (object, tuple)
        and cls.__base__.__name__ not in ("ABC", "Generic")
    ):
        raise Trap(f"makes a {cls.__name__}")
    if not (is_generated or issubclass(cls, tuple)):
        made = new_object(w, cls)
        if cls.__init__ is not object.__init__:
            w.call(cls.__init__, made, *arguments, **keywords)
        return made
    try:
        given = inspect.signature(cls).bind(*arguments, **keywords).arguments
    except TypeError:
        raise error() from None
    if issubclass(cls, tuple):
        defaults = cls._field_defaults
        return tuple_of([given.get(x) or w.constant(defaults[x]) for x in cls._fields], cls)
    fields = {
        each.name: given.pop(each.name, None) or _default(w, each)
        for each in dataclasses.fields(cls)
    }
    made = record(w, cls, fields)
    if hasattr(cls, "__post_init__"):
        w.call(cls.__post_init__, made, *given.values())
    return made


def _default(w: Writer, field: Any) -> Value | None:
    if field.default_factory is not dataclasses.MISSING:
        return w.call(field.default_factory)
    return None if field.default is dataclasses.MISSING else w.constant(field.default)


def new_object(w: Writer, cls: Any) -> Value:
    kind = w.heap(cls)
    made = allocate(w, kind, f"sizeof({object_struct(w, kind)})")
    w.emit(f"*(W*){made.code}=0;")
    return made


def record(w: Writer, cls: Any, fields: dict[str, Any]) -> Value:
    if is_immutable(cls):
        if None in fields.values():
            raise Trap(f"makes a {cls.__name__}")
        return tuple_of((w.hold(fields[name]) for name in field_names(cls)), cls)
    made = new_object(w, cls)
    for name, value in fields.items():
        if value:
            set_attribute(w, made, name, value)
    return made
