"""Reading live functions and classes, and finding what each of their outer names stands for."""

import ast
import builtins
import inspect
import linecache
import math
import sys
from array import array
from collections import namedtuple
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache, partial
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from wyb._base.errors import UserCodeError
from wyb._compiler.memory import Struct
from wyb._compiler.sources import changing_globals, code_of
from wyb._compiler.traps import Trap
from wyb._export.runtime.search import Record
from wyb._export.scopes import FREE, mark_free
from wyb._export.standard import Need, home_of, need_of
from wyb._export.syntax import (
    constant,
    is_plain,
    is_pure_function,
    named_constant,
    nodes,
    outer_of,
    rebuilt,
    value_of,
)
from wyb._rules.usercode.program import PROGRAM

NO_LIBRARY = "is not in Python's own library, nor made of what is"
OPENS_A_FILE = "it needs a file; read that outside any function"
_IMPORTABLE = sys.stdlib_module_names | {"referee"}
_SEARCH = ("wyb._search.", "wyb._rules.inlined", "wyb._rules.history", "wyb._rules.mixing")
_ON_NUMBERS = (divmod, pow, round, sum, any, all, enumerate, zip, reversed)
_FOR_NUMPY: dict[Any, Any] = {np.abs: abs, np.int64: int, np.float64: float}
_FOR_NUMPY |= {np.minimum: min, np.maximum: max}
_FOR_NUMPY |= {getattr(np, name): getattr(math, name) for name in ("sqrt", "exp", "log", "tanh")}


class Unexportable(UserCodeError):
    """It has yet to be traced to a line of the user's."""


def refusal(cause: str, place: str = "") -> UserCodeError:
    if not place:
        return Unexportable(f"cannot export this game: {cause}")
    return UserCodeError(
        f"{place}: cannot export this: {cause}. An export can carry your own functions, classes "
        "and values, and use Python's own library."
    )


@dataclass(eq=False)
class Variable:
    """A global that some function changes."""

    first: Any


@dataclass
class StandIns:
    names: dict[str, Any] = field(default_factory=dict)  # for the search's outer names
    fields: Mapping[str, Any] = field(default_factory=dict)  # those of its structs that are fixed
    objects: Mapping[int, Any] = field(default_factory=dict)  # anywhere, by their `id`


def is_search(function: FunctionType) -> bool:
    return str(function.__globals__.get("__name__")).startswith((*_SEARCH, Record.__module__))


