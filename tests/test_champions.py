"""The shipped champions, and programs that were written for the first ones."""

import hashlib

import pytest

import learning
import wyb
from tests.support import ROOT, random_positions
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import load_game

FIRST_RELEASE = {
    "wyb": "4bd96c30c5e49a5b",
    "gomoku": "2b85e177a09b0c56",
    "wumpus": "1d1d5f097e5393cf",
    "fencemaster": "8c58e66ab930a217",
}


@pytest.mark.parametrize("name", FIRST_RELEASE)
def test_the_first_champions_are_the_very_files_that_were_released(name):
    data = (ROOT / "weights" / name / "first_champion.xml").read_bytes()
    assert hashlib.sha256(data).hexdigest()[:16] == FIRST_RELEASE[name]


@pytest.mark.parametrize(("name", "size"), [("gomoku", 15), ("wumpus", 9), ("fencemaster", 7)])
def test_a_champion_plays_on_another_board_by_the_same_written_weights(name, size):
    usual, resized = (
        load_weights("champion", name),
        load_weights("champion", load_game(name, size=size)),
    )
    written = usual.model.vectors[:, : usual.inputs.written_size]
    assert (resized.model.vectors == written).all() and resized.model.network is None
    assert wyb.Weights.load("champion", name).resized(size).values == resized.values
    (position,) = random_positions(resized.game, 1, seed=1)
    assert resized.model.score(position, 0) == -resized.model.score(position, 1) != 0


@pytest.mark.parametrize(
    ("learn", "options"),
    [
        (learning.train, {"game": "wumpus", "features": "standard"}),
        (learning.evolve, {"game": "wumpus", "population": 4}),
    ],
)
def test_the_first_champion_takes_options_that_todays_refuses(learn, options):
    with pytest.raises(wyb.WybError):
        learn(init="champion", **options)
    weights = learn(init="first_champion", games=16, depth=1, test_games=0, **options)
    assert weights.features == "standard"
