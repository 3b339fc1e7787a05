"""Changes to a user's source as it loads. Line numbers stay, and so does its meaning.

- Loops that could be endless are counted, since nothing can interrupt one in machine code.
- `sum`, `any` and `all` over a generator become plain loops, which Numba can compile. Other
  generators and set comprehensions become lists, where that means the same.
- Slices and tables stay lists: see `_lists`. None can be compared: see `_nones`.
"""

import ast
import copy
from types import CodeType, ModuleType
from typing import Any, TypeVar

from wyb.games._lists import COPY, keep_list_meaning
from wyb.games._nones import EQUAL, allow_comparing_none, equal

LOOP_LIMIT = 1_000_000  # rounds in one call of one function

_COUNT_ROUND = """
_wyb_rounds += 1
if _wyb_rounds > _wyb_loop_limit:
    raise _wyb_endless_loop
"""

# For each reduction: what its innermost loop does with an item, and its value otherwise.
_REDUCTIONS = {
    "sum": ("_wyb_result += _wyb_item", 0),
    "any": ("if _wyb_item: return True", False),
    "all": ("if not _wyb_item: return False", True),
}
_TAKE_LISTS = ("sum", "min", "max", "list", "sorted", "set")

_Node = TypeVar("_Node", bound=ast.AST)


class EndlessLoop(Exception):
    def __str__(self) -> str:
        return f"a loop was still running after {LOOP_LIMIT:,} rounds"


def run_rewritten(source: bytes, path: str, module: ModuleType) -> None:
    """Run `source` as the body of `module`. Loops that build tables as it loads may take long."""
    scope = vars(module)
    scope.update(_wyb_endless_loop=EndlessLoop, _wyb_loop_limit=float("inf"))
    scope.update({COPY: copy.copy, EQUAL: equal})
    exec(_rewrite(source, path), scope)
    scope["_wyb_loop_limit"] = LOOP_LIMIT


def _rewrite(source: bytes, path: str) -> CodeType:
    tree = ast.parse(source, path)
    keep_list_meaning(tree)
    allow_comparing_none(tree)
    redefined = set().union(
        *({s.name} if isinstance(s, ast.FunctionDef) else _bound_names(s) for s in tree.body)
    )
    body: list[ast.stmt] = []
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            unroller = _Unroller(statement, redefined)
            statement.body = [unroller.visit(each) for each in statement.body]
            body += unroller.helpers
        body.append(statement)
    tree.body = body
    return compile(_LoopCounter().visit(tree), path, "exec", dont_inherit=True)


def _at(place: ast.AST, node: _Node) -> _Node:
    for part in ast.walk(node):
        ast.copy_location(part, place)
    return node


def _statements(text: str, place: ast.AST) -> list[ast.stmt]:
    return _at(place, ast.parse(text)).body


