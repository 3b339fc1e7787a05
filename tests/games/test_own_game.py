"""The guide's own commands and code, installed games, and Python as users write it."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game

GUIDE = (ROOT / "docs/own-game.md").read_text()
FIRST_EXAMPLE = ROOT / "docs/examples/breakthrough.py"
EXAMPLE = ROOT / "docs/examples/connect_four.py"


def blocks(language, text=GUIDE):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_guide_leads_from_the_example_to_weights_and_a_match(cli, capsys):
    shutil.copy(FIRST_EXAMPLE, ".")
    outputs = []
    for line in blocks("sh")[0].splitlines():
        finished = cli(*shlex.split(line)[1:])
        assert finished.status == 0, (line, finished.err)
        outputs.append(finished.out)
    assert "keeps the contract" in outputs[0]
    assert "improved on their start" in outputs[1]
    assert "40 games" in outputs[-1]
    learned = load_weights("pawns.xml", "breakthrough.py").values
    assert list(learned) == ["material", "home_guard", "progress"]
    exec(blocks("python")[0], {})
    assert "((1, 5), (2, 5))] None" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("heading", "example", "count"), [("The example", FIRST_EXAMPLE, 5), ("Tuning", EXAMPLE, 1)]
)
def test_the_guide_quotes_the_examples_which_are_short(heading, example, count):
    source = example.read_text()
    steps = GUIDE.partition(f"## {heading}")[2].partition("\n## ")[0]
    assert [block in source for block in blocks("python", steps)] == [True] * count
    assert len(source.splitlines()) < 120


def test_connect_four_has_the_published_counts():
    """Seven plies are the first that can fill a column, and eight the first after a win."""
    start = load_game(EXAMPLE).start()
    assert [wyb.perft(start, depth) for depth in (7, 8)] == [823_536, 5_673_234]


def test_a_game_registered_by_entry_point(cli, monkeypatch):
    Path("my_games").mkdir()
    Path("my_games/__init__.py").write_text("TITLE = 'installed'\n")
    Path("my_games/four.py").write_text(f"{EXAMPLE.read_text()}from . import TITLE as NAME\n")
    Path("my_games-1.dist-info").mkdir()
    Path("my_games-1.dist-info/METADATA").write_text("Name: my_games\nVersion: 1\n")
    Path("my_games-1.dist-info/entry_points.txt").write_text(
        "[wyb.games]\nfour = my_games.four\nmissing = my_games.five\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "my_games", raising=False)
    game = load_game("four")
    assert (game.name, game.start().play(3).turn) == ("installed", "yellow")
    assert "must name an installed" in cli("perft", 1, "--game", "missing").refusal
    assert "did you mean 'four'" in cli("perft", 1, "--game", "fours").refusal


def value_of(code):
    """A user's feature `mine`, compiled, on Watch Your Back!'s state [0, 2**9, 1, 0]."""
    Path("mine.py").write_text(f"{code}\nimport wyb.kernel\nwyb.kernel.feature(mine)\n")
    weights = create_weights({"mine": 1.0}, features="material+mine.py")
    return wyb.evaluate(load_game().start().play((1, 1)), weights)


EVERYDAY_PYTHON = """\
RAGGED = [[], [(1, 2)], [(3, 4), (5, 6)]]
CORNERS = [(0, 0), (0, 7)]
ODD = range(1, 9, 2)
def count(state, word):
    sum = state[1:].count(word)
    return sum
def mine(state, side):
    row = 2
    answers = [
        sum(a * b for a, b in RAGGED[row] if a > side) + len(RAGGED[state[0]]),
        int((state[0], 7) in CORNERS) + 2 * int(3 in ODD),
        int(all(row < len(state) and state[row] >= 0 for row in range(row, 9))),
        int(any(all(state[i] <= row for i in range(row)) for row in range(1, 3))),
        max(sum(word > limit for word in state) for limit in ODD),
        count(state, 0) + state.index(1) + state[1].bit_length() + state[1].bit_count(),
        sum(place * step for place, step in enumerate(reversed(range(1, 10, 3)))),
    ]
    return sum(answer * 100**place for place, answer in enumerate(answers)) + float(any(state))
"""


LISTS = """\
import copy
STRAIGHT, SLANTED = [1, 8], [7, 9]
def bump(words):
    words[0] += 1
def word_at(state, at):
    if at < len(state):
        return state[at]
