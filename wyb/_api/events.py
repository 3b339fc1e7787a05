"""Matches and tournaments."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from wyb._api.arguments import checked
from wyb._api.values import Game, Weights, inner
from wyb._arena import result, standings
from wyb._arena.conditions import Conditions
from wyb._arena.match import run_match, sequential_test
from wyb._base.files import PathLike
from wyb._search.settings import LIMITS, Limit


class MatchResult(result.MatchResult):
    """All figures are from the first agent's side, and None where they cannot be estimated."""

    def _repr_html_(self) -> str:
        from wyb._web.display.notebook import match_html

        return match_html(self)


class TournamentResult(standings.TournamentResult):
    """A rating list, and the match of each pairing."""

    def _repr_html_(self) -> str:
        from wyb._web.display.notebook import tournament_html

        return tournament_html(self)


@checked
def match(
    first: Weights | PathLike,
    second: Weights | PathLike,
    *,
    games: int | None = None,
    game: Game | PathLike | None = None,
    size: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | str | None = None,
    features: PathLike | None = None,
    referee: PathLike | None = None,
    sprt: tuple[float, float] | None = None,
    sprt_model: str = "logistic",
    alpha: float = 0.05,
    beta: float = 0.05,
    openings: PathLike | None = None,
    unfiltered: bool = False,
    record: PathLike | None = None,
    resume: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> MatchResult:
    """Is `first` stronger than `second`? Each is `Weights` or an agent spec.

    `games` is rounded up to whole pairs. It defaults to 200, or to a pair for each line of an
    `openings` file. With `sprt=(elo0, elo1)` the match ends at the test's verdict, or else after
    `games`, by default 20,000. The default limit is depth 3. Openings are level ones, unless
    `unfiltered`.

    >>> match("classic", "random", games=20, depth=1).wins
    20
    """
    test = sequential_test(sprt, sprt_model, alpha, beta)
    return _public_result(run_match(inner([first, second]), _conditions_in(locals()), test))


@checked
def tournament(
    agents: Iterable[Weights | PathLike],
    *,
    games: int | None = None,
    gauntlet: bool = False,
    game: Game | PathLike | None = None,
    size: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    move_time: float | None = None,
    clock: float | str | None = None,
    features: PathLike | None = None,
    referee: PathLike | None = None,
    openings: PathLike | None = None,
    unfiltered: bool = False,
    record: PathLike | None = None,
    run_dir: PathLike | None = None,
    resume: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> TournamentResult:
    """A rating list. Everyone meets everyone, or in a `gauntlet` the first agent meets the rest.

    `games` is for each pairing. It defaults to 100, or to a pair for each line of `openings`.
    `run_dir` gets the record, and a summary that is kept current. The default limit is depth 3.

    >>> tournament(["random", "classic", "material"], games=20, depth=1).ratings[0].name
    'classic'
    """
    from wyb._arena.tournament import run_tournament  # a match has no need of SciPy's solvers

    found = run_tournament(inner(list(agents)), _conditions_in(locals()), gauntlet, run_dir)
    return TournamentResult(found.ratings, list(map(_public_result, found.matches)))


def _conditions_in(arguments: dict[str, Any]) -> Conditions:
    """From the arguments of `match` or `tournament`."""
    limit = Limit.of(**{name: arguments[name] for name in LIMITS})
    shared = {each.name for each in fields(Conditions)} & arguments.keys()
    return Conditions(limit=limit, **{name: inner(arguments[name]) for name in shared})


def _public_result(found: result.MatchResult) -> MatchResult:
    return MatchResult(**{each.name: getattr(found, each.name) for each in fields(found)})
