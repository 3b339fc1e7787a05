"""Maximum-likelihood ratings from the matches of a tournament. docs/design.md has the formulas.

Finite ratings exist only within a group: agents that have all taken points from each other,
directly or through others. The largest group averages zero. Any other is placed by a bound.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.csgraph import shortest_path
from scipy.special import expit, log_expit, logit

from wyb._arena.records import Pairing
from wyb._arena.result import MatchResult, score_bounds
from wyb._arena.standings import Standing
from wyb._base.elo import ELO_PER_LOGIT

_MOST_STEPS = 200
_WIDEST_LOGIT = 500.0


def rate_agents(
    names: Sequence[str], matches: Mapping[Pairing, MatchResult]
) -> dict[int, Standing]:
    """Each agent's row by its place in the list, the strongest first."""
    count = len(names)
    games, points, forfeits, pairs, lowest = _tables(count, matches)
    scores = points / np.maximum(games, 1)
    scored_on = np.isfinite(shortest_path(pairs * scores > 0, unweighted=True))
    tiers = scored_on.sum(axis=1) - scored_on.sum(axis=0)
    groups = sorted({tuple(np.flatnonzero(row).tolist()) for row in scored_on & scored_on.T})
    linked = (scored_on | scored_on.T).sum(axis=1)
    anchor = max(groups, key=lambda group: (linked[group[0]], len(group), -abs(tiers[group[0]])))

    logits = np.zeros(count)
    for group in groups:
        within = np.ix_(group, group)
        logits[list(group)] = _fit(pairs[within], scores[within], logits[list(group)])

    totals = zip(
        names, *(each.sum(axis=1).tolist() for each in (games, points, forfeits)), strict=True
    )
    rows = [
        Standing(name, None, None, None, int(n), won, int(lost)) for name, n, won, lost in totals
    ]
    for group in groups:
        across = np.ix_(group, anchor)
        if group == anchor and pairs[list(group)].any():
            ends = _ends(pairs[across], scores[across], lowest[across], logits[list(group)])
            for agent, (low, high) in zip(group, (ends * ELO_PER_LOGIT).tolist(), strict=True):
                rows[agent] = row = replace(rows[agent], elo=float(logits[agent] * ELO_PER_LOGIT))
                if len(group) > 1:
                    rows[agent] = replace(row, elo_error=(high - low) / 2, elo_interval=(low, high))
        elif pairs[across].any():
            side = 1 if scored_on[group[0], anchor[0]] else -1
            leads = side * (logits[:, None] - logits)[across]
            shift = side * _least_lead(pairs[across], leads)
            for agent in group:
                elo = float((logits[agent] + shift) * ELO_PER_LOGIT)
                bound, interval = (
                    ("at least", (elo, None)) if side > 0 else ("at most", (None, elo))
                )
                rows[agent] = replace(rows[agent], elo=elo, bound=bound, elo_interval=interval)
    order = sorted(range(count), key=lambda agent: (-tiers[agent], -round(float(logits[agent]), 9)))
    return {agent: rows[agent] for agent in order}


def _tables(count: int, matches: Mapping[Pairing, MatchResult]) -> np.ndarray:
    """Each row's games, points, forfeits, distinct pairs and lowest score against each column."""
    tables = np.zeros((5, count, count))
    for (a, b), each in matches.items():
        if games := each.games:
            pairs, (low, high) = max(each.distinct_games, 1) / 2, score_bounds(each)
            points = each.wins + each.draws / 2
            tables[:, a, b] = games, points, each.losses_by_forfeit, pairs, low
            tables[:, b, a] = games, games - points, each.wins_by_forfeit, pairs, 1 - high
    return tables


def _fit(pairs: np.ndarray, scores: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """One group's ratings in logits, with mean zero, by Newton's method from a first guess."""
    for _ in range(_MOST_STEPS):
        surplus = (pairs * (scores - expit(logits[:, None] - logits))).sum(axis=1)
        step = np.linalg.solve(_curvature(pairs, logits), surplus)
        logits = logits + step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-6:  # the next would be its square
            break
    return logits


def _curvature(pairs: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The constant fills the one flat direction, where all ratings rise together."""
    expected = expit(logits[:, None] - logits)
    links = pairs * expected * (1 - expected)
    return np.diag(links.sum(axis=1)) - links + 1 / len(pairs)


def _ends(
    pairs: np.ndarray, scores: np.ndarray, lowest: np.ndarray, logits: np.ndarray
) -> np.ndarray:
    """Each agent's 95% interval: its rating once every pairing has gone against it, or for it.

    A pairing goes a share of the way to the end of its own interval. The shares follow its effect
    on the rating, and their squares sum to 1, as the errors of independent matches do.
    """
    ends = np.zeros((len(pairs), 2))
    room = scores - lowest
    sweeps = (lowest <= 0) | (scores >= 1)  # these move in score, since their Elo is not finite
    odds = logit(np.where(sweeps, 0.5, scores))
    reach = odds - logit(np.where(sweeps, 0.5, lowest))
    for agent, response in enumerate(np.linalg.inv(_curvature(pairs, logits))):
        for end, sign in enumerate((1, -1)):
            effects = room * pairs * np.maximum(sign * (response[:, None] - response), 0)
            shares = effects / (np.linalg.norm(effects) or 1)
            lost = np.where(sweeps, shares * room, scores - expit(odds - shares * reach))
            ends[agent, end] = _fit(pairs, scores - lost + lost.T, logits)[agent]
    return ends


def _least_lead(pairs: np.ndarray, leads: np.ndarray) -> float:
    """The further lead below which sweeping all these pairs would have a chance under 5%."""

    def surprise(lead: float) -> float:
        return float((pairs * log_expit(leads + lead)).sum()) - math.log(0.05)

    return brentq(surprise, -_WIDEST_LOGIT, _WIDEST_LOGIT)
