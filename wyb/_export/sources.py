"""Reading a live function's source, and finding what each of its outer names stands for."""

import ast
import builtins
import linecache
import math
import sys
from array import array
from collections.abc import Mapping
from functools import cache
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from wyb._base.errors import UserCodeError
from wyb._export.syntax import (
    assign,
    constant,
    is_plain,
    load,
    local_names,
    named_constant,
    nodes,
    rebuilt,
    value_of,
)
from wyb._rules.usercode.files import program_of
from wyb.kernel import popcount

OLDEST_PYTHON = (3, 8)
_IMPORTABLE = sys.stdlib_module_names | {"referee"}
_NEWER_MATH = ("cbrt", "exp2", "fma", "lcm", "nextafter", "sumprod", "ulp")
_FOR_NUMPY: dict[Any, Any] = {np.abs: abs, np.int64: int, np.float64: float}
_FOR_NUMPY |= {np.minimum: min, np.maximum: max}
_FOR_NUMPY |= {getattr(np, name): getattr(math, name) for name in ("sqrt", "exp", "log", "tanh")}


def is_library(value: Any) -> bool:
    """Whether an export can import this function, class or module for itself."""
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return value is popcount or (home or "").partition(".")[0] in sys.stdlib_module_names


class Sources:
    def __init__(self, as_written: bool = False, compiled: bool = True) -> None:
        """`as_written` keeps what only a reader needs: docstrings, and the names of numbers.

        Functions that are never `compiled` may use any Python, so their lists stay lists.
        """
        self._compiled = compiled
        self._as_written, self._constant = as_written, named_constant if as_written else constant
        self._tables: dict[int, tuple[Any, Any]] = {}

    def definition(self, function: FunctionType) -> ast.FunctionDef:
        code = function.__code__
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        visible = function.__globals__ | dict(zip(code.co_freevars, cells, strict=True))
        written = rebuilt(_written(function))
        written.args.defaults = []
        definition = self.resolved(written, visible, code.co_filename)
        defaults = function.__defaults__ or ()
        definition.args.defaults = [constant(self._portable(each)) for each in defaults]
        return definition

    def resolved(
        self, written: ast.FunctionDef, visible: Mapping[str, Any], path: str
    ) -> ast.FunctionDef:
        """Without annotations, decorators or a docstring, and with only local names left."""
        own = local_names(written)

        def resolve(node: Any) -> Any:
            match node:
                case ast.Import() | ast.ImportFrom() if _imported(node) - _IMPORTABLE:
                    _refuse(path, node.lineno, "an import inside a function; move it to the top")
                case ast.Global():
                    _refuse(path, node.lineno, "`global`; work the value out in the function")
                case ast.Name(name) if name not in own:
                    if name not in visible and not hasattr(builtins, name):
                        _refuse(path, node.lineno, f"{name!r} is not defined")
                    value = visible[name] if name in visible else getattr(builtins, name)
                    return ast.copy_location(self._constant(value, name), node)
                case ast.Attribute(owner, name) if _has_fixed_member(value_of(owner), name):
                    return ast.copy_location(
                        self._constant(getattr(value_of(owner), name), name), node
                    )
            return node

        def make_portable(node: Any) -> Any:
            match node:
                case ast.Constant() if value_of(node) is not node.value:
                    value, name = self._portable(value_of(node)), vars(node.value)["name"]
                    if not _is_exportable(value):
                        _refuse(path, node.lineno, f"{name} is not in Python 3.8's own library")
                    return self._constant(value, name)
                case ast.Subscript(table, ast.Tuple(indices), ast.Load()) if self._is_array(table):
                    for index in indices:
                        node = table = ast.Subscript(table, index, ast.Load())
            return node

        definition = rebuilt(rebuilt(rebuilt(written, _bare), resolve), make_portable)
        if self._compiled and not is_plain(definition):  # a later referee needs Python 3.10 anyway
            try:
                ast.parse(ast.unparse(rebuilt(written, _bare)), feature_version=OLDEST_PYTHON)
            except SyntaxError as error:
                _refuse(path, written.lineno, error.msg)
        if self._as_written:
            definition.body[: bool(ast.get_docstring(written))] = _docstring(written)
            return definition
        return rebuilt(definition, _without_augmented_names) if is_plain(definition) else definition

    def _is_array(self, table: ast.expr) -> bool:
        """Whether `table[a, b]` means `table[a][b]`. Compiled code has no dicts."""
        held = value_of(table)
        return isinstance(held, tuple) or (self._compiled and not isinstance(held, dict))

    def _portable(self, value: Any) -> Any:
        """NumPy's numbers become Python's, and every kind of table becomes a tuple."""
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ufunc | type):
            return _FOR_NUMPY.get(value, value)
        if not isinstance(value, np.ndarray | array | bytes) and type(value) not in (list, tuple):
            return value
        if id(value) not in self._tables:
            rows = value.tolist() if isinstance(value, np.ndarray) else value
            table: Any = tuple(each if type(each) is int else self._portable(each) for each in rows)
            table = table if self._compiled or type(value) is not list else list(table)
            self._tables[id(value)] = value, table  # keeping the original keeps its id unique
        return self._tables[id(value)][1]


