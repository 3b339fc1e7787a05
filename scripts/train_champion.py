"""Retrain the shipped `standard` and `champion` of Watch Your Back!, and rebuild the book.

It takes about a quarter of an hour on two cores. If it is interrupted, run it again and it goes on.
"""

import argparse
import logging
import subprocess
import sys
from pathlib import Path

import numpy as np

import learning
import wyb
from wyb._api.values import inner, public_weights

SEED = 1
PATTERN_GAMES = 96_000
TABLE_RESOLUTION = 2**-11  # rounding to this costs no strength, and makes the file a fifth the size
BOOK = ("--positions", "500", "--nodes", "500000")


def rounded(weights: wyb.Weights) -> wyb.Weights:
    inside = inner(weights)
    vectors = inside.model.vectors.copy()
    for span in inside.inputs.table_slices.values():
        vectors[:, span] = np.round(vectors[:, span] / TABLE_RESOLUTION) * TABLE_RESOLUTION + 0.0
    return public_weights(inside.with_vectors(vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("weights/wyb"))
    parser.add_argument("--runs", type=Path, default=Path("runs/champion"))
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    standard = learning.train(
        seed=SEED, name="standard", run_dir=given.runs / "standard", resume=True, progress=True
    )
    standard.save(given.out / "standard.xml")
    champion = learning.train(
        init=standard,
        features="patterns",
        games=PATTERN_GAMES,
        games_per_step=128,
        learning_rate=0.003,
        table_learning_rate=0.05,
        seed=SEED + 1,
        name="champion",
        run_dir=given.runs / "patterns",
        resume=True,
        progress=True,
    )
    rounded(champion).save(given.out / "champion.xml")
    book = ["book", given.out / "champion.xml", *BOOK, "--out", given.out / "book.json"]
    subprocess.run([sys.executable, "-m", "wyb", *map(str, book)], check=True)


if __name__ == "__main__":
    main()
