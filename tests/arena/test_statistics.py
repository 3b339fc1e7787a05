import json
import math

import numpy as np
import pytest
from scipy.optimize import minimize

import wyb
from scripts.benchmarks.intervals import STYLES, match_coverage, tournament_coverage
from tests.support import VECTORS
from wyb._arena.ratings import rate_agents
from wyb._arena.sprt import Sprt
from wyb._arena.statistics import Z95, elo_of_counts, score_interval, standard_error
from wyb._base.elo import elo_of, estimate_text, score_of
from wyb._play.seen import Seen

CASES = json.loads((VECTORS / "stats_vectors.json").read_text())


def counts_of(case):
    return case.get("ldw") or case["pentanomial"]


def result_of(pentanomial, **more):
    """A match whose middle bin holds pairs of draws."""
    lost, worse, level, better, won = map(int, pentanomial)
    totals = 2 * won + better, worse + 2 * level + better, 2 * lost + worse
    more.setdefault("distinct_games", sum(totals))
    return wyb.MatchResult("a", "b", "depth 1", *totals, list(map(int, pentanomial)), **more)


@pytest.mark.parametrize("case", CASES["elo"])
def test_rating_vectors(case):
    elo, reach = elo_of_counts(counts_of(case)), Z95 * standard_error(counts_of(case))
    error = (elo_of(score_of(elo) + reach) - elo_of(score_of(elo) - reach)) / 2
    assert (elo, error) == pytest.approx((case["elo"], case["error95"]), abs=1e-5)


@pytest.mark.parametrize("case", CASES["llr"])
def test_ratio_vectors(case):
    test = Sprt(case["elo0"], case["elo1"], case["model"])
    assert test.llr(counts_of(case)) == pytest.approx(case["llr"], abs=1e-5)


def share_accepting_h1(test, chances, runs, seed):
    rng, accepted = np.random.default_rng(seed), 0
    known = {}
    for _ in range(runs):
        counts, verdict = [0] * 5, None
        while verdict is None:
            counts[rng.choice(5, p=chances)] += 1
            if tuple(counts) not in known:
                known[tuple(counts)] = test.llr(counts)
            verdict = test.verdict(known[tuple(counts)])
        accepted += verdict == "H1"
    return accepted / runs


@pytest.mark.parametrize(
    ("test", "runs"), [(Sprt(0, 100), 600), (Sprt(0, 150, "normalized"), 200)], ids=str
)
def test_false_positives_between_equals_are_about_alpha(test, runs):
    share = share_accepting_h1(test, [0.15, 0.15, 0.4, 0.15, 0.15], runs, seed=1)
    assert 0 < share <= test.alpha + 2 * math.sqrt(test.alpha * (1 - test.alpha) / runs)


def test_a_true_lead_is_found():
    win = 1 / (1 + 10 ** (-100 / 400))
    chances = [(1 - win) ** 2, 0, 2 * win * (1 - win), 0, win**2]
    assert share_accepting_h1(Sprt(0, 100), chances, 200, seed=2) > 0.92


@pytest.mark.parametrize("model", ["logistic", "normalized"])
@pytest.mark.parametrize("bounds", [(0, 5), (-200, 200), (-200, -199), (150, 200)])
@pytest.mark.parametrize("pairs", [1, 50, 10**7])
@pytest.mark.parametrize("place", range(5))
def test_lopsided_results_stay_finite(model, bounds, pairs, place):
    counts = [pairs * (each == place) for each in range(5)]
    result = result_of(counts, _sprt=Sprt(*bounds, model))
    json.dumps(result.to_dict(), allow_nan=False)
    assert result.elo_error is None
    assert "too little variation" in str(result)
    if place in (0, 4):
        assert (result.llr > 0) == (place == 4)


def test_a_sweep_gives_the_bound_at_which_it_would_be_a_surprise():
    low, high = result_of([0, 0, 0, 0, 50]).elo_interval
    assert high is None
    assert (1 / (1 + 10 ** (-low / 400))) ** 50 == pytest.approx(0.05)


@pytest.mark.parametrize("case", [case for case in CASES["elo"] if "pentanomial" in case])
def test_long_matches_give_the_published_figures(case):
    result = result_of(case["pentanomial"])
    found = result.elo, result.elo_error, result.los
    assert found == pytest.approx((case["elo"], case["error95"], case["los"]), abs=1e-4)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("games", [10, 12, 20])
def test_short_matches_reach_their_coverage(games, style):
    assert min(match_coverage(games, lead, style) for lead in range(-900, 901, 30)) >= 0.95


@pytest.mark.parametrize("counts", [[1, 0, 2, 3, 4], [0, 1, 18, 1, 0], [0, 0, 3, 0, 12]])
def test_a_short_interval_is_that_of_random_weights(counts):
    def quantile(adverse, share):
        weights = np.random.default_rng(0).dirichlet(np.add(counts, adverse) + 1e-9, 40_000)
        return np.quantile(weights @ np.linspace(0, 1, 5), share)

    expected = quantile([0.7, 0, 0, 0, 0], 0.025), quantile([0, 0, 0, 0, 0.7], 0.975)
    assert score_interval(counts) == pytest.approx(expected, abs=0.015)


