"""Games that declare a board and no view: their clicks, and their pages."""

from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

import wyb
from tests.support import ROOT
from tests.web.pages import at_ply, cell, click, names, open_for_two, play, shown
from wyb._rules.game_loader import load_game
from wyb._web.display.clicks import clicks_of
from wyb._web.display.looks import symbols_of
from wyb._web.display.naming import picture_of
from wyb._web.line import Line

SAMPLES = ROOT / "scripts" / "benchmarks" / "games"
EXAMPLES = ROOT / "docs" / "examples"
CROWNS = Path(__file__).with_name("crowns.py")


def example(name):
    return load_game(EXAMPLES / f"{name}.py")


def paths_of(position, moves):
    return [each.path for each in clicks_of(position, moves)]


@pytest.mark.parametrize(
    ("spelling", "corner"),
    [
        ("move", "0,0"),
        ("(move // CELLS % N, 7 - move // CELLS // N, move % N, 7 - move % CELLS // N)", "0,7"),
        ("divmod(move, CELLS)", "0"),
        ("(move // CELLS // N + 1, move // CELLS % N + 1, move % N - move // CELLS % N)", "1,1"),
        ('"-".join("ABCDEFGH"[x % N] + str(N - x // N) for x in divmod(move, CELLS))', "A8"),
    ],
)
def test_cells_have_the_names_that_actions_use_and_the_same_clicks(tmp_path, spelling, corner):
    text = (EXAMPLES / "freckers.py").read_text()
    file = tmp_path / "spelled.py"
    file.write_text(text.replace("(divmod(move // CELLS, N), divmod(move % CELLS, N))", spelling))
    start = load_game(file).start()
    cells, steps = [each.name for each in picture_of(start).cells], start.moves()[:-1]
    assert cells[0] == corner
    assert paths_of(start, steps) == [(cells[move // 64], cells[move % 64]) for move in steps]


@pytest.mark.parametrize(
    ("kinds", "symbols"),
    [
        ("king knight", "♚ ♞"),
        ("stack1 stack2 stack10", "1 2 10"),
        ("king kicker wizard", "Kin Kic W"),
        ("man1 man2 tower", "M1 M2 T"),
    ],
)
def test_no_default_symbol_could_be_another_pieces(tmp_path, kinds, symbols):
    contents = f'[Content("empty"), *(Content(kind, 1) for kind in {kinds.split()})]'
    found = symbols_of(toy(tmp_path, [0] * 6, "[0]", "", contents=contents).game)
    assert [found[1, kind] for kind in kinds.split()] == symbols.split()


def test_a_notebook_draws_the_board():
    shown = html.fromstring(wyb.load_game(EXAMPLES / "freckers.py").start()._repr_html_())
    labels = shown.xpath("//*[@data-cell]/@aria-label")
    assert labels[:2] + labels[16:17] == ["0,0: pad", "0,1: red piece", "2,0: empty"]


def test_a_cell_that_holds_no_content_is_named(tmp_path):
    (file := tmp_path / "stray.py").write_text(
        CROWNS.read_text().replace("EMPTY, 1, 0]", "EMPTY, 9, 0]")
    )
    with pytest.raises(wyb.UserCodeError, match="has 7 contents, but cell 7 holds 9"):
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
    shown(page, "note").to_have_text("Four in a row: 2,1 3,1 4,1 5,1.")
    shown(page, "counts").to_have_text("Red 7Yellow 6")
    assert names(page, ".cell:has(.winning)") == {"2,1", "3,1", "4,1", "5,1"}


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
    shown(page, "letters").to_have_text("♟ pawn · ♚ king · ♞ knight")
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
    shown(page, "note").to_contain_text("can add one, with winning_shape(state)")
    assert cell(page, "3,0").get_attribute("aria-label") == "3,0: red knight, last move"
    expect(page.locator(".captured")).to_have_count(0)


def test_chess_castles_by_its_king_on_named_axes(page, serve):
    open_for_two(page, serve(game=load_game(SAMPLES / "chess.py")))
    axes = page.locator("#board svg > g").first.locator("text")
    expect(axes).to_have_text([*"abcdefgh12345678"])
    expect(page.locator(":is([data-cell=e8], [data-cell=g8]) text")).to_have_text(["♚", "♞"])
    play(page, "e2-e4 d7-d5 g1-f3 d5-d4 f1-d3 a7-a6 e1-g1")
    assert names(page, ".cell:has(.last)") == {"g1"}
    assert names(page, ".cell:has(.changed)") == {"f1", "h1"}
    expect(page.locator(".captured")).to_have_count(0)
    play(page, "a6-a5 c2-c4 d4-c3")
    assert names(page, ".cell:has(.captured)") == {"c4"}


def test_choices_and_the_newest_notice_are_in_view_on_a_laptop_and_a_phone(page, serve):
    open_for_two(page, serve(game=load_game(SAMPLES / "towers.py")))
    for width, height, move in ((1366, 650, "4,3-3,3"), (360, 560, "0,3-1,3")):
        page.set_viewport_size({"width": width, "height": height})
        click(page, "2,2")
        shown(page, "message").to_be_in_viewport(ratio=0.99)
        click(page, move)
        choices = page.locator("#choices button")
        expect(choices).to_have_text([f"MOVE-{count}-{move}" for count in (1, 2, 3)])
        for choice in choices.all():
            expect(choice).to_be_in_viewport(ratio=0.99)
        choices.last.click()
        expect(page.locator("#moves li").last).to_have_text(f"MOVE-3-{move}")
    click(page, "3,3")
    page.click("#choices button")
    shown(page, "events").to_contain_text("BOOM-3,3, 2 white pieces were removed.")
    shown(page, "events").to_be_in_viewport(ratio=0.99)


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
{more}
"""
STONES = '[Content("stone", 0), Content("stone", 1), Content("empty"), Content("arrow")]'


def toy(folder, start, moves, play, action="move", contents=STONES, more=""):
    parts = {"start": start, "moves": moves, "play": play, "action": action, "contents": contents}
    (file := folder / "toy.py").write_text(TOY.format(**parts, more=more))
    return load_game(file).start()


def test_sowing_is_one_click_and_loses_no_pieces(tmp_path):
    sow = "for pit in range(3): state[(move + pit) % 6] = (state[(move + pit) % 6] + 1) % 3"
    start = toy(tmp_path, [1] * 6, "list(range(6))", sow, contents='[*map(Content, "012")]')
    assert paths_of(start, [0, 4]) == [("0",), ("4",)]
    described = Line.replay(start, ["4"]).describe()
    assert (described["events"], described["pieces"]) == ([], None)
    assert 'aria-label="1: 1"' in described["board"]


def test_only_the_numbers_that_name_cells_are_clicked(tmp_path):
    moves = "[move for move in range(12) if state[move // 2] == 2] or [12]"
    place = "if move < 12: state[move // 2] = move % 2"
    start = toy(tmp_path, [2] * 6, moves, place, "divmod(move, 2)")
    assert paths_of(start, [8, 9]) == [("4",), ("4",)]
    full = Line.replay(start, [f"{cell},0" for cell in range(6)])
    assert full.describe()["must_pass"]


def test_what_tells_two_moves_apart_is_clicked_last(tmp_path):
    shoot = "if state[0] == 0: state[0], state[1], state[move - 100] = 2, 0, 3"
    start = toy(tmp_path, [0, 2, 2, 2, 2, 2], "[103, 105]", shoot)
    assert paths_of(start, [103, 105]) == [("0,0", "0,1", "1,0"), ("0,0", "0,1", "1,2")]


def test_numbers_that_name_cells_for_only_one_side_play_nothing_by_themselves(tmp_path):
    sow = "for at in (3 * side + move, (3 * side + move + 1) % 6): state[at] = (state[at] + 1) % 3"
    start = toy(tmp_path, [1] * 6, "[0, 1, 2]", sow, contents='[*map(Content, "012")]')
    assert Line.replay(start, ["0"]).describe()["unsure"] == ["0", "1", "2"]


def test_cells_of_outranks_the_action_unless_it_is_a_helper(tmp_path_factory):
    def path(more):
        start = toy(tmp_path_factory.mktemp("toy"), [2] * 6, "[4]", "state[4] = side", more=more)
        return paths_of(start, [4])[0]

    assert path("def cells_of(state, move): return [5, (0, move - 2)]") == ("5", "2")
    assert path("def cells_of(state, move): return []") == ()
    assert path("def cells_of(shape, anchor): return 1 / 0") == ("4",)
    with pytest.raises(wyb.UserCodeError, match=r"cells_of returned \[6\]; .* from 0 to 5"):
        path("def cells_of(state, move): return [6]")
