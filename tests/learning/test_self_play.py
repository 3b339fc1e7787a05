"""Memory that is kept from game to game must never show in a result."""

import numpy as np
import pytest

from tests.support import ROOT, random_weights
from wyb._arena.workers.threads import Threads
from wyb._base.seeds import derive_seed
from wyb._eval.weights import load_weights
from wyb._play.openings import Opening, plies_skipped, random_opening
from wyb._play.playout import play_out
from wyb._play.self_play import SelfPlay
from wyb._rules.game_loader import load_game
from wyb._search.searcher import Searcher, recycled_searcher
from wyb._search.settings import Limit, SearchSettings

COLUMNS = ("moves", "movers", "scores", "leaves", "leaf_views", "explored")


def rows(trace):
    return trace.outcome, [getattr(trace, name)[: trace.plies].tolist() for name in COLUMNS]


def played_from_scratch(play, number):
    seed = derive_seed(play.seed, play.purpose, number)
    searchers = [
        Searcher(play.weights.model, side, play.limit, SearchSettings(), derive_seed(seed, side))
        for side in (0, 1)
    ]
    dealt = random_opening(play.weights.game, seed, True, -plies_skipped(play.weights.game, seed))
    opening = play.openings.get(number, dealt)
    return play_out(opening, searchers, True, play.exploration, derive_seed(seed, "exploration"))


@pytest.mark.parametrize("name", ["wyb", "wumpus"])
def test_a_series_plays_what_new_searchers_would(name):
    game = load_game(name)
    for seed, numbers in enumerate([range(20), range(7, 9)]):
        play = SelfPlay(random_weights(game, "standard", seed), Limit(2), 0.05, seed)
        in_series = [rows(trace) for trace in play.traces(numbers)]
        assert in_series == [rows(played_from_scratch(play, number)) for number in numbers]


def test_an_openings_positions_count_towards_a_repetition():
    game = load_game(ROOT / "tests/games/own/ring.py")
    there_and_back, position = (0, 0, 2, 2, 0, 0), game.start()
    for move in there_and_back:
        position = position.after(move)
    openings = dict.fromkeys(range(0, 20, 2), Opening(game.start(), there_and_back, position))
    play = SelfPlay(random_weights(game, "standard", 0), Limit(1), 0.5, 0, openings=openings)
    in_series = [rows(trace) for trace in play.traces(range(20))]
    assert in_series == [rows(played_from_scratch(play, number)) for number in range(20)]


@pytest.mark.parametrize("limit", [Limit(depth=4), Limit(nodes=200_000)])
def test_a_recycled_searcher_searches_the_tree_of_a_new_one(limit):
    game, settings = load_game(), SearchSettings()
    position = random_opening(game, 1, for_learning=True).position
    for seed in range(3):
        weights = random_weights(game, "standard", seed)
        new, used = (
            make(weights.model, 0, limit, settings, seed).analyse(position)
            for make in (Searcher, recycled_searcher)
        )
        assert (used.nodes, used.pv, used.score) == (new.nodes, new.pv, new.score)


def test_a_recycled_searcher_has_its_whole_clock():
    weights = load_weights("classic")
    arguments = weights.model, 0, Limit(clock=0.05), SearchSettings(), 0
    searcher = recycled_searcher(*arguments)
    searcher.choose(weights.game.start())
    assert searcher.turn.clock_left < 0.05
    assert recycled_searcher(*arguments).turn.clock_left == 0.05


@pytest.mark.parametrize("workers", [1, 2, 7])
@pytest.mark.parametrize("count", [1, 5, 32, 1000])
def test_portions_cover_the_games_in_order(workers, count):
    with Threads(workers) as executor:
        portions = list(executor.split(range(3, 3 + count)))
    assert np.concatenate(portions).tolist() == list(range(3, 3 + count))
    assert len(portions) >= min(workers, count)
