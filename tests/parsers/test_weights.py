"""Weights files, as both wyb and an exported agent read them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wyb
from tests.parsers.strategies import corrupted, mistyped, resaved, seeded
from tests.support import SAMPLES
from wyb._eval.model import Model
from wyb._eval.weights import Weights, create_weights, load_weights
from wyb._export.contents import _layout
from wyb._export.runtime.weights_file import read_weights

files = st.sampled_from([SAMPLES / name for name in ("2018.xml", "colours.xml", "table.xml")])
PIECES = ["<!-- -->", "&#49;", "e999", "nan", ' Version="2"', ' Colour="white"', "<a/>", "\r"]


def assert_an_export_agrees(path, weights):
    found, _ = read_weights(path, _layout(weights.inputs), weights.game.sides)
    assert [each.tolist() for each in found] == [each.tolist() for each in weights.model.normalised]


@seeded(20)
@given(
    values=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=11, max_size=11),
    name=st.text(),
)
def test_any_numbers_and_name_survive_saving(tmp_path, values, name):
    weights = Weights(Model(create_weights(features="classic").inputs, values), name)
    weights.save(path := tmp_path / "w.xml")
    loaded = load_weights(path)
    assert loaded.model.vectors.tobytes() == weights.model.vectors.tobytes()
    assert loaded.name == name.strip() or not (name.isprintable() and name.strip())
    assert_an_export_agrees(path, weights)


@seeded(15)
@given(file=files, data=st.data())
def test_weights_are_the_same_however_they_are_saved(tmp_path, file, data):
    body = file.read_text().rpartition("?>")[2]  # XML allows nothing before a declaration
    (path := tmp_path / "w.xml").write_bytes(data.draw(resaved(body)))
    assert load_weights(path) == load_weights(file)
    assert_an_export_agrees(path, load_weights(file))


@seeded(60)
@given(file=files, data=st.data())
def test_a_damaged_file_is_refused_by_name_or_read_alike_by_both(tmp_path, file, data):
    damage = mistyped(file.read_text(), PIECES).map(str.encode) | corrupted(file.read_bytes())
    (path := Path(tmp_path, "w.xml")).write_bytes(data.draw(damage))
    try:
        weights = load_weights(path)
    except wyb.WeightsError as error:
        assert str(error).startswith(f"{path}, line ")
    else:
        assert_an_export_agrees(path, weights)
        return
    sound = load_weights(file)
    try:
        found, _ = read_weights(path, _layout(sound.inputs), sound.game.sides)
    except ValueError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert [len(each) for each in found] == [sound.inputs.size] * 2


def test_an_export_refuses_weights_for_another_option(tmp_path):
    weights = load_weights("classic", "wumpus")
    weights.for_game(weights.game.with_options({"quiet_limit": 9})).save(tmp_path / "w.xml")
    with pytest.raises(ValueError, match="its quiet_limit is 9, but this agent's is 100"):
        assert_an_export_agrees(tmp_path / "w.xml", weights)


@pytest.mark.parametrize("path", ["a\0b.xml", "\ud800.xml", ""])
def test_text_that_cannot_be_a_path_is_refused(path):
    with pytest.raises(wyb.WeightsError, match="not a file's name"):
        load_weights(path)
    with pytest.raises(wyb.SettingError, match="not a file's name"):
        load_weights("material").save(path)
