from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def tournament(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT", help=o.PLAYER_HELP)],
    games: Annotated[int | None, typer.Option(help="For each pairing. [default: 100]")] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="A plays the rest, who do not play each other.")
    ] = False,
    run_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the games and standings, for a report.")
    ] = None,
    *,
    event: o.EventFlags,
    as_json: o.Json = False,
) -> None:
    """A rating list and a crosstable.

    Everyone plays everyone, on the same openings, with both colours. The default limit is depth 3.
    """
    from wyb._arena.tournament import run_tournament

    result = run_tournament(agents, event.conditions(games), gauntlet, run_dir)
    o.print_result(as_json, result.to_dict(), result)