class Sources:
    def __init__(self, stand_ins: StandIns | None = None, as_written: bool = False) -> None:
        """`as_written` keeps what only a reader needs: docstrings, and the names of numbers."""
        self.as_written, self._stand_ins, self.need = as_written, stand_ins or StandIns(), Need()
        self._read: dict[Any, Any] = {}
        self._optimisable: dict[FunctionType, bool] = {}
        self._tables: dict[int, tuple[Any, Any]] = {}
        self._arrays: dict[int, np.ndarray] = {}  # by the `id` of the table that stands for each
        self._variables: dict[tuple[int, str], Variable] = {}

    def read(self, subject: FunctionType | type) -> Any:
        """Its definition, with only its own names left."""
        if subject not in self._read:
            read: Any = self._class if isinstance(subject, type) else self._function
            self._read[subject] = read(subject)
        return self._read[subject]

    def generated(self, text: str, visible: Mapping[str, Any]) -> Any:
        """A statement. Any name that is neither `visible` nor built in stays as it is."""
        return self._resolved(ast.parse(text).body[0], visible)

    def is_optimisable(self, function: Any) -> bool:
        """The optimiser knows only numbers, tables that never change, and the lists of a state."""
        if type(function) is not FunctionType or self.as_written or is_pure_function(function):
            return False
        if function not in self._optimisable:
            self._optimisable[function] = True  # for a function that calls itself
            try:
                definition = self.read(function)
            except Unexportable:  # which is met again where it can be traced
                definition = None
            values = (outer.value for outer in map(outer_of, nodes(definition or [])) if outer)
            self._optimisable[function] = bool(definition and is_plain(definition)) and (
                is_search(function) or all(map(self._is_numeric, values))
            )
        return self._optimisable[function]

    def _is_numeric(self, value: Any) -> bool:
        if type(value) in (tuple, list):
            return {*map(type, value)} <= {int, float} or all(map(self._is_numeric, value))
        if type(value) in (bool, int, float, range, bytes):
            return True
        is_known = callable(value) and (is_pure_function(value) or value in _ON_NUMBERS)
        return is_known or (not home_of(value) and self.is_optimisable(value))

    def _function(self, function: FunctionType) -> ast.FunctionDef:
        try:
            code = code_of(function)
        except Trap:
            raise refusal(f"the source of {function.__name__} is missing") from None
        written: Any = ast.parse("def anonymous(): pass").body[0]
        written.args, written.body = rebuilt(code.node.args), rebuilt(code.body)
        taken, named = written.args, function.__kwdefaults__ or {}
        taken.defaults = [constant(self.portable(each)) for each in function.__defaults__ or ()]
        taken.kw_defaults = [
            constant(self.portable(named[each.arg])) if each.arg in named else None
            for each in taken.kwonlyargs
        ]
        if code.nonlocals:
            cause = "`nonlocal` reaches a function that has returned; use a global"
            raise refusal(cause, _place(code.module, code.file, code.node))
        if is_search(function) and function.__module__ != Record.__module__:
            return self._resolved(written, code.module | self._stand_ins.names, is_search=True)
        visible = code.module | self._changing(code.module, written) | code.enclosed
        return self._resolved(written, visible, code.file)

    def _changing(self, module: dict[str, Any], written: ast.AST) -> dict[str, Variable]:
        names = {x for each in nodes(written) if isinstance(each, ast.Global) for x in each.names}
        for name in changing_globals(_tree(module)):
            if not (callable(module.get(name)) or inspect.ismodule(module.get(name))):
                names.add(name)
        return {
            name: self._variables.setdefault((id(module), name), Variable(module.get(name)))
            for name in names
        }

    def _class(self, cls: Any) -> ast.stmt:
        if issubclass(cls, Struct):
            text = f"class anonymous(Record): __slots__ = {tuple(cls.fields)}"
            return self.generated(text, {"Record": Record})
        module = vars(sys.modules.get(cls.__module__, builtins))
        if written := _written(cls, module):
            return self._resolved(written, module | self._changing(module, written), _path(module))
        if issubclass(cls, Enum):
            parts = [cls.__base__, {name: each.value for name, each in cls.__members__.items()}, 0]
            text = f"anonymous = make({cls.__name__!r}, members)"
        elif hasattr(cls, "_field_defaults"):
            parts = [namedtuple, cls._fields, tuple(cls._field_defaults.values())]
            text = f"anonymous = make({cls.__name__!r}, members, defaults=defaults)"
        else:
            raise refusal(f"{cls.__name__} {NO_LIBRARY}")
        return self.generated(text, dict(zip(("make", "members", "defaults"), parts, strict=True)))

    def _resolved(
        self, written: Any, visible: Mapping[str, Any], path: str = "", is_search: bool = False
    ) -> Any:
        place = partial(_place, visible, path)

        def outer(value: Any, name: str, node: ast.AST) -> ast.expr:
            make = named_constant if self.as_written else constant
            return ast.copy_location(make(self.portable(value), name, place(node)), node)

        def resolve(node: Any) -> Any:
            match node:
                case ast.Import() | ast.ImportFrom() if _imported(node) - _IMPORTABLE:
                    raise refusal("an import inside a function; move it to the top", place(node))
                case ast.Global(names):
                    node.names = [named_constant(visible[x], x) for x in names]  # type: ignore[misc]
                case ast.Name(marked) if marked.startswith(FREE):
                    name = node.id = marked.removeprefix(FREE)
                    if path and (name == "__file__" or (name == "open" and name not in visible)):
                        raise refusal(OPENS_A_FILE, place(node))
                    if name in visible or hasattr(builtins, name):
                        return outer(visible.get(name, getattr(builtins, name, None)), name, node)
                    if path:
                        raise refusal(f"{name!r} is not defined", place(node))
                case ast.Attribute(_, name, ast.Load()) if is_search and name in stand_ins.fields:
                    return constant(stand_ins.fields[name])
                case ast.Attribute(owner, name) if id(value_of(owner)) in self._arrays:
                    held = getattr(self._arrays[id(value_of(owner))], name, None)
                    if callable(held):
                        raise refusal(
                            f"an export's arrays are tuples, with no {name}()", place(node)
                        )
                    return outer(held, name, node)
                case ast.Attribute(owner, name, ast.Load()) if _is_fixed(value_of(owner), name):
                    own = stand_ins.names if is_search and inspect.ismodule(value_of(owner)) else {}
                    return outer(own.get(name, getattr(value_of(owner), name)), name, node)
                case ast.Subscript(table, ast.Tuple(indices), ast.Load()):
                    for index in indices if type(value_of(table)) is tuple else ():
                        node = table = ast.Subscript(table, index, ast.Load())
                case ast.Compare(_, [ast.Is() | ast.IsNot() as test], [ast.Constant(value)]):
                    if type(value) is int:  # Python warns of `is` with a literal
                        node.ops = [ast.Eq() if isinstance(test, ast.Is) else ast.NotEq()]
            return node

        def noting_need(node: Any) -> Any:
            node = resolve(node)
            if (need := need_of(node)).minor > self.need.minor:
                self.need = need._replace(cause=f"{need.cause} ({place(node) or path})")
            return node

        stand_ins, tree = self._stand_ins, rebuilt(written, self._bare)
        mark_free(tree)
        return rebuilt(tree, resolve if is_search else noting_need)

    def _bare(self, node: Any) -> Any:
        """Without annotations, apart from those that make a class's fields."""
        match node:
            case ast.FunctionDef():
                node.returns, node.body = None, rebuilt(node.body, _unannotated)
            case ast.arg():
                node.annotation = None
            case ast.AnnAssign(_, annotation):
                text = ast.unparse(annotation)
                if "ClassVar" in text:
                    return _unannotated(node)
                if "InitVar" not in text and "KW_ONLY" not in text:
                    node.annotation = ast.Name("object", ast.Load())
            case ast.Expr(ast.Constant()) if not self.as_written:
                return []
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]
        return node

    def portable(self, value: Any) -> Any:
        """NumPy's numbers become Python's, and its arrays tuples."""
        value = self._stand_ins.objects.get(id(value), value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ufunc | type):
            return _FOR_NUMPY.get(value, value)
        is_array = isinstance(value, np.ndarray | array) or (type(value) is bytes and value[512:])
        if not is_array and type(value) not in (list, tuple):
            return value
        if id(value) not in self._tables:
            rows = value.tolist() if isinstance(value, np.ndarray) else value
            table = _tuples(rows) if is_array else type(value)(map(self._part, rows))
            self._tables[id(value)] = value, table  # keeping the original keeps its id unique
            if isinstance(value, np.ndarray):
                self._arrays[id(table)] = value
        return self._tables[id(value)][1]

    def _part(self, value: Any) -> Any:
        return value if type(value) is int else self.portable(value)


