"""A function's syntax, and what its names stand for."""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from inspect import ismodule
from types import CodeType, FunctionType
from typing import Any

from wyb._compiler.traps import Trap

LIBRARIES = sys.stdlib_module_names | {"numpy"}
MUTATORS = {
    *("append", "appendleft", "extend", "extendleft", "insert", "pop", "popleft", "remove"),
    *("clear", "sort", "reverse", "rotate", "add", "discard", "update", "setdefault", "popitem"),
    *("difference_update", "intersection_update"),
}

Definition = ast.FunctionDef | ast.Lambda


@dataclass(eq=False)
class Code:
    node: Definition
    file: str
    module: dict[str, Any]
    changing: frozenset[str]  # globals that the module's functions change
    enclosed: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        return getattr(self.node, "name", "lambda")

    @cached_property
    def is_prelude(self) -> bool:
        return str(self.module.get("__name__")).startswith("wyb._compiler.prelude")

    @cached_property
    def is_engine(self) -> bool:
        marks = [getattr(each, "id", "") for each in getattr(self.node, "decorator_list", ())]
        return "checked" in marks or str(self.module.get("__name__")).startswith("wyb._")

    @cached_property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node)]
        return self.node.body

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(*self.body))

    @cached_property
    def nonlocals(self) -> list[str]:
        """Those of the functions inside it too."""
        found = (each for each in ast.walk(self.node) if isinstance(each, ast.Nonlocal))
        return sorted({name for each in found for name in each.names} - self.locals)

    @cached_property
    def locals(self) -> set[str]:
        declared = (n for n in own_nodes(*self.body) if isinstance(n, ast.Nonlocal | ast.Global))
        parameters = {each.arg for each in ast.walk(self.node.args) if isinstance(each, ast.arg)}
        return (assigned(*self.body) | parameters) - {x for each in declared for x in each.names}

    @cached_property
    def mentioned(self) -> list[str]:
        names = {each.id for each in ast.walk(self.node) if isinstance(each, ast.Name)}
        return sorted(names - self.locals)

    @cache  # noqa: B019 (a Code lasts as long as its function)
    def inner(self, node: Definition) -> Code:
        return Code(node, self.file, self.module, self.changing, self.enclosed)


def in_library(module: object) -> bool:
    return str(module).partition(".")[0] in LIBRARIES


def imports_numpy(module: dict[str, Any]) -> bool:
    homes = (x.__name__ if ismodule(x) else getattr(x, "__module__", "") for x in module.values())
    return "numpy" in homes


def source_of(function: FunctionType) -> str:
    """A module's own `__source__` stays true when its file is edited."""
    names = function.__globals__
    return names.get("__source__") or "".join(
        linecache.getlines(function.__code__.co_filename, names)
    )


@lru_cache(maxsize=4096)
def code_of(function: FunctionType) -> Code:
    code = function.__code__
    tree, definitions = _parsed(source_of(function))
    is_current = str(function.__module__).startswith("wyb.") or code in _compiled(tree)
    found = definitions.get((code.co_firstlineno, code.co_name), []) if is_current else []
    if len(found) > 1:  # lambdas on one line
        columns = [(line, at) for line, _, at, end in code.co_positions() if end]
        found = [each for each in found if _begin(each) <= min(columns)]
    if not found:
        raise Trap(f"calls {function.__name__}, whose source is missing or has changed")
    enclosed = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            enclosed[name] = cell.cell_contents
    node = max(found, key=_begin)
    return Code(node, code.co_filename, function.__globals__, changing_globals(tree), enclosed)


def _begin(node: Definition) -> tuple[int, int]:
    first = node.body if isinstance(node, ast.Lambda) else node
    return first.lineno, first.col_offset


@lru_cache(maxsize=256)
def _parsed(source: str) -> tuple[ast.Module, dict[tuple[int, str], list[Definition]]]:
    tree, definitions = ast.parse(source), dict[tuple[int, str], list[Definition]]()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            line = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            definitions.setdefault((line, getattr(node, "name", "<lambda>")), []).append(node)
    return tree, definitions


@lru_cache(maxsize=256)
def _compiled(tree: ast.Module) -> list[CodeType]:
    codes = [compile(tree, "", "exec", dont_inherit=True)]
    for code in codes:  # which grows
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return codes


def own_nodes(*nodes: ast.AST) -> Iterator[ast.AST]:
    """Without the insides of functions, or the variables of comprehensions."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs]
        elif not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)


@lru_cache(maxsize=4096)
def assigned(*nodes: ast.AST) -> set[str]:
    names = set()
    for node in own_nodes(*nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar) and node.name:
            names.add(node.name)
    return names


@lru_cache(maxsize=256)
def changing_globals(tree: ast.Module) -> frozenset[str]:
    """A function that only the top level calls has built its tables before anything is compiled."""
    functions = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)]
    changed = {each: names for each in functions if (names := _changed_by(each))}
    if not changed:
        return frozenset()
    calls = (each.func for each in own_nodes(*tree.body) if isinstance(each, ast.Call))
    at_the_top = {each.id for each in calls if isinstance(each, ast.Name)}
    used = {
        each: {getattr(n, "id", "") for n in ast.walk(each)} - {each.name} for each in functions
    }
    helpers = at_the_top.union(*used.values())
    live = [each for each in functions if each.name not in helpers]
    for function in live:  # which grows
        live += [each for each in functions if each.name in used[function] and each not in live]
    return frozenset(name for each in live for name in changed.get(each, ()))


def _changed_by(function: ast.FunctionDef) -> set[str]:
    names, own, declared = set(), set(), set()
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            own.add(node.id)
        elif isinstance(node, ast.Subscript | ast.Attribute) and (
            not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in MUTATORS
        ):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            names.add(getattr(node, "id", ""))
    return (names - own) | (declared & own)
