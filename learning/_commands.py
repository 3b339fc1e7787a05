"""`wyb train`, `evolve` and `fit`, which reach `wyb` through an entry point."""

import shlex
from contextlib import nullcontext
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from learning._options import COMMANDS, Options, flag_of
from wyb._cli.flag_groups import grouped
from wyb._cli.options import GameFlags, Json, print_result

if TYPE_CHECKING:
    from learning._run.run import Outcome

_NO_FLAG = ("game", "size", "progress")  # all commands share the first two

commands = typer.Typer()


def _flag(name: str, field: FieldInfo) -> Parameter:
    """It is None unless it is given, so that the learner, the game or a resumed run decides."""
    texts: dict[str, Any] = {"metavar": field.title, "help": field.description}
    if name == "records":
        argument = Annotated[list[str], typer.Argument(**texts)]
        return Parameter(name, Parameter.KEYWORD_ONLY, annotation=argument)
    if name in Options.model_fields and type(field.default) is int:
        texts["help"] += f" [default: {field.default}]"
    kinds = field.annotation, *get_args(field.annotation)
    kind: Any = next((each for each in (str, bool, int, float) if each in kinds), str)
    kind = list[str] if get_origin(field.annotation) is list else kind
    option = Annotated[kind | None, typer.Option(flag_of(name), **texts)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)


def _add(command: str) -> None:
    def run(game: GameFlags, as_json: bool, **flags: Any) -> None:
        given = {name: value for name, value in flags.items() if value not in (None, [])}
        if game.given or not (flags["resume"] or command == "fit"):
            given["game"] = game.load()
        _run(command, given, as_json)

    fields = COMMANDS[command].model_fields
    flags = [_flag(name, field) for name, field in fields.items() if name not in _NO_FLAG]
    flags.sort(key=lambda flag: flag.name in Options.model_fields)  # the command's own come first
    flags.append(Parameter("game", Parameter.KEYWORD_ONLY, annotation=GameFlags))
    flags.append(Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=Json))
    run.__signature__ = Signature(flags)  # type: ignore[attr-defined]
    commands.command(command, help=COMMANDS[command].__doc__)(grouped(run))


def _run(command: str, given: dict[str, Any], as_json: bool) -> None:
    from learning._run.folder import default_folder
    from learning._run.run import learn

    named = given.get("run_dir")
    with nullcontext(named) if named else default_folder(command, "resume" in given) as path:
        outcome = learn(command, given | {"run_dir": str(path), "progress": True})
    remedy = "Give a lower --learning-rate or more --games, or --freeze the weights that are good."
    fields = {
        "out": str(outcome.saved),
        "run_dir": str(path),
        "games": outcome.games,
        "seconds": outcome.seconds,
        "improved": outcome.improved,
        "worse": outcome.worse if outcome.matches else None,
        "not_replaced": outcome.spared and str(outcome.spared),
        "advice": outcome.advice or (remedy if command == "train" and outcome.worse else None),
        "report": _report_command(outcome, str(path)),
        "matches": [match.to_dict() for match in outcome.matches],
    }
    print_result(as_json, fields, _summary(command, outcome, fields))


def _summary(command: str, outcome: "Outcome", fields: dict[str, Any]) -> str:
    verdicts = {
        True: "improved on their start.",
        False: "did not improve on their start, at 95% confidence.",
        None: "are untested.",
    }
    verdict = f"{outcome.subject} {verdicts[outcome.improved]}"
    verdict += " They are worse than it." * outcome.worse
    counting = ", counting each once for each pass" if command == "fit" else ""
    lines = [f"Learned from {outcome.games:,} games in {outcome.seconds:.0f} s{counting}."]
    lines += [*map(str, outcome.matches), verdict, *filter(None, [fields["advice"]])]
    if outcome.spared:
        lines.append(
            f"{outcome.spared} already exists and was not replaced: "
            "that takes weights that beat both their start and those in it."
        )
    return "\n".join([*lines, f"Weights: {fields['out']}", f"Curves:  {fields['report']}"])


def _report_command(outcome: "Outcome", folder: str) -> str:
    weights, words = outcome.weights, ["wyb", "report", folder]
    if weights.game.guarded:  # a report loads no code that it is not given
        words += ["--game", weights.game.source.label]
    words += ["--features", weights.features] if weights.inputs.added else []
    return shlex.join(words)


for _command in COMMANDS:
    _add(_command)
