"""Writing a record as a run goes, and taking it up again after an interruption."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from wyb._arena.identity import edits, refuse_changes
from wyb._arena.opening_choice import LARGE_BOOK
from wyb._arena.records import (
    MAX_LINE_BYTES,
    Pairing,
    RecordedPair,
    entry_in,
    line_of,
    read_record,
    stored_pair,
)
from wyb._base.errors import SettingError
from wyb._base.files import PathLike, check_writable, claim
from wyb._play.played_game import Pair
from wyb._rules.game import Game

START_ANEW = "Start a new record; `wyb fit` and `wyb serve` still read this one"
_log = logging.getLogger("wyb")


class Recorder:
    """Holds a record for one run. Each pair is one write, so a crash tears only the last line."""

    def __init__(self, path: PathLike, game: Game, header: dict[str, Any], resume: bool) -> None:
        self.path, self._game, self._header, self._resume = path, game, header, resume
        self._checked: Mapping[str, Any] | None = None
        check_writable(path)
        if Path(path).exists():
            self._holds_a_run()  # so that a refusal comes before any compiling

    def __enter__(self) -> Self:
        with self._writing():
            self._file = Path(self.path).open("a+b", buffering=0)
        try:
            self._take_over()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    @property
    def is_of_another_engine(self) -> bool:
        return self._checked is not None and self._checked.get("engine") != self._header["engine"]

    def earlier_pairs(self) -> Iterator[RecordedPair]:
        """What is already there. Read it all before adding: that also mends a torn last line."""
        yield from read_record(self.path, self._game).pairs()
        with self._writing():
            self._file.seek(max(0, self._file.seek(0, os.SEEK_END) - MAX_LINE_BYTES))
            last = self._file.read().splitlines(keepends=True)[-1]
            if last.endswith((b"\n", b"\r")):
                return
            if entry_in(last):
                self._write(b"\n")
            else:
                self._file.truncate(self._file.tell() - len(last))

    def add(self, pairing: Pairing, pair: Pair) -> None:
        self._write(line_of(stored_pair(pairing, pair)))

    def _take_over(self) -> None:
        if not claim(self._file):
            raise SettingError(
                f"another run is writing {self.path}; wait for it, or name another file"
            )
        if not self._holds_a_run():
            if self._resume:
                _log.info("%s holds no games yet, so this run starts from the first", self.path)
            with self._writing():
                self._file.truncate(0)
            self._write(line_of(self._header))

    def _holds_a_run(self) -> bool:
        """False for a new file, or one cut short within this header. Refuses another run's."""
        header = line_of(self._header)
        with self._writing(), Path(self.path).open("rb") as file:
            if header.startswith(file.read(len(header) + 1)):
                return False
        if not self._resume:
            raise SettingError(
                f"{self.path} already exists; add --resume to continue it, or name another"
            )
        if (recorded := read_record(self.path, self._game).header) != self._checked:
            self._check_settings(recorded)
            self._checked = recorded
        return True

    def _check_settings(self, recorded: Mapping[str, Any]) -> None:
        before, now = _by_name(recorded), _by_name(json.loads(line_of(self._header)))
        if now.get("openings") == LARGE_BOOK and "openings" in before:
            before["openings"] = LARGE_BOOK  # a line may have been mended
        if recorded.get("engine") != self._header["engine"]:  # its games will show how it searched
            for name in [x for x in before | now if x.endswith(("'s search", "'s tuning"))]:
                before[name] = now[name] = None
        for was, agent in zip(recorded["agents"], self._header["agents"], strict=False):
            name = agent["name"].partition(",")[0]
            is_shipped = was["name"] == agent["name"] and name in self._game.named_weights
            if is_shipped and was.get("weights") != agent.get("weights"):
                raise SettingError(
                    f"cannot resume {self.path}: {name} has had new weights since, so it "
                    f"is another player. {START_ANEW}"
                )
        edited = edits(recorded.get("code"), self._header["code"])
        refuse_changes(self.path, before, now, edited, "start a new record")

    def _write(self, data: bytes) -> None:
        with self._writing():
            while data:
                data = data[self._file.write(data) :]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as cause:
            raise SettingError(
                f"cannot write {self.path}: {cause.strerror}; mend that, then add --resume"
            ) from None


def _by_name(header: Mapping[str, Any]) -> dict[str, Any]:
    settings = header.get("settings")
    named = {**header["options"], **(settings if isinstance(settings, dict) else {})}
    named["the number of agents"] = len(header["agents"])
    for place, agent in enumerate(header["agents"], 1):
        named |= {f"agent {place}'s {name}": value for name, value in agent.items()}
        if "features" in agent:  # its files count by their content, whatever their paths
            named[f"agent {place}'s features"] = str(agent["features"]).partition("+")[0]
    return {name: value for name, value in named.items() if value is not None}
