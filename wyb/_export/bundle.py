"""Several modules as one, with only what is reached."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from wyb._export.syntax import names, nodes, rebuilt

_FUTURE = "from __future__ import annotations"


class Library(NamedTuple):
    imports: list[str]
    definitions: list[str]


def sibling_source(module: ModuleType) -> str:
    """In an export, every module sits in the one folder."""
    pattern = r"^from wyb[\w.]*(\.\w+ import )"
    return re.sub(pattern, r"from \1", inspect.getsource(module), flags=re.MULTILINE)


def library(sources: Iterable[str], wanted: set[str], as_written: bool = False) -> Library:
    """What the `wanted` names need from these modules, none of which may reuse another's name.

    Unless it is `as_written`, it has no comments, docstrings or annotations.
    """
    parts = [
        (statement, source)
        for source in sources
        for written in ast.parse(source).body
        for statement in _separate(written if as_written else rebuilt(written, _bare))
    ]
    kept: set[int] = set()
    while found := {at for at, (each, _) in enumerate(parts) if _defined(each) & wanted} - kept:
        kept |= found
        wanted = wanted | names([parts[at][0] for at in found], ast.Load)
    imports, definitions = {_FUTURE} if kept else set(), []
    for statement, source in (parts[at] for at in sorted(kept)):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.add(ast.unparse(statement))
        elif as_written:
            lines = source.splitlines()[statement.lineno - 1 : statement.end_lineno]
            definitions.append("\n".join(lines))
        else:
            definitions.append(ast.unparse(statement))
    return Library(sorted(imports, key=lambda line: (line != _FUTURE, line)), definitions)


def as_namespace(name: str, sources: Sequence[str], members: Iterable[str]) -> str:
    """Modules inside a function, where a game's names can hide none of the library's."""
    lines = []
    for statement in (each for source in sources for each in ast.parse(source).body):
        if isinstance(statement, ast.ImportFrom) and statement.level:
            lines += [f"{each.asname} = {each.name}" for each in statement.names if each.asname]
        else:
            lines += map(ast.unparse, _separate(statement))
    lines.append(f"return SimpleNamespace({', '.join(f'{each}={each}' for each in members)})")
    body = textwrap.indent("\n".join(lines), "    ")
    return f"from types import SimpleNamespace\ndef _{name}():\n{body}\n{name} = _{name}()\n"


def top_level_names(source: str) -> set[str]:
    return {name for statement in ast.parse(source).body for name in _defined(statement)}


def _separate(statement: Any) -> list[Any]:
    """An import for each name. Docstrings and imports of the other modules are dropped."""
    match statement:
        case ast.ImportFrom(module, aliases, level):
            own = level or module == "__future__"
            return [] if own else [ast.ImportFrom(module, [each], 0) for each in aliases]
        case ast.Expr() | []:
            return []
    return [statement]


def _defined(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
    aliases = (each for each in nodes(statement) if isinstance(each, ast.alias))
    return names(statement, ast.Store) | {each.asname or each.name for each in aliases}


def _bare(node: Any) -> Any:
    match node:
        case ast.FunctionDef():
            node.body, node.returns = node.body or [ast.Pass()], None
        case ast.ClassDef():
            node.body = node.body or [ast.Pass()]
        case ast.arg():
            node.annotation = None
        case ast.AnnAssign():  # a NamedTuple's fields need one, though it is never read
            node.annotation = ast.Constant(...)
        case ast.Expr(ast.Constant()):
            return []
    return node
