"""Other people's Agents, as opponents and under `check-agent`."""

import json
import re
import sys
from pathlib import Path

import pytest

import wyb
from tests.support import public_files
from wyb._base.errors import SettingError
from wyb._protocols.course.referee import find_referee
from wyb._rules.game_loader import load_game
from wyb._web.catalogue import Catalogue
from wyb._web.line import Line
from wyb._web.opinions import choose_move
from wyb._web.visitors import Visitors

FORFEITS = {
    "def action(self, **told): return 'grow'": "illegal action grow: that is no action",
    "def action(self, **told): return self": "is not the referee's class",
    "def action(self, **told): return lambda: 0": "cannot be sent to the referee",
    "def action(self): return GrowAction()": "raised TypeError",
    "def __init__(self, colour, **told): pass": "raised TypeError",
    "def update(self, color, action, **told): input()": "read standard input",
    "def action(self, **told):\n    while True: pass": "ran out of time",
}


def test_agents_meet_each_other_and_are_told_what_the_referee_tells(cli, project, agent):
    body = """
    def update(self, color, action, **told):
        print(self.plies, type(getattr(action, "directions", None)).__name__, *told.values())
        super().update(color, action)
    """
    first, second = f"{agent(body)},log=said.txt,clock=50", agent(name="team/agent")
    found = cli("match", first, Path(second).parent, *project, "--games", 2, "--json").json
    assert found["endings"]["board"] == 2
    games = re.split(r"=== .* as (?:red|blue) ===\n", Path("said.txt").read_text())[1:]
    assert len(games) == 2
    for rows in ([line.split() for line in game.splitlines()] for game in games):
        assert [int(row[0]) for row in rows] == list(range(len(rows)))
        assert {row[1] for row in rows} == {"list", "NoneType"}  # as the other spelled it
        times = [float(row[2]) for row in rows]
        assert times == sorted(times, reverse=True) and 49 < times[-1] < 50
        assert {row[4] for row in rows} == {"250.0"}


def test_a_log_never_goes_into_another_kind_of_file(cli, project, agent):
    before = Path("freckers.py").read_bytes()
    assert "is not a log" in cli("match", f"{agent()},log=freckers.py", "random", *project).refusal
    assert Path("freckers.py").read_bytes() == before


def test_a_flood_of_output_is_cut_short(cli, project, agent, monkeypatch):
    monkeypatch.setattr("wyb._protocols.hosting.log.MAX_BYTES", 100)
    spec = agent(top="print('x' * 200_099)") + ",log=said.txt"
    assert cli("match", spec, "random", *project, "--games", 2).status == 0
    assert Path("said.txt").read_text().count("x" * 100 + "\n[and 200,000 more bytes]\n") == 2


@pytest.mark.parametrize("body", FORFEITS)
def test_a_fault_forfeits_the_game(project, agent, body):
    found = wyb.match(
        agent(body) + ",clock=0.2", "random", game="freckers.py", referee=".", games=2
    )
    assert found.losses == 2 and FORFEITS[body] in found.forfeits[0].reason


def test_wrong_rules_are_not_blamed_on_the_agent(cli, project, agent):
    rules = Path("freckers.py").read_text()
    Path("freckers.py").write_text(rules.replace("MAX_TURNS = 150", "MAX_TURNS = 300"))
    grower = agent("def action(self, **told): return GrowAction()")
    assert (
        "differs from the referee" in cli("match", grower, grower, *project, "--games", 2).refusal
    )


def test_mistakes_name_what_is_missing(cli, project, agent):
    game = project[:2]
    assert "add --referee DIR" in cli("match", agent(), "random", *game).refusal
    assert "add --referee DIR" in cli("check-agent", "agent", *game).refusal
    assert (
        "holds no referee/game" in cli("check-agent", "agent", *game, "--referee", "agent").refusal
    )
    assert "to_referee(state, move)" in cli("match", "agent", "random", "--referee", ".").refusal
    assert "--referee" in cli("match", "random", "random", *project, "--games", 2).err


@pytest.mark.parametrize("command", ["train", "evolve"])
def test_learners_take_an_agent_as_their_opponent(cli, project, agent, command):
    Path("one.py").write_text(
        "from wyb.kernel import feature\n@feature\ndef front(state, side):\n"
        "    return state[24:40].count(side)\n"
    )
    settings = "--features", "standard+one.py", "--games", 4, "--depth", 1, "--test-games", 0
    own = ("--method", "spsa", "--games-per-step", 4) if command == "evolve" else ()
    run = cli(command, "--opponent", agent(), *project, *settings, *own, "--run-dir", "run")
    assert run.status == 0, run.err
    assert "--referee ." in json.loads(Path("run/run.json").read_text())["command"]


