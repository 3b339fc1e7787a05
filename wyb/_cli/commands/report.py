from pathlib import Path
from typing import Annotated

import typer

from wyb._cli import options as o

commands = typer.Typer()


@commands.command()
def report(
    run_dir: Annotated[
        Path, typer.Argument(metavar="RUN_DIR", help="The --run-dir of a learner or a tournament.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to write it. [default: RUN_DIR/report.html]"),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Your game, for influence and heat maps.")
    ] = None,
    features: o.UserFeatures = None,
    as_json: o.Json = False,
) -> None:
    """Write one HTML file that shows a run, finished or not."""
    from wyb._base.files import exists
    from wyb._base.outputs import REPORT, check_output, write_output
    from wyb._web.report import report_on

    path = out or run_dir / "report.html"
    if exists(path):  # the check would make the folder of a mistyped RUN_DIR
        check_output(path, REPORT)
    write_output(path, report_on(run_dir, features, game).encode(errors="replace"))
    o.print_result(as_json, {"report": str(path)}, f"Wrote {path}")
