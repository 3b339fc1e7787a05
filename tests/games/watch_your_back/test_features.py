import itertools
import json

import numpy as np
import pytest

from tests.support import VECTORS, random_positions, random_weights
from wyb._eval.feature_rows import rows_of, weighted_sum
from wyb._eval.inputs import inputs_of
from wyb._eval.model import Model
from wyb._rules.game_loader import load_game
from wyb.games.watch_your_back._notation import board_characters

GAME = load_game("wyb")
POSITIONS = random_positions(GAME, 150, seed=3)


def vector(features, position, side):
    space = inputs_of(GAME, features)
    indices, values = rows_of(space, position.words(), np.array([side]))
    return np.bincount(indices[0], values[0], space.size)


def grid(position):
    return np.array(list(board_characters(position.state))).reshape(8, 8)


def test_classic_equals_the_2018_program():
    for line in (VECTORS / "classic_features.jsonl").read_text().splitlines():
        case = json.loads(line)
        position = GAME.parse(case["board"], case["ply"])
        for side, name in enumerate(GAME.sides):
            assert vector("classic", position, side) == pytest.approx(case[name], abs=1e-8)


def test_defence_equals_a_square_by_square_reading():
    def totals(position, own, enemy):
        board, ply = np.pad(grid(position), 1, constant_values="#"), position.state[2]
        margin = 1 + (ply >= 152) + (ply >= 216)
        ramp = max(ply - 24, 0) / 128 if ply < 152 else (ply - 152) / 64 * (ply < 216)
        found = np.zeros(4)
        for y, x in np.argwhere(board == own):
            axes = [(board[y, x - 1], board[y, x + 1]), (board[y - 1, x], board[y + 1, x])]
            depths = min(x, 9 - x) - margin, min(y, 9 - y) - margin
            found += [
                1,
                sum(own not in axis and "#" not in axis for axis in axes),
                sum(each in (enemy, "X") for axis in axes for each in axis) / 4,
                ramp * (min(depths) == 0 or depths == (1, 1)),
            ]
        return found

    for position in POSITIONS:
        expected = totals(position, "O", "@") - totals(position, "@", "O")
        assert vector("defence", position, 0) == pytest.approx(expected)


def test_standard_on_a_worked_position():
    board = "X------X\n--------\n---O----\n--@OO---\n---@----\n--------\n--------\nX@-----X"
    values = dict(
        zip(inputs_of(GAME, None).names, vector(None, GAME.parse(board, 140), 0), strict=True)
    )
    assert {name: value for name, value in values.items() if value} == {
        "first_shrink.tempo": 1,
        "first_shrink.centre": 1,
        "first_shrink.centre_late": 0.5,
        "first_shrink.secure_centre": 1,
        "first_shrink.beside_corner": -1,
        "first_shrink.doomed_late": -0.5,
        "first_shrink.mobility": -2,
        "first_shrink.side_by_side": 2,
        "first_shrink.secure": 1,
        "first_shrink.exposed": -3,
    }


def test_patterns_ignore_the_boards_symmetries():
    for position in [each for each in POSITIONS if each.state[2] >= 24][:12]:
        tables = vector("patterns", position, 0)[len(inputs_of(GAME, None).names) :]
        assert tables.sum() == (36 if position.state[2] < 152 else 16)
        for turns, flip in itertools.product(range(4), (1, -1)):
            board = "".join(np.rot90(grid(position), turns)[::flip].ravel())
            turned = vector("patterns", GAME.parse(board, position.state[2]), 0)
            assert np.array_equal(turned[-len(tables) :], tables)


def test_a_pattern_is_indexed_as_documented():
    board = "X------X\n--------\n-O@-----\n--------\n--O-----\n-------@\n--------\nX------X"
    table = inputs_of(GAME, "patterns").table_slices["wide.window_1_2"]
    assert vector("patterns", GAME.parse(board), 0)[table][1 * 3**0 + 2 * 3**1 + 1 * 3**7] == 1


@pytest.mark.parametrize("features", ["standard", "classic", "patterns"])
def test_the_fused_score_and_gradient_are_those_of_the_pairs(features):
    weights = random_weights(GAME, features, seed=0).model.vectors[0]
    inputs = inputs_of(GAME, features)
    states, sides = np.array([each.state for each in POSITIONS]), np.arange(len(POSITIONS)) % 2
    indices, values = rows_of(inputs, states, sides)
    assert Model(inputs, weights).scores(0, states, sides) == pytest.approx(
        (weights[indices] * values).sum(1)
    )
    slopes = np.random.default_rng(0).normal(size=len(sides))
    expected = np.bincount(indices.ravel(), (values * slopes[:, None]).ravel(), len(weights))
    assert np.allclose(
        np.bincount(*weighted_sum(inputs, states, sides, slopes, len(sides)), len(weights)),
        expected,
    )
