import re

import pytest

import wyb
from scripts.benchmarks import __main__ as command
from scripts.benchmarks._files import CONNECT_FOUR
from scripts.benchmarks._matches import cells, play_pairs
from tests.support import ROOT


def test_the_manual_names_only_benchmarks_that_are_listed(capsys):
    with pytest.raises(SystemExit, match="no benchmark 'nothing'"):
        command.main("nothing")
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines()[2:]}
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    assert set() < set(re.findall(r"scripts/benchmark ([a-z]+)", manual)) <= listed


def test_a_benchmark_takes_options_and_prints_a_table(capsys):
    with pytest.raises(SystemExit) as ending:
        command.main("champions", "wyb", "--against", "random", "--games", "4", "--depth", "1")
    assert ending.value.code == 0
    assert "| wyb | depth 1 | level | 4, 0, 0 | above " in capsys.readouterr().out


def test_a_pair_gives_each_player_both_colours_of_one_opening():
    seen = []

    def leftmost(name):
        def choose(position, actions):
            if len(actions) == 4:
                seen.append((name, *actions))
            return position.legal_actions()[0]

        return lambda: choose

    result = play_pairs(wyb.load_game(CONNECT_FOUR), [leftmost("a"), leftmost("b")], 6, "none")
    assert [name for name, *_ in seen] == ["a", "b"] * 3
    openings = [tuple(opening) for _, *opening in seen]
    assert openings[::2] == openings[1::2] and len(set(openings)) == 3
    assert result.pentanomial == [0, 0, 3, 0, 0]  # equal players share every pair
    assert cells(result)[2] == f"{result.wins}, {result.draws}, {result.wins}"
