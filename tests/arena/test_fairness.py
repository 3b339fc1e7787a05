"""What a match's verdict rests on, besides the counting."""

import itertools
import math

import pytest

import wyb
from wyb._play.openings import dealt_openings


def test_matches_begin_from_level_openings():
    judge = wyb.Weights.create({"opening.pieces": 1.0, "opening.centre": 1.0})
    openings = itertools.islice(dealt_openings(judge.game._inner, seed=0), 60)
    positions = [wyb.Position(each.position) for each in openings]
    assert {wyb.search(each, judge, depth=2).score for each in positions} == {0}


def test_alpha_guards_h1_and_beta_guards_h0():
    """Wald's limits. With equal error rates, exchanging the two would not show."""
    result = wyb.match("material", "material", games=2, depth=1, sprt=(0, 5), alpha=0.01, beta=0.3)
    limits = math.log(0.3 / 0.99), math.log(0.7 / 0.01)
    assert result.to_dict()["sprt"]["limits"] == pytest.approx(limits)
