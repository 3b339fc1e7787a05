"""Changes to a function's intermediate form before its types are inferred."""

import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numba.core import ir
from numba.core.dispatcher import Dispatcher
from numba.core.ir_utils import build_definitions

from wyb._native.faithful.kinds import HugeNumber
from wyb._native.faithful.slices import Flow
from wyb._native.tables import Constant, Rows, as_constant

_ARRAY_ATTRIBUTES = set(dir(np.ndarray)) - set(dir(list))
_FEW_ROWS = 16


def kept_or_changed() -> None:
    """Marks a slice that must be a list of its own."""


def outlasts_a_write() -> None:
    """Marks a slice that may be a view only of what cannot change."""


def as_array() -> None:
    """Marks a value that is asked for what only an array has."""


MARKS = (kept_or_changed, outlasts_a_write, as_array)


def settle_constants(function: Any, adopt: Callable[[Dispatcher], Dispatcher]) -> None:
    """Give each constant the type that it has here, by whatever way it is named."""
    flow = Flow(function)
    for block in function.blocks.values():
        for step in block.find_insts(ir.Assign):
            match source := step.value:
                case ir.Const() | ir.Global() | ir.FreeVar():
                    value, name = source.value, getattr(source, "name", "a constant")
                case ir.Expr(op="getattr") if isinstance(flow.constant(source.value), ModuleType):
                    value, name = flow.constant(step.target), source.attr
                case ir.Expr(op="static_getitem") if isinstance(source.index, bool):
                    source.index = int(source.index)
                    continue
                case _:
                    continue
            if type(value) is int and _number(value) is not value:
                value = _number(value)
            elif isinstance(value, frozenset | bytes):
                value = as_constant(value)
            elif isinstance(value, Dispatcher):  # Numba has wrapped an inner function in its own
                value = adopt(value)
            elif type(value).__module__ != as_constant.__module__:
                continue
            step.value = ir.Global(name, value, step.loc)
    function._definitions = build_definitions(function.blocks)


def unname_starts(function: Any) -> None:
    """Numba takes `enumerate(items, 1)`, but not `enumerate(items, start=1)`."""
    flow = Flow(function)
    for block in function.blocks.values():
        for call in block.find_exprs("call"):
            if flow.constant(call.func) is enumerate and list(dict(call.kws)) == ["start"]:
                call.args, call.kws = [*call.args, dict(call.kws)["start"]], ()


def mask_before_shifting(function: Any) -> None:
    """`x >> 40 & 0xFF` needs only bits that a word holds, however wide x is."""
    flow, masks = Flow(function), {}
    for both in (each for block in function.blocks.values() for each in block.find_exprs("binop")):
        match both.fn, flow.source(both.lhs), flow.constant(both.rhs):
            case operator.and_, ir.Expr(op="binop") as shift, int(mask) if (
                shift.fn is operator.rshift
            ):
                count = flow.constant(shift.rhs)
                known = both.lhs.is_temp and type(count) is int and 0 <= count < 64
                if known and 0 <= mask << count < 2**64:
                    masks[id(shift)] = mask << count
    for block in function.blocks.values():
        for step in list(block.find_insts(ir.Assign)):
            if early := masks.get(id(step.value)):
                given = _assigned(block, step, ir.Global("mask", _number(early), step.loc))
                masked = ir.Expr.binop(operator.and_, step.value.lhs, given, step.loc)
                step.value.lhs = _assigned(block, step, masked)
    function._definitions = build_definitions(function.blocks)


def mark_slices(function: Any) -> None:
    flow, marks = Flow(function), {}
    for block in function.blocks.values():
        for step in block.find_insts(ir.Assign):
            if _is_slice(step.value, flow):
                reads = flow.reads_of(step.target.name)
                if reads is None:
                    marks[id(step)] = kept_or_changed
                elif flow.may_write_during(step, reads):
                    marks[id(step)] = outlasts_a_write
    for block in function.blocks.values():
        for step in [each for each in block.body if id(each) in marks]:
            step.value = _marked(block, step, step.value, marks[id(step)])
    function._definitions = build_definitions(function.blocks)


def mark_arrays(function: Any) -> None:
    flow = Flow(function)
    for block in function.blocks.values():
        for step in list(block.find_insts(ir.Assign)):
            match member := step.value:
                case ir.Expr(op="getattr") if member.attr in _ARRAY_ATTRIBUTES:
                    if not isinstance(flow.constant(member.value), ModuleType):
                        marked = _marked(block, step, member.value, as_array)
                        member.value = _assigned(block, step, marked)
    function._definitions = build_definitions(function.blocks)


def loosen_rows(function: Any, short_tables_too: bool) -> None:
    """Drop the length from the type of tuples in global tables, so that any two have one type."""
    for block in function.blocks.values():
        for step in block.find_insts(ir.Assign):
            match step.value:
                case (
                    ir.Global(value=Constant(shape, rows)) | ir.FreeVar(value=Constant(shape, rows))
                ):
                    if short_tables_too or len(rows) > _FEW_ROWS:
                        step.value.value = Constant(_loosened(shape), rows)


def _loosened(shape: Any) -> Any:
    if isinstance(shape, Rows):
        return Rows(shape.kind, _loosened(shape.item))
    if not isinstance(shape, tuple):
        return shape
    members = tuple(map(_loosened, shape))
    return Rows("tuple", members[0]) if len(set(members)) == 1 else members


def _number(whole: int) -> int | HugeNumber:
    return whole if -(2**63) <= whole < 2**63 else HugeNumber(whole)


def _is_slice(value: Any, flow: Flow) -> bool:
    match value:
        case ir.Expr(op="static_getitem"):
            return isinstance(value.index, slice)
        case ir.Expr(op="getitem"):
            index = flow.source(value.index)
            return getattr(index, "op", "") == "call" and flow.constant(index.func) is slice
    return False


def _marked(block: Any, step: Any, value: Any, mark: Any) -> Any:
    return ir.Expr.unary(mark, _assigned(block, step, value), step.loc)


def _assigned(block: Any, before: Any, value: Any) -> ir.Var:
    variable = block.scope.redefine("$marked", before.loc)
    at = next(at for at, step in enumerate(block.body) if step is before)
    block.body.insert(at, ir.Assign(value, variable, before.loc))
    return variable
