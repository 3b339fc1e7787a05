"""`wyb train`, `evolve` and `fit`, which reach `wyb` through an entry point."""

import shlex
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from wyb._cli import options as o
from wyb._cli.flag_groups import grouped

if TYPE_CHECKING:
    from learning._run.run import Outcome

commands = typer.Typer()

LearningRate = Annotated[float | None, Option(help="The first step's size, in feature spreads.")]
TableRate = Annotated[float | None, Option(help="The same, for pattern tables.")]
GamesPerStep = Annotated[int | None, Option(help="Games for each update: a cap on useful workers.")]


@dataclass(frozen=True, kw_only=True)
class RunFlags:
    features: Annotated[
        str | None,
        Option(
            metavar="SET",
            help="A feature set, auto, your own FILE.py, or several joined by +. Repeatable. "
            "[default: those of --init, or standard, or auto if the game has none]",
        ),
    ] = None
    model: Annotated[
        str | None,
        Option(help="linear, or network to add one. [default: network with auto, else linear]"),
    ] = None
    against: Annotated[
        list[str] | None, Option(metavar="AGENT", help="A yardstick for the curves and the end.")
    ] = None
    referee: o.RefereeFolder = None
    init: Annotated[
        str | None, Option(metavar="AGENT", help="Start from these weights. [default: zeros]")
    ] = None
    freeze: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep these weights fixed; * is a wildcard.")
    ] = None
    games: Annotated[int | None, Option(help="The budget in games.")] = None
    time: Annotated[float | None, Option(metavar="SECONDS", help="The budget in time.")] = None
    out: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Save here too. Only weights that beat a file's replace it.",
        ),
    ] = None
    run_dir: Annotated[
        str | None, Option(metavar="DIR", help="For curves and checkpoints. [default: under runs/]")
    ] = None
    resume: Annotated[bool, Option("--resume", help="Continue from the last checkpoint.")] = False
    test_games: Annotated[int, Option(help="Games in each closing match. 0 skips them.")] = 400
    test_depth: Annotated[int, Option(help="Their depth.")] = 2
    name: Annotated[str | None, Option(help="The name inside the weights file.")] = None
    game: o.GameFlags
    seed: Annotated[
        int | None, Option(help="The same seed gives the same weights. [default: 0]")
    ] = None
    workers: o.Workers = None
    scheduler: o.Scheduler = None
    as_json: o.Json = False


@commands.command()
@grouped
def train(
    method: Annotated[
        str | None,
        Option(help="tdleaf (the default), treestrap, or replay for auto."),
    ] = None,
    opponents: Annotated[
        list[str] | None, Option("--opponent", metavar="AGENT", help="Play this agent, not itself.")
    ] = None,
    learning_rate: LearningRate = None,
    table_learning_rate: TableRate = None,
    trace_decay: Annotated[float | None, Option("--lambda", help="TD-Leaf's lambda.")] = None,
    exploration: Annotated[float | None, Option(help="The chance of a random move.")] = None,
    games_per_step: GamesPerStep = None,
    *,
    limit: o.LimitFlags,
    run: RunFlags,
) -> None:
    """Learn weights by self-play.

    The default is 12,800 games at depth 2, unless the game has its own. The run ends with fresh
    matches that say whether it helped.
    """
    _run("train", locals())


@commands.command()
@grouped
def evolve(
    tune: Annotated[
        str | None, Option(help="weights (the default), or search for the searcher's parameters.")
    ] = None,
    method: Annotated[str | None, Option(help="cmaes (the default), spsa or duel.")] = None,
    opponents: Annotated[
        list[str] | None, Option("--opponent", metavar="AGENT", help="Add one to the pool.")
    ] = None,
    named_only: Annotated[
        bool | None, Option("--named-only", help="Leave pattern tables as they are.")
    ] = None,
    sigma: Annotated[float | None, Option(help="A mutation's size, in feature spreads.")] = None,
    population: Annotated[int | None, Option(help="Candidates in a generation.")] = None,
    learning_rate: Annotated[float | None, Option(help="SPSA's first step.")] = None,
    games_per_step: GamesPerStep = None,
    *,
    limit: o.LimitFlags,
    run: RunFlags,
) -> None:
    """Tune weights, or the search, by the results of matches alone.

    The default is 60,000 games at depth 2. Start from weights that already play well, with --init.
    The run ends with fresh matches that say whether it helped.
    """
    _run("evolve", locals())


