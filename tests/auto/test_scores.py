"""The incremental, whole-number scores, against slower ways to get them."""

import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wyb
from tests.auto import nested, rows
from tests.support import ROOT, random_positions
from wyb._eval.auto import geometry
from wyb._eval.auto.slots import slots_of
from wyb._eval.feature_rows import rows_of
from wyb._eval.nnue import Network
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game

ROWS = Path(rows.__file__)
CONNECT_FOUR = ROOT / "docs/examples/connect_four.py"
CASES = {
    "a transposed view": (ROWS, {"rules": rows.CROSSED_GOALS}, "auto"),
    "no view": (ROWS, {"rules": rows.HANDICAP}, "auto"),
    "written features too": (CONNECT_FOUR, {}, "standard+auto"),
    "windows with words": (Path(nested.__file__), {}, "auto"),
    "captures and shrinks": ("wyb", {}, "classic+auto"),
}


def drawn_at_random(game, features, width=32):
    weights, rng = create_weights(game=game, features=features), np.random.default_rng(1)
    weights = weights.with_vectors(rng.normal(0, 0.1, weights.model.vectors.shape))
    if not width:
        return weights
    sizes = tuple(weights.inputs.layout.slot_sizes)
    hidden = rng.normal(0, 0.5 / len(sizes) ** 0.5, (sum(sizes), width))
    network = Network(hidden, np.full(width, 0.4), rng.normal(0, 0.3, width), sizes)
    return weights.with_network(network)


@pytest.fixture(params=CASES)
def case(request):
    path, options, features = CASES[request.param]
    game = load_game(path, **options)
    positions = random_positions(game, 40, seed=2)
    positions += [each.after(move) for each in positions for move in each.moves()[:6]]
    states = np.array([each.state for each in positions])
    return drawn_at_random(game, features), positions, states, np.arange(len(states)) % 2


def test_a_score_does_not_depend_on_the_positions_before_it(case):
    weights, _, states, views = case
    fresh = [
        weights.model.scores(0, *each)[0]
        for each in zip(states[::5], views[::5, None], strict=True)
    ]
    assert weights.model.scores(0, states, views)[::5].tolist() == fresh


def test_the_linear_part_is_the_dot_product_of_its_pairs(case):
    weights, _, states, views = case
    model = replace(weights.model, network=None)
    indices, values = rows_of(model.inputs, states, views)
    expected = (model.vector(0)[indices] * values).sum(axis=1)
    assert model.scores(0, states, views) == pytest.approx(expected, abs=1e-6)


def test_the_whole_score_is_torchs(case, monkeypatch):
    from learning._coordinates import Coordinates
    from learning._gradient.nnue import LayoutModel
    from learning._gradient.samples import samples_of
    from learning._gradient.trainer import Rates, Trainer
    from wyb._arena.run_folder import Calibration

    monkeypatch.setattr("learning._gradient.nnue._WINDOW_BITS", 30)
    weights, positions, states, _ = case
    sides = np.array([each.side for each in positions])
    samples = samples_of(weights.inputs, states, sides, np.zeros(len(states)))
    calibration = Calibration(scale=1.0, spreads=[1.0] * len(weights.inputs.names))
    coordinates = Coordinates(weights, np.ones(weights.model.vectors.shape, bool), 0, calibration)
    rng = np.random.default_rng(0)
    layout = LayoutModel(coordinates.start, samples, 0, rng)
    trainer = Trainer(coordinates, Rates(0.01), ["learning_rate"], layout)
    for _ in range(3):
        trainer.step(samples, 1.0, rng)
    compiled = trainer.weights().model.scores(0, states, sides)
    assert compiled == pytest.approx(trainer.scores(samples).detach().numpy(), abs=0.01)


def test_the_shares_add_up_to_the_score(case):
    weights, positions, _, _ = case
    for position in positions[:4]:
        shares = weights.model.explain(position, 1).values()
        assert sum(each.share for each in shares) == pytest.approx(weights.model.score(position, 1))


def test_a_file_and_a_pickle_hold_it_all(case, tmp_path):
    weights, _, _, _ = case
    weights.save(tmp_path / "all.xml")
    assert load_weights(tmp_path / "all.xml", weights.game) == weights
    assert pickle.loads(pickle.dumps(weights)) == weights


