"""Writing one C function: its variables, branches, loops and traps.

A Python variable stands for a value, and a C variable is made only where paths with different
values meet (a phi, as in SSA form). So one name may hold a number here and a list there.
"""

from __future__ import annotations

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from wyb._compiler.program import Function, Program, alternative
from wyb._compiler.sources import Code
from wyb._compiler.traps import Cause, Site, Trap, error
from wyb._compiler.types import (
    BOOL,
    NONE,
    UNSET,
    Guess,
    Heap,
    Type,
    Union,
    alternatives,
    join,
    takes_room,
    within,
)
from wyb._compiler.values import UNKNOWN, Value, of_type, static

_FREE_ROUNDS = 100_000  # loops that are sure to end within so many take no fuel
STRICT = False  # in tests, a fault of the compiler's own is raised rather than left to Python
_SIMPLE = re.compile(r"[\w.]*|\(-?[\d.]+L?\)")
_UNSET = static(UNSET.value)


@dataclass(eq=False)
class Scope:
    """A function or a comprehension. Several may be written into one C function."""

    code: Code
    names: set[str]
    path: tuple[Any, ...]
    is_checked: bool
    node: Any  # that is being written
    parent: Scope | None = None  # in the source
    caller: Scope | None = None
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # for continue and break
    on_return: Callable[[Value], None] | None = None
    on_yield: Callable[[Value], None] | None = None

    def owner(self, name: str) -> Scope | None:
        return self if name in self.names else self.parent and self.parent.owner(name)


@dataclass(eq=False)
class Label:
    name: str
    edges: list[tuple[dict[Any, Any], list[str], list[str]]] = field(default_factory=list)
    """The variables on each path here, and room for two steps of copying."""
    types: dict[Any, Any] | None = None  # at the head of a loop, as earlier rounds found them


@dataclass(eq=False)
class _Phi:
    label: Label
    key: Any
    value: Value | None = None


