from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._command_line import command_line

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
    depth: o.Depth = None,
    nodes: o.Nodes = None,
    move_time: o.MoveTime = None,
    as_json: o.Json = False,
) -> None:
    """Write a tournament agent that needs only Python 3.8.

    The folder is a package: the referee imports it by its name, and finds `Player` in it. With
    a depth, node or move-time limit, the clock only guards against a loss on time.
    """
    from wyb._export.folder import write_export
    from wyb._protocols.entry import make_entrant
    from wyb._search.settings import Limit

    rules = o.chosen_game(game, size, option)
    spec = o.with_settings(agent, Limit(depth, nodes, move_time))
    entrant = make_entrant(spec, rules, clock, features)
    folder = write_export(entrant, out)
    has_book = entrant.agent.book is not None
    text = (
        f"Wrote {out}: the module {folder.name}, with {entrant.clock:g} s a game and "
        f"{'an' if has_book else 'no'} opening book."
    )
    if rules._declared("PLAYER_PROTOCOL", None):
        check = command_line(["check-agent", out], {"game": game, "size": size, "option": option})
        text += f"\nTry it with: {check}"
    fields = {
        "folder": str(folder),
        "module": folder.name,
        "clock": entrant.clock,
        "book": has_book,
    }
    o.print_result(as_json, fields, text)