def test_twins_score_alike():
    game = load_game(ROWS, rules=rows.CROSSED_GOALS)
    model = drawn_at_random(game, "auto", width=0).model
    states = np.array([each.state for each in random_positions(game, 30, seed=3)])
    sides, boards = states[:, rows.PLY] % 2, states[:, :16].reshape(-1, 4, 4)
    scores = model.scores(0, states, sides)
    assert len(set(scores.round(6))) > 20
    for image in (boards[:, ::-1], boards[:, :, ::-1]):
        twins = np.c_[image.reshape(-1, 16), states[:, 16:]]
        assert model.scores(0, twins, sides) == pytest.approx(scores)

    # The other side's view leaves out only the ply and the colour, which are inputs of their own.
    wiring = model.inputs.wiring
    swapped = np.array([1, 0, 2])[boards.swapaxes(1, 2)].reshape(-1, 16)
    twins = np.c_[swapped, states[:, rows.PLY] ^ 1, states[:, 17:19], states[:, [20, 19]]]
    own, other = (wiring.oriented(slots_of(game, wiring.layout, each)) for each in (states, twins))
    assert np.array_equal(own[:, :-1], other[:, :-1])
    assert len(geometry.closure(wiring.layout.symmetries, 16)) == 4


def test_the_cells_shares_add_up_to_the_gain_over_an_empty_board():
    game = load_game(CONNECT_FOUR)
    model = drawn_at_random(game, "auto").model
    position = game.start().play(0).play(0).play(3)
    empty = wyb._rules.position.Position(game, [2] * 42 + list(position.state[42:]))
    cells = model.explain_slots(position, 0).cells
    assert np.flatnonzero(cells).tolist() == [28, 35, 38]
    assert sum(cells) == pytest.approx(model.score(position, 0) - model.score(empty, 0), abs=0.01)


def test_a_network_that_could_overflow_is_refused():
    with pytest.raises(wyb.WeightsError, match="too large"):
        Network(np.full((4, 8), 1e3), np.zeros(8), np.ones(8), (2, 2))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"(<Symmetry .*?>)\d+", r"\g<1>99", "<Symmetry> is damaged"),
        ("(<Flip .*?>)0 1 2", r"\g<1>0 0 2", "<Flip> is damaged"),
        ('Word="16"', 'Word="21"', "<Layout> is damaged"),
        ('Word="20"', 'Word="2000"', "words that its positions do not have"),
        ('Partner="0"', 'Partner="1"', "<Layout> is damaged"),
        ('Partner="0"', 'Partner="0" Stages="3 2"', "<Field> is damaged"),
        ('Partner="0"', 'Partner="0" Stages="200"', "<Field> is damaged"),
        ('Partner="2"', 'Partner="2" Stages="1"', "<Layout> is damaged"),
        ('Shift="1"', 'Shift="64"', "<Field> is damaged"),
        ("<Window>0 0", "<Window>0", "<Window> is damaged"),
        ('Rows="4 4 4 4"', 'Rows="4 4 4 5"', "<Board> is damaged"),
        ('Name="empty"/>', 'Name="water"/>', "another shape or other contents"),
        ('Width="32"', 'Width="64"', "must unpack to exactly"),
        ('Width="32"', 'Width="999999999"', "Width must be from 1 to 1,024"),
        ('Name="bias"', 'Name="basis"', "hidden, bias and output"),
        ("(?s)<Layout>.*</Layout>", "", "need a <Layout>"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, old, new, message):
    text, changes = re.subn(
        old, new, drawn_at_random(load_game(ROWS), "auto").to_xml().decode(), count=1
    )
    assert changes
    (tmp_path / "damaged.xml").write_text(text)
    with pytest.raises(wyb.WeightsError, match=rf"line \d+: .*{message}"):
        load_weights(tmp_path / "damaged.xml", ROWS)


def test_stored_weights_keep_their_meaning():
    """tests/formats/v2 must never be made again: it pins how every input is numbered."""
    folder = ROOT / "tests/formats/v2"
    weights = load_weights(folder / "rows.xml", ROWS)
    stored = json.loads((folder / "rows.json").read_text())
    states = np.array(stored["states"])
    scores = weights.model.scores(0, states, states[:, rows.PLY] % 2)
    assert scores == pytest.approx(stored["scores"], abs=0.005)
