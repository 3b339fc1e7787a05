"""Retrain Fencemaster's champion from zero. Any number of workers gives the same weights."""

import argparse
from dataclasses import replace
from pathlib import Path

import learning
import wyb

CHAMPION = Path(__file__).parents[1] / "weights" / "fencemaster" / "champion.xml"

# (size, games). One champion serves every size, so it starts on a larger board, which has cells
# and chains that the default one lacks, and is finished on the default one.
STAGES = ((7, 3_200), (5, 25_600))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=CHAMPION)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()

    weights: wyb.Weights | None = None
    for stage, (size, games) in enumerate(STAGES):
        weights = learning.train(
            game=wyb.load_game("fencemaster", size=size),
            features="patterns",
            init=weights and weights.resized(size),
            games=games,
            depth=2,
            learning_rate=0.01,
            table_learning_rate=0.03,
            seed=arguments.seed + stage,
            workers=arguments.workers,
            progress=True,
        )
        print(f"size {size}, against its start: {weights.provenance['AgainstStart']}")

    assert weights is not None
    provenance = {
        "Method": "tdleaf",
        "Script": "scripts/train_fencemaster.py",
        "Seed": str(arguments.seed),
        "Games": str(sum(games for _, games in STAGES)),
    }
    replace(weights, name="champion", provenance=provenance).save(arguments.out)


if __name__ == "__main__":
    main()
