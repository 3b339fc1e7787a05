import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import wyb
from wyb._arena.records import read_record

FIRST_CHOICE = "def pick(self, actions): return min(actions, default=None)"


def pair(first, second="random", **settings):
    return wyb.match(first, second, **{"games": 2, "workers": 1, **settings})


def acting(statement, ply=4):
    """A class body that runs `statement` on its first turn from `ply` on."""
    return f"""
    def action(self, turns):
        if self.ply >= {ply}:
            {statement}
        return super().action(turns)
    """


HARMLESS = {
    "printing": acting("print('é' * 100_000); os.write(2, b'x' * 100_000)"),
    "closing its output": acting("sys.stdout.close()"),
    "module state": """
    def __init__(self, colour):
        assert not hasattr(Student, "used")
        Student.used = True
        super().__init__(colour)
    """,
    "colour compared with is": """
    def __init__(self, colour):
        assert colour is "white" or colour is "black"
        super().__init__(colour)
    """,
    "a deque for a tuple": acting(
        "from collections import deque; return (a := super().action(turns)) and deque(a)"
    ),
    "a light process": acting("assert not {'wyb', 'numpy'} & set(sys.modules)"),
    "a thread left running": acting(
        "import threading; threading.Thread(target=time.sleep, args=[999]).start()", 23
    ),
}


@pytest.mark.parametrize("body", HARMLESS.values(), ids=HARMLESS)
def test_harmless_habits(student, capfd, body):
    assert pair(student(body)).forfeits == []
    assert capfd.readouterr().out == ""


def test_each_has_its_own_folder_siblings_and_files(student, tmp_path):
    top = "import board, token\nassert board.NAME == token.NAME == open('name.txt').read() == {!r}"
    for name in ("my agent", "other-agent"):
        student(top=top.format(name), path=f"{name}/player.py")
        for sibling in ("board.py", "token.py"):
            (tmp_path / name / sibling).write_text(f"NAME = {name!r}")
        (tmp_path / name / "name.txt").write_text(name)
    assert pair(tmp_path / "my agent", tmp_path / "other-agent/player.py").forfeits == []


@pytest.mark.parametrize(
    ("path", "top", "given"),
    [
        ("my-team/__init__.py", "from . import helper", "my-team"),
        ("my-team/__init__.py", "import helper", "my-team/__init__.py"),
        ("team/ai.py", "from .helper import VALUE", "team"),
        ("team/ai.py", "from team.helper import VALUE", "team/ai.py"),
        ("team/random.py", "import helper", "team/random.py"),
    ],
)
def test_layouts(student, tmp_path, path, top, given):
    Path(student(top=top, path=path)).with_name("helper.py").write_text("VALUE = 1")
    assert pair(tmp_path / given).forfeits == []


def test_a_module_deep_in_a_package(student, tmp_path):
    top = """
    from .. import TEAM
    from src.common import VALUE
    from . import LEVEL
    from json.book import LINES
    """
    agent = student(top=top, path="src/agents/player.py")
    (tmp_path / "src/agents/json").mkdir()
    for name, text in {
        "__init__.py": "TEAM = 1",
        "common.py": "VALUE = 1",
        "agents/__init__.py": "LEVEL = 1",
        "agents/json/__init__.py": "",
        "agents/json/book.py": "LINES = 1",
    }.items():
        (tmp_path / "src" / name).write_text(text)
    assert pair(agent).forfeits == []


def test_lists_are_accepted_and_passed_on_as_they_are(student):
    lists = "def action(self, turns): return json.loads(json.dumps(super().action(turns)))"
    expects_lists = """
    def update(self, action):
        assert action is None or type(action) is list
        super().update(action)
    """
    first = student(lists, "import json", "a.py")
    assert pair(first, student(expects_lists, path="b.py")).forfeits == []


def test_the_last_update_is_sent_and_a_crash_on_it_changes_nothing(student, tmp_path):
    body = """
    def update(self, action):
        super().update(action)
        counts = [list(self.pieces.values()).count(side) for side in (self.me, self.other)]
        if self.ply >= 24 and min(counts) < 2:
            open("told", "w")
            raise RuntimeError
    """
    result = pair(student(body), "classic", depth=1)
    assert result.endings["board"] == 2 and result.forfeits == []
    assert (tmp_path / "told").exists()


