"""The openings that matches are dealt, and what results say of them."""

import itertools
from collections import Counter

import pytest

import wyb
from tests.support import ROOT
from wyb._arena.opening_choice import OpeningChoice
from wyb._arena.records import read_record
from wyb._play.openings import OpeningJudge, dealt_openings
from wyb._rules.game_loader import load_game


@pytest.mark.parametrize("command", ["match", "tournament"])
@pytest.mark.parametrize(("flags", "kind"), [((), "level"), (("--unfiltered",), "unfiltered")])
def test_a_result_says_which_openings_were_played(cli, command, flags, kind):
    arguments = (command, "random", "random", "--games", 40, "--record", "r", *flags)
    assert f"openings: {kind}\n" in cli(*arguments).out
    found = cli(*arguments, "--resume", "--json").json
    assert found.get("matches", [found])[0]["openings"] == kind
    judge = wyb.Weights.create({"opening.pieces": 1.0, "opening.centre": 1.0})
    boards = (str(game.opening.position) for game in read_record("r").games())
    leads = {wyb.search(wyb.load_game().parse(board, 4), judge, depth=2).score for board in boards}
    assert (leads == {0}) == (kind == "level")


def test_a_record_does_not_mix_the_kinds(cli):
    assert wyb.match("random", "random", games=2, record="r", unfiltered=True).games == 2
    assert "unfiltered" in cli("match", "random", "random", "--record", "r", "--resume").refusal


def test_a_small_game_goes_round_the_same_openings_again():
    game = load_game(ROOT / "tests" / "web" / "sticks.py")
    dealt = list(itertools.islice(dealt_openings(game, 0, level=False), 50))
    times = Counter(each.position for each in dealt).values()
    assert len({len(each.moves) for each in dealt if each.moves}) == 1
    assert len(times) > 1 and min(times) > 1 and max(times) - min(times) <= 1


def test_a_judge_that_passes_nothing_is_not_claimed(monkeypatch):
    monkeypatch.setattr(OpeningJudge, "finds_open", lambda *_: False)
    kind, openings = OpeningChoice().deal(load_game(), seed=0)
    assert kind == "unfiltered" and len(next(openings).moves) == 4


def test_openings_are_not_called_level_in_a_game_with_no_judge():
    game = load_game(ROOT / "docs" / "examples" / "connect_four.py")
    assert OpeningChoice().deal(game, seed=0)[0] == "unjudged"