def _tuples(rows: Any) -> tuple[Any, ...]:
    return tuple(map(_tuples, rows)) if rows and type(rows[0]) is list else tuple(rows)


def _unannotated(node: Any) -> Any:
    match node:
        case ast.AnnAssign(target, _, value):
            return ast.Assign([target], value, lineno=node.lineno) if value else ast.Pass()
    return node


def _place(module: Mapping[str, Any], path: str, node: ast.AST) -> str:
    """Nothing, if it is in our own code or an installed library's."""
    is_ours = str(module.get("__name__")).startswith("wyb._")
    is_users = PROGRAM in module or (path and "site-packages" not in path and not is_ours)
    return f"{path}, line {node.lineno}" if is_users and hasattr(node, "lineno") else ""


def _path(module: dict[str, Any]) -> str:
    texts = module[PROGRAM].texts.items() if PROGRAM in module else ()
    return next((path for path, text in texts if text is module["__source__"]), module["__file__"])


def _tree(module: dict[str, Any]) -> ast.Module:
    """A user's file is read as it was when it ran, whatever is at its path by now."""
    is_python = (path := str(module.get("__file__"))).endswith(".py")
    return _parsed(module.get("__source__") or "".join(linecache.getlines(path)) * is_python)


_parsed = lru_cache(maxsize=256)(ast.parse)


def _written(cls: type, module: dict[str, Any]) -> ast.ClassDef | None:
    classes = (each for each in ast.walk(_tree(module)) if isinstance(each, ast.ClassDef))
    found = [each for each in classes if each.name == cls.__name__]
    if len(found) > 1:
        raise refusal(f"two classes in one file are called {cls.__name__}")
    return found[0] if found else None


def _imported(node: ast.Import | ast.ImportFrom) -> set[str]:
    modules = [each.name for each in node.names]
    if isinstance(node, ast.ImportFrom):
        modules = ["." * node.level + (node.module or "")]
    return {name.partition(".")[0] for name in modules}


def _is_fixed(owner: Any, name: str) -> bool:
    if isinstance(owner, tuple):
        return name in getattr(owner, "_fields", ())
    is_carried = isinstance(owner, ModuleType | SimpleNamespace) and not home_of(owner)
    return (is_carried or owner is math) and hasattr(owner, name)
