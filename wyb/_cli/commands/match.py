from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help=o.AGENT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B")],
    games: Annotated[int, typer.Option(help="Rounded up to whole pairs.")] = 200,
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
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    o.print_result(as_json, result.to_dict(), result)