@commands.command()
@grouped
def fit(
    records: Annotated[
        list[str],
        typer.Argument(metavar="RECORDS", help="From `wyb match --record`, or .psq files."),
    ],
    device: Annotated[
        str | None, Option(help="A torch device. [default: cpu, or a GPU for auto]")
    ] = None,
    learning_rate: LearningRate = None,
    table_learning_rate: TableRate = None,
    batch_size: Annotated[int | None, Option(help="Positions for each update.")] = None,
    validation: Annotated[float | None, Option(help="The share of games held out.")] = None,
    trace_decay: Annotated[
        float | None, Option("--lambda", help="For auto and networks: 1 fits the results alone.")
    ] = None,
    patience: Annotated[int | None, Option(help="Stop after this many idle passes.")] = None,
    *,
    run: RunFlags,
) -> None:
    """Fit weights to recorded games.

    It stops when the held-out games no longer gain, and ends with fresh matches.
    """
    _run("fit", locals())


def _run(command: str, flags: dict[str, Any]) -> None:
    from learning._run.folder import default_folder
    from learning._run.run import learn

    options = {name: value for name, value in flags.items() if name not in ("limit", "run")}
    options |= vars(flags.get("limit", o.LimitFlags())) | vars(flags["run"])
    as_json, game = options.pop("as_json"), options.pop("game")
    if game.given or not (options["resume"] or command == "fit"):
        options["game"] = game.load()
    options |= {name: options.get(name) or None for name in ("freeze", "opponents", "against")}
    named = options["run_dir"]
    with nullcontext(named) if named else default_folder(command, options["resume"]) as path:
        folder = str(path)
        outcome = learn(command, options | {"run_dir": folder, "progress": True})
    fields = {
        "out": str(outcome.saved),
        "run_dir": folder,
        "games": outcome.games,
        "seconds": outcome.seconds,
        "improved": outcome.improved,
        "worse": outcome.worse if outcome.matches else None,
        "not_replaced": outcome.spared and str(outcome.spared),
        "advice": _advice(command, outcome) or None,
        "report": _report_command(outcome, folder),
        "matches": [match.to_dict() for match in outcome.matches],
    }
    o.print_result(as_json, fields, _summary(command, outcome, fields))


def _summary(command: str, outcome: "Outcome", fields: dict[str, Any]) -> str:
    verdicts = {
        True: "The weights improved on their start.",
        False: "The weights did not improve on their start, at 95% confidence.",
        None: "The weights are untested.",
    }
    verdict = verdicts[outcome.improved] + " They are worse than it." * outcome.worse
    if "SearchGames" in outcome.weights.provenance:
        verdict = verdict.replace("The weights", "The search's parameters")
    counting = ", counting each once for each pass" if command == "fit" else ""
    lines = [f"Learned from {outcome.games:,} games in {outcome.seconds:.0f} s{counting}."]
    lines += [*map(str, outcome.matches), verdict, *filter(None, [fields["advice"]])]
    if outcome.spared:
        lines.append(
            f"{outcome.spared} already exists and was not replaced: "
            "that takes weights that beat both their start and those in it."
        )
    return "\n".join([*lines, f"Weights: {fields['out']}", f"Curves:  {fields['report']}"])


def _advice(command: str, outcome: "Outcome") -> str:
    remedy = "Give a lower --learning-rate or more --games, or --freeze the weights that are good."
    return outcome.advice or (remedy if command == "train" and outcome.worse else "")


def _report_command(outcome: "Outcome", folder: str) -> str:
    weights, words = outcome.weights, ["wyb", "report", folder]
    if weights.game.guarded:  # a report loads no code that it is not given
        words += ["--game", weights.game.source.label]
    words += ["--features", weights.features] if weights.inputs.added else []
    return shlex.join(words)
