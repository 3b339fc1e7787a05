"""The clock's arithmetic, on made-up times."""

import pytest

from wyb._search.budget import less_lag, time_limit, time_target, worth_deepening


def test_equal_shares_spread_nearly_all_the_clock_over_the_game():
    left, spent = 60.0, []
    for moves_left in range(40, 0, -1):
        spent.append(time_target(left, 1 / moves_left))
        left -= spent[-1]
    assert 0 < left < 6
    assert spent == pytest.approx([60 / 40] * 40, rel=0.5)


def test_a_move_may_overrun_its_target_but_never_the_clock():
    assert time_target(60, 0.05) < time_limit(60, 0.05) < 60 / 4
    assert time_limit(60, 1.0) < 60
    assert time_limit(-1, 0.05) == time_target(-1, 0.05) == 0


@pytest.mark.parametrize(
    ("elapsed", "two_iterations_ago", "limit", "expected"),
    [
        pytest.param(0.01, 0.0, 3.0, True, id="just begun"),
        pytest.param(0.6, 0.15, 3.0, True, id="doubling ends near the target"),
        pytest.param(0.6, 0.01, 3.0, False, id="steep growth ends far past it"),
        pytest.param(0.6, 0.15, 1.1, False, id="it would be cut off"),
        pytest.param(1.1, 1.0, 3.0, False, id="the target has passed"),
    ],
)
def test_another_iteration_starts_only_if_it_should_finish(
    elapsed, two_iterations_ago, limit, expected
):
    assert worth_deepening(elapsed, two_iterations_ago, 1.0, limit) == expected


@pytest.mark.parametrize(("left", "increment"), [(10, 0.1), (1, 1), (0.1, 5), (60, 0.001)])
@pytest.mark.parametrize("plan", [time_target, time_limit])
def test_an_increment_is_spent_but_never_before_it_comes(left, increment, plan):
    for _ in range(400):
        spent = plan(left, 0.03, increment)
        assert spent < left
        left += increment - spent
    assert spent == pytest.approx(increment, rel=0.35)


@pytest.mark.parametrize(("left", "increment"), [(5, 0), (180, 0), (0.1, 0.01)])
def test_a_managers_clock_lasts_a_long_game_though_every_move_lags(left, increment):
    for moves_left in range(200, 0, -1):
        spendable = less_lag(left, increment, moves_left)
        left -= time_target(spendable, 1 / min(15, moves_left), increment) + 0.002
        assert left > 0
        left += increment
