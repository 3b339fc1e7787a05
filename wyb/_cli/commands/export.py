from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.grouping import grouped
from wyb._command_line import command_line
from wyb._errors import warn_unused

commands = typer.Typer()

_CLOCK = 60.0


@commands.command()
@grouped
def export(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=o.AGENT_HELP)],
    out: Annotated[str, typer.Option(metavar="DIR", help="A new folder, or an earlier export.")],
    clock: Annotated[float, typer.Option(help="CPU seconds for a whole game.")] = _CLOCK,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.MoveLimitFlags,
    as_json: o.Json = False,
) -> None:
    """Write a tournament agent that needs only Python 3.8.

    The folder is a package: the referee imports it by its name, and finds `Player` in it. With
    a depth, node or move-time limit, the clock only guards against a loss on time.
    """
    from wyb._export.folder import write_export
    from wyb._play.agent_spec import files_in
    from wyb._play.unused import warn_of_unused
    from wyb._protocols.entry import enter

    rules = game.load()
    spec = o.with_settings(agent, effort.limit())
    entered, entry = enter(spec, rules, clock, features)
    warn_of_unused([entered], features=features)
    if clock not in (entry.clock, _CLOCK):
        warn_unused(f"--clock {clock:g}", f"{agent} has its own setting")
    folder = write_export(entered, entry, out, files_in(agent))
    has_book = entered.book is not None
    text = (
        f"Wrote {out}: the module {folder.name}, with {entry.clock:g} s a game and "
        f"{'an' if has_book else 'no'} opening book."
    )
    if rules.spec.protocol():
        check = command_line(["check-agent", out], vars(game))
        text += f"\nTry it with: {check}"
    fields = {
        "folder": str(folder),
        "module": folder.name,
        "clock": entry.clock,
        "book": has_book,
    }
    o.print_result(as_json, fields, text)
