"""Whatever the command, users' code is tried against Python when it is first compiled."""

from pathlib import Path

import pytest

import wyb
from tests.games.test_conformance import END, added, edited
from wyb._rules.usercode import guarded_game, guards, watchdog
from wyb._rules.usercode.game_loader import load_game

LEFT = "(24 - state[2]) % 8"
IN_A_SETS_ORDER = "[step for step in {state[1] + 64, state[1] + 9, state[1] + 2}][0] % 3 + 1"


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


def test_a_rule_that_differs_compiled_is_refused_with_a_true_remedy(cli):
    game = edited("state[2] += 2 * move", f"state[2] += {IN_A_SETS_ORDER}")
    problem, _, remedy, *_ = (
        cli("perft", 1, "--game", game).refusal.split("race.py, ")[1].split("\n")
    )
    assert problem.startswith("line 14: play gave ")
    assert "sorted(" in remedy


def test_a_feature_set_that_differs_compiled_is_refused(cli):
    write = f"def write(state, side, out): out.add(0, {IN_A_SETS_ORDER})"
    game = edited(*added(f"{write}\nFEATURE_SETS = [FeatureSet('x', write, ['a'])]"))
    weights = wyb.Weights.create({"a": 1}, game=game, features="x")
    with pytest.raises(wyb.UserCodeError, match=r"line 27: the feature set 'x' gave .* index 0"):
        wyb.evaluate(wyb.load_game(game).start(), weights)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("(1 + state[1]) ** (state[0] - 1)", "raised a whole number to a negative power"),
        ("sum(step % 3 for step in range(state[1] << 40))", "was still looping"),
    ],
)
def test_a_stop_in_a_helper_is_laid_at_its_line(cli, body, message):
    file = edited(LEFT, f"helper(state)\ndef helper(state):\n    unused = 0\n    return {body}")
    with pytest.raises(wyb.UserCodeError, match=f"line 22: the feature 'left' {message}"):
        evaluated(file)


def test_a_feature_may_be_random_or_fail_where_it_is_never_asked(cli):
    assert (
        1 <= evaluated(edited(LEFT, "random.random() + 12 // (12 - state[1])\nimport random")) < 2
    )


def test_a_pass_is_remembered(cli, monkeypatch):
    assert evaluated(edited(END, END)) == 0
    Path("race.py").write_text(f"# The same code, loaded afresh.\n{Path('race.py').read_text()}")
    monkeypatch.setattr(guards, "compare_on_samples", pytest.fail)
    monkeypatch.setattr(guarded_game, "rehearse", pytest.fail)
    assert evaluated("race.py") == 0


def test_an_uncompiled_loop_over_a_vast_range_is_ended(cli, monkeypatch):
    position = load_game(edited("state[2] += 2 * move", "for _ in range(2**60): pass")).start()
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.2)
    with pytest.raises(wyb.UserCodeError, match="line 14: play was still looping"):
        position.after(1)
