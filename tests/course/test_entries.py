"""Exports for the referees of 2023 and later."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

import wyb
from tests.auto.test_scores import drawn_at_random
from tests.support import ROOT, public_files
from tests.test_tutorial import blocks
from wyb._export.checking import imported
from wyb._protocols.course.protocol import move_of
from wyb._rules.game_loader import load_game

pytestmark = pytest.mark.usefixtures("rough_timing")

# In a bare Python: a game between two of one export, with any use of a file or a thread noted.
BARE_GAME = """
import importlib, json, sys, threading
sys.path.insert(0, ".")
from referee.game import Board, PlayerColor
kind, opened = importlib.import_module(sys.argv[1]).Agent, []
sys.addaudithook(lambda event, about: event == "open" and opened.append(about[0]))
board, agents = Board(), [kind(color=each, time_remaining=None) for each in PlayerColor]
while not board.game_over:
    colour = board.turn_color
    action = agents[colour.value].action(time_remaining=None, space_remaining=None)
    board.apply_action(action)
    agents[0].update(colour, action, time_remaining=None)
    agents[1].turn(colour, action)
print(json.dumps([opened, threading.active_count()]))
"""


@pytest.fixture
def network(project):
    drawn_at_random(load_game("freckers.py"), "auto").save("net.xml")
    return "net.xml", "--game", "freckers.py", "--protocol", "agent"


@pytest.fixture
def plain(project):
    """One written feature, which is far quicker to export than a network."""
    with Path("freckers.py").open("a") as rules:
        rules.write("from wyb.kernel import feature\n")
        rules.write("@feature\ndef front(state, side): return state[24:40].count(side)\n")
    wyb.Weights.create({"front": 1}, game="freckers.py").save("plain.xml")
    return "plain.xml", "--game", "freckers.py", "--protocol", "agent"


def test_the_tutorial(cli, project):
    lines = blocks("docs/course-entry.md", "sh")[0].splitlines()
    assert len(lines) == 5
    quicker = {
        "check-game": "--games 2",
        "train": "--games 32 --depth 1 --test-games 0",
        "match": "--games 2 --clock 0.5",
        "check-agent": "--clock 2",
    }
    for line in lines:
        words = shlex.split(re.sub(r"--time \d+", "", line).replace("nodes=1000", "nodes=50"))[1:]
        finished = cli(*words, *quicker.get(words[0], "").split())
        assert finished.status == 0, finished.out + finished.err
    assert finished.out.endswith("passed\n")


@pytest.mark.parametrize("form", [("--out", "mine"), ("--single-file", "--out", "mine.py")])
def test_it_needs_no_file_thread_or_library(cli, network, form):
    found = cli("export", *network, *form, "--depth", 1, "--json").json
    assert found["clock"] == 180
    output = subprocess.check_output([sys.executable, "-I", "-S", "-c", BARE_GAME, "mine"])
    assert json.loads(output) == [[], 1]
    for file in [*Path().glob("mine.py"), *Path().glob("mine/*.py")]:
        ast.parse(text := file.read_text(), feature_version=(3, 8))
        assert not re.search(r"\bopen\(|read_bytes|read_text|__file__", text)
        assert found.get("characters", len(text)) == len(text)


def test_it_plans_by_the_time_that_the_referee_says_is_left(cli, plain, monkeypatch):
    assert cli("export", *plain, "--out", "mine").status == 0
    with imported(Path("mine")) as package:
        monkeypatch.setattr(package.Agent._entry.rules, "to_referee", lambda state, move: move)
        agent, limits = package.Agent(SimpleNamespace(value=0), time_remaining=900.0), []
        choose = agent._searcher.choose
        agent._searcher.choose = lambda state, limit, *_: limits.append(limit) or choose(state, 0)
        for left in (900.0, 90.0, 7.5):
            agent.action(time_remaining=left)
    assert 1 < limits[1] < 0.6 * limits[0] < 20 and limits[2] < 0.1


def test_one_kind_of_export_replaces_another_whole(cli, network):
    Path("one.py").write_text("from wyb.kernel import feature\n@feature\ndef f(s, side): return 1")
    drawn_at_random(load_game("freckers.py"), "standard+one.py", width=0).save("plain.xml")
    assert cli("export", "plain.xml,features=one.py", *network[1:3], "--out", "mine").status == 0
    assert cli("export", *network, "--out", "mine").status == 0
    assert not Path("mine/weights.xml").exists() and Path("mine.~1~/weights.xml").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--single-file --out mine", "must end in .py"),
        ("--single-file --out freckers.py", "needs that file itself"),
        ("--single-file --out referee/game/__init__.py", "is not an earlier export"),
        ("--single-file --out random.py", "Python's own library"),
        ("--out mine --protocol agnet", "did you mean"),
    ],
)
def test_bad_requests_are_refused(cli, plain, arguments, message):
    assert message in cli("export", *plain, *arguments.split()).refusal


def test_an_adapter_may_use_the_courses_python(cli, plain):
    matching = """
