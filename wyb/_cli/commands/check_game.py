import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._protocols.course.comparison import Comparison
    from wyb._rules.conformance import Report
    from wyb._rules.game import Game

commands = typer.Typer()


@commands.command()
def check_game(
    game: Annotated[str, typer.Argument(metavar="GAME", help="FILE.py, or a game's name.")],
    size: o.Size = None,
    option: o.GameOptions = None,
    games: Annotated[
        int | None, typer.Option(help="Random games. [default: 40, or fewer if they are large]")
    ] = None,
    referee: Annotated[
        str | None, typer.Option(metavar="DIR", help="Compare with the course's referee in DIR.")
    ] = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Test a game against the contract, and explain each breach.

    It plays at random, first uncompiled and with every index checked, then compiled. A breach,
    or a difference from the referee, gives the exit status 1.
    """
    from wyb._base.progress import progress_bar
    from wyb._protocols.course.comparison import compare_with_referee
    from wyb._protocols.course.referee import find_referee
    from wyb._rules import conformance

    rules = o.GameFlags(game, size, option).load()
    official = None if referee is None else find_referee(referee)
    if official:
        rules.spec.adapter()
    with progress_bar("check", True) as show:
        report = conformance.check_game(rules, games, seed, show)
    fields: dict[str, Any] = {"game": rules.name, "passed": not report.breaches} | vars(report)
    fields["breaches"] = [asdict(breach) for breach in report.breaches]
    lines = [_describe(rules, report)]
    if not report.breaches and rules.spec.board():
        fields["board"] = _board_findings(rules)
        lines.append(_describe_board(rules, **fields["board"]))
    if official and not report.breaches:
        with progress_bar("referee", True) as show:
            found = compare_with_referee(rules, official, games, seed, show)
        fields |= {"referee": asdict(found), "passed": not found.difference}
        lines.append(_describe_comparison(rules, found))
    o.print_result(as_json, fields, "\n".join(lines))
    if not fields["passed"]:
        raise typer.Exit(1)


def _describe_comparison(game: "Game", found: "Comparison") -> str:
    if found.difference:
        return f"\n{found.difference}\n\n{game.name} differs from the referee."
    results = ", ".join(f"{name} {count}" for name, count in found.results.items())
    return (
        f"referee:    agrees in {found.games:,} games ({results}), on {found.legal_actions:,} "
        f"legal and {found.illegal_actions:,} illegal actions"
    )


def _board_findings(game: "Game") -> dict[str, Any]:
    from wyb._eval.auto.geometry import closure
    from wyb._eval.auto.survey import findings

    layout, unfollowed = findings(game)
    return {
        "cells": layout.cells,
        "symmetries": len(closure(layout.symmetries, layout.cells)),
        "both_sides": layout.flip is not None,
        "words": sorted({each.word for each in layout.fields}),
    } | ({"unfollowed": list(unfollowed)} if unfollowed else {})


def _describe_board(
    game: "Game",
    cells: int,
    symmetries: int,
    both_sides: bool,
    words: list[int],
    unfollowed: Sequence[int] = (),
) -> str:
    storage = game.spec.storage

    def named(words: Sequence[int]) -> str:
        if storage.is_flat:
            return f"words {', '.join(map(str, words))}"
        paths = (re.sub(r"\[\d+\]", "", storage.name_of(each)) for each in words)
        return ", ".join(dict.fromkeys(paths))

    remedy = "after the POSITION_WORDS" if storage.is_flat else "in fields with compare=False"
    parts = [
        f"{cells} cells",
        f"the same in {symmetries} orientations" if symmetries > 1 else "no symmetry",
        "the same for both sides" if both_sides else "different for each side",
        *([f"and auto also reads {named(words)}"] if words else []),
    ]
    note = (
        f"\nnote:       a symmetry is given up, since play did not show how it moves "
        f"{named(unfollowed)}; put any that the rest imply {remedy}"
    )
    return f"board:      {', '.join(parts)}" + note * bool(unfollowed)


def _describe(game: "Game", report: "Report") -> str:
    if count := len(report.breaches):
        verdict = f"{game.name} has {count} breach{'es' * (count > 1)} of the contract."
        return "\n\n".join([*map(str, report.breaches), verdict])
    results = ", ".join(f"{name} {count}" for name, count in report.results.most_common())
    lines = [
        f"{game.name} keeps the contract.",
        f"uncompiled: {report.games:,} random games, {report.positions:,} positions ({results})",
        f"compiled:   the same answers, and {report.compiled_games:,} more games without a fault",
        *(
            f"in Python:  {x.file}, line {x.line}, where it {x.reason}"
            for x in report.left_to_python
        ),
        f"most moves: {report.most_moves} (MAX_MOVES is {game.spec.max_moves})",
        f"most plies: {report.longest_game} (MAX_PLIES is {game.spec.max_plies})",
    ]
    if report.results["cut off"] == report.games:
        lines.append("note:       no random game ended, so how games end has not been checked")
    if type(times := vars(game.source.module).get("REPETITION")) is int:
        lines.append(f"note:       for the engine to draw by repetition, write Repetition({times})")
    return "\n".join(lines)
