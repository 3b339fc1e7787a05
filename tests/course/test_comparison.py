"""`check-game --referee` must find a misread rule, whichever way it errs."""

from pathlib import Path

import pytest

from tests.support import ROOT, public_files
from wyb._protocols.course.comparison import compare_with_referee
from wyb._protocols.course.referee import find_referee
from wyb._rules.game_loader import load_game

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


def edit_referee(old, new):
    file = Path("referee/game/__init__.py")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_board_that_cannot_draw_itself_still_shows_the_difference(project):
    edit_referee("self.render()", "self._rows()")
    edit_referee("def render(", "def _rows(")
    rules = Path("freckers.py").read_text()
    assert difference(rules, ".", 1) is None
    found = difference(rules.replace(*MISREADINGS["no sideways moves"][:2]), ".", 1)
    assert "no such move" in found.what and "render() fails" in str(found)


def test_a_broken_board_is_blamed(cli, project):
    edit_referee("self._ponds.pop()", "self.ponds.pop()")
    assert "raised AttributeError" in cli("check-game", *project[1:], "--games", 1).refusal


TALLY = """
from wyb.kernel import DRAW, ONGOING
MAX_MOVES = 50
def start(): return [0, 0]
def side_to_move(state): return state[1] % 2
def outcome(state): return ONGOING if state[1] < 12 else DRAW if not state[0] else int(state[0] < 0)
def generate_moves(state, moves):
    moves[:] = range(50)
    return 50
def play(state, move): state[:] = state[0] + move * (-1) ** state[1], state[1] + 1
def to_referee(state, move):
    from referee.game import Action
    return Action(move)
"""
TALLY_BOARD = """
Action = __import__("dataclasses").make_dataclass("Action", [("points", int)])
Action.__module__ = __name__
class Board:
    def __init__(self): self.past = []
    def apply_action(self, action): self.past.append(range(50).index(action.points))
    def undo_action(self): self.past.pop()
    turn_color = property(lambda self: PlayerColor(len(self.past) % 2))
    game_over = property(lambda self: len(self.past) == 12)
    @property
    def winner_color(self):
        lead = sum(self.past[::2]) - sum(self.past[1::2])
        return None if abs(lead) < 2 else PlayerColor(int(lead < 0))
"""


def test_a_margin_that_decides_one_game_in_sixty_is_found(project, monkeypatch):
    monkeypatch.setattr("wyb._protocols.course.comparison._THOROUGH_WORK", 0)
    with Path("referee/game/__init__.py").open("a") as file:
        file.write(TALLY_BOARD)
    assert "by the referee's it is a draw" in difference(TALLY, ".", None).what
