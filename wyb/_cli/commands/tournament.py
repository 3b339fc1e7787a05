from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.commands.match import PLAYER_HELP, Openings, Record, Resume

commands = typer.Typer()


@commands.command()
def tournament(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT", help=PLAYER_HELP)],
    games: Annotated[int | None, typer.Option(help="For each pairing. [default: 100]")] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="A plays the rest, who do not play each other.")
    ] = False,
    openings: Openings = None,
    run_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the games and standings, for a report.")
    ] = None,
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
    """A rating list and a crosstable.

    Everyone plays everyone, on the same openings, with both colours. The default limit is depth 3.
    """
    import wyb

    result = wyb.tournament(
        agents,
        games=games,
        gauntlet=gauntlet,
        openings=openings,
        run_dir=run_dir,
        record=record,
        resume=resume,
        game=o.chosen_game(game, size, option),
        features=features,
        depth=depth,
        nodes=nodes,
        move_time=move_time,
        clock=clock,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    o.print_result(as_json, result.to_dict(), result)
