"""A user's game can have all that a shipped one has, and an edit compiles only what it touched."""

import itertools
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._compiler import libraries
from wyb._play.openings import dealt_openings
from wyb._rules.game_loader import load_game

FOUR = (ROOT / "docs" / "examples" / "connect_four.py").read_text()
IMPORTS = "\nfrom wyb.kernel import *\n"
VIEW = """
def picture(state):
    cells = [
        Cell(f"{at // 7},{at % 7}", at % 7, at // 7, None if disc == EMPTY else Piece(disc))
        for at, disc in enumerate(state[:CELLS])
    ]
    return Picture("squares", cells, grid_labels(range(7), range(6)), "<b>Four</b> in a line.")

def path(column):
    return [f"0,{column}"]

def add_piece(state, cell, side):
    row, column = map(int, cell.split(","))
    state[row * 7 + column] = side
    return True

VIEW = View(picture, path, "Connect Four", add_piece=add_piece)
"""


@pytest.fixture
def write(tmp_path):
    def write(addition, text=FOUR):
        (file := tmp_path / "four.py").write_text(text + IMPORTS + addition)
        return file

    return write


def test_a_view_draws_the_game_and_its_text_stays_text(write):
    html = wyb.load_game(write(VIEW)).start().play(3)._repr_html_()
    assert "<svg" in html and "5,3: red piece" in html and "5,4: empty" in html
    assert "&lt;b&gt;Four" in html and "<b>Four" not in html


def test_a_view_gives_the_report_its_heat_maps(write, cli):
    table = """
def cells(state, side, out):
    for at in range(CELLS):
        out.add(at, (state[at] == side) - (state[at] == 1 - side))

FEATURE_SETS = [FeatureSet("cells", cells, [], [Table("cells", CELLS)], CELLS)]
"""
    game = ("--game", write(VIEW + table))
    run = ("--features", "cells", "--games", 32, "--test-games", 0, "--run-dir", "run")
    assert cli("train", *game, *run).status == 0
    pictures = []
    for given in ((), game):
        assert cli("report", "run", *given).status == 0
        pictures.append(Path("run/report.html").read_text().count("data:image/svg"))
    assert pictures[1] == pictures[0] + 2  # one for each side


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('f"{at // 7},{at % 7}"', '"cell"', "gave two cells one name"),
        ("Piece(disc)", "Piece(disc + 1)", "Piece of side 0 or 1"),
        ('"squares"', '"square"', "return a Picture"),
        ('[f"0,{column}"]', '["nowhere"]', "the cells' names"),
        ('[f"0,{column}"]', '["0,0"]', "cells of its own"),
    ],
)
def test_check_game_explains_a_wrong_view(write, cli, old, new, cause):
    found = cli("check-game", write(VIEW.replace(old, new)), "--games", 2)
    assert found.status == 1 and cause in found.out and "four.py, line" in found.out


def test_named_weights_serve_as_agents_and_as_the_judge(write, tmp_path):
    file = write('WEIGHTS = WeightsFolder("mine")\nOPENING_JUDGE = Judge("classic", 0.5)\n')
    hand = wyb.Weights.create({"centre": 1}, game=file)
    hand.save(tmp_path / "mine" / "classic.XML")
    assert wyb.Weights.load("classic", file) == hand
    assert wyb.match("classic", "random", game=file, games=10, depth=3).score > 0.7

    def leads(game):
        openings = itertools.islice(dealt_openings(game, 0), 20)
        return {wyb.search(each.position, "classic,table=off", depth=2).score for each in openings}

    assert leads(load_game(file)) == {0.0}
    assert leads(load_game(write('WEIGHTS = WeightsFolder("mine")\n'))) != {0.0}


def test_a_judge_that_cannot_be_read_is_named(write):
    file = write('OPENING_JUDGE = Judge({"center": 1}, 1)\n')
    with pytest.raises(wyb.WybError, match=r"OPENING_JUDGE: .*did you mean 'centre'"):
        wyb.match("random", "random", game=file, games=2)


def test_earlier_games_may_use_the_names_for_anything(write):
    file = write('VIEW = 3\nWEIGHTS = [1, 2]\nOPENING_JUDGE = ("classic", 1)\nTRAINING = False\n')
    assert wyb.match("random", "random", game=file, games=2).games == 2


def test_an_edit_builds_only_what_it_touched(write):
    def libraries_after(text):
        game = wyb.load_game(write("", text))
        wyb.search(game.start(), wyb.Weights.create(game=game), depth=1)
        return len(libraries._first_sites)

    before = libraries_after(FOUR)
    assert libraries_after("# A remark moves every line.\n" + FOUR) == before
    assert (
        libraries_after(FOUR.replace("column.count(side)", "column.count(side) + 9")) == before + 1
    )
