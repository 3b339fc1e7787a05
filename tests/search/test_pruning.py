"""What `adaptive` promises whatever it skips, and the best few lines."""

from dataclasses import replace

import pytest

import wyb
from tests.search.test_soundness import RECKLESS
from tests.support import random_positions
from wyb._eval.tuning import RANGES, Tuning
from wyb._eval.weights import load_weights
from wyb._play.agent import SearchAgent
from wyb._play.analysis import search_with
from wyb._play.self_play import SelfPlay
from wyb._search.settings import ADAPTIVE, Limit, SearchSettings

CAREFUL = {"reduction": -9, "reduction_growth": 0, "forced_extension": 0}
CAREFUL |= dict.fromkeys(("reverse_futility_risk", "futility_risk", "late_move_pruning_risk"), 0)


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
        return move not in game.rules.listed("candidate_moves", position.state)

    def found_strays(tuning, settings):
        early = [game.start().play((2, 2)).play((2, at)) for at in range(3, 7)]
        best = (search(weights, each, tuning, Limit(depth=4), settings).action for each in early)
        return any(
            strays(each, each.move(action)) for each, action in zip(early, best, strict=True)
        )

    assert found_strays(wide, ADAPTIVE) and found_strays(wide, SearchSettings("selective"))
    assert not found_strays({}, ADAPTIVE)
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
