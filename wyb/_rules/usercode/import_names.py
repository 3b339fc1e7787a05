"""The modules that a source file may import, read from its syntax and not by running it."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@lru_cache(maxsize=256)
def names_imported(source: bytes, package: str) -> frozenset[str]:
    """Absolute dotted names, of which the last part may be a function or a constant instead.

    A `*` stands for the part of a name that a function works out as it runs.
    """
    nodes = list(_nodes(parsed(source)))
    modules = {
        each.asname or each.name: each.name
        for node, _ in nodes
        if isinstance(node, ast.Import)
        for each in node.names
    }
    written = set(modules.values())
    for node, in_function in nodes:
        match node:
            case ast.ImportFrom(module, names, level):
                base = "." * level + (f"{module}." if module else "")
                written |= {base + each.name.replace("*", "__all__") for each in names}
            case ast.Attribute(ast.Name(owner), member) if owner in modules:
                written.add(f"{modules[owner]}.{member}")
            case ast.Call(ast.Name(called) | ast.Attribute(_, called), [first, *rest]) if (
                called in ("import_module", "__import__") and (in_function or _is_text(first))
            ):
                anchor = _pattern(rest[0]) if rest and _is_text(rest[0]) else package
                with suppress(ImportError):
                    written.add(resolve_name(_pattern(first), anchor))
    absolute = set()
    for name in written:
        with suppress(ImportError):  # it will fail again where it runs, with its line
            absolute.add(resolve_name(name, package))
    return frozenset(absolute)


def names_defined(source: bytes) -> set[str]:
    """All that the file binds, in whatever scope."""
    names = set()
    for node in ast.walk(parsed(source)):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name)
    return names


def parsed(source: bytes) -> ast.Module:
    """Empty if it is no Python."""
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(SyntaxError, ValueError, RecursionError),
    ):
        return ast.parse(source)
    return ast.Module([], [])


def _nodes(tree: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Each with whether it is in a function. What only `python FILE` would run is left out."""
    waiting = [(tree, False)]
    while waiting:
        node, in_function = waiting.pop()
        yield node, in_function
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                children = [*node.orelse]
        waiting += [(child, in_function or isinstance(node, _FUNCTIONS)) for child in children]


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _pattern(name: ast.expr) -> str:
    match name:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_pattern, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _pattern(left) + _pattern(right)
    return "*"
