import random
from collections import Counter

import pyspiel
import pytest

import wyb
from wyb._rules.game_loader import load_game
from wyb.games.gomoku import _definition as rules


def test_a_thousand_random_games_agree_with_openspiel():
    rng, results = random.Random(1), Counter()
    starts = {size: load_game("gomoku", size=size).start() for size in range(5, 27)}
    for number in range(1000):
        size = 5 + number if number < 22 else rng.choice((5, 6, 7, 9, 11))
        ours, moves = list(starts[size].state), [0] * size * size
        theirs = pyspiel.load_game("gomoku", {"size": size}).new_initial_state()
        while not theirs.is_terminal():
            assert rules.outcome(ours) == wyb.kernel.ONGOING
            assert rules.side_to_move(ours) == theirs.current_player()
            legal = moves[: rules.generate_moves(ours, moves)]
            assert [move // 32 * size + move % 32 for move in legal] == theirs.legal_actions()
            move = rng.choice(legal)
            rules.play(ours, move)
            theirs.apply_action(move // 32 * size + move % 32)
        assert rules.outcome(ours) == {1: 0, -1: 1, 0: wyb.kernel.DRAW}[theirs.returns()[0]]
        results[rules.outcome(ours)] += 1
    assert len(results) == 3


def test_black_starts_and_moves_are_named_from_the_top_left():
    start = load_game("gomoku").start()
    actions = start.legal_actions()
    assert (start.turn, len(actions)) == ("black", 121)
    assert (actions[0], actions[8], actions[11], actions[-1]) == ("a1", "i1", "a2", "k11")
    assert str(start.play("c1")).splitlines()[1].split() == ["1", *"..X........"]


@pytest.mark.parametrize("action", ["f6", "l1", "a0", "a12", "", (5, 5), None])
def test_a_bad_move_is_illegal(action):
    with pytest.raises(wyb.IllegalAction):
        load_game("gomoku").start().play("f6").play(action)


def test_an_overline_wins():
    position = load_game("gomoku").parse("a1 a3 b1 c3 c1 e3 e1 g3 f1 i3")
    assert position.winner is None
    assert position.play("d1").winner == "black"


@pytest.mark.parametrize("size", [4, 27])
def test_a_bad_size_is_refused(cli, size):
    assert "from 5 to 26" in cli("perft", 1, "--game", "gomoku", "--size", size).refusal
