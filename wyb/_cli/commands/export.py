from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wyb._base.command_line import command_line
from wyb._base.errors import SettingError, choices, no_effect
from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._rules.game import Game

commands = typer.Typer()

_PROTOCOLS = {"python": ("player", "agent", "evaluation"), "c": ("ugi", "evaluation")}


@commands.command()
def export(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=o.AGENT_HELP)],
    out: Annotated[
        str,
        typer.Option(
            metavar="PATH",
            help="A new folder, FILE.py or FILE.c, an earlier export, or the course's agent.",
        ),
    ],
    language: Annotated[
        str, typer.Option(help="python, or c for one file that runs at the compiled speed.")
    ] = "python",
    protocol: Annotated[
        str | None,
        typer.Option(
            help="player for the 2018 referee, agent for those of 2023 and later, ugi for C, "
            "or evaluation for no search. [default: player, or ugi]"
        ),
    ] = None,
    main: Annotated[
        str | None, typer.Option(metavar="LOOP.c", help="Your own main, in place of UGI.")
    ] = None,
    max_characters: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Pack and round the weights until one file fits."),
    ] = None,
    single_file: Annotated[
        bool, typer.Option("--single-file", help="One module, in place of a package.")
    ] = False,
    clock: Annotated[
        str | None, typer.Option(metavar="S[+S]", help=f"{o.CLOCK_HELP} [default: the referee's]")
    ] = None,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.MoveLimitFlags,
    as_json: o.Json = False,
) -> None:
    """Write a tournament agent that needs only Python 3.8, or C.

    A referee imports a Python one by its name, and finds `Player` or `Agent` in it. With a depth,
    node or move-time limit, the clock only guards against a loss on time.
    """
    from wyb._cli.c_export import cost_of_rounding, export_c
    from wyb._export import export as exports
    from wyb._play.agent_spec import check_features, files_in
    from wyb._protocols.course.referee import USUAL_CLOCK
    from wyb._protocols.entry import enter
    from wyb._search.settings import Limit

    if language not in _PROTOCOLS:
        raise SettingError(f"unknown language {language!r}: {choices(language, _PROTOCOLS)}")
    if main is not None and (language != "c" or protocol):
        raise no_effect("--main", "it needs --language c, and takes the place of any --protocol")
    if (protocol := protocol or _PROTOCOLS[language][0]) not in (known := _PROTOCOLS[language]):
        raise SettingError(
            f"unknown protocol {protocol!r} in {language}: {choices(protocol, known)}"
        )
    if protocol == "evaluation" and (effort.limit() or clock is not None):
        raise no_effect("a search limit", "an evaluation does not search")
    if language == "c":
        if clock is not None:
            raise no_effect("--clock", "a C export is told its time as it plays")
        spec = o.with_settings(agent, effort.limit())
        found = export_c(spec, game, features, out, protocol == "ugi", main, max_characters)
        return o.print_result(as_json, *found)
    if max_characters and (protocol == "evaluation" or not single_file):
        raise no_effect("--max-characters", "it needs an agent's --single-file, or --language c")
    rules = game.load()
    if protocol == "evaluation":
        return _export_evaluation(agent, out, rules, features, as_json)
    if protocol == "agent":
        rules.spec.adapter()
    usual = USUAL_CLOCK if protocol == "agent" else None
    spec = o.with_settings(agent, effort.limit())
    entered, entry = enter(spec, rules, usual if clock is None else clock, features)
    check_features(features, [entered])
    fields: dict[str, Any]
    if single_file:
        text, need, kept = exports.write_single_file(
            entered, entry, out, protocol, files_in(agent), max_characters
        )
        fields = _about(out, text)
    else:
        folder, need = exports.write_package(entered, entry, out, protocol, files_in(agent))
        fields = {"folder": str(folder), "module": folder.name}
    whole = Limit(clock=entry.clock, increment=entry.increment)
    fields |= {
        "clock": whole.given["clock"],
        "limit": entry.limit,
        "book": entered.book is not None,
        "python": need.version,
    }
    own = f"{Limit(**entry.limit)} within " if entry.limit else ""
    lines = [
        f"Wrote {out}: the module {fields['module']}, with {own}{whole} and "
        f"{'an' if fields['book'] else 'no'} opening book.",
        *need.notes,
    ]
    if max_characters:
        fields["rounding"], said = cost_of_rounding(entered, kept)
        lines.append(said)
    if single_file:
        lines.append(_size(fields["characters"]))
        if entry.limit.get("move_time", 1) >= 0.05:
            lines.append("That site times each turn, by default at 50 ms: add --move-time 0.04.")
    has_rules = protocol == "agent" or rules.spec.protocol()
    trial = ["check-agent", out] if has_rules else ["match", out, "random"]
    referee = {"referee": "DIR" if protocol == "agent" else None}
    lines.append(f"Try it with: {command_line(trial, vars(game) | referee)}")
    o.print_result(as_json, fields, "\n".join(lines))


def _export_evaluation(
    agent: str, out: str, game: "Game", features: str | None, as_json: bool
) -> None:
    from wyb._eval.inputs import refuse_unused_features
    from wyb._export.export import write_evaluation
    from wyb._play.agent_spec import files_in, weights_of

    weights = weights_of(agent, game, features)
    refuse_unused_features(features, [weights.inputs])
    text, need = write_evaluation(weights, out, files_in(agent))
    fields: dict[str, Any] = _about(out, text) | {"python": need.version}
    lines = [f"Wrote {out}: the module {fields['module']}, with evaluate(state).", *need.notes]
    o.print_result(as_json, fields, "\n".join([*lines, _size(fields["characters"])]))


def _about(out: str, text: str) -> dict[str, Any]:
    from wyb._export.fitting import characters

    return {
        "file": str(Path(out).resolve()),
        "module": Path(out).stem,
        "characters": characters(text),
    }


def _size(characters: int) -> str:
    from wyb._export.contents import CONTEST_LIMIT

    verdict = "within" if characters <= CONTEST_LIMIT else "over"
    return f"It has {characters:,} characters: {verdict} CodinGame's limit of {CONTEST_LIMIT:,}."
