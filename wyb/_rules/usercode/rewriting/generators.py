"""Replacing generators and set comprehensions, which Numba cannot compile.

`sum`, `any` and `all` become plain loops. Elsewhere a list serves, if it means the same.
"""

import ast

from wyb._rules.usercode.rewriting.syntax import bound_names, filled, free_names, statements

# For each reduction: what its innermost loop does with an item, and its value otherwise.
_REDUCTIONS = {
    "sum": ("_wyb_result += _wyb_item", 0),
    "any": ("if _wyb_item: return True", False),
    "all": ("if not _wyb_item: return False", True),
}
_TAKE_LISTS = ("sum", "min", "max", "list", "sorted", "set")


def replace_generators(module: ast.Module) -> None:
    redefined = set().union(
        *({s.name} if isinstance(s, ast.FunctionDef) else bound_names(s) for s in module.body)
    )
    body: list[ast.stmt] = []
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef):
            unroller = _Unroller(statement, redefined)
            statement.body = [unroller.visit(each) for each in statement.body]
            body += unroller.helpers
        body.append(statement)
    module.body = body


def _listed(items: ast.expr) -> ast.expr:
    if not isinstance(items, ast.GeneratorExp):
        return items
    return ast.copy_location(ast.ListComp(items.elt, items.generators), items)


class _Unroller(ast.NodeTransformer):
    """Moves each reduction in a function to a helper, which takes the local names that it uses."""

    def __init__(self, function: ast.FunctionDef, redefined: set[str]) -> None:
        self.helpers: list[ast.stmt] = []
        self._name = function.name
        self._locals = set().union(*map(bound_names, [function.args, *function.body]))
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
        return filled("set(A)", items, A=listed)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        if not (isinstance(call.func, ast.Name) and call.args) or call.func.id in self._redefined:
            return call
        name, items = call.func.id, call.args[0]
        if name in ("sum", "min", "max") and len(call.args) == 1 and self._is_range(items):
            # Nothing can interrupt a built-in, however vast the range is.
            items = call.args[0] = filled("(_wyb_each for _wyb_each in A)", call, A=items)
        reduces = name in _REDUCTIONS and len(call.args) == 1 and not call.keywords
        if reduces and isinstance(items, ast.GeneratorExp) and self._can_move(items):
            return self._reduction(name, items, call)
        if name in _TAKE_LISTS and (len(call.args) == 1 or name == "sum"):
            call.args[0] = _listed(items)
        return call

    def _is_range(self, items: ast.expr) -> bool:
        named = isinstance(items, ast.Call) and ast.unparse(items.func) == "range"
        return named and "range" not in self._redefined

    def _can_move(self, items: ast.expr) -> bool:
        """An assignment would be lost in a helper, and Numba cannot pass an inner function."""
        assigns = any(isinstance(node, ast.NamedExpr | ast.Starred) for node in ast.walk(items))
        return not assigns and self._inner_functions.isdisjoint(free_names(items))

    def _reduction(self, name: str, items: ast.GeneratorExp, place: ast.Call) -> ast.AST:
        step, otherwise = _REDUCTIONS[name]
        body = statements(f"_wyb_item = 0\n{step}", place)
        body[0].value = items.elt  # type: ignore[attr-defined]
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), place)]
            body = [ast.copy_location(ast.For(clause.target, clause.iter, body, []), place)]
        passed = ", ".join(sorted(free_names(items) & self._locals))
        helper_name = f"_wyb_{name}_{len(self.helpers)}_in_{self._name}"
        (helper,) = statements(
            f"def {helper_name}({passed}):\n _wyb_result = {otherwise}\n return _wyb_result", place
        )
        assert isinstance(helper, ast.FunctionDef)
        helper.body[1:1] = body
        self.helpers.append(helper)
        return filled(f"{helper_name}({passed})", place)
