import time

import numpy as np
import pytest

import wyb
from tests.support import random_positions, random_weights
from wyb._eval.weights import create_weights, load_weights
from wyb._play.agent import SearchAgent
from wyb._play.analysis import search_with
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit, SearchSettings

GAME = load_game("wyb")
POSITIONS = random_positions(GAME, 60, seed=4)
WIN_IN_ONE = "X------X\n--------\n--O@-O--\n--------\n--------\n-----@--\n--------\nX------X"


def search(position, weights, depth, seed=0, **settings):
    agent = SearchAgent("test", GAME, weights, Limit(depth), SearchSettings(**settings))
    return search_with(agent, position, seed)


def minimax(position, weights, depth, root):
    """Through the public interface alone. Forced results are infinite."""
    if position.winner:
        return 0.0 if position.winner == "draw" else np.inf if position.winner == root else -np.inf
    if depth == 0:
        return wyb.evaluate(position, weights, root)
    scores = [minimax(position.after(move), weights, depth - 1, root) for move in position.moves()]
    return max(scores) if position.turn == root else min(scores)


@pytest.mark.parametrize("features", ["standard", "classic"])
def test_every_exact_variant_equals_plain_minimax(features):
    weights = random_weights(GAME, features, seed=1)
    for position in POSITIONS[:24]:
        depth = 3 if len(position.moves()) < 16 else 2
        expected = minimax(position, weights, depth, position.turn)
        for variant in ("minimax", "negamax", "negascout", "selective"):
            found = search(
                position, weights, depth, search=variant, quiescence=False, endgame=False
            )
            assert (np.sign(found.score) * np.inf if found.forced else found.score) == expected


def test_pruning_and_the_table_change_no_deep_score():
    weights = load_weights("standard")
    for position in [each for each in POSITIONS if len(each.moves()) < 24][:16]:
        plain = search(position, weights, 4, search="minimax")
        for settings in (
            {"search": "negamax", "table": False},
            {"search": "negamax"},
            {"search": "negascout"},
        ):
            found = search(position, weights, 4, **settings)
            assert found.score == plain.score
            assert found.nodes <= plain.nodes


@pytest.mark.parametrize(
    "agent", ["classic", "champion", "standard,search=negamax", "standard,search=greedy"]
)
@pytest.mark.parametrize("limit", [{"depth": 5}, {"nodes": 3000}])
def test_the_leaf_gave_the_score(agent, limit):
    weights, evaluated = load_weights(agent.split(",")[0]), 0
    for position in POSITIONS:
        found = wyb.search(position, weights if "," not in agent else agent, **limit)
        leaf = position
        for action in found.pv:
            leaf = leaf.play(action)
        assert (leaf, found.action) == (found.leaf._inner, found.pv[0])
        if leaf.winner is None and leaf.state[2] < 216:
            assert wyb.evaluate(leaf, weights, position.turn) == found.score
            evaluated += 1
    assert evaluated > 30


@pytest.mark.parametrize("size", [1e-300, 1.0, 1e30, 1e308])
def test_a_win_outranks_any_weights(size):
    hates_capturing = create_weights({"pieces": -size}, features="material")
    found = wyb.search(GAME.parse(WIN_IN_ONE), hates_capturing, depth=3)
    assert (found.action, found.forced) == (((5, 2), (4, 2)), 1)
    assert size < found.score < np.inf


def test_the_solved_board_gives_the_true_distance():
    compared = 0
    for squares in np.random.default_rng(1).choice(list("O@--"), (60, 12)):
        position = GAME.parse("X{}{}X\n{}{}{}{}\n{}{}{}{}\nX{}{}X".format(*squares))
        forced = position.winner is None and wyb.search(position, "material", depth=1).forced
        if forced and abs(forced) <= 10:
            searcher = "material,endgame=off,search=negascout"
            assert wyb.search(position, searcher, depth=abs(forced)).forced == forced
            compared += 1
    assert compared > 20


def test_ties_are_broken_by_the_seed():
    zeros = create_weights()
    actions = [wyb.search(GAME.start(), zeros, depth=2, seed=seed).action for seed in range(40)]
    assert len(set(actions)) > 15
    assert wyb.search(GAME.start(), zeros, depth=2, seed=7).action == actions[7]


def test_limits():
    start = GAME.start()
    assert 20_000 <= wyb.search(start, "classic", nodes=20_000).nodes < 20_050
    assert wyb.search(start, "classic", nodes=1).action in start.legal_actions()
    began = time.process_time()
    assert wyb.search(start, "classic", move_time=0.05).depth < 60
    assert time.process_time() - began >= 0.05


@pytest.mark.parametrize(
    "limit",
    [
        {"depth": 0},
        {"depth": 61},
        {"depth": 2.5},
        {"nodes": -1},
        {"move_time": float("nan")},
        {"depth": 2, "nodes": 9},
    ],
)
def test_bad_limits(limit):
    with pytest.raises(wyb.SettingError):
        wyb.search(GAME.start(), "classic", **limit)


def test_each_colour_searches_with_its_own_weights():
    material = load_weights("material")
    both = material.with_vectors(np.array([[2.0], [5.0]]))
    board = "X------X\n--------\n-OOO----\n--------\n--------\n-----@@-\n--------\nX------X"
    assert [wyb.search(GAME.parse(board, ply), both, depth=1).score for ply in (24, 25)] == [2, -5]


def test_mcts_finds_a_win_in_one():
    found = wyb.search(GAME.parse(WIN_IN_ONE), "mcts", nodes=2000)
    assert (found.action, found.nodes, found.score) == (((5, 2), (4, 2)), 2000, 1.0)
