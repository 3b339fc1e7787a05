"""How fast the rules run: perft beside the same logic in C, and Cachex written in three styles.

Every leaf's move is played. A game that a version refuses has an empty cell.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from . import _files
from ._commands import Failed, run
from ._options import Names, Rounds, Versions, chosen
from ._tables import Samples, print_medians

DEPTHS = {"wyb": 5, "breakthrough": 6, "cachex_tuned": 4, "cachex_lists": 4, "cachex": 4}
DEPTHS |= {"gomoku": 4, "wumpus": 6, "fencemaster": 4, "othello": 9, "chess": 5}
IN_C = {"wyb": "perft", "breakthrough": "breakthrough"}


def measure(names: list[str], shallower: int, wyb: Path) -> Samples:
    times = {}
    for name in names:
        depth = max(1, DEPTHS[name] - shallower)
        try:
            found = run("perft", depth, wyb=wyb, game=_files.game(name)).json
        except Failed as refusal:
            print(refusal, file=sys.stderr)
            continue
        leaves, times[name] = found["leaves"], found["seconds"]
        yield f"{name}, depth {depth}: million leaves/s", leaves / times[name] / 1e6
        if name in IN_C:
            command = [str(_files.built(IN_C[name])), str(depth)]
            counted, seconds = subprocess.check_output(command).split()
            assert int(counted) == leaves, f"C counts {int(counted)} leaves, and wyb {leaves}"
            yield f"{name}: speed, against C", float(seconds) / times[name]
    for name in ("cachex_lists", "cachex"):
        if {name, "cachex_tuned"} <= times.keys():
            yield f"{name}: time, against cachex_tuned", times[name] / times["cachex_tuned"]


def main(
    names: Names = None,
    shallower: Annotated[int, typer.Option(help="Plies to take off every depth.")] = 0,
    rounds: Rounds = 3,
    versions: Versions = None,
) -> None:
    print_medians(partial(measure, chosen(names, DEPTHS), shallower), rounds, versions)
