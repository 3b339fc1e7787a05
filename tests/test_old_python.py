import sys

from scripts._old_python import find_old_python


def program(path, script):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def test_a_shim_that_does_not_run_gives_way_to_an_installed_version(tmp_path, monkeypatch):
    program(tmp_path / "shims" / "python3.8", "exit 127")
    installed = program(tmp_path / "versions" / "3.8.1" / "bin" / "python", 'echo "$0"')
    monkeypatch.delenv("WYB_OLD_PYTHON", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    assert find_old_python() == installed


def test_a_chosen_python_of_another_version_is_neither_used_nor_replaced(monkeypatch):
    monkeypatch.setenv("WYB_OLD_PYTHON", sys.executable)
    assert find_old_python() is None
