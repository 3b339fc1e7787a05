"""Whatever the command, users' code is tried in Python before it is first compiled."""

import pytest

import wyb
from tests.games.test_conformance import END, added, edited
from wyb._rules import guarded_game
from wyb._rules.game_loader import load_game
from wyb._rules.usercode import watchdog

LEFT = "(24 - state[2]) % 8"


def evaluated(file):
    weights = wyb.Weights.create({"left": 1}, game=file)
    return wyb.evaluate(wyb.load_game(file).start(), weights)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            ("    state[0] = 1 - state[0]", "    state = state.copy()"),
            "line 11: play left the state",
        ),
        (("step + 1", "step // 2 + 1"), "line 7: generate_moves listed the move 1 twice"),
        (added("def hash_key(state): return state[1] // 99"), "line 27: hash_key gave one key"),
        (added("def exact_result(state): return 0"), "line 27: exact_result claims a draw"),
    ],
)
def test_train_refuses_a_broken_game(cli, edit, message):
    assert message in cli("train", "--game", edited(*edit), "--games", 2).refusal


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("state[2] += 2", "state[move - move - 1] += 2"), "line 14: play used state[-1]"),
        (("state[1] < 12", "state[1] >= 0"), "line 15: outcome had not ended a random game"),
    ],
)
def test_what_may_be_meant_is_only_warned_of(cli, caplog, edit, message):
    guarded_game.rehearse(load_game(edited(*edit)))
    assert message in caplog.text


def test_a_loop_in_a_helper_that_never_ends_is_laid_at_its_line(cli, monkeypatch):
    body = "sum(step % 3 for step in range(1 + state[1] << 40))"
    file = edited(LEFT, f"helper(state)\ndef helper(state):\n    unused = 0\n    return {body}")
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.2)
    with pytest.raises(wyb.UserCodeError, match="line 22: the feature 'left' was still looping"):
        evaluated(file)


def test_a_feature_may_be_random_or_fail_where_it_is_never_asked(cli):
    assert (
        1 <= evaluated(edited(LEFT, "random.random() + 12 // (12 - state[1])\nimport random")) < 2
    )


def test_a_pass_is_remembered(cli, monkeypatch):
    assert evaluated(edited(END, END)) == 0
    monkeypatch.setattr(guarded_game, "rehearse", pytest.fail)
    load_game("race.py").rehearse()


def test_an_uncompiled_loop_over_a_vast_range_is_ended(cli, monkeypatch):
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.2)
    position = load_game(edited("state[2] += 2 * move", "for _ in range(2**60): pass")).start()
    with pytest.raises(wyb.UserCodeError, match="line 14: play was still looping"):
        position.after(1)
