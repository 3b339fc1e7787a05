from pathlib import Path

import pytest

import wyb
from tests.search.lure import BAIT, NEEDLE

START = wyb.load_game(Path(__file__).with_name("lure.py")).start()


@pytest.mark.parametrize("seed", range(3))
def test_it_explores_a_move_that_first_looks_bad(seed):
    found = wyb.search(START, "mcts", nodes=50_000, seed=seed)
    assert found.action == NEEDLE
    assert found.score > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_the_second_side_finds_the_one_refutation(seed):
    found = wyb.search(START.play(BAIT), "mcts", nodes=500, seed=seed)
    assert (found.action, found.score) == (5, 1.0)