def _filled(template: str, place: ast.AST, **parts: ast.expr) -> Any:
    """An expression, with `parts` in place of the names that stand for them."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            return parts.get(name.id, name)

    return Filler().visit(_at(place, ast.parse(template, mode="eval")).body)


def _listed(items: ast.expr) -> ast.expr:
    if not isinstance(items, ast.GeneratorExp):
        return items
    return ast.copy_location(ast.ListComp(items.elt, items.generators), items)


def _bound_names(tree: ast.AST) -> set[str]:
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


class _LoopCounter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops: list[int] = []  # for each enclosing function, its counted loops so far

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        self._loops.append(0)
        self.generic_visit(function)
        if self._loops.pop():
            first = int(ast.get_docstring(function) is not None)
            function.body[first:first] = _statements("_wyb_rounds = 0", function.body[first])
        return function

    def visit_For(self, loop: ast.For) -> ast.AST:
        """A `for` can be endless only over a list that it adds to, as in a flood fill."""
        growth = {f"{ast.unparse(loop.iter)}.{method}" for method in ("append", "extend", "insert")}
        used = {ast.unparse(node) for node in ast.walk(loop) if isinstance(node, ast.Attribute)}
        return self.visit_While(loop) if growth & used else self.generic_visit(loop)

    def visit_While(self, loop: ast.While | ast.For) -> ast.AST:
        self.generic_visit(loop)
        if self._loops:
            self._loops[-1] += 1
            loop.body[:0] = _statements(_COUNT_ROUND, loop)
        return loop


class _Unroller(ast.NodeTransformer):
    """Moves each reduction in a function to a helper, which takes the local names that it uses."""

    def __init__(self, function: ast.FunctionDef, redefined: set[str]) -> None:
        self.helpers: list[ast.stmt] = []
        self._name = function.name
        self._locals = set().union(*map(_bound_names, [function.args, *function.body]))
        self._redefined = redefined | self._locals
        inner = (node for each in function.body for node in ast.walk(each))
        self._inner_functions = {node.name for node in inner if isinstance(node, ast.FunctionDef)}

    def visit_Assign(self, assignment: ast.Assign) -> ast.AST:
        self.generic_visit(assignment)
        if all(isinstance(target, ast.Tuple) for target in assignment.targets):
            assignment.value = _listed(assignment.value)
        return assignment

    def visit_SetComp(self, items: ast.SetComp) -> ast.AST:
        self.generic_visit(items)
        if "set" in self._redefined:
            return items
        listed = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        return _filled("set(A)", items, A=listed)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        if not (isinstance(call.func, ast.Name) and call.args) or call.func.id in self._redefined:
            return call
        name, items = call.func.id, call.args[0]
        if name in _REDUCTIONS and len(call.args) == 1 and not call.keywords:
            plain_sum = name == "sum" and not isinstance(items, ast.GeneratorExp | ast.Call)
            if not plain_sum and self._can_move(items):
                if not isinstance(items, ast.GeneratorExp):
                    items = _filled("(_wyb_each for _wyb_each in A)", call, A=items)
                return self._reduction(name, items, call)
        if name in _TAKE_LISTS and (len(call.args) == 1 or name == "sum"):
            call.args[0] = _listed(items)
        match name, call.args, call.keywords:
            case "min" | "max", [ast.ListComp() as listed], [ast.keyword("default", default)]:
                return _filled(f"{name}(A or [B])", call, A=listed, B=default)
            case "enumerate", [_], [ast.keyword("start", start)]:
                return _filled("enumerate(A, B)", call, A=items, B=start)
        return call

    def _can_move(self, items: ast.expr) -> bool:
        """An assignment would be lost in a helper, and Numba cannot pass an inner function."""
        assigns = any(isinstance(node, ast.NamedExpr | ast.Starred) for node in ast.walk(items))
        return not assigns and self._inner_functions.isdisjoint(_free_names(items))

    def _reduction(self, name: str, items: ast.GeneratorExp, place: ast.Call) -> ast.AST:
        step, otherwise = _REDUCTIONS[name]
        body = _statements(f"_wyb_item = 0\n{step}", place)
        body[0].value = items.elt  # type: ignore[attr-defined]
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), place)]
            body = [ast.copy_location(ast.For(clause.target, clause.iter, body, []), place)]
        passed = ", ".join(sorted(_free_names(items) & self._locals))
        helper_name = f"_wyb_{name}_{len(self.helpers)}_in_{self._name}"
        (helper,) = _statements(
            f"def {helper_name}({passed}):\n _wyb_result = {otherwise}\n return _wyb_result", place
        )
        assert isinstance(helper, ast.FunctionDef)
        helper.body[1:1] = body
        self.helpers.append(helper)
        return _at(place, ast.parse(f"{helper_name}({passed})", mode="eval")).body


def _free_names(node: ast.AST) -> set[str]:
    """The names that an expression takes from the scopes around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    used = set().union(*map(_free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return used - _bound_names(node.args)
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        own = set().union(*(_bound_names(clause.target) for clause in node.generators))
        return used - own | _free_names(node.generators[0].iter)
    return used
