"""A full disk gives one message, leaves the earlier files whole, and leaves no litter."""

import errno
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from learning._run.loop import Loop
from tests.formats.samples import TOURNAMENT
from tests.support import SAMPLES
from wyb._arena.run_folder import read_points
from wyb._eval.weights import load_weights

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")

MATCH = "match random random --games 8 --workers 1 --record games.jsonl"
RESUME = "train --run-dir tdleaf --resume --test-games 0 --workers 1"


@pytest.fixture(autouse=True)
def samples(cli):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


@contextmanager
def room_for(size):
    """A write past `size` bytes of any file fails. Python ignores the signal that comes with it."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refused(cli, command, room):
    with room_for(room):
        finished = cli(*command.split())
    assert finished.refusal.count("wyb: ") == 1
    assert "wyb: cannot write " in finished.err and "File too large" in finished.err


@pytest.mark.parametrize(
    "command",
    [
        "weights convert classic --classic-files old",
        "book classic --positions 2 --depth 1 --workers 1 --out book.json",
        "export material --out agent",
        "report tournament",
        f"{TOURNAMENT} --workers 1 --resume",
    ],
    ids=lambda command: command.split()[0],
)
def test_nothing_changes(cli, command):
    assert cli(*command.split()).status == 0
    before = contents()
    refused(cli, command, room=100)
    assert contents() == before


def test_a_record_keeps_its_games_and_resumes(cli):
    assert cli(*MATCH.split()).status == 0
    whole = Path("games.jsonl").read_bytes()
    Path("games.jsonl").unlink()
    for room in (50, len(whole) // 2, len(whole) - 1):
        refused(cli, f"{MATCH} --resume", room)
        assert Path("games.jsonl").read_bytes() == whole[:room]
    assert cli(*MATCH.split(), "--resume").status == 0
    assert Path("games.jsonl").read_bytes() == whole


def test_a_run_keeps_its_checkpoint_and_curves_and_resumes(cli):
    shutil.copytree("tdleaf", "unbroken")
    assert cli(*RESUME.replace("tdleaf", "unbroken").split()).status == 0
    curves = read_points(Path("tdleaf"))
    for room in (0, 2000, 3000):
        refused(cli, RESUME, room)
        assert read_points(Path("tdleaf"))[: len(curves)] == curves
        assert not list(Path("tdleaf").glob(".*"))
    assert cli(*RESUME.split()).status == 0
    assert load_weights("tdleaf/weights.xml") == load_weights("unbroken/weights.xml")


def test_the_disk_fills_as_a_point_is_added_to_the_curves(cli, monkeypatch):
    monkeypatch.setattr(Loop, "_mark", room_for(0)(Loop._mark))
    assert "make room, then --resume" in cli(*RESUME.split()).refusal


def test_a_replaced_file_keeps_its_permissions():
    Path("2018.xml").chmod(0o600)
    load_weights("material").save("2018.xml")
    assert Path("2018.xml").stat().st_mode & 0o777 == 0o600


def no_space(*arguments, **keywords):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_no_room_for_a_runs_folder(cli, monkeypatch):
    mkdir = Path.mkdir
    monkeypatch.setattr(
        Path,
        "mkdir",
        lambda path, **how: (no_space if path.name == "train-001" else mkdir)(path, **how),
    )
    assert "cannot write runs/train-001: No space left" in cli("train").refusal


def test_no_room_for_a_runs_lock(cli, monkeypatch):
    open_ = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, *how, **more: (no_space if path.suffix == ".lock" else open_)(
            path, *how, **more
        ),
    )
    assert "cannot write runs/train-001/run.lock: No space left" in cli("train").refusal
    assert not Path("runs").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_result_that_cannot_be_printed_gets_one_message():
    command = [sys.executable, "-m", "wyb", "weights", "show", "classic"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("wyb: cannot write the output: No space")
    assert done.stderr.count("\n") == 1
