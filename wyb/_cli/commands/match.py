from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()

PLAYER_HELP = "A shipped name, a weights file or the path of a Player, with any settings."
Openings = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your own openings, one on each line.")
]
Record = Annotated[str | None, typer.Option(metavar="FILE", help="Save the games as JSON Lines.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue an interrupted, recorded run.")]


@commands.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help=PLAYER_HELP)],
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
    openings: Openings = None,
    record: Record = None,
    resume: Resume = False,
    game: o.GameName = None,
    size: o.Size = None,
    option: o.GameOptions = None,
    features: o.UserFeatures = None,
    depth: o.Depth = None,
    nodes: o.Nodes = None,
    move_time: o.MoveTime = None,
    clock: o.Clock = None,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Is A stronger than B?

    Each opening is played with both colours. The default limit is depth 3.
    """
    import wyb

    result = wyb.match(
        first,
        second,
        games=games,
        game=o.chosen_game(game, size, option),
        depth=depth,
        nodes=nodes,
        move_time=move_time,
        clock=clock,
        features=features,
        sprt=sprt,
        sprt_model=sprt_model,
        alpha=alpha,
        beta=beta,
        openings=openings,
        record=record,
        resume=resume,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    o.print_result(as_json, result.to_dict(), result)
