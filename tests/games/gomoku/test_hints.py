import random
from collections import Counter
from itertools import product

import pytest

import wyb
from tests.games.gomoku import naive
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import load_game
from wyb.games.gomoku import _definition as rules
from wyb.kernel import UNSOLVED

GAME = load_game("gomoku")


def listed(generator, position):
    moves = [0] * position.game.spec.max_moves
    return {position.action(move) for move in moves[: generator(list(position.state), moves)]}


def close_fights(count):
    rng = random.Random(3)
    for _ in range(count):
        position = load_game("gomoku", size=7).start()
        while not position.winner:
            yield position
            moves = position.moves()
            inner = [move for move in moves if 0 < move % 32 < 6 and 0 < move // 32 < 6]
            position = position.after(rng.choice(inner or moves))


def fives_for(grid, stone):
    """The cells that make a five, by brute force."""
    cells = [(x, y) for x, y in product(range(len(grid)), repeat=2) if grid[y][x] == "."]
    return {
        (x, y)
        for (x, y), step in product(cells, naive.STEPS)
        for line, at in [naive.line_through(grid, x, y, step)]
        if stone * 5 in line[:at] + stone + line[at + 1 :]
    }


def test_short_wins_and_losses_are_known_exactly():
    seen = Counter()
    for position in close_fights(8):
        own, enemy = (
            fives_for(naive.grid_of(position), "XO"[side])
            for side in (position.side, 1 - position.side)
        )
        result = rules.exact_result(list(position.state))
        seen[result] += 1
        if own or enemy:
            assert result == (1 if own else -2 if len(enemy) > 1 else UNSOLVED)
        else:
            children = (list(position.after(move).state) for move in position.moves())
            wins = any(rules.exact_result(child) == -2 for child in children)
            assert result == (3 if wins else UNSOLVED)
    assert set(seen) == {1, -2, 3, UNSOLVED}


def test_a_nearby_move_is_left_out_only_if_it_loses_by_force():
    left_out = 0
    for position in close_fights(8):
        grid, candidates = naive.grid_of(position), listed(rules.candidate_moves, position)
        assert listed(rules.noisy_moves, position) <= set(position.legal_actions()) >= candidates
        if rules.exact_result(list(position.state)) != UNSOLVED or len(position.moves()) == 49:
            continue
        for move in position.moves():
            lines = (naive.line_through(grid, move % 32, move // 32, step) for step in naive.STEPS)
            near = any(line[max(0, at - 2) : at + 3].strip(".") for line, at in lines)
            if position.action(move) in candidates:
                assert near
            elif near:
                left_out += 1
                assert rules.exact_result(list(position.after(move).state)) in (1, 3)
    assert left_out > 100


@pytest.mark.parametrize(
    ("moves", "candidates"),
    [
        ("", "f6"),
        ("a1", "b1 c1 a2 b2 a3 c3"),
        ("e6 a1 f6 k1 g6", "c6 d6 h6 i6"),
        ("e6 d6 f6 k1 g6 a1 h6", "i6"),
    ],
)
def test_candidates(moves, candidates):
    position = GAME.parse(moves) if moves else GAME.start()
    assert listed(rules.candidate_moves, position) == set(candidates.split())


def test_random_moves_are_uniform():
    position = GAME.parse("a1 k11 f6 g6 b1")
    picks = Counter(
        rules.random_move(list(position.state), bits) for bits in range(2**31 - 1, 0, -(2**19))
    )
    assert sorted(picks) == position.moves()
    assert max(picks.values()) - min(picks.values()) <= 1


def test_the_search_finds_a_four_and_three():
    found = wyb.search(GAME.parse("c6 b6 d6 a1 e6 k1 f4 a11 f5 k11"), "classic", depth=2)
    assert (found.action, found.forced) == ("f6", 5)


def test_shipped_weights_fit_every_size_and_a_users_file_only_its_own(cli):
    large = load_game("gomoku", size=26)
    assert load_weights("champion", large).values == load_weights("champion", GAME).values
    load_weights("classic", GAME).save("mine.xml")
    assert "size" in cli("match", "mine.xml", "classic", "--game", "gomoku", "--size", 9).refusal
