import io
import json
import subprocess
import sys

import pytest

import wyb
from tests.support import ROOT

BOARD = "X------X\n-O--OO--\n--O-----\n--@O-@--\n--------\n--------\n---@@-@-\nX------X\n"


def test_help_imports_neither_torch_nor_the_engine():
    code = (
        "import sys, learning, wyb._cli\n"
        "try: wyb._cli.main(['--help'])\n"
        "finally: print({'torch', 'numpy'} & set(sys.modules))"
    )
    out = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT
    ).stdout
    assert out.endswith("set()\n")
    assert all(f"\n  {name} " in out for name in ("train", "evolve", "fit", "match", "analyse"))


@pytest.mark.parametrize("agent", ["champion", "classic"])
@pytest.mark.parametrize("depth", [2, 3])
def test_analyse_shares_add_up_to_the_score(cli, tmp_path, agent, depth):
    (tmp_path / "board").write_text(BOARD)
    found = cli("analyse", "board", "--agent", agent, "--depth", depth, "--ply", 31, "--json").json
    assert (found["legal_actions"], found["depth"], found["action"]) == (20, depth, found["pv"][0])
    assert sum(found["features"].values()) == pytest.approx(found["score"])
    assert "black to move" in cli("analyse", "board", "--depth", 1, "--ply", 31).out


def test_analyse_a_finished_board(cli, tmp_path):
    (tmp_path / "board").write_text("XO-X\n-O@-\n----\nX--X")
    found = cli("analyse", "board", "--json").json
    assert (found["winner"], found["action"], found["legal_actions"]) == ("white", None, 0)


def test_perft(cli):
    assert cli("perft", 3, "--json").json["leaves"] == 92342


def test_perft_counts_from_the_seeded_start(cli):
    game = wyb.load_game("wumpus")
    counts = [cli("perft", 4, "--game", "wumpus", "--seed", n, "--json").json for n in (0, 1)]
    leaves = [wyb.perft(game.start(seed), 4) for seed in (0, 1)]
    assert [each["leaves"] for each in counts] == leaves and leaves[0] != leaves[1]


def test_bench_takes_a_node_limit(cli):
    found = cli("bench", "--agent", "classic", "--nodes", 5000, "--json").json
    assert found["nodes"] / found["positions"] == pytest.approx(5000, rel=0.01)


@pytest.mark.parametrize(
    ("spec", "limit"), [("material", {"depth": 2}), ("material,nodes=9", {"nodes": 9})]
)
def test_an_export_takes_the_shared_limit_unless_it_has_its_own(cli, tmp_path, spec, limit):
    assert (
        "wyb check-agent 'my agent'" in cli("export", spec, "--out", "my agent", "--depth", 2).out
    )
    assert json.loads((tmp_path / "my agent/agent.json").read_text())["limit"] == limit


def test_no_check_is_suggested_where_the_game_has_none(cli):
    finished = cli("export", "classic", "--game", "fencemaster", "--out", "agent")
    assert finished.out.startswith("Wrote agent") and "check-agent" not in finished.out


def test_gomocup_takes_the_shared_limit(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("START 9\nTURN 4,4\n"))
    assert "MESSAGE depth 2" in cli("gomocup", "--depth", 2).out


def test_help_shows_each_summary_whole(cli):
    for group in ((), ("weights",)):
        assert "..." not in cli(*group, "--help").out.partition("Commands:")[2]


def test_the_bench_count(cli):
    """Change this number only with a change to the search that has passed an SPRT."""
    for search, nodes in (("selective", 586_071), ("adaptive", 122_602)):
        found = cli("bench", "--agent", f"classic,search={search}", "--depth", 6, "--json").json
        assert found["nodes"] == nodes


def test_a_match_does_not_depend_on_the_workers(cli):
    command = ("match", "classic", "defence", "--games", 40, "--depth", 2, "--seed", 5, "--json")
    result = cli(*command, "--workers", 1).json
    assert result == cli(*command, "--workers", 2).json
    assert sum(result["pentanomial"]) == 20
    assert result["elo"] == wyb.match("classic", "defence", games=40, depth=2, seed=5).elo


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("match clasic random", "did you mean 'classic'"),
        ("match none.xml random", "none.xml: cannot read it"),
        ("match classic,dept=3 random", "did you mean 'depth'"),
        ("match classic,depth=x random", "depth must be a whole number"),
        ("match classic,search=best random", "unknown search"),
        ("match classic random --depth 99", "from 1 to 60"),
        ("match classic random --workers 0", "workers must be"),
        ("match classic random --game chess", "unknown game 'chess'"),
        ("match classic random --size 9", "no option 'size'"),
        ("analyse none.txt", "none.txt: cannot read it"),
        ("match classic,depth random", "depth has no value"),
        ("match classic,book= random", "book has no value"),
        ("match classic random --features my", "no feature set 'my'"),
        ("weights show " + "a" * 300, "neither a file nor shipped weights"),
        ("train --features " + "a" * 300 + "+x", "two feature sets"),
        ("train --out folder/", "is a folder"),
        ("bench --depth 2 --nodes 9", "one search limit"),
        ("export classic --out a --depth 2 --nodes 9", "one search limit"),
        ("check-agent a.py --size 9", "no option 'size'"),
        ("perft 1000", "from 0 to 64"),
        ("weights show random", "has no weights"),
    ],
)
def test_mistakes_get_one_message(cli, arguments, cause):
    assert cause in cli(*arguments.split()).refusal
