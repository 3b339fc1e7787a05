"""Writing an export, as a package or as one file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import process_time

from wyb._base.errors import SettingError
from wyb._base.files import PathLike, exists, is_python
from wyb._base.outputs import EXPORTED_MODULE, check_output, write_output
from wyb._eval.weights import Weights
from wyb._export.checking import check_entrant, check_evaluation, executed, imported
from wyb._export.clock import check_clock, measure_upkeep, with_upkeep
from wyb._export.contents import CONTEST_LIMIT, package_files, single_file
from wyb._export.fitting import characters, fitted
from wyb._export.folder import (
    PROGRAM,
    check_destination,
    check_module_name,
    is_template,
    write_folder,
)
from wyb._export.readable import evaluation_module
from wyb._export.simplifier import UNROLLING
from wyb._export.standard import Need
from wyb._play.agent import Agent, SearchAgent
from wyb._protocols.session import Entry


def write_package(
    agent: Agent, entry: Entry, out: PathLike, protocol: str = "player", inputs: Sequence[str] = ()
) -> tuple[Path, Need]:
    """`inputs` are files that it must not replace. Returns the folder, and the Python it needs."""
    entrant = _exportable(agent)
    check_destination(out, is_agent=protocol == "agent")
    upkeep = measure_upkeep(entry, entrant.game, protocol)
    entry = with_upkeep(entry, upkeep)

    def check(draft: Path) -> None:
        began = process_time()
        with imported(draft) as package:
            check_clock(entry, upkeep, (process_time() - began) * (protocol == "agent"))
            check_entrant(package, entrant.weights.model)

    needed = [*inputs, *_sources(entrant.weights)]
    files, need = package_files(entry, entrant, protocol)
    return write_folder(out, files, check, needed, is_agent=protocol == "agent"), need


def write_single_file(
    agent: Agent,
    entry: Entry,
    out: PathLike,
    protocol: str,
    inputs: Sequence[str] = (),
    limit: int | None = None,
) -> tuple[str, Need, Weights]:
    """Returns its text, the Python it needs, and its weights, which a `limit` may have rounded."""
    entrant = _exportable(agent)
    folder = Path(out).parent
    fills_template = protocol == "agent" and Path(out).name == PROGRAM and is_template(folder)
    if not fills_template:
        _check_file(out, entrant.weights, inputs)
    upkeep = measure_upkeep(entry, entrant.game, protocol)
    timed, weights = with_upkeep(entry, upkeep), entrant.weights
    text, need = single_file(timed, entrant, protocol, limit=limit or CONTEST_LIMIT)

    def shortest(weights: Weights) -> str:
        return single_file(timed, replace(entrant, weights=weights), protocol, UNROLLING[-1:])[0]

    if limit and characters(text) > limit:
        weights, text = fitted(weights, shortest, limit)
    began = process_time()
    module = executed(text)
    check_clock(entry, upkeep, (process_time() - began) * (protocol == "agent"))
    check_entrant(module, weights.model)
    if fills_template:  # it may hold an earlier package
        needed = [*inputs, *_sources(entrant.weights)]
        write_folder(folder, {"__init__.py": text.encode()}, lambda _: None, needed, is_agent=True)
        return text, need, weights
    return _written(out, text), need, weights


def write_evaluation(
    weights: Weights, out: PathLike, inputs: Sequence[str] = ()
) -> tuple[str, Need]:
    _check_file(out, weights, inputs)
    text, need = evaluation_module(weights)
    check_evaluation(executed(text), weights.model)
    return _written(out, text), need


def _exportable(agent: Agent) -> SearchAgent:
    if not isinstance(agent, SearchAgent):
        raise SettingError(f"{agent.name} has no weights to export; name a weights file")
    if agent.game.spec.seeded_start:
        raise SettingError(
            f"{agent.game.name} starts from a random set-up, which the tournament's protocol "
            "cannot tell a player, so it cannot be exported"
        )
    return agent


def _sources(weights: Weights) -> list[str]:
    return [weights.game.source.label, *(each.file.path for each in weights.inputs.added)]


def _check_file(out: PathLike, weights: Weights, inputs: Sequence[str]) -> None:
    if not is_python(out):
        raise SettingError(f"this export is one module, so --out must end in .py, and not be {out}")
    check_module_name(Path(out).stem)
    if exists(namesake := Path(out).with_suffix("") / "__init__.py"):
        raise SettingError(
            f"a referee would import the package {namesake.parent} in place of {out}; "
            "choose another name"
        )
    check_output(out, EXPORTED_MODULE, [*inputs, *_sources(weights)])


def _written(out: PathLike, text: str) -> str:
    write_output(out, text.encode())
    return text
