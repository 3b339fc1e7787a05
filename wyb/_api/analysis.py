"""Questions about one position."""

from dataclasses import dataclass
from typing import Any

from wyb._api.arguments import checked
from wyb._api.values import Position, Weights, inner
from wyb._base.errors import SettingError
from wyb._base.files import PathLike
from wyb._play.agent_spec import make_only_agent, weights_of
from wyb._play.analysis import DEFAULT_LIMIT, search_with
from wyb._rules.perft import timed_perft
from wyb._search import searcher
from wyb._search.settings import Limit


@dataclass(frozen=True)
class SearchResult(searcher.SearchResult):
    """What a search found. `score` is from the view of the side to move."""

    leaf: Position  # type: ignore[assignment]


@checked
def search(
    position: Position,
    agent: Weights | PathLike = "champion",
    *,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | str | None = None,
    features: PathLike | None = None,
    seed: int = 0,
    lines: int | None = None,
) -> SearchResult:
    """The best action and line, by `Weights` or an agent spec. The default limit is one second.

    A move from the agent's `book=` is not searched: it has depth 0, and the score of the position
    that it leads to. With `lines=N`, `lines` has the N best moves, and no book is used.

    >>> search(load_game("wyb").start(), "classic,search=negascout", depth=4).depth
    4
    """
    root = inner(position)
    limit = Limit.of(clock, depth=depth, nodes=nodes, move_time=move_time) or DEFAULT_LIMIT
    chosen = make_only_agent(inner(agent), root.game, limit, features)
    return _public_result(search_with(chosen, root, seed, lines))


def _public_result(found: searcher.SearchResult) -> SearchResult:
    own: dict[str, Any] = {
        "leaf": Position(found.leaf),
        "lines": (*map(_public_result, found.lines),),
    }
    return SearchResult(**vars(found) | own)


@checked
def evaluate(position: Position, weights: Weights | PathLike, side: str | None = None) -> float:
    """The weights' own opinion of a position, without search, for `side` (default: the mover)."""
    shown, sides = inner(position), position.game.sides
    if side is not None and side not in sides:
        raise SettingError(f"side must be {sides[0]!r} or {sides[1]!r}, not {side!r}")
    model = weights_of(inner(weights), shown.game).model
    return model.score(shown, sides.index(side or shown.turn))


@checked
def perft(position: Position, depth: int) -> int:
    """The number of action sequences of length `depth`. A finished game has none."""
    return timed_perft(inner(position), depth)[0]
