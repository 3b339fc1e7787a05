"""Each game's `champion` against `classic`, or against any other agent.

The limit is 5 ms a move, unless you give a depth. All four games take about 20 minutes on two
cores. Rapfi keeps 30 ms of each move in reserve, so equal time against it is `gomoku --size 15
--move-time 0.05 --against gomocup:pbrain-rapfi,move-time=0.08`.
"""

from typing import Annotated, Any

import typer

import wyb

from ._files import SHIPPED
from ._matches import HEADINGS, SEED, cells
from ._options import Names, chosen
from ._tables import print_table


def main(
    names: Names = None,
    against: Annotated[str, typer.Option(help="{game} stands for the game's name.")] = "classic",
    games: int = 1000,
    move_time: float = 0.005,
    depth: int | None = None,
    size: int | None = None,
    workers: int | None = None,
) -> None:
    options: dict[str, Any] = {"games": games, "size": size, "seed": SEED, "workers": workers}
    options |= {"depth": depth} if depth else {"move_time": move_time}
    rows = (
        [name, *cells(wyb.match("champion", against.replace("{game}", name), game=name, **options))]
        for name in chosen(names, SHIPPED)
    )
    print_table(["Game", *HEADINGS], rows)
