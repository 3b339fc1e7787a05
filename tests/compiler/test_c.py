"""The generated C is sound, and builds for other machines."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.compiler import programs, test_ordinary
from tests.support import ROOT
from wyb._compiler import clang
from wyb._compiler.libraries import hosted
from wyb._compiler.translation import translate

GCC = shutil.which("gcc")
SANITIZED = "-O0 -w -fwrapv -shared -fPIC -fsanitize=address,undefined -fno-sanitize-recover=all"


def sanitized(text):
    """Each piece of the arena becomes a block of its own, so that an overrun shows."""
    assert text.count("    return start;\n") == 1
    text = text.replace("    return start;\n", "    return (Any)__builtin_malloc(bytes);\n")
    made = Path(os.environ["WYB_CACHE_DIR"], "made")
    command = [GCC, *SANITIZED.split(), "-x", "c", "-", "-o", made]
    subprocess.run(command, input=text, text=True, check=True)
    return made.read_bytes()


@pytest.mark.skipif(not GCC or sys.platform != "linux", reason="needs gcc's sanitizers")
def test_random_programs_pass_the_sanitizers(tmp_path):
    library = subprocess.check_output([GCC, "-print-file-name=libasan.so"], text=True).strip()
    code = (
        "from tests.compiler import test_c, test_random_programs as t\n"
        "test_c.clang.build = test_c.sanitized\n"
        "for seed in range(t.EFFORT): t.test_random_programs_agree(1000 + seed)"
    )
    settings = {"LD_PRELOAD": library, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONPATH": str(ROOT)}
    environment = os.environ | settings | {"WYB_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-3000:]


@pytest.mark.parametrize(
    ("target", "magic"), [("aarch64-linux-gnu", b"\x7fELF"), ("aarch64-macos", b"\xcf\xfa\xed\xfe")]
)
def test_it_builds_for_arm(unoptimised, target, magic):
    batch = programs.Batch(test_ordinary.HEAD, test_ordinary.STATEMENTS[3:5])
    entries = {"run": programs.run}
    text = hosted(translate((entries, batch.substitutes, 0)).text, entries)
    assert clang.build(text, target).startswith(magic)
