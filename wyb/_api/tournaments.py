"""A tournament among many agents."""

from collections.abc import Iterable

from wyb._api.arguments import checked
from wyb._api.matches import conditions_in, public_result
from wyb._api.values import Game, Weights, inner
from wyb._arena import standings
from wyb._arena.tournament import run_tournament
from wyb._base.files import PathLike


class TournamentResult(standings.TournamentResult):
    """A rating list, and the match of each pairing."""

    def _repr_html_(self) -> str:
        from wyb._web.display.notebook import tournament_html

        return tournament_html(self)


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
    found = run_tournament(inner(list(agents)), conditions_in(locals()), gauntlet, run_dir)
    return TournamentResult(found.ratings, list(map(public_result, found.matches)))