FORFEITS = {
    "illegal": ("return (0, 0)", "illegal action (0, 0)", None),
    "needless pass": ("return None", "illegal action None", None),
    "text": ("return 'e4'", "illegal action 'e4'", None),
    "floats": ("return (3.0, 3.0)", "malformed action (3.0, 3.0)", None),
    "NumPy": ("import numpy; return tuple(numpy.array([3, 3]))", "not int64", None),
    "list with tuple": ("return ([1, 1], (1, 2))", "mixes a list with a tuple", None),
    "circular": ("a = []; a.append(a); return a", "malformed", None),
    "exception": ("1 / 0", "raised ZeroDivisionError", "1 / 0"),
    "odd message": ("raise ValueError(chr(0xD800) + chr(27))", r"\ud800\x1b", r"\ud800\x1b"),
    "recursion": ("self.action(turns)", "RecursionError", "in action"),
    "KeyboardInterrupt": ("raise KeyboardInterrupt", "raised KeyboardInterrupt", "in action"),
    "sys.exit": ("sys.exit(0)", "called sys.exit(0)", "sys.exit(0)"),
    "os._exit": ("os._exit(7)", "exit status 7", None),
    "crash": ("import ctypes; ctypes.string_at(0)", "signal 11", "in action"),
    "input": ("input('move? ')", "read standard input", "input('move? ')"),
    "stdin": ("sys.stdin.read()", "read standard input", "sys.stdin.read()"),
    "endless loop": ("while True: pass", "out of time (0.3 CPU seconds", "in action"),
    "endless C call": ("sum(range(10**15))", "out of time", "in action"),
    "leak": ("self.kept = b'x' * 80_000_000; time.sleep(99)", "out of memory", "in action"),
    "huge allocation": ("bytearray(10**11)", "out of memory", "MemoryError"),
}


@pytest.mark.parametrize(("statement", "reason", "trace"), FORFEITS.values(), ids=FORFEITS)
def test_forfeits(student, statement, reason, trace):
    limits = "clock=0.3" if "time" in reason else "memory=60"
    result = pair("random", f"{student(acting(statement))},name=bad,{limits}")
    assert (result.wins, result.wins_by_forfeit, result.losses_by_forfeit) == (2, 2, 0)
    assert [(each.agent, each.ply) for each in result.forfeits] == [("bad", 5), ("bad", 4)]
    for forfeit in result.forfeits:
        assert reason in forfeit.reason
        assert trace is None or trace in forfeit.traceback
        assert "host.py" not in forfeit.traceback


SPIN = "[sys.executable, '-Sc', 'import time\\nwhile time.process_time() < {}: pass']"
CHILDREN = {
    "that it waits for": f"subprocess.run({SPIN.format(0.15)})",
    "that never ends": f"subprocess.run({SPIN.format(999)})",
    "that it leaves running": f"subprocess.Popen({SPIN.format(999)}); time.sleep(0.2)",
    "that it disowns": f"os.system(shlex.join({SPIN.format(999)}) + '&'); time.sleep(0.2)",
}


@pytest.mark.parametrize("statement", CHILDREN.values(), ids=CHILDREN)
def test_a_child_is_on_the_clock(student, statement):
    result = pair(student(acting(statement, 0), "import shlex, subprocess") + ",clock=0.3,wall=99")
    assert [each.reason for each in result.forfeits] == [
        "ran out of time (0.3 CPU seconds a game)"
    ] * 2


def test_an_increment_follows_each_action(student):
    spin = "end = time.process_time() + 0.1\n            while time.process_time() < end: pass"
    agent = student(acting(f"assert self.ply < 10; {spin}", 0))
    for clock, reason in [("0.25+0.1", "AssertionError"), ("0.25+0.01", "ran out of time")]:
        assert reason in pair(f"{agent},clock={clock}").forfeits[0].reason


def test_sleep_runs_out_the_wall_clock(student):
    result = pair(student(acting("time.sleep(999)", 0)) + ",wall=0.5")
    assert ["wall-clock" in each.reason for each in result.forfeits] == [True, True]


def test_short_sleeps_add_up(student):
    agent = student("def update(self, action): time.sleep(0.03); super().update(action)")
    assert ["wall-clock" in each.reason for each in pair(agent + ",wall=0.1").forfeits] == [
        True
    ] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="it pins threads to a core")
@pytest.mark.parametrize("think", ["spin()", "ThreadPoolExecutor().submit(spin).result()"])
def test_waiting_for_a_core_is_not_on_the_wall_clock(student, think):
    """Six at once on one core each take 0.9 s for their 0.15 CPU seconds."""
    top = f"""
    from concurrent.futures import ThreadPoolExecutor
    os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])
    def spin():
        end = time.process_time() + 0.15
        while time.process_time() < end: pass
    """
    agent = student(f"def __init__(self, colour): {think}; raise KeyError", top)
    result = wyb.match(f"{agent},wall=0.5", "random", games=12, workers=6)
    assert {each.reason for each in result.forfeits} == {"raised KeyError"}
    assert result.openings == "none"


@pytest.mark.parametrize("command", ["train", "evolve"])
def test_a_learner_stops_at_an_opponent_that_forfeits(cli, student, command):
    options = ("--init", "classic", "--games", 64, "--depth", 1, "--workers", 1)
    student(acting("1 / 0"))
    message = cli(command, *options, "--opponent", "agent.py").refusal
    assert "agent.py forfeited" in message and "ZeroDivisionError" in message


@pytest.mark.parametrize(("method", "plies"), [("__init__", [0, 0]), ("update", [2, 1])])
def test_the_other_calls_can_forfeit_too(student, method, plies):
    result = pair(student(f"def {method}(self, _): raise KeyError('oops')"))
    assert [each.ply for each in result.forfeits] == plies and result.losses_by_forfeit == 2


