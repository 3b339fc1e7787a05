"""Games that declare a board and no view: their clicks, and their pages."""

import random
from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

import wyb
from tests.support import ROOT
from tests.web.pages import at_ply, cell, click, names, open_for_two, play, shown
from wyb._display.habits import habits_of, paths_of
from wyb._usercode.loading import load_game

EXAMPLES = ROOT / "docs" / "examples"
CROWNS = Path(__file__).with_name("crowns.py")


def example(name):
    return load_game(EXAMPLES / f"{name}.py")


def named(*cells):
    return tuple(f"{row},{column}" for row, column in cells)


def landing(position, column):
    rows = [row.split() for row in str(position).splitlines()]
    return named((max(at for at, row in enumerate(rows) if row[column] == "."), column))


@pytest.mark.parametrize(
    ("name", "expected", "drops", "line"),
    [
        ("connect_four", landing, True, 4),
        ("freckers", lambda _, action: () if action == "grow" else named(*action), False, 0),
        ("tetress", lambda _, action: named(*action), False, 0),
    ],
)
def test_the_clicks_are_those_that_the_action_means(name, expected, drops, line):
    game, chance = example(name), random.Random(5)
    position = game.start()
    for _ in range(12):
        moves = position.moves()[:60]
        assert paths_of(position, moves) == [expected(position, position.action(m)) for m in moves]
        position = position.after(chance.choice(moves))
        if position.winner:
            break
    assert habits_of(game)[1:] == (drops, line)


@pytest.mark.parametrize(
    "spelling", ["move", "(move // CELLS % N, move // CELLS // N, move % N, move % CELLS // N)"]
)
def test_the_clicks_do_not_depend_on_how_actions_are_spelled(tmp_path, spelling):
    text = (EXAMPLES / "freckers.py").read_text()
    file = tmp_path / "spelled.py"
    file.write_text(text.replace("(divmod(move // CELLS, N), divmod(move % CELLS, N))", spelling))
    start, usual = load_game(file).start(), example("freckers").start()
    steps = start.moves()[:-1]
    assert paths_of(start, steps) == paths_of(usual, steps)


def test_a_notebook_draws_the_board():
    shown = html.fromstring(wyb.load_game(EXAMPLES / "freckers.py").start()._repr_html_())
    labels = shown.xpath("//*[@data-cell]/@aria-label")
    assert labels[:2] + labels[16:17] == ["0,0: pad", "0,1: red piece", "2,0: empty"]


def test_a_cell_that_holds_no_content_is_named(tmp_path):
    (file := tmp_path / "stray.py").write_text(CROWNS.read_text().replace("EMPTY, 1, 0]", "EMPTY, 9, 0]"))
    with pytest.raises(wyb.UserCodeError, match=r"cell 7 holds 9, but .* from 0 to 6"):
        wyb.load_game(file).start()._repr_html_()


def test_connect_four_is_played_by_its_columns(page, serve):
    open_for_two(page, serve(game=example("connect_four")))
    shown(page, "instruction").to_have_text("Click a column.")
    shown(page, "rules").to_contain_text("make a line of four")
    cell(page, "0,0").dblclick(delay=60)
    at_ply(page, 1)
    play(page, "5,0 0,0 2,0 0,0 0,0")
    click(page, "3,0")
    shown(page, "message").to_have_text("Nothing more can go into that column.")
    play(page, "0,1 0,2 0,1 0,2 0,1 0,2 0,1")
    shown(page, "status").to_have_text("Red wins")
    shown(page, "note").to_have_text("4 in a row.")
    shown(page, "counts").to_have_text("Red 7Yellow 6")
    assert names(page, ".cell:has(.winning)") == {"2,1", "3,1", "4,1", "5,1"}


def test_freckers_has_moves_to_click_and_one_button(page, serve):
    open_for_two(page, serve(game=example("freckers")))
    click(page, "0,1")
    assert names(page, ".target") == {"0,0", "1,1", "1,2"}
    play(page, "1,2")
    page.get_by_role("button", name="grow").click()
    at_ply(page, 2)
    expect(page.locator("#moves li")).to_have_text(["0,1-1,2", "grow"])


def test_tetress_is_played_by_four_cells_in_any_order(page, serve):
    open_for_two(page, serve(game=example("tetress")))
    shown(page, "instruction").to_have_text("Click 4 cells, in any order.")
    click(page, "5,1-5,10-9,9")
    shown(page, "message").to_contain_text("No legal move has 9,9 as well")
    click(page, "5,10-4,0")
    assert names(page, ".selected") == {"5,1", "4,0"}
    play(page, "4,10-5,0")
    assert names(page, ".cell:has(.last)") == {"5,1", "4,0", "4,10", "5,0"}


def test_clicks_that_leave_several_moves_give_a_choice(page, serve):
    open_for_two(page, serve(game=load_game(CROWNS)))
    shown(page, "letters").to_have_text("P is a pawn. K is a king. Kn is a knight.")
    for ply in range(1, 5):
        page.click("#buttons button")
        at_ply(page, ply)
    shown(page, "note").to_have_text("The same position has come up 3 times.")
    page.click("#new-game")
    at_ply(page, 0)
    play(page, "0,0-1,0 3,1-2,1 1,0-2,0 2,1-1,1")
    click(page, "2,0-3,0")
    expect(page.locator("#choices button")).to_have_text(["king", "knight"])
    page.click("#choices button >> nth=1")
    shown(page, "note").to_have_text("After red's move knight, the rules call it won by red.")
    assert cell(page, "3,0").get_attribute("aria-label") == "3,0: red knight, last move"
    expect(page.locator(".captured")).to_have_count(0)
