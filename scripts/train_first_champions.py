"""Retrain the shipped `first_champion` of each game named, and `standard` where it has one.

It takes about 20 minutes on two cores, and any number of workers gives the same weights. They go
into a new folder, since the shipped files must not change.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _training import rounded

import learning
import wyb

Named = Iterator[tuple[str, wyb.Weights]]


def _train(**settings: Any) -> wyb.Weights:
    return learning.train(test_games=0, progress=True, **settings)


def watch_your_back() -> Named:
    yield "standard", (standard := _train(seed=1, name="standard"))
    rates = {"games_per_step": 128, "learning_rate": 0.003, "table_learning_rate": 0.05}
    tables = _train(init=standard, features="patterns", games=96_000, seed=2, **rates)
    yield "first_champion", rounded(tables)


def gomoku() -> Named:
    yield "standard", (standard := _train(game="gomoku", seed=1, name="standard"))
    deeper = {"depth": 3, "learning_rate": 0.01, "exploration": 0.01}
    yield "first_champion", _train(init=standard, games=6400, seed=2, **deeper)


def wumpus() -> Named:
    yield "first_champion", _train(game="wumpus", games=4000, depth=3, trace_decay=0.8, seed=1)


def fencemaster() -> Named:
    """It starts on a larger board, which has cells and chains that the default one lacks."""
    shared = {
        "features": "patterns",
        "depth": 2,
        "learning_rate": 0.01,
        "table_learning_rate": 0.03,
    }
    large = _train(game=wyb.load_game("fencemaster", size=7), games=3200, seed=1, **shared)
    yield "first_champion", _train(init=large.resized(5), games=25_600, seed=2, **shared)


RECIPES = {"wyb": watch_your_back, "gomoku": gomoku, "wumpus": wumpus, "fencemaster": fencemaster}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(RECIPES), metavar="GAME")
    parser.add_argument("--out", type=Path, default=Path("runs/first_champions"))
    given = parser.parse_args()
    for game in given.games:
        (given.out / game).mkdir(parents=True, exist_ok=True)
        for name, weights in RECIPES[game]():
            weights.save(given.out / game / f"{name}.xml")


if __name__ == "__main__":
    main()
