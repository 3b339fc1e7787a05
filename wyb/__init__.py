"""Board-game engines whose evaluation is a feature vector dotted with learned weights.

The public interface is what this module, `wyb.kernel`, `wyb.player`, the packages under
`wyb.games` and `learning` export. Anything under a name that starts with `_` is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from wyb._errors import (
    BoardError,
    IllegalAction,
    SettingError,
    UserCodeError,
    WeightsError,
    WybError,
)

if TYPE_CHECKING:
    from wyb._arena.match import match
    from wyb._arena.result import MatchResult
    from wyb._arena.standings import TournamentResult
    from wyb._arena.tournament import tournament
    from wyb._eval.weights import Weights
    from wyb._play.analysis import evaluate, search
    from wyb._rules.game import Game, load_game
    from wyb._rules.perft import perft
    from wyb._rules.position import Position
    from wyb._search.searcher import SearchResult

__version__ = "1.0.0"

# Loaded on first use, so that `wyb --help` starts at once.
_HOMES = {
    "Game": "_rules.game",
    "MatchResult": "_arena.result",
    "Position": "_rules.position",
    "SearchResult": "_search.searcher",
    "TournamentResult": "_arena.standings",
    "Weights": "_weights.weights",
    "evaluate": "_play.analysis",
    "load_game": "_rules.game",
    "match": "_arena.match",
    "perft": "_rules.perft",
    "search": "_play.analysis",
    "tournament": "_arena.tournament",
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
    return getattr(importlib.import_module(f"wyb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
