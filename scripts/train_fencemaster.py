"""Retrain Fencemaster's champion from zero. Any number of workers gives the same weights."""

import argparse
from dataclasses import replace
from pathlib import Path

import learning
import wyb

CHAMPION = Path(__file__).parents[1] / "weights" / "fencemaster" / "champion.xml"

# (features, size, games, depth, learning rate). One champion serves every size, so the tables
# start on a larger board, which has more inner cells, and are finished on the default one.
STAGES = (
    ("standard", 5, 3_200, 2, 0.03),
    ("patterns", 7, 4_800, 2, 0.01),
    ("patterns", 5, 28_800, 2, 0.01),
    ("patterns", 5, 6_400, 3, 0.003),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=CHAMPION)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()

    weights = None
    for stage, (features, size, games, depth, rate) in enumerate(STAGES):
        weights = learning.train(
            game=wyb.load_game("fencemaster", size=size),
            features=features,
            init=weights,
            games=games,
            depth=depth,
            learning_rate=rate,
            table_learning_rate=2 * rate,
            seed=arguments.seed + stage,
            workers=arguments.workers,
            progress=True,
        )
        print(f"{features}, size {size}, depth {depth}: {weights.provenance['AgainstStart']}")

    assert weights is not None
    provenance = {
        "Method": "tdleaf",
        "Script": "scripts/train_fencemaster.py",
        "Seed": str(arguments.seed),
        "Games": str(sum(games for _, _, games, _, _ in STAGES)),
    }
    replace(weights, name="champion", provenance=provenance).save(arguments.out)


if __name__ == "__main__":
    main()
