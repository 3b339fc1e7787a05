"""Board-game engines whose evaluation is a feature vector dotted with learned weights.

The public interface is what this module, `wyb.kernel`, `wyb.player`, the packages under
`wyb.games` and `learning` export. Anything under a name that starts with `_` is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from wyb._base.errors import (
    BoardError,
    IllegalAction,
    SettingError,
    UserCodeError,
    WeightsError,
    WybError,
)
from wyb._base.version import __version__ as __version__

if TYPE_CHECKING:
    from wyb._api.analysis import SearchResult, evaluate, perft, search
    from wyb._api.events import MatchResult, TournamentResult, match, tournament
    from wyb._api.values import Game, Position, Weights, load_game

# Loaded on first use, so that `wyb --help` starts at once.
_HOMES = {
    **dict.fromkeys(("SearchResult", "evaluate", "perft", "search"), "analysis"),
    **dict.fromkeys(("MatchResult", "match", "TournamentResult", "tournament"), "events"),
    **dict.fromkeys(("Game", "Position", "Weights", "load_game"), "values"),
}
_MODULES = ("kernel", "player")

__all__ = [
    "BoardError",
    "Game",
    "IllegalAction",
    "MatchResult",
    "Position",
    "SearchResult",
    "SettingError",
    "TournamentResult",
    "UserCodeError",
    "Weights",
    "WeightsError",
    "WybError",
    "evaluate",
    "load_game",
    "match",
    "perft",
    "search",
    "tournament",
]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"wyb.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'wyb' has no attribute {name!r}")
    home = importlib.import_module(f"wyb._api.{_HOMES[name]}")
    return globals().setdefault(name, getattr(home, name))


def __dir__() -> list[str]:
    return __all__