def mine(state, side):
    trial, twin = state[:], copy.copy(state)
    before = trial[:2]
    bump(trial)
    bump(twin)
    def above(at):
        return state[at] > side
    low, high = (state.count(word) for word in range(2))
    answers = [
        10 * trial[0] + before[0] + state[0] + twin[0],
        len(state[:2] + state[2:]) + len(state[2:] * 2) + 10 * len(STRAIGHT + SLANTED),
        int(state[2:] == [side, 0]) + 2 * int(state[:1] != state[3:]) + (4 if state[4:] else 8),
        len({word for word in state}) + 10 * low + high + sum(above(at) for at in range(4)),
        max((word for word in state if word < 0), default=7) + sum(map(abs, state[2:])),
        sum((at for at, _ in enumerate(state, start=1)), 5),
        int(word_at(state, 9) == 0) + 2 * int(word_at(state, 2) == side),
    ]
    return sum(answer * 100**place for place, answer in enumerate(answers))
"""


@pytest.mark.parametrize("code", [EVERYDAY_PYTHON, LISTS], ids=["loops", "lists"])
def test_everyday_python_means_the_same_compiled(cli, code):
    untouched = {}
    exec(code, untouched)
    assert value_of(code) == untouched["mine"]([0, 2**9, 1, 0], 1)


def test_a_slice_has_an_arrays_methods_in_a_file_that_imports_numpy(cli):
    code = "import numpy as np\ndef mine(state, side):\n    return np.sqrt(state[:3].sum() + 16)"
    assert value_of(code) == 23
    assert value_of(code + " + state[::2].argmax()") == 24


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return TABLE[side]", "raised KeyError"),
        ("return helper(state)", "raised NameError: name 'missing'"),
        ("state[0] = 1", "changed the state"),
        ("return state[side / 2]", "raised TypeError"),
        ("import math", "returned None"),
        ("return helper(state, side)", "raised TypeError: helper() takes"),
    ],
)
def test_faulty_code_gets_its_line_and_cause(cli, body, message):
    code = f"TABLE = {{}}\ndef helper(state): return missing\ndef mine(state, side):\n    {body}"
    with pytest.raises(wyb.UserCodeError) as raised:
        value_of(code)
    line = 2 if "missing" in message else 4
    assert str(raised.value).startswith(f"mine.py, line {line}: the feature 'mine' {message}")


def test_a_file_can_import_the_one_beside_it(cli):
    for folder, word in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        Path(folder, "four.py").write_text(f"{EXAMPLE.read_text()}\nWORD = {word}\n")
        Path(folder, "five.py").write_text("from four import *\nNAME = f'five {WORD}'\n")
        game = load_game(f"{folder}/five.py")
        assert (game.name, game.start().play(3).turn) == (f"five {word}", "yellow")
    assert "four" not in sys.modules


def test_endless_recursion_never_overflows_the_stack(cli):
    with pytest.raises(wyb.UserCodeError, match=r"line 1: .* RecursionError"):
        value_of("def mine(state, side): return side and mine(state, side)")


def test_a_feature_that_fails_in_machine_code_gets_its_name_and_line(cli):
    code = "def mine(state, side):\n    total = 1\n    return total / state[0]"
    with pytest.raises(wyb.UserCodeError, match="line 3: the feature 'mine' raised ZeroDiv"):
        value_of(code)


def test_a_game_may_gain_a_feature_after_its_weights_were_saved(cli):
    shutil.copy(EXAMPLE, "four.py")
    values = {"centre": 1.0, "twos": 2.0, "threes": 3.0}
    create_weights(values, game="four.py").save("old.xml")
    first = "@feature\ndef tempo(state, side):\n    return 1\n\n\n@feature\n"
    Path("four.py").write_text(EXAMPLE.read_text().replace("@feature\n", first, 1))
    gained = load_weights("old.xml", "four.py")
    assert gained.values == {"tempo": 0.0} | values

    Path("bare.xml").write_text(re.sub(r' Name="\w+"', "", Path("old.xml").read_text()))
    assert "each needs a Name" in cli("weights", "show", "bare.xml", "--game", "four.py").refusal
    gained.save("new.xml")
    assert "has 4 weights" in cli("weights", "show", "new.xml", "--game", EXAMPLE).refusal


def test_bench_says_when_it_times_no_weights(cli):
    bench = "bench", "--game", (four := ROOT / "docs" / "examples" / "connect_four.py")
    wyb.Weights.create({"centre": 1}, four).save("mine.xml")
    assert "Every weight is zero" in cli(*bench).out
    assert cli(*bench, "--json").json["agent"] == "untrained"
    assert "zero" not in cli(*bench, "--agent", "mine.xml").out
