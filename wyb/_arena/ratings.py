"""Maximum-likelihood ratings from the matches of a tournament. docs/matches.md has the formulas.

Finite ratings exist only within a group: agents that have all taken points from each other,
directly or through others. The largest group averages zero. Any other is placed by a bound.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.csgraph import shortest_path
from scipy.special import expit, log_expit

from wyb._arena.records import Pairing
from wyb._arena.result import MatchResult, pair_variance
from wyb._arena.statistics import Z95

_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS = 200
_WIDEST_LOGIT = 500.0


@dataclass(frozen=True)
class Strength:
    elo: float | None = None
    elo_error: float | None = None
    bound: str | None = None  # "at least" or "at most", when `elo` is a 95% bound


def rate_agents(count: int, matches: Mapping[Pairing, MatchResult]) -> dict[int, Strength]:
    """Each agent's strength by its place in the list, the strongest first."""
    pairs, scores, variances = _tables(count, matches)
    scored_on = np.isfinite(shortest_path(pairs * scores > 0, unweighted=True))
    tiers = scored_on.sum(axis=1) - scored_on.sum(axis=0)
    groups = sorted({tuple(np.flatnonzero(row).tolist()) for row in scored_on & scored_on.T})
    linked = (scored_on | scored_on.T).sum(axis=1)
    anchor = max(groups, key=lambda group: (linked[group[0]], len(group), -abs(tiers[group[0]])))

    logits, errors = np.zeros(count), np.zeros(count)
    for group in groups:
        within = np.ix_(group, group)
        fitted = _fit(pairs[within], scores[within], variances[within])
        logits[list(group)], errors[list(group)] = fitted

    strengths = dict.fromkeys(range(count), Strength())
    sides = np.where(scored_on[:, anchor[0]], 1, -1)
    for group in groups:
        across = np.ix_(group, anchor)
        if group == anchor and pairs[list(group)].any():
            for agent in group:
                error = float(errors[agent] * _ELO_PER_LOGIT) or None
                strengths[agent] = Strength(float(logits[agent] * _ELO_PER_LOGIT), error)
        elif pairs[across].any():
            side = int(sides[group[0]])
            leads = side * (logits[:, None] - logits)[across]
            shift = side * _least_lead(pairs[across], leads)
            for agent in group:
                elo = float((logits[agent] + shift) * _ELO_PER_LOGIT)
                strengths[agent] = Strength(elo, None, "at least" if side > 0 else "at most")
    order = sorted(strengths, key=lambda agent: (-tiers[agent], -round(float(logits[agent]), 9)))
    return {agent: strengths[agent] for agent in order}


def _tables(count: int, matches: Mapping[Pairing, MatchResult]) -> np.ndarray:
    """For each row against each column: distinct pairs, their mean score, and its variance."""
    tables = np.zeros((3, count, count))
    for (first, second), result in matches.items():
        if result.score is None:
            continue
        # Failing a measured one, it is that of two games that cannot be drawn.
        variance = pair_variance(result) or result.score * (1 - result.score) / 2
        pairs = max(result.distinct_games, 1) / 2
        tables[:, first, second] = pairs, result.score, variance
        tables[:, second, first] = pairs, 1 - result.score, variance
    return tables


def _fit(
    pairs: np.ndarray, scores: np.ndarray, variances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One group's ratings in logits, with mean zero, by Newton's method, and their 95% errors."""
    logits = np.zeros(len(pairs))
    for _ in range(_MOST_STEPS):
        expected = expit(logits[:, None] - logits)
        curvature = _laplacian(pairs * expected * (1 - expected))
        # The constant fills the one flat direction, where all ratings rise together.
        inverse = np.linalg.inv(curvature + 1 / len(pairs)) - 1 / len(pairs)
        step = inverse @ (pairs * (scores - expected)).sum(axis=1)
        logits += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    # A pairing without variation, such as a sweep, is given the spread that the ratings predict.
    spread = np.where(variances > 0, variances, expected * (1 - expected) / 2)
    covariance = inverse @ _laplacian(pairs * spread) @ inverse
    return logits, Z95 * np.sqrt(np.diag(covariance))


def _laplacian(links: np.ndarray) -> np.ndarray:
    return np.diag(links.sum(axis=1)) - links


def _least_lead(pairs: np.ndarray, leads: np.ndarray) -> float:
    """The further lead below which sweeping all these pairs would have a chance under 5%."""

    def surprise(lead: float) -> float:
        return float((pairs * log_expit(leads + lead)).sum()) - math.log(0.05)

    return brentq(surprise, -_WIDEST_LOGIT, _WIDEST_LOGIT)
