"""What the search `adaptive` gains on `selective`, and what each of its parts is worth.

With no option it plays both searches with the same weights, at equal time, in each game. That takes
about 20 minutes on two cores. `--parts` plays the whole search against itself less one part, in a
sequential test of 0 against 15 Elo.
"""

import argparse
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import wyb

ROOT = Path(__file__).parents[1]
GAMES = ("wyb", "gomoku", "wumpus", "fencemaster", "freckers")
WITHOUT = {
    "reductions": {"reduction": -9.0, "reduction_growth": 0.0},
    "reverse futility": {"reverse_futility_risk": 0.0},
    "futility": {"futility_risk": 0.0},
    "late move pruning": {"late_move_pruning_risk": 0.0},
    "aspiration": {"aspiration": 0.0},
    "forced": {"forced_extension": 0.0},
}


def untuned_weights(name: str, folder: Path) -> tuple[wyb.Weights, Path | None]:
    """With the file of any features that they need."""
    if name != "freckers":
        return wyb.Weights.load("first_champion", name), None
    game = shutil.copy(ROOT / "docs/examples/freckers.py", folder)
    features = Path(shutil.copy(ROOT / "scripts/freckers/seven.py", folder))
    return wyb.Weights.load(ROOT / "scripts/freckers/seven.xml", game, features), features


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--move-time", type=float, default=0.005)
    parser.add_argument("--parts", nargs="*", choices=WITHOUT)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    shared = {"games": given.games, "move_time": given.move_time, "seed": given.seed}
    shared["workers"] = given.workers
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.names:
            weights, features = untuned_weights(name, Path(scratch))
            if given.parts is None:
                weights.save(file := Path(scratch, f"{name}.xml"))
                old = f"{file},search=selective,name=selective"
                new = replace(weights, name=f"{name}: adaptive")
                print(wyb.match(new, old, features=features, **shared), flush=True)
                continue
            for part in given.parts or WITHOUT:
                less = replace(weights, name=f"no {part}", tuning=WITHOUT[part])
                whole = replace(weights, name=f"{name}: adaptive")
                print(wyb.match(whole, less, sprt=(0, 15), **shared), flush=True)


if __name__ == "__main__":
    main()
