from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def check_agent(
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH", help="A module, package or folder with a Player or an Agent."
        ),
    ],
    clock: Annotated[
        str | None, typer.Option(metavar="S[+S]", help=f"{o.CLOCK_HELP} [default: the referee's]")
    ] = None,
    memory: Annotated[
        float | None, typer.Option(help="Megabytes. [default: the referee's]")
    ] = None,
    *,
    game: o.GameFlags,
    referee: o.RefereeFolder = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Try a Player or an Agent under its referee's rules.

    It plays whole games with both colours, so one that uses its clock takes some minutes. The exit
    status is 1 if it fails.
    """
    from wyb._protocols.course import check
    from wyb._protocols.course.referee import find_referee
    from wyb._protocols.player.check import check_player

    if referee is None:
        report = check_player(path, game.load(), clock, memory, seed)
    else:
        report = check.check_agent(path, game.load(), find_referee(referee), clock, memory, seed)
    o.print_result(as_json, report.to_dict(), report)
    raise typer.Exit(0 if report.passed else 1)
