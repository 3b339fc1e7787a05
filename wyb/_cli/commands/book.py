from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def book(
    agent: o.AgentArgument = "champion",
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to write it.")] = "book.json",
    positions: Annotated[int, typer.Option(help="How many positions to search.")] = 200,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from an interrupted book, or a smaller one.")
    ] = False,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.MoveLimitFlags,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Build an opening book by deep search.

    It covers the likeliest positions for both sides. The default limit is 5,000,000 nodes each.
    """
    from wyb._arena.book_builder import MAX_POSITIONS, build_book
    from wyb._arena.book_draft import BookDraft
    from wyb._arena.workers.choice import make_executor
    from wyb._base.command_line import command_line
    from wyb._base.errors import SettingError, no_effect, whole_number
    from wyb._base.outputs import BOOK, check_output
    from wyb._base.progress import progress_bar
    from wyb._base.seeds import check_seed
    from wyb._play.agent import SearchAgent
    from wyb._play.agent_spec import files_in, make_only_agent

    whole_number("positions", positions, 1, MAX_POSITIONS)
    limit = effort.limit(nodes=5_000_000)
    rules = game.load()
    author = make_only_agent(agent, rules, limit, features)
    if not isinstance(author, SearchAgent):
        raise SettingError(f"{agent} has no weights to build a book with; name a weights file")
    if author.book:
        raise no_effect(f"the book of {agent}", "every position is searched afresh")
    check_output(out, BOOK, files_in(agent))
    flags = {
        **vars(game),
        "features": features,
        **limit.given,
        "positions": positions,
        "seed": seed,
        "out": out,
    }
    draft = BookDraft(out, author, check_seed(seed), command_line(["book", agent], flags))
    draft.take_up(resume)
    with draft, make_executor(workers, scheduler) as executor, progress_bar("book", True) as show:
        lines = build_book(author, positions, seed, draft, executor, show)
        draft.finish(lines)
    plies = max(map(len, lines), default=0)
    o.print_result(
        as_json,
        {"file": out, "positions": len(lines), "plies": plies},
        f"Wrote {out}: {len(lines):,} positions, up to {plies} plies deep. "
        f"Use it as {agent},book={out}",
    )
