"""The way in: `compile_library`."""

import ctypes
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from wyb._base.files import write_atomically
from wyb._base.progress import compiling
from wyb._compiler import clang
from wyb._compiler.cache import cached_file, remembered
from wyb._compiler.fingerprints import fingerprint, hash_of_text
from wyb._compiler.memory import argument_type, signature
from wyb._compiler.threads import Stopped, thread
from wyb._compiler.traps import Site, Trap
from wyb._compiler.types import FLOAT, Scalar

_SITES_APART = 1 << 20
_lock = threading.RLock()
_libraries: dict[str, dict[str, "Kernel"]] = {}
_first_sites: dict[str, int] = {}
_sites: dict[int, list[Site]] = {}


@dataclass(frozen=True)
class Kernel:
    """Machine code. Python calls it with structs, arrays and numbers, and kernels by address."""

    entry: Any
    gives_float: bool
    address: int
    sites: list[Site]  # where it can trap

    def __call__(self, *arguments: Any) -> Any:
        if status := self.entry(thread.address, *arguments):
            raise Stopped if status < 0 else Trapped(site_numbered(status))
        return thread.real[0] if self.gives_float else thread.whole[0]


class Trapped(Trap):
    def __init__(self, site: Site) -> None:
        super().__init__(f"{site.file}, line {site.line}: it {site.reason}", site.cause)
        self.site = site


def site_numbered(number: int) -> Site:
    return _sites[number // _SITES_APART][number % _SITES_APART - 1]


def compile_library(
    entries: Mapping[str, Callable[..., Any]],
    label: str,
    substitutes: Mapping[Any, Any] | None = None,
    wideness: int = 0,
) -> dict[str, Kernel]:
    """Compile fully annotated functions, and all that they call.

    `substitutes` maps what the code names (a function, a module or a placeholder) to what it stands
    for this time. `label` tells the user what is being compiled.
    """
    given = dict(substitutes or {})
    key = fingerprint(dict(entries), [*given.items()], wideness, clang.toolchain())

    def make() -> tuple[str, list[Site], dict[str, list[int]]]:
        from wyb._compiler.translation import translate

        with compiling(label):
            made = translate((entries, given, wideness))
            text = hosted(made.text, entries)
            name = f"{hash_of_text(text + clang.toolchain())}.so"
            if not (file := cached_file(name)).exists():
                write_atomically(file, clang.build(text))
        return name, made.sites, made.reached

    with _lock:
        if key not in _libraries:
            name, *traps = remembered(f"{key}.library", make)
            try:
                _libraries[key] = _load(cached_file(name), entries, *traps)  # type: ignore[arg-type]
            except OSError:  # it has been pruned, or damaged
                cached_file(name).unlink(missing_ok=True)
                _libraries[key] = _load(cached_file(make()[0]), entries, *traps)  # type: ignore[arg-type]
        return _libraries[key]


def hosted(text: str, entries: Mapping[str, Any]) -> str:
    """With the headers, and a function for Python to call for each entry."""
    lines = [clang.header("runtime.h"), clang.header("host.h"), text]
    for name, entry in entries.items():
        kinds = [x.c if isinstance(x, Scalar) else "void*" for x in signature(entry)[0]]
        given = "".join(f",{kind} a{at}" for at, kind in enumerate(kinds))
        passed = "".join(f"a{at}," for at in range(len(kinds)))
        lines.append(
            f"W enter_{name}(Thread*t{given})ENTER(t,k_{name}(&t->r,{passed}(void*)&t->result))"
        )
    return "\n".join([*lines, ""])


def _load(
    file: Path, entries: Mapping[str, Any], sites: list[Site], reached: dict[str, list[int]]
) -> dict[str, Kernel]:
    library = ctypes.PyDLL(str(file))  # it lets go of the GIL itself, and may leave an exception
    number = _first_sites.setdefault(file.name, len(_first_sites) + 1)
    ctypes.c_long.in_dll(library, "first_site").value, _sites[number] = number * _SITES_APART, sites
    kernels = {}
    for name, function in entries.items():
        parameters, result = signature(function)
        kinds = map(argument_type, parameters)
        entry = library[f"enter_{name}"]
        entry.argtypes, entry.restype = [ctypes.c_long, *kinds], ctypes.c_long
        address = ctypes.cast(library[f"k_{name}"], ctypes.c_void_p).value or 0
        kernels[name] = Kernel(
            entry, result == FLOAT, address, [sites[x - 1] for x in reached[name]]
        )
    return kernels


@cache
def plain_kernel(function: Callable[..., Any], label: str) -> Kernel:
    """One function, without placeholders. It is quick to call again."""
    return compile_library({"only": function}, label)["only"]
