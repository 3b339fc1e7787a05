"""The way in: `compile_kernel`, and short messages for users' code that does not compile."""

import linecache
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from wyb._errors import SettingError, UserCodeError
from wyb._native.graph import Node, trace
from wyb._native.memory import Struct

_lock = threading.RLock()
_kernels: dict[str, "Kernel"] = {}


@dataclass(frozen=True)
class Kernel:
    """Machine code. Python calls it with structs and numbers; kernels call its address."""

    entry: Callable[..., Any]
    address: int

    def __call__(self, *arguments: Struct | float) -> Any:
        return self.entry(
            *[each.address if isinstance(each, Struct) else each for each in arguments]
        )


def compile_kernel(
    function: Callable[..., Any], label: str, substitutes: Mapping[Any, Any] | None = None
) -> Kernel:
    """Compile a fully annotated, module-level function and all that it calls.

    `substitutes` maps placeholders that the code names (a function, a module or an annotation) to
    what they stand for this time. `label` tells the user what is being compiled.
    """
    if not hasattr(time, "clock_gettime"):
        raise SettingError("the compiled engine needs Linux or macOS; on Windows, run it in WSL")
    with _lock:
        node = trace(function, substitutes or {})
        if node.fingerprint not in _kernels:
            from wyb._native import link  # importing Numba takes a third of a second

            try:
                _kernels[node.fingerprint] = Kernel(*link.build(node, label))
            except Exception as failure:
                users = [each for each in _walk(node, set()) if each.checked]
                if not users:
                    raise
                raise UserCodeError(_explain(failure, users)) from None
        return _kernels[node.fingerprint]


def _walk(value: Any, seen: set[Node]) -> Iterator[Node]:
    if isinstance(value, SimpleNamespace):
        for member in vars(value).values():
            yield from _walk(member, seen)
    elif isinstance(value, Node) and value not in seen:
        seen.add(value)
        yield value
        for member in value.names.values():
            yield from _walk(member, seen)


_NOISE = ("Failed in ", "During:", "File ", "Pass ")


def _explain(failure: Exception, users: list[Node]) -> str:
    """Numba's pages of output, cut down to a place in the user's file and one cause."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(failure))
    codes = [node.function.__code__ for node in users]
    package = Path(__file__).parents[1]
    own = [code for code in codes if package not in Path(code.co_filename).parents] or codes
    file, line = own[0].co_filename, own[0].co_firstlineno
    by_name = {Path(code.co_filename).name: code.co_filename for code in own}
    for path, number in re.findall(r'File "(.+?)", line (\d+)', report):
        if Path(path).name in by_name:
            file, line = by_name[Path(path).name], int(number)
            break
    lines = [text.strip() for text in report.splitlines()]
    causes = [text for text in lines if text and not text.startswith(_NOISE)] or [
        "unsupported code"
    ]
    cause = causes[0]
    if cause.startswith("No implementation") and len(causes) > 1:
        cause = f"unsupported operation {causes[1].removeprefix('>>> ')}"
    source = linecache.getline(file, line).strip()
    return (
        f"{file}, line {line}: cannot compile this: {cause[:200]}\n    {source}\n"
        "Compiled code can use numbers, loops, tables of numbers, `math` and other such "
        "functions, and only a game's `play` may change the state."
    )
