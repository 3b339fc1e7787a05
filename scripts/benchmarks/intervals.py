"""How often the 95% intervals of matches and tournaments hold the true Elo.

Each cell is the lowest share and the mean, over leads from 0 to 800 Elo or over four fields of
agents. It plays no games, and takes a few minutes.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated

import numpy as np
import typer
from scipy.stats import multinomial

from wyb._arena.ratings import rate_agents
from wyb._arena.result import MatchResult

from ._tables import Rows, print_table

LENGTHS = (10, 20, 50, 200, 1000)
LEADS = range(0, 801, 50)
STYLES = {  # the share of the possible draws, and what an opening gives one colour, in Elo
    "Decisive": (0.0, 0),
    "Some draws": (0.3, 100),
    "Drawish": (0.9, 0),
    "Decided openings": (0.1, 600),
}
FIELDS = ((0, 0, 0), (300, 0, -300), (700, 0, 0), range(0, 800, 100))
MOST_EXACT_PAIRS = 25


def pair_chances(lead: float, draws: float, bias: float) -> np.ndarray:
    """Of a pair's five results. Its mean score is that of `lead` Elo, whatever the bias."""
    mean = 1 / (1 + 10 ** (-lead / 400))
    swing = min(mean, 1 - mean) * math.tanh(bias * math.log(10) / 800)
    games = []
    for score in (mean + swing, mean - swing):
        drawn = 2 * draws * min(score, 1 - score)
        games.append([1 - score - drawn / 2, drawn, score - drawn / 2])
    return np.convolve(games[0], games[1])


@cache
def match_of(counts: tuple[int, ...]) -> MatchResult:
    lost, worse, level, better, won = counts
    totals = 2 * won + better, worse + 2 * level + better, 2 * lost + worse
    return MatchResult("a", "b", "", *totals, list(counts), sum(totals))


def ends_of(interval: tuple[float | None, float | None]) -> tuple[float, float]:
    low, high = interval
    return -math.inf if low is None else low, math.inf if high is None else high


@cache
def every_result(pairs: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pentanomial, and its interval."""
    splits = itertools.combinations_with_replacement(range(pairs + 1), 4)
    counts = np.diff([(0, *split, pairs) for split in splits])
    return counts, intervals_of(counts)


def intervals_of(counts: np.ndarray) -> np.ndarray:
    return np.array([ends_of(match_of(tuple(each)).elo_interval) for each in counts.tolist()])


def match_coverage(games: int, lead: float, style: str, runs: int = 5000) -> float:
    """Exact for a short match, and otherwise by seeded samples."""
    chances, pairs = pair_chances(lead, *STYLES[style]), games // 2
    if pairs <= MOST_EXACT_PAIRS:
        counts, ends = every_result(pairs)
        weights = multinomial.pmf(counts, pairs, chances)
    else:
        samples = np.random.default_rng(0).multinomial(pairs, chances, runs)
        counts, weights = np.unique(samples, axis=0, return_counts=True)
        ends = intervals_of(counts)
    return float(np.average((ends[:, 0] <= lead) & (lead <= ends[:, 1]), weights=weights))


def ratings_covered(
    games: int, elos: Sequence[int], style: str, random: np.random.Generator
) -> Iterator[bool]:
    """In one round robin. The truth is centred as the ratings are: on those that are no bounds."""
    matches = {}
    for first, second in itertools.combinations(range(len(elos)), 2):
        chances = pair_chances(elos[first] - elos[second], *STYLES[style])
        matches[first, second] = match_of(tuple(random.multinomial(games // 2, chances).tolist()))
    ratings = rate_agents([*map(str, elos)], matches)
    centre = np.mean([elos[agent] for agent, each in ratings.items() if not each.bound])
    for agent, each in ratings.items():
        if each.elo_interval != (None, None):
            low, high = ends_of(each.elo_interval)
            yield bool(low <= elos[agent] - centre <= high)


def tournament_coverage(games: int, elos: Sequence[int], style: str, ratings: int = 1000) -> float:
    random = np.random.default_rng(0)
    runs = (ratings_covered(games, elos, style, random) for _ in range(ratings // len(elos)))
    return float(np.mean(list(itertools.chain.from_iterable(runs))))


def rows(lengths: Sequence[int]) -> Rows:
    def cell(shares: Sequence[float]) -> str:
        return f"{min(shares):.1%}, {np.mean(shares):.1%}"

    for style in STYLES:
        yield style, *(cell([match_coverage(n, lead, style) for lead in LEADS]) for n in lengths)
    cases = list(itertools.product(FIELDS, STYLES))
    yield "Tournaments", *(cell([tournament_coverage(n, *each) for each in cases]) for n in lengths)


def main(games: Annotated[list[int] | None, typer.Option(help="In a match.")] = None) -> None:
    lengths = games or LENGTHS
    print_table(["Games", *(f"{each:,}" for each in lengths)], rows(lengths))
