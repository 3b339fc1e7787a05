import io
import os
import signal
import sys

import typer

from wyb._cli import options as o
from wyb._cli.output import reserved_output

commands = typer.Typer()


@commands.command()
def engine(
    agent: o.AgentArgument = "champion",
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.MoveLimitFlags,
    seed: o.Seed = 0,
) -> None:
    """Be a UGI, UCI, GTP or Gomocup engine.

    It reads standard input, whose first command tells the protocol. The manager's limits hold, and
    so does any that you give.
    """
    run_engine(o.with_settings(agent, effort.limit(), features), game, seed)


def run_engine(spec: str, flags: o.GameFlags | None, seed: int) -> None:
    """With no `flags`, it speaks only Gomocup."""
    from wyb._base.seeds import check_seed
    from wyb._play.agent_spec import game_of
    from wyb._protocols.engines import gomocup, gtp, uci
    from wyb._protocols.engines.engine import Engine
    from wyb._protocols.engines.loop import serve

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    status, others = 0, [gtp.GtpDialect, uci.UciDialect] if flags else []
    with reserved_output() as manager:
        ours = Engine(spec, flags.load() if flags else game_of(spec, "gomoku"), check_seed(seed))
        try:
            serve(ours, [*others, gomocup.GomocupDialect], sys.stdin, manager)
        except KeyboardInterrupt:
            status = 128 + signal.SIGINT
    if status or not ours.loading.done():  # a normal exit would wait for a search or the compiler
        os._exit(status)
