"""A 64-wide network's update and evaluation, beside the same in baselines/network.c.

Both score the children of 150 Freckers positions, and must agree.
"""

import ctypes
import timeit
from dataclasses import replace
from pathlib import Path
from time import thread_time
from typing import Any

import numpy as np

from wyb._compiler.memory import aligned
from wyb._eval.auto.sample_games import sample_games
from wyb._eval.auto.survey import survey
from wyb._eval.evaluator import scores_of
from wyb._eval.model import Model
from wyb._eval.nnue import Network
from wyb._eval.weights import create_weights
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position

from . import _files
from ._options import Rounds
from ._tables import Samples, print_medians

WIDTH, _REPEATS = 64, 100


def main(rounds: Rounds = 9) -> None:
    game, rng = load_game(_files.game("freckers")), np.random.default_rng(0)
    inputs = replace(create_weights(game=game).inputs, layout=survey(game))
    wiring, sizes = inputs.wiring, tuple(survey(game).slot_sizes)
    layer = rng.normal(0, 0.06, (wiring.inputs, WIDTH))
    network = Network(layer, np.full(WIDTH, 0.4), rng.normal(0, 0.3, WIDTH), sizes)
    model = Model(inputs, np.zeros(0), network)
    parents = [Position(game, state) for state in sample_games(game, wiring.layout).states[:150]]
    states = np.array([each.after(move).state for each in parents for move in each.moves()])
    sides, totals = states[:, 64].copy(), np.zeros(len(states), np.int64)

    library = _files.built("network", "-shared", "-fPIC", f"-DWIDTH={network.width}")
    hidden, bias, output, bits, unit = network.quantised
    seen_as = np.array([np.arange(wiring.inputs), wiring.flipped], np.int32)
    values: list[Any] = [
        states,
        len(states),
        wiring.offsets,
        seen_as,
        wiring.inputs,
        aligned(hidden),
        bias,
    ]
    values += [output, bits, wiring.layout.fields[0].shift, totals]
    arguments = [ctypes.c_int64(v.ctypes.data if isinstance(v, np.ndarray) else v) for v in values]
    score_all, evaluator = ctypes.CDLL(str(library)).score_all, model.evaluator(0)

    def ours() -> np.ndarray:
        return scores_of(model.inputs, evaluator, states, sides)

    score_all(*arguments)
    assert np.allclose(ours() * model.unit, totals * unit), "the two must give the same scores"

    def measure(_: Path) -> Samples:
        own, other = (
            timeit.timeit(work, timer=thread_time, number=_REPEATS) / _REPEATS / len(states)
            for work in (ours, lambda: score_all(*arguments))
        )
        yield "an update and evaluation: ns", 1e9 * own
        yield "the same in C: ns", 1e9 * other
        yield "speed, against C", other / own

    print_medians(measure, rounds)
