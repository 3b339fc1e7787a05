"""Train the shipped `champion` of each game named, or of all four, from zero weights.

Each takes under two hours of CPU time, and any number of workers gives the same weights.
If it is interrupted, run it again and it goes on.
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


def _tdleaf(games: int, step: int, rate: float, table_rate: float) -> dict[str, Any]:
    rates = {"learning_rate": rate, "table_learning_rate": table_rate}
    return {"features": "patterns", "games": games, "games_per_step": step, **rates}


def _network(games: int, width: int) -> dict[str, Any]:
    return {"model": "network", "width": width, "games": games, "depth": 1}


def _tuning(games: int) -> dict[str, Any]:
    return {"tune": "search", "games": games, "nodes": 2000}


# Only written features play on a board of another size, so where a game has sizes they learn first.
STAGES: dict[str, list[dict[str, Any]]] = {
    "wyb": [
        _network(320_000, 128) | {"features": "patterns"},
        {"games": 360_000, "depth": 2},
        _tuning(8000),
    ],
    "gomoku": [{"features": "patterns", "games": 48_000, "games_per_step": 64}, _tuning(8000)],
    # Strong Wumpus weights nearly always draw with each other, which leaves nothing to tune by.
    "wumpus": [
        _tdleaf(48_000, 32, 0.03, 0.1),
        _tdleaf(64_000, 64, 0.005, 0.04),
        _tdleaf(36_000, 64, 0.003, 0.03) | {"depth": 3},
    ],
    "fencemaster": [
        {"features": "patterns", "games": 16_000},
        _tdleaf(128_000, 64, 0.005, 0.05) | {"breadth": 100},  # its candidates leave out bridges
        _network(300_000, 384) | {"features": "auto", "breadth": 2},
        {"games": 140_000, "depth": 2},
        {"games": 260_000, "depth": 2},
        _tuning(6000),
    ],
}


def train(game: str, runs: Path, workers: int | None) -> wyb.Weights:
    weights = None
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
    method = weights.provenance["Method"]
    provenance = {"Method": method, "Script": "scripts/train_champions.py", "Games": str(games)}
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
