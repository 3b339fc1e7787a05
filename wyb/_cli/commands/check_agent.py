from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def check_agent(
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH", help="A module, package or folder with a Player or an Agent."
        ),
    ],
    clock: o.RefereesClock = None,
    memory: Annotated[
        float | None, typer.Option(help="Megabytes. [default: the referee's]")
    ] = None,
    *,
    game: o.GameFlags,
    referee: o.RefereeFolder = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Try a Player or an Agent under its referee's rules.

    It plays whole games with both colours, so one that uses its clock takes some minutes. The exit
    status is 1 if it fails.
    """
    from wyb._protocols.course.check import AgentTrial
    from wyb._protocols.course.outside import course_agent
    from wyb._protocols.course.referee import find_referee
    from wyb._protocols.player.check import PlayerTrial
    from wyb._protocols.player.outside import outside_player

    if referee is None:
        report = PlayerTrial(outside_player(path, game.load(), path, clock), memory, seed).run()
    else:
        agent = course_agent(path, game.load(), path, find_referee(referee), clock)
        memory = agent.referee.limits.memory if memory is None else memory
        report = AgentTrial(agent, memory, seed).run()
    o.print_result(as_json, report.to_dict(), report)
    raise typer.Exit(0 if report.passed else 1)
