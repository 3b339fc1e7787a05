"""The way in: `compile_kernel`."""

import threading
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from wyb._errors import SettingError
from wyb._native.explaining import explained, refuse_recursion
from wyb._native.graph import Node, trace
from wyb._native.stopping import Stopped, holding_ctrl_c

_lock = threading.RLock()
_kernels: dict[str, "Kernel"] = {}


class Kernel(partial[Any]):
    """Machine code. Python calls it with structs and numbers; kernels call its address."""

    address: int


def compile_kernel(
    function: Callable[..., Any], label: str, substitutes: Mapping[Any, Any] | None = None
) -> Kernel:
    """Compile a fully annotated, module-level function and all that it calls.

    `substitutes` maps placeholders that the code names (a function, a module or an annotation) to
    what they stand for this time. `label` tells the user what is being compiled.
    """
    with _lock:
        node = trace(function, substitutes or {})
        if node.fingerprint not in _kernels:
            users = [each for each in _walk(node, set()) if each.checked]
            refuse_recursion(users)
            try:
                with holding_ctrl_c() as checkpoint:
                    from wyb._native import link  # importing Numba takes a third of a second

                    entry, address = link.build(node, label, bool(users), checkpoint)
            except Exception as failure:
                if not users or isinstance(failure, Stopped | SettingError):
                    raise
                raise explained(failure, users) from None
            kernel = _kernels[node.fingerprint] = Kernel(entry)
            kernel.address = address
        return _kernels[node.fingerprint]


@cache
def plain_kernel(function: Callable[..., Any], label: str) -> Kernel:
    """As `compile_kernel`, for code without placeholders. It is quick to call again."""
    return compile_kernel(function, label)


def _walk(value: Any, seen: set[Node]) -> Iterator[Node]:
    if isinstance(value, SimpleNamespace):
        for member in vars(value).values():
            yield from _walk(member, seen)
    elif isinstance(value, Node) and value not in seen:
        seen.add(value)
        yield value
        for member in value.names.values():
            yield from _walk(member, seen)
