"""Counting the rounds of loops that could be endless.

The watchdog would end them too, but only after seconds, in which a list can fill the memory.
"""

import ast

from wyb._rules.usercode.rewriting.syntax import statements

LOOP_LIMIT = 1_000_000  # rounds in one call of one function
LIMIT, ERROR = "_wyb_loop_limit", "_wyb_endless_loop"  # globals of a user's module

_COUNT_ROUND = f"""
_wyb_rounds += 1
if _wyb_rounds > {LIMIT}:
    raise {ERROR}
"""


class EndlessLoop(Exception):
    def __str__(self) -> str:
        return f"was still looping after {LOOP_LIMIT:,} rounds"


def count_rounds(module: ast.Module) -> None:
    _LoopCounter().visit(module)


class _LoopCounter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops: list[int] = []  # for each enclosing function, its counted loops so far

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        self._loops.append(0)
        self.generic_visit(function)
        if self._loops.pop():
            first = int(ast.get_docstring(function) is not None)
            function.body[first:first] = statements("_wyb_rounds = 0", function.body[first])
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
            loop.body[:0] = statements(_COUNT_ROUND, loop)
        return loop
