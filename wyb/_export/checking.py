"""Trying an export before it is handed over, since a user's code can mean two things.

An export holds NumPy's arrays as lists, which lack their methods and add in another way.
"""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from wyb._base.errors import UserCodeError
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._rules.caller import Caller
from wyb._rules.differential import Answers, answers, difference
from wyb._rules.position import Position
from wyb._rules.samples import random_steps

_PLIES = 600
_SEARCHED_EVERY, _SEARCHED_NODES, _SEARCHED_SECONDS = 25, 100, 0.2

Steps = list[tuple[Position, int]]


def check_entrant(export: ModuleType, model: Model) -> None:
    """Its rules must equal the game's, its evaluation the compiled one, and its search must run."""
    inputs, rules = model.inputs, _entrant(export, model.inputs, 0)._entry.rules
    steps, game = random_steps(inputs.game.start(), _PLIES), inputs.game
    names = ["play", *["action_of"] * hasattr(rules, "action_of")]
    own = {name: getattr(rules, name) for name in ("generate_moves", *names)}
    exported = Caller(replace(game.spec, **own))
    for position, move in steps:
        ask = partial(answers, ["the legal moves", *names], position.state, move)
        with _refusing_failure(inputs, position):
            found = ask(exported)
        _compare(inputs, position, ask(game.rules), found)
    # Other weights may be dropped in, so every written feature must be right, even one at zero.
    noise = np.random.default_rng(0).normal(size=inputs.size)
    noise[inputs.written_size :] = 0
    _check_scores(partial(rules.evaluate, noise.tolist()), Model(inputs, noise), 0, steps, 1.0)
    searchers = [_entrant(export, inputs, side)._searcher for side in (0, 1)]
    for side, searcher in enumerate(searchers):
        _check_scores(searcher.evaluate, model, side, steps[side::2], model.unit)
    for position, _ in steps[::_SEARCHED_EVERY]:  # this also reaches the hints and orderings
        with _refusing_failure(inputs, position):
            searcher = searchers[position.side]
            searcher.search.max_nodes = _SEARCHED_NODES
            searcher.choose(list(position.state), _SEARCHED_SECONDS)


def check_evaluation(export: ModuleType, model: Model) -> None:
    game = model.inputs.game
    for position, _ in random_steps(game.start(), _PLIES):
        with _refusing_failure(model.inputs, position):
            found = export.evaluate(game.spec.form.state(list(position.state))) / model.unit
        expected = model.score(position, position.side) / model.unit
        _compare(model.inputs, position, {"the score": expected}, {"the score": found})


def _check_scores(
    evaluate: Callable[[list[int], int], float], model: Model, side: int, steps: Steps, unit: float
) -> None:
    states = np.array([position.words() for position, _ in steps])
    views = np.array([position.side for position, _ in steps])
    if model.inputs.base.view == "searcher":
        views[::3] ^= 1
    expected = model.searched_scores(side, states, views) * (model.unit / unit)
    for (position, _), view, score in zip(steps, views.tolist(), expected, strict=True):
        with _refusing_failure(model.inputs, position):
            found = evaluate(list(position.state), view)
        _compare(model.inputs, position, {"the score": score}, {"the score": found})


def _compare(inputs: Inputs, position: Position, expected: Answers, found: Answers) -> None:
    tolerance = 1e-5 if inputs.layout else 1e-6  # each window's weights are rounded apart
    if differs := difference(expected, found, rel_tol=1e-6, abs_tol=tolerance):
        _refuse(inputs, position, f"disagree with the engine about {differs.question}")


def _entrant(export: Any, inputs: Inputs, side: int) -> Any:
    if hasattr(export, "Player"):
        return export.Player(inputs.game.sides[side])
    return export.Agent(SimpleNamespace(value=side ^ inputs.game.start().side))


def executed(text: str) -> ModuleType:
    exec(compile(text, "<export>", "exec"), vars(module := ModuleType(__name__)))
    return module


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
