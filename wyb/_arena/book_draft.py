"""A book in the making, saved beside its destination so that no search is ever done twice."""

import logging
import time
from pathlib import Path
from typing import Self

from wyb._arena.identity import code_of, describe, edits, engine_digest, refuse_changes
from wyb._base.errors import SettingError
from wyb._base.files import PathLike, write_atomically
from wyb._base.interrupts import uninterrupted
from wyb._base.outputs import BOOK, check_output, keep, write_output
from wyb._play.agent import SearchAgent
from wyb._play.book import Line, encode_book, read_lines, stored_book

_SAVING_SHARE = 0.02  # of the time
_log = logging.getLogger("wyb")


class BookDraft:
    """A choice depends only on the agent, the seed and the line, so equal settings may reuse it."""

    def __init__(self, out: PathLike, agent: SearchAgent, seed: int, command: str) -> None:
        self._out, self._path = Path(out), Path(f"{out}.partial")
        self._game, self._command = agent.game, command
        self._settings = describe(agent) | {"seed": seed}
        del self._settings["name"]
        self._code = code_of(agent.game, [agent])
        self.choices: dict[Line, int] = {}
        self._in_the_way, self._saved, self._next_save = False, 0, 0.0
        check_output(self._path, BOOK)

    def take_up(self, resume: bool) -> None:
        """A draft with these settings is always taken up. With `resume`, so is a finished book."""
        path = self._out if resume and not self._path.exists() else self._path
        if not path.exists():
            return
        try:
            self.choices = self._choices_in(path)
        except SettingError:
            if resume:
                raise
        if self.choices:
            self._saved = len(self.choices)
            _log.info("Going on from the %s positions in %s", f"{self._saved:,}", path)
        else:
            self._in_the_way = path == self._path
            _log.info("%s has other settings or another search, so this book starts afresh", path)

    def _choices_in(self, path: Path) -> dict[Line, int]:
        """None of another engine's, which this one might not have made."""
        stored = stored_book(path, self._game)
        if stored.get("engine") != engine_digest() or not isinstance(stored.get("settings"), dict):
            return {}
        edited = edits(stored.get("code"), self._code)
        refuse_changes(path, stored["settings"], self._settings, edited, "leave out --resume")
        return {line[:-1]: line[-1] for line in read_lines(path, self._game)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is None or not self.choices:
            return
        self._save()
        _log.warning(
            "Stopped after %s positions. They are in %s; add --resume to go on.",
            f"{len(self.choices):,}",
            self._path if self._path.exists() else self._out,
        )

    def add(self, line: Line) -> None:
        self.choices[line[:-1]] = line[-1]
        if (began := time.monotonic()) >= self._next_save:
            self._save()
            self._next_save = began + max(1.0, (time.monotonic() - began) / _SAVING_SHARE)

    def finish(self, lines: list[Line]) -> None:
        """Write the book. The draft stays only if it holds more."""
        write_output(self._out, self._encoded(lines))
        if len(lines) == len(self.choices) and not self._in_the_way:
            self._path.unlink(missing_ok=True)

    def _save(self) -> None:
        if len(self.choices) == self._saved:
            return
        with uninterrupted():
            if self._in_the_way:
                keep(self._path)
                self._in_the_way = False
            lines = [(*line, move) for line, move in self.choices.items()]
            write_atomically(self._path, self._encoded(lines))
            self._saved = len(lines)

    def _encoded(self, lines: list[Line]) -> bytes:
        notes = {
            "command": self._command,
            "engine": engine_digest(),
            "settings": self._settings,
            "code": self._code,
        }
        return encode_book(self._game, lines, **notes)
