"""A book in the making, saved beside its destination so that no search is ever done twice."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from wyb._arena.identity import code_of, edits
from wyb._arena.recorder import describe
from wyb._base.errors import SettingError
from wyb._base.files import PathLike, write_atomically
from wyb._base.interrupts import uninterrupted
from wyb._base.outputs import BOOK, check_output, keep, write_output
from wyb._eval.defaults import Defaults, defaults, stored_defaults
from wyb._play.agent import SearchAgent
from wyb._play.book import Line, encode_book, read_lines, stored_book
from wyb._rules.game import Game

_SAVING_SHARE = 0.02  # of the time
_log = logging.getLogger("wyb")


def defaults_of_draft(out: PathLike, game: Game, resume: bool) -> Defaults:
    for path in [f"{out}.partial", out] if resume else []:
        with suppress(SettingError):
            return stored_defaults(stored_book(path, game).get("defaults"))
    return defaults()


class BookDraft:
    """A choice depends only on the agent, the seed and the line, so equal settings may reuse it."""

    def __init__(
        self, out: PathLike, agent: SearchAgent, seed: int, command: str, begun_with: Defaults
    ) -> None:
        self._out, self._path = Path(out), Path(f"{out}.partial")
        self._game, self._command = agent.game, command
        self._settings = describe(agent) | {"seed": seed}
        del self._settings["name"]
        self._code = code_of(agent.game, [agent])
        self._defaults = begun_with.number
        self.choices: dict[Line, int] = {}
        self._in_the_way, self._saved, self._next_save = False, 0, 0.0
        check_output(self._path, BOOK)

    def take_up(self, resume: bool) -> None:
        """A draft with these settings is always taken up. With `resume`, so is a finished book."""
        path = self._out if resume and not self._path.exists() else self._path
        if not path.exists():
            return
        try:
            self._check_settings(path)
            self.choices = {line[:-1]: line[-1] for line in read_lines(path, self._game)}
        except SettingError:
            if resume:
                raise
            self._in_the_way = True
            _log.info("%s has other settings or defaults, so this book starts afresh", path)
            return
        self._saved = len(self.choices)
        _log.info("Going on from the %s positions in %s", f"{self._saved:,}", path)

    def _check_settings(self, path: Path) -> None:
        stored = stored_book(path, self._game)
        before = stored.get("settings")
        if not isinstance(before, dict):
            changes = ["it does not say how it was searched"]
        else:
            changes = [
                f"{name} was {before.get(name)} and is now {value}"
                for name, value in self._settings.items()
                if before.get(name) != value
            ] or edits(stored.get("code", {}), self._code)
        if changes:
            raise SettingError(
                f"cannot resume {path}: {'; '.join(changes)}. "
                "Repeat the first run's settings, or leave out --resume"
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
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
            "defaults": self._defaults,
            "settings": self._settings,
            "code": self._code,
        }
        return encode_book(self._game, lines, **notes)
