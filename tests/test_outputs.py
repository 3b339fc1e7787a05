"""No command loses what was there: it refuses the path, or keeps the file and says where."""

import errno
import fcntl
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import learning
import wyb
from tests.support import SAMPLES
from wyb._base.files import new_draft
from wyb._base.outputs import WEIGHTS, check_output
from wyb._eval.weights import load_weights

BOOK = "book --positions 2 --depth 1 --workers 1"
TRAIN = "train --games 4 --depth 1 --test-games 0 --workers 1"
TOURNAMENT = "tournament random random --games 2 --workers 1"


@pytest.fixture(autouse=True)
def samples(cli):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    Path("my.py").write_text("# Reads <EvaluationWeights> files.\n")
    Path("link.xml").symlink_to("2018.xml")
    shutil.copy("2018.xml", "black_weights.xml")
    shutil.copy("my.py", "tournament.json")


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".lock")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{BOOK} 2018.xml --out 2018.xml", "needs that file"),
        (f"{BOOK} 2018.xml --out ./2018.xml", "needs that file"),
        (f"{BOOK} classic --out 2018.xml", "not an opening book"),
        (f"{BOOK} classic --out tournament/tournament.json", "not an opening book"),
        (f"{TRAIN} --out my.py", "not a weights file"),
        (f"{TRAIN} --out tdleaf/checkpoint.npz", "not a weights file"),
        (f"{TRAIN} --opponent 2018.xml --out link.xml", "needs that file"),
        (f"{TRAIN} --run-dir new --out new/start.xml", "needs that file"),
        ("evolve --out book.json", "not a weights file"),
        ("fit wyb.jsonl --out wyb.jsonl", "needs that file"),
        ("report tournament --out tournament/games.jsonl", "not a report"),
        ("weights convert 2018.xml,black=black_weights.xml --classic-files .", "needs that file"),
        (f"{TOURNAMENT} --run-dir .", "not a tournament's standings"),
    ],
)
def test_an_input_or_another_kind_of_file_is_refused(cli, command, cause):
    before = contents()
    assert cause in cli(*command.split()).refusal
    assert contents() == before


def test_python_refuses_them_too():
    with pytest.raises(wyb.SettingError, match="not a weights file"):
        learning.train(out="my.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16be", "iso-8859-1"])
