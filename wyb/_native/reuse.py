"""Keeping kernels' memory from one game to the next. Setting it up costs half a short game."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

_Memory = TypeVar("_Memory")
_KEPT = 4


def per_thread(make: Callable[..., _Memory]) -> Callable[..., _Memory]:
    """As `lru_cache`, but each thread has its own few results, and so may write to them."""
    local = threading.local()

    @wraps(make)
    def reuse(*key: Hashable) -> _Memory:
        if not hasattr(local, "cached"):
            local.cached = lru_cache(_KEPT)(make)
        return local.cached(*key)

    return reuse
