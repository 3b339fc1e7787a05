"""OpenSpiel's AlphaZero on Connect Four: its own training program, and its search on a clock.

Its network runs uncompiled, at several milliseconds a position. To be fair to it, this compiles it.
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts
from open_spiel.python.algorithms.alpha_zero import evaluator, model_linen

# Its defaults, a ResNet and steps of 2,048 positions, would hardly take a step in minutes.
WIDTH, DEPTH, EXPLORATION = 128, 2, 1.41
FLAGS = {
    "game": "connect_four",
    "nn_model": "mlp",
    "nn_width": WIDTH,
    "nn_depth": DEPTH,
    "uct_c": EXPLORATION,
    "max_simulations": 40,
    "temperature_drop": 10,
    "replay_buffer_size": 2048,
    "actors": 2,
    "evaluators": 0,
    "checkpoint_freq": 1,
    "max_steps": 0,
}


def _compiled_inference(model: Any, observation: np.ndarray, legal: np.ndarray) -> tuple[Any, Any]:
    state = model._state
    if not hasattr(model, "compiled"):
        model.compiled = jax.jit(partial(state.apply_fn, training=False, mutable=False))
    variables = {"params": state.params, "batch_stats": state.batch_stats}
    logits, value = map(np.asarray, model.compiled(variables, observation.astype(np.float32)))
    odds = legal * np.exp(logits - logits.max())
    return float(value), odds / odds.sum()


model_linen.Model.inference = _compiled_inference  # here, so that its actors' processes get it too


def train(folder: Path, seconds: float) -> dict[str, int]:
    """The clock starts once it has its first network. Returns its log of its last step."""
    flags = [f"--{name}={value}" for name, value in (FLAGS | {"path": folder}).items()]
    program = [sys.executable, "-m", __name__, *flags]
    with (
        (log := folder / "output.txt").open("w") as output,
        subprocess.Popen(program, stdout=output, stderr=output, start_new_session=True) as run,
    ):
        while not (folder / "checkpoint-0").exists():
            if run.poll() is not None:
                sys.exit(f"AlphaZero did not start:\n{log.read_text()}")
            time.sleep(0.1)
        try:
            time.sleep(seconds)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    steps = [*map(json.loads, (folder / "learner.jsonl").read_text().splitlines())]
    return steps[-1] if steps else {"step": 0, "total_trajectories": 0}


def player(folder: Path, step: int) -> Callable[[Sequence[int], float], int]:
    game = pyspiel.load_game("connect_four")
    shapes = game.observation_tensor_shape(), game.num_distinct_actions()
    model = model_linen.Model.build_model("mlp", *shapes, WIDTH, DEPTH, 0.0, 0.0, str(folder))
    model.load_checkpoint(step)

    def search(moves: Sequence[int], simulations: int) -> int:
        state, judge = game.new_initial_state(), evaluator.AlphaZeroEvaluator(game, model)
        for move in moves:
            state.apply_action(move)
        rule = mcts.SearchNode.puct_value
        bot = mcts.MCTSBot(game, EXPLORATION, simulations, judge, child_selection_fn=rule)
        return int(bot.step(state))

    search([], 10)  # compiles
    began = time.process_time()
    search([], 500)
    simulations_a_second = 500 / (time.process_time() - began)
    return lambda moves, seconds: search(moves, max(2, round(seconds * simulations_a_second)))


if __name__ == "__main__":
    from absl import app
    from open_spiel.python.examples import alpha_zero

    app.run(alpha_zero.main)
