"""What `wyb train` learns from bare rules with its defaults, at 2 ms a move against a yardstick.

All the rows take about an hour and a half on two idle cores. Runs are kept in the folder, so an
interrupted benchmark goes on where it stopped.
"""

import argparse
import resource
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import learning
import wyb

ROOT = Path(__file__).resolve().parents[1]
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
SEVEN = "{folder}/seven.xml,features={folder}/seven.py"


class Row(NamedTuple):
    game: str
    rival: str | None  # or else the game's own features, trained for as long
    model: str = "network"
    seconds: float = 120
    seeds: tuple[int, ...] = (1, 2, 3)


ROWS = {
    "freckers": Row("{folder}/freckers.py", SEVEN),
    "freckers-undeclared": Row("{folder}/undeclared.py", SEVEN),
    "freckers-linear": Row("{folder}/freckers.py", SEVEN, "linear"),
    "wyb": Row("wyb", "classic"),
    "wyb-long": Row("wyb", "standard", seconds=1200, seeds=(1,)),
    **{
        game: Row(game, "classic", seconds=600, seeds=(1,))
        for game in ("gomoku", "wumpus", "fencemaster")
    },
    "breakthrough": Row(str(ROOT / "scripts" / "breakthrough.py"), None, seeds=(1,)),
}


def set_out_freckers(folder: Path) -> None:
    shutil.copytree(ROOT / "scripts" / "freckers", folder, dirs_exist_ok=True)
    rules = (ROOT / "docs" / "examples" / "freckers.py").read_text()
    (folder / "freckers.py").write_text(rules)
    (folder / "undeclared.py").write_text(f"{rules}\n\ndel BOARD\n")


def measure(name: str, folder: Path, seconds: float, seed: int, games: int) -> None:
    row, run = ROWS[name], folder / f"{name}-{seconds:g}-{seed}"
    game = row.game.format(folder=folder)
    train = partial(learning.train, game=game, time=seconds, seed=seed, test_games=0, resume=True)
    weights = train(features="auto", model=row.model, run_dir=run)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT / 1e6
    rival = row.rival.format(folder=folder) if row.rival else train(run_dir=f"{run}-written")
    result = wyb.match(weights, rival, game=game, games=games, move_time=0.002)
    played = f"{int(weights.provenance['Games']):,} games in {seconds:g} s"
    print(f"{name}, seed {seed}, {played}, at most {megabytes:.0f} MB\n{result}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} [default: all]")
    parser.add_argument("--folder", type=Path, default=Path("runs/benchmark-auto"))
    parser.add_argument("--seeds", type=int, nargs="+", help="in place of each row's own")
    parser.add_argument("--time", type=float, help="seconds, in place of each row's own")
    parser.add_argument("--games", type=int, default=400, help="in each match")
    given = parser.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    set_out_freckers(given.folder)
    for name in given.rows or ROWS:
        row = ROWS[name]
        for seed in given.seeds or row.seeds:
            measure(name, given.folder, given.time or row.seconds, seed, given.games)


if __name__ == "__main__":
    main()
