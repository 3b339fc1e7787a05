"""The options that several benchmarks take."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

Names = Annotated[
    list[str] | None, typer.Argument(metavar="ROW", help="Only these. [default: all]")
]
Time = Annotated[float, typer.Option(help="Seconds to learn.")]
Rounds = Annotated[int, typer.Option(min=1, help="Each figure is the median of this many.")]
Scale = Annotated[float, typer.Option(min=0, help="Multiplies every budget, for a quick look.")]
Versions = Annotated[
    list[Path] | None,
    typer.Option(
        "--wyb",
        exists=True,
        resolve_path=True,
        help="A version's `wyb` command. Repeat it to compare versions.",
    ),
]


def chosen(names: list[str] | None, known: Collection[str]) -> list[str]:
    if unknown := set(names or ()) - set(known):
        raise typer.BadParameter(f"there is no row {min(unknown)}: choose from {', '.join(known)}")
    return names or list(known)
