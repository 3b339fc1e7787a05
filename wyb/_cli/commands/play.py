from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.commands.analyse import Ply, read_position

commands = typer.Typer()


@commands.command()
def play(
    first: Annotated[
        str, typer.Argument(metavar="A", help="The side that starts: human or any agent.")
    ] = "human",
    second: Annotated[
        str | None, typer.Argument(metavar="B", help="The other side. [default: champion]")
    ] = None,
    board: Annotated[
        str | None, typer.Option(metavar="FILE", help="Start from this board.")
    ] = None,
    ply: Ply = None,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    referee: o.RefereeFolder = None,
    effort: o.LimitFlags,
    seed: o.Seed = 0,
) -> None:
    """Play or watch one game in the terminal, with hints and undo.

    The default limit is one second a move.
    """
    from wyb._cli.terminal_game import play_in_terminal
    from wyb._play.agent_spec import default_spec

    start = read_position(board, ply, game, seed)
    specs = [first, second or default_spec(start.game)]
    play_in_terminal(specs, start, effort.limit(), features, referee, seed)
