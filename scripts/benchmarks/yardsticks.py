"""Our defaults against Fairy-Stockfish, after learning from the bare rules on one core.

It is only ever the opponent, with one thread. In Breakthrough both get the same time for a move.
In chess it has a node limit. Debian's package is `fairy-stockfish`.
"""

import os
import shlex
import shutil
from typing import Annotated

import typer

import wyb

from . import _files
from ._commands import learn
from ._matches import HEADINGS, SEED, cells
from ._options import Names, Time, chosen
from ._tables import Rows, print_table

MOVE_TIMES = {"breakthrough": 0.02, "chess": 0.05}
THEIR_LIMITS = {
    "breakthrough": ["move-time=0.02"],
    "chess": ["nodes=300", "nodes=3000", "nodes=10000"],
}


def matches(name: str, engine: str, time: float, games: int, seed: int) -> Rows:
    game = _files.game(name)
    weights, run = learn("train", game=game, time=time, seed=seed, workers=1)
    for limit in THEIR_LIMITS[name]:
        theirs = f"uci:{shlex.quote(engine)},option.UCI_Variant={name},option.Threads=1,{limit}"
        result = wyb.match(
            weights,
            theirs,
            game=game,
            games=games,
            move_time=MOVE_TIMES[name],
            seed=SEED,
            workers=1,
        )
        yield name, seed, f"{run.json['games']:,}", *cells(result), len(result.forfeits)


def main(
    names: Names = None,
    time: Time = 600,
    games: int = 200,
    seed: int = 1,
    engine: Annotated[str, typer.Option(help="Its program.")] = "fairy-stockfish",
) -> None:
    if not (program := shutil.which(engine, path=f"{os.environ['PATH']}:/usr/games")):
        raise typer.BadParameter(f"{engine} is not installed")
    rows = (
        row
        for name in chosen(names, MOVE_TIMES)
        for row in matches(name, program, time, games, seed)
    )
    print_table(["Game", "Seed", "Our games", *HEADINGS, "Forfeits"], rows)
