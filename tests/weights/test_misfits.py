"""Weights are used as they were made, or refused."""

import copy
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import wyb
from tests.support import SAMPLES, random_weights
from wyb._api.values import inner
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import load_game

OWN_STATE = SAMPLES.with_name("v2-witness")


@pytest.fixture
def heaps(cli):
    """A game with no board, and weights that read its words."""
    shutil.copytree(OWN_STATE, ".", dirs_exist_ok=True)

    def edit(*changes):
        text = Path("heaps.py").read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        Path("heaps.py").write_text(text)

    return edit


def test_weights_for_another_option_are_refused_unless_resized(cli, heaps):
    game, misere = wyb.load_game("heaps.py"), wyb.load_game("heaps.py", misere=1)
    (weights := wyb.Weights.create(game=misere)).save("misere.xml")
    show = "weights", "show", "--game", "heaps.py", "--option", "misere=0"
    refusal = cli("match", "misere.xml", "random", "--game", "heaps.py").refusal
    assert "misere 1, not 0; pass --option misere=1, or add ,resize=on" in refusal
    assert "misere 1, not 0" in cli(*show, "misere.xml").refusal
    assert cli(*show, "misere.xml,resize=on", "--json").json["options"]["misere"] == 0
    with pytest.raises(wyb.WeightsError, match=r"misere 1, not 0.*resized\(misere=0\)"):
        wyb.evaluate(game.start(), weights)
    assert weights.resized(misere=0).game is game


def test_words_are_not_read_in_a_state_of_another_length(cli, heaps):
    show = "weights", "show", "--game", "heaps.py", "--size", 4
    refusal = cli(*show, "heaps.xml").refusal
    assert refusal.endswith("size 3, not 4; pass --size 3\n")
    assert "a state of another length" in cli(*show, "heaps.xml,resize=on").refusal


@pytest.mark.parametrize(
    "changes",
    [
        [("TURN, FIRST, SECOND = 0, 1, 2", "TURN, FIRST, SECOND = 0, 2, 1")],
        [("HEAPS = 3", "HEAPS = 4"), ("[0, 0, 0]", "[0, 0, 0, 0]")],
        [("+= taken", "-= taken")],
    ],
    ids=["exchanged", "inserted", "negated"],
)
def test_weights_for_another_state_are_refused(heaps, changes):
    heaps(*changes)
    with pytest.raises(wyb.WeightsError, match=r"heaps\.xml, line .*state is not what it was"):
        load_weights("heaps.xml", "heaps.py")
    Path("heaps.xml").write_text(re.sub("<Witness>.*", "", Path("heaps.xml").read_text()))
    assert load_weights("heaps.xml", "heaps.py").features == "auto"


@pytest.mark.parametrize(
    "changes",
    [[], [("heap * 4", "heap * 5"), ("(move, 4)", "(move, 5)")], [("[misere]", "[0, misere]")]],
    ids=["unchanged", "moves renumbered", "a word that is not read"],
)
def test_an_edit_that_leaves_what_is_read_leaves_the_weights(heaps, changes):
    expected = load_weights("heaps.xml", "heaps.py").model.vectors
    heaps(*changes)
    assert np.array_equal(load_weights("heaps.xml", "heaps.py").model.vectors, expected)


def test_saving_records_the_state(heaps):
    load_weights("heaps.xml", load_game("heaps.py")).save("again.xml")
    heaps(("+= taken", "-= taken"))
    with pytest.raises(wyb.WeightsError, match="at ply 1 "):
        load_weights("again.xml", "heaps.py")


@pytest.mark.parametrize("game", ["wumpus", "fencemaster"])
@pytest.mark.parametrize("copied", [dict, copy.deepcopy, lambda values: {**values} | {}])
def test_an_edit_keeps_all_that_it_does_not_name(game, copied):
    champion = wyb.Weights.load("champion", game)
    assert wyb.Weights.create(copied(champion.values), game) == champion
    name = next(iter(champion.values))
    edited = wyb.Weights.create(copied(champion.values) | {name: 5}, game)
    assert edited.values == champion.values | {name: 5}
    assert (edited.scale, edited.tuning) == (champion.scale, champion.tuning)
    tables = inner(edited).model.tables
    assert tables and all(map(np.array_equal, tables.values(), champion._model.tables.values()))


def test_tables_are_left_out_only_on_request(tmp_path):
    random_weights("wumpus", "patterns", seed=0).save(tmp_path / "w.xml")
    values = wyb.Weights.load(tmp_path / "w.xml").values
    assert wyb.Weights.create(values, "wumpus", "standard").features == "standard"
    assert wyb.Weights.create(dict([values.popitem()]), "wumpus").features == "standard"
