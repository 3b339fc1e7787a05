import random
from collections import Counter
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from tests.games.gomoku import naive
from tests.support import random_positions
from wyb._eval.feature_rows import rows_of
from wyb._eval.inputs import inputs_of
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import load_game
from wyb.games import gomoku
from wyb.games.gomoku import _board, _lines
from wyb.games.gomoku._board import code_at
from wyb.games.gomoku._threats import THREAT_NAMES

PATTERNS = range(gomoku.OPEN_TWO, gomoku.FIVE + 1)


def looked_up(piece):
    stones = sum(1 << at for at, cell in enumerate(piece) if cell == "X")
    return _lines.survey(stones, 0, len(piece), at=0)[0]


def crowded_positions(size, seed):
    """Every few plies of a game whose stones are close enough to make patterns."""
    rng, position = random.Random(seed), load_game("gomoku", size=size).start()
    while not position.winner:
        moves = position.moves()
        position = position.after(rng.choice(moves[: rng.choice((2 * size, len(moves)))]))
        if position.winner or rng.randrange(size) == 0:
            yield position


@pytest.mark.parametrize(
    ("piece", "pattern"),
    [
        ("XXXXXX", gomoku.FIVE),
        (".XXXX.", gomoku.OPEN_FOUR),
        ("X.XXX.X", gomoku.OPEN_FOUR),
        ("XXXX..................XXXX", gomoku.OPEN_FOUR),
        ("XX.XX", gomoku.CAPPED_FOUR),
        (".X.XX.", gomoku.OPEN_THREE),
        (".......XXX...XXX", gomoku.OPEN_THREE),
        ("XXX...XXX", gomoku.OPEN_THREE),
        (".XXX.", gomoku.CAPPED_THREE),
        (".X..X.", gomoku.OPEN_TWO),
        ("XX.......", 0),
        ("XXXX", 0),
    ],
)
def test_known_shapes(piece, pattern):
    assert looked_up(piece) == pattern


def test_the_line_table_follows_the_definitions():
    rng = random.Random(2)
    short = ["".join(cells) for length in range(11) for cells in product("X.", repeat=length)]
    long = [
        "".join(rng.choices("X.", (1, rng.randint(1, 6)), k=rng.randint(11, 26)))
        for _ in range(300)
    ]
    assert [piece for piece in short + long if looked_up(piece) != naive.pattern(piece)] == []


@pytest.mark.parametrize("size", [5, 8, 11, 15, 26])
def test_incremental_counts_equal_naive_ones(size):
    for position, side in product(crowded_positions(size, seed=size), (0, 1)):
        state, grid = list(position.state), naive.grid_of(position)
        counts = naive.pattern_counts(grid, side)
        assert [gomoku.pattern_count(state, side, each) for each in PATTERNS] == [
            counts[each] for each in PATTERNS
        ]
        threats = Counter()
        for column, row in product(range(size), repeat=2):
            empty = grid[row][column] == "."
            made = naive.patterns_made_at(grid, side, column, row) if empty else [0] * 4
            code = _board.code_at(state, side, _board.cell_at(column, row))
            assert [code >> shift & 7 for shift in (0, 3, 6, 9)] == made
            threats[_board.threat_of(code)] += 1
        for threat in range(len(THREAT_NAMES)):
            assert _board.threat_count(state, side, threat) == threats[threat]


@pytest.mark.parametrize("size", [6, 11, 20])
def test_classic_features_equal_naive_ones(size):
    def features(grid, side):
        counts = naive.pattern_counts(grid, side)
        threes, fours = counts[gomoku.OPEN_THREE], counts[gomoku.CAPPED_FOUR]
        own = [(x, y) for x, y in product(range(size), repeat=2) if grid[y][x] == "XO"[side]]
        return {
            "five": counts[gomoku.FIVE],
            "open_four": counts[gomoku.OPEN_FOUR],
            "capped_four": fours,
            "open_three": threes,
            "capped_three": counts[gomoku.CAPPED_THREE],
            "two_open_twos": counts[gomoku.OPEN_TWO] // 2,
            "double_threat": threes >= 2 or (threes >= 1 and fours >= 1),
            "edge": sum(max(0, 3 - min(x, y, size - 1 - x, size - 1 - y)) for x, y in own),
        }

    for seed in range(3):
        for position in crowded_positions(size, seed):
            side, grid = position.side, naive.grid_of(position)
            own, enemy = features(grid, side), features(grid, 1 - side)
            shares = load_weights("classic", position.game).model.explain(position, side)
            found = {name: share.value for name, share in shares.items()}
            assert found == {name: own[name] - enemy[name] for name in own}


@pytest.mark.parametrize(
    ("moves", "cell", "threat"),
    [
        ("d6 a1 e6 k1 f4 a11 f5 k11", (5, 5), "double_three"),
        ("c6 b6 d6 a1 e6 k1 f4 a11 f5 k11", (5, 5), "four_and_three"),
        ("c6 b6 d6 a1 e6 k1 f4 a11 f5 k11 f3 f2", (5, 5), "open_four"),
        ("c6 b6 d6 a1 e6 k1", (6, 5), "four"),
    ],
)
def test_crossing_lines_combine_into_threats(moves, cell, threat):
    state = list(load_game("gomoku").parse(moves).state)
    assert THREAT_NAMES[_board.threat_at(state, gomoku.BLACK, _board.cell_at(*cell))] == threat


def test_the_pattern_tables_count_each_cell_by_its_sorted_patterns():
    game, ordinary = load_game("gomoku", size=9), [*combinations_with_replacement(range(5), 4)]
    inputs = inputs_of(game, "patterns")

    def kind(state, side, cell):
        made = sorted(code_at(state, side, cell) >> shift & 7 for shift in (0, 3, 6, 9))
        return 65 + made[-1] if made[-1] > 4 else ordinary.index(tuple(made))

    for position in random_positions(game, 12, seed=3):
        state, side = list(position.state), position.side
        kinds = [(kind(state, side, at), kind(state, 1 - side, at)) for at in position.moves()]
        expected = np.zeros((72, 72))
        np.add.at(expected, tuple(np.array(kinds).T), 1)
        expected[0, 0] = 0
        indices, values = rows_of(inputs, position.words(), np.array([side]))
        dense = np.bincount(indices[0], values[0], inputs.size)
        tables = {name: dense[span] for name, span in inputs.table_slices.items()}
        assert np.array_equal(tables["contested"], expected.ravel())
        for whose, axis in (("own", 1), ("enemy", 0)):
            staged = [each for name, each in tables.items() if name.endswith(f"{whose}_cells")]
            assert np.array_equal(sum(staged), expected.sum(axis=axis))
