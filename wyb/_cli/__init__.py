"""The `wyb` command: a thin shell over the library.

Each module in `commands`, and each `wyb.commands` entry point, holds a Typer app of its own. They
import the engine only when they run, so that `--help` is instant.
"""

import atexit
import gc
import importlib
import io
import logging
import os
import pkgutil
import sys
from importlib.metadata import entry_points
from typing import Annotated

import typer

from wyb._base.errors import WybError
from wyb._base.version import __version__
from wyb._cli import commands
from wyb._cli.command import adopt

_INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wyb {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Learn evaluation functions for board games, and find out honestly whether they are better."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for entry in entry_points(group="wyb.commands"):
        app.add_typer(entry.load())
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").commands)
    return adopt(app)


def main(arguments: list[str] | None = None) -> None:
    # Games fill the cores; idle BLAS threads would only slow the start and compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many lasting objects, and sweeping them slows the start and the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("wyb"), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        build_app()(arguments, prog_name="wyb")
    except WybError as error:
        print(f"wyb: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        log.removeHandler(handler)
