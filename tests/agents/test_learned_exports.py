"""`auto`, networks and bare evaluations in plain Python, against the compiled scores."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wyb
from scripts._old_python import MISSING, find_old_python
from tests.auto.test_scores import CASES, CONNECT_FOUR, drawn_at_random
from tests.support import ROOT, random_positions, random_weights
from wyb._export.assembly import Assembly
from wyb._export.checking import executed
from wyb._export.literals import Packed
from wyb._export.readable import evaluation_module
from wyb._export.sources import Sources
from wyb._rules.game_loader import load_game

pytestmark = pytest.mark.usefixtures("rough_timing")

KALAH = ROOT / "tests/games/own/kalah.py"


def assert_scores_alike(weights):
    evaluate = executed(evaluation_module(weights)[0]).evaluate
    for position in random_positions(weights.game, 40, seed=5):
        expected = weights.model.score(position, position.side)
        assert evaluate(list(position.state)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("path", "options", "features"),
    [*CASES.values(), (KALAH, {}, "auto"), ("fencemaster", {"size": 4}, "auto")],
)
@pytest.mark.parametrize("width", [0, 32])
def test_learned_inputs_score_as_when_compiled(path, options, features, width):
    assert_scores_alike(drawn_at_random(load_game(path, **options), features, width))


def test_each_colour_keeps_its_own_weights():
    weights = drawn_at_random(load_game(CONNECT_FOUR), "standard+auto")
    assert_scores_alike(weights.with_second_side(weights.with_vectors(weights.model.vectors * -2)))


@pytest.mark.parametrize("features", ["classic", "patterns"])
def test_feature_sets_score_as_when_compiled(features):
    assert_scores_alike(random_weights(load_game(), features, seed=1))


def test_an_evaluation_reads_as_its_author_wrote_it(cli):
    wyb.Weights.create({"centre": 0.25}, game=CONNECT_FOUR).save("w.xml")
    options = "--game", CONNECT_FOUR, "--protocol", "evaluation", "--out", "mine.py"
    assert cli("export", "w.xml", *options).status == 0
    text = Path("mine.py").read_text()
    assert "'centre': 0.25," in text and "COLUMNS = 7" in text and len(text) < 4000
    assert "total += WEIGHTS['centre'] * centre(state, side)" in text
    assert "generate_moves" not in text and "negamax" not in text


@pytest.mark.parametrize("form", [("--out", "mine"), ("--single-file", "--out", "mine.py")])
def test_a_player_with_a_network_runs_on_the_oldest_python(cli, form):
    if not (python := find_old_python()):
        (pytest.fail if os.environ.get("WYB_REQUIRE_OLD_PYTHON") else pytest.skip)(MISSING)
    weights = drawn_at_random(load_game(CONNECT_FOUR), "standard+auto")
    weights.save("w.xml")
    assert cli("export", "w.xml,depth=3", "--game", CONNECT_FOUR, *form).status == 0
    side = weights.game.sides[0]
    code = f"import mine; print(mine.Player({side!r}).action(0))"
    played = [
        subprocess.check_output([each, "-S", "-c", code]) for each in (python, sys.executable)
    ]
    best = wyb.search(wyb.load_game(CONNECT_FOUR).start(), "w.xml", depth=3).action
    assert {int(each) for each in played} <= {best, 6 - best}


def test_a_single_file_is_rounded_to_fit(cli, monkeypatch):
    monkeypatch.setattr("wyb._cli.commands.export._GAMES", 2)
    monkeypatch.setattr("wyb._export.fitting._NOISES", [0.01, 0.1])
    drawn_at_random(load_game(CONNECT_FOUR), "standard+auto", 384).save("w.xml")
    export = "export", "w.xml", "--game", CONNECT_FOUR, "--single-file", "--out", "mine.py"
    found = cli(*export, "--max-characters", 90_000, "--json").json
    assert found["characters"] == len(Path("mine.py").read_text()) <= 90_000
    assert found["rounding"]["games"] == 2


def test_packed_numbers_come_back_whole():
    def spelled(value):
        assembly = Assembly(sources := Sources())
        assembly.add(sources.generated("found = VALUE", {"VALUE": value}))
        return "\n".join(line for part in assembly.parts() for line in part)

    rng = np.random.default_rng(0)
    for numbers in ([], [0], [-8, 8], *(rng.integers(-n, n, 99) * 6 for n in (2, 300, 2**40))):
        assert executed(spelled(Packed(np.array(numbers)))).found == list(numbers)
    table = tuple(tuple(range(-row, row)) for row in range(30))
    assert executed(text := spelled(table)).found == table and len(text) < 1000
    odd = (("a", None), (), (1.5, -np.inf))
    assert executed(spelled(odd)).found == odd
