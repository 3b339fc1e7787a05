"""Every word reaches the model, and a symmetry is used only with all that it does to them."""

import json
from pathlib import Path

import numpy as np
import pytest

import learning
import wyb
from tests.auto import camps, nested, rows
from tests.support import ROOT, random_positions
from wyb._eval.auto import geometry
from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.survey import findings, survey
from wyb._eval.auto.wiring import Wiring
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import load_game

NESTED, CAMPS, ROWS = (Path(each.__file__) for each in (nested, camps, rows))
HALF_TURN = tuple(range(36))[::-1]

# Each is a word's first value, and its value after `side` has taken the cell `move`.
KEPT = {
    "last move": ("-1", "move"),
    "lead in the middle": ("0", "word + (1 - 2 * side) * (move in (5, 6, 9, 10))"),
    "cells taken early": ("0", "word | (state[PLACED] + state[PLACED + 1] < 5) << move"),
    "large score": ("0", "word + 100 * (move in (0, 3, 12, 15)) + 7 * (move in (5, 6, 9, 10))"),
    "phase": ("0", "word + (state[PLY] == 3)"),
    "rare flag": ("0", "word | (state[PLY] > 99)"),
    "moves on the left": ("0", "word + (move % 4 == 0)"),
    "copy of the board": ("0", "word | (side == 0) << move"),
    "hash": ("0", "word ^ KEYS[2 * move + side]"),
}


def order_of(layout):
    return len(geometry.closure(layout.symmetries, layout.cells))


@pytest.fixture(scope="module")
def keeping(tmp_path_factory):
    """The game of rows, with one more word."""
    cases = "".join(
        f"    if state[22] == {at}: state[21] = {after}\n"
        for at, (_, after) in enumerate(KEPT.values())
    )
    (path := tmp_path_factory.mktemp("games") / "rows.py").write_text(f"""{ROWS.read_text()}
import random
KEYS = [random.Random(at).getrandbits(63) for at in range(32)]
OPTIONS = {{"kept": Option(0, range({len(KEPT)}))}}
plain_start, plain_play = start, play
FIRSTS = [{", ".join(first for first, _ in KEPT.values())}]
def start(kept): return plain_start(PLAIN) + [FIRSTS[kept], kept]
def play(state, move):
    side, word = state[PLY] % 2, state[21]
    plain_play(state, move)
{cases}""")
    return lambda name: load_game(path, kept=list(KEPT).index(name))


@pytest.mark.parametrize("name", list(KEPT)[:-2])
def test_a_word_is_read_whole_and_moves_as_the_board_does(keeping, name):
    game = keeping(name)
    layout, unfollowed = findings(game)
    lopsided = name == "moves on the left"
    assert (order_of(layout), unfollowed) == ((2, (21,)) if lopsided else (8, ()))
    assert layout.flip == tuple(range(16))

    wiring, rng = Wiring(layout), np.random.default_rng(0)
    own = [layout.cells + at for at, each in enumerate(layout.fields) if each.word == 21]
    readings = {}
    for _ in range(40):
        moves = rng.permutation(16)[:4].tolist()
        for cells, inputs in zip(geometry.closure(layout.symmetries, 16), wiring.symmetries):  # noqa: B905
            position, image = game.start(), game.start()
            for move in moves:
                position, image = position.after(move), image.after(int(cells[move]))
            shown, twin = wiring.offsets + slots_of(game, layout, [position.state, image.state])
            assert sorted(inputs[shown]) == twin.tolist()
            assert readings.setdefault(tuple(twin[own]), image.state[21]) == image.state[21]
    assert own


@pytest.mark.parametrize("name", list(KEPT)[-2:])
def test_a_word_that_adds_nothing_is_left_out_and_costs_no_symmetry(keeping, name):
    layout = survey(keeping(name))
    assert order_of(layout) == 8
    assert 21 not in {each.word for each in layout.fields}


def test_check_game_names_a_word_that_cost_a_symmetry(keeping, cli):
    path, kept = keeping("hash").source.label, list(KEPT).index("moves on the left")
    found = cli("check-game", path, "--option", f"kept={kept}", "--games", 2)
    assert "how it moves words 21;" in found.out


@pytest.mark.parametrize(
    ("rules", "order", "flip"),
    [
        (camps.ENDLESS, 2, HALF_TURN),
        (camps.DRAWN, 2, HALF_TURN),
        (camps.LEVEL_COUNT, 2, HALF_TURN),
        (camps.BIASED_COUNT, 2, None),
        (camps.HIDDEN_GOAL, 2, HALF_TURN),
        (camps.NO_GOAL, 1, None),
    ],
)
def test_a_symmetry_must_hold_for_the_endings(rules, order, flip):
    layout = survey(load_game(CAMPS, rules=rules))
    assert (order_of(layout), layout.flip) == (order, flip)
    assert all(each[0] == 0 for each in layout.symmetries)


