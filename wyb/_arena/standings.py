"""What a tournament shows."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import ConfigDict, Field, with_config

from wyb._arena.result import MatchResult, openings_lines, remarks
from wyb._base.elo import Interval, estimate_text
from wyb._base.tables import columns


@with_config(ConfigDict(strict=False))  # so that it can be read from tournament.json
@dataclass(frozen=True)
class Standing:
    name: str
    elo: Annotated[float, Field(gt=-(2**63), lt=2**63)] | None
    elo_error: Annotated[float, Field(ge=0, lt=2**63)] | None
    """Half the width of the 95% interval."""
    bound: str | None
    """Set to "at least" or "at most" when results are so lopsided that `elo` is a 95% bound."""
    games: Annotated[int, Field(ge=0, lt=2**63)]
    points: float
    forfeits: int
    elo_interval: Interval = (None, None)
    """The ends of the 95% interval, which need not be centred on `elo`. None stands for no end."""


@dataclass(frozen=True)
class TournamentResult:
    ratings: list[Standing]
    """A row for each agent, the strongest first."""
    matches: list[MatchResult]
    """One for each pairing."""

    @property
    def games(self) -> int:
        return sum(match.games for match in self.matches)

    @property
    def crosstable(self) -> dict[str, dict[str, float]]:
        """`crosstable[a][b]` is a's score against b, from 0 to 1, if they have played."""
        table: dict[str, dict[str, float]] = {each.name: {} for each in self.ratings}
        for match in self.matches:
            if match.score is not None:
                table[match.first][match.second] = match.score
                table[match.second][match.first] = 1 - match.score
        return table

    def __str__(self) -> str:
        table, forfeits = self.crosstable, any(each.forfeits for each in self.ratings)
        places = [str(place) for place in range(1, len(self.ratings) + 1)]
        rows = [("agent", "Elo", "games", "score", *["forfeits"] * forfeits, *places)]
        for place, each in zip(places, self.ratings, strict=True):
            scores = [table[each.name].get(other.name) for other in self.ratings]
            rows.append(
                (
                    f"{place} {each.name}",
                    rating_text(each),
                    f"{each.games:,}",
                    f"{each.points / max(each.games, 1):.1%}",
                    *[f"{each.forfeits:,}"] * forfeits,
                    *("-" if score is None else f"{score:.1%}" for score in scores),
                )
            )
        limits = (limit for match in self.matches for limit in match.limit.split(" against "))
        shown = ", ".join(dict.fromkeys(limit for limit in limits if limit != "no limit"))
        heading = f"{self.games:,} games at {shown or 'no limit'}; each row's score by opponent"
        notes = openings_lines(self.matches) + remarks(self.matches)
        return "\n".join([heading, columns(rows), *notes])

    def to_dict(self) -> dict[str, Any]:
        """What `wyb tournament --json` prints."""
        return {
            "games": self.games,
            "ratings": [asdict(each) for each in self.ratings],
            "crosstable": self.crosstable,
            "matches": [match.to_dict() for match in self.matches],
            "forfeits": [asdict(each) for match in self.matches for each in match.forfeits],
        }


def rating_text(row: Standing) -> str:
    if row.elo is None:
        return "unknown"
    if row.elo_error is not None:
        return estimate_text(row.elo, row.elo_error, row.elo_interval)
    return f"{row.bound} {row.elo:+z.0f}" if row.bound else "0 (the anchor)"
