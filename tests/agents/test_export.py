import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts._old_python import MISSING, find_old_python
from tests.support import ROOT, random_positions, random_weights
from wyb._eval.weights import create_weights, load_weights
from wyb._export.checking import imported
from wyb._play.agent_spec import make_agent
from wyb._rules.game_loader import load_game
from wyb._search.searcher import reported_score
from wyb._search.settings import Limit

pytestmark = pytest.mark.usefixtures("rough_timing")

GAME = load_game()

FEATURES = """
import math
import numpy as np
from wyb.games import watch_your_back as board
from wyb.games.watch_your_back import pieces
from wyb.kernel import feature, lowest_bit, popcount

VALUES = np.arange(64.0).reshape(8, 8) / 64
ROWS = [0xFF << 8 * y & 2**63 - 1 for y in range(8)]

def value_of(at, scale=2):
    return scale * VALUES[at // 8, at % 8]

@feature
def placed_well(state: list[int], side: int) -> float:
    total, own = 0.0, pieces(state, side)
    while own:
        total += value_of(lowest_bit(own))
        own &= own - 1
    return np.sqrt(total) / VALUES.shape[0]

@feature
def fullest_row(state, side):
    max = 0
    for row in ROWS:
        if popcount(board.pieces(state, side) & row) > max:
            max = popcount(board.pieces(state, side) & row)
    return math.log(1 + max)

@feature
def theirs_if_swapped(state, side):
    trial = state.copy()
    trial[0], trial[1] = state[1], state[0]
    return popcount(pieces(trial, side))
"""


def replayed(actions):
    position = GAME.start()
    for action in actions:
        if position.winner is None:
            position = position.play(action)
    return position


def assert_equal_scores(spec, folder, depth, features=None):
    """The spec must leave the score independent of the tie-break."""
    agent = make_agent(spec, GAME, Limit(depth=depth), features)
    with imported(Path(folder)) as package:
        for position in random_positions(GAME, 4, seed=3):
            plain = package.Player(position.turn)._searcher
            plain.search.max_depth, plain.search.to_depth = depth, True
            plain.choose(list(position.state), 1e6)
            compiled = agent.compiled_seat(position.side, 0).analyse(position)
            score = reported_score(plain.turn.score, agent.weights.model.unit)
            assert score == (compiled.score, compiled.forced)


@pytest.mark.parametrize("features", GAME.spec.feature_sets())
def test_every_feature_set_gives_the_compiled_scores(cli, features):
    random_weights(GAME, features, seed=1).save("w.xml")
    spec = "w.xml,search=negascout,table=off"
    assert cli("export", spec, "--out", "agent").status == 0
    assert_equal_scores(spec, "agent", depth=2)


def test_a_users_features_are_carried_along(cli):
    Path("my.py").write_text(FEATURES)
    random_weights(GAME, "defence+my.py", seed=2).save("w.xml")
    assert "--features my.py" in cli("export", "w.xml", "--out", "agent").refusal
    spec = "w.xml,search=negamax,table=off"
    assert cli("export", spec, "--features", "my.py", "--out", "agent").status == 0
    assert "numpy" not in Path("agent/game.py").read_text()
    assert_equal_scores(spec, "agent", depth=2, features="my.py")


def test_features_that_plain_python_cannot_match_are_refused(cli):
    head = "import numpy as np\nfrom wyb.kernel import feature\n@feature\ndef odd(state, side):"
    Path("my.py").write_text(f"{head}\n    return np.hypot(side, 1)\n")
    message = "my.py, line 5: cannot export this: hypot"
    create_weights(features="material+my.py").save("w.xml")
    assert message in cli("export", "w.xml,features=my.py", "--out", "agent").refusal
    assert sorted(each.name for each in Path().iterdir()) == ["my.py", "w.xml"]


def test_a_hint_that_fails_only_in_the_export_is_refused(cli):
    example = (ROOT / "docs/examples/connect_four.py").read_text()
    hint = "def move_score(state, move): return (MERITS + 1)[move]\nDEFAULT_ORDERING = 'action'\n"
    Path("four.py").write_text(f"{example}import numpy\nMERITS = numpy.arange(7)\n{hint}")
    create_weights(game="four.py").save("w.xml")
    assert "TypeError" in cli("export", "w.xml", "--game", "four.py", "--out", "a").refusal


def test_retrained_weights_can_be_dropped_in(cli):
    settings = ",search=negascout,table=off"
    assert cli("export", f"classic{settings}", "--out", "agent").status == 0
    for seed in (1, 2):
        random_weights(GAME, "classic", seed).save(f"{seed}.xml")
    make_agent("1.xml,black=2.xml", GAME, Limit(depth=1)).weights.save("agent/weights.xml")
    assert_equal_scores(f"1.xml,black=2.xml{settings}", "agent", depth=2)

    assert cli("weights", "convert", "1.xml", "--classic-files", "old").status == 0
    old = Path("old/white_weights.xml").read_text().replace("\n", "\r\n")
    Path("agent/weights.xml").write_text(old, "utf-16")
    assert_equal_scores(f"1.xml{settings}", "agent", depth=2)

    good = Path("1.xml").read_text()
    for text, message in [
        (good[:200], "weights.xml: .*line"),
        (good.replace(">classic<", ">standard<"), "is 'standard', but this agent's is 'classic'"),
        (good.replace("pincers", "pliers"), "'pincers' is missing"),
        (re.sub('(?<="pincers">)[^<]+', "nan", good), "finite"),
    ]:
        Path("agent/weights.xml").write_text(text)
        with pytest.raises(ValueError, match=message), imported(Path("agent")):
            pass


