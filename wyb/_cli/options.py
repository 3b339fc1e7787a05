"""Options that many commands share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wyb._base.errors import SettingError
from wyb._cli.output import print_result as print_result

if TYPE_CHECKING:
    from wyb._arena.conditions import Conditions
    from wyb._rules.game import Game
    from wyb._search.settings import Limit

AGENT_HELP = "A shipped name or a weights file, with any settings: mine.xml,depth=4."
PLAYER_HELP = "A shipped name, a weights file or the path of a Player or Agent, with any settings."
CLOCK_HELP = "CPU seconds for a whole game, and any more after each move: 10+0.1."
BLANK_WEIGHTS = "Every weight is zero, so moves tie. Give trained weights with --agent FILE.xml"

AgentArgument = Annotated[str, Argument(metavar="AGENT", help=AGENT_HELP)]
AgentOption = Annotated[
    str | None, Option(metavar="AGENT", help=f"{AGENT_HELP} [default: champion]")
]
RefereesClock = Annotated[
    str | None, Option(metavar="S[+S]", help=f"{CLOCK_HELP} [default: the referee's]")
]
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
    Option(
        "--features",
        metavar="FILE.py",
        help="Your features, for weights that use them. Repeatable.",
    ),
]
RefereeFolder = Annotated[
    str | None,
    Option("--referee", metavar="DIR", help="The folder with the course's referee, for Agents."),
]
Seed = Annotated[int, Option("--seed", help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option("--workers", help="Threads. [default: every usable core]")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


@dataclass(frozen=True)
class GameFlags:
    game: GameName = None
    size: Size = None
    option: GameOptions = None

    @property
    def given(self) -> bool:
        return self != GameFlags()

    @property
    def options(self) -> dict[str, int]:
        options = {}
        for option in self.option or ():
            name, _, value = option.partition("=")
            try:
                options[name.strip().replace("-", "_")] = int(value)
            except ValueError:
                raise SettingError(f"--option takes NAME=WHOLE_NUMBER, not {option!r}") from None
        if self.size is not None and options.setdefault("size", self.size) != self.size:
            raise SettingError("--size and --option size differ; give one of them")
        return options

    def load(self) -> "Game":
        from wyb._rules.game_loader import load_game

        return load_game(self.game or "wyb", **self.options)


@dataclass(frozen=True)
class EffortFlags:
    depth: Annotated[int | None, Option("--depth", help="Search this many plies.")] = None
    nodes: Annotated[int | None, Option("--nodes", help="Search this many nodes a move.")] = None

    def limit(self, **default: Any) -> "Limit":
        from wyb._search.settings import Limit

        return Limit.of(**vars(self)) or Limit(**default)


@dataclass(frozen=True)
class MoveLimitFlags(EffortFlags):
    move_time: Annotated[float | None, Option("--move-time", help="CPU seconds a move.")] = None


@dataclass(frozen=True)
class LimitFlags(MoveLimitFlags):
    clock: Annotated[str | None, Option("--clock", metavar="S[+S]", help=CLOCK_HELP)] = None


@dataclass(frozen=True, kw_only=True)
class EventFlags:
    """Those of `match` and `tournament`."""

    openings: Annotated[
        str | None, Option(metavar="FILE", help="Your own openings, one on each line.")
    ] = None
    unfiltered: Annotated[
        bool, Option("--unfiltered", help="Deal lopsided openings too, and not only level ones.")
    ] = False
    record: Annotated[str | None, Option(metavar="FILE", help="Save the games as JSON Lines.")] = (
        None
    )
    resume: Annotated[bool, Option("--resume", help="Continue an interrupted, recorded run.")] = (
        False
    )
    game: GameFlags
    features: UserFeatures = None
    referee: RefereeFolder = None
    limit: LimitFlags
    seed: Seed = 0
    workers: Workers = None
    scheduler: Scheduler = None

    def conditions(self, games: int | None) -> "Conditions":
        from wyb._arena.conditions import Conditions

        chosen: dict[str, Any] = vars(self) | {
            "game": self.game.load(),
            "limit": self.limit.limit(),
        }
        return Conditions(games=games, progress=True, **chosen)


def with_settings(spec: str, limit: "Limit", features: str | None = None) -> str:
    """The spec with shared options written into it. Its own settings override them."""
    from wyb._play.agent_spec import split_spec

    _, own = split_spec(spec)
    has_limit = own.keys() & {"depth", "nodes", "move_time"}
    shared = {**({} if has_limit else limit.given), "features": features}
    added = {name: value for name, value in shared.items() if value and name not in own}
    return ",".join([spec, *(f"{name}={value}" for name, value in added.items())])
