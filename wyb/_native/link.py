"""Compiles a traced kernel with Numba, or loads it from the cache.

Each function is compiled from a copy whose globals point to compiled copies of its callees. The
original stays plain Python, and one searcher source serves every game with direct, inlined calls.
"""

import builtins
from contextlib import ExitStack
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numba
import numpy as np

from wyb._native import conveniences, lowering, memory  # noqa: F401 (it registers itself)
from wyb._native.cache import KernelCache
from wyb._native.graph import Node
from wyb._progress import compiling

_helpers: dict[str, Any] = {}


def build(node: Node, label: str, has_user_code: bool) -> tuple[Any, int]:
    """A Python callable that releases the GIL, and the address that kernels can call."""
    copy, progress = _copy(node), ExitStack()

    def prepare() -> None:
        progress.enter_context(compiling(label))
        _bind(copy, node)

    dispatcher = numba.njit(copy, nogil=True, no_cfunc_wrapper=True, **_options(node))
    dispatcher._cache = KernelCache(node.fingerprint, not has_user_code, on_miss=prepare)
    with progress:
        dispatcher.compile(_signature(node))
    (result,) = dispatcher.overloads.values()
    _helpers[f"entry {node.fingerprint}"] = dispatcher  # keeps the machine code alive
    return result.entry_point, result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def _helper(node: Node) -> Any:
    if node.fingerprint not in _helpers:
        copy = _copy(node)
        dispatcher = _helpers[node.fingerprint] = numba.njit(
            copy,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
            forceinline=not node.recursive,
            **_options(node),
        )
        try:
            _bind(copy, node)
            # A signature stops Numba from compiling a version for each literal argument.
            if signature := _signature(node):
                dispatcher.compile(signature)
                dispatcher.disable_compile()
        except BaseException:
            del _helpers[node.fingerprint]
            raise
    return _helpers[node.fingerprint]


def _options(node: Node) -> dict[str, Any]:
    if node.checked:
        return {"boundscheck": True, "_nrt": True, "error_model": "python"}  # none is inherited
    # No allocation or reference counting. No fastmath either: it makes results vary by processor.
    return {"_nrt": False, "error_model": "numpy"}


def _signature(node: Node) -> Any:
    code = node.function.__code__
    parameters = code.co_varnames[: code.co_argcount]
    kinds = tuple(lowering.numba_type(node.annotations.get(name)) for name in parameters)
    result = lowering.numba_type(node.annotations.get("return"))
    if node.checked or None in kinds:
        return None
    return kinds if result is None else result(*kinds)


def _copy(node: Node) -> FunctionType:
    original = node.function
    cells = tuple(CellType() for _ in original.__code__.co_freevars)
    scope = {"__name__": __name__, "__builtins__": builtins}
    copy = FunctionType(original.__code__, scope, None, original.__defaults__, cells)
    # The name decides the linker's symbol, so it must be unique.
    copy.__qualname__ = f"{original.__name__}_{node.fingerprint}"
    return copy


def _bind(copy: FunctionType, node: Node) -> None:
    for name, value in node.names.items():
        if not node.checked and isinstance(value, np.ndarray) and value.ndim == 1:
            value = value.view(lowering.ForwardTable)
        copy.__globals__[name] = _compiled(value)
    for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True):
        cell.cell_contents = copy.__globals__[name]


def _compiled(value: Any) -> Any:
    match value:
        case Node():
            return _helper(value)
        case FunctionType():
            return lowering.PRIMITIVES.get(value, value)
        case type() if issubclass(value, memory.Struct):
            return lowering.StructType(value)
        case SimpleNamespace():
            module = ModuleType("namespace")
            vars(module).update({name: _compiled(each) for name, each in vars(value).items()})
            return module
    return value
