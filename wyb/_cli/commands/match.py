from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help=o.PLAYER_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    games: Annotated[
        int | None,
        typer.Option(help="Rounded up to whole pairs. [default: 200; with --sprt, at most 20,000]"),
    ] = None,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(
            metavar="ELO0 ELO1", help="Stop once the games show whether A leads by ELO0 or by ELO1."
        ),
    ] = None,
    sprt_model: Annotated[
        str, typer.Option(metavar="MODEL", help="The Elo of those bounds: logistic or normalized.")
    ] = "logistic",
    alpha: Annotated[float, typer.Option(help="The test's false-positive rate.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The test's false-negative rate.")] = 0.05,
    *,
    event: o.EventFlags,
    as_json: o.Json = False,
) -> None:
    """Is A stronger than B?

    Each opening is played with both colours. The default limit is depth 3.
    """
    from wyb._arena.match import run_match, sequential_test

    test = sequential_test(sprt, sprt_model, alpha, beta)
    result = run_match([first, second], event.conditions(games), test)
    o.print_result(as_json, result.to_dict(), result)
