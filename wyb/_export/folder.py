"""Writing an export's folder, without harm to anything that is already there."""

import ast
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wyb._base.errors import SettingError
from wyb._base.files import DRAFT_PREFIX, PathLike, new_draft, write_new, writing
from wyb._base.interrupts import uninterrupted
from wyb._base.outputs import claim_backup, refuse_inputs, say_kept, would_lose
from wyb._export.contents import FORMAT, MANIFEST

_INIT, PROGRAM = "__init__.py", "program.py"
_TEMPLATE = "from .program import Agent"
# Those of every release.
_OUR_MODULES = {
    *("budget", "conventions", "game", "kernel", "learned", "parameters", "player", "primitives"),
    *("protocol", "pruning", "reference", "reference_adaptive", "reference_negamax"),
    *("reference_tables", "session", "shortcuts", "tables", "tuning", "variants", "weights"),
    "weights_file",
}


def write_folder(
    out: PathLike,
    files: dict[str, bytes],
    check: Callable[[Path], None],
    inputs: Sequence[str],
    is_agent: bool,
) -> None:
    """An earlier export or the course's template is updated, and its other files are kept."""
    folder = check_destination(out, is_agent)
    with writing(out):
        if is_agent and is_template(folder):
            files[PROGRAM], files[_INIT] = files[_INIT], (folder / _INIT).read_bytes()
        # An export's own weights may be exported again: the manual invites replacing them.
        for name in files.keys() - {"weights.xml"}:
            refuse_inputs(Path(out, name), inputs)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Drafting first means that a full disk or a failed check leaves an earlier export whole.
        beside = folder if folder.exists() else folder.parent
        with new_draft(beside) as scratch:
            (draft := scratch / "draft").mkdir(parents=True)
            for name, data in files.items():
                write_new(draft / name, data)
            check(draft)
            shutil.rmtree(draft / "__pycache__", ignore_errors=True)
            with uninterrupted():
                if folder.exists():
                    _update(folder, draft, list(files), out)
                else:
                    draft.replace(folder)


def is_template(folder: Path) -> bool:
    """Whether it is laid out as the course hands it out, with the Agent in program.py."""
    with suppress(OSError, SyntaxError, ValueError):
        body = ast.parse((folder / _INIT).read_bytes()).body
        return [ast.unparse(each) for each in body if type(each) is not ast.Expr] == [_TEMPLATE]
    return False


def _update(folder: Path, draft: Path, names: list[str], out: PathLike) -> None:
    """File by file, since the folder may hold the user's own, or be where a shell stands."""
    stale = [name for name in _former_files(folder) if name not in names]
    if stale or any(would_lose(folder / name, draft / name) for name in names):
        # Outside the folder if possible, since that is handed in.
        place = folder if os.access(folder.parent, os.W_OK) else folder / folder.name
        backup = claim_backup(place, Path.mkdir)
        for name in [*names, *stale]:
            with suppress(FileNotFoundError):
                shutil.copy2(folder / name, backup)
        say_kept(out, backup)
    # Until this is back there is no Player, so not even a kill leaves a blend that plays.
    entrance = PROGRAM if PROGRAM in names else _INIT
    for name in [entrance, *stale]:
        (folder / name).unlink(missing_ok=True)
    # Python trusts bytecode whose source has the same size and second of writing.
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    for name in sorted(names, key=lambda name: (name == entrance, name != MANIFEST)):
        (draft / name).replace(folder / name)


def check_destination(out: PathLike, is_agent: bool) -> Path:
    folder = Path(out).resolve()
    with writing(out):
        is_taken = folder.exists() and not (folder.is_dir() and _is_empty_or_export(folder))
    if is_taken and not (is_agent and is_template(folder)):
        raise SettingError(f"{out} exists and is not an earlier export; choose a new folder")
    check_module_name(folder.name)
    return folder


def check_module_name(name: str) -> None:
    if "." in name or name in sys.stdlib_module_names:
        cause = "has a dot in it" if "." in name else "belongs to Python's own library"
        raise SettingError(
            f"the referee imports an agent by its name, and {name!r} {cause}; "
            "choose a name such as my_agent"
        )


def _former_files(folder: Path) -> list[str]:
    """What an earlier export wrote here. A module of the same name that it never used is not."""
    found = [PROGRAM] * is_template(folder)
    if not _manifest(folder):
        return found
    # 1.0 wrote both of its searches, and imported one.
    found = [*(found or [_INIT]), "reference_adaptive.py", "reference_negamax.py"]
    for name in found:  # which grows
        with suppress(OSError):
            text = (folder / name).read_text(errors="replace")
            used = re.findall(r"(?m)^from \.(?: import )?(\w+)", text)
            found += sorted({f"{each}.py" for each in _OUR_MODULES & {*used}} - {*found})
    found += [MANIFEST] + ["weights.xml"] * ("weights" in _manifest(folder))
    return [name for name in found if (folder / name).is_file()]


def _manifest(folder: Path) -> dict[str, Any]:
    """Empty, unless the folder is an export."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (about := json.loads((folder / MANIFEST).read_bytes()))["format"] == FORMAT:
            return about
    return {}


def _is_empty_or_export(folder: Path) -> bool:
    drafts = (each.name.startswith(DRAFT_PREFIX) for each in folder.iterdir())
    return bool(_manifest(folder)) or all(drafts)
