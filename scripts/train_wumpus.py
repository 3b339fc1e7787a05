"""Retrain weights/wumpus/champion.xml from zero. Any number of workers gives the same weights."""

import argparse
from pathlib import Path

import learning

CHAMPION = Path(__file__).parents[1] / "weights" / "wumpus" / "champion.xml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=CHAMPION)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    weights = learning.train(
        game="wumpus",
        games=4000,
        depth=3,
        trace_decay=0.8,
        seed=1,
        name="champion",
        workers=arguments.workers,
        progress=True,
    )
    weights.save(arguments.out)
    print(f"Weights: {arguments.out}")


if __name__ == "__main__":
    main()
