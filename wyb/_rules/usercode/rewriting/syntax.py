"""Making pieces of a syntax tree, and finding the names in them."""

import ast
from typing import Any, TypeVar

_Node = TypeVar("_Node", bound=ast.AST)


def _at(place: ast.AST, node: _Node) -> _Node:
    for part in ast.walk(node):
        ast.copy_location(part, place)
    return node


def statements(text: str, place: ast.AST) -> list[ast.stmt]:
    return _at(place, ast.parse(text)).body


def filled(template: str, place: ast.AST, **parts: ast.expr) -> Any:
    """An expression, with `parts` in place of the names that stand for them."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            return parts.get(name.id, name)

    return Filler().visit(_at(place, ast.parse(template, mode="eval")).body)


def bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
            ):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
    return names


def free_names(node: ast.AST) -> set[str]:
    """The names that an expression takes from the scopes around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    used = set().union(*map(free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return used - bound_names(node.args)
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        own = set().union(*(bound_names(clause.target) for clause in node.generators))
        return used - own | free_names(node.generators[0].iter)
    return used
