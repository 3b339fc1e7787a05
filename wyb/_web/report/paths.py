"""Reports are passed around, so they hold no absolute path, which would name its user."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from wyb._base.command_line import resuming

_Stored = TypeVar("_Stored", bound=BaseModel)
# A path up to its last slash. It may hold spaces, but no other path and no agent's setting.
_FOLDER = re.compile(r"""(?<![^\s=+:('"])/(?![/\s])(?:(?:(?! /|,\s*[\w-]+=|\.py\+)[^"\n])*/)?""")


class Paths:
    """Makes them relative. A folder with only the root in common becomes ELSEWHERE, numbered."""

    def __init__(self) -> None:
        self._elsewhere: dict[str, str] = {}

    def folder(self, path: str, start: str) -> str:
        if not (os.path.isabs(path) and os.path.isabs(start)):  # noqa: PTH117
            return path
        if os.path.commonpath([path, start]).strip("/"):
            relative = os.path.relpath(path, start)
            return relative if relative.split("/")[0] in (".", "..") else f"./{relative}"
        name = f"ELSEWHERE{len(self._elsewhere) + 1}"
        return self._elsewhere.setdefault(os.path.normpath(path), name)

    def text(self, text: str, start: str) -> str:
        return _FOLDER.sub(lambda found: f"{self.folder(found[0], start)}/", text)

    def command(self, line: str | None, directory: str, resume: Path | None = None) -> str:
        """A stored one, made to work from here. With `resume`, it continues the run there."""
        is_elsewhere = False
        with suppress(OSError, ValueError):  # the folder may have come from another computer
            is_elsewhere = not Path(directory).samefile(".")
        if line and resume:
            is_absolute = is_elsewhere or resume.is_absolute()
            run_dir = self.folder(str(resume.resolve()), directory) if is_absolute else resume
            line = resuming(line, run_dir)
        if line and is_elsewhere:
            return f"cd {shlex.quote(self.folder(directory, str(Path.cwd())))} && {line}"
        return line or ""

    def stored(self, content: _Stored, start: str) -> _Stored:
        """With every path as seen from `start`. Its own `directory` stays, and is never shown."""

        def shown(value: Any, key: object = None) -> Any:
            if isinstance(value, dict):
                return {shown(name): shown(each, name) for name, each in value.items()}
            if isinstance(value, list | tuple):
                return type(value)(map(shown, value))
            if not isinstance(value, str) or key == "directory":
                return value
            with suppress(ValueError):
                if key in ("command", "resume"):
                    return shlex.join(shown(shlex.split(value)))
            return self.text(value, start)

        return content.model_validate(shown(content.model_dump(exclude_unset=True)))
