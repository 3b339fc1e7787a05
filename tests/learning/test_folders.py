"""A run's folder and its `out` file: nothing of the user's is lost, and damage is named."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer

import learning
import wyb
from learning._run.curves import Curves
from learning._run.folder import RunFolder
from learning._run.loop import Loop
from tests.formats.samples import interrupted_after
from tests.support import SAMPLES
from wyb._arena.run_folder import Point
from wyb._eval.feature_rows import rows_of
from wyb._eval.model import Model
from wyb._eval.weights import Weights, load_weights

TINY = {"init": "defence", "games": 16, "depth": 1, "test_games": 0, "workers": 1}
TRAIN = ("train", "--init", "defence", "--games", 16, "--depth", 1, "--test-games", 0)


def damaged_copies(arrays):
    for name, array in arrays.items():
        yield name, {key: each for key, each in arrays.items() if key != name}
        yield name, arrays | {name: np.stack([array, array], axis=-1)}
        yield name, arrays | {name: array.astype(str)}
        if array.dtype.kind == "f":
            yield name, arrays | {name: array * np.nan}
    record = json.loads(arrays["loop"].tobytes())
    for change in ({"games": "16"}, {"points": [{}]}, {"losses": None}):
        text = json.dumps(record | change).encode()
        yield change, arrays | {"loop": np.frombuffer(text, np.uint8)}


@pytest.mark.parametrize("method", ["tdleaf", "cmaes", "duel"])
def test_a_checkpoint_with_missing_or_wrong_arrays_is_called_damaged(method, tmp_path, monkeypatch):
    arguments = []
    begin = Loop.__init__
    monkeypatch.setattr(Loop, "__init__", lambda *each: arguments.append(each[1:]) or begin(*each))
    command = learning.train if method == "tdleaf" else learning.evolve
    command(method=method, run_dir=tmp_path, **TINY)
    with np.load(tmp_path / "checkpoint.npz") as archive:
        arrays = dict(archive)
    Loop(*arguments[0])
    for what, copy in damaged_copies(arrays):
        np.savez(tmp_path / "checkpoint.npz", **copy)
        with pytest.raises(wyb.SettingError, match=r"checkpoint\.npz is damaged"):
            Loop(*arguments[0])
            pytest.fail(f"damage to {what} went unnoticed")


def test_a_damaged_description_is_called_so(cli):
    assert cli(*TRAIN, "--run-dir", "run").status == 0
    description = json.loads(Path("run/run.json").read_text())
    for field in ("method", "command", "settings", "sources"):
        Path("run/run.json").write_text(json.dumps(description | {field: []}))
        assert "run.json is damaged" in cli("train", "--resume", "--run-dir", "run").refusal


@pytest.mark.parametrize(
    "name", ["weights.xml", "start.xml", "latest.xml", "metrics.jsonl", "events.out.tfevents.1"]
)
def test_a_new_run_replaces_nothing_in_its_folder(cli, name):
    Path(name).write_text("mine")
    assert f"would replace {name}" in cli(*TRAIN, "--run-dir", ".").refusal
    assert Path(name).read_text() == "mine"


def test_a_run_that_was_killed_as_it_began_can_resume(cli):
    load_weights("defence").save("run/start.xml")
    assert cli(*TRAIN, "--run-dir", "run", "--resume", "--json").json["games"] == 16


def test_out_cannot_be_the_runs_folder(cli):
    assert "is a folder" in cli(*TRAIN, "--run-dir", "run", "--out", "run").refusal
    assert not Path("run/start.xml").exists()


def test_a_refused_resume_leaves_a_starting_run_its_folder(cli):
    with RunFolder("runs/train-001"):
        for _ in range(2):
            assert "another run is using" in cli(*TRAIN, "--resume").refusal


def test_a_resumed_run_replaces_its_own_untested_weights_but_not_a_users(cli, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = (*TRAIN, "--games-per-step", 4, "--out", "out.xml")
    with monkeypatch.context() as patch:
        patch.setattr(Loop, "_mark", interrupt)
        assert "--resume --run-dir run --out out.xml" in cli(*command, "--run-dir", "run").err
    shutil.copytree("run", "twin")
    assert load_weights("out.xml").provenance["Games"] == "4"
    assert cli(*command, "--run-dir", "run", "--resume").status == 0
    assert load_weights("out.xml").provenance["Games"] == "16"

    load_weights("material").save("out.xml")
    assert "was not replaced" in cli(*command, "--run-dir", "twin", "--resume").out
    assert load_weights("out.xml") == load_weights("material")


@pytest.mark.parametrize("place", ["here", "elsewhere", "here, begun by the last release"])
def test_a_bare_resume_brings_out_up_to_date(cli, monkeypatch, place):
    with interrupted_after(maps=3):
        assert (
            cli(*TRAIN, "--games-per-step", 4, "--out", "o.xml", "--run-dir", "run").status == 130
        )
    home, description = Path.cwd(), json.loads(Path("run/run.json").read_text())
    assert load_weights("o.xml").provenance["Games"] != "16"
    if "release" in place:
        del description["out"]
        Path("run/run.json").write_text(json.dumps(description))
    if place == "elsewhere":
        monkeypatch.chdir("run")
    for _ in range(2):
        found = cli(
            "train", "--resume", "--run-dir", home / "run", "--test-games", 0, "--json"
        ).json
        assert Path(found["out"]).samefile(home / "o.xml") and found["not_replaced"] is None
        assert load_weights(home / "o.xml").provenance["Games"] == "16"


def test_python_says_when_out_is_left_alone(tmp_path, caplog):
    load_weights("material").save(tmp_path / "out.xml")
    learning.train(out=tmp_path / "out.xml", **TINY)
    assert "out.xml already exists and was not replaced" in caplog.text


def test_spelling_out_the_default_limit_is_no_change(cli):
    command = ("train", "--init", "defence", "--games", 4, "--test-games", 0, "--run-dir", "run")
    assert cli(*command).status == 0
    assert "--depth was 2 and is now 3" in cli(*command, "--resume", "--depth", 3).refusal
    assert cli(*command, "--resume", "--depth", 2).status == 0


def test_resuming_notices_an_opponents_edited_book(cli):
    book = json.loads((SAMPLES / "book.json").read_text())
    command = (*TRAIN, "--opponent", "defence,book=book.json", "--run-dir", "run", "--resume")
    for indent in (None, 4):
        Path("book.json").write_text(json.dumps(book, indent=indent))
        assert cli(*command).status == 0
    Path("book.json").write_text(json.dumps(book | {"lines": [[[3, 3]]]}))
    assert "--opponent was defence,book=book.json (" in cli(*command).refusal


def test_resuming_goes_by_what_a_record_holds_and_not_by_its_size(cli):
    record = Path("games.jsonl")
    wyb.match("random", "random", games=60, record=record, workers=1)
    command = ("fit", record, "--features", "material", "--test-games", 0, "--resume")
    header, *pairs = record.read_bytes().splitlines(keepends=True)
    assert cli(*command).status == 0
    record.write_bytes(b"\xef\xbb\xbf" + record.read_bytes().replace(b"\n", b"\r\n"))
    assert cli(*command).status == 0
    record.write_bytes(b"".join([header, pairs[1], *pairs[1:]]))
    assert "RECORDS was games.jsonl (" in cli(*command).refusal


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("command", ["train", "evolve"])
def test_starting_weights_that_would_overflow_are_blamed(cli, command):
    weights = load_weights("defence")
    Weights(Model(weights.inputs, weights.model.vectors / weights.model.unit * 8e307)).save(
        "huge.xml"
    )
    assert "too near the limits of floating point" in cli(command, "--init", "huge.xml").refusal


@pytest.mark.parametrize("size", ["1e60", "1e200", "1e-60"])
def test_a_feature_too_far_from_one_is_named(cli, monkeypatch, size):
    def resized(*arguments):
        indices, values = rows_of(*arguments)
        return indices, values * float(size)

    monkeypatch.setattr("learning._coordinates.rows_of", resized)
    message = cli(*TRAIN).refusal
    assert "the feature pieces reaches" in message
    assert f"too {'large' if float(size) > 1 else 'small'}" in message


def test_an_open_tensorboard_follows_each_resume(tmp_path):
    def points(loss, *steps):
        return [Point(games=games, seconds=0.0, loss=loss) for games in steps]

    def shown(board):
        events = board.Reload().Tensors(".", "loss/x")
        return [(each.step, each.tensor_proto.float_val[0]) for each in events]

    def opened():
        return EventMultiplexer().AddRunsFromDirectory(str(tmp_path))

    Curves(tmp_path, "x", points(1.0, 0, 10, 20, 30))
    assert len(shown(board := opened())) == 4
    for loss in (2.0, 3.0):
        Curves(tmp_path, "x", points(1.0, 0, 10)).add(*points(loss, 20))
        assert shown(board) == shown(opened()) == [(0, 1), (10, 1), (20, loss)]
