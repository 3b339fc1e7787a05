"""The commands that a report shows, run as shown."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from lxml import html

import learning
import wyb
from tests.formats.samples import interrupted_after
from tests.support import SAMPLES
from wyb._eval.weights import load_weights
from wyb._web.report import training
from wyb._web.report.paths import Paths

QUICK = "--games", 32, "--games-per-step", 8, "--depth", 1, "--test-games", 2, "--workers", 1
FEATURE = (
    "from wyb.kernel import feature\n@feature\ndef odd(state, side):\n    return state[0] % 2\n"
)


@pytest.fixture
def shown(cli, monkeypatch):
    """The words of a report's command, after following any `cd` in it."""
    monkeypatch.setattr(training, "heat_maps", lambda model: [])  # pictures are slow
    monkeypatch.setattr(training, "influences", lambda weights, seconds: {})
    monkeypatch.setattr(training.plots, "data_url", lambda figure: "data:,")

    def words(folder, which):
        document = html.parse(cli("report", folder, "--json").json["report"]).getroot()
        words = shlex.split(document.get_element_by_id(which).text)
        if words[0] == "cd":
            os.chdir(words[1])
            words = words[3:]
        assert words[0] == "wyb"
        return [words[1], "--workers", 1, *words[2:]]

    return words


@pytest.mark.parametrize("command", ["train", "evolve --method spsa"])
def test_a_run_with_named_agents_is_repeated_and_resumed(cli, shown, command):
    Path("my features.py").write_text(FEATURE)
    agents = "--opponent", "classic,depth=2,name=it's me", "--against", "random,name=dice"
    options = *command.split(), *agents, "--init", "defence", "--features", "my features.py", *QUICK
    whole = cli(*options, "--run-dir", "whole", "--json").json
    with interrupted_after(maps=4):
        message = cli(*options, "--run-dir", "cut", "--out", "cut.xml").err
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    resumed = cli(*shown("../cut", "resume"), "--json").json
    repeated = cli(*shown("whole", "command"), "--json").json
    assert resumed["out"] == "cut.xml" and "--opponent 'classic,depth=2,name=it" in message
    for found in (resumed, repeated):
        assert Path(found["out"]).read_text() == Path(whole["out"]).read_text()
        assert found["matches"] == whole["matches"]


def test_a_run_that_replaced_its_own_start_is_repeated(cli, shown):
    load_weights("defence").save("mine.xml")
    options = "--init", "mine.xml", "--opponent", "mine.xml,depth=2", "--out", "mine.xml"
    assert cli("train", *options, *QUICK, "--run-dir", "run").status == 0
    load_weights("classic").save("mine.xml")
    assert load_weights(cli(*shown("run", "command"), "--json").json["out"]) == load_weights(
        "run/weights.xml"
    )


def test_a_run_from_python_has_a_command_if_one_can_name_its_agents(cli, shown):
    options = {"init": wyb.Weights.load("defence"), "games": 16, "depth": 1, "test_games": 0}
    weights = learning.train(**options, run_dir="run", workers=1)
    assert wyb.Weights.load(cli(*shown("run", "command"), "--json").json["out"]) == weights
    learning.train(**options, opponent=wyb.Weights.load("classic"), run_dir="other", workers=1)
    assert "No command can" in Path(cli("report", "other", "--json").json["report"]).read_text()


def test_a_run_of_the_first_release_is_resumed(cli, shown):
    shutil.copytree(SAMPLES / "tdleaf", "old")
    assert cli(*shown("old", "resume"), "--test-games", 0, "--json").json["games"] == 96


def test_a_tournament_is_repeated_and_resumed(cli, shown):
    load_weights("material").save("-m.xml")
    options = "--gauntlet", "--games", 4, "--nodes", 50, "--seed", 3, "--run-dir", "run"
    assert cli("tournament", *options, "--", "classic,name=it's me", "-m.xml", "random").status == 0
    record, summary = Path("run/games.jsonl"), Path("run/tournament.json")
    whole = record.read_text()
    command, *words = shown("run", "command")
    assert cli(command, "--record", "again", *words).status == 0
    assert Path("again").read_text() == whole

    record.write_text("".join(whole.splitlines(keepends=True)[:3]))
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"finished": False}))
    assert cli(*shown("run", "resume")).status == 0
    assert record.read_text() == whole

    wyb.tournament([load_weights("classic"), "random"], games=2, depth=1, run_dir="python")
    assert json.loads(Path("python/tournament.json").read_text())["command"] is None


@pytest.mark.parametrize("command", ["train", "tournament"])
def test_a_report_holds_no_absolute_path(cli, shown, tmp_path, command):
    (folder := tmp_path / "Zoë's work, 2").mkdir()
    (folder / "my.py").write_text(FEATURE)
    (folder / "book").write_text("3,3 4,4")
    wyb.Weights.create({"odd": 1}, features=f"material+{folder}/my.py").save(folder / "w.xml")
    mine = f"{folder}/w.xml,features={folder}/my.py"
    words = {
        "train": ["--init", mine, "--against", mine, "--out", folder / "out.xml", *QUICK],
        "tournament": [mine, "random", "--openings", folder / "book", "--depth", 1],
    }[command]
    assert cli(command, *words, "--run-dir", folder / "run").status == 0
    Path("other").mkdir()
    os.chdir("other")
    page = Path(cli("report", folder / "run", "--json").json["report"]).read_text()
    assert tmp_path.name not in page and "w.xml" in page
    assert cli(*shown(folder / "run", "command")).status == 0


def test_folders_far_away_are_told_apart_but_not_named():
    text = "gomocup:/usr/bin/env /opt/a b/e,log=/home/me/x/log /opt/a b/f 1 / 2 tcp://host/"
    expected = "gomocup:ELSEWHERE1/env ELSEWHERE2/e,log=../x/log ELSEWHERE2/f 1"
    assert Paths().text(text, "/home/me/y") == f"{expected} / 2 tcp://host/"
