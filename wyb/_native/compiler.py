"""The way in: `compile_kernel`."""

import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from wyb._base.errors import SettingError
from wyb._base.interrupts import uninterrupted
from wyb._native.explaining import explained, refuse_recursion
from wyb._native.graph import nodes_within, trace
from wyb._native.stopping import Stopped, raise_if_stopped

_lock = threading.RLock()
_kernels: dict[str, "Kernel"] = {}


class Kernel(partial[Any]):
    """Machine code. Python calls it with structs and numbers; kernels call its address."""

    address: int
    fingerprint: str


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
            users = [each for each in nodes_within(node) if each.checked]
            refuse_recursion(users)
            try:
                with uninterrupted() as allow_ctrl_c:  # in a callback from C, it would be lost
                    from wyb._native import link  # importing Numba takes a third of a second

                    checkpoint = partial(_stop_if_asked, allow_ctrl_c)
                    entry, address = link.build(node, label, bool(users), checkpoint)
            except Exception as failure:
                if not users or isinstance(failure, Stopped | SettingError):
                    raise
                raise explained(failure, users) from None
            kernel = _kernels[node.fingerprint] = Kernel(entry)
            kernel.address, kernel.fingerprint = address, node.fingerprint
        return _kernels[node.fingerprint]


def _stop_if_asked(allow_ctrl_c: Callable[[], None]) -> None:
    allow_ctrl_c()
    raise_if_stopped()


@cache
def plain_kernel(function: Callable[..., Any], label: str) -> Kernel:
    """As `compile_kernel`, for code without placeholders. It is quick to call again."""
    return compile_kernel(function, label)


def check_once(subject: object, check: Callable[[], None]) -> None:
    """Run `check`, unless the cache says that it has passed for a subject with this `repr`."""
    from wyb._native.cache import has_passed, note_pass  # it imports Numba

    with _lock:
        if not has_passed(subject):
            check()
            note_pass(subject)
