"""Search and MCTS speed beside OpenSpiel's, on Gomoku and on Fencemaster against Havannah.

Both sides work on boards of one size, on one thread. They take turns within one run, and each
figure is the median of the rounds, in CPU time. Needs `open-spiel`, a test dependency.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any
from unittest import mock

import numpy as np
import pyspiel
from open_spiel.python.algorithms import minimax
from open_spiel.python.observation import make_observation

import wyb
from wyb._arena.bench import sample_positions
from wyb._base.tables import columns
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import default_spec, make_agent
from wyb._play.analysis import search_with
from wyb._rules.game import Game
from wyb._rules.usercode.game_loader import load_game
from wyb._search.settings import Limit

Rate = Callable[[], float]
"""Does a fixed amount of work, and returns how much of it fits in a CPU second."""

# For each of our games: OpenSpiel's name for it or its twin, and for the size.
PEERS = {"gomoku": ("gomoku", "size"), "fencemaster": ("havannah", "board_size")}
SEARCH_TARGET, MCTS_TARGET = 30, 2
_NODES_A_POSITION = 25_000
_SIMULATIONS = 5_000
_PEER_DEPTH = 2
_PEER_PARTS_FILLED = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3)


@dataclass(frozen=True)
class Comparison:
    game: str
    size: int
    measure: str
    ours: float
    openspiel: float
    ratio: float
    target: float


def our_search(game: Game) -> Rate:
    """The default agent and searcher, on the positions of `wyb bench`."""
    agent = make_agent(default_spec(game), game, Limit(nodes=_NODES_A_POSITION))
    assert isinstance(agent, SearchAgent)
    positions = sample_positions(agent)

    def rate() -> float:
        results = [search_with(agent, position, seed=0) for position in positions]
        return sum(each.nodes for each in results) / sum(each.seconds for each in results)

    return rate


def our_mcts(game: Game) -> Rate:
    """From the second move, since a game may offer only one candidate for the first."""
    start = game.start()
    position = wyb.Position(start.after(start.moves()[0]))

    def rate() -> float:
        result = wyb.search(position, "mcts", nodes=_SIMULATIONS)
        return result.nodes / result.seconds

    return rate


def peer_search(peer: Any, in_place: bool) -> Rate:
    """Python alpha-beta. A leaf's score is its observation tensor's dot product with weights.

    `State.observation_tensor` gives the tensor as a list. An observer that refills one array
    `in_place` is the quickest way that OpenSpiel offers.
    """
    weights = np.random.default_rng(0).normal(size=peer.observation_tensor_size()) / 1000
    states = [_random_state(peer, part, seed) for seed, part in enumerate(_PEER_PARTS_FILLED)]
    observation = make_observation(peer)

    def linear(state: Any) -> float:
        if not in_place:
            return float(np.dot(state.observation_tensor(0), weights))
        observation.set_from(state, 0)
        return float(observation.tensor @ weights)

    def search() -> None:
        for state in states:
            minimax.alpha_beta_search(peer, state, linear, _PEER_DEPTH)

    # The search is deterministic, so counting its nodes once keeps that cost out of the timing.
    with mock.patch.object(minimax, "_alpha_beta", wraps=minimax._alpha_beta) as visit:
        search()
    nodes = visit.call_count
    return lambda: nodes / _cpu_seconds(search)


def peer_mcts(peer: Any) -> Rate:
    """C++ MCTS: UCT with one random playout a leaf, and no solver."""
    state = peer.new_initial_state()
    state.apply_action(state.legal_actions()[0])

    def rate() -> float:
        playouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
        bot = pyspiel.MCTSBot(peer, playouts, 2.0, _SIMULATIONS, 1000, False, 0, False)
        return _SIMULATIONS / _cpu_seconds(lambda: bot.step(state))

    return rate


def _random_state(peer: Any, part_filled: float, seed: int) -> Any:
    rng, state = random.Random(seed), peer.new_initial_state()
    for _ in range(int(part_filled * len(state.legal_actions()))):
        child = state.child(rng.choice(state.legal_actions()))
        state = state if child.is_terminal() else child
    return state


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.thread_time()
    work()
    return time.thread_time() - started


def compare(name: str, size: int | None = None, rounds: int = 5) -> list[Comparison]:
    """Search and MCTS speed on one of `PEERS`, at its default size unless one is given."""
    game = load_game(name) if size is None else load_game(name, size=size)
    size, (peer_name, size_option) = game.options["size"], PEERS[name]
    peer = pyspiel.load_game(peer_name, {size_option: size})
    found, search = [], our_search(game)
    for measure, ours, theirs, target in (
        ("search nodes/s", search, peer_search(peer, in_place=False), SEARCH_TARGET),
        ("search nodes/s, observer in place", search, peer_search(peer, True), SEARCH_TARGET),
        ("MCTS simulations/s", our_mcts(game), peer_mcts(peer), MCTS_TARGET),
    ):
        samples = [(ours(), theirs()) for _ in range(rounds)]
        our_rate, their_rate = map(statistics.median, zip(*samples, strict=True))
        ratio = our_rate / their_rate
        found.append(Comparison(name, size, measure, our_rate, their_rate, ratio, target))
    return found


def table(comparisons: list[Comparison]) -> str:
    rows = [
        (
            f"{each.game} {each.size}, {each.measure}",
            f"{each.ours:,.0f}",
            f"{each.openspiel:,.0f}",
            f"{each.ratio:.1f}",
            f"{each.target:g}",
        )
        for each in comparisons
    ]
    return columns([("", "wyb", "OpenSpiel", "ratio", "target"), *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=PEERS, help="default: both")
    parser.add_argument("--size", type=int, help="default: the game's own")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")
    names = [given.game] if given.game else list(PEERS)
    try:
        found = [each for name in names for each in compare(name, given.size, given.rounds)]
    except wyb.WybError as error:
        parser.error(str(error))
    print(json.dumps({"comparisons": list(map(asdict, found))}) if given.json else table(found))


if __name__ == "__main__":
    main()
