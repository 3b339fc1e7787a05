from typing import Annotated

import typer

from wyb._base.errors import SettingError
from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def bench(
    agent: Annotated[
        str | None, typer.Option(metavar="AGENT", help=f"{o.AGENT_HELP} [default: standard]")
    ] = None,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.EffortFlags,
    as_json: o.Json = False,
) -> None:
    """Search fixed positions on one core, and print the speed.

    The node count is the same on every machine. Each game has its own default depth.
    """
    from wyb._arena.bench import run_bench
    from wyb._play.agent import SearchAgent
    from wyb._play.agent_spec import default_spec, make_only_agent

    rules = game.load()
    limit = effort.limit(depth=rules.spec.bench_depth())
    spec = agent or default_spec(rules, "standard", "first_champion")
    chosen = make_only_agent(spec, rules, limit, features)
    if not isinstance(chosen, SearchAgent):
        raise SettingError(f"bench measures the searcher, and {chosen.name} has no weights")
    if chosen.book:
        raise SettingError("bench measures the searcher, so it has no use for a book")
    results = run_bench(chosen)
    visited, seconds = sum(each.nodes for each in results), sum(each.seconds for each in results)
    speed = round(visited / max(seconds, 1e-9))
    fields = {
        "agent": chosen.name,
        "nodes": visited,
        "nodes_per_second": speed,
        "seconds": seconds,
        "positions": len(results),
    }
    text = f"{visited:,} nodes in {seconds:.2f} s at {chosen.limit}: {speed:,} nodes/s"
    if chosen.weights.model.is_blank:
        text += f"\n{o.BLANK_WEIGHTS}"
    o.print_result(as_json, fields, text)
