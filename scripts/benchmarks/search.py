"""What each part of the search is worth: the whole against itself less that part, at equal time.

Each match is an SPRT of 0 against 15 Elo. Both sides have the game's `champion`, or in Freckers the
seven trained features.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import typer

import wyb

from . import _files
from ._matches import HEADINGS, SEED, cells
from ._options import Names, chosen
from ._tables import print_table

WITHOUT = {
    "late-move-reductions": {"reduction": -9.0, "reduction_growth": 0.0},
    "reverse-futility": {"reverse_futility_risk": 0.0},
    "futility": {"futility_risk": 0.0},
    "late-move-pruning": {"late_move_pruning_risk": 0.0},
    "aspiration": {"aspiration": 0.0},
    "only-move-extension": {"forced_extension": 0.0},
}


def measure(name: str, part: str, **options: Any) -> Sequence[object]:
    if name == "freckers":
        folder = _files.freckers()
        whole = wyb.Weights.load(folder / "seven.xml", _files.game(name), folder / "seven.py")
    else:
        whole = wyb.Weights.load("champion", name)
    less = replace(whole, name=f"no {part}", tuning={**whole.tuning, **WITHOUT[part]})
    result = wyb.match(whole, less, sprt=(0, 15), seed=SEED, **options)
    return name, part, *cells(result), result.verdict


def main(
    names: Names = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Of {', '.join(WITHOUT)}.")] = None,
    games: Annotated[int, typer.Option(help="The most in one test.")] = 4000,
    move_time: float = 0.001,
    workers: int | None = None,
) -> None:
    names, parts = chosen(names, [*_files.SHIPPED, "freckers"]), chosen(part, WITHOUT)
    options = {"games": games, "move_time": move_time, "workers": workers}
    rows = (measure(name, each, **options) for name in names for each in parts)
    print_table(["Game", "Part", *HEADINGS, "Verdict"], rows)
