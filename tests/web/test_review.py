"""Mistakes whose truth can be seen on the board, in the terminal and on the page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import wyb
from tests.web.pages import at_ply, names, shown
from wyb._arena.records import read_record
from wyb._play import review
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit
from wyb._web import catalogue

STICKS = Path(__file__).with_name("sticks.py")
# Black's four is closed at e6. White overlooks j6, black does too, and then white blocks it.
MISSED = "f6 e6 g6 e5 h6 a1 i6 k11 a11 j6"
GOMOKU = "--game", "gomoku", "--agent", "classic", "--depth", 2, "--workers", 1
FIRST = "--games", 1, "--workers", 1, "--json"


def test_the_move_that_allows_a_win_and_the_one_that_misses_it_are_the_worst(cli):
    Path("games.txt").write_text(f"# two games\n{MISSED}\n\nf6\n")
    missed, short = cli("review", "games.txt", *GOMOKU, "--json").json["games"]
    worst = {(each["ply"], each["action"], each["better"]) for each in missed["mistakes"][:2]}
    assert worst == {(8, "k11", "j6"), (9, "a11", "j6")}
    losses = [each["loss"] for each in missed["mistakes"]]
    assert losses == sorted(losses, reverse=True) and 0 < losses[-1] <= losses[0] <= 1
    assert short["mistakes"] == []
    text = cli("review", "games.txt", *GOMOKU, "--games", 1).out
    assert re.search(r"\n9 +black +a11 +\S+ +j6 +a win in 1 ", text) and "Game 2" not in text


def test_a_side_that_moves_twice_is_blamed_for_its_own_move(cli):
    """From 7 sticks, taking 2 again and again wins. From 2, taking 1 hands the other the last."""
    Path("games.txt").write_text('{"actions": ["<u>2</u>", "<u>2</u>", "<u>1</u>", "<u>1</u>"]}')
    (game,) = cli("review", "games.txt", "--game", STICKS, "--workers", 1, "--json").json["games"]
    found = {(each["ply"], each["side"], each["better"], each["loss"]) for each in game["mistakes"]}
    assert found == {(3, "<i>first</i>", "<u>2</u>", 1), (4, "second", "<u>2</u>", 1)}


def test_a_record_spares_the_dealt_moves_and_names_the_feature_that_changed(cli):
    wyb.match("material,depth=1", "classic", games=2, depth=2, record="games.jsonl", workers=1)
    found = cli("review", "games.jsonl", "--agent", "material", "--depth", 2, *FIRST).json
    (game,), (played, _) = found["games"], read_record("games.jsonl").games()
    assert min(each["ply"] for each in game["mistakes"]) > len(played.opening.moves) > 0
    (feature,) = found["features"]
    assert feature["name"] == "pieces" and feature["change"] == -feature["size"] < 0


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("f6\nf6 f6", [], "line 2: 'f6' is not a legal action"),
        ("", [], "holds no"),
        ("f6", ["--agent", "random"], "cannot review"),
        ("f6", ["--games", 0], "games must be"),
    ],
)
def test_what_cannot_be_reviewed_is_explained(cli, text, options, reason):
    Path("games.txt").write_text(text)
    assert reason in cli("review", "games.txt", "--game", "gomoku", *options).refusal


def test_the_page_marks_the_worst_moves_and_shows_the_better_one(
    page, serve, tmp_path, monkeypatch
):
    monkeypatch.setattr(catalogue, "REVIEW_LIMIT", Limit(depth=2))
    monkeypatch.setattr(review, "SMALLEST_LOSS", 0.45)
    (file := tmp_path / "games.txt").write_text(MISSED)
    page.goto(serve("classic,name=judge", game=load_game("gomoku"), records=[file], max_time=0.05))
    shown(page, "worst-title").to_contain_text("Worst moves")
    expect(page.locator("#moves .mistake")).to_have_text(["k11", "a11"])
    expect(page.locator("#graph circle")).to_have_count(2)
    expect(page.locator("#graph text")).to_have_text(["", "0", "5", "10", "15", "20"])
    page.get_by_role("button", name="9. Black played a11").click()
    at_ply(page, 8)
    shown(page, "message").to_contain_text("Better was j6: a win in 1.")
    assert names(page, ".cell:has(.hint)") == {"j6"}
    page.click("#add-up")
    expect(page.locator("#surprises caption")).to_contain_text("in 1 of 1 game")
