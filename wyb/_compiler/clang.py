"""Building C with the clang in the `ziglang` wheel."""

import importlib.util
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_features__  # as `numpy.show_runtime` lists them

from wyb._base.errors import SettingError
from wyb._compiler.threads import raise_if_stopped

# No contraction of floating-point steps, so that scores are the same on every processor.
FLAGS = ("-O2", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-w")
_LIBRARY = ("-shared", "-nostdlib", "-fPIC", "-fno-stack-protector", "-fomit-frame-pointer", "-g0")


@cache
def zig() -> Path:
    return Path(str(importlib.util.find_spec("ziglang").origin)).with_name("zig")  # type: ignore[union-attr]


@cache
def toolchain() -> str:
    """What else decides the machine code. A cache may be shared between machines."""
    features = sorted(name for name, is_there in __cpu_features__.items() if is_there)
    return repr((FLAGS, _LIBRARY, zig().stat().st_size, platform.machine(), sys.platform, features))


def header(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


def build(text: str, target: str = "native", more: Sequence[str] = ()) -> bytes:
    """A shared library. The process that loads it supplies what it uses of libc."""
    is_apple = "macos" in target or (target == "native" and sys.platform == "darwin")
    linking = ["-undefined", "dynamic_lookup"] if is_apple else ["-Wl,-Bsymbolic"]
    machine = ["-mcpu=native"] if target == "native" else ["-target", target]
    with tempfile.TemporaryDirectory(prefix="wyb-") as folder:
        Path(folder, "kernels.c").write_text(text)
        flags = [*FLAGS, *_LIBRARY, *machine, *linking, *more]
        command = [str(zig()), "cc", *flags, "kernels.c", "-o", "made"]
        caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), folder)
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | caches, stderr=subprocess.PIPE
        ) as clang:
            try:
                while clang.returncode is None:
                    raise_if_stopped()
                    with suppress(subprocess.TimeoutExpired):
                        said = clang.communicate(timeout=0.1)[1]
            finally:
                clang.kill()
        if clang.returncode:
            raise SettingError(f"clang failed: {said.decode(errors='replace')[:2000]}")
        return Path(folder, "made").read_bytes()
