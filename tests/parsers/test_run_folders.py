"""A run's files, as `--resume` and `wyb report` read them."""

import io
import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import learning
import wyb
from learning._run.folder import RunFolder
from tests.formats.samples import interrupted_after
from tests.parsers.strategies import corrupted, edited, resaved, seeded
from tests.support import SAMPLES
from wyb._arena.run_folder import Run, Tournament, read_points
from wyb._web.report import report_on

RUN, TOURNAMENT = SAMPLES / "tdleaf", SAMPLES / "tournament"
DESCRIPTION = json.loads((RUN / "run.json").read_text())
with np.load(RUN / "checkpoint.npz") as archive:
    ARRAYS = dict(archive)
LOOP = json.loads(ARRAYS["loop"].tobytes())


@pytest.fixture
def copy_with(tmp_path):
    def copy(sample, name, data):
        shutil.rmtree(folder := tmp_path / "run", ignore_errors=True)
        shutil.copytree(sample, folder)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return folder

    return copy


def checkpoint_of(loop):
    text = np.frombuffer(json.dumps(loop).encode(), np.uint8)
    np.savez(archive := io.BytesIO(), **ARRAYS | {"loop": text})
    return archive.getvalue()


def assert_resumed_or_refused(folder):
    try:
        with interrupted_after(maps=1):
            learning.train(run_dir=folder, resume=True, test_games=0, workers=1)
    except wyb.WybError as error:
        assert str(folder) in str(error) or "nothing to freeze" in str(error)
        return
    except KeyboardInterrupt:
        pass
    assert Run.read(folder).status in ("interrupted", "finished") and read_points(folder)


def assert_reported_or_refused(folder):
    try:
        assert b"</html>" in report_on(folder).encode()
    except wyb.SettingError as error:
        assert str(folder) in str(error)


@pytest.mark.parametrize(
    ("sample", "name", "read"),
    [
        (RUN, "run.json", lambda folder: (Run.read(folder), RunFolder(folder).read_description())),
        (RUN, "metrics.jsonl", read_points),
        (TOURNAMENT, "tournament.json", Tournament.read),
    ],
)
@seeded(6)
@given(data=st.data())
def test_a_file_is_the_same_however_it_is_saved(copy_with, sample, name, read, data):
    text = (sample / name).read_text()
    assert read(copy_with(sample, name, data.draw(resaved(text)))) == read(sample)


@seeded(12)
@given(description=edited(DESCRIPTION))
def test_resuming_with_a_damaged_description(copy_with, description):
    assert_resumed_or_refused(copy_with(RUN, "run.json", json.dumps(description)))


@seeded(12)
@given(checkpoint=edited(LOOP).map(checkpoint_of) | corrupted(checkpoint_of(LOOP)))
def test_resuming_from_a_damaged_checkpoint(copy_with, checkpoint):
    assert_resumed_or_refused(copy_with(RUN, "checkpoint.npz", checkpoint))


@seeded(12)
@given(description=edited(DESCRIPTION))
def test_reporting_on_a_damaged_description(copy_with, description):
    folder = copy_with(RUN, "run.json", json.dumps(description))
    for name in ("metrics.jsonl", "latest.xml"):  # plots are slow
        (folder / name).unlink()
    assert_reported_or_refused(folder)


POINT = {"games": 8, "seconds": 1.0, "loss": 0.5, "elo": 9, "elo_error": 20, "weights": {"a": 1}}


@seeded(2)
@given(points=edited([POINT, POINT | {"games": 16, "seconds": 2.0}]))
def test_reporting_on_damaged_curves(copy_with, rough_maps, points):
    lines = "".join(json.dumps(point) + "\n" for point in points)
    assert_reported_or_refused(copy_with(RUN, "metrics.jsonl", lines))


@seeded(6)
@given(summary=edited(json.loads((TOURNAMENT / "tournament.json").read_text())))
def test_reporting_on_a_damaged_tournament(copy_with, summary):
    assert_reported_or_refused(copy_with(TOURNAMENT, "tournament.json", json.dumps(summary)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"settings": {"freeze": 3}}, "freeze: "),
        ({"settings": {"depth": 0}}, "depth must be a whole number"),
        ({"untested_out": float("nan")}, "untested_out: "),
        ({"version": "1"}, "it has no version number"),
    ],
)
def test_a_bad_value_is_named_with_its_file(copy_with, change, cause):
    folder = copy_with(RUN, "run.json", json.dumps(DESCRIPTION | change))
    with pytest.raises(wyb.SettingError, match=rf"run\.json is damaged \({cause}"):
        learning.train(run_dir=folder, resume=True, workers=1)


@pytest.mark.parametrize("change", [{"games": 10**400}, {"elo_error": -1}])
def test_a_point_that_cannot_be_plotted_is_named(copy_with, change):
    with pytest.raises(wyb.SettingError, match=f"line 1 is damaged .{min(change)}"):
        report_on(copy_with(RUN, "metrics.jsonl", json.dumps(POINT | change) + "\n"))
