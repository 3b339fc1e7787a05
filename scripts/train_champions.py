"""Retrain the shipped `champion` of each game named, or of all four.

Each takes under an hour of CPU time, and any number of workers gives the same weights. If it is
interrupted, run it again and it goes on.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from _training import WEIGHTS, rounded

import learning
import wyb

FIRST_SEED = 11


def _self_play(games: int, step: int, rate: float, table_rate: float) -> dict[str, Any]:
    rates = {"learning_rate": rate, "table_learning_rate": table_rate}
    return {"features": "patterns", "games": games, "games_per_step": step, **rates}


def _network(games: int) -> dict[str, Any]:
    """Fencemaster's written features are frozen, since they alone play on other boards."""
    return {"features": "auto", "games": games, "freeze": "tempo,enemy_*,around_*,chains,links"}


def _tuning(games: int, nodes: int) -> dict[str, Any]:
    return {"tune": "search", "games": games, "nodes": nodes}


# Strong Wumpus weights nearly always draw with each other, which leaves nothing to tune by.
STAGES = {
    "wyb": [
        _self_play(64_000, 128, 0.001, 0.03),
        _self_play(192_000, 256, 0.001, 0.03),
        _tuning(4000, 4000),
    ],
    "gomoku": [_self_play(64_000, 64, 0.005, 0.02), _tuning(8000, 2000)],
    "wumpus": [
        _self_play(48_000, 32, 0.03, 0.1),
        _self_play(96_000, 64, 0.005, 0.04),
        _self_play(96_000, 128, 0.003, 0.03),
    ],
    "fencemaster": [
        _self_play(256_000, 64, 0.005, 0.05) | {"breadth": 100},  # its candidates leave out bridges
        _network(100_000) | {"breadth": 2},
        _network(100_000),
        _tuning(8000, 2000),
    ],
}


def train(game: str, runs: Path, workers: int | None) -> wyb.Weights:
    # Wumpus starts from zero, since its `patterns` lack the first champion's features.
    weights = None if game == "wumpus" else wyb.Weights.load("first_champion", game)
    for number, stage in enumerate(map(dict, STAGES[game])):
        if weights and "breadth" in stage:
            weights = replace(weights, tuning={"breadth": stage.pop("breadth")})
        learn: Any = learning.evolve if "tune" in stage else learning.train
        weights = learn(
            game=game,
            init=rounded(weights) if weights and "tune" in stage else weights,
            seed=FIRST_SEED + number,
            run_dir=runs / f"{game}-{number}",
            resume=True,
            test_games=0,
            workers=workers,
            progress=True,
            **stage,
        )
    assert weights
    games = sum(stage["games"] for stage in STAGES[game] if "tune" not in stage)
    provenance = {"Method": "tdleaf", "Script": "scripts/train_champions.py", "Games": str(games)}
    return replace(rounded(weights), name="champion", provenance=provenance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(STAGES), metavar="GAME")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--runs", type=Path, default=Path("runs/champions"))
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for game in given.games:
        champion = train(game, given.runs, given.workers)
        (given.out / game).mkdir(parents=True, exist_ok=True)
        champion.save(given.out / game / "champion.xml")


if __name__ == "__main__":
    main()
