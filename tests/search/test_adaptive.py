"""What `adaptive` promises whatever it skips, and the best few lines."""

import itertools
from dataclasses import replace
from functools import cache

import pytest

import wyb
from tests.auto import rows
from tests.support import random_positions, random_weights
from wyb._eval.tuning import RANGES, Tuning
from wyb._eval.weights import load_weights
from wyb._play.agent import SearchAgent
from wyb._play.analysis import search_with
from wyb._play.self_play import SelfPlay
from wyb._search.settings import ADAPTIVE, Limit, SearchSettings
from wyb._usercode.loading import load_game
from wyb.kernel import DRAW, ONGOING

RECKLESS = {"reduction": 3, "margin": 0.01, "futility_fade": 2, "aspiration": 0.001}
RECKLESS |= dict.fromkeys(("lead_risk", "futility_risk", "lateness_risk"), 0.4)
CAREFUL = {"reduction": -9, "reduction_growth": 0, "forced_extension": 0}
CAREFUL |= dict.fromkeys(("lead_risk", "futility_risk", "lateness_risk"), 0)


def search(weights, position, tuning, limit, settings=ADAPTIVE, lines=None):
    agent = SearchAgent("test", weights.game, replace(weights, tuning=tuning), limit, settings)
    return search_with(agent, position, 0, lines)


@pytest.mark.parametrize("name", ["wyb", "gomoku", "wumpus", "fencemaster"])
@pytest.mark.parametrize("tuning", [{}, RECKLESS])
def test_the_score_is_that_of_the_lines_own_leaf(name, tuning):
    weights = load_weights("champion", name)
    for nodes, position in enumerate(random_positions(weights.game, 20, seed=4), 1):
        found = search(weights, position, tuning, Limit(nodes=500 * nodes))
        if found.evaluated:
            assert found.score == weights.model.score(found.leaf, position.side)


@cache
def wins_within(position, side, plies):
    if (outcome := position.outcome) != ONGOING or plies == 0:
        return outcome != DRAW and outcome == side
    results = (wins_within(position.after(move), side, plies - 1) for move in position.moves())
    return any(results) if position.side == side else all(results)


def test_every_forced_result_is_real():
    game, claims = load_game(rows.__file__), 0
    weights = replace(random_weights(game, "auto", seed=1), scale=1.0)
    for position in random_positions(game, 300, seed=6, every=2):
        forced = search(weights, position, RECKLESS, Limit(depth=7)).forced
        if forced and position.state[rows.PLY] >= 4:
            claims += abs(forced) > 2
            assert wins_within(position, position.side ^ (forced < 0), abs(forced))
    assert claims >= 5


def test_an_iteration_that_is_cut_short_claims_no_loss():
    game = load_game(rows.__file__)
    weights = replace(random_weights(game, "auto", seed=2), scale=1.0)
    late = [
        each for each in random_positions(game, 60, seed=7, every=2) if each.state[rows.PLY] > 4
    ]
    for position, nodes in itertools.product(late, range(15, 200, 7)):
        forced = search(weights, position, {}, Limit(nodes=nodes)).forced
        assert not forced or wins_within(position, position.side ^ (forced < 0), abs(forced))


def test_with_every_shortcut_off_it_is_exact_and_with_them_it_is_quicker():
    weights, exact = load_weights("standard"), SearchSettings("negamax", table=False)
    full = skipping = 0
    for position in random_positions(weights.game, 6, seed=8):
        found = search(weights, position, CAREFUL, Limit(depth=5), replace(ADAPTIVE, table=False))
        assert found.score == search(weights, position, {}, Limit(depth=5), exact).score
        full += found.nodes
        skipping += search(weights, position, {}, Limit(depth=5)).nodes
    assert skipping < full / 2


def test_breadth_reaches_past_the_candidates_in_play_and_in_learning():
    weights = load_weights("first_champion", "fencemaster")
    game, wide = weights.game, {"breadth": 100}

    def strays(position, move):
        return move not in game.listed("candidate_moves", position.state)

    def found_strays(tuning, settings):
        early = [game.start().play((2, 2)).play((2, at)) for at in range(3, 7)]
        best = (search(weights, each, tuning, Limit(depth=4), settings).action for each in early)
        return any(
            strays(each, each.move(action)) for each, action in zip(early, best, strict=True)
        )

    assert found_strays(wide, ADAPTIVE)
    assert not found_strays({}, ADAPTIVE) and not found_strays(wide, SearchSettings("selective"))
    plays = (SelfPlay(replace(weights, tuning=t), Limit(depth=1), 0.0, 1) for t in ({}, wide, {}))
    narrow, broad, again = ([each.plies for each in play.traces(range(8))] for play in plays)
    assert narrow == again != broad


def test_the_weights_unit_changes_nothing():
    weights = load_weights("standard")
    larger = replace(weights.with_vectors(1024 * weights.model.vectors), scale=1024 * weights.scale)
    for position in random_positions(weights.game, 3, seed=9):
        one, other = (search(each, position, {}, Limit(depth=7)) for each in (weights, larger))
        assert (one.nodes, one.pv) == (other.nodes, other.pv)


def test_each_parameter_has_a_range_that_holds_its_default():
    assert [*RANGES, "scale"] == list(Tuning._fields)
    assert all(low <= getattr(Tuning(), name) <= high for name, (low, high, _) in RANGES.items())


def test_the_lines_are_the_best_moves_by_a_search_of_each():
    position = wyb.load_game().start().play((3, 3)).play((4, 4)).play((3, 4))
    agent = "standard,search=negamax,table=off"
    found = wyb.search(position, agent, depth=3, lines=5)
    scores = {
        action: -wyb.search(position.play(action), agent, depth=2).score
        for action in position.legal_actions()
    }
    assert [each.score for each in found.lines] == sorted(scores.values(), reverse=True)[:5]
    assert all(scores[each.action] == each.score for each in found.lines)
    assert len({each.action for each in found.lines}) == 5 and found.action == found.lines[0].action
    assert all(each.leaf.turn == position.turn or each.pv for each in found.lines)


@pytest.mark.parametrize("limit", [("--nodes", 1), ("--nodes", 20_000), ("--move-time", 0.01)])
def test_the_command_gives_lines_under_any_limit(cli, limit, tmp_path):
    (tmp_path / "board.txt").write_text(str(wyb.load_game().start().play((3, 3))))
    found = cli("analyse", "board.txt", "--lines", 3, *limit, "--json").json
    assert len(found["lines"]) == 3 and found["lines"][0]["pv"] == found["pv"]
    assert all(each["pv"][0] == each["action"] for each in found["lines"])
    assert found["nodes"] < 21_500 or limit[0] != "--nodes"
    assert "The best moves" in cli("analyse", "board.txt", "--lines", 99, "--depth", 1).out
    assert "lines must be" in cli("analyse", "board.txt", "--lines", 0).refusal
