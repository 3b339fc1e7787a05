from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wyb._base.errors import SettingError, no_effect
from wyb._base.tables import columns
from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._eval.auto.shares import SlotShares
    from wyb._play.agent import Agent
    from wyb._rules.position import Position
    from wyb._search.searcher import SearchResult

commands = typer.Typer()

Ply = Annotated[
    int | None, typer.Option(help="Actions since the game began. It overrides the board's own.")
]


def read_position(board: str | None, ply: int | None, game: o.GameFlags, seed: int) -> "Position":
    from wyb._base.seeds import check_seed

    rules = game.load()
    if board is None:
        if ply is not None:
            raise SettingError("--ply describes a board; give one with --board")
        return rules.start(check_seed(seed))
    position = rules.read(board, ply)
    for name, asked in game.options.items():
        if (shown := position.game.options[name]) != asked:
            flag = "--size" if name == "size" and game.size is not None else f"--option {name}"
            raise SettingError(f"{board} has {name} {shown}; leave out {flag}")
    return position


@commands.command()
def analyse(
    board: Annotated[
        str, typer.Argument(metavar="BOARD_FILE", help="A board in the game's text form.")
    ],
    ply: Ply = None,
    agent: o.AgentOption = None,
    count: Annotated[
        int | None, typer.Option("--lines", metavar="N", help="Show the N best moves.")
    ] = None,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.LimitFlags,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """The best line, and each feature's share of the score.

    The default limit is one second.
    """
    from wyb._play.agent_spec import default_spec, make_only_agent
    from wyb._play.analysis import DEFAULT_LIMIT

    position = read_position(board, ply, game, seed)
    limit = effort.limit() or DEFAULT_LIMIT
    chosen = make_only_agent(agent or default_spec(position.game), position.game, limit, features)
    fields, lines = (
        _verdict(position) if position.winner else _best_line(chosen, position, seed, count)
    )
    fields |= {"legal_actions": len(position.legal_actions()), "winner": position.winner}
    if count and position.winner:
        fields["lines"] = []
    if winning_shape := position.game.spec.winning_shape:
        fields["shape"] = position.game.call(winning_shape, list(position.state))
        if position.winner in position.game.sides:
            lines[0] += f": {fields['shape']}"
    o.print_result(as_json, fields, "\n".join([str(position), "", *lines]))


def _verdict(position: "Position") -> tuple[dict[str, Any], list[str]]:
    fields: dict[str, Any] = {"action": None, "score": None, "pv": [], "depth": 0, "nodes": 0}
    text = "The game is a draw" if position.winner == "draw" else f"{position.winner} has won"
    return fields | {"features": {}}, [text]


def _best_line(
    agent: "Agent", position: "Position", seed: int, count: int | None
) -> tuple[dict[str, Any], list[str]]:
    from wyb._play.agent import SearchAgent
    from wyb._play.analysis import search_with

    found = search_with(agent, position, seed, count)
    score = _score_text(found)
    effort = f"depth {found.depth}, {found.nodes:,} nodes, {found.seconds:.2f} s"
    lines = [
        f"{position.turn} to move, with {len(position.legal_actions())} legal actions",
        f"best:  {found.action}",
        f"score: {score} ({effort if found.depth or found.nodes else 'a book move, not searched'})",
        f"line:  {'  '.join(map(str, found.pv))}",
    ]
    names = ("action", "score", "pv", "depth", "nodes", "seconds", "forced")
    fields: dict[str, Any] = {name: getattr(found, name) for name in names} | {"features": {}}
    if count:
        parts = ("action", "score", "pv", "forced")
        fields["lines"] = [{name: getattr(each, name) for name in parts} for each in found.lines]
        width = max(len(_score_text(each)) for each in found.lines)
        lines += ["", "The best moves:"]
        for rank, each in enumerate(found.lines, 1):
            lines.append(f"{rank:2}. {_score_text(each):>{width}}  {'  '.join(map(str, each.pv))}")
    if isinstance(agent, SearchAgent):
        model, scored = agent.weights.model, found.leaf if found.evaluated else position
        shares = model.explain(scored, position.side)
        fields["features"] = {name: each.share for name, each in shares.items()}
        fields["feature_values"] = {name: each.value for name, each in shares.items()}
        fields["features_of"] = "leaf" if found.evaluated else "position"
        where = (
            "at the end of that line"
            if found.evaluated
            else "here (the line ends in a known result)"
        )
        rows = [
            (
                name,
                *("" if x is None else f"{x:.4g}" for x in (each.value, each.weight, each.share)),
            )
            for name, each in sorted(shares.items(), key=lambda item: -abs(item[1].share))
            if each.value != 0
        ]
        heading = ("feature", "value", "weight", f"share for {position.turn}")
        lines += ["", f"The evaluation {where}:", columns([heading, *rows])]
        if by_slot := model.explain_slots(scored, position.side):
            fields |= by_slot._asdict()
            lines += _slot_lines(scored, by_slot)
        if model.is_blank:
            lines += ["", o.BLANK_WEIGHTS]
    return fields, lines


def _score_text(found: "SearchResult") -> str:
    if found.forced:
        return f"{'wins' if found.forced > 0 else 'loses'} in {abs(found.forced)} plies"
    return f"{found.score:+.6g}"


def _slot_lines(position: "Position", shares: "SlotShares") -> list[str]:
    lines = ["", str(position), "", "What each part adds there, against an empty board:"]
    if shares.cells and (board := position.game.spec.board()):
        cells = iter(f"{share:+.2f}" if abs(share) >= 0.005 else "." for share in shares.cells)
        width = 1 + max(len(f"{share:+.2f}") for share in shares.cells)
        width += width % 2
        shifts = [0, *accumulate(-1 if b > a else 1 for a, b in pairwise(board.rows))]
        for length, shift in zip(board.rows, shifts, strict=True):
            indent = (shift - min(shifts)) * width // 2 * (board.tiling == "hexagons")
            lines.append(
                " " * indent + "".join(each.rjust(width) for each in islice(cells, length))
            )
    largest = sorted(shares.words.items(), key=lambda item: -abs(item[1]))
    return lines + (
        [columns([(name, f"{share:+.2f}") for name, share in largest])] if largest else []
    )


@commands.command()
def perft(
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="In plies.")],
    board: Annotated[
        str | None, typer.Option(metavar="FILE", help="Count from this board. [default: the start]")
    ] = None,
    ply: Ply = None,
    *,
    game: o.GameFlags,
    seed: Annotated[int, typer.Option(help="Picks the start, if the set-up is random.")] = 0,
    as_json: o.Json = False,
) -> None:
    """Count the action sequences of length DEPTH."""
    from wyb._rules.perft import timed_perft

    position = read_position(board, ply, game, seed)
    if seed and (board or not position.game.spec.seeded_start):
        raise no_effect(f"--seed {seed}", "the position to count from is not random")
    leaves, seconds = timed_perft(position, depth)
    text = f"{leaves:,} leaves in {seconds:.3f} s"
    o.print_result(as_json, {"leaves": leaves, "seconds": seconds}, text)
