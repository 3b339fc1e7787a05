"""Writing an export, as a package or as one file."""

from collections.abc import Sequence
from pathlib import Path

from wyb._errors import SettingError
from wyb._eval.weights import Weights
from wyb._export.checking import check_entrant, check_evaluation, executed, imported
from wyb._export.contents import package_files, single_file
from wyb._export.folder import check_module_name, write_folder
from wyb._export.readable import evaluation_module
from wyb._files import PathLike, exists, is_python
from wyb._outputs import EXPORTED_MODULE, check_output, write_output
from wyb._play.agent import Agent, SearchAgent
from wyb._protocols.session import Entry


def write_package(
    agent: Agent, entry: Entry, out: PathLike, protocol: str = "player", inputs: Sequence[str] = ()
) -> Path:
    """`inputs` are files that it must not replace. Returns the folder."""
    entrant = _exportable(agent)

    def check(draft: Path) -> None:
        with imported(draft) as package:
            check_entrant(package, entrant.weights.model)

    needed = [*inputs, *_sources(entrant.weights)]
    return write_folder(out, lambda: package_files(entry, entrant, protocol), check, needed)


def write_single_file(
    agent: Agent, entry: Entry, out: PathLike, protocol: str, inputs: Sequence[str] = ()
) -> str:
    """Returns its text."""
    entrant = _exportable(agent)
    _check_file(out, entrant.weights, inputs)
    text = single_file(entry, entrant, protocol)
    check_entrant(executed(text), entrant.weights.model)
    return _written(out, text)


def write_evaluation(weights: Weights, out: PathLike, inputs: Sequence[str] = ()) -> str:
    _check_file(out, weights, inputs)
    text = evaluation_module(weights)
    check_evaluation(executed(text), weights.model)
    return _written(out, text)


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
