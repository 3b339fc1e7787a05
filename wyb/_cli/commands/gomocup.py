import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from wyb._cli import options as o
from wyb._cli.output import reserved_output

commands = typer.Typer()
_M_ARENA_MAX = -8  # from malloc.h


@commands.command()
def gomocup(
    agent: Annotated[str, typer.Option(metavar="AGENT", help=o.AGENT_HELP)] = "champion",
    features: o.UserFeatures = None,
    *,
    effort: o.MoveLimitFlags,
    seed: Annotated[int, typer.Option(help="Breaks ties between equal moves.")] = 0,
) -> None:
    """Play Gomoku as a Gomocup (Piskvork) engine.

    Commands come on standard input. `pbrain-wyb` is the same, under the name that managers expect.
    The manager's time limits hold, whatever limit you give.
    """
    import ctypes
    import platform

    from wyb._base.seeds import check_seed
    from wyb._protocols.gomocup.engine import GomocupEngine, read_lines

    if platform.libc_ver()[0] == "glibc":
        # It would reserve 64 MB for each thread, and Gomocup's judge counts virtual size.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    spec = o.with_settings(agent, effort.limit(), features)
    status = 0
    with reserved_output() as manager:
        engine = GomocupEngine(spec, check_seed(seed), manager)
        try:
            engine.run(read_lines(sys.stdin))
        except KeyboardInterrupt:
            status = 128 + signal.SIGINT
    if engine.compiling:  # a normal exit would wait for the compiler, which cannot be interrupted
        os._exit(status)
    gc.freeze()  # collecting all that Numba holds would only delay the exit
    raise typer.Exit(status)


def main() -> None:
    """The `pbrain-wyb` script."""
    from wyb._cli import main as run

    run(["gomocup", *sys.argv[1:]])
