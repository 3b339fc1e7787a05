"""An export and the engine, which are made from one source, must visit the very same tree."""

from dataclasses import replace

import pytest

from tests.support import ROOT, random_positions, random_weights
from wyb._export.checking import executed
from wyb._export.contents import single_file
from wyb._protocols.entry import enter
from wyb._rules.game_loader import load_game
from wyb._search.settings import orderings

pytestmark = pytest.mark.usefixtures("rough_timing")

GAME = load_game()


@pytest.fixture(autouse=True)
def _in_a_new_folder(cli):
    """Weights files are written there."""


def searchers(game, spec):
    """A function that gives a compiled searcher, and an export's that is like it."""
    agent, entry = enter(f"{spec},book=off", game)
    kind = executed(single_file(entry, agent, "player", unrollings=[0])[0]).Player

    def pair(side, seed):
        (player := kind(game.sides[side]))._begin(side, seed)
        return agent.compiled_seat(side, seed), player._searcher

    return pair


def assert_same_search(compiled, plain, position):
    result = compiled.analyse(position)
    line = [*map(list, (*position.past, position.state))] * bool(position.game.spec.repetitions)
    move, found = plain.choose(list(position.state), 1e6, position.ply, line), plain.search
    assert found.best.line[: found.best.line_length] == compiled.best_line()
    assert (move, plain.turn.score) == (compiled.search.best_move, compiled.turn.score)
    assert (found.depth, found.nodes) == (result.depth, result.nodes)


def compare(game, features, settings, positions, tuning=()):
    replace(random_weights(game, features, seed=2), tuning=dict(tuning)).save("w.xml")
    pair = searchers(game, f"w.xml,{settings}")
    for seed, position in enumerate(positions):
        assert_same_search(*pair(position.side, seed), position)


@pytest.mark.parametrize(
    ("features", "settings"),
    [
        ("classic", "depth=4,search=selective,quiescence=off"),
        ("material", "depth=3,search=negascout,ordering=action,table=off"),
        ("material", "depth=2,search=minimax,ordering=none"),
        ("standard", "depth=5"),
        ("classic", "depth=3,search=greedy"),
    ],
)
def test_every_variant_searches_the_same_tree(features, settings):
    compare(GAME, features, settings, random_positions(GAME, 4, seed=len(settings)))


@pytest.mark.parametrize("endgame", ["on", "off"])
def test_shrinks_wins_and_solved_positions(endgame):
    small = ["X - O X", "@ O - -", "- @ O @", "X - - X"]
    large = ["X - - O - X", *(f"- {row.replace('X', '-')} -" for row in small), "X @ - - - X"]
    boards = {211: large, 214: large, 216: small}
    positions = [GAME.parse("\n".join(rows), ply) for ply, rows in boards.items()]
    compare(GAME, "material", f"depth=5,endgame={endgame}", positions)


def test_candidates_and_a_games_own_ordering():
    game = load_game("fencemaster", size=4)
    settings = f"depth=4,ordering={orderings(game)[-1]}"
    compare(game, "classic", settings, random_positions(game, 3, seed=1), {"breadth": 2})


@pytest.mark.parametrize("name", ["own/ring", "ordinary/draughts"])
def test_a_users_game_through_many_moves_on_a_node_limit(name):
    """Its keys are made in another way, and a table that lasts shows any difference in them."""
    game = load_game(ROOT / f"tests/games/{name}.py")
    random_weights(game, "standard", seed=1).save("w.xml")
    pairs = [*map(searchers(game, "w.xml,nodes=300"), (0, 1), (7, 7))]
    position = game.start()
    while position.winner is None and position.ply < 14:
        assert_same_search(*pairs[position.side], position)
        position = position.after(pairs[position.side][0].best_line()[0])


def test_with_no_time_at_all_it_still_takes_a_capture():
    position = GAME.start().play((3, 3)).play((4, 3))
    _, plain = searchers(GAME, "material,depth=1")(0, 0)
    assert (position.action(plain.choose(list(position.state), 0)), plain.search.depth) == (
        (5, 3),
        0,
    )
