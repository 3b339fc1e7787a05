"""Whether a slice, which is a copy in Python, may be a view: a list is allocated on every call.

It may if nothing changes it or keeps it, and what it is cut from stays the same meanwhile. This
follows only where a value goes. What the value is, and so whether it matters, is left to its type.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from numba.core import ir
from numba.core.compiler import run_frontend
from numba.core.dispatcher import Dispatcher
from numba.core.ir_utils import build_definitions

_READ_AT_ONCE = (len, bool, sum, min, max, any, all, list, set, sorted)
_READ_AS_THEY_GO = (enumerate, zip, reversed, map, filter, iter)
_READING_METHODS = ("count", "index", "copy")
_READING_STEPS = ("getitem", "static_getitem", "binop", "unary", "iternext", "exhaust_iter")


class Flow:
    """The statements of one function, by the variables that they use."""

    def __init__(self, function: Any) -> None:
        self._blocks = list(function.blocks.values())
        self._definitions = build_definitions(function.blocks)
        self._uses: dict[str, list[Any]] = defaultdict(list)
        for step in self._steps():
            target = step.target if isinstance(step, ir.Assign) else None
            for used in step.list_vars():
                if used is not target:
                    self._uses[used.name].append(step)

    def _steps(self) -> Iterator[Any]:
        return (step for block in self._blocks for step in block.body)

    def source(self, variable: ir.Var) -> Any:
        """What a variable that is assigned only once was given, or None."""
        found = self._definitions.get(variable.name, ())
        if len(found) != 1:
            return None
        return self.source(found[0]) if isinstance(found[0], ir.Var) else found[0]

    def constant(self, variable: ir.Var) -> Any:
        match self.source(variable):
            case ir.Const(value=value) | ir.Global(value=value) | ir.FreeVar(value=value):
                return value
            case ir.Expr(op="getattr") as member:
                return getattr(self.constant(member.value), member.attr, None)
        return None

    def reads_of(self, name: str) -> list[Any] | None:
        """Each statement that reads a variable's sequence. None if it may be changed or kept."""
        reads, seen, waiting = [], {name}, [(name, False)]
        while waiting:
            held, is_reader = waiting.pop()
            for step in self._uses[held]:
                role = self._role(step, held, is_reader)
                if role is None:
                    return None
                reads.append(step)
                if role != "read" and step.target.name not in seen:
                    seen.add(step.target.name)
                    waiting.append((step.target.name, role == "reader"))
        return reads

    def _role(self, step: Any, held: str, is_reader: bool) -> str | None:
        """Whether a step's result is the same sequence, a reader of it for later, or neither."""
        value = step.value if isinstance(step, ir.Assign) else None
        if isinstance(value, ir.Var) or getattr(value, "op", "") == "phi":
            only = isinstance(value, ir.Var) and len(self._definitions[step.target.name]) == 1
            return "reader" if is_reader else "same" if only else None
        if not isinstance(value, ir.Expr):
            return None
        if value.op == "getiter" or (value.op == "getattr" and value.attr in _READING_METHODS):
            return "reader"
        if value.op == "call":
            return "read" if value.func.name == held else self._role_in_call(value, held)
        on_the_right = value.op == "inplace_binop" and value.lhs.name != held
        return "read" if value.op in _READING_STEPS or on_the_right else None

    def _role_in_call(self, call: Any, held: str) -> str | None:
        callee = self.constant(call.func)
        if any(callee is each for each in _READ_AS_THEY_GO):
            return "reader"
        if isinstance(callee, Dispatcher) and not call.kws and not call.vararg:
            code = callee.py_func.__code__
            passed = zip(call.args, code.co_varnames[: code.co_argcount], strict=False)
            names = [name for argument, name in passed if argument.name == held]
            only_read = all(_flow(callee).reads_of(name) is not None for name in names)
            return "read" if names and only_read else None
        numpy = getattr(callee, "__module__", None) == "numpy"
        return "read" if numpy or any(callee is each for each in _READ_AT_ONCE) else None

    def may_write_during(self, start: Any, reads: list[Any]) -> bool:
        """Whether any sequence could change between a statement and the last of `reads`."""
        body = next(block.body for block in self._blocks if any(s is start for s in block.body))
        places = {id(step): at for at, step in enumerate(body)}
        first, later = places[id(start)], [places.get(id(step), -1) for step in reads]
        if min(later, default=first) < first:
            return self.may_write()
        return any(map(self._may_write, body[first : max(later, default=first) + 1]))

    def may_write(self) -> bool:
        return any(map(self._may_write, self._steps()))

    def _may_write(self, step: Any) -> bool:
        if isinstance(step, ir.Assign) and getattr(step.value, "op", "") == "call":
            callee = self.constant(step.value.func)
            if isinstance(callee, Dispatcher):
                return _flow(callee).may_write()
            method = self.source(step.value.func)
            is_harmless = getattr(method, "op", "") == "getattr" and method.attr != "sort"
            return callee is None and not is_harmless
        return isinstance(step, ir.SetItem | ir.StaticSetItem)


@cache
def _flow(function: Dispatcher) -> Flow:
    return Flow(run_frontend(function.py_func, inline_closures=True))
