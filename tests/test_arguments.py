"""The public functions, given arguments of every type."""

import inspect
import os
from pathlib import Path

import numpy as np
import pytest

import learning
import wyb

GAME = wyb.load_game()
START = GAME.start()
MATERIAL = wyb.Weights.load("material")
# A sound call of each. Only the last one's first argument goes by place.
CALLS = {
    wyb.load_game: {},
    wyb.search: {"position": START},
    wyb.evaluate: {"position": START, "weights": MATERIAL},
    wyb.perft: {"position": START, "depth": 1},
    wyb.match: {"first": "random", "second": "random"},
    wyb.tournament: {"agents": ["random", "random"]},
    GAME.start: {},
    GAME.parse: {"text": ""},
    GAME.read: {"path": "board"},
    START.play: {"action": (3, 3)},
    wyb.Weights.load: {"source": "material"},
    wyb.Weights.create: {},
    MATERIAL.resized: {"size": 9},
    MATERIAL.save: {"path": "weights.xml"},
    MATERIAL.inputs: {"position": START},
    learning.train: {},
    learning.evolve: {},
    learning.fit: {},
}


def test_every_public_function_that_takes_arguments_is_tried_here():
    members = [getattr(module, name) for module in (wyb, learning) for name in module.__all__]
    for kind in filter(inspect.isclass, list(members)):
        members += [getattr(kind, name) for name in dir(kind) if not name.startswith("_")]
    functions = [each for each in members if inspect.isfunction(each) or inspect.ismethod(each)]
    taking = [each for each in functions if inspect.signature(each).parameters.keys() - {"self"}]
    assert {each.__qualname__ for each in taking} == {each.__qualname__ for each in CALLS}


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__qualname__)
def test_a_wrong_type_is_refused_by_name(function):
    names = inspect.signature(function).parameters.keys() - {"options", "records", "device"}
    for name in names:
        for wrong in (object(), b"bytes", [object()], 1j, np.ones((2, 2)), wyb.Weights):
            with pytest.raises(wyb.WybError, match=name):
                function(**CALLS[function] | {name: wrong})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wyb.search(str(START)), "position must be a wyb.Position, not str"),
        (lambda: wyb.search(START, depth="4"), "depth must be a whole number, not str '4'"),
        (lambda: wyb.search(START, depth=True), "whole number"),
        (lambda: wyb.search(START, dept=4), "did you mean 'depth'"),
        (lambda: wyb.match("a", "b", quiet_limit=9), r"load_game\(NAME, quiet_limit=N\)"),
        (lambda: wyb.match("a", "b", resume="no"), "True or False"),
        (lambda: wyb.match("a", "b", sprt=(0, 5, 10)), r"\(a number, a number\)"),
        (lambda: wyb.match("a"), "missing a required argument: 'second'"),
        (lambda: wyb.tournament(Path("a")), "a list"),
        (lambda: wyb.load_game("gomoku", size=9.0), "size must be a whole number"),
        (lambda: learning.fit(["a", "b"]), "each file as its own argument"),
    ],
)
def test_a_misfit_is_still_a_type_error_and_says_what_would_fit(call, message):
    with pytest.raises(wyb.SettingError, match=message) as raised:
        call()
    assert isinstance(raised.value, TypeError)


def test_what_stands_for_a_type_gives_the_same_result(tmp_path):
    MATERIAL.save(tmp_path / "material.xml")
    (entry,) = os.scandir(tmp_path)
    plain = {"games": 4, "depth": 1, "seed": 5, "resume": False, "gauntlet": True}
    others = {"games": np.int8(4), "depth": np.int64(1), "seed": np.array(5), "resume": None}
    agents = [entry.path, "random"]
    wyb.tournament(agents, **plain, record=str(tmp_path / "a"))
    wyb.tournament(iter([entry, np.str_("random")]), **others, gauntlet=1, record=tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    for seconds in (1, np.float32(0.001)):
        result = wyb.match("random", "random", games=2, move_time=seconds, sprt=[0, np.int64(5)])
        assert result.games == 2


@pytest.mark.parametrize("game", ["wyb", "gomoku", "fencemaster"])
def test_weights_are_created_from_their_own_values(game):
    classic = wyb.Weights.load("classic", game)
    assert wyb.Weights.create(classic.values, game) == classic
    assert wyb.Weights.create(classic.values, classic.game, classic.features) == classic


def test_a_value_for_one_side_prevails_over_the_bare_name():
    values = wyb.Weights.create({"black.pieces": 2, "pieces": "1.5"}, features="material").values
    assert values == {"white.pieces": 1.5, "black.pieces": 2}
    for wrong in (
        {"pieces": "many"},
        {"pieces": None},
        {"pieces": [1, 2]},
        {"red.pieces": 1},
        {1: 1},
    ):
        with pytest.raises(wyb.WeightsError):
            wyb.Weights.create(wrong, features="material")
