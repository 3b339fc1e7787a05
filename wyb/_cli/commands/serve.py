import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from wyb._base.errors import SettingError, real_number, whole_number
from wyb._cli import options as o

commands = typer.Typer()

_WEB_EXTRA = ("starlette", "uvicorn")


@commands.command()
def serve(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="AGENT", help=f"Offered beside those shipped. {o.AGENT_HELP}"),
    ] = None,
    record: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Recorded games to step through.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(
            "--game", metavar="GAME", help="Only this game, or FILE.py. [default: all four]"
        ),
    ] = None,
    size: o.Size = None,
    option: o.GameOptions = None,
    features: o.UserFeatures = None,
    referee: o.RefereeFolder = None,
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    max_time: Annotated[float, typer.Option(help="CPU seconds that a search may take.")] = 10.0,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Play in the browser, and see what an evaluation thinks."""
    if missing := [name for name in _WEB_EXTRA if find_spec(name) is None]:
        raise SettingError(
            f"the browser board needs {' and '.join(missing)}; install wyb with its web extra, "
            'which in a checkout is: pip install ".[web]"'
        )
    from wyb._web.app import Site
    from wyb._web.catalogue import Catalogue
    from wyb._web.replays import read_replays
    from wyb._web.server import Server, open_in_browser

    whole_number("port", port, 0, 65535)
    real_number("max-time", max_time, 0.001, 600)
    flags = o.GameFlags(game, size, option)
    only = flags.load() if flags.given else None
    catalogue = Catalogue(agents or (), only, features, referee)
    server = Server(Site(catalogue, read_replays(record or (), only), max_time), host, port)
    print(f"The board is at {server.url} (Ctrl-C stops it)", flush=True)
    if browser and sys.stdout.isatty():
        open_in_browser(server.url)
    server.run()
