"""Options that many commands share, and how results are printed."""

import json
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from wyb._errors import SettingError
from wyb._files import unwritable
from wyb._tables import columns as columns

if TYPE_CHECKING:
    from wyb._rules.game import Game
    from wyb._search.settings import Limit

AGENT_HELP = "A shipped name or a weights file, with any settings: mine.xml,depth=4."

GameName = Annotated[
    str | None,
    Option(
        "--game", metavar="GAME", help="wyb (the default), wumpus, gomoku, fencemaster or FILE.py."
    ),
]
Size = Annotated[int | None, Option("--size", help="The board size, if the game has a choice.")]
GameOptions = Annotated[
    list[str] | None, Option("--option", metavar="NAME=N", help="Any other option of the game.")
]
UserFeatures = Annotated[
    str | None,
    Option("--features", metavar="FILE.py", help="Your features, for weights that use them."),
]
Seed = Annotated[int, Option("--seed", help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option("--workers", help="Threads. [default: every usable core]")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Depth = Annotated[int | None, Option("--depth", help="Search this many plies.")]
Nodes = Annotated[int | None, Option("--nodes", help="Search this many nodes a move.")]
MoveTime = Annotated[float | None, Option("--move-time", help="CPU seconds a move.")]
Clock = Annotated[float | None, Option("--clock", help="CPU seconds for a whole game.")]


def game_options(size: int | None, options: list[str] | None) -> dict[str, int]:
    chosen = {} if size is None else {"size": size}
    for option in options or ():
        name, _, value = option.partition("=")
        try:
            chosen[name.strip().replace("-", "_")] = int(value)
        except ValueError:
            raise SettingError(f"--option takes NAME=WHOLE_NUMBER, not {option!r}") from None
    return chosen


def chosen_game(name: str | None, size: int | None, options: list[str] | None) -> "Game":
    from wyb._rules.game import load_game

    return load_game(name or "wyb", **game_options(size, options))


def with_settings(spec: str, limit: "Limit", features: str | None = None) -> str:
    """The spec with shared options written into it. Its own settings override them."""
    from wyb._play.agent_spec import split_spec

    _, own = split_spec(spec)
    has_limit = own.keys() & {"depth", "nodes", "move_time"}
    shared = {**({} if has_limit else limit.given), "features": features}
    added = (f"{name}={value}" for name, value in shared.items() if value and name not in own)
    return ",".join([spec, *added])


def print_result(as_json: bool, fields: dict[str, Any], text: object) -> None:
    try:
        print(json.dumps(fields, allow_nan=False) if as_json else text, flush=True)
    except BrokenPipeError:  # as after `| head`, which Typer ends quietly
        raise
    except OSError as cause:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again as it exits
        raise unwritable("the output", cause) from None
