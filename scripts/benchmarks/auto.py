"""What `wyb train` learns from bare rules with its defaults, at 2 ms a move against a yardstick.

The yardstick is a shipped agent, Freckers' seven trained features, or Breakthrough's four, trained
for as long. All the rows take about an hour and a half on two idle cores.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import typer

import wyb

from . import _files
from ._commands import learn
from ._matches import HEADINGS, SEED, cells
from ._options import Names, Scale, chosen
from ._tables import print_table


class Row(NamedTuple):
    game: str
    rival: str
    model: str = "network"
    seconds: float = 120
    seeds: tuple[int, ...] = (1, 2, 3)


ROWS = {
    "freckers": Row("freckers", "seven"),
    "freckers-no-board": Row("no_board", "seven"),
    "freckers-linear": Row("freckers", "seven", "linear"),
    "wyb": Row("wyb", "classic"),
    "wyb-long": Row("wyb", "standard", seconds=1200, seeds=(1,)),
    **{
        game: Row(game, "classic", seconds=600, seeds=(1,))
        for game in ("gomoku", "wumpus", "fencemaster")
    },
    "breakthrough": Row("breakthrough", "four", seeds=(1,)),
}


def measure(
    name: str, scale: float, seed: int, games: int, workers: int | None
) -> Sequence[object]:
    row = ROWS[name]
    game, seconds, rival = _files.game(row.game), row.seconds * scale, row.rival
    budget = {"game": game, "time": seconds, "seed": seed, "workers": workers}
    weights, run = learn("train", features="auto", model=row.model, **budget)
    if rival == "seven":
        rival = f"{_files.freckers()}/seven.xml,features={_files.freckers()}/seven.py"
    elif rival == "four":
        features = _files.GAMES / "breakthrough_features.py"
        rival = f"{learn('train', features=features, **budget)[0]},features={features}"
    result = wyb.match(
        weights, rival, game=game, games=games, move_time=0.002, seed=SEED, workers=workers
    )
    cost = f"{seconds:g}", f"{run.json['games']:,}", f"{run.megabytes:.0f}"
    return name, seed, *cost, row.rival, *cells(result)


def main(
    names: Names = None,
    seed: Annotated[list[int] | None, typer.Option(help="In place of each row's own.")] = None,
    games: int = 400,
    scale: Scale = 1,
    workers: int | None = None,
) -> None:
    runs = [(name, each) for name in chosen(names, ROWS) for each in seed or ROWS[name].seeds]
    rows = (measure(name, scale, each, games, workers) for name, each in runs)
    print_table(["Row", "Seed", "Seconds", "Games", "Peak MB", "Against", *HEADINGS], rows)
