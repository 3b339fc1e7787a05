import numpy as np
import pytest

import wyb
from learning._run.plan import make_plan
from wyb._eval.weights import create_weights, load_weights
from wyb._play.openings import judge_of, level_opening
from wyb._rules.game_loader import load_game

GAME = load_game("wyb")


def learner_for(**options):
    return make_plan("evolve", {"init": "classic", **options}).learner()


def offsets_of(learner, point):
    coordinates = learner.coordinates
    return (
        learner.weights_at(point).model.vectors - coordinates.start.model.vectors
    ) / coordinates.steps


def test_a_mutation_moves_both_colours_mostly_together_and_by_sigma():
    learner, random = learner_for(method="spsa"), np.random.default_rng(0)
    samples = np.array([offsets_of(learner, random.normal(size=22)) for _ in range(500)])
    white, black = samples[:, 0].ravel(), samples[:, 1].ravel()
    assert 0.8 < np.corrcoef(white, black)[0, 1] < 0.95
    assert white.std() == pytest.approx(1, abs=0.06)


def test_a_frozen_colour_does_not_follow_the_other():
    learner = learner_for(method="spsa", freeze=["black.*"])
    moved = learner.weights_at(np.ones(11)).model.vectors != load_weights("classic").model.vectors
    assert moved[0].all()
    assert not moved[1].any()


def test_candidates_meet_on_level_openings_that_depend_on_the_seed_alone():
    judge = create_weights({"opening.pieces": 1.0, "opening.centre": 1.0})
    openings = [level_opening(judge_of(GAME), seed) for seed in range(40)]
    assert all(wyb.search(each.position, judge, depth=2).score == 0 for each in openings)
    assert openings[::-1] == [level_opening(judge_of(GAME), seed) for seed in reversed(range(40))]
