"""An option is obeyed or refused."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import learning
import wyb
from learning._run.plan import make_plan
from tests.support import ROOT
from wyb._cli import build_app
from wyb._eval.weights import load_weights
from wyb._play.agent_spec import split_spec
from wyb._protocols.entry import enter
from wyb._rules.game_loader import load_game

FEATURE = "from wyb.kernel import feature\n@feature\ndef {}(state, side): return {}\n"
MATCH = "match material random --games 2 --depth 1"


def write_feature(path, name="one", value=1, preamble=""):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(preamble + FEATURE.format(name, value))


def test_the_last_of_a_repeated_flag_counts(cli):
    done = cli(*MATCH.split(), "--games=6", "--json", "--games", 4, "--depth", 2, "--json")
    assert (done.json["games"], done.json["limit"]) == (4, "depth 2")
    shown = cli(
        *[
            "weights",
            "show",
            "classic",
            "--game",
            "gomoku",
            "--option",
            "size=7",
            "--option",
            "size=9",
            "--json",
        ]
    )
    assert shown.json["options"] == {"size": 9}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("check-game gomoku --size 9 --option size=7", "--size and --option size differ"),
        (f"{MATCH} --features my.py", "--features my.py can have no effect"),
        (f"{MATCH} --features classic", "--features classic can have no effect"),
        (f"{MATCH} --workers 2 --scheduler unused", "--workers can have no effect"),
        (f"{MATCH} --referee {ROOT}/tests/course/project", "--referee can have no effect"),
        ("weights show material,features=my.py", "--features my.py can have no effect"),
        ("weights diff material classic --features my.py", "--features my.py can have no effect"),
        ("weights show material,depth=2", "no use for depth"),
        ("match material random,depth=2 --games 2 --depth 1", "random has no use for depth"),
        ("bench --agent material,search=minimax,table=on --depth 1", "minimax keeps none"),
        ("book classic,book=on", "searched afresh"),
        ("export material --protocol evaluation --out e.py --depth 2", "does not search"),
        ("perft 1 --seed 3", "--seed 3 can have no effect"),
    ],
)
def test_an_option_that_cannot_apply_is_refused_before_any_work(cli, arguments, named):
    write_feature("my.py")
    assert named in cli(*arguments.split()).refusal
    assert [*map(str, Path().iterdir())] == ["my.py"]


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("match material,depth=2 material --games 2 --depth 1 --features material", "2 against"),
        ("match material,depth=1 random --games 2 --nodes 9", "at depth 1"),
        ("match random random --games 2 --depth 1", "at no limit"),
        ("bench --agent material,depth=1 --depth 2", "at depth 1"),
        ("perft 1 --seed 3 --game wumpus", "leaves"),
    ],
)
def test_a_commands_limit_is_the_default_of_whichever_agents_take_one(cli, arguments, shown):
    done = cli(*arguments.split())
    assert shown in done.out and "Warning" not in done.err


@pytest.mark.parametrize("flag", ["--game", "--features", "--option"])
def test_an_empty_value_is_refused(cli, flag):
    assert f"{flag} was given an empty" in cli("weights", "show", "classic", flag, "").refusal


@pytest.mark.parametrize(
    ("learn", "options", "message"),
    [
        (learning.train, {"table_learning_rate": 1}, "--table-learning-rate can have no effect"),
        (learning.train, {"test_games": 0, "test_depth": 3}, "--test-depth can have no effect"),
        (learning.evolve, {"tune": "search", "opponents": "random"}, "--opponent can have no"),
        (learning.evolve, {"method": "duel", "population": 8}, "duel has no use for --population"),
        (learning.train, {"device": "cpu"}, "no keyword 'device'"),
        (learning.fit, {"depth": 3}, "no keyword 'depth'"),
    ],
)
def test_a_learner_refuses_what_it_cannot_use(learn, options, message):
    with pytest.raises(wyb.SettingError, match=message):
        learn(**options)


def test_repeated_features_add_up(cli):
    write_feature("a.py", "one")
    write_feature("b.py", "two")
    wyb.Weights.create({"one": 1, "two": 2}, features="material+a.py+b.py").save("w.xml")
    flags = [f"--features={each}" for each in ("a.py", "material", "b.py", "a.py")]
    done = cli("weights", "show", "w.xml", *flags, "--json")
    assert done.json["weights"] == {"pieces": 0, "one": 1, "two": 2} and not done.err


def test_of_two_features_with_one_name_weights_take_their_own_files(cli):
    for value, file in enumerate(["a.py", "b.py", "c.py"]):
        write_feature(file, "one", value)
    wyb.Weights.create(features="material+a.py").save("w.xml")
    assert load_weights("w.xml", features="a.py+b.py").features == "material+a.py"
    with pytest.raises(wyb.WeightsError, match="each have a feature 'one'"):
        wyb.Weights.load("w.xml", features="b.py+c.py")


def test_json_is_alone_on_standard_output_however_a_file_prints(cli, tmp_path):
    loud = "import os, sys\nprint('A'); print('B', file=sys.__stdout__); os.system('echo C')\n"
    write_feature("my.py")
    wyb.Weights.create({"pieces": 1}, features="material+my.py").save("w.xml")
    write_feature("my.py", preamble=loud)
    arguments = ["weights", "show", tmp_path / "w.xml", "--features", tmp_path / "my.py", "--json"]
    command = [sys.executable, "-m", "wyb", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert json.loads(done.stdout)["weights"] == {"pieces": 1, "one": 0}
    assert set("ABC") <= set(done.stderr.splitlines())


def test_a_gomocup_manager_reads_nothing_that_a_file_prints(cli, monkeypatch):
    write_feature(file := "x,depth=1/my.py")
    wyb.Weights.create(game="gomoku", features=f"classic+{file}").save("w.xml")
    write_feature(file, preamble="print('tables ready')\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("START 9\n"))
    done = cli("gomocup", "--agent", "w.xml,resize=on", "--features", file)
    assert done.out == "OK\n" and "tables ready" in done.err


@pytest.mark.parametrize("folder", ["a,b", "lr=0.1,seed=2", "run,depth=2", "a, clock=5,b=1"])
def test_a_comma_in_a_path_separates_nothing(cli, folder):
    write_feature(file := f"{folder}/my.py")
    wyb.Weights.load("material").save(path := f"{folder}/w.XML")
    spec = f"{path},black={path},depth=1,features=material+{file},name=a,b"
    settings = {"black": path, "depth": 1, "features": f"material+{file}", "name": "a,b"}
    assert split_spec(spec) == (path, settings)
    assert enter(f"{path},clock=7", load_game(), 60)[1].clock == 7


def test_size_is_a_keyword_as_it_is_a_flag(cli):
    wyb.match("random", "random", game="gomoku", size=9, games=2, record="match.jsonl")
    wyb.tournament(["random"] * 2, game="gomoku", size=9, games=2, record="tournament.jsonl")
    for record in ("match.jsonl", "tournament.jsonl"):
        assert json.loads(Path(record).read_text().splitlines()[0])["options"]["size"] == 9
    small = wyb.Weights.create(game=wyb.load_game("gomoku", size=9))
    small.save("small.xml")
    for options in ({"game": "gomoku"}, {"init": "small.xml"}, {"records": ["match.jsonl"]}):
        plan = make_plan("fit", options | {"size": 9})
        assert plan.description.options["size"] == 9
    with pytest.raises(wyb.SettingError, match="wyb has no option 'size'"):
        learning.train(size=9)
    with pytest.raises(wyb.SettingError, match="load_game"):
        learning.train(game="wumpus", quiet_limit=30)


def test_weights_of_another_size_are_refused_unless_resized_or_named(caplog):
    small, large = (wyb.load_game("gomoku", size=size) for size in (9, 26))
    named = wyb.Weights.load("classic", large)
    own = wyb.Weights.create({name: 2 * value for name, value in named.values.items()}, large)
    position = small.start().play("e5").play("a1").play("e6")
    for use in (
        lambda: wyb.evaluate(position, own),
        lambda: wyb.search(position, own),
        lambda: wyb.match("random", own, game=small),
        lambda: wyb.tournament([own.resized(9), own]),
        lambda: learning.train(opponent=own, game=small),
    ):
        with pytest.raises(wyb.WeightsError, match=r"size 26, not 9.*resized\(9\)"):
            use()
    assert wyb.evaluate(position, own.resized(9)) == 2 * wyb.evaluate(position, named) != 0
    assert make_plan("fit", {"init": own._inner, "size": 9}).materials.start == (
        own.resized(9)._inner
    )
    assert "init is for size 26, and this run learns on size 9" in caplog.text


def test_a_command_is_wrapped_once_however_often_it_runs():
    def callbacks():
        apps = [group.typer_instance for group in build_app().registered_groups]
        return [command.callback for app in apps for command in app.registered_commands]

    assert callbacks() == callbacks() != []
