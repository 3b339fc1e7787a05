"""Compiles a traced kernel with Numba, or loads it from the cache.

Each function is compiled from a copy whose globals point to compiled copies of its callees. The
original stays plain Python, and one searcher source serves every game with direct, inlined calls.
"""

import builtins
import threading
from collections.abc import Callable
from contextlib import ExitStack
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba.core import event

from wyb._base.errors import SettingError
from wyb._base.progress import compiling
from wyb._native import lanes, lowering, memory  # noqa: F401 (lanes adds primitives)
from wyb._native.cache import KernelCache
from wyb._native.faithful.calls import Origin
from wyb._native.faithful.kinds import state_over
from wyb._native.graph import Node

_helpers: dict[str, Any] = {}
_PRIMITIVES = lowering.PRIMITIVES | {
    memory.readable: state_over(mutable=False),
    memory.writable: state_over(mutable=True),
}


class _BetweenPasses(event.Listener):
    """Numba tells of every thread's passes, and another may be compiling something of its own."""

    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self._checkpoint, self._thread = checkpoint, threading.get_ident()

    def on_start(self, _: Any) -> None:
        if threading.get_ident() == self._thread:
            self._checkpoint()

    def on_end(self, _: Any) -> None:
        pass


def build(
    node: Node, label: str, has_user_code: bool, checkpoint: Callable[[], None]
) -> tuple[Any, int]:
    """A Python callable that releases the GIL, and the address that kernels can call.

    `checkpoint` is called often while anything is compiled, and may raise to abandon the work.
    """
    if numba.config.DISABLE_JIT:
        raise SettingError("the engine runs only compiled, so unset NUMBA_DISABLE_JIT")
    copy, progress = _copy(node), ExitStack()

    def prepare() -> None:
        progress.enter_context(compiling(label))
        progress.enter_context(event.install_listener("numba:run_pass", _BetweenPasses(checkpoint)))
        _bind(copy, node)

    dispatcher = _jit(copy, node, nogil=True, no_cpython_wrapper=False, forceinline=False)
    dispatcher._cache = KernelCache(node.fingerprint, not has_user_code, on_miss=prepare)
    with progress:
        dispatcher.compile(_signature(node))
    (result,) = dispatcher.overloads.values()
    _helpers[f"entry {node.fingerprint}"] = dispatcher  # keeps the machine code alive
    return result.entry_point, result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def _helper(node: Node) -> Any:
    if node.fingerprint not in _helpers:
        copy = _copy(node)
        dispatcher = _helpers[node.fingerprint] = _jit(
            copy, node, no_cpython_wrapper=True, forceinline=not node.recursive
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


def _jit(copy: FunctionType, node: Node, **options: Any) -> Any:
    if node.checked:
        from wyb._native.faithful import pipeline

        first_line = copy.__code__.co_firstlineno
        origin = Origin(node.fingerprint, first_line, node.imports_numpy)
        return pipeline.jit(copy, origin, **options)
    # No allocation or reference counting. No fastmath either: it makes results vary by processor.
    return numba.njit(copy, no_cfunc_wrapper=True, _nrt=False, error_model="numpy", **options)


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
    copy.__kwdefaults__ = original.__kwdefaults__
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
            return _PRIMITIVES.get(value, value)
        case type() if issubclass(value, memory.Struct):
            return lowering.StructType(value)
        case SimpleNamespace():
            module = ModuleType("namespace")
            vars(module).update({name: _compiled(each) for name, each in vars(value).items()})
            return module
    return value
