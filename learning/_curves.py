"""A run's curves, for TensorBoard and for `wyb report`."""

import json
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.summary_pb2 import Summary
from torch.utils.tensorboard import SummaryWriter

from learning._folder import EVENTS, METRICS
from wyb._errors import SettingError
from wyb._files import write_atomically

Point = dict[str, Any]
"""A line of metrics.jsonl: see docs/training.md. A value that was not measured is None."""


class Curves:
    """Starts afresh from the checkpoint's points, so a resumed run's curves never double back."""

    def __init__(self, folder: Path, loss_name: str, points: list[Point]) -> None:
        self._metrics, self._loss_name = folder / METRICS, loss_name
        stale = list(folder.glob(EVENTS))
        for events in stale:
            events.unlink()
        write_atomically(self._metrics, b"")
        # The purge tells a TensorBoard that is already open to forget what it has read.
        self._writer = SummaryWriter(str(folder), purge_step=0 if stale else None)
        for point in points:
            self.add(point)

    def add(self, point: Point) -> None:
        scalars = {
            f"loss/{self._loss_name}": point["loss"],
            "elo/against_start": point["elo"],
            "elo/against_classic": point.get("classic_elo"),
        }
        scalars |= {f"weights/{name}": value for name, value in point["weights"].items()}
        # One event for all the curves: `add_scalar` would write one for each.
        values = [
            Summary.Value(tag=tag, simple_value=y) for tag, y in scalars.items() if y is not None
        ]
        assert self._writer.file_writer is not None
        try:
            self._writer.file_writer.add_summary(Summary(value=values), point["games"])
            self._writer.flush()
            with self._metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(point) + "\n")
        except OSError as cause:
            raise SettingError(
                f"cannot write {self._metrics}: {cause.strerror}; make room, then --resume"
            ) from None

    def close(self) -> None:
        self._writer.close()
