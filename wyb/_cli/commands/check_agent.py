from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.grouping import grouped

commands = typer.Typer()


@commands.command()
@grouped
def check_agent(
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A module, package or folder that holds a Player.")
    ],
    clock: Annotated[
        float | None, typer.Option(help="CPU seconds a game. [default: the tournament's, 120]")
    ] = None,
    memory: Annotated[
        float | None, typer.Option(help="Megabytes. [default: the tournament's, 100]")
    ] = None,
    *,
    game: o.GameFlags,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Try a Player under the tournament's rules and limits.

    It plays both colours and then itself, so a Player that uses its clock takes some minutes. The
    exit status is 1 if it fails.
    """
    from wyb._protocols.player.check import check_player

    report = check_player(path, game.load(), clock, memory, seed)
    o.print_result(as_json, report.to_dict(), report)
    raise typer.Exit(0 if report.passed else 1)
