"""How often a move keeps Connect Four's true value, beside an AlphaZero with the same time.

Each learns on two cores. It needs `pip install bitbully jax flax optax chex`.
"""

import random
from collections.abc import Callable, Sequence
from functools import reduce
from time import process_time

import numpy as np
from bitbully import BitBully, Board
from scipy.stats import binomtest

import wyb

from . import _alphazero
from ._commands import learn
from ._files import CONNECT_FOUR, new_folder
from ._options import Time
from ._tables import Rows, print_table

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


def rate(name: str, games: int, player: Player, cases: dict[tuple[int, ...], set[int]]) -> Rows:
    player([], min(MOVE_TIMES))  # compiles
    for seconds in MOVE_TIMES:
        began = process_time()
        kept = sum(player(moves, seconds) in keeping for moves, keeping in cases.items())
        low, high = binomtest(kept, len(cases)).proportion_ci()
        share = f"{kept / len(cases):.1%} ({low:.1%} to {high:.1%})"
        used = 1000 * (process_time() - began) / len(cases)
        yield name, f"{games:,}", f"{1000 * seconds:g}", f"{used:.1f}", share


def rows(time: float, positions: int) -> Rows:
    cases = puzzles(positions)
    yield from rate("No evaluation", 0, searcher(wyb.Weights.create({}, CONNECT_FOUR)), cases)
    for features in ("standard", "auto"):
        file, run = learn("train", game=CONNECT_FOUR, features=features, time=time, workers=2)
        player = searcher(wyb.Weights.load(file, CONNECT_FOUR))
        yield from rate(f"`{features}`", run.json["games"], player, cases)
    last = _alphazero.train(folder := new_folder(), time)
    player = _alphazero.player(folder, last["step"])
    yield from rate("AlphaZero", last["total_trajectories"], player, cases)


def main(time: Time = 60, positions: int = 600) -> None:
    print_table(
        ["Player", "Games learned", "Limit, ms", "Used, ms", "Right"], rows(time, positions)
    )
