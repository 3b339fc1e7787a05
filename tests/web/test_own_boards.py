"""Games that declare a board and no view: their clicks, and their pages."""

import random
from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

import wyb
from tests.support import ROOT
from tests.web.pages import at_ply, cell, click, names, open_for_two, play, shown
from wyb._rules.game_loader import load_game
from wyb._web.display.habits import habits_of, paths_of
from wyb._web.line import Line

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
    game, rng = example(name), random.Random(5)
    position = game.start()
    for _ in range(12):
        moves = position.moves()[:60]
        assert paths_of(position, moves) == [expected(position, position.action(m)) for m in moves]
        position = position.after(rng.choice(moves))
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
    (file := tmp_path / "stray.py").write_text(
        CROWNS.read_text().replace("EMPTY, 1, 0]", "EMPTY, 9, 0]")
    )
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


TOY = """
from wyb.kernel import ONGOING, Board, Content
MAX_MOVES, MAX_PLIES = 16, 8
BOARD = Board.squares(2, 3, {contents})
def start(): return {start} + [0]
def side_to_move(state): return state[6]
def outcome(state): return ONGOING
def generate_moves(state, moves):
    found = {moves}
    moves[: len(found)] = found
    return len(found)
def play(state, move):
    side, state[6] = state[6], 1 - state[6]
    {play}
def action_of(state, move): return {action}
"""
STONES = '[Content("stone", 0), Content("stone", 1), Content("empty"), Content("arrow")]'


def toy(folder, start, moves, play, action="move", contents=STONES):
    parts = {"start": start, "moves": moves, "play": play, "action": action, "contents": contents}
    (file := folder / "toy.py").write_text(TOY.format(**parts))
    return load_game(file).start()


def test_sowing_is_one_click_and_costs_no_pieces(tmp_path):
    sow = "for pit in range(3): state[(move + pit) % 6] = (state[(move + pit) % 6] + 1) % 3"
    start = toy(tmp_path, [1] * 6, "list(range(6))", sow, contents='[*map(Content, "012")]')
    assert paths_of(start, [0, 4]) == [("0,0",), ("1,1",)]
    described = Line.replay(start, ["4"]).describe()
    assert (described["events"], described["pieces"]) == ([], None)
    assert 'aria-label="0,1: 1"' in described["board"]


def test_a_number_that_is_no_cell_is_not_clicked(tmp_path):
    moves = "[move for move in range(12) if state[move // 2] == 2] or [12]"
    place = "if move < 12: state[move // 2] = move % 2"
    start = toy(tmp_path, [2] * 6, moves, place, "divmod(move, 2)")
    assert paths_of(start, [8, 9]) == [("1,1",), ("1,1",)]
    full = Line.replay(start, [f"{cell},0" for cell in range(6)])
    assert full.describe()["must_pass"]


def test_what_tells_two_moves_apart_is_clicked_last(tmp_path):
    shoot = "if state[0] == 0: state[0], state[1], state[move - 100] = 2, 0, 3"
    start = toy(tmp_path, [0, 2, 2, 2, 2, 2], "[103, 105]", shoot)
    assert paths_of(start, [103, 105]) == [("0,0", "0,1", "1,0"), ("0,0", "0,1", "1,2")]


def test_a_mirrored_swap_is_no_capture(tmp_path):
    swap = "state[1], state[3] = (2, 1) if side else (0, 2)"
    events = Line.replay(toy(tmp_path, [2] * 6, "[9]", swap), ["9", "9"]).describe()["events"]
    assert len(events) == 1 and "swapped" in events[0]
