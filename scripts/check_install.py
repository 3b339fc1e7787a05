"""Install wyb as a user would, away from this checkout, and use it.

    python scripts/check_install.py [wheel] [sdist] [git] [--python PYTHON]
    python scripts/check_install.py lowest [--instead NAME==VERSION]

Each form gets a new, read-only environment and an empty compile cache. The dependencies are
borrowed from the environment that runs this script, so nothing is downloaded. `git` installs the
last commit. With `--python` the environment is that interpreter's, and pip downloads the newest
dependencies that it lacks. `lowest` is the wheel, with each dependency at its declared lower bound.
"""

import argparse
import json
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import time
import tomllib
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FORMS = ("wheel", "sdist", "git", "lowest")
PLACES = {"wyb": "wyb", "learning": "learning", "weights": "wyb/_shipped"}
TRAIN = "train --features classic --games 64 --depth 1 --test-games 4 --workers 1"
PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"
FIRST_MOVE = (
    "import sys; sys.path[:0] = ['.']; import agent; print(agent.Player('white').action(0))"
)
ON_A_CLUSTER = """
import pathlib, wyb
from _local_cluster import LocalCluster
with LocalCluster(pathlib.Path.cwd()) as cluster:
    cluster.add_workers("one")
    assert wyb.match("classic", "random", games=4, depth=1, scheduler=cluster.address).games == 4
"""


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"The installation is faulty: {complaint}")