@pytest.fixture(params=["this", "3.8"])
def python(request):
    found = sys.executable if request.param == "this" else find_old_python()
    if not found:
        (pytest.fail if os.environ.get("WYB_REQUIRE_OLD_PYTHON") else pytest.skip)(MISSING)
    return found


def test_two_exports_share_a_bare_process(cli, python):
    Path("my.py").write_text(FEATURES)
    create_weights({"pieces": 1, "placed_well": 0.1}, features="material+my.py").save("w.xml")
    assert cli("export", "w.xml,features=my.py", "--out", "a/one", "--clock", 1).status == 0
    assert cli("export", "classic,clock=0.5", "--out", "a/number-two").status == 0
    referee = Path(__file__).with_name("referee.py")
    for names, clocks in [(("one", "number-two"), (1, 0.5)), (("number-two",) * 2, (0.5, 0.5))]:
        command = [python, "-I", "-S", referee, *names, "260"]
        environment = os.environ | {"AGENTS": str(Path("a").resolve())}
        report = json.loads(subprocess.check_output(command, cwd="/", env=environment))
        assert replayed(report["actions"]).state[2] >= 24
        assert all(used < clock for used, clock in zip(report["seconds"], clocks, strict=True))
        assert not {"wyb", "numpy", "lxml"} & set(report["modules"])
        assert report["threads"] == 1


def test_the_source_is_python_3_8_and_imports_only_its_library(cli):
    assert cli("export", "classic,search=greedy", "--out", "agent").status == 0
    for file in Path("agent").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(), feature_version=(3, 8))):
            modules = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert {each.partition(".")[0] for each in modules} <= sys.stdlib_module_names


def test_the_book_is_on_unless_the_spec_says_otherwise(cli):
    Path("b.json").write_text('{"format":"wyb-book","version":1,"game":"wyb","lines":[[[1,0]]]}')
    assert cli("export", "material", "--out", "agent", "--json").json["book"]
    assert not cli("export", "material,book=off", "--out", "agent", "--json").json["book"]
    assert cli("export", "material,book=b.json", "--out", "agent").status == 0
    with imported(Path("agent")) as package:
        assert package.Player("white").action(0) == (1, 0)


@pytest.mark.parametrize(("name", "size"), [("gomoku", 7), ("fencemaster", 4)])
def test_other_games_export_too(cli, name, size):
    game = load_game(name, size=size)
    assert (
        cli("export", "classic,depth=1", "--game", name, "--size", size, "--out", "a").status == 0
    )
    with imported(Path("a")) as package:
        players = {side: package.Player(side) for side in game.sides}
    position = game.start()
    while position.winner is None:
        action = players[position.turn].action(0)
        players[game.sides[1 - position.side]].update(action)
        position = position.play(action)
    assert all(tuple(player.state) == position.state for player in players.values())


def test_only_an_earlier_export_is_replaced(cli):
    Path("work").mkdir()
    Path("work/agent.json").write_text("[]")
    assert "not an earlier export" in cli("export", "classic", "--out", "work").refusal
    assert "not an earlier export" in cli("export", "classic", "--out", "work/agent.json").refusal
    assert "cannot write" in cli("export", "classic", "--out", "work/agent.json/a").refusal
    assert [each.name for each in Path("work").iterdir()] == ["agent.json"]

    assert cli("export", "material", "--out", "agent").status == 0
    Path("agent/notes.txt").write_text("mine")
    assert cli("export", "defence", "--out", "agent").status == 0
    assert Path("agent/notes.txt").read_text() == "mine"
    assert load_weights("agent/weights.xml") == load_weights("defence")


def test_the_modules_of_an_older_export_go_and_the_users_own_stay(cli):
    shutil.unpack_archive(ROOT / "tests/formats/v2-runs/exports.zip")
    own = {"learned.py", "helper.py"}
    for name in own:
        Path("linear_entry", name).write_text("mine = 1")
    with Path("linear_entry/__init__.py").open("a") as file:
        file.write("from .helper import mine\n")
    assert cli("export", "material", "--out", "linear_entry").status == 0
    ours = {"__init__.py", "game.py", "agent.json", "weights.xml"}
    assert {each.name for each in Path("linear_entry").iterdir()} == ours | own


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mcts", "--out", "a"], "no weights"),
        (["classic", "--out", "a.b"], "has a dot"),
        (["classic", "--out", "random"], "Python's own library"),
        (["classic", "--out", "a", "--clock", "0"], "clock must be"),
        (["classic", "--out", "a", "--clock", "nan"], "clock must be"),
        (["classic", "--out", "a", "--game", "wumpus"], "random set-up"),
    ],
)
def test_bad_requests_write_nothing(cli, arguments, message):
    assert message in cli("export", *arguments).refusal
    assert not any(Path().iterdir())
