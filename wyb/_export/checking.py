"""Trying an export before it is handed over, since a user's code can mean two things.

An export holds NumPy's arrays as lists, which lack their methods and add in another way.
"""

import importlib.util
import math
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from wyb._errors import UserCodeError
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._rules.position import Position

_PLIES = 600
_SEARCHED_EVERY, _SEARCHED_NODES, _SEARCHED_SECONDS = 25, 100, 0.2


def check_export(folder: Path, inputs: Inputs) -> None:
    """Its rules must equal the game's, its evaluation the compiled one, and its search must run."""
    steps = list(_random_play(inputs))
    states = np.array([position.state for position, _ in steps])
    sides = np.array([position.side for position, _ in steps])
    if inputs.base.view == "searcher":
        sides[::3] ^= 1
    weights = np.random.default_rng(0).normal(size=inputs.size)
    expected = Model(inputs, weights).scores(0, states, sides)
    with imported(folder) as package:
        rules, vector = package.game, weights.tolist()
        for (position, move), side, score in zip(steps, sides.tolist(), expected, strict=True):
            state, moves = list(position.state), [0] * inputs.game.spec.max_moves
            with _refusing_failure(inputs, position):
                found = rules.evaluate(vector, state, side)
                played = moves[: rules.generate_moves(state, moves)], rules.action_of(state, move)
                rules.play(state, move)
            if not math.isclose(found, score, rel_tol=1e-6, abs_tol=1e-6):
                _refuse(inputs, position, "give another score than when compiled")
            same_moves = played == (position.moves(), position.action(move))
            if not same_moves or tuple(state) != position.after(move).state:
                _refuse(inputs, position, "have rules that differ from the game's")
        for position, _ in steps[::_SEARCHED_EVERY]:  # this also reaches the hints and orderings
            with _refusing_failure(inputs, position):
                package.Player(position.turn)._searcher.search(
                    list(position.state), nodes=_SEARCHED_NODES, limit=_SEARCHED_SECONDS
                )


@contextmanager
def imported(folder: Path) -> Iterator[Any]:
    """An export's package, whatever its folder is called. It leaves no name in `sys.modules`."""
    name = f"wyb_export_{id(folder)}"
    spec: Any = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    sys.modules[name] = package = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(package)
        yield package
    finally:
        for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
            del sys.modules[loaded]


def _random_play(inputs: Inputs) -> Iterator[tuple[Position, int]]:
    chance, position = random.Random(0), inputs.game.start()
    for _ in range(_PLIES):
        if position.winner is not None:
            position = inputs.game.start()
        move = chance.choice(position.moves())
        yield position, move
        position = position.after(move)


@contextmanager
def _refusing_failure(inputs: Inputs, position: Position) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        _refuse(inputs, position, f"raise {type(failure).__name__} ({failure})")


def _refuse(inputs: Inputs, position: Position, fault: str) -> NoReturn:
    raise UserCodeError(
        f"cannot export the {inputs} features: in plain Python they {fault} on this board.\n"
        f"{position}\nUse no methods or arithmetic of NumPy arrays: an export has lists instead."
    ) from None
