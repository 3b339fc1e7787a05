"""Changes to a user's source as it loads, so that it compiles to what it means in Python.

Each module makes one kind of change. Line numbers stay, and so does the uncompiled meaning.
"""

import ast
import copy
from types import ModuleType

from wyb._usercode.rewriting import generators, lists, loops, nones


def run_rewritten(source: bytes, path: str, module: ModuleType) -> None:
    """Run `source` as the body of `module`. Loops that build tables as it loads may take long."""
    tree = ast.parse(source, path)
    lists.keep_list_meaning(tree)
    nones.allow_comparing_none(tree)
    generators.replace_generators(tree)
    loops.count_rounds(tree)
    scope = vars(module)
    scope.update({lists.COPY: copy.copy, nones.EQUAL: nones.equal})
    scope.update({loops.ERROR: loops.EndlessLoop, loops.LIMIT: float("inf")})
    exec(compile(tree, path, "exec", dont_inherit=True), scope)
    scope[loops.LIMIT] = loops.LOOP_LIMIT
