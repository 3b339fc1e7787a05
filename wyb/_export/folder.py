"""Writing an export, without harm to anything that is already there."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from wyb._errors import SettingError
from wyb._export.checking import check_export
from wyb._export.contents import FORMAT, MANIFEST, export_files
from wyb._files import PathLike
from wyb._play.agent import Agent, SearchAgent
from wyb._protocols.session import Entry


def write_export(agent: Agent, entry: Entry, out: PathLike) -> Path:
    """An earlier export is updated, and any other files in it are kept. Returns the folder."""
    folder = Path(out).resolve()
    if not isinstance(agent, SearchAgent):
        raise SettingError(f"{agent.name} has no weights to export; name a weights file")
    if agent.game.spec.seeded_start:
        raise SettingError(
            f"{agent.game.name} starts from a random set-up, which the tournament's protocol "
            "cannot tell a player, so it cannot be exported"
        )
    try:
        _check_destination(folder, out)
        files = export_files(entry, agent)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Drafting first means that a full disk or a failed check leaves an earlier export whole.
        beside = folder if folder.exists() else folder.parent
        with tempfile.TemporaryDirectory(prefix=".wyb-", dir=beside) as draft:
            for name, data in files.items():
                Path(draft, name).write_bytes(data)
            check_export(Path(draft), agent.weights.inputs)
            folder.mkdir(exist_ok=True)
            for name in files:
                Path(draft, name).replace(folder / name)
        # Python trusts bytecode whose source has the same size and second of writing.
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    except OSError as cause:
        raise SettingError(
            f"cannot write {out}: {cause.strerror}; choose another path or make room"
        ) from None
    return folder


def _check_destination(folder: Path, out: PathLike) -> None:
    if folder.exists() and not (folder.is_dir() and _is_empty_or_export(folder)):
        raise SettingError(f"{out} exists and is not an earlier export; choose a new folder")
    if "." in folder.name or folder.name in sys.stdlib_module_names:
        cause = "has a dot in it" if "." in folder.name else "belongs to Python's own library"
        raise SettingError(
            f"the referee imports an agent by its folder's name, and {folder.name!r} {cause}; "
            "choose a name such as my_agent"
        )


def _is_empty_or_export(folder: Path) -> bool:
    try:
        return json.loads((folder / MANIFEST).read_bytes())["format"] == FORMAT
    except (OSError, ValueError, LookupError, TypeError):
        return not any(folder.iterdir())
