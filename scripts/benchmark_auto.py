"""What `wyb train` learns from bare rules with its defaults, at 2 ms a move against a yardstick.

All the rows take about an hour and a half on two idle cores. Runs are kept in the folder, so an
interrupted benchmark goes on where it stopped.
"""

import argparse
import shutil
from pathlib import Path
from typing import NamedTuple

import learning
import wyb

ROOT = Path(__file__).resolve().parents[1]
SEVEN = "{folder}/seven.xml,features={folder}/seven.py"


class Row(NamedTuple):
    game: str
    rival: str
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
}


def set_out_freckers(folder: Path) -> None:
    shutil.copytree(ROOT / "scripts" / "freckers", folder, dirs_exist_ok=True)
    rules = (ROOT / "docs" / "examples" / "freckers.py").read_text()
    (folder / "freckers.py").write_text(rules)
    (folder / "undeclared.py").write_text(f"{rules}\n\ndel BOARD\n")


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
        game, rival = (each.format(folder=given.folder) for each in (row.game, row.rival))
        seconds = given.time or row.seconds
        for seed in given.seeds or row.seeds:
            weights = learning.train(
                game=game,
                features="auto",
                model=row.model,
                time=seconds,
                seed=seed,
                test_games=0,
                run_dir=given.folder / f"{name}-{seconds:g}-{seed}",
                resume=True,
            )
            result = wyb.match(weights, rival, game=game, games=given.games, move_time=0.002)
            played = int(weights.provenance["Games"])
            print(f"{name}, seed {seed}, {played:,} games in {seconds:g} s\n{result}", flush=True)


if __name__ == "__main__":
    main()
