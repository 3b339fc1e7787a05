"""Writing results where the user says, without the loss of anything that was there.

`check_output` comes before the work, and `write_output` after it. The second refuses nothing, since
the work would then be lost, but keeps whatever it replaces. docs/reference.md has the rules.
"""

import filecmp
import itertools
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wyb._base.errors import SettingError
from wyb._base.files import PathLike, check_writable, drafted, writing
from wyb._base.interrupts import uninterrupted

_HEAD = 65_536  # characters


class Kind(NamedTuple):
    name: str
    mark: str  # a pattern that the beginning of every such file matches

    def holds(self, path: PathLike) -> bool:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            return re.match(self.mark, file.read(_HEAD).strip(), re.DOTALL) is not None


class _XmlKind(Kind):
    """Its mark is the root's tag. XML may be in any encoding."""

    def holds(self, path: PathLike) -> bool:
        from lxml import etree

        with suppress(etree.XMLSyntaxError), Path(path).open("rb") as file:
            _, root = next(etree.iterparse(file, ["start"], resolve_entities=False))
            return root.tag == self.mark
        return False


WEIGHTS = _XmlKind("a weights file", "EvaluationWeights")
BOOK = Kind("an opening book", r'\{.*"format"\s*:\s*"wyb-book"')
REPORT = Kind("a report", r"<.* wyb report</title>")
EXPORTED_MODULE = Kind("an earlier export", r'"""[\w ]+, made by `wyb export`')
LOG = Kind("a log of what agents have printed", r"=== .* ===")
STANDINGS = Kind("a tournament's standings", r'\{.*"format"\s*:\s*"wyb-tournament"')


def check_output(path: PathLike, kind: Kind, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path that cannot be written, that is one of `inputs`, or that holds another kind."""
    check_writable(path)
    refuse_inputs(path, inputs)
    with writing(path):
        if Path(path).exists() and Path(path).stat().st_size and not kind.holds(path):
            raise SettingError(
                f"cannot write {path}: it exists, and is not {kind.name}; choose another path"
            )


def refuse_inputs(path: PathLike, inputs: Iterable[PathLike]) -> None:
    if any(same_file(path, each) for each in inputs):
        raise SettingError(
            f"cannot write {path}: this command needs that file itself; choose another path"
        )


def same_file(first: PathLike, second: PathLike) -> bool:
    """Under any names, and whether or not it exists yet."""
    with suppress(OSError):
        return Path(first).samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)


def write_output(path: PathLike, data: bytes) -> None:
    write_outputs({path: data})


def write_outputs(files: Mapping[PathLike, bytes]) -> None:
    """No file changes until all are on the disk, and all that they replace is kept."""
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(drafted(path, data)) for path, data in files.items()}
        stack.enter_context(uninterrupted())
        for path, (draft, target) in drafts.items():
            if would_lose(target, draft):
                keep(path)
        for path, (draft, target) in drafts.items():
            with writing(path):
                draft.replace(target)


def would_lose(old: Path, new: Path) -> bool:
    return old.is_file() and old.stat().st_size > 0 and not filecmp.cmp(old, new, shallow=False)


def keep(path: PathLike) -> None:
    """Copy a file to a name that no later write will take."""
    with drafted(path, b"") as (draft, target):
        shutil.copy2(target, draft)
        draft.replace(backup := claim_backup(target, partial(Path.touch, exist_ok=False)))
    say_kept(path, backup)


def claim_backup(original: Path, create: Callable[[Path], None]) -> Path:
    """The next of `NAME.~1~`, `NAME.~2~`..., as `cp --backup=numbered` names them.

    `create` must raise FileExistsError if another process has just taken the name.
    """
    numbered = re.compile(re.escape(original.name) + r"\.~(\d+)~")
    taken = (numbered.fullmatch(each.name) for each in original.parent.iterdir())
    numbers = itertools.count(1 + max((int(found[1]) for found in taken if found), default=0))
    while True:
        with suppress(FileExistsError):
            create(backup := original.with_name(f"{original.name}.~{next(numbers)}~"))
            return backup


def say_kept(path: PathLike, backup: Path) -> None:
    shown = backup.relative_to(Path.cwd()) if backup.is_relative_to(Path.cwd()) else backup
    logging.getLogger("wyb").warning("The earlier %s is kept as %s", path, shown)
