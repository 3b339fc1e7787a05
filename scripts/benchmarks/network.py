"""A 64-wide network's speed: beside the same one in C, and in a search beside `patterns`."""

import ctypes
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import learning
from wyb._eval.auto.sample_games import sample_games
from wyb._eval.auto.survey import survey
from wyb._eval.evaluator import scores_of
from wyb._eval.model import Model
from wyb._eval.nnue import Network
from wyb._eval.weights import create_weights
from wyb._native.memory import aligned
from wyb._rules.position import Position
from wyb._rules.usercode.game_loader import load_game

SCRIPTS = Path(__file__).resolve().parent
FRECKERS = SCRIPTS.parent / "docs" / "examples" / "freckers.py"
ROUNDS, WIDTH = 9, 64


def seconds(work: Callable[[], object]) -> float:
    began = time.thread_time()
    for _ in range(100):
        work()
    return (time.thread_time() - began) / 100


def beside_c(folder: Path) -> str:
    game, rng = load_game(FRECKERS), np.random.default_rng(0)
    inputs = replace(create_weights(game=game).inputs, layout=survey(game))
    wiring, sizes = inputs.wiring, tuple(survey(game).slot_sizes)
    layer = rng.normal(0, 0.06, (wiring.inputs, WIDTH))
    network = Network(layer, np.full(WIDTH, 0.4), rng.normal(0, 0.3, WIDTH), sizes)
    model = Model(inputs, np.zeros(0), network)
    parents = [Position(game, state) for state in sample_games(game, wiring.layout).states[:150]]
    states = np.array([each.after(move).state for each in parents for move in each.moves()])
    sides, totals = states[:, 64].copy(), np.zeros(len(states), np.int64)

    flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-DWIDTH={network.width}"]
    subprocess.run(["cc", *flags, SCRIPTS / "network.c", "-o", folder / "network.so"], check=True)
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
    score_all, evaluator = ctypes.CDLL(str(folder / "network.so")).score_all, model.evaluator(0)

    def ours() -> np.ndarray:
        return scores_of(model.inputs, evaluator, states, sides)

    score_all(*arguments)
    assert np.allclose(ours() * model.unit, totals * unit), "the two must give the same scores"
    pairs = [(seconds(ours), seconds(lambda: score_all(*arguments))) for _ in range(ROUNDS)]
    own, other = (1e9 * statistics.median(each) / len(states) for each in zip(*pairs, strict=True))
    return f"An update and evaluation: {own:.0f} ns, and {other:.0f} ns in C ({other / own:.2f})"


def beside_patterns(folder: Path) -> str:
    learning.train(features="auto", games=4000, test_games=0).save(folder / "auto.xml")

    def rate(agent: object) -> float:
        command = [
            sys.executable,
            "-m",
            "wyb",
            "bench",
            "--agent",
            str(agent),
            "--depth",
            "7",
            "--json",
        ]
        return json.loads(subprocess.check_output(command))["nodes_per_second"] / 1e6

    pairs = [(rate(folder / "auto.xml"), rate("champion")) for _ in range(3)]
    own, other = map(statistics.median, zip(*pairs, strict=True))
    return f"Million nodes/s: {own:.2f}, and {other:.2f} with patterns ({own / other:.2f})"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for measure in (beside_c, beside_patterns):
            print(measure(Path(temporary)), flush=True)
