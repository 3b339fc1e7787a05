"""Which of a definition's names are its own, by Python's rules of scope."""

import ast
from collections.abc import Iterable
from typing import Any

from wyb._compiler.sources import own_nodes

FREE = "."


def mark_free(tree: ast.AST) -> None:
    """Put FREE before each name that is from outside the tree."""
    # With each node: the names that it sees, and those that a function there would see.
    waiting: list[tuple[Any, set[str], set[str]]] = [(tree, set(), set())]
    while waiting:
        node, own, inherited = waiting.pop()
        inner: list[tuple[Any, set[str], set[str]]] = []
        body: Any
        parts: Any
        match node:
            case ast.Name(name) if name not in own:
                node.id = FREE + name
            case ast.FunctionDef() | ast.Lambda():
                body = node.body if isinstance(node.body, list) else [node.body]
                within = [*own_nodes(*body)]
                shared = {x for each in within if type(each) is ast.Global for x in each.names}
                seen = (inherited | bound([*ast.iter_child_nodes(node.args), *within])) - shared
                inner = [(each, seen, seen) for each in body]
            case ast.ClassDef():
                seen = inherited
                for statement in node.body:  # `size = size` reads the outer one
                    now = seen | bound(own_nodes(statement))
                    value = getattr(statement, "value", None)
                    parts = ast.iter_child_nodes(statement) if value else [statement]
                    inner += [(each, seen if each is value else now, inherited) for each in parts]
                    seen = now
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                first, targets = node.generators[0], [each.target for each in node.generators]
                seen = inherited | bound(name for each in targets for name in ast.walk(each))
                parts = [*ast.iter_child_nodes(node), first.target, *first.ifs]
                waiting += [(each, seen, seen) for each in parts if each is not first]
                waiting.append((first.iter, own, inherited))
                continue
        body = getattr(node, "body", ()) if inner else ()
        others = (each for each in ast.iter_child_nodes(node) if not _is_in(each, body))
        waiting += [*inner, *((each, own, inherited) for each in others)]


def _is_in(node: ast.AST, body: Any) -> bool:
    return node is body or (isinstance(body, list) and node in body)


def bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes give a value."""
    found = set()
    for node in nodes:
        match node:
            case ast.alias(name, other):
                found.add(other or name.partition(".")[0])
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                found.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.ExceptHandler(name=str(name)):
                found.add(name)
            case ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
                found.add(name)
            case ast.MatchMapping(rest=str(name)):
                found.add(name)
    return found
