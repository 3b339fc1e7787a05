"""`check-game --referee` must find a misread rule, whichever way it errs."""

from pathlib import Path

import pytest

from tests.support import ROOT, public_files
from wyb._protocols.course.comparison import compare_with_referee
from wyb._protocols.course.referee import find_referee
from wyb._usercode.loading import load_game

MISREADINGS = {
    "no sideways moves": (", (0, -1), (0, 1)]", "]", "but your rules have no such move"),
    "one hop at most": ("                todo |= bit\n", "", "but your rules have no such move"),
    "a step onto water": (
        "STEPS[side][cell]:\n                if state[target] == PAD",
        "STEPS[side][cell]:\n                if state[target] >= PAD",
        "but the referee refuses",
    ),
    "the pad stays": (
        "state[target] = WATER, side",
        "state[target] = PAD, side",
        "referee refuses",
    ),
    "a shorter game": ("MAX_TURNS = 150", "MAX_TURNS = 149", "by the referee's play goes on"),
    "the wrong winner": ("RED if red > blue", "RED if red < blue", "has won, but by the referee's"),
    "a wrong reader": ("2 * step if", "3 * step if", "from_referee does not turn"),
    "a reader of tuples alone": (
        "in action.directions:",
        "in action.directions if type(action.directions) is tuple else ():",
        "mend from_referee",
    ),
    "no reader": ("def from_referee", "def unused", "define from_referee(state, action)"),
}


def difference(text, referee, games):
    Path("changed.py").write_text(text)
    game, referee = load_game("changed.py"), find_referee(referee)
    return compare_with_referee(game, referee, games, 0, lambda *_: None).difference


@pytest.mark.parametrize("name", MISREADINGS)
def test_a_misreading_is_found(project, name):
    right, wrong, message = MISREADINGS[name]
    rules = Path("freckers.py").read_text()
    assert right in rules
    assert message in difference(rules.replace(right, wrong), ".", 30).what


def test_a_kind_of_action_that_was_never_written_is_found(project):
    rules = Path("freckers.py").read_text().replace("return count + 1", "return max(count, 1)")
    found = difference(rules, "referee", 1)
    assert (found.ply, found.what[:31]) == (0, "the referee allows GrowAction()")


def test_the_command_shows_both_boards_and_fails(cli, project):
    rules = Path("freckers.py").read_text()
    Path("freckers.py").write_text(rules.replace("MAX_TURNS = 150", "MAX_TURNS = 9"))
    run = cli("check-game", "freckers.py", "--referee", ".", "--games", 1)
    assert run.status == 1 and "after 9 plies, by your rules it is a draw" in run.out
    assert "Yours:" in run.out and "The referee's:" in run.out


@pytest.mark.parametrize(("name", "year"), [("freckers", 2025), ("tetress", 2024)])
def test_the_examples_agree_with_the_official_referees(cli, name, year):
    (referee,) = public_files(f"referees/{year}")
    assert difference((ROOT / f"docs/examples/{name}.py").read_text(), referee, 2) is None


def test_a_missing_tetromino_is_found(cli):
    (referee,) = public_files("referees/2024")
    rules = (ROOT / "docs/examples/tetress.py").read_text()
    not_upright = "for piece in pieces if len({cell % N for cell in piece}) > 1)"
    found = difference(rules.replace("for piece in pieces)", not_upright), referee, 20)
    assert "no such move" in found.what