def test_the_error_the_interval_and_the_superiority_tell_one_story():
    for counts in np.random.default_rng(0).multinomial(9, [0.1, 0.1, 0.2, 0.2, 0.4], 200):
        result, mirrored = result_of(counts), result_of(counts[::-1])
        low, high = result.elo_interval
        assert low < result.elo < high and result.elo_error == (high - low) / 2
        assert (low > 0) == (result.los > 0.975)
        assert (*mirrored.elo_interval, mirrored.los) == pytest.approx(
            (-high, -low, 1 - result.los)
        )


def test_a_lopsided_interval_is_shown_by_its_ends():
    result = result_of([0, 0, 3, 0, 12])
    low, high = result.elo_interval
    shown = f"+381 ({low:+.0f} to {high:+.0f})"
    assert shown in str(result) and shown in result._repr_html_()
    assert "+56 ± 28 Elo" in str(result_of([34, 54, 63, 64, 75]))
    assert estimate_text(100, 101, (1, 203)) == "+100 (+1 to +203)"


@pytest.mark.parametrize("repeats", [[9, 0, 0, 0, 0], [0, 0, 500, 0, 0], [20, 30, 50, 80, 90]])
def test_repeats_never_add_confidence(repeats):
    fresh, test = [2, 3, 5, 8, 9], Sprt(0, 20)
    once = result_of(fresh, _sprt=test)
    total = np.add(fresh, repeats)
    again = result_of(total, distinct_games=54, _fresh_pentanomial=fresh, _sprt=test)
    assert again.elo_error >= once.elo_error
    assert 0 <= again.llr <= once.llr
    assert 0.5 <= again.los <= once.los


@pytest.mark.parametrize(
    "settings",
    [(5, 5), (5, 0), (0, math.nan), (0, 232, "normalized"), (0, 5, "bayes"), (0, 5, "logistic", 0)],
)
def test_impossible_tests_are_refused(settings):
    with pytest.raises(wyb.SettingError):
        Sprt(*settings)


def test_seen_tells_repeats_from_new_values():
    seen = Seen()
    assert all(seen.is_new(number) for number in range(20_000))
    assert not any(seen.is_new(number) for number in range(0, 20_000, 7))


def simulated_matches(elos, pairs, rng):
    matches = {}
    for first in range(len(elos)):
        for second in range(first + 1, len(elos)):
            win = 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
            lost, level, won = rng.multinomial(pairs, [(1 - win) ** 2, 2 * win * (1 - win), win**2])
            matches[first, second] = result_of([lost, 0, level, 0, won])
    return matches


def test_ratings_maximise_the_likelihood():
    matches = simulated_matches([300, 50, -100, -250], 40, np.random.default_rng(0))

    def cost(elos):
        total = elos.sum() ** 2
        for (first, second), result in matches.items():
            win = 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
            total -= result.score * math.log(win) + (1 - result.score) * math.log(1 - win)
        return total

    best = minimize(
        cost,
        np.zeros(4),
        method="Nelder-Mead",
        options={
            "initial_simplex": 100 * np.eye(5, 4),
            "xatol": 1e-4,
            "fatol": 1e-12,
            "maxiter": 9999,
        },
    ).x
    assert [each.elo for each in rate_agents("abcd", matches).values()] == pytest.approx(
        best, abs=0.01
    )


@pytest.mark.parametrize(
    ("games", "elos", "style"),
    [(10, (0, 0, 0), "Decisive"), (10, (700, 0, 0), "Some draws"), (20, (60, 0, -60), "Drawish")],
)
def test_short_tournaments_reach_their_coverage(games, elos, style):
    assert tournament_coverage(games, elos, style, ratings=300) >= 0.95


def test_long_tournaments_have_no_wider_intervals_than_they_need():
    assert 0.92 < tournament_coverage(600, (150, 0, -150), "Decisive", ratings=600) < 0.98


@pytest.mark.parametrize("counts", [[34, 54, 63, 64, 75], [0, 0, 3, 0, 12], [0, 1, 4, 0, 0]])
def test_two_ratings_agree_with_their_match(counts):
    match = result_of(counts)
    ratings = rate_agents("ab", {(0, 1): match})
    assert ratings[0].elo - ratings[1].elo == pytest.approx(match.elo, abs=0.5)
    assert np.multiply(2, ratings[0].elo_interval) == pytest.approx(match.elo_interval)


def test_sweeps_are_rated_by_bounds():
    sweep = result_of([0, 0, 0, 0, 20])
    ratings = rate_agents("abc", {(1, 0): sweep, (1, 2): sweep, (2, 0): sweep})
    assert [(agent, each.bound) for agent, each in ratings.items()] == [
        (1, "at least"),
        (2, None),
        (0, "at most"),
    ]
    assert ratings[1].elo == pytest.approx(sweep.elo_interval[0]) == -ratings[0].elo


def test_all_draws_still_have_an_error_and_no_games_have_no_rating():
    level, unplayed = result_of([0, 0, 30, 0, 0]), result_of([0] * 5)
    ratings = rate_agents("abc", {(0, 1): level, (0, 2): unplayed})
    assert ratings[0].elo == 0 and 2 * ratings[0].elo_error == pytest.approx(level.elo_interval[1])
    assert ratings[2].elo is None