class Writer(ABC):
    scope: Scope

    def __init__(self, program: Program, function: Function) -> None:
        self.program, self.function = program, function
        self.variables: Any = {}  # None where no path leads
        self.lines: list[Any] = []
        self.declared: dict[str, list[str]] = {}
        self.effects: list[tuple[bool, object]] = []
        self.iterators: dict[Any, int] = {}  # how many each place has made
        self.part: Any = ()  # of a value that one place in the source works on bit by bit
        self.handler: Label | None = None
        self.tried: list[Function] = []  # what the last `try` called
        self.is_stale = self.is_open = False  # it must be written again; it may have to be
        self.cost, self.copies, self._count = 0, 1, 0
        self._pending: list[Label] = []
        self._unfilled: list[_Phi] = []

    # What the modules above this one do, which those below them need too.

    @abstractmethod
    def block(self, nodes: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def constant(self, value: Any) -> Value: ...

    @abstractmethod
    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        """`function` is a value, or a Python object."""

    @abstractmethod
    def rewritten(self, function: Function, fill: Callable[[Writer], None]) -> None:
        """Write another C function, by `fill`."""

    # Lines and variables.

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def name(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def declare(self, c: str, prefix: str = "t") -> str:
        self.declared.setdefault(c, []).append(name := self.name(prefix))
        return name

    def new(self, of: Type, code: str) -> Value:
        """Work it out now."""
        if not takes_room(of):
            return of_type(of, "")
        self.emit(f"{(name := self.declare(self.program.c(of)))}={code};")
        return Value(of, name)

    def run(self, result: Type, code: str) -> Value:
        """As `new`, for a call that must be made whatever it gives."""
        if not takes_room(result):
            self.emit(f"{code};")
        return self.new(result, code)

    def hold(self, value: Value) -> Value:
        """So that it can be used twice."""
        if value.parts is not None:
            held = tuple(map(self.hold, value.parts))
            return value if held == value.parts else replace(value, parts=held)
        is_simple = value.known is not UNKNOWN or _SIMPLE.fullmatch(value.code)
        return value if is_simple else self.new(value.type, value.code)

    def key(self, *more: Any) -> tuple[Any, ...]:
        """Names this place in the source, from one round of inference to the next."""
        return self.scope.path, self.scope.node, self.part, *more

    def heap(self, cls: Any, *more: Any) -> Heap:
        self.is_open = True
        return self.function.memory.setdefault(self.key(cls, *more), Heap(cls))

    def guess(self, *subject: Any) -> Guess:
        self.is_open = True
        return self.program.guesses.setdefault(subject or self.scope.node, Guess())

    def read(self, key: Any) -> Value:
        value = self._resolved(self.variables.get(key, _UNSET))
        kinds = alternatives(value.type)
        if UNSET not in kinds:
            return value
        if len(kinds) == 1:
            raise error("uses a variable that is not set")
        self.check(f"{value.code}.tag=={kinds.index(UNSET)}")
        rest = reduce(join, [each for each in kinds if each != UNSET])
        return self.new(rest, self.program.packed(value, rest))

    def _resolved(self, phi: Value | _Phi) -> Value:
        if isinstance(phi, Value):
            return phi
        if phi.value is None:
            label, key = phi.label, phi.key
            edges = label.edges if label.types is None else label.edges[:1]
            values = [self._resolved(variables.get(key, _UNSET)) for variables, *_ in edges]
            earlier = (label.types or {}).get(key) or values[0].type
            if isinstance(earlier, Trap):
                raise earlier
            kind = reduce(join, [each.type for each in values], earlier)
            name = self.declare(self.program.c(kind), f"{label.name}_") if takes_room(kind) else ""
            phi.value = of_type(kind, name)
            self._unfilled.append(phi)
        return phi.value

    def _fill(self, phi: _Phi) -> None:
        assert phi.value
        label, kind, name = phi.label, phi.value.type, phi.value.code
        for variables, first, second in label.edges:
            wider: Any
            try:
                value = self._resolved(variables.get(phi.key, _UNSET))
                wider = join(kind, value.type)
                list(within(wider))
            except Trap as trap:
                wider = trap
            if wider != kind and label.types is not None:
                label.types[phi.key], self.is_stale = wider, True
                kind = kind if isinstance(wider, Trap) else wider
            elif name and not self.is_stale and (code := self.program.packed(value, kind)) != name:
                if re.search(rf"\b{label.name}_(?!{name.partition('_')[2]}\b)", code):
                    first.append(f"{(copy := self.declare(self.program.c(kind)))}={code};")
                    code = copy
                second.append(f"{name}={code};")

    def text(self) -> str:
        while self._unfilled:
            self._fill(self._unfilled.pop())
        body = "".join(f"{_flat(line)}\n" for line in self.lines)
        body = re.sub(r"\{(goto \w+;)\}", r"\1", re.sub(r"goto (\w+);\n(?=\1:)", "", body))
        used = set(re.findall(r"goto (\w+);", body))
        body = re.sub(r"(L\d+):;\n", lambda label: label[0] * (label[1] in used), body)
        declarations = (
            f"{c.rstrip('*')} {','.join('*' * c.endswith('*') + name for name in names)};\n"
            for c, names in self.declared.items()
        )
        return "W s;" * ("s=" in body) + "".join(declarations) + body

    # Traps.

    @property
    def is_trusted(self) -> bool:
        """Users' code must not reach bare memory."""
        return not self.scope.is_checked or self.scope.code.is_engine

    def check_trusted(self) -> None:
        if not self.is_trusted:
            raise Trap("calls the engine's own primitives")

    def site(self, reason: str, cause: Cause) -> int:
        scope = self.scope
        while scope.code.is_prelude and scope.caller:
            scope = scope.caller
        number = self.program.site(Site(cause, reason, scope.code.file, scope.node.lineno))
        self.function.sites.add(number)
        return number

    def leave(self, condition: str, status: object) -> None:
        if self.handler:
            self.emit(f"if(NO({condition})){{s={status};goto {self.handler.name};}}")
        else:
            self.function.may_trap = True
            self.emit(f"T({condition},{status})" if condition != "1" else f"return {status};")

    def check(self, condition: str, reason: str = "", cause: Cause = Cause.ERROR) -> None:
        """Trap if the condition holds. The engine's own code is trusted not to."""
        if self.scope.is_checked and condition != "0":
            self.leave(condition, self.site(reason or error().reason, cause))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What cannot be compiled here traps, and the other paths go on."""
        scope, node, pending = self.scope, self.scope.node, len(self._pending)
        try:
            yield
        except Exception as failure:
            trap = (
                failure
                if isinstance(failure, Trap)
                else Trap(f"defeats the compiler ({failure!r:.60})")
            )
            if isinstance(failure, NotImplementedError) or (STRICT and trap is not failure):
                raise
            if trap.cause is Cause.UNSUPPORTED and not self.scope.is_checked:
                where = f"{self.scope.code.file}, line {self.scope.node.lineno}"
                raise NotImplementedError(f"{where}: it {trap.reason}") from failure
            labels = [each for each in self._pending[pending:] if each.edges]
            if labels or self.variables is not None:
                self.lines += [f"{each.name}:;" for each in labels]
                self.leave("1", self.site(trap.reason, trap.cause))
            del self._pending[pending:]
            self.variables, self.scope, scope.node = None, scope, node

    def alive(self, value: Value) -> Value:
        if self.variables is None:
            raise error()
        return value

    # Branches.

    def label(self) -> Label:
        self._pending.append(label := Label(self.name("L")))
        return label

    def jump(self, label: Label, condition: Value | None = None, when: bool = True) -> None:
        if self.variables is None or (condition and condition.is_known and condition.known != when):
            return
        first: list[str] = []
        second: list[str] = []
        label.edges.append((dict(self.variables), first, second))
        if condition is None or condition.is_known:
            self.lines.append([first, second, f"goto {label.name};"])
            self.variables = None
        else:
            test = f"if({'!' * (not when)}{condition.code})"
            self.lines.append([test, "{", first, second, f"goto {label.name};", "}"])

    def land(self, label: Label) -> None:
        self.jump(label)
        self._pending.remove(label)
        if label.edges:
            self.emit(f"{label.name}:;")
            first, *others = (variables for variables, *_ in label.edges)
            self.variables = dict(first)
            for other in others:
                for key in first.keys() ^ other.keys():
                    self.variables[key] = _Phi(label, key)
                for key, value in other.items():
                    if first.get(key) is not value:
                        self.variables[key] = _Phi(label, key)

    @contextmanager
    def meeting(self) -> Iterator[tuple[Callable[[Value], None], list[Value]]]:
        """Each path `give`s a value. Afterwards the list holds the one that they make together."""
        end, found = self.label(), list[Value]()

        def give(value: Value) -> None:
            if self.variables is not None:
                self.variables[end] = self.hold(value)
                self.jump(end)

        yield give, found
        self.land(end)
        if self.variables is None:
            raise error()
        found.append(self._resolved(self.variables.pop(end)))

    def choose(self, arms: Iterable[tuple[Value | None, Callable[[], Value]]]) -> Value:
        """The result of the first arm whose condition holds."""
        with self.meeting() as (give, found):
            for condition, arm in arms:
                self.jump(otherwise := self.label(), condition or Value(BOOL, "1", True), False)
                if self.variables is not None:
                    with self.attempt():
                        give(arm())
                self.land(otherwise)
                if self.variables is None:
                    break
            else:
                with self.attempt():
                    raise error()
        return found[0]

    def cases(self, value: Value, apply: Callable[[Value], Value]) -> Value:
        """Apply an operation to whichever alternative a value is."""
        if not isinstance(value.type, Union):
            return apply(value)
        value, last = self.hold(value), len(value.type.alternatives) - 1

        def arm(at: int) -> Callable[[], Value]:
            def run() -> Value:
                try:
                    return apply(alternative(value, at))
                except Trap:
                    if value.type.alternatives[at] == NONE:
                        raise error() from None
                    raise

            return run

        tests = (Value(BOOL, f"({value.code}.tag=={at})") for at in range(last))
        return self.choose(zip([*tests, None], map(arm, range(last + 1)), strict=True))

    @contextmanager
    def loop(self, bound: int | None = None, changing: Iterable[Any] = ()) -> Iterator[None]:
        """Its body must jump out. `changing` names variables, to spare a round of inference."""
        types = self.function.memory.setdefault(self.key("loop"), dict.fromkeys(changing))
        head, cost = Label(self.name("L"), types=types), self.cost
        self.jump(head)
        self.variables = head.edges[0][0] | {key: _Phi(head, key) for key in types}
        before, fuel, self.cost = dict(self.variables), list[str](), 1
        self.lines += [f"{head.name}:;", fuel]
        with self.attempt():
            yield
        for key, value in (self.variables or {}).items():
            if before.get(key) is not value and key not in types:
                types[key], self.is_stale = None, True
        self.jump(head)
        if self.scope.is_checked and (bound is None or bound * self.cost > _FREE_ROUNDS):
            self.function.may_trap = True
            site = self.site("loops for very long", Cause.RARE)
            fuel.append(f"T((r->fuel-={self.cost})<0,{site})")
            self.cost = bound = 1
        self.cost = cost + (bound or 1) * self.cost

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        before, self.scope = self.scope, scope
        yield
        self.scope = before

    def within(self, scope: Scope, body: Callable[[Value], object], value: Value) -> None:
        """Give a value to the consumer that is waiting in that scope."""
        with self.attempt(), self.inside(scope):
            body(value)

    def bind(self, scope: Scope, values: Mapping[str, Value]) -> None:
        for name, value in values.items():
            self.variables[scope.path, name] = self.hold(value)

    def forget(self, scope: Scope) -> None:
        for name in scope.names if self.variables else ():
            self.variables.pop((scope.path, name), None)


def _flat(line: Any) -> str:
    if isinstance(line, str):
        return line
    return "".join(each if isinstance(each, str) else "".join(each) for each in line)