def test_forfeits_are_shown_recorded_and_resumed(cli, student):
    student(acting("1 / 0"))
    arguments = ("match", "agent.py", "random", "--games", 2, "--record", "r")
    text = cli(*arguments).out
    assert "by forfeit: 0 won, 2 lost; on the board: 0 won, 0 lost" in text
    assert "forfeit by agent.py at ply 4: raised ZeroDivisionError" in text and "1 / 0" in text
    forfeits = cli(*arguments, "--resume", "--json").json["forfeits"]
    assert forfeits == [vars(game.forfeit) for game in read_record("r").games()]
    student()
    assert "agent 1's source" in cli(*arguments, "--resume").refusal


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("def broken(:", "SyntaxError"),
        ("\nimport no_such_library", 'agent.py", line 2'),
        ("import sys; sys.exit()", "sys.exit"),
        ("input()", "standard input"),
        ("x = 1", "no class named Player"),
    ],
)
def test_an_import_failure_stops_the_run_at_once(cli, source, named):
    Path("agent.py").write_text(source)
    message = cli("tournament", "random", "random", "agent.py", "--record", "r").refusal
    assert "cannot import agent.py" in message and named in message
    assert not Path("r").exists()


def test_mistakes_are_named(cli, student):
    student()
    Path("openings").write_text("3,3")
    assert "empty board" in cli("match", "agent.py", "random", "--openings", "openings").refusal
    assert "no player protocol" in cli("match", "agent.py", "random", "--game", "wumpus").refusal
    assert "no use for depth" in cli("match", "agent.py,depth=2", "random").refusal
    assert "cannot read" in cli("match", "missing.py", "random").refusal


def test_repeated_games_are_counted_and_add_no_evidence(student):
    agent = student(FIRST_CHOICE)
    once, often = pair(agent, agent), pair(agent, agent, games=8)
    assert (often.games, often.distinct_games) == (8, 2)
    assert often.elo_error is None and often.elo_interval == once.elo_interval
    assert "only 2 distinct games" in str(often)


def test_a_test_that_only_repeats_itself_ends(student, monkeypatch):
    monkeypatch.setattr("wyb._arena.event._MOST_STALE_PAIRS", 2)
    agent = student("def __init__(self, colour): raise KeyError")
    result = pair(agent, games=1000, sprt=(0, 200))
    assert (result.games, result.verdict) == (6, "inconclusive")


def test_endless_play_is_a_labelled_draw(student):
    peaceful = """
    def pick(self, actions):
        home = [(3, 2), (4, 2)] if self.me == "white" else [(3, 5), (4, 5)]
        if self.ply < 24:  # the rest go on the outer rings, which the shrinks clear
            far, near = (0, 1) if self.me == "white" else (7, 6)
            edge = [a for a in actions if a[1] == far and 1 < a[0] < 6]
            sides = [a for a in actions if a[0] == far and 1 < a[1] < 6]
            inner = [a for a in actions if a[1] == near and a[0] in (3, 4)]
            return ([a for a in home if a in actions] + edge + sides + inner)[0]
        step = (home[0], (3, 3)) if self.me == "white" else (home[1], (4, 4))
        return step if step in actions else step[::-1]
    """
    agent = student(peaceful)
    result = pair(agent, agent)
    assert (result.draws, result.endings["ply limit"]) == (2, 2)
    assert "2 drawn at the ply limit of 400" in str(result)


def test_the_same_seed_gives_the_same_games(student):
    agent = student()
    pair(agent, record=Path(agent).with_name("a"))
    pair(agent, record=Path(agent).with_name("b"), workers=2)
    assert Path(agent).with_name("a").read_text() == Path(agent).with_name("b").read_text()


SPAWNS = """
def action(self, turns):
    children = [subprocess.Popen(["sleep", "999"], start_new_session=new) for new in (False, True)]
    Path("draft").write_text(str([os.getppid(), os.getpid(), *(child.pid for child in children)]))
    os.rename("draft", "pids")
    {}
"""


def survivors(pids):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in json.loads(pids.read_text()) if alive(pid)]


def test_no_process_outlives_its_game(student, tmp_path):
    result = pair(
        student(SPAWNS.format("os._exit(1)"), "import subprocess; from pathlib import Path")
    )
    assert result.losses_by_forfeit == 2
    assert survivors(tmp_path / "pids") == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_an_interrupted_run(student, tmp_path, ending):
    agent = student(
        SPAWNS.format("sum(range(10**15))"), "import subprocess; from pathlib import Path"
    )
    pids, record = tmp_path / "pids", tmp_path / "record"
    command = [
        sys.executable,
        "-m",
        "wyb",
        "match",
        agent,
        agent,
        "--workers",
        "1",
        "--record",
        record,
    ]
    with subprocess.Popen(command) as run:
        while run.poll() is None and not pids.exists():
            time.sleep(0.01)
        run.send_signal(ending)
    deadline = time.monotonic() + 30
    while survivors(pids) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert survivors(pids) == []
    assert list(read_record(record).games()) == []
