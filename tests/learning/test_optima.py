"""Each learner must find an optimum that is known without it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import learning
import wyb
from learning._evolution.pool import Evolution
from tests.learning.lottery import CHANCES, TICKET

LOTTERY = wyb.load_game(Path(__file__).with_name("lottery.py"))
SIZES = np.array([1, 1, 1000])  # of its features
BEST = np.arctanh(2 * np.array(CHANCES) - 1)  # at which tanh(score) is the expected result
CLOSE = 0.25  # the luck of the games leaves an error of about 0.07
SEED = 0
RUN = {"game": LOTTERY, "depth": 1, "test_games": 0, "workers": 1, "seed": SEED}


def scores(weights):
    """Of the three tickets."""
    return np.array(list(weights.values.values())) * SIZES / weights.scale


@pytest.fixture
def start():
    """Wrong about every ticket."""
    values = {"good": -0.3, "bad": 0.3, "fair": 0.0005}
    return replace(wyb.Weights.create(values, LOTTERY), scale=1.0)


@pytest.mark.parametrize("method", ["tdleaf", "treestrap"])
def test_self_play_learns_the_true_chances(method, start):
    weights = learning.train(
        method=method, init=start, games=3000, games_per_step=20, learning_rate=0.04, **RUN
    )
    assert scores(weights) == pytest.approx(BEST, abs=CLOSE)


@pytest.mark.parametrize("features", ["table", "counts"])
def test_a_table_learns_the_true_chances(features):
    weights = learning.train(features=features, games=3000, table_learning_rate=0.3, **RUN)
    starts = [LOTTERY.start(seed) for seed in range(30)]
    truth = [BEST[each._inner.state[TICKET]] for each in starts]
    found = [wyb.evaluate(each, weights) / weights.scale for each in starts]
    assert found == pytest.approx(truth, abs=CLOSE)


def test_weights_in_any_unit_get_the_scale_that_predicts_results():
    right = dict(zip(["good", "bad", "fair"], 500 * BEST / SIZES, strict=True))
    weights = learning.train(init=wyb.Weights.create(right, LOTTERY), games=1, **RUN)
    assert 500 / 3 < weights.scale < 500 * 3  # it is measured on few games


def test_fit_learns_the_true_chances(start, tmp_path):
    record = tmp_path / "games.jsonl"
    wyb.match(start, start, games=5000, depth=1, workers=1, record=record, seed=SEED)
    weights = learning.fit(record, init=start, validation=0.3, game=LOTTERY, test_games=0)
    assert scores(weights) == pytest.approx(BEST, abs=CLOSE)


@pytest.mark.parametrize(
    ("method", "games"), [("cmaes", 15_000), ("spsa", 20_000), ("duel", 100_000)]
)
def test_evolution_climbs_to_the_peak_of_a_noisy_match(method, games, start, monkeypatch):
    luck = np.random.default_rng(SEED)

    def strength(agent):
        return -2 * np.linalg.norm(scores(agent.weights) - BEST)

    def play_round(self, executor, points, opponents, pairs, sharing=None):
        own = np.array([strength(self.agent_at(point)) for point in points])
        rivals = np.resize([strength(each) for each in opponents], pairs)
        return 2 * luck.binomial(2, 1 / (1 + np.exp(rivals - own[:, None])))

    monkeypatch.setattr(Evolution, "play_round", play_round)
    weights = learning.evolve(method=method, init=start, games=games, **RUN)
    assert scores(weights) == pytest.approx(BEST, abs=CLOSE)


def test_evolution_learns_from_real_games_that_pieces_are_worth_having():
    """The synthetic match leaves out how games become a candidate's points."""
    run = RUN | {"game": "wyb", "features": "material"}
    weights = learning.evolve(method="spsa", games=128, **run)
    assert weights.values["pieces"] > 0


@pytest.mark.parametrize(("against_pool", "promoted"), [(0, False), (4, True)])
def test_a_duels_winner_must_also_hold_its_own_in_the_pool(
    against_pool, promoted, start, monkeypatch
):
    def play_round(self, executor, points, opponents, pairs):
        half_points = [4] if len(points) == 1 else [against_pool, 2]  # the challenger is first
        return np.outer(half_points, np.ones(pairs, int))

    monkeypatch.setattr(Evolution, "play_round", play_round)
    assert (learning.evolve(method="duel", init=start, games=1000, **RUN) != start) == promoted
