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
from wyb._export.clock import Upkeep
from wyb._export.contents import CONTEST_LIMIT, package_files, single_file
from wyb._export.fitting import Written, characters, fitted
from wyb._export.folder import (
    PROGRAM,
    check_destination,
    check_module_name,
    is_template,
    write_folder,
)
from wyb._export.readable import evaluation_module
from wyb._export.simplifier import UNROLLING
from wyb._play.agent import SearchAgent
from wyb._protocols.session import Entry


def write_package(
    agent: SearchAgent, entry: Entry, out: PathLike, protocol: str, inputs: Sequence[str]
) -> Written:
    """`inputs` are files that it must not replace."""
    check_destination(out, is_agent=protocol == "agent")
    upkeep = Upkeep(entry, agent.game, protocol)

    def check(draft: Path) -> None:
        began = process_time()
        with imported(draft) as package:
            upkeep.check(began)
            check_entrant(package, agent.weights.model)

    files, need = package_files(upkeep.entry, agent, protocol)
    write_folder(out, files, check, inputs, is_agent=protocol == "agent")
    return Written("", agent.weights, need.notes, need.version)


def write_single_file(
    agent: SearchAgent,
    entry: Entry,
    out: PathLike,
    protocol: str,
    inputs: Sequence[str],
    limit: int | None,
) -> Written:
    folder, weights = Path(out).parent, agent.weights
    fills_template = protocol == "agent" and Path(out).name == PROGRAM and is_template(folder)
    if not fills_template:
        _check_file(out, inputs)
    upkeep = Upkeep(entry, agent.game, protocol)
    text, need = single_file(upkeep.entry, agent, protocol, limit=limit or CONTEST_LIMIT)

    def shortest(weights: Weights) -> str:
        rounded = replace(agent, weights=weights)
        return single_file(upkeep.entry, rounded, protocol, UNROLLING[-1:])[0]

    if limit and characters(text) > limit:
        weights, text = fitted(weights, shortest, limit)
    began, module = process_time(), executed(text)
    upkeep.check(began)
    check_entrant(module, weights.model)
    if fills_template:  # it may hold an earlier package
        write_folder(folder, {"__init__.py": text.encode()}, lambda _: None, inputs, is_agent=True)
    else:
        write_output(out, text.encode())
    return Written(text, weights, need.notes, need.version)


def write_evaluation(weights: Weights, out: PathLike, inputs: Sequence[str]) -> Written:
    _check_file(out, inputs)
    text, need = evaluation_module(weights)
    check_evaluation(executed(text), weights.model)
    write_output(out, text.encode())
    return Written(text, weights, need.notes, need.version)


def _check_file(out: PathLike, inputs: Sequence[str]) -> None:
    if not is_python(out):
        raise SettingError(f"this export is one module, so --out must end in .py, and not be {out}")
    check_module_name(Path(out).stem)
    if exists(namesake := Path(out).with_suffix("") / "__init__.py"):
        raise SettingError(
            f"a referee would import the package {namesake.parent} in place of {out}; "
            "choose another name"
        )
    check_output(out, EXPORTED_MODULE, inputs)
