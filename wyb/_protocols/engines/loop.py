"""The engine loop: commands in, and answers out."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import ClassVar, TextIO

from wyb._base.errors import SettingError, UserCodeError, WybError
from wyb._protocols.engines.engine import Engine

MAX_LINE = 1_000_000


class Quit(Exception):
    """The manager is done with us."""


class Dialect:
    """A command is a method `on_NAME`. It gets the rest of its line, and returns any answer."""

    refusal: ClassVar[str]  # the start of the answer to a mistake

    def __init__(self, engine: Engine, lines: Iterator[str], output: TextIO) -> None:
        self.engine, self.lines, self._output = engine, lines, output
        self.begin()

    def begin(self) -> None:
        """There has been no command yet."""

    def split(self, line: str) -> tuple[str, str]:
        command, rest, *_ = *line.split(maxsplit=1), "", ""
        return command.lower(), rest

    def obey(self, line: str) -> None:
        command, rest = self.split(line)
        try:
            self.answer(getattr(self, f"on_{command}", lambda _: self.unknown(command))(rest))
        except UserCodeError:
            raise
        except WybError as error:
            self.answer(f"{self.refusal} {' '.join(str(error).split())}")

    def unknown(self, command: str) -> str:
        raise SettingError("unknown command")

    def answer(self, text: str | None) -> None:
        if text:
            self._output.write(f"{text}\n")  # in one call, since two threads may speak
            self._output.flush()

    def finish(self) -> None:
        """There are no more commands."""


def serve(engine: Engine, dialects: Sequence[type[Dialect]], given: TextIO, output: TextIO) -> None:
    """The first command that a dialect knows settles it. Until then, the first of them answers."""
    lines = _lines(given)
    speakers = [dialect(engine, lines, output) for dialect in dialects]
    with suppress(Quit, BrokenPipeError), ExitStack() as ending:
        ending.callback(engine.stop.set)
        for line in lines:
            knowing = [each for each in speakers if hasattr(each, f"on_{each.split(line)[0]}")]
            speakers = knowing[:1] or speakers
            speakers[0].obey(line)
        speakers[0].finish()
        engine.loading.result()  # with no input at all, it compiles for next time


def _lines(stream: TextIO) -> Iterator[str]:
    for line in iter(partial(stream.readline, MAX_LINE), ""):
        if len(line) == MAX_LINE:
            raise SettingError(f"a command must be under {MAX_LINE:,} characters long")
        if line := line.strip():
            yield line