def test_the_page_can_take_moves_back_from_an_agent(project, agent):
    game, visitors = load_game("freckers.py"), Visitors()
    offer = Catalogue([agent(top="print('new')") + ",log=said.txt,name=a"], game, None, ".")
    visitor = offer.offer("freckers").agent("a", game, "club")

    def reply(*moves):
        return choose_move(visitor, Line.replay(game.start(), moves), 0, 1, visitors)["move"]

    assert reply("grow") == "7,1-6,1"
    assert reply("grow", "7,1-6,1", "grow") == "7,2-6,2"
    assert reply("grow", "7,3-6,3", "grow") == "7,1-6,1"
    visitors.close()
    assert Path("said.txt").read_text().count("new") == 2
    broken = Catalogue([agent("action = None", name="bad")], game, None, ".").offer("freckers")
    with pytest.raises(SettingError, match=r"raised TypeError.*forfeits"):
        choose_move(broken.agent("bad", game), Line.replay(game.start(), []), 0, 1, visitors)


def test_a_sound_agent_passes(cli, project, agent):
    top = "import numpy, fractions, warnings\nwarnings.warn('only this')"
    found = cli("check-agent", agent(top=top), *project, "--json").json
    assert found["passed"] and [game["colour"] for game in found["games"]] == ["red", "blue"]
    assert (found["cpu_limit_seconds"], found["memory_limit_mb"]) == (180, 250)
    assert found["peak_memory_mb"] < 30  # the referee does not count NumPy


@pytest.mark.parametrize(
    ("top", "problem"),
    [
        ("import helper", "the referee cannot import it"),
        ("import mmap\nUNTOUCHED = mmap.mmap(-1, 300 << 20)", "over the limit of 250 MB"),
        ("open(__file__).close()", "opens a file (program.py, line 4)"),
        ("import threading\nthreading.Thread(target=int).start()", "starts a thread"),
        ("import lxml", "forbidden import: lxml"),
        (
            "now = time.process_time\nend = now() + 0.6\nwhile now() < end: pass",
            "ran out of time",
        ),
    ],
)
def test_what_the_referee_or_the_course_forbids_fails(cli, project, agent, top, problem):
    Path(agent(top=top), "helper.py").touch()
    run = cli("check-agent", "agent", *project, "--clock", 0.5)
    assert run.status == 1 and problem in run.out


def test_a_friends_own_referee_is_not_the_one_that_runs(cli, project, agent):
    agent(name="friend/agent")
    Path("friend/referee/game").mkdir(parents=True)
    Path("friend/referee/__init__.py").touch()
    Path("friend/referee/game/__init__.py").write_text("raise ImportError")
    Path("friend/spare.py").write_text("class Agent: ...")
    assert cli("match", "friend", "random", *project, "--games", 2, "--json").json["forfeits"] == []


def host(text, file="subprocess.py"):
    Path("referee/agent").mkdir(exist_ok=True)
    Path("referee/agent", file).write_text(text)


def test_each_reply_has_the_referees_limit(cli, project, agent):
    host("RECV_TIMEOUT = 0.5", "__init__.py")
    agent("def action(self, **told): time.sleep(99)")
    late = "gave no reply within the referee's 0.5 s"
    assert late in cli("check-agent", "agent", *project).out
    assert late in cli("match", "agent", "random", *project, "--games", 2).out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps the virtual peak")
@pytest.mark.parametrize(("text", "status"), [("", 1), ("if True:\n    import numpy", 0)])
def test_numpy_counts_unless_the_referee_loads_it_first(cli, project, agent, text, status):
    host(text)
    assert cli("check-agent", agent(top="import numpy"), *project, "--memory", 30).status == status


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it is always None")
@pytest.mark.parametrize(("megabytes", "status"), [(0, 1), (20, 0)])
def test_only_an_agent_that_has_grown_is_sure_of_its_space(cli, project, agent, megabytes, status):
    body = """
    def __init__(self, color, **told):
        assert (told["time_remaining"], told["space_remaining"]) == (180, 250)
        super().__init__(color)
    def action(self, **told):
        assert 200 < told["space_remaining"] < 235
        return super().action()
    """
    run = cli("check-agent", agent(body, f"BALLAST = bytes({megabytes} << 20)"), *project)
    assert run.status == status and ("NoneType" in run.out) == bool(status)


def test_an_older_kind_of_referee_is_called_that(cli, project, agent):
    Path("old/referee").mkdir(parents=True)
    for name in ("__main__.py", "game.py"):
        Path("old/referee", name).touch()
    for folder in ("old", "old/referee"):
        message = cli("check-agent", agent(), *project[:3], folder).refusal
        assert "a kind that is not supported" in message


@pytest.mark.parametrize(
    ("year", "limits"),
    [(2023, (180, 250, 60, True)), (2024, (180, 250, 180, False)), (2025, (180, 250, 180, False))],
)
def test_the_official_referees_limits(year, limits):
    (folder,) = public_files(f"referees/{year}")
    assert find_referee(folder).limits == limits