class Installation:
    def __init__(self, folder: Path, python: str | None, borrows: bool) -> None:
        self.home, self.prefix = folder / "home", folder / "environment"
        self.home.mkdir()
        self.borrows = borrows
        search_path = os.pathsep.join([str(self.prefix / "bin"), os.environ["PATH"]])
        self.variables = {"HOME": str(self.home), "PATH": search_path}
        # The other interpreter's own packages count, so that a CPU build of torch there is kept.
        option = "--system-site-packages" if python else "--without-pip"
        subprocess.run([python or sys.executable, "-m", "venv", option, self.prefix], check=True)
        self.packages = Path(self.run("python", "-c", PACKAGES).stdout.strip())
        if self.borrows:
            # Python reads no .pth files in a folder added so, and no editable install leaks in.
            (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(self, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, cwd=self.home, env=self.variables | variables, capture_output=True, text=True
        )
        require(done.returncode == 0, f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done

    def wyb(self, arguments: str) -> subprocess.CompletedProcess[str]:
        """With no system compiler to be found."""
        programs = self.prefix / "bin"
        return self.run(str(programs / "wyb"), *arguments.split(), PATH=str(programs))

    def build(self, form: str) -> str:
        self.run(sys.executable, "-m", "build", "-n", f"--{form}", "-o", "dist", str(ROOT))
        (built,) = (self.home / "dist").iterdir()
        return built.as_uri()

    def install_lowest(self, instead: list[str]) -> None:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        extras = project["optional-dependencies"]
        declared = [*project["dependencies"], *(each for name in extras for each in extras[name])]
        pins = [each.partition(",")[0].replace(">=", "==") for each in declared] + instead
        by_name = {pin.partition("==")[0]: pin for pin in pins}
        pip = [sys.executable, "-m", "pip", "--python", str(self.prefix), "install"]
        wanted = [f"wyb[{','.join(extras)}] @ {self.build('wheel')}", *by_name.values()]
        # Not `self.run`, since pip needs the caller's settings to reach an index.
        done = subprocess.run([*pip, "--quiet", "--only-binary", ":all:", *wanted])
        require(done.returncode == 0, "the lower bounds cannot be installed together")

    def install(self, form: str) -> None:
        if form == "git":
            commit = self.run("git", "-C", str(ROOT), "rev-parse", "HEAD").stdout.strip()
            source = f"git+{ROOT.as_uri()}@{commit}"
        else:
            source = self.build(form)
        pip = [str(self.prefix / "bin" / "python"), "-m", "pip", "install"]
        if self.borrows:
            offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
            self.run(*pip, *offline, source)
        else:  # in the caller's environment, which holds pip's settings
            command = [*pip, "--quiet", f"wyb[web] @ {source}"]
            done = subprocess.run(command, env=os.environ | {"PYTHONPATH": ""})
            require(done.returncode == 0, "pip could not install it; its reasons are above")

    @contextmanager
    def read_only(self) -> Iterator[None]:
        """Root ignores permissions, so this also looks for changes afterwards."""

        def stamps() -> set[tuple[Path, int]]:
            return {(path, path.lstat().st_mtime_ns) for path in self.prefix.rglob("*")}

        for path in [self.prefix, *self.prefix.rglob("*")]:
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        before = stamps()
        yield
        changed = sorted({str(path) for path, _ in before ^ stamps()})
        require(not changed, f"it wrote to its own folder: {changed[:5]}")


def check_files(new: Installation) -> None:
    tracked = new.run("git", "-C", str(ROOT), "ls-files", *PLACES).stdout.splitlines()
    for top, _, rest in (name.partition("/") for name in tracked):
        require((new.packages / PLACES[top] / rest).is_file(), f"{top}/{rest} is missing")
    code = "import learning, wyb; print(learning.__file__); print(wyb.__file__)"
    for file in new.run("python", "-c", code).stdout.splitlines():
        require(Path(file).is_relative_to(new.packages), f"it imports {file}")
    for folder in (ROOT / "weights").iterdir():
        shown = new.wyb(f"weights show classic --game {folder.name} --json").stdout
        require(json.loads(shown)["weights"], f"{folder.name} has no weights")


def check_training(new: Installation) -> None:
    """Two first runs at once fill the compile cache, and a third must run from it alone."""
    with ThreadPoolExecutor() as pool:
        first = list(pool.map(new.wyb, [f"{TRAIN} --out {name}.xml" for name in "ab"]))
    require(all("Compiling" in each.stderr for each in first), "the cache was not empty")
    require("Compiling" not in new.wyb(f"{TRAIN} --out c.xml").stderr, "the cache was not used")
    results = {(new.home / f"{name}.xml").read_bytes() for name in "abc"}
    require(len(results) == 1, "equal runs gave different weights")


def check_match(new: Installation) -> None:
    result = json.loads(new.wyb("match a.xml classic,book=on --games 4 --depth 1 --json").stdout)
    require(result["wins"] + result["draws"] + result["losses"] == 4, f"the match gave {result}")


def check_other_libraries(new: Installation) -> None:
    """What training and a match leave unused: cma, Matplotlib, SciPy, psutil and Dask."""
    quick = "--init classic --depth 1 --test-games 0"
    new.wyb(f"evolve {quick} --games 32 --games-per-step 16 --population 4 --run-dir evolved")
    new.wyb("export material --depth 1 --out rival")
    new.wyb("tournament classic random rival --games 2 --depth 1 --run-dir ranked")
    new.wyb("match classic defence --games 100 --depth 1 --sprt 0 1 --record games.jsonl")
    new.wyb("fit games.jsonl --features classic --games 200 --validation 0.3 --test-games 0")
    for run in ("evolved", "ranked"):
        new.wyb(f"report {run}")
        require("data:image" in (new.home / run / "report.html").read_text(), f"{run} has no plot")
    shutil.copy(ROOT / "scripts" / "_local_cluster.py", new.home)
    new.run("python", "-c", ON_A_CLUSTER)


def check_export(new: Installation) -> None:
    require(json.loads(new.wyb("export champion --out agent --json").stdout)["book"], "no book")
    move = new.run("python", "-I", "-S", "-c", FIRST_MOVE).stdout
    require(re.fullmatch(r"\(\d, \d\)\n", move), f"the exported agent played {move}")


def check_server(new: Installation) -> None:
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = [str(new.prefix / "bin" / "wyb"), "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=new.home, env=new.variables, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            url = re.search(r"http://\S+", server.stdout.readline())
            assert url, "the server did not start"
            pages = {"": b"<html", "static/main.js": b"import", "api/catalogue": b"champion"}
            for page, expected in pages.items():
                require(expected in fetch(url[0] + page, timeout=60).read(), f"/{page} is wrong")
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forms", nargs="*", metavar="FORM", help=f"{', '.join(FORMS)} [wheel]")
    parser.add_argument("--python", help="install for this interpreter, with new dependencies")
    parser.add_argument(
        "--instead", action="append", default=[], metavar="NAME==VERSION", help="of a lower bound"
    )
    arguments = parser.parse_args()
    forms, python = arguments.forms or ["wheel"], arguments.python
    if python and not shutil.which(python):
        parser.error(f"there is no program {python}")
    if python and "lowest" in forms:
        parser.error("lowest runs on this Python; leave out --python")
    if arguments.instead and "lowest" not in forms:
        parser.error("--instead is for lowest")
    if not set(forms) <= set(FORMS):
        parser.error(f"choose from {', '.join(FORMS)}")
    for form in forms:
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="wyb-install-") as folder:
            new = Installation(Path(folder).resolve(), python, not python and form != "lowest")
            version = new.run("python", "-V").stdout.strip()
            checks = [check_files, check_training, check_match, check_export, check_server]
            if form == "lowest":
                new.install_lowest(arguments.instead)
                checks.append(check_other_libraries)
            else:
                new.install(form)
            with new.read_only():
                for check in checks:
                    check(new)
        seconds = time.monotonic() - began
        print(f"{form} on {version}: train, match, export and serve work ({seconds:.0f} s)")


if __name__ == "__main__":
    main()
