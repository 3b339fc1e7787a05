"""A folder's stored commands, made to work from where its report is written."""

import shlex
from contextlib import suppress
from pathlib import Path

from wyb._base.command_line import resuming
from wyb._web.report.paths import Paths


def runnable(line: str | None, directory: str, paths: Paths, resume: Path | None = None) -> str:
    """With `resume`, it continues the run in that folder."""
    is_elsewhere = False
    with suppress(OSError, ValueError):  # the folder may have come from another computer
        is_elsewhere = not Path(directory).samefile(".")
    if line and resume:
        is_absolute = is_elsewhere or resume.is_absolute()
        line = resuming(
            line, paths.folder(str(resume.resolve()), directory) if is_absolute else resume
        )
    if line and is_elsewhere:
        return f"cd {shlex.quote(paths.folder(directory, str(Path.cwd())))} && {line}"
    return line or ""
