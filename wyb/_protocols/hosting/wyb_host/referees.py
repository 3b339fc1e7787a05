"""A course referee's `game` package, and its actions on their way between two processes."""

import importlib
import io
import pickle
import sys
from types import ModuleType
from typing import Any

_PLAIN_MODULES = ("builtins", "collections", "numpy")


def load_game_package(folder: str, name: str) -> Any:
    """The referee's own `__init__.py` is left out: it imports libraries that only a server uses."""
    package = sys.modules[name] = ModuleType(name)
    package.__path__ = [folder]
    return importlib.import_module(f"{name}.game")


def unpickled(text: str, referee: str) -> Any:
    """`referee` is what this process calls that package. The other process has its own name."""

    class Reader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            top, dot, rest = module.partition(".")
            if top == "referee" or top.startswith("wyb_referee_"):
                return super().find_class(referee + dot + rest, name)
            if top not in _PLAIN_MODULES:
                raise pickle.UnpicklingError(f"{module}.{name} is not the referee's class")
            return super().find_class(module, name)

    return Reader(io.BytesIO(bytes.fromhex(text))).load()
