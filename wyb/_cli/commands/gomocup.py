import sys
from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.commands.engine import run_engine

commands = typer.Typer()
_M_ARENA_MAX = -8  # from malloc.h


@commands.command()
def gomocup(
    agent: Annotated[str, typer.Option(metavar="AGENT", help=o.AGENT_HELP)] = "champion",
    features: o.UserFeatures = None,
    *,
    effort: o.MoveLimitFlags,
    seed: o.Seed = 0,
) -> None:
    """Play Gomoku as a Gomocup (Piskvork) engine.

    Commands come on standard input. `pbrain-wyb` is the same, under the name that managers expect.
    The manager's time limits hold, whatever limit you give.
    """
    import ctypes
    import platform

    if platform.libc_ver()[0] == "glibc":
        # It would reserve 64 MB for each thread, and Gomocup's judge counts virtual size.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    run_engine(o.with_settings(agent, effort.limit(), features), None, seed)


def main() -> None:
    """The `pbrain-wyb` script."""
    from wyb._cli import main as run

    run(["gomocup", *sys.argv[1:]])
