"""The file of `--out`. It takes a run's weights only if it is free, or they beat those in it."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from learning._run.folder import RunFolder
from learning._run.plan import opponents_in
from learning._run.rivals import Rivals, is_won
from wyb import SettingError, WeightsError
from wyb._engine import (
    WEIGHTS,
    MatchResult,
    PathLike,
    Weights,
    check_output,
    files_in,
    load_weights,
    run_folder,
    same_file,
    write_output,
)


class Out:
    def __init__(self, path: PathLike, start: Weights, run: run_folder.Run) -> None:
        self.path, self._start, self._run = Path(path), start, run
        run.out = str(path)

    @property
    def is_free(self) -> bool:
        """What this run left there when it was interrupted is not the user's to lose."""
        is_empty = not (self.path.exists() and self.path.stat().st_size)
        return is_empty or _holds_untested(self.path, self._run)

    def holder(self) -> Weights | None:
        """The weights that are in the way, as a rival."""
        if self.is_free:
            return None
        try:
            found = load_weights(self.path, self._start.game, self._start.features)
        except WeightsError as error:
            raise SettingError(
                f"cannot write {self.path}: its weights may be the stronger, and this run cannot "
                f"play them to find out; move the file, or choose another path\n{error}"
            ) from None
        return replace(found, name=str(self.path))

    def contest(self, weights: Weights, matches: list[MatchResult], rivals: Rivals) -> bool:
        """Whether it is to take the weights. Any match for that is added to `matches`."""
        try:
            holder = self.holder()
        except SettingError:  # it was not to be tested, or has changed during the run
            return False
        if holder is None:
            return True
        if not (matches and is_won(matches[0])):
            return False
        if _are_alike(holder, self._start) or _are_alike(holder, weights):
            return True
        matches.append(rivals.closing_match(weights, holder))
        return is_won(matches[-1])

    def holds(self, weights: Weights) -> bool:
        """As it does already when a finished run is resumed."""
        return self.path.is_file() and self.path.read_bytes() == weights.to_xml()

    def save_untested(self, weights: Weights) -> None:
        weights.save(self.path)
        self._run.untested_out = _digest(self.path)

    def save(self, weights: Weights) -> None:
        if self.is_free:
            weights.save(self.path)
        else:
            write_output(self.path, weights.to_xml())


def check_out(out: PathLike, given: dict[str, Any], folder: RunFolder | None) -> None:
    """It may be the file of `--init`, which only an improvement replaces."""
    read = [*given.get("records", ()), given.get("openings", [])]
    needed = [each for each in read if not isinstance(each, list)] + [
        *(folder.needed if folder else ())
    ]
    if not any(same_file(out, start) for start in files_in(given.get("init"))):
        agents = [*opponents_in(given), *given.get("against", ())]
        needed += [file for spec in agents for file in files_in(spec)]
    check_output(out, WEIGHTS, needed)


def _are_alike(holder: Weights, weights: Weights) -> bool:
    """Whether they play alike, though `weights` may have more features."""
    with suppress(WeightsError):
        return holder.tuning == weights.tuning and holder.moved_to(weights.inputs) == weights
    return False


def resumed_out(run: run_folder.Run, given: PathLike | None) -> PathLike | None:
    """A run keeps its `--out`. One from another directory writes only over what it left itself."""
    if run.out is None:
        return given
    places = [Path(run.out), Path(run.directory, run.out)]
    left = next((each for each in places if _holds_untested(each, run)), None)
    if given is None:
        return left or (run.out if same_file(run.directory, ".") else None)
    if left and not same_file(left, given):
        logging.getLogger("wyb").warning("%s keeps the weights of the interruption", left)
    return given


def _holds_untested(path: Path, run: run_folder.Run) -> bool:
    with suppress(OSError, ValueError):
        return bool(run.untested_out) and path.is_file() and _digest(path) == run.untested_out
    return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
