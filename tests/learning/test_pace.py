"""Steps from given weights. Adam's first step is exactly its rate, which makes them visible."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import learning
from learning._coordinates import Coordinates
from learning._gradient.pace import Pace
from learning._learner import Materials
from wyb._api.values import inner
from wyb._arena.run_folder import Calibration
from wyb._eval.weights import load_weights

ONE_STEP = {"games": 32, "test_games": 0, "workers": 1}
FULL = {"learning_rate": 0.03, "table_learning_rate": 0.05}


def steps(start, **options):
    after = inner(learning.train(init=start, **ONE_STEP, **options))
    return after.model.vectors - start.moved_to(after.inputs).model.vectors


def test_trained_weights_and_tables_take_a_tenth_whatever_they_are_called():
    start = replace(load_weights("champion"), name="classic", provenance={})
    full = steps(start, **FULL)
    assert np.count_nonzero(full) > 1000
    assert np.allclose(steps(start), full / 10, rtol=1e-6, atol=1e-12)


def test_what_starts_at_zero_takes_full_steps():
    standard = load_weights("standard")
    named = len(standard.values)
    start = standard.with_vectors(standard.model.vectors * (np.arange(named) != 125))
    paced, full = (steps(start, features="patterns", **rates)[0] for rates in ({}, FULL))
    assert full[125] and full[named:].any()
    assert np.array_equal(paced[125:], full[125:])
    assert paced[:125] == pytest.approx(full[:125] / 10)


def test_weights_with_much_to_learn_take_full_steps_whatever_they_are_called():
    start = replace(load_weights("classic"), name="champion", provenance={"Method": "tdleaf"})
    assert np.array_equal(steps(start), steps(start, **FULL))


@pytest.mark.parametrize(("agreement", "share"), [(0, 0.1), (1 / 64, 0.5), (1 / 8, 1)])
def test_the_share_follows_the_agreement_of_made_up_gradients(agreement, share):
    calibration = Calibration(scale=1.0, spreads=[1.0] * 126)
    materials = Materials(load_weights("standard"), calibration=calibration)
    pace = Pace(Coordinates(materials, [], seed=0), ["learning_rate"])
    noise = np.random.default_rng(0).normal(size=(2000, 126))
    pace.observe((np.arange(126), row + (agreement / (1 - agreement)) ** 0.5) for row in noise)
    assert pace.share == pytest.approx(share, abs=0.1)


def test_a_run_repeats_and_resumes_only_with_its_own_steps(cli):
    options = ("--games", 16, "--test-games", 0, "--run-dir", "run")
    assert cli("train", "--init", "standard", *options).status == 0
    repeat = json.loads(Path("run/run.json").read_text())["command"].split()[1:]
    again = cli(*repeat, "--test-games", 0, "--json").json["out"]
    assert load_weights(again) == load_weights("run/weights.xml")
    resumed = cli("train", *options, "--resume", "--learning-rate", 0.03)
    assert "--learning-rate was unset and is now 0.03" in resumed.refusal


def test_a_run_from_before_pacing_resumes_with_full_steps(cli):
    options = ("--init", "standard", "--games", 16, "--test-games", 0, "--run-dir", "run")
    assert cli("train", *options, "--learning-rate", 0.03).status == 0
    full = load_weights("run/weights.xml")
    description = json.loads(Path("run/run.json").read_text())
    del description["paced_rates"]
    Path("run/run.json").write_text(json.dumps(description))
    Path("run/checkpoint.npz").unlink()
    assert cli("train", *options, "--resume").status == 0
    assert load_weights("run/weights.xml") == full


def test_a_run_that_does_harm_names_the_remedy(cli):
    options = ("--games", 32, "--learning-rate", 0.3, "--test-games", 40, "--test-depth", 1)
    assert "lower --learning-rate" in cli("train", "--init", "standard", *options).out
