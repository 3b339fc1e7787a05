"""The games and C baselines, and a folder for what the benchmarks make."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
GAMES, DOCS = HERE / "games", HERE.parents[1] / "docs"
CONNECT_FOUR = DOCS / "examples" / "connect_four.py"
SHIPPED = ("wyb", "gomoku", "wumpus", "fencemaster")


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="wyb-benchmark-")


def new_folder() -> Path:
    """It is deleted when the benchmark ends."""
    return Path(tempfile.mkdtemp(dir=_scratch().name))


@cache
def freckers() -> Path:
    """A folder with the example, the same without its `BOARD`, and seven trained features."""
    folder = new_folder()
    for file in (DOCS / "examples" / "freckers.py", *GAMES.glob("seven.*")):
        shutil.copy(file, folder)
    (folder / "no_board.py").write_text(f"{(folder / 'freckers.py').read_text()}\n\ndel BOARD\n")
    return folder


def game(name: str) -> str:
    """What `--game` takes for a shipped game, for Freckers, or for a file in `games`."""
    if name in SHIPPED:
        return name
    return str((freckers() if name in ("freckers", "no_board") else GAMES) / f"{name}.py")


@cache
def built(baseline: str, *flags: str) -> Path:
    """A C baseline, built for this processor by the system's compiler."""
    source, program = HERE / "baselines" / f"{baseline}.c", new_folder() / baseline
    subprocess.run(["cc", "-O3", "-march=native", source, *flags, "-o", program], check=True)
    return program
