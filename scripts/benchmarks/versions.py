"""What this version learns from bare rules, against what another learns in the same time.

Each has one core. Both sets of weights then play on this version's search, at 2 ms a move. Towers
and Guards played no part in choosing the defaults.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import wyb

from . import _files
from ._commands import INSTALLED, learn
from ._matches import HEADINGS, SEED, cells
from ._options import Names, Time, chosen
from ._tables import print_table

GAMES = ("freckers", "cachex_tuned", "chess", "towers", "guards")


def duel(name: str, other: Path, time: float, games: int, seed: int) -> Sequence[object]:
    game = _files.game(name)
    budget = {"game": game, "features": "auto", "time": time, "seed": seed, "workers": 1}
    (ours, run), (theirs, before) = (learn("train", wyb=x, **budget) for x in (INSTALLED, other))
    result = wyb.match(ours, theirs, game=game, games=games, move_time=0.002, seed=SEED, workers=1)
    counts = (f"{each.json['games']:,}" for each in (run, before))
    return name, seed, *counts, f"{run.megabytes:.0f}", *cells(result)


def main(
    other: Annotated[Path, typer.Option("--wyb", exists=True, help="The other's `wyb` command.")],
    names: Names = None,
    time: Time = 60,
    games: int = 400,
    seed: int = 1,
) -> None:
    if hasattr(os, "sched_setaffinity"):  # a version may train on a thread beside its one worker
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rows = (duel(name, other.resolve(), time, games, seed) for name in chosen(names, GAMES))
    print_table(["Game", "Seed", "Our games", "Its games", "Peak MB", *HEADINGS], rows)
