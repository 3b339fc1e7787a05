import json
import sys
from pathlib import Path

import pytest

from tests.support import ROOT
from wyb._search.settings import Limit


@pytest.fixture(autouse=True)
def quick_partner(monkeypatch):
    monkeypatch.setattr("wyb._protocols.hosting.sparring_partner._IN_EARNEST", Limit(depth=1))


@pytest.fixture
def failing(cli, student):
    def check(body, top="", *options):
        run = cli("check-agent", student(body, top), "--json", *options)
        assert run.status == 1
        return json.loads(run.out)

    return check


def test_a_sound_player_passes_through_everything_with_both_colours(cli, student):
    found = cli("check-agent", student(top="import numpy"), "--json").json
    assert found["passed"] and found["forbidden_imports"] == []
    assert found["cpu_seconds"] > 0 and 1 < found["peak_memory_mb"] < 100
    for colour in ("white", "black"):
        met = set(found["played_through"][colour])
        assert {"the first shrink", "the second shrink", "the opponent's forfeited turn"} <= met


def test_the_first_illegal_action_is_shown_with_its_board(cli, student):
    body = "def pick(self, actions): return (7, 7) if self.ply > 1 else (3, 3)"
    run = cli("check-agent", student(body))
    assert run.status == 1 and "FAILED" in run.out
    assert "at ply 2 it played the illegal action (7, 7)\n    X - " in run.out


def test_a_crash_on_a_forfeited_turn_is_found(failing):
    body = """
    def update(self, action):
        if self.ply >= 24:
            (x, y), target = action
        super().update(action)
    """
    forfeits = failing(body)["forfeits"]
    assert [each["ply"] for each in forfeits] == [26, 25]
    assert (
        "forfeited turn (None)" in forfeits[0]["reason"] and "TypeError" in forfeits[0]["traceback"]
    )


def test_a_player_may_refuse_a_forfeit_that_is_only_staged(cli, student, monkeypatch):
    monkeypatch.setattr("wyb._protocols.hosting.trial.MOST_GAMES_A_SIDE", 1)
    body = """
    def update(self, action):
        self.me, self.other = self.other, self.me
        assert action in (self.actions() or [None])
        self.me, self.other = self.other, self.me
        super().update(action)
    """
    found = cli("check-agent", student(body), "--json").json
    assert found["passed"] and "refuses illegal updates" in found["warnings"][0]


def test_a_player_that_ignores_the_shrink_fails(failing):
    body = """
    def shrink(self): pass
    def pick(self, actions): return random.choice(actions)
    """
    assert min(each["ply"] for each in failing(body)["forfeits"]) >= 152


def test_shared_state_is_found(failing, monkeypatch):
    monkeypatch.setattr("wyb._protocols.hosting.trial.MOST_GAMES_A_SIDE", 1)
    body = """
    def __init__(self, colour):
        super().__init__(colour)
        Student.colour = colour
    def action(self, turns):
        self.me = Student.colour
        return super().action(turns) if self.me != self.other else None
    """
    assert "against itself" in failing(body)["forfeits"][0]["reason"]


def test_imports_threads_processes_and_memory_are_reported(failing):
    top = """
    import importlib, subprocess, threading, lxml
    importlib.import_module("filelock")
    threading.Thread(target=int).start()
    subprocess.run("true")
    BALLAST = b"x" * 120_000_000
    """
    found = failing("def action(self, turns): return None", top)
    assert found["forbidden_imports"] == ["lxml", "filelock"]
    assert 110 < found["peak_memory_mb"] < 160
    problems = "\n".join(found["problems"])
    assert all(each in problems for each in ("lxml (agent.py, line", "thread", "process", "100 MB"))


def test_the_clock_is_enforced(failing):
    found = failing("def pick(self, actions):\n    while True: pass", "", "--clock", 0.1)
    assert "out of time" in found["forfeits"][0]["reason"] and found["cpu_seconds"] >= 0.1


def test_a_wrong_path_is_a_mistake_not_a_failure(cli):
    assert "no .py file or folder" in cli("check-agent", "classic").refusal


def test_it_is_imported_as_the_referee_imports_it(cli, student, tmp_path):
    student(top="import helper", path="pkg/__init__.py")
    (tmp_path / "pkg/helper.py").touch()
    run = cli("check-agent", "pkg")
    assert run.status == 1 and "No module named 'helper'" in run.out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps the virtual peak")
@pytest.mark.parametrize(("megabytes", "passes"), [(150, True), (210, False)])
def test_virtual_size_is_judged_as_the_referee_does(cli, student, monkeypatch, megabytes, passes):
    monkeypatch.setattr("wyb._protocols.hosting.trial.MOST_GAMES_A_SIDE", 1)
    top = f"import mmap\nUNTOUCHED = mmap.mmap(-1, {megabytes} << 20)"
    run = cli("check-agent", student(top=top))
    assert (run.status == 0) == passes and "its virtual size grew by" in run.out


SOUND = {"clock": 5, "memory": 50, "libraries": [], "pass_move": None, "stages": {}}
FOUR = """
class Player:
    def __init__(self, colour): self.heights = [0] * 7
    def action(self, turns):
        self.update(column := self.heights.index(min(self.heights)))
        return column
    def update(self, column): self.heights[column] += 1
"""


@pytest.mark.parametrize(
    ("stated", "turns", "message"),
    [
        (SOUND, "0", None),
        ({"clock": 5}, "0", "lacks the key 'memory'"),
        (SOUND | {"clock": "5"}, "0", "has '5' for 'clock', which must be the CPU seconds"),
        (SOUND | {"stages": [3]}, "0", "for 'stages'"),
        (SOUND | {"libraries": None}, "0", "for 'libraries'"),
        (SOUND, "{1}", "what protocol_turns returns"),
        (SOUND, None, "lacks the function protocol_turns(state)"),
        (None, "0", "PLAYER_PROTOCOL with clock, memory"),
    ],
)
def test_a_declaration_is_told_what_it_lacks(cli, stated, turns, message):
    rules = (ROOT / "docs/examples/connect_four.py").read_text() + f"PLAYER_PROTOCOL = {stated}\n"
    Path("four.py").write_text(rules + f"def protocol_turns(state): return {turns}" * bool(turns))
    Path("mine.py").write_text(FOUR)
    run = cli("check-agent", "mine.py", "--game", "four.py")
    assert message in run.refusal if message else run.status == 0
