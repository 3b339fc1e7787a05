"""What inference leaves for the emitter about each operation, and how to read it."""

from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import ir, typing
from numba.core.lowering import _VarArgItem
from numba.core.typing.templates import Signature

LEDGER = types.CPointer(types.int64)
"""The hidden first argument of a call within users' code. See `emitting`."""


@dataclass(frozen=True)
class Origin:
    """Where a user's function comes from. Those in `library` have none."""

    fingerprint: str
    first_line: int
    imports_numpy: bool
    looseness: int = 0  # the least with which to infer its types. See `pipeline._infer_somehow`


class Chosen(Signature):
    """Of an operation that is not left to Numba: `how` is an Inline, or a compiled function."""

    __slots__ = ("how",)


def subject(callee: Any) -> Any:
    """The function or operator that a type stands for, or a method's name."""
    key = getattr(callee, "typing_key", callee)
    if isinstance(callee, types.BoundFunction):
        return key[1] if isinstance(key, tuple) else str(key).rpartition(".")[2]
    return key


def chosen_for(value: Any, calltypes: Any) -> Chosen | None:
    signature = calltypes.get(value) if isinstance(value, ir.Expr) else None
    return signature if isinstance(signature, Chosen) else None


def operands_of(expr: Any, typemap: Any) -> tuple[list[Any], dict[str, Any]]:
    """By position, with a method's object first, and by name."""
    if expr.op != "call":
        names = ("lhs", "rhs") if "binop" in expr.op else ("value", "index", "index_var")
        return [each for each in map(expr._kws.get, names) if isinstance(each, ir.Var)], {}
    this = [expr.func] if isinstance(typemap[expr.func.name], types.BoundFunction) else []
    starred = range(len(typemap[expr.vararg.name])) if expr.vararg else ()
    return [*this, *expr.args, *(_VarArgItem(expr.vararg, at) for at in starred)], dict(expr.kws)


def by_parameter(chosen: Chosen, operands: list[Any], keywords: dict[str, Any]) -> dict[int, Any]:
    """For each parameter after the ledger: its operand, a list of them, or None."""
    folded = typing.fold_arguments(
        chosen.pysig,
        [None, *operands],
        keywords,
        lambda index, parameter, operand: operand,
        lambda index, parameter, default: None,
        lambda index, parameter, starred: list(starred),
    )
    return dict(enumerate(folded[1:], 1))


def copied_from(value: Any) -> ir.Var | None:
    if isinstance(value, ir.Expr) and value.op == "cast":
        return value.value
    return value if isinstance(value, ir.Var) else None
