"""Other systems and terminals. Windows cannot be run here, so these take away what it lacks."""

import os
import subprocess
import sys

import pytest

import wyb
from tests.support import ROOT

AS_WINDOWS = """
import asyncio, os, pathlib, runpy, sys, time, venv
del time.clock_gettime
sys.modules["fcntl"] = sys.modules["resource"] = None
"""


def run_as_windows(code, folder, *arguments):
    code = f"{AS_WINDOWS}\nsys.path[:0] = [{str(ROOT)!r}, {str(ROOT / 'scripts')!r}]\n{code}"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("command", ["train", "match classic random", "tournament classic random"])
def test_commands_point_to_wsl(command, tmp_path):
    done = run_as_windows("from wyb._cli import main; main()", tmp_path, *command.split())
    assert done.returncode == 2
    assert "WSL" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("pretence", "remedy"),
    [
        ("sys.version_info = (3, 15, 0)", "3.11 to 3.14"),
        ("sys.platform = 'darwin'; platform.mac_ver = lambda: ('13.6', (), 'arm64')", "macOS 14"),
        ("sys.platform = 'darwin'; platform.mac_ver = lambda: ('15.1', (), 'x86_64')", "silicon"),
    ],
)
def test_the_scripts_stop_where_the_pinned_versions_have_no_wheels(pretence, remedy):
    code = f"import _environment, platform, sys; sys.modules['fcntl'] = None; {pretence}"
    command = [sys.executable, "-c", f"{code}; _environment.set_up('requirements.txt')"]
    done = subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, text=True)
    assert remedy in done.stderr and "Traceback" not in done.stderr


def test_the_scripts_point_to_wsl(tmp_path):
    code = "import _environment; os.name = 'nt'; _environment.set_up('requirements.txt')"
    done = run_as_windows(code, tmp_path)
    assert done.returncode == 1
    assert "WSL" in done.stderr and "Traceback" not in done.stderr


def test_what_the_terminal_cannot_show_is_escaped(tmp_path):
    command = [sys.executable, "-m", "wyb", "weights", "show", "w.xml"]
    wyb.Weights.create(features="material", name="Łódź").save(tmp_path / "w.xml")
    terminal = os.environ | {"PYTHONIOENCODING": "latin-1"}
    shown = subprocess.check_output(command, cwd=tmp_path, env=terminal)
    assert shown.startswith(b"\\u0141\xf3d\\u017a: material")
