"""Finds the Python 3.8 that exported agents must run on. Run by itself, it fails without one."""

import os
import subprocess
import sys
from pathlib import Path

MISSING = (
    "No Python 3.8 was found, so exported agents cannot be tested on it. "
    "Install one (pyenv install 3.8), or set WYB_OLD_PYTHON to the path of one."
)
PROVIDED = Path(__file__).resolve().parents[1] / ".venv" / "python3.8"  # by .ci/run
_PROBE = "import sys; assert sys.version_info[:2] == (3, 8); print(sys.executable)"


def find_old_python() -> str | None:
    chosen = os.environ.get("WYB_OLD_PYTHON")
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    homes = [*sorted(pyenv.glob("versions/3.8*")), PROVIDED]
    names = [chosen] if chosen else ["python3.8", *(str(home / "bin" / "python") for home in homes)]
    return next(filter(None, map(_interpreter, names)), None)


def _interpreter(name: str) -> str | None:
    """The program behind a name. A pyenv shim may not run, or only in some folders."""
    try:
        done = subprocess.run([name, "-I", "-c", _PROBE], capture_output=True, text=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout.strip()


if __name__ == "__main__":
    sys.exit(find_old_python() is None)