def test_rules_that_random_play_never_finishes_pass_the_check(cli):
    done = cli("check-game", CAMPS, "--games", 2)
    assert (done.status, "no random game ended" in done.out) == (0, True)


@pytest.mark.parametrize(
    ("name", "order"), [("wyb", 2), ("wumpus", 1), ("gomoku", 8), ("fencemaster", 12)]
)
def test_the_shipped_games_keep_their_symmetries(name, order):
    layout = survey(load_game(name))
    assert order_of(layout) == order
    assert layout.flip is not None


def test_a_set_up_that_is_already_over_is_drawn_again(tmp_path):
    (path := tmp_path / "rows.py").write_text(f"""{ROWS.read_text()}
plain_start = start
def start(seed, rules):
    state = plain_start(rules)
    state[RESULT] = DRAW if seed % 2 else ONGOING
    return state
""")
    weights = learning.train(game=path, games=64, depth=1, test_games=0)
    assert order_of(weights._model.inputs.layout) == 8
    wyb.match(weights, "random", games=20, depth=1, record=(record := tmp_path / "games.jsonl"))
    assert all(each.moves for each in wyb._arena.records.read_record(record, path).games())


@pytest.fixture(scope="module")
def trained():
    return learning.train(game=NESTED, games=128, depth=1, test_games=0)


def test_small_boards_get_windows_of_their_own(trained):
    layout = trained._model.inputs.layout
    assert [each.word for each in layout.fields] == [nested.TARGET, *range(nested.OWNERS, 93)]
    words = [*range(81), *(each.word for each in layout.fields)]
    found = {frozenset(words[slot] for slot in row) for each in layout.tuples for row in each}
    for first, step in nested.LINES:
        lines = [{each[first + k * step] for k in range(3)} for each in nested.WORDS]
        assert lines[9] in found
        assert all(lines[board] | {nested.OWNERS + board} in found for board in range(9))


def test_a_trained_network_scores_all_images_alike(trained):
    model = trained._model
    states = np.array([each.state for each in random_positions(model.inputs.game, 60, seed=4)])
    scores = model.scores(0, states, states[:, nested.TURN])
    assert model.network.output.any() and len(set(scores)) > 50
    for turn in (np.rot90, np.fliplr, np.transpose):
        cells, boards = (turn(np.arange(n * n).reshape(n, n)).ravel() for n in (9, 3))
        images = states[:, [*cells, 81, 82, 83, *(nested.OWNERS + boards)]]
        images[:, nested.TARGET] = np.r_[boards.argsort(), 9][states[:, nested.TARGET]]
        assert model.scores(0, images, states[:, nested.TURN]).tolist() == scores.tolist()

    again = learning.train(init=trained, games=1, learning_rate=0, depth=1, test_games=0)._model
    assert again.scores(0, states, states[:, nested.TURN]) == pytest.approx(scores, abs=0.005)


def test_an_export_reads_the_words_and_their_windows(trained, cli):
    trained.save("nested.xml")
    done = cli(
        "export", "nested.xml", "--game", NESTED, "--protocol", "evaluation", "--out", "e.py"
    )
    assert done.status == 0, done.err  # which it is only if it scores as the engine does


def test_stored_weights_keep_their_meaning():
    """tests/formats/v3 must never be made again: it pins how words share their weights."""
    folder = ROOT / "tests/formats/v3"
    stored = json.loads((folder / "nested.json").read_text())
    states = np.array(stored["states"])
    model = load_weights(folder / "nested.xml", NESTED).model
    assert model.scores(0, states, states[:, nested.TURN]) == pytest.approx(stored["scores"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('Inputs="0 1', 'Inputs="0 0', "<Layout>"),
        ('Inputs="0 1', 'Inputs="0 99999', "<Flip>"),
        ('<Flip Inputs="', '<Flip Was="', "<Layout>"),
        ('<Tuples Length="4">0', '<Tuples Length="4">1', "<Layout>"),
        ('<Tuples Length="4">0', '<Tuples Length="4">91', "<Layout>"),
        ('<Tuples Length="4">0', '<Tuples Length="5">0', "<Tuples>"),
    ],
)
def test_damage_to_them_is_refused(tmp_path, old, new, message):
    text = (ROOT / "tests/formats/v3/nested.xml").read_text()
    assert old in text
    (tmp_path / "damaged.xml").write_text(text.replace(old, new, 1))
    with pytest.raises(wyb.WeightsError, match=f"{message} is damaged"):
        load_weights(tmp_path / "damaged.xml", NESTED)
