import os
import subprocess
import sys
import time

import pytest

import wyb
from tests.support import ROOT
from wyb._compiler import cache
from wyb._compiler.fingerprints import fingerprint

FILES = {
    "constants.py": "STEP = 1\n",
    "helpers.py": "from constants import STEP\ndef step(n: int) -> int:\n    return n - STEP\n",
    "job.py": """
import logging
from helpers import step
from wyb._compiler.libraries import plain_kernel

def count(n: int) -> int:
    if n <= 0:
        return 0
    return 1 + count(step(n))

def entry(n: int) -> int:
    return count(n) + count(0)

logging.basicConfig(level=logging.INFO)
print(plain_kernel(entry, "a test")(12))
""",
}


@pytest.fixture
def start(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    environment = os.environ | {"WYB_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda: subprocess.Popen(
        [sys.executable, "-B", "job.py"], cwd=tmp_path, env=environment, **pipes
    )


def finish(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return int(out), "Compiling" in err


def test_the_cache_is_used_and_is_never_stale(start, tmp_path):
    assert [finish(process)[0] for process in (start(), start())] == [12, 12]
    assert finish(start()) == (12, False)
    (tmp_path / "constants.py").write_text("STEP = 2\n")
    assert finish(start()) == (6, True)
    (tmp_path / "helpers.py").write_text(FILES["helpers.py"].replace("- STEP", "- 2 * STEP"))
    assert finish(start()) == (3, True)


@pytest.mark.parametrize(
    ("definition", "before", "after"),
    [
        ("from enum import IntEnum\nclass C(IntEnum):\n  A = {}", "1", "2"),
        ("from collections import namedtuple\nC = namedtuple('C', '{}')", "A B", "B A"),
        ("from collections import namedtuple\nC = namedtuple('C', '{}')(1, 2)", "A B", "B A"),
        ("from typing import NamedTuple\nclass C(NamedTuple):\n  A: int = {}", "1", "2"),
        ("class C:\n  def A(self): return {}", "1", "2"),
        ("import functools\nC = functools.partial(max, {})", "1", "2"),
        ("import functools\n@functools.cache\ndef C(n): return n + {}", "1", "2"),
        ("def make(n): return lambda: n\nC = make({})", "1", "2"),
        ("import numpy\nC = numpy.array([0] * 5000 + [{}] + [0] * 5000)", "1", "2"),
        ("import array\nC = array.array('b', [{}])", "1", "2"),
        ("import collections\nC = collections.deque([{}])", "1", "2"),
        ("C = {{(0, 1): [{}]}}", "1", "True"),
    ],
)
def test_editing_any_kind_of_constant_changes_the_fingerprint(definition, before, after):
    scopes = [{"__name__": "mine"}, {"__name__": "mine"}]
    for scope, edit in zip(scopes, (before, after), strict=True):
        exec(definition.format(edit) + "\ndef f():\n  return C.A", scope)
    assert len({fingerprint(scope["f"]) for scope in scopes}) == 2


def test_an_exports_own_kernel_counts_by_its_source():
    scopes = [{"__name__": "wyb._export.c.coder"} for _ in range(2)]
    for number, scope in enumerate(scopes):
        exec(f"def f(): return {number}", scope)
    assert len({fingerprint(scope["f"]) for scope in scopes}) == 2


def test_a_damaged_cache_is_rebuilt(start, tmp_path):
    finish(start())
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert finish(start()) == (12, True)
    assert finish(start()) == (12, False)


def test_saving_a_file_again_builds_nothing(start, tmp_path):
    finish(start())
    built = sorted(tmp_path.rglob("*.so"))
    (tmp_path / "job.py").write_text("# A remark.\n" + FILES["job.py"])
    assert finish(start())[0] == 12
    assert sorted(tmp_path.rglob("*.so")) == built


def test_pruning_takes_the_idle_and_the_least_recent_and_nothing_foreign(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_BYTES", 25)
    days_idle = {f"{number:032x}.kernel": days for number, days in enumerate([0, 2, 1, 3])}
    earlier = f"{'a' * 32}.so"
    foreign = {"notes.kernel": 99, "theirs_1234/main.solve-10.py311.nbi": 99}
    for name, days in (days_idle | foreign | {earlier: 31}).items():
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        file.write_bytes(bytes(0 if name == earlier else 10))
        os.utime(file, (time.time() - days * 86_400,) * 2)
    cache.prune(tmp_path)
    left = {str(file.relative_to(tmp_path)) for file in tmp_path.rglob("*.*")}
    assert left == {*foreign, f"{0:032x}.kernel", f"{2:032x}.kernel"}


def test_a_second_process_searches_from_the_cache():
    code = (
        "import logging, sys, wyb; logging.basicConfig(level=logging.INFO);"
        "found = wyb.search(wyb.load_game().start(), 'classic', depth=5);"
        "print(found.score, found.nodes, 'torch' in sys.modules)"
    )
    found = wyb.search(wyb.load_game().start(), "classic", depth=5)
    second = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert (second.stdout, second.stderr) == (f"{found.score} {found.nodes} False\n", "")
