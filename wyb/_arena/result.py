"""What a match shows."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any

from wyb._arena.sprt import Sprt
from wyb._arena.statistics import elo_of_counts, score_interval, superiority, varies
from wyb._base.elo import Interval, estimate_text, unlimited_elo
from wyb._play.forfeit import Forfeit

_FORFEITS_SHOWN = 3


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
    """The games that repeat no earlier one. Only these count as evidence."""
    endings: dict[str, int] = field(default_factory=dict)
    """How many games ended in each way: one of `ENDINGS`, such as "board"."""
    ply_limit: int | None = None
    forfeits: list[Forfeit] = field(default_factory=list)
    """The first 1,000, each with its `agent`, `ply`, `reason`, `traceback` and `board`."""
    wins_by_forfeit: int = 0
    losses_by_forfeit: int = 0
    openings: str | None = None
    """Which were played: "level", "unjudged", "unfiltered", "from FILE", or "none"."""
    _fresh_pentanomial: list[int] | None = field(default=None, repr=False)  # pairs with a new game
    _searches: tuple[str, ...] = field(default=(), repr=False)
    _sprt: Sprt | None = field(default=None, repr=False)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None

    @property
    def elo(self) -> float | None:
        """None after all wins or all losses: see `elo_interval` for the bound."""
        return None if self.score in (None, 0.0, 1.0) else elo_of_counts(self.pentanomial)

    @property
    def elo_error(self) -> float | None:
        """Half the width of the 95% interval, which need not be centred on `elo`."""
        low, high = self.elo_interval
        return None if low is None or high is None or not self._varies else (high - low) / 2

    @cached_property
    def elo_interval(self) -> Interval:
        """95% bounds, which exist even when every pair ends alike. None stands for no bound."""
        low, high = (unlimited_elo(end) if 0 < end < 1 else None for end in score_bounds(self))
        if self.elo is None or low is None or high is None:
            return low, high
        return min(low, self.elo), max(high, self.elo)  # `elo` stops at 1,200

    @property
    def los(self) -> float | None:
        """The likelihood of superiority: the confidence that the first agent is the stronger."""
        return _most_cautious(list(map(superiority, self._evidence)), 0.5) if self._varies else None

    @cached_property
    def llr(self) -> float | None:
        """The log-likelihood ratio of the sequential test, if there was one."""
        if self._sprt is None:
            return None
        return _most_cautious([self._sprt.llr(counts) for counts in self._evidence], 0.0)

    @property
    def verdict(self) -> str | None:
        """Of the sequential test: "H1" (the upper bound), "H0" or "inconclusive"."""
        if self._sprt is None or self.llr is None:
            return None
        return self._sprt.verdict(self.llr) or "inconclusive"

    @property
    def _evidence(self) -> list[Sequence[float]]:
        """The pentanomial, scaled down to the distinct games, with and without repeated pairs.

        Repeats understate the spread, but leaving them out shifts the mean. So each figure of
        confidence is worked out both ways, and the more cautious one is given.
        """
        if self.distinct_games == self.games:
            return [self.pentanomial]
        views = (self.pentanomial, self._fresh_pentanomial or self.pentanomial)
        pairs = max(self.distinct_games, 1) / 2
        return [[count * pairs / sum(view) for count in view] for view in views]

    @property
    def _varies(self) -> bool:
        return all(map(varies, self._evidence))

    def __str__(self) -> str:
        lines = [
            f"{self.games:,} games at {self.limit}: {self.wins:,} won, {self.draws:,} drawn, "
            f"{self.losses:,} lost ({self.score or 0:.1%})"
        ]
        lines += openings_lines([self])
        if len(self._searches) > 1:
            lines.append(f"searches: {' against '.join(self._searches)}")
        if self.los is not None:
            lines.append(f"pairs {self.pentanomial}, likelihood of superiority {self.los:.1%}")
        if self.wins_by_forfeit or self.losses_by_forfeit:
            lines.append(
                f"by forfeit: {self.wins_by_forfeit:,} won, {self.losses_by_forfeit:,} lost; "
                f"on the board: {self.wins - self.wins_by_forfeit:,} won, "
                f"{self.losses - self.losses_by_forfeit:,} lost"
            )
        lines += remarks([self]) + verdict_lines(self)
        heading = f"{self.first} against {self.second}: {elo_text(self)}\n"
        return heading + textwrap.indent("\n".join(lines), "  ")

    def to_dict(self) -> dict[str, Any]:
        """What `wyb match --json` prints."""
        plain = [each.name for each in fields(self) if not each.name.startswith("_")]
        names = [*plain, "games", "score", "elo", "elo_error", "elo_interval", "los"]
        result = {name: getattr(self, name) for name in names}
        result["forfeits"] = [asdict(forfeit) for forfeit in self.forfeits]
        if self._sprt:
            test = asdict(self._sprt) | {"limits": self._sprt.limits}
            result |= {"llr": self.llr, "verdict": self.verdict, "sprt": test}
        return result


def verdict_lines(result: MatchResult) -> list[str]:
    if (test := result._sprt) is None:
        return []
    meaning = {
        "H1": f"H1 accepted: the lead is {test.elo1:g} rather than {test.elo0:g}",
        "H0": f"H0 accepted: the lead is {test.elo0:g} rather than {test.elo1:g}",
    }.get(result.verdict or "", "inconclusive: these games decide nothing")
    return [str(test), f"{test.standing(result.llr or 0.0)}, {meaning}"]


def elo_or_bound(result: MatchResult) -> float:
    """For a plot, where a sweep can only be shown by its bound."""
    return next(each for each in (result.elo, *result.elo_interval, 0.0) if each is not None)


def elo_text(result: MatchResult) -> str:
    text = estimate_text(result.elo, result.elo_error, result.elo_interval)
    if result.elo_error is None:
        return f"Elo {text} (too little variation for an estimate)"
    return f"{text} Elo"


def score_bounds(result: MatchResult) -> tuple[float, float]:
    """The 95% interval, as scores."""
    if not result.games:
        return 0.0, 1.0
    lows, highs = zip(*map(score_interval, result._evidence), strict=True)
    return min(lows), max(highs)


def openings_lines(results: Sequence[MatchResult]) -> list[str]:
    kinds = dict.fromkeys(each.openings for each in results if each.openings and each.games)
    return [f"openings: {', or '.join(kinds)}"] if kinds else []


def remarks(results: Sequence[MatchResult]) -> list[str]:
    """Lines about what the totals hide: repeats, endless games and forfeits."""
    lines = []
    games, distinct = sum(r.games for r in results), sum(r.distinct_games for r in results)
    if distinct < games:
        lines.append(f"only {distinct:,} distinct games: the repeats add no evidence")
    if endless := sum(result.endings.get("ply limit", 0) for result in results):
        lines.append(f"{endless:,} drawn at the ply limit of {results[0].ply_limit}")
    by_agent: dict[str, dict[str, Forfeit]] = {}
    for forfeit in (forfeit for result in results for forfeit in result.forfeits):
        by_agent.setdefault(forfeit.agent, {}).setdefault(forfeit.reason, forfeit)
    for by_reason in by_agent.values():
        for forfeit in list(by_reason.values())[:_FORFEITS_SHOWN]:
            lines.append(f"forfeit by {forfeit}")
            lines += textwrap.indent(forfeit.traceback, "    ").splitlines()
    return lines


def _most_cautious(figures: Sequence[float], neutral: float) -> float:
    """The figure nearest to `neutral`, or that itself if they lie on both sides of it."""
    return min(max(neutral, min(figures)), max(figures))
