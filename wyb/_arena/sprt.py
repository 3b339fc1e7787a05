"""The sequential probability ratio test. docs/design.md gives the formulas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wyb._arena.statistics import bin_scores, filled, moments
from wyb._base.elo import ELO_PER_LOGIT, score_of
from wyb._base.errors import SettingError, choices, real_number

# Beyond 231 normalized Elo, the search for the best-fitting distribution cannot start.
_LARGEST_BOUND = {"logistic": 1000.0, "normalized": 200.0}
_MOST_STEPS = 200


@dataclass(frozen=True)
class Sprt:
    """Tests H1, that the lead is `elo1`, against H0, that it is `elo0`.

    >>> test = Sprt(0, 10)
    >>> test.verdict(test.llr([10, 40, 100, 80, 30]))
    'H1'
    """

    elo0: float
    elo1: float
    model: str = "logistic"
    alpha: float = 0.05
    """The chance of accepting H1 when H0 is true."""
    beta: float = 0.05
    """The chance of accepting H0 when H1 is true."""

    def __post_init__(self) -> None:
        if self.model not in _LARGEST_BOUND:
            remedy = choices(str(self.model), _LARGEST_BOUND)
            raise SettingError(f"unknown SPRT model {self.model!r}: {remedy}")
        largest = _LARGEST_BOUND[self.model]
        for bound in (self.elo0, self.elo1):
            real_number(f"a {self.model} SPRT bound", bound, -largest, largest)
        if self.elo0 >= self.elo1:
            raise SettingError(
                f"SPRT needs ELO0 below ELO1, such as 0 10, not {self.elo0:g} {self.elo1:g}"
            )
        real_number("alpha", self.alpha, 1e-9, 0.49)
        real_number("beta", self.beta, 1e-9, 0.49)

    @property
    def limits(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[float]) -> float:
        """The log-likelihood ratio, from five counts of pairs or three of games, worst first."""
        if not any(counts):
            return 0.0
        counts = filled(counts)
        shares = [count / sum(counts) for count in counts]
        fit = _logistic_fit if self.model == "logistic" else _normalized_fit
        fits = zip(counts, fit(shares, self.elo0), fit(shares, self.elo1), strict=True)
        return sum(count * math.log(under_h1 / under_h0) for count, under_h0, under_h1 in fits)

    def verdict(self, llr: float) -> str | None:
        """The hypothesis that is accepted, "H0" or "H1", or None while the test must go on."""
        lower, upper = self.limits
        return "H1" if llr >= upper else "H0" if llr <= lower else None

    def standing(self, llr: float) -> str:
        return "LLR {:+.2f} (limits {:+.2f}, {:+.2f})".format(llr, *self.limits)

    def __str__(self) -> str:
        return (
            f"SPRT [{self.elo0:g}, {self.elo1:g}] in {self.model} Elo, "
            f"alpha {self.alpha:g}, beta {self.beta:g}"
        )


def _logistic_fit(shares: list[float], elo: float) -> list[float]:
    mean = score_of(elo)
    return _tilt(shares, [score - mean for score in bin_scores(shares)])


def _normalized_fit(shares: list[float], elo: float) -> list[float]:
    ratio = elo * math.sqrt(len(shares) // 2) / (2 * ELO_PER_LOGIT)
    fit = [1 / len(shares)] * len(shares)
    for _ in range(_MOST_STEPS):
        mean, variance = moments(fit)
        gaps = [
            score - 0.5 - ratio * (variance + (score - mean) ** 2) / (2 * math.sqrt(variance))
            for score in bin_scores(shares)
        ]
        if not min(gaps) < 0 < max(gaps):
            break
        before, fit = fit, _tilt(shares, gaps)
        if math.dist(before, fit) < 1e-12:
            break
    return fit


def _tilt(shares: list[float], gaps: list[float]) -> list[float]:
    """The distribution that best explains `shares` among those whose mean gap is zero."""
    from scipy.optimize import brentq  # slow to import, and a plain match never needs it

    def tilted(pull: float) -> list[float]:
        return [share / (1 + pull * gap) for share, gap in zip(shares, gaps, strict=True)]

    def mean_gap(pull: float) -> float:
        return sum(share * gap for share, gap in zip(tilted(pull), gaps, strict=True))

    inside = 1 - 1e-15
    return tilted(brentq(mean_gap, -inside / max(gaps), -inside / min(gaps), xtol=1e-15))
