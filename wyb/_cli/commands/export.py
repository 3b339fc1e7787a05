import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wyb._base.command_line import command_line
from wyb._base.errors import SettingError, choices, no_effect
from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._eval.weights import Weights
    from wyb._play.agent import SearchAgent
    from wyb._protocols.session import Entry
    from wyb._rules.game import Game

commands = typer.Typer()

_PROTOCOLS = {"python": ("player", "agent", "evaluation"), "c": ("ugi", "evaluation")}
_GAMES, _NODES = 400, 500  # of the match that prices rounding


@commands.command()
def export(
    agent: o.AgentArgument,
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
    clock: o.RefereesClock = None,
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
    from wyb._export import export as in_python
    from wyb._export.c.export import write_c
    from wyb._export.fitting import characters
    from wyb._play.agent_spec import files_in, split_spec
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
    spec, is_c = o.with_settings(agent, effort.limit()), language == "c"
    if is_c and protocol == "ugi" and (clock is not None or "clock" in split_spec(spec)[1]):
        raise no_effect("--clock" if clock else "clock=", "a C export is told its time as it plays")
    if max_characters and not is_c and (protocol == "evaluation" or not single_file):
        raise no_effect("--max-characters", "it needs an agent's --single-file, or --language c")
    exported, entry = _exported(spec, rules := game.load(), protocol, clock, features)
    weights, path = exported.weights, str(Path(out).resolve())
    inputs = [*files_in(spec), rules.source.label, *(x.file.path for x in weights.inputs.added)]
    if is_c:
        written = write_c(exported, out, inputs, entry is not None, main, max_characters)
    elif entry is None:
        written = in_python.write_evaluation(weights, out, inputs)
    elif single_file:
        written = in_python.write_single_file(
            exported, entry, out, protocol, inputs, max_characters
        )
    else:
        written = in_python.write_package(exported, entry, out, protocol, inputs)

    size, notes = characters(written.text), [*written.notes]
    fields: dict[str, Any] = {"file": path, "characters": size} if size else {"folder": path}
    if entry:
        fields |= {"limit": entry.limit, "book": exported.book is not None}
    if max_characters:
        fields["rounding"], said = _cost_of_rounding(exported, written.weights)
        notes.append(said)
    if is_c:
        what = f"the main of {main}" if main else "a UGI engine" if entry else "wyb_evaluate(state)"
        what += f", in {size:,} characters"
    else:
        module, parts = Path(out).stem if size else Path(path).name, "evaluate(state)"
        fields |= {"module": module, "python": written.python}
        if entry:
            whole = Limit(clock=entry.clock, increment=entry.increment)
            fields["clock"] = whole.given["clock"]
            own = f"{Limit(**entry.limit)} within " if entry.limit else ""
            parts = f"{own}{whole} and {'an' if fields['book'] else 'no'} opening book"
        what = f"the module {module}, with {parts}"
        notes += _at_codingame(size, entry) if size else []
    if entry and not main:
        notes.append(f"Try it with: {_trial(out, protocol, rules, game)}")
    o.print_result(as_json, fields, "\n".join([f"Wrote {out}: {what}.", *notes]))


def _exported(
    spec: str, game: "Game", protocol: str, clock: str | None, features: str | None
) -> "tuple[SearchAgent, Entry | None]":
    """An evaluation has no entry."""
    from wyb._play.agent import SearchAgent
    from wyb._play.agent_spec import check_features, weights_of
    from wyb._protocols.course.referee import USUAL_CLOCK
    from wyb._protocols.entry import enter
    from wyb._search.settings import Limit

    if protocol == "evaluation":
        agent, entry = SearchAgent(spec, game, weights_of(spec, game, features), Limit()), None
    else:
        if protocol == "agent":
            game.spec.adapter()
        usual = USUAL_CLOCK if protocol == "agent" else None
        entered, entry = enter(spec, game, clock or usual, features)
        if not isinstance(entered, SearchAgent):
            raise SettingError(f"{entered.name} has no weights to export; name a weights file")
        if protocol != "ugi" and game.spec.seeded_start:
            raise SettingError(
                f"{game.name} starts from a random set-up, which the tournament's protocol "
                "cannot tell a player, so it cannot be exported"
            )
        agent = replace(entered, limit=Limit(**entry.limit)) if protocol == "ugi" else entered
    check_features(features, [agent])
    return agent, entry


def _cost_of_rounding(agent: "SearchAgent", rounded: "Weights") -> tuple[Any, str]:
    from wyb._arena.match import compare
    from wyb._arena.result import elo_text
    from wyb._arena.workers.threads import Threads
    from wyb._search.settings import Limit

    if rounded == agent.weights:
        return None, "Its weights fit with no rounding."
    with Threads(1) as executor:
        effort = Limit(nodes=_NODES)
        result = compare(rounded, agent.weights, _GAMES, effort, 0, executor, agent.settings)
    return result.to_dict(), (
        f"Its weights are rounded to fit. Against the exact ones they scored {elo_text(result)}, "
        f"in {result.games} games at {effort}."
    )


def _at_codingame(size: int, entry: "Entry | None") -> list[str]:
    from wyb._export.contents import CONTEST_LIMIT

    verdict = "within" if size <= CONTEST_LIMIT else "over"
    notes = [f"It has {size:,} characters: {verdict} CodinGame's limit of {CONTEST_LIMIT:,}."]
    if entry and entry.limit.get("move_time", 1) >= 0.05:
        notes.append("That site times each turn, by default at 50 ms: add --move-time 0.04.")
    return notes


def _trial(out: str, protocol: str, game: "Game", flags: o.GameFlags) -> str:
    if protocol == "ugi":
        program = Path(out).with_suffix("")
        match = ["match", f"ugi:{program.resolve()}", "random"]
        build = shlex.join(["cc", "-O2", out, "-o", str(program), "-lm"])
        return f"{build} && {command_line(match, vars(flags) | {'move_time': 0.01})}"
    has_rules = protocol == "agent" or game.spec.protocol()
    words = ["check-agent", out] if has_rules else ["match", out, "random"]
    return command_line(words, vars(flags) | {"referee": "DIR" if protocol == "agent" else None})