def test_weights_are_known_however_they_were_saved(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><!-- für Zoë -->\r\n'
    text += Path("2018.xml").read_text()[:-30]  # a damaged one is still of its kind
    Path("saved.xml").write_text(text, encoding)
    assert WEIGHTS.holds("saved.xml")
    Path("saved.xml").write_text(text.replace("EvaluationWeights", "project"), encoding)
    with pytest.raises(wyb.SettingError, match="not a weights file"):
        check_output("saved.xml", WEIGHTS)


@pytest.mark.parametrize(
    ("first", "second", "path"),
    [
        (f"{BOOK} classic --out b.json", f"{BOOK} defence --out b.json", "b.json"),
        (
            "weights convert 2018.xml --classic-files old",
            "weights convert colours.xml --classic-files old",
            "old/black_weights.xml",
        ),
    ],
    ids=["book", "convert"],
)
def test_what_is_replaced_is_kept(cli, first, second, path):
    assert "kept" not in cli(*first.split()).err
    earlier = Path(path).read_bytes()
    assert f"The earlier {path} is kept as {path}.~1~" in cli(*second.split()).err
    assert Path(f"{path}.~1~").read_bytes() == earlier != Path(path).read_bytes()


def test_an_earlier_report_is_kept(cli):
    assert cli("report", "tournament", "--out", "r.html").status == 0
    earlier = Path("r.html").read_bytes() + b"<!-- my note -->"
    Path("r.html").write_bytes(earlier)
    assert "kept as r.html.~1~" in cli("report", "tournament", "--out", "r.html").err
    assert Path("r.html.~1~").read_bytes() == earlier


def test_weights_may_be_improved_in_place(cli):
    wyb.Weights.create(features="defence").save("mine.xml")
    command = "train --init mine.xml --out mine.xml --games 640 --depth 1 --test-games 40"
    assert cli(*command.split(), "--json").json["out"] == "mine.xml"
    assert load_weights("mine.xml").values["pieces"] > 0
    assert load_weights("mine.xml.~1~").values["pieces"] == 0


def test_a_resumed_run_keeps_weights_that_were_put_in_its_folder(cli):
    for name in ("start.xml", "weights.xml"):
        load_weights("material").save(f"run/{name}")
        assert cli(*TRAIN.split(), "--run-dir", "run", "--resume").status == 0
        assert load_weights(f"run/{name}.~1~") == load_weights("material")


def test_standings_without_their_games_are_kept(cli):
    Path("tournament/games.jsonl").unlink()
    earlier = Path("tournament/tournament.json").read_bytes()
    assert cli(*TOURNAMENT.split(), "--run-dir", "tournament").status == 0
    assert Path("tournament/tournament.json.~1~").read_bytes() == earlier


def test_an_earlier_export_is_kept_outside_the_new_one(cli):
    assert cli("export", "material", "--out", "agent").status == 0
    Path("agent/game.py").write_text("# my edit")
    earlier = contents("agent")
    assert "kept as agent.~1~" in cli("export", "agent/weights.xml", "--out", "agent").err
    assert contents("agent.~1~") == earlier
    assert contents("agent").keys() == earlier.keys()


def fail(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_every_version_is_kept_once(caplog):
    Path("w[1].xml").touch()
    for name in ("classic", "defence", "defence", "material"):
        wyb.Weights.load(name).save("w[1].xml")
    kept = {str(path): load_weights(path).name for path in Path().glob("w*.xml*")}
    assert kept == {"w[1].xml.~1~": "classic", "w[1].xml.~2~": "defence", "w[1].xml": "material"}
    assert "kept as w[1].xml.~2~" in caplog.text


def test_convert_writes_both_files_or_neither(cli, monkeypatch):
    command = ("weights", "convert", "--classic-files", "old")
    assert cli(*command, "2018.xml").status == 0
    before = contents()
    with monkeypatch.context() as patch:
        answers = iter([id, fail])
        patch.setattr(os, "fsync", lambda file: next(answers)(file))
        assert "No space left" in cli(*command, "colours.xml").refusal
    assert contents() == before

    replace = Path.replace
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(
        Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT))
    )
    try:
        assert cli(*command, "colours.xml").status == 130
    finally:
        signal.signal(signal.SIGINT, handler)
    assert {load_weights(path).name for path in Path("old").glob("*.xml")} == {"both"}


def test_a_killed_commands_draft_is_cleared_by_the_next_and_a_live_one_is_not():
    killed = "import os, wyb._base.files as f; os.fsync = lambda _: os._exit(9); "
    subprocess.run([sys.executable, "-c", f"{killed}f.write_atomically('w.xml', b'half')"])
    assert [each.read_bytes() for each in Path().glob(".wyb-*")] == [b"half"]
    others = [Path(f".wyb-00000000-99999999-{digit * 12}.tmp") for digit in "01"]
    for path in [*others, notes := Path(".wyb-notes.tmp")]:
        path.touch()
    os.utime(others[1], (0, 0))
    with new_draft(Path()) as live:
        live.mkdir()
        wyb.Weights.load("material").save("other.xml")
        assert set(Path().glob(".wyb-*")) == {live, notes, others[0]}
    assert not live.exists()


@pytest.mark.parametrize("cause", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
@pytest.mark.parametrize("command", [TRAIN, f"{TOURNAMENT} --run-dir new"])
def test_a_disk_needs_no_locks(cli, monkeypatch, command, cause):
    def refuse(*arguments):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(fcntl, "flock", refuse)
    done = cli(*command.split(), "--json")
    assert done.json["games"] > 0 and "cannot lock" in done.err
