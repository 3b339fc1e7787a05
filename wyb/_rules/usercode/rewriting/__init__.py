"""Changes to a user's source as it loads, so that it compiles to what it means in Python.

Each module makes one kind of change. Line numbers stay, and so does the uncompiled meaning.
"""

import ast
from types import ModuleType

from wyb._rules.usercode.rewriting import generators, loops


def run_rewritten(source: bytes, path: str, module: ModuleType) -> None:
    """Run `source` as the body of `module`. Loops that build tables as it loads may take long."""
    tree = ast.parse(source, path)
    generators.replace_generators(tree)
    loops.count_rounds(tree)
    scope = vars(module)
    scope.update({loops.ERROR: loops.EndlessLoop, loops.LIMIT: float("inf")})
    exec(compile(tree, path, "exec", dont_inherit=True), scope)
    scope[loops.LIMIT] = loops.LOOP_LIMIT
