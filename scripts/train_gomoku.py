"""Retrain Gomoku's shipped `standard` and `champion` weights. It takes a few minutes.

`standard` is what `wyb train --game gomoku` learns. `champion` goes on from there, with deeper
searches and smaller steps. The result is the same for any number of workers.
"""

import argparse
from pathlib import Path
from typing import Any

import learning

SHIPPED = Path(__file__).parents[1] / "weights" / "gomoku"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write to")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    # The closing matches are left out: their openings are judged by the weights being replaced.
    shared: dict[str, Any] = {"workers": given.workers, "test_games": 0, "progress": True}

    standard = learning.train(game="gomoku", name="standard", seed=given.seed, **shared)
    standard.save(given.out / "standard.xml")
    champion = learning.train(
        init=standard,
        name="champion",
        seed=given.seed + 1,
        games=6400,
        depth=3,
        learning_rate=0.01,
        exploration=0.01,
        **shared,
    )
    champion.save(given.out / "champion.xml")


if __name__ == "__main__":
    main()
