"""A run's curves, for TensorBoard and for `wyb report`."""

import io
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from learning._run.folder import EVENTS
from wyb import SettingError
from wyb._engine import run_folder, write_atomically


class Curves:
    """Starts afresh from the checkpoint's points, so a resumed run's curves never double back."""

    def __init__(self, folder: Path, loss_name: str, points: list[run_folder.Point]) -> None:
        self._metrics, self._loss_name = folder / run_folder.METRICS, loss_name
        # An open TensorBoard stalls if its file goes, and only moves on to one with a later name.
        stamps = (path.suffix[1:] for path in folder.glob(EVENTS))
        stamp = max([time.time_ns(), *(int(each) + 1 for each in stamps if each.isdecimal())])
        self._events = folder / EVENTS.replace("*", str(stamp))
        # A start at step 0 makes it forget what it has read, but it ignores the first that it sees.
        start = Event(step=0, session_log=SessionLog(status=SessionLog.START))
        opening = [Event(file_version="brain.Event:2"), start, start]
        write_atomically(self._metrics, b"".join(map(_line, points)))
        write_atomically(self._events, _records([*opening, *map(self._event, points)]))

    def add(self, point: run_folder.Point) -> None:
        _append(self._metrics, _line(point))
        _append(self._events, _records([self._event(point)]))

    def _event(self, point: run_folder.Point) -> Event:
        scalars = {f"loss/{self._loss_name}": point.loss}
        rivals = {"against_start": point, "against_classic": point.classic}
        rivals |= {f"against {name}": each for name, each in point.against.items()}
        for tag, rated in rivals.items():
            scalars[f"elo/{tag}"] = None if rated.is_bound else rated.elo
            if tag != f"against {run_folder.SELVES}":  # a sum of gains is no match's score
                scalars[f"score/{tag}"] = rated.score
        scalars |= {f"weights/{name}": value for name, value in point.weights.items()}
        values = [
            Summary.Value(tag=tag, simple_value=y) for tag, y in scalars.items() if y is not None
        ]
        return Event(step=point.games, summary=Summary(value=values))


def _line(point: run_folder.Point) -> bytes:
    return point.encode() + b"\n"


def _records(events: list[Event]) -> bytes:
    """SummaryWriter would write on a thread of its own, which a full disk ends with a traceback."""
    writer = RecordWriter(data := io.BytesIO())
    for event in events:
        event.wall_time = time.time()
        writer.write(event.SerializeToString())
    return data.getvalue()


def _append(path: Path, data: bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as cause:
        raise SettingError(
            f"cannot write {path}: {cause.strerror}; make room, then --resume"
        ) from None
