"""What `wyb train --init` does to weights that already play: for docs/benchmarks.md.

Each run has the default settings, and its result then plays its own start on fresh openings. The
figures are the same on any machine and any number of workers.
"""

import argparse

import learning
import wyb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starts", nargs="*", default=["first_champion", "standard", "classic"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[101])
    parser.add_argument("--budgets", type=int, nargs="+", default=[640, 12_800], help="in games")
    parser.add_argument("--games", type=int, default=2000, help="in each rating match")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()

    print("| Start | Games | " + " | ".join(f"Seed {seed}" for seed in given.seeds) + " |")
    print("|---|--:|" + "--:|" * len(given.seeds))
    for start in given.starts:
        for budget in given.budgets:
            cells = []
            for seed in given.seeds:
                weights = learning.train(
                    init=start, games=budget, seed=seed, test_games=0, workers=given.workers
                )
                result = wyb.match(
                    weights, start, games=given.games, depth=2, seed=seed, workers=given.workers
                )
                cells.append(f"{result.elo:+.0f} ± {result.elo_error:.0f}")
            print(f"| `{start}` | {budget:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
