"""The plain searcher and the compiled one must visit the very same tree."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.support import random_positions, random_weights
from wyb._eval.weights import load_weights
from wyb._export.contents import reference_switches
from wyb._play.agent import SearchAgent
from wyb._rules.game_loader import load_game
from wyb._search.reference import PlainSearcher
from wyb._search.settings import Limit, SearchSettings, orderings

GAME = load_game()


def reference(agent, side, seed):
    """On the game's own functions, uncompiled and not optimised."""
    game, weights = agent.game, agent.weights
    vector = weights.model.normalised[side].tolist()

    def evaluate(state, view):
        terms = []
        sink = SimpleNamespace(add=lambda index, value: terms.append(vector[index] * value))
        weights.inputs.base.write(state, view, sink)
        total = 0.0
        for term in terms:  # `sum` rounds in another way from Python 3.12
            total += term
        return total

    rules = SimpleNamespace(**game.spec.kernels)
    if not game.spec.has_hash_key:
        del rules.hash_key
    if not game.spec.has_move_score:
        del rules.move_score
    rules.heuristic = game.spec.orderings().get(agent.settings.ordering_for(game))
    return PlainSearcher(rules, evaluate, reference_switches(agent), seed)


def assert_same_search(compiled, plain, position, **limit):
    result = compiled.analyse(position)
    found = plain.search(list(position.state), plies_left=compiled.turn.plies_left, **limit)
    line = compiled.search.best.line[: compiled.search.best.line_length].tolist()
    assert (found.score, list(found.line), found.depth) == (compiled.turn.score, line, result.depth)
    assert (found.move, found.nodes) == (compiled.search.best_move, result.nodes)


def compare(game, features, positions, depth, tuning=(), **switches):
    weights = replace(random_weights(game, features, seed=depth), tuning=dict(tuning))
    agent = SearchAgent("test", game, weights, Limit(depth=depth), SearchSettings(**switches))
    for seed, position in enumerate(positions):
        side = position.side
        pair = agent.compiled_seat(side, seed), reference(agent, side, seed)
        assert_same_search(*pair, position, depth=depth)


@pytest.mark.parametrize(
    ("features", "depth", "switches"),
    [
        ("material", 5, {}),
        ("standard", 4, {}),
        ("classic", 4, {"quiescence": False}),
        ("material", 4, {"table": False, "endgame": False}),
        ("defence", 3, {"search": "negascout", "ordering": "action"}),
        ("classic", 3, {"search": "negamax"}),
        ("material", 3, {"search": "negamax", "table": False, "ordering": "none"}),
        ("classic", 2, {"search": "minimax"}),
        ("standard", 6, {"search": "adaptive"}),
        ("classic", 5, {"search": "adaptive", "ordering": "action", "table": False}),
        ("material", 5, {"search": "adaptive", "ordering": "none"}),
        ("classic", 3, {"search": "greedy"}),
    ],
)
def test_every_variant_searches_the_same_tree(features, depth, switches):
    compare(GAME, features, random_positions(GAME, 4, seed=depth), depth, **switches)


@pytest.mark.parametrize("endgame", [True, False])
@pytest.mark.parametrize("ply", [211, 214, 216])
def test_shrinks_wins_and_solved_positions(ply, endgame):
    rows = ["X - O X", "@ O - -", "- @ O @", "X - - X"]
    if ply < 216:
        rows = ["X - - O - X", *(f"- {row.replace('X', '-')} -" for row in rows), "X @ - - - X"]
    compare(GAME, "standard", [GAME.parse("\n".join(rows), ply)], 5, endgame=endgame)


@pytest.mark.parametrize(("name", "size"), [("wumpus", 3), ("fencemaster", 4)])
def test_other_games_and_their_orderings(name, size):
    game = load_game(name, size=size)
    positions = random_positions(game, 2, seed=1)
    for ordering in orderings(game)[:3]:
        compare(game, "classic", positions, 3, ordering=ordering)
        compare(game, "classic", positions, 5, ordering=ordering, search="adaptive")
    compare(game, "classic", positions, 4, {"breadth": 2}, search="adaptive")


@pytest.mark.parametrize("search", ["selective", "adaptive"])
def test_the_table_and_history_last_through_a_game_on_a_node_limit(search):
    agent = SearchAgent(
        "test", GAME, load_weights("classic"), Limit(nodes=500), SearchSettings(search)
    )
    pairs = [(agent.compiled_seat(side, 7), reference(agent, side, 7)) for side in (0, 1)]
    position = GAME.start()
    for _ in range(40):
        compiled, plain = pairs[position.side]
        assert_same_search(compiled, plain, position, nodes=500)
        position = position.after(compiled.search.best.line[0])


def test_with_no_time_at_all_it_still_takes_a_capture():
    agent = SearchAgent("test", GAME, load_weights("material"), Limit(depth=1))
    position = GAME.start().play((3, 3)).play((4, 3))
    found = reference(agent, 0, 0).search(list(position.state), limit=0.0)
    assert (position.action(found.line[0]), found.depth) == ((5, 3), 0)