def _imported(node: ast.Import | ast.ImportFrom) -> set[str]:
    modules = [each.name for each in node.names]
    if isinstance(node, ast.ImportFrom):
        modules = ["." * node.level + (node.module or "")]
    return {name.partition(".")[0] for name in modules}


def _docstring(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[: bool(ast.get_docstring(function))]


def _has_fixed_member(owner: Any, name: str) -> bool:
    if isinstance(owner, np.ndarray | tuple):
        return hasattr(owner, name) and not callable(getattr(owner, name))
    return isinstance(owner, ModuleType | SimpleNamespace) and hasattr(owner, name)


def _is_exportable(value: Any) -> bool:
    if isinstance(value, tuple | list | set | frozenset):
        return all(type(each) is int or _is_exportable(each) for each in value)
    if isinstance(value, dict):
        return _is_exportable((*value, *value.values()))
    if value is None or type(value) in (bool, int, float, str, range):
        return True
    if getattr(value, "__self__", None) is math:
        return value.__name__ not in _NEWER_MATH
    if isinstance(value, FunctionType):
        return value.__module__.partition(".")[0] not in ("numpy", "numba")
    return hasattr(value, "__name__") and is_library(value)


def _bare(node: Any) -> Any:
    match node:
        case ast.FunctionDef():
            node.decorator_list, node.returns = [], None
        case ast.arg():
            node.annotation = None
        case ast.AnnAssign(target, _, value):
            return ast.Assign([target], value, lineno=node.lineno) if value else ast.Pass()
        case ast.Expr(ast.Constant()):
            return ast.Pass()
    return node


def _without_augmented_names(node: Any) -> Any:
    match node:
        case ast.AugAssign(ast.Name(name), operator, value):
            return assign(name, ast.BinOp(load(name), operator, value))
    return node


def _written(function: FunctionType) -> ast.FunctionDef:
    """A user's file is read as it was when it ran, whatever is at its path by now."""
    code, program = function.__code__, program_of(function)
    source = program.texts.get(code.co_filename) if program else None
    source = source or "".join(linecache.getlines(code.co_filename, function.__globals__))
    found = _functions_by_line(source).get((code.co_firstlineno, code.co_name), [])
    if len(found) != 1:
        _refuse(code.co_filename, code.co_firstlineno, "its source is not in a `def` of its own")
    return found[0]


@cache
def _functions_by_line(source: str) -> dict[tuple[int, str], list[ast.FunctionDef]]:
    found: dict[tuple[int, str], list[ast.FunctionDef]] = {}
    for node in nodes(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno] + [each.lineno for each in node.decorator_list])
            found.setdefault((first, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            shell: Any = ast.parse("def anonymous(): pass").body[0]
            shell.args, shell.body = node.args, [ast.Return(node.body)]
            found.setdefault((node.lineno, "<lambda>"), []).append(ast.copy_location(shell, node))
    return found


def _refuse(path: str, line: int, cause: str) -> NoReturn:
    raise UserCodeError(
        f"{path}, line {line}: cannot export this: {cause}. Exported code can use numbers, "
        "tables of numbers, `math` and your own functions, in the syntax of Python 3.8."
    )
