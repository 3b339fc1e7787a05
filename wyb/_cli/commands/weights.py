from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wyb._base.errors import WeightsError
from wyb._base.tables import columns
from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._eval.weights import Weights

commands = typer.Typer()
_group = typer.Typer(no_args_is_help=True, help="Read, compare and convert weights.")
commands.add_typer(_group, name="weights")

_HELP = "A shipped name or a weights file."
Agent = Annotated[str, typer.Argument(metavar="AGENT", help=_HELP)]


def _load(*specs: str, game: o.GameFlags, features: str | None = None) -> list["Weights"]:
    """Unless options are asked for, a file's own stand."""
    from wyb._eval.inputs import refuse_unused_features
    from wyb._play.agent_spec import weights_of

    rules = game.load() if game.options else game.game
    loaded = [weights_of(spec, rules, features) for spec in specs]
    refuse_unused_features(features, [each.inputs for each in loaded])
    return loaded


@_group.command()
def show(
    agent: Agent,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    as_json: o.Json = False,
) -> None:
    """Print each named weight."""
    (weights,) = _load(agent, game=game, features=features)
    in_use = weights.model.tables_in_use().items()
    tables = {name: {"size": size, "nonzero": used} for name, (used, size) in in_use}
    fields = {
        "name": weights.name,
        "game": weights.game.name,
        "options": dict(weights.game.options),
        "features": weights.features,
        "scale": weights.scale,
        "provenance": dict(weights.provenance),
        "weights": weights.values,
        "tables": tables,
        "tuning": dict(weights.tuning),
    }
    lines = [f"{weights.name}: {weights.features} features for {weights.game.name}"]
    lines += [f"  {key}: {text}" for key, text in weights.provenance.items()]
    rows: list[tuple[str, ...]] = [(name, f"{value:.6g}") for name, value in weights.values.items()]
    rows += [
        (name, f"{each['nonzero']:,} of {each['size']:,} set") for name, each in tables.items()
    ]
    rows += [(f"search: {name}", f"{value:.6g}") for name, value in weights.tuning.items()]
    o.print_result(as_json, fields, "\n".join([*lines, "", columns(rows)]))


@_group.command()
def diff(
    first: Annotated[str, typer.Argument(metavar="A", help=_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The weights to compare with A.")],
    game: o.GameFlags,
    features: o.UserFeatures = None,
    as_json: o.Json = False,
) -> None:
    """Print the weights that differ, the largest change first."""
    from wyb._eval.comparison import compare

    before, after = _load(first, second, game=game, features=features)
    changes, tables = compare(before, after)
    rows = [
        (name, *("-" if value is None else f"{value:.6g}" for value in change))
        for name, change in changes.items()
    ]
    rows += [(name, "", "", f"{count:,} entries") for name, count in tables.items()]
    text = columns([("weight", first, second, "change"), *rows]) if rows else "No differences."
    fields = {"weights": {name: each._asdict() for name, each in changes.items()}, "tables": tables}
    o.print_result(as_json, fields, text)


@_group.command()
def convert(
    agent: Agent,
    classic_files: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    as_json: o.Json = False,
) -> None:
    """Write weights for the 2018 program.

    They must be for the classic features, and go into white_weights.xml and black_weights.xml.
    """
    from wyb._base.outputs import WEIGHTS, check_output, write_outputs
    from wyb._eval.xml_writer import to_classic_xml
    from wyb._play.agent_spec import files_in

    (weights,) = _load(agent, game=o.GameFlags("wyb"))
    if weights.features != "classic":
        raise WeightsError(
            f"the 2018 program has only the classic features, and {agent} uses "
            f"{weights.features}; train with --features classic or --init classic"
        )
    if weights.model.network:
        raise WeightsError(f"the 2018 program cannot run a network, and {agent} has one")
    paths = [classic_files / f"{side}_weights.xml" for side in weights.game.sides]
    for path in paths:
        check_output(path, WEIGHTS, files_in(agent))
    texts = (to_classic_xml(weights.name, weights.model.vector(side).tolist()) for side in (0, 1))
    write_outputs(dict(zip(paths, texts, strict=True)))
    o.print_result(as_json, {"files": list(map(str, paths))}, f"Wrote {paths[0]} and {paths[1]}")
