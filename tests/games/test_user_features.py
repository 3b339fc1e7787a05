import numpy as np
import pytest

import learning
import wyb
from tests.support import random_positions
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game

HEAD = "from wyb.kernel import feature, popcount\n"
HEAD += "from wyb.games.watch_your_back import pieces, ply\n\n"
TOP_ROW = (
    HEAD + "@feature\ndef top_row(state, side):\n    return popcount(pieces(state, side) & 0xFF)\n"
)


def test_a_new_feature_learns_beside_frozen_weights_and_a_network(cli, tmp_path):
    (tmp_path / "my.py").write_text(TOP_ROW)
    old = load_weights("champion")
    new = learning.train(
        init="champion",
        features="my.py",
        freeze="*.*",
        games=32,
        test_games=0,
    )
    assert new.values["top_row"] and new._model.network == old.model.network
    assert np.array_equal(new._model.vectors[0, :-1], old.model.vectors[0])


def test_a_feature_is_scored_and_must_be_passed_again(cli, tmp_path):
    (tmp_path / "my.py").write_text(TOP_ROW)
    weights = create_weights({"top_row": 2.0}, features="material+my.py")
    for position in random_positions(weights.game, 20, seed=1):
        own = "O" if position.turn == "white" else "@"
        assert wyb.evaluate(position, weights) == 2 * str(position).split("\n")[0].count(own)
    weights.save("mine.xml")
    assert "'top_row' from my.py" in cli("match", "mine.xml", "random").refusal
    for extra in (
        ("mine.xml,features=my.py", "random"),
        ("mine.xml", "classic", "--features", "my.py"),
    ):
        assert cli("match", *extra, "--games", 2, "--depth", 1, "--json").json["games"] == 2


def test_an_edited_feature_takes_effect(tmp_path):
    scores = []
    for value in (1, 2):
        (tmp_path / "my.py").write_text(
            HEAD + f"@feature\ndef constant(state, side):\n    return {value}\n"
        )
        weights = create_weights({"constant": 1}, features=tmp_path / "my.py")
        scores.append(wyb.evaluate(weights.game.start(), weights))
    assert scores == [1, 2]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return (", "my.py, line 6: '(' was never closed"),
        ("return popcuont(state[0])", "my.py, line 6: the feature 'mine' raised NameError"),
        ("return open('x').read()", "my.py, line 6: the feature 'mine' raised FileNotFound"),
        ("return 'text'", "my.py, line"),
        ("return state[40]", "'mine' used state[40]"),
        ("return 1 / (ply(state) - 9)", "'mine' raised"),
        ("return float('nan') if ply(state) > 30 else 0.0", "'mine' returned nan"),
    ],
)
def test_a_faulty_feature_gets_a_short_message(cli, tmp_path, body, cause):
    (tmp_path / "my.py").write_text(HEAD + f"@feature\ndef mine(state, side):\n    {body}\n")
    message = cli("train", "--features", "my.py", "--games", 2).refusal.split("wyb: ")[-1]
    assert cause in message
    assert len(message.splitlines()) <= 16  # with the board


def test_a_file_without_features_or_with_a_taken_name(cli, tmp_path):
    (tmp_path / "my.py").write_text("def mine(state, side):\n    return 1\n")
    assert "@feature" in cli("train", "--features", "my.py").refusal
    (tmp_path / "my.py").write_text(TOP_ROW.replace("top_row", "pieces"))
    assert (
        "already a feature named 'pieces'" in cli("train", "--features", "material+my.py").refusal
    )


@pytest.mark.parametrize("body", ["return state[40]", "return undefined_name"])
def test_a_message_quotes_the_file_that_ran_not_a_later_one_of_its_name(cli, tmp_path, body):
    loaded = []
    for line in (f"{body}  # the first", "return 0  # the second"):
        (tmp_path / "my.py").write_text(HEAD + f"@feature\ndef mine(state, side):\n    {line}\n")
        loaded.append(create_weights({"mine": 1}, features="material+my.py"))
    with pytest.raises(wyb.UserCodeError, match="# the first"):
        wyb.evaluate(load_game().start(), loaded[0])
