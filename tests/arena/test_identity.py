"""No result blends two versions of a user's code."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT, SAMPLES, random_weights
from wyb._arena.event import Event
from wyb._arena.workers.threads import Threads
from wyb._eval.inputs import inputs_of
from wyb._export.readable import evaluation_module
from wyb._protocols.opponents import make_opponent
from wyb._rules.game_loader import load_game
from wyb._rules.usercode.files import UserFile
from wyb._search.settings import Limit

OWN_CODE = SAMPLES.with_name("v1-own-code")
MATCH = "match mine.xml material --features mine.py --depth 1 --workers 1 --record mine.jsonl"
TRAIN = "train --features material+mine.py --depth 1 --workers 1 --test-games 0 --run-dir run"
PLAYER = """{}
class Player:
    def __init__(self, colour): pass
    def update(self, action): pass
    def action(self, turns):
        {}
        return CHOICE
"""
# Its file, its imports, and the module whose illegal action it plays.
PLAYERS = {
    "its own file": ("p.py", "CHOICE = (0, 0)", "", "team/p.py"),
    "capitals": ("P.PY", "CHOICE = (0, 0)", "", "team/P.PY"),
    "a module": ("p.py", "from brain import CHOICE", "", "team/brain.py"),
    "in a function": ("p.py", "", "from lib.brain import CHOICE", "team/lib/brain.py"),
    "a package": ("__init__.py", "", "from .brain import CHOICE", "team/brain.py"),
    "sys.path": (
        "p.py",
        "import sys; sys.path.append('../common')",
        "from brain import CHOICE",
        "common/brain.py",
    ),
}


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


def play_with(change, player):
    """A pair of games, with a change after the Player was first imported."""
    rules = load_game()
    agents = [make_opponent(spec, rules, Limit(depth=1)) for spec in (player, "random")]
    event = Event(agents, [(0, 1)], rounds=1, seed=0)
    with Threads(1) as executor:
        event.play(executor, "record", False, change)
    return event.tallies[0, 1].result()


@pytest.mark.parametrize(("file", "top", "inside", "brain"), PLAYERS.values(), ids=PLAYERS)
def test_an_edit_reaches_no_game_of_a_players_match_and_stops_its_resume(
    cli, file, top, inside, brain
):
    for path, text in {
        brain: "CHOICE = (0, 0)",
        f"team/{file}": PLAYER.format(top, inside),
    }.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    result = play_with(lambda: edit(brain, "(0, 0)", "(7, 7)"), "team")
    assert [each.reason for each in result.forfeits] == ["played the illegal action (0, 0)"] * 2

    resume = (
        "match",
        "team",
        "random",
        "--games",
        2,
        "--depth",
        1,
        "--record",
        "record",
        "--resume",
    )
    assert "agent 1" in cli(*resume).refusal
    edit(brain, "(7, 7)", "(0, 0)")
    assert cli(*resume).status == 0


def test_a_player_outlasts_the_removal_of_its_files(cli):
    Path("p.py").write_text(PLAYER.format("import brain", "brain.think()"))
    Path("brain.py").write_text("def think():\n    raise KeyError  # as it was")
    result = play_with(lambda: [file.unlink() for file in Path().glob("*.py")], "p.py")
    assert ["# as it was" in each.traceback for each in result.forfeits] == [True, True]


def test_replacing_an_exports_weights_stops_its_match(cli):
    assert cli("export", "material,depth=1", "--out", "agent").status == 0
    with pytest.raises(wyb.SettingError, match=r"weights\.xml has changed during the run"):
        play_with(lambda: edit("agent/weights.xml", ">1.0<", ">-1.0<"), "agent")


def test_an_export_holds_the_helpers_that_were_loaded(tmp_path):
    (tmp_path / "lib").mkdir()
    (helper := tmp_path / "lib" / "knobs.py").write_text("def sign(side): return side + 1234")
    source = "import lib.knobs, wyb.kernel\n@wyb.kernel.feature\n"
    (tmp_path / "my.py").write_text(f"{source}def mine(state, side): return lib.knobs.sign(side)")
    weights = random_weights(load_game(), f"material+{tmp_path / 'my.py'}", seed=0)
    edit(helper, "1234", "5678")
    assert "1234" in evaluation_module(weights)[0]


@pytest.mark.parametrize(
    ("command", "part"),
    [
        (f"{MATCH} --games 2", "agent 1"),
        (MATCH.replace("match mine.xml material", "tournament material mine.xml"), "agent 2"),
        (f"{TRAIN} --games 2", "the features"),
    ],
)
def test_a_resume_takes_any_path_but_no_edit_to_a_features_helper(cli, command, part):
    for name in ("mine.py", "knobs.py", "mine.xml"):
        shutil.copy(OWN_CODE / name, name)
    assert cli(*command.split()).status == 0
    Path("link.py").symlink_to("mine.py")
    assert cli(*command.replace("mine.py", "link.py").split(), "--resume").status == 0
    edit("knobs.py", "= 1", "= -1")
    assert f"the code of {part} has changed (knobs)" in cli(*command.split(), "--resume").refusal


def test_a_resume_takes_no_edit_to_a_games_helper(cli):
    shutil.copy(ROOT / "docs" / "examples" / "connect_four.py", "four.py")
    Path("game.py").write_text("from four import *\n")
    match = ("match", "random", "random", "--game", "game.py", "--games", 2, "--record", "r")
    assert cli(*match).status == 0
    assert cli(*match, "--resume").status == 0
    edit("four.py", "\nMAX_MOVES", "\nMAX_PLIES = 9\nMAX_MOVES")
    assert "the code of the game has changed (four)" in cli(*match, "--resume").refusal


@pytest.mark.parametrize("command", [f"{MATCH} --games 4", TRAIN])
def test_a_run_of_version_1_resumes_but_not_after_an_edit(cli, command):
    shutil.copytree(OWN_CODE, ".", dirs_exist_ok=True)
    assert cli(*command.split(), "--resume").status == 0
    edit("mine.py", "SIGN *", "-SIGN *")
    assert "cannot resume" in cli(*command.split(), "--resume").refusal


@pytest.mark.parametrize(
    "reading",
    [
        "import pathlib; SIGN = int(pathlib.Path('sign.txt').read_text())",
        "import numpy; SIGN = int(numpy.loadtxt('sign.txt'))",
    ],
)
def test_a_data_file_counts_as_code(cli, reading):
    for name in ("mine.py", "mine.xml"):
        shutil.copy(OWN_CODE / name, name)
    Path("knobs.py").write_text(reading)
    Path("sign.txt").write_text("+1")
    command = *MATCH.split(), "--games", 2, "--resume"
    assert cli(*command).status == 0
    (feature,) = inputs_of(load_game(), "mine.py").added
    assert set(feature.file.program.digests) == {"__main__", "knobs", "data file sign.txt"}

    Path("sign.txt").write_text("-1")
    assert "agent 1 has changed (data file sign.txt)" in cli(*command).refusal
    assert inputs_of(load_game(), "mine.py").added[0].file.module.SIGN == -1
    Path("sign.txt").write_text("+1")
    assert cli(*command).status == 0

    edit("mine.jsonl", "data file sign.txt", "data file other.txt")  # as if it had noted none
    assert cli(*command).status == 0


def test_a_worker_with_other_data_is_refused(cli):
    shutil.copy(OWN_CODE / "mine.py", "mine.py")
    Path("knobs.py").write_text("SIGN = int(__import__('pathlib').Path('sign.txt').read_text())")
    Path("sign.txt").write_text("1")
    sent = pickle.dumps(UserFile.read("mine.py"))
    Path("sign.txt").write_text("2")
    receive = [sys.executable, "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)"]
    refusal = subprocess.run(receive, input=sent, capture_output=True).stderr
    assert b"it has a different data file sign.txt" in refusal
