"""Python's builtins and containers, written in the Python that the compiler takes.

A test on a type, or on a constant, is decided when compiling, so each use gets only its own branch.
"""

from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

REPLACEMENTS: dict[Any, Any] = {}


def replaces(*functions: Any) -> Callable[[_Function], _Function]:
    def register(replacement: _Function) -> _Function:
        REPLACEMENTS.update(dict.fromkeys(functions, replacement))
        return replacement

    return register
