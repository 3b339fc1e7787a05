"""Standard output, which a program may be reading."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from typing import Any, TextIO

from wyb._base.files import unwritable

_reserved: ContextVar[TextIO] = ContextVar("reserved")


@contextmanager
def reserved_output() -> Iterator[TextIO]:
    """Only `print_result` and the stream given reach it. What users' code prints goes to stderr."""
    with ExitStack() as stack:
        output = sys.stdout
        with suppress(AttributeError, io.UnsupportedOperation):  # a stream may have no descriptor
            output = stack.enter_context(_diverted(sys.stdout, sys.stderr.fileno()))
        stack.enter_context(redirect_stdout(sys.stderr))
        stack.callback(_reserved.reset, _reserved.set(output))
        yield output


@contextmanager
def _diverted(stream: TextIO, target: int) -> Iterator[TextIO]:
    """Child processes and C libraries write to the descriptor, whatever `sys.stdout` is."""
    descriptor = stream.fileno()
    stream.flush()
    kept = os.dup(descriptor)
    output = open(kept, "w", encoding=stream.encoding, errors=stream.errors, closefd=False)  # noqa: SIM115
    os.dup2(target, descriptor)
    try:
        yield output
    finally:
        for each in (stream.flush, output.close):
            with suppress(OSError):  # whoever wrote has flushed, and heard of it then
                each()
        os.dup2(kept, descriptor)
        os.close(kept)


def print_result(as_json: bool, fields: dict[str, Any], text: object) -> None:
    output = _reserved.get(sys.stdout)
    try:
        print(json.dumps(fields, allow_nan=False) if as_json else text, file=output, flush=True)
    except BrokenPipeError:  # as after `| head`, which Typer ends quietly
        raise
    except OSError as cause:
        with suppress(OSError):
            output.close()  # or Python would try again as it exits
        raise unwritable("the output", cause) from None
