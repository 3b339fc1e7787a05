from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def export(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=o.AGENT_HELP)],
    out: Annotated[str, typer.Option(metavar="DIR", help="A new folder, or an earlier export.")],
    clock: Annotated[float, typer.Option(help="CPU seconds for a whole game.")] = 60.0,
    game: o.GameName = None,
    size: o.Size = None,
    option: o.GameOptions = None,
    features: o.UserFeatures = None,
    as_json: o.Json = False,
) -> None:
    """Write a tournament agent that needs only Python 3.8.

    The folder is a package: the referee imports it by its name, and finds `Player` in it.
    """
    from wyb._agents.entrant import make_entrant
    from wyb._agents.export.folder import write_export

    entrant = make_entrant(agent, o.chosen_game(game, size, option), clock, features)
    folder = write_export(entrant, out)
    has_book = entrant.agent.book is not None
    o.print_result(
        as_json,
        {"folder": str(folder), "module": folder.name, "clock": entrant.clock, "book": has_book},
        f"Wrote {out}: the module {folder.name}, with {entrant.clock:g} s a game and "
        f"{'the' if has_book else 'no'} opening book.\nTry it with: wyb check-agent {out}",
    )
