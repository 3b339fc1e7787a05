"""Steps from given weights. Adam's first step is exactly its rate, which makes them visible."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import learning
from learning._coordinates import Coordinates
from learning._gradient.trainer import Trainer, written_rates
from wyb._api.values import inner
from wyb._arena.run_folder import Calibration
from wyb._eval.weights import load_weights

ONE_STEP = {"method": "tdleaf", "games": 32, "test_games": 0, "workers": 1}
FULL = {"learning_rate": 0.03, "table_learning_rate": 0.05}


def steps(start, **options):
    after = inner(learning.train(init=start, **ONE_STEP, **options))
    return after.model.vectors - start.moved_to(after.inputs).model.vectors


def is_a_fifth(paced, full):
    """But for the few whose gradients are as small as Adam's epsilon."""
    return np.isclose(paced, full / 5, rtol=0.01, atol=0)[full != 0].mean() > 0.95


def test_trained_weights_and_tables_take_a_fifth_whatever_they_are_called():
    start = replace(load_weights("champion"), name="classic", provenance={})
    full = steps(start, **FULL)
    assert np.count_nonzero(full) > 1000
    assert is_a_fifth(steps(start), full)


def test_what_starts_at_zero_takes_full_steps():
    standard = load_weights("standard")
    named = len(standard.values)
    start = standard.with_vectors(standard.model.vectors * (np.arange(named) != 125))
    paced, full = (steps(start, features="patterns", **rates)[0] for rates in ({}, FULL))
    assert full[125] and full[named:].any()
    assert np.array_equal(paced[125:], full[125:])
    assert is_a_fifth(paced[:125], full[:125])


def test_a_run_repeats_and_resumes_only_with_its_own_steps(cli):
    options = ("--games", 16, "--test-games", 0, "--run-dir", "run")
    assert cli("train", "--init", "standard", *options).status == 0
    repeat = json.loads(Path("run/run.json").read_text())["command"].split()[1:]
    again = cli(*repeat, "--test-games", 0, "--json").json["out"]
    assert load_weights(again) == load_weights("run/weights.xml")
    Path("run/checkpoint.npz").unlink()
    assert cli("train", *options, "--resume", "--learning-rate", 0.03).status == 0
    assert load_weights(again) == load_weights("run/weights.xml")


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


@pytest.mark.parametrize(("signal", "lowest", "highest"), [(0, 0.15, 0.3), (3, 0.75, 1)])
def test_steps_grow_only_if_the_gradients_agree(signal, lowest, highest):
    start = load_weights("standard")
    calibration = Calibration(scale=1.0, spreads=[1.0] * len(start.values))
    coordinates = Coordinates(start, np.ones(start.model.vectors.shape, bool), 0, calibration)
    distances = []
    for paced in (["learning_rate"], []):
        trainer, rng = (
            Trainer(coordinates, written_rates(0.03, 0, 0), paced),
            np.random.default_rng(0),
        )
        for _ in range(30):
            trainer.follow(signal + rng.normal(size=start.model.vectors.size), 1.0)
        distances.append(np.linalg.norm(trainer.weights().model.vectors - start.model.vectors))
    assert lowest < distances[0] / distances[1] <= highest
