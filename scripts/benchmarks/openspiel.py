"""Search and MCTS speed beside OpenSpiel's, in Gomoku, and in Fencemaster against Havannah.

Both sides work on boards of one size, on one thread, in CPU time. OpenSpiel's alpha-beta is Python,
and its MCTS is C++. Its Gomoku playouts are up to three plies longer than ours.
"""

import random
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import thread_time
from typing import Any
from unittest import mock

import numpy as np
import pyspiel
from open_spiel.python.algorithms import minimax
from open_spiel.python.observation import make_observation

import wyb

from ._commands import run
from ._options import Names, Rounds, chosen
from ._tables import Samples, print_medians

# For each of our games: OpenSpiel's name for it or its twin, and for the size.
PEERS = {"gomoku": ("gomoku", "size"), "fencemaster": ("havannah", "board_size")}
_NODES_A_POSITION = 25_000
_SIMULATIONS = 5_000
_PEER_DEPTH = 2
_PEER_PARTS_FILLED = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3)


def our_search(game: wyb.Game) -> float:
    options: dict[str, Any] = {"game": game.name, "agent": "champion", **game.options}
    return run("bench", nodes=_NODES_A_POSITION, **options).json["nodes_per_second"]


def our_mcts(game: wyb.Game) -> float:
    """From the second move, since a game may offer only one candidate for the first."""
    start = game.start()
    result = wyb.search(start.play(start.legal_actions()[0]), "mcts", nodes=_SIMULATIONS)
    return result.nodes / result.seconds


def peer_search(peer: Any) -> float:
    """A leaf's score is its observation tensor's dot product with weights.

    An observer that refills one array is the quickest way that OpenSpiel offers to get the tensor.
    """
    weights = np.random.default_rng(0).normal(size=peer.observation_tensor_size()) / 1000
    states = [_random_state(peer, part, seed) for seed, part in enumerate(_PEER_PARTS_FILLED)]
    observation = make_observation(peer)

    def linear(state: Any) -> float:
        observation.set_from(state, 0)
        return float(observation.tensor @ weights)

    def search() -> None:
        for state in states:
            minimax.alpha_beta_search(peer, state, linear, _PEER_DEPTH)

    # The search is deterministic, so counting its nodes apart keeps that cost out of the timing.
    with mock.patch.object(minimax, "_alpha_beta", wraps=minimax._alpha_beta) as visit:
        search()
    return visit.call_count / _cpu_seconds(search)


def peer_mcts(peer: Any) -> float:
    """UCT with one random playout a leaf, and no solver."""
    state = peer.new_initial_state()
    state.apply_action(state.legal_actions()[0])
    playouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
    bot = pyspiel.MCTSBot(peer, playouts, 2.0, _SIMULATIONS, 1000, False, 0, False)
    return _SIMULATIONS / _cpu_seconds(lambda: bot.step(state))


def _random_state(peer: Any, part_filled: float, seed: int) -> Any:
    rng, state = random.Random(seed), peer.new_initial_state()
    for _ in range(int(part_filled * len(state.legal_actions()))):
        child = state.child(rng.choice(state.legal_actions()))
        state = state if child.is_terminal() else child
    return state


def _cpu_seconds(work: Callable[[], object]) -> float:
    return timeit.timeit(work, timer=thread_time, number=1)


def measure(names: list[str], size: int | None, _: Path) -> Samples:
    for name in names:
        game = wyb.load_game(name, size=size) if size else wyb.load_game(name)
        peer = pyspiel.load_game(PEERS[name][0], {PEERS[name][1]: game.options["size"]})
        for label, ours, theirs in (
            ("search nodes/s", our_search(game), peer_search(peer)),
            ("MCTS simulations/s", our_mcts(game), peer_mcts(peer)),
        ):
            yield f"{name}: {label}", ours
            yield f"{name}: {label}, against OpenSpiel", ours / theirs


def main(names: Names = None, size: int | None = None, rounds: Rounds = 5) -> None:
    print_medians(partial(measure, chosen(names, PEERS), size), rounds)