def from_referee(state, action):
    import referee.game as official
    match action:
        case official.MoveAction(coord, ways):
            return _path_end(state, official.MoveAction(coord, tuple(way for way in ways)))
    return GROW
"""
    rules = Path("freckers.py").read_text().replace("def from_referee", "def _path_end")
    Path("freckers.py").write_text(rules + matching)
    assert cli("export", *plain, "--depth", 1, "--single-file", "--out", "mine.py").status == 0
    assert cli("check-agent", "mine.py", *plain[1:3], "--referee", ".").status == 0


@pytest.mark.parametrize(
    ("name", "year"),
    [
        ("docs/examples/freckers", 2025),
        ("docs/examples/tetress", 2024),
        ("tests/games/ordinary/infexion", 2023),
    ],
)
def test_an_export_finishes_a_game_under_the_official_referee(cli, name, year):
    (referee,) = public_files(f"referees/{year}")
    game = ROOT / f"{name}.py"
    drawn_at_random(load_game(game), "auto").save("net.xml")
    options = "--game", game, "--protocol", "agent", "--move-time", 0.002
    assert cli("export", "net.xml", *options, "--out", "mine").status == 0
    command = [sys.executable, "-B", "-m", "referee", "mine", "mine", "-t", "180", "-s", "250"]
    environment = os.environ | {"PYTHONPATH": str(referee), "PYTHONDONTWRITEBYTECODE": "1"}
    said = subprocess.check_output([*command, "-v", "1"], env=environment, text=True)
    assert "result:" in said and not re.search("ERROR|ILLEGAL|exception", said)


def test_an_adapter_keeps_its_lists_and_dicts(cli, plain):
    adapter = """
ONE_STEP = [[r, c] for r in (-1, 0, 1) for c in (-1, 0, 1)]
def to_referee(state, move):
    action = _action(state, move)
    for way in getattr(action, "directions", ()):
        assert {(way.r, way.c): ONE_STEP.index([way.r, way.c])}[way.r, way.c] != 4
    return action
"""
    rules = Path("freckers.py").read_text().replace("def to_referee", "def _action")
    Path("freckers.py").write_text(rules + adapter)
    assert cli("export", *plain, "--depth", 1, "--out", "mine").status == 0
    subprocess.check_output([sys.executable, "-I", "-S", "-c", BARE_GAME, "mine"])
    assert (
        "would import the package"
        in cli("export", *plain, "--single-file", "--out", "mine.py").refusal
    )


def test_it_fills_the_courses_template_and_keeps_what_was_there(cli, plain, agent):
    init = Path(agent(), "__init__.py")
    init.write_bytes(given := b"# Project Part B\r\n\r\nfrom .program import Agent\r\n")
    before = Path("agent/program.py").read_bytes()
    forms = ["--out", "agent"], ["--single-file", "--out", "agent/program.py"]
    assert "not an earlier export" in cli("export", *plain[:3], *forms[1]).refusal
    for form in forms:
        assert cli("export", *plain, *form, "--depth", 1, "--clock", 999).status == 0
        subprocess.check_output([sys.executable, "-I", "-S", "-c", BARE_GAME, "agent"])
    assert (init.read_bytes(), Path("agent.~1~/program.py").read_bytes()) == (given, before)
    assert {each.name for each in Path("agent").glob("*.*")} == {"__init__.py", "program.py"}


def test_a_player_and_an_agent_meet_with_their_own_limits(cli, project, plain):
    assert cli("export", *plain, "--depth", 1, "--out", "one").status == 0
    assert cli("export", *plain[:3], "--nodes", 20, "--out", "two").status == 0
    found = cli("match", "one", "two", *project, "--games", 2, "--json").json
    assert (found["limit"], found["forfeits"]) == ("depth 1 against 20 nodes a move", [])


def test_no_move_outlasts_a_referees_patience(cli, plain):
    assert cli("export", *plain, "--clock", 100_000, "--out", "mine").status == 0
    with imported(Path("mine")) as package:
        agent = package.Agent(SimpleNamespace(value=0))
    agent._searcher.choose = lambda state, limit, *_: sys.exit(limit)
    with pytest.raises(SystemExit) as asked:
        agent.action()
    assert 10 < asked.value.code < 60


def test_a_pieces_cells_may_come_in_any_order():
    @dataclass
    class Place:
        first: object
        rest: object

    spellings = [Place((0, 1), [2, 3]), Place((0, 1), [2, 4]), Place(5, 6), Place(6, 5)]
    rules = SimpleNamespace(to_referee=lambda state, move: spellings[move])
    heard = [Place([4, 2], (1, 0)), Place(6, 5), Place([5], [6]), Place((0, 1), [2, 5])]
    assert [move_of(rules, [], [0, 1, 2, 3], each) for each in heard] == [1, 3, None, None]
