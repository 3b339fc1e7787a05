"""How often a move keeps Connect Four's true value, beside an AlphaZero with the same time.

Needs `pip install bitbully jax flax optax chex`, and `open-spiel`, a test dependency.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path

import _alphazero
import numpy as np
from bitbully import BitBully, Board
from scipy.stats import binomtest

import learning
import wyb

RULES = Path(__file__).resolve().parents[1] / "docs" / "examples" / "connect_four.py"
MOVE_TIMES = 0.002, 0.02
Player = Callable[[Sequence[int], float], int]


def puzzles(count: int) -> dict[tuple[int, ...], set[int]]:
    """Positions where a move can lose value, with those that keep it.

    They come from the solver's games against itself, with a quarter of the moves at random.
    """
    solver, rng = BitBully(), random.Random(0)
    found: dict[tuple[int, ...], set[int]] = {}
    while len(found) < count:
        board, moves = Board(), list[int]()
        while not (board.is_game_over() or board.can_win_next() or len(found) == count):
            scores = solver.score_all_moves(board)
            best = max(scores.values())
            keeping = {move for move, score in scores.items() if np.sign(score) == np.sign(best)}
            if len(keeping) < len(scores) and len(moves) >= 4:
                found[tuple(moves)] = keeping
            perfect = [move for move, score in scores.items() if score == best]
            moves.append(rng.choice(sorted(scores if rng.random() < 0.25 else perfect)))
            board.play(moves[-1])
    return found


def searcher(weights: wyb.Weights) -> Player:
    def choose(moves: Sequence[int], seconds: float) -> int:
        position = reduce(wyb.Position.play, moves, weights.game.start())
        return int(wyb.search(position, weights, move_time=seconds).action)

    return choose


def report(name: str, player: Player, cases: dict[tuple[int, ...], set[int]]) -> None:
    player([], min(MOVE_TIMES))  # compiles
    for seconds in MOVE_TIMES:
        began = time.process_time()
        kept = sum(player(moves, seconds) in keeping for moves, keeping in cases.items())
        low, high = binomtest(kept, len(cases)).proportion_ci()
        share = f"{kept / len(cases):.1%} ({low:.1%} to {high:.1%})"
        used = 1000 * (time.process_time() - began) / len(cases)
        print(f"{name}, at {1000 * seconds:g} ms: {share}, using {used:.1f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=60, help="seconds to learn, on two cores")
    parser.add_argument("--positions", type=int, default=600)
    given = parser.parse_args()
    cases = puzzles(given.positions)
    report("No evaluation", searcher(wyb.Weights.create({}, RULES)), cases)
    for features in ("standard", "auto"):
        weights = learning.train(game=RULES, features=features, time=given.time, test_games=0)
        report(f"{features}, after {weights.provenance['Games']} games", searcher(weights), cases)
    with tempfile.TemporaryDirectory() as folder:
        last = _alphazero.train(Path(folder), given.time)
        player = _alphazero.player(Path(folder), last["step"])
        report(f"AlphaZero, after {last['total_trajectories']} games", player, cases)


if __name__ == "__main__":
    main()
