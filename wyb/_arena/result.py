"""What a match shows."""

from dataclasses import dataclass
from typing import Any

from wyb._arena.statistics import elo_of, interval_without_variation, rate


@dataclass(frozen=True)
class MatchResult:
    """All figures are from the first agent's side, and None where they cannot be estimated."""

    first: str
    second: str
    limit: str
    wins: int
    draws: int
    losses: int
    pentanomial: list[int]
    """How many pairs earned 0, 0.5, 1, 1.5 and 2 points."""
    distinct_games: int

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None

    @property
    def elo(self) -> float | None:
        """None after all wins or all losses: see `elo_interval` for the bound."""
        return None if self.score in (None, 0.0, 1.0) else rate(self.pentanomial).elo

    @property
    def elo_error(self) -> float | None:
        """Half the width of the 95% interval."""
        return rate(self.pentanomial).error95 if self._varies else None

    @property
    def elo_interval(self) -> tuple[float | None, float | None]:
        """95% bounds, which exist even when every pair ends alike. None stands for no bound."""
        if self.elo is not None and self.elo_error is not None:
            return self.elo - self.elo_error, self.elo + self.elo_error
        if not self.games:
            return None, None
        low, high = interval_without_variation(self.pentanomial)
        return elo_of(low) if low > 1e-9 else None, elo_of(high) if high < 1 - 1e-9 else None

    @property
    def _varies(self) -> bool:
        return sum(count > 0 for count in self.pentanomial) > 1

    @property
    def _elo_text(self) -> str:
        if self.elo is not None and self.elo_error is not None:
            return f"{self.elo:+.0f} ± {self.elo_error:.0f} Elo"
        low, high = self.elo_interval
        bounds = [f"above {low:+.0f}"] if low is not None else []
        bounds += [f"below {high:+.0f}"] if high is not None else []
        return f"Elo {' and '.join(bounds) or 'unknown'} (too little variation for an estimate)"

    def __str__(self) -> str:
        return (
            f"{self.first} against {self.second}: {self._elo_text}\n"
            f"  {self.games:,} games at {self.limit}: {self.wins:,} won, {self.draws:,} drawn, "
            f"{self.losses:,} lost ({self.score or 0:.1%})"
        )

    def to_dict(self) -> dict[str, Any]:
        """What `wyb match --json` prints."""
        derived = ("games", "score", "elo", "elo_error", "elo_interval")
        return {**vars(self), **{name: getattr(self, name) for name in derived}, "forfeits": []}
