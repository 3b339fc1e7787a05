"""What makes a run the same run, so that `--resume` can notice a change."""

import codecs
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from learning._gradient.labels import is_labelled, read_labels
from learning._options import Options, flag_of
from learning._run.folder import RunFolder
from wyb import SettingError
from wyb._engine import (
    AUTO,
    Agent,
    Game,
    OpeningsFile,
    Weights,
    code_of,
    describe,
    digest_of,
    edits,
    first_fault,
    read_features,
    read_games,
    run_folder,
    unreadable,
)

_FILE_DIGEST = re.compile(r"\([0-9a-f]{16}\)")
_BLANK = b" \t\r\n" + codecs.BOM_UTF8


def sources_of(
    start: Weights, opponents: Sequence[Agent], records: Sequence[Any], book: OpeningsFile | None
) -> dict[str, str]:
    """An opponent's weights, book, settings and source all count, as in a match's record."""
    game, added = start.game, (feature.file for feature in start.inputs.added)
    edited = f" ({game.source.digest})" if game.source.digest else ""
    files = dict.fromkeys(f"{Path(each.path).name} ({digest_of(each.source)})" for each in added)
    agents = (f"{each.name} ({digest_of(repr(describe(each)).encode())})" for each in opponents)
    return {
        "game": " ".join([game.name + edited, *(f"{k}={v}" for k, v in game.options.items())]),
        "features": "+".join([start.inputs.name, *files]),
        "init": f"weights {digest_of(start.model.numbers)[:12]}",
        "opponent": ", ".join(agents),
        "records": ", ".join(_describe_record(each, game) for each in records),
        "openings": _describe_file(Path(book.path)) if book else "",
    }


def code_in(start: Weights, opponents: Sequence[Agent]) -> dict[str, dict[str, str]]:
    code, features = code_of(start.game, opponents, "opponent"), dict(start.inputs.code())
    return code | {"the features": features} if features else code


def _describe_record(source: Any, game: Game) -> str:
    if isinstance(source, list):
        digest = digest_of(b"".join(each.tobytes() for each in read_labels(source, game)))
        return f"{len(source):,} positions ({digest[:12]})"
    if not is_labelled(source):
        read_games(source, game)  # refuses another kind of file before reading it all
    return _describe_file(Path(source))


def _describe_file(path: Path) -> str:
    """White space is left out, so that saving a file again with other line ends is no change."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block.translate(None, _BLANK))
    except OSError as cause:
        raise SettingError(unreadable(path, cause)) from None
    return f"{path.name} ({digest.hexdigest()[:12]})"


@dataclass(frozen=True)
class Begun:
    """The run that a folder already holds."""

    folder: RunFolder
    run: run_folder.Run

    @classmethod
    def of(cls, folder: RunFolder | None, resume: bool) -> Self | None:
        run = folder.read_description() if folder else None
        if folder and not run:
            folder.check_vacant(resume)
        elif folder and not resume:
            raise SettingError(
                f"{folder.path} already holds a run; continue it with --resume, "
                "or choose another --run-dir"
            )
        return cls(folder, run) if folder and run else None

    def check_model(self, given: dict[str, Any]) -> None:
        """Before any weights are loaded, which would blame them for the change."""
        first, *others = self.run.features.split("+")
        named = f"{first}+{AUTO}" if others[:1] == [AUTO] else first
        asked = read_features(given.get("features"))[0]
        if asked and not (asked == AUTO and AUTO in named.split("+")):
            self.refuse_changes({"features": named}, {"features": asked})
        if self.run.settings.get("model") and "model" in given:
            self.refuse_changes(self.run.settings, {"model": given["model"]})

    def options(self, kind: type[Options]) -> Options:
        """Checked by themselves, so that a bad one is not blamed on the command line."""
        try:
            return kind.model_validate(self.run.settings)
        except ValidationError as error:
            raise self.folder.damaged(self.folder.description, first_fault(error)) from None

    def carry_on(self, now: run_folder.Run, stored: Options, start: Weights) -> None:
        """Refuse any change, and hand on what the run settled as it began."""
        run, sources = self.run, self._respelled(now, start.game)
        self.refuse_changes(stored.settings | sources, now.settings | now.sources)
        if changes := edits(run.code, now.code):
            raise self._refusal(f": {'; '.join(changes)}. Undo the edit")
        measured, inputs = run.calibration, start.inputs
        if (
            not measured
            or len(measured.spreads) != len(inputs.names)
            or max(measured.entry_spreads, default=-1) >= inputs.size
        ):
            raise self.folder.damaged(self.folder.description)
        now.calibration, now.paced_rates = run.calibration, run.paced_rates
        now.untested_out = run.untested_out

    def _respelled(self, now: run_folder.Run, game: Game) -> dict[str, str]:
        """The stored sources, as they would read had their files been named as they are now."""
        stored = dict(self.run.sources)
        if game.is_called(self.run.game):
            stored["game"] = game.name + stored.get("game", "").removeprefix(self.run.game)
        before, after = (
            [each.features.split("+")[0], *_FILE_DIGEST.findall(each.sources.get("features", ""))]
            for each in (self.run, now)
        )
        return stored | {"features": now.sources["features"]} if before == after else stored

    def refuse_changes(self, before: dict[str, Any], now: dict[str, Any]) -> None:
        def shown(value: Any) -> str:
            return "unset" if value in (None, "", []) else str(value)

        changes = [
            f"{flag_of(name)} was {shown(before.get(name))} and is now {shown(value)}"
            for name, value in now.items()
            if before.get(name) != value and {shown(before.get(name)), shown(value)} != {"unset"}
        ]
        if changes:
            raise self._refusal(f" with other settings: {'; '.join(changes)}. Repeat them")

    def _refusal(self, cause: str) -> SettingError:
        remedy = f"or start a new run with --init {self.folder.latest}"
        return SettingError(f"cannot resume {self.folder.path}{cause}, {remedy}")
