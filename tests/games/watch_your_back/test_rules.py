import gzip
import json

import numpy as np
import pytest

import wyb
from tests.support import VECTORS, public_files, random_positions
from wyb._play.replay import replay
from wyb._rules.game_loader import load_game
from wyb.games.watch_your_back import _last_board as last_board
from wyb.games.watch_your_back._notation import board_characters

GAME = load_game("wyb")
GAMES = [
    json.loads(line)
    for line in gzip.decompress((VECTORS / "games.jsonl.gz").read_bytes()).splitlines()
]
PERFT = [json.loads(line) for line in (VECTORS / "perft.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("recorded", GAMES, ids=range(len(GAMES)))
def test_the_referees_games_both_uncompiled_and_compiled(recorded):
    position, moves, states = GAME.start(), [], []
    for action, count, board in zip(
        recorded["actions"], recorded["legal_counts"], recorded["boards"], strict=True
    ):
        assert position.winner is None
        # The referee counts a forfeit that is due as one action, or as none.
        assert len(position.legal_actions()) == max(count, 1)
        moves.append(position.move(action))
        position = position.play(action)
        states.append(list(position.state))
        assert board_characters(position.state) == board
    assert position.winner == recorded["result"]
    assert replay(GAME.start(), tuple(moves))[1:].tolist() == states
    assert GAME.parse(str(position)) == position


@pytest.mark.parametrize("case", PERFT, ids=lambda case: case["ply"])
def test_perft(case):
    position = GAME.parse(case["board"], case["ply"])
    assert [wyb.perft(position, depth) for depth in range(1, 6)] == case["counts"]


def test_the_courses_move_counts():
    for path in public_files("boards/*.in"):
        counts = [GAME.read(path, ply).legal_actions() for ply in (24, 25)]
        expected = list(map(int, path.with_suffix(".out").read_text().split()))
        assert [len([each for each in actions if each]) for actions in counts] == expected


def test_noisy_moves_are_exactly_the_captures():
    captures = 0
    for position in random_positions(GAME, 400, seed=1):
        state, moves = list(position.state), [0] * 48
        if state[2] + 1 in (152, 216):
            continue
        taking = [m for m in position.moves() if position.after(m).state[0] != state[1]]
        assert sorted(moves[: GAME.spec.noisy_moves(state, moves)]) == sorted(taking)
        captures += len(taking)
    assert captures > 200


def test_the_last_boards_totals():
    results = np.array(last_board.RESULTS)
    digits = np.arange(3**12)[:, None] // 3 ** np.arange(12) % 3
    playing = results[((digits == 1).sum(1) >= 2) & ((digits == 2).sum(1) >= 2)]
    counts = len(playing), (playing > 0).sum(), (playing < 0).sum(), (playing == 0).sum()
    assert counts == (474_254, 258_920, 196_138, 19_196)
    assert abs(playing).max() == 26


def test_each_solved_value_follows_from_its_moves():
    def merit(position, move):
        """Higher is better for the mover: quick wins, then draws, then slow losses."""
        child = position.after(move)
        if child.winner:
            return 99 if child.winner == position.turn else -99
        result = last_board.exact_result(child.state)
        return 0 if result == 0 else 99 + result if result < 0 else result - 99

    rng, checked = np.random.default_rng(0), 0
    for squares in rng.choice(list("O@-"), (500, 12)):
        position = GAME.parse("X{}{}X\n{}{}{}{}\n{}{}{}{}\nX{}{}X".format(*squares))
        if position.winner is None:
            best = max(merit(position, move) for move in position.moves())
            assert last_board.exact_result(position.state) == np.sign(best) * (100 - abs(best))
            checked += 1
    assert checked > 400


def test_positions_are_immutable_values():
    start = GAME.start()
    after = start.play((3, 3))
    assert (start, start.turn, after.turn) == (GAME.start(), "white", "black")
    assert len({after, start.play([3, 3]), start.play((np.int64(3), 3))}) == 1
    assert all(type(part) is int for action in after.legal_actions() for part in action)
    with pytest.raises(AttributeError):
        after.winner = "white"


@pytest.mark.parametrize(
    "action",
    [(0, 0), (3, 6), (8, 1), (-1, 1), (3.0, 3), (True, 1), None, "d4", ((3, 3), (3, 4)), {}],
)
def test_illegal_actions(action):
    with pytest.raises(wyb.IllegalAction, match="not a legal action for white"):
        GAME.start().play(action)
