"""Limits hold from the first node, and the ply limit and the game's past bound what is solved."""

from pathlib import Path

import pytest

import wyb
from tests.search import piles
from wyb._eval.weights import create_weights
from wyb._play.agent_spec import make_agent
from wyb._play.openings import Opening
from wyb._play.played_game import play_game
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

HEAP = """
from wyb.kernel import ONGOING, Option, Repetition, feature
OPTIONS = {"plies": Option(20, range(1, 99))}
MAX_MOVES, OPENING_PLIES, REPETITION = 3, 0, Repetition(2)
def MAX_PLIES(plies): return plies
def start(): return [10, 0]
def side_to_move(state): return state[1]
def outcome(state): return ONGOING if state[0] else 1 - state[1]
def generate_moves(state, moves):
    moves[0], moves[1] = 1, 2
    return min(state[0], 2)
def play(state, move):
    state[0] -= move
    state[1] ^= 1
def exact_result(state):
    return state[0] // 3 * 2 + 1 if state[0] % 3 else -(state[0] // 3 * 2)
@feature
def heap(state, side): return state[0]
"""


@pytest.mark.parametrize("nodes", [1, 5, 1000])
def test_a_node_limit_holds_in_the_first_ply_and_its_quiescence(nodes):
    weights = wyb.Weights.create({"lead": 1}, piles.__file__)
    found = wyb.search(weights.game.start(), weights, nodes=nodes)
    assert nodes <= found.nodes <= nodes + 2
    assert not found.evaluated or wyb.evaluate(found.leaf, weights, "white") == found.score


@pytest.mark.parametrize("hint", ["", "def move_score(state, move): return move"])
def test_quiescence_takes_the_best_looking_move_first(cli, hint):
    Path("piles.py").write_text(Path(piles.__file__).read_text() + hint)
    wyb.Weights.create({"lead": 1}, "piles.py").save("w.xml")
    position = wyb.load_game("piles.py").start().play(0).play(1).play(2)
    ordered, listed = (
        wyb.search(position, agent, depth=1) for agent in ("w.xml", "w.xml,ordering=none")
    )
    assert ordered.score == listed.score and ordered.nodes < listed.nodes / 10


@pytest.mark.parametrize("agent", ["weights", "mcts"])
@pytest.mark.parametrize("limit", [Limit(move_time=3), Limit(clock=100)], ids=str)
def test_an_only_move_is_played_at_once(cli, agent, limit):
    Path("one.py").write_text(
        Path(piles.__file__).read_text().replace("return count", "return min(count, 1)")
    )
    game = load_game("one.py")
    agent = make_agent(create_weights(game=game) if agent == "weights" else agent, game, limit)
    seat = agent.compiled_seat(0, 0)
    assert seat.choose(game.start()) == 0
    assert (seat.search.depth if hasattr(seat, "search") else seat.tree.simulations) == 1


@pytest.mark.parametrize(("plies", "forced"), [(6, None), (7, 7)])
@pytest.mark.parametrize("endgame", ["on", "off"])
def test_a_win_must_come_within_the_ply_limit(cli, plies, forced, endgame):
    Path("heap.py").write_text(HEAP)
    game = load_game("heap.py", plies=plies)
    create_weights({"heap": 0.01}, game).save("w.xml")
    agent = make_agent(f"w.xml,endgame={endgame}", game, Limit(depth=10))
    assert agent.compiled_seat(0, 0).analyse(game.start()).forced == forced
    assert play_game((agent, agent), Opening.at(game.start()), 0).outcome == (0 if forced else 2)


def test_a_solved_win_does_not_count_if_its_line_would_repeat(cli):
    """Putting three back is no part of the solution, but it can be part of the game's past."""
    back = "    if move == 0: state[0] = 5\n    state[0] -= move"
    Path("heap.py").write_text(HEAP.replace("    state[0] -= move", back).replace("[10,", "[3,"))
    game = load_game("heap.py")
    seat = make_agent(create_weights(game=game), game, Limit(depth=6)).compiled_seat(0, 0)
    start = game.start()
    assert seat.analyse(start.after(1).after(0)).forced == 3
    assert seat.analyse(start.after(0)).forced is None  # its only win goes back to the start


@pytest.mark.parametrize(
    ("spec", "limit", "search"),
    [
        ("champion", Limit(depth=3), "selective"),
        ("champion,depth=4", Limit(depth=3), "adaptive"),
        ("champion", Limit(nodes=9), "adaptive"),
        ("champion,search=adaptive", Limit(depth=3), "adaptive"),
    ],
)
def test_the_search_that_an_agent_names_is_the_one_that_plays(spec, limit, search):
    agent = make_agent(spec, load_game(), limit)
    assert agent.settings.search == search
    assert agent.compiled_seat(0, 0).search.variant.adaptive == (search == "adaptive")


@pytest.mark.parametrize("agent", ["classic", "mcts"])
def test_a_clock_gains_its_increment_after_each_move(agent):
    game = load_game()
    seat = make_agent(f"{agent},clock=0.01+50", game, Limit()).join(0, 0)
    seat.choose(game.start())
    assert 49 < seat.turn.clock_left < 50.01
    assert seat.turn.limit < 0.01


def test_an_increment_is_part_of_a_records_settings(cli):
    match = ["match", "classic", "random", "--games", 2, "--record", "r", "--clock"]
    assert cli(*match, "0.01+0.0001", "--json").json["limit"] == "0.01+0.0001 s a game"
    assert "was 0.01+0.0001 s a game and is now 0.01 s" in cli(*match, 0.01, "--resume").refusal
    assert wyb.match("classic", "random", games=2, record="r", resume=True, clock="1e-2 + 1e-4")


@pytest.mark.parametrize("clock", ["10+", "+", "1+2+3", "40/60", "1+-1", "0+1", "1+nan", ""])
def test_a_clock_that_is_none_is_refused(clock):
    with pytest.raises(wyb.SettingError, match=r"clock.* must be a number"):
        wyb.search(wyb.load_game("wyb").start(), clock=clock)
