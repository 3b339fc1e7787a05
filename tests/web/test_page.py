"""The page, in Chromium."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import wyb
from tests.web.pages import at_ply, cell, make_two_players, names, open_for_two, play, shown
from wyb._arena.records import read_record
from wyb._eval.weights import create_weights
from wyb._play.action_text import notation
from wyb._rules.game_loader import load_game

STICKS = Path(__file__).with_name("sticks.py")
MARKUP = "<img src=x onerror=alert(1)>"


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ""))


def status(page):
    return expect(page.locator("#status"))


def test_watch_your_back_is_played_to_its_end_by_clicking(page, serve):
    open_for_two(page, serve())
    shown(page, "note").to_contain_text("White has 12 pieces left to place")
    cell(page, "3,7").click()
    shown(page, "message").to_contain_text("The rules do not let you play on 3,7 now")
    assert page.locator(".doomed").count() == 28  # the outer ring, and the next corners
    play(page, "3,3 4,3 5,3")
    assert names(page, ".cell:has(.captured)") == {"4,3"}
    assert names(page, ".cell:has(.last)") == {"5,3"}
    # Black walks into the same trap nine more times, and is left with two pieces.
    play(page, "4,3")
    expect(cell(page, "4,3").locator(".captured")).to_have_count(2)  # of both last moves
    shown(page, "events").to_contain_text("After white's move 5,3, 1 black piece was removed.")
    shown(page, "counts").to_have_text("White 2Black 0")
    play(page, " ".join(f"4,3 {x},{y}" for x in (2, 3, 4) for y in (0, 1, 2))[4:])
    play(page, "0,5 0,3 7,6")
    shown(page, "events").to_contain_text("A new phase has begun. Moving, 8 by 8.")
    shown(page, "instruction").to_have_text("Click one of your pieces, then where it goes.")
    shown(page, "note").to_have_text("The board shrinks in 128 moves.")
    cell(page, "0,5").click()
    shown(page, "message").to_have_text("The piece on 0,5 is not yours.")
    cell(page, "0,3").click()
    assert names(page, ".cell:has(.legal)") == {"0,2", "0,4", "1,3"}
    cell(page, "2,3").click()
    shown(page, "message").to_contain_text("That piece cannot go to 2,3.")
    page.keyboard.press("Escape")
    play(page, "0,3-0,4 0,5-0,6 0,4-0,5")
    status(page).to_have_text("White wins")
    shown(page, "note").to_have_text("Black is left with fewer than two pieces.")
    page.click("#undo")
    status(page).to_have_text("White to move")
    assert "black piece" in cell(page, "0,6").get_attribute("aria-label")


def test_wumpus_is_played_to_its_end_by_clicking(page, serve):
    open_for_two(page, serve())
    page.select_option("#game", "wumpus")
    expect(page.locator(".pit")).to_have_count(4)
    red, green, blue = bytes.fromhex(page.get_attribute(".pit", "fill")[1:])
    assert red > 2 * max(green, blue)
    make_two_players(page)
    page.fill("[name=size]", "3")
    page.click("#new-game")
    expect(page.locator(".cell")).to_have_count(9)
    play(page, "2,0-1,0 0,0-1,0")
    expect(cell(page, "1,0").locator(".captured")).to_have_count(2)
    shown(page, "events").to_contain_text("on 1,0, and both are lost.")
    play(page, "2,1-1,1 0,1-1,1 2,2-1,2 0,2-1,2")
    status(page).to_have_text("A draw")
    shown(page, "note").to_have_text("Both sides lost their last pieces together.")
    page.click("#undo")
    expect(page.locator(".piece")).to_have_count(2)


def test_fencemaster_is_played_to_a_loop_after_a_swap(page, serve):
    open_for_two(page, serve(game=load_game("fencemaster")))
    expect(page.locator("polygon.outline")).to_have_count(61)
    play(page, "3,3 3,3")
    assert cell(page, "3,3").get_attribute("aria-label") == "3,3: black piece, last move"
    shown(page, "events").to_contain_text("1 white piece was turned over")
    play(page, "2,2 0,0 2,3 0,1 3,4 8,8 4,4 7,8 4,3 0,4 3,2")
    status(page).to_have_text("White wins")
    assert names(page, ".cell:has(.winning)") == {"2,2", "2,3", "3,4", "4,4", "4,3", "3,2"}
    page.click("#undo")
    expect(page.locator(".winning")).to_have_count(0)


def test_gomoku_is_played_against_an_agent_with_undo_and_a_hint(page, serve):
    page.goto(serve(game=load_game("gomoku")))
    page.select_option("#strength-1", "casual")
    cell(page, "f6").click()
    at_ply(page, 2)
    page.click("#first")
    at_ply(page, 0)
    cell(page, "f6").click()  # the same move again is answered too
    at_ply(page, 2)
    page.click("#undo")
    at_ply(page, 0)
    page.click("#swap")
    at_ply(page, 1)
    page.click("#swap")
    at_ply(page, 2)
    page.click("#undo")
    at_ply(page, 0)
    expect(page.locator("#moves li")).to_have_count(0)
    page.click("#hint")
    page.wait_for_selector(".hint")
    (best,) = names(page, ".cell:has(.hint)")
    expect(page.locator("#lines button").first).to_have_text(best)
    rng, ply = random.Random(1), 0
    while legal := sorted(names(page, ".target")):
        cell(page, rng.choice(legal)).click()
        at_ply(page, ply := ply + 2)
    status(page).to_have_text("White wins")
    assert len(names(page, ".cell:has(.winning)")) >= 5
    expect(page.locator("#graph")).to_have_attribute(
        "aria-label", re.compile(f"{ply + 1} of {ply + 1}")
    )
    page.reload()
    at_ply(page, ply)


def test_the_keyboard_alone_plays_steps_and_undoes(page, serve):
    open_for_two(page, serve(game=load_game("fencemaster")))
    page.focus("#new-game")
    for key in ("Tab", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    at_ply(page, 1)
    for key in ("ArrowDown", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#moves li")).to_have_text(["3,4", "5,6"])
    for key, ply in (("[", 1), ("Home", 0), ("End", 2), ("u", 1)):
        page.keyboard.press(key)
        at_ply(page, ply)
    expect(cell(page, "5,6")).to_be_focused()


def test_agents_play_each_other_until_paused(page, serve):
    page.goto(serve())
    page.select_option("#agent-0", "classic")
    page.wait_for_selector("#moves li:nth-child(3)")
    page.click("#run")
    status(page).to_contain_text("paused")
    played = page.locator("#moves li").count()
    page.select_option("#strength-0", "casual")
    page.wait_for_timeout(600)
    at_ply(page, played)
    page.click("#run")
    page.wait_for_selector(f"#moves li:nth-child({played + 1})")


def test_a_record_is_stepped_through_with_its_names_as_text(page, serve, tmp_path):
    path = tmp_path / "games.jsonl"
    wyb.match(f"classic,name={MARKUP}", "material", games=2, depth=1, record=path, workers=1)
    _, played = read_record(path).games()
    position, moves = played.opening.start, []
    for move in played.opening.moves + played.moves:
        moves.append(notation(position.action(move)))
        position = position.after(move)
    page.goto(serve(records=[path], max_time=0.001))
    page.select_option("#record", "1")
    expect(page.locator("#agent-1 option:checked")).to_have_text(f"{MARKUP} (recorded)")
    expect(page.locator("#moves li")).to_have_text(moves)
    page.click("#forward")
    expect(cell(page, moves[0]).locator(".last")).to_have_count(1)
    page.click("#run")
    page.wait_for_selector("#moves li:nth-child(n + 3) [aria-current=true]")
    page.click("#latest")
    at_ply(page, len(moves))
    endings = ["White (material) wins", f"Black ({MARKUP}) wins", "A draw"]
    status(page).to_have_text(endings[played.outcome])
    assert page.locator(".piece").count() == sum(map(str(position).count, "O@"))
    page.click("#back")
    at_ply(page, len(moves) - 1)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_only_weights_with_a_scale_give_a_winning_chance(page, serve, tmp_path):
    weights = create_weights({"pieces": 1.0}, features="material")
    replace(weights, scale=2.0).save(tmp_path / "mine.xml")
    open_for_two(page, serve(f"{tmp_path / 'mine.xml'},name={MARKUP}"))
    play(page, "3,3 4,3 5,3")
    page.click("#analysis summary")
    expect(page.locator("#verdict")).to_have_text(re.compile(r"White [6-9]\d% · Black \d+%"))
    expect(page.locator("#shares tbody th")).to_contain_text("pieces")
    expect(page.locator("#judge option:checked")).to_have_text(MARKUP)
    page.select_option("#judge", "classic")
    expect(page.locator("#basis")).to_contain_text("No winning chance")


def test_the_best_lines_can_be_followed_without_touching_the_game(page, serve):
    open_for_two(page, serve("classic,name=judge", max_time=10))
    play(page, "3,3 4,3")
    page.click("#analysis summary")
    expect(page.locator("#lines li")).to_have_count(3)
    moves = page.locator("#lines li").nth(1).locator("button").all_inner_texts()
    page.click("#lines li:nth-child(2) button >> nth=1")
    page.click("#ahead-forward")
    shown(page, "ahead-title").to_have_text(f"Line 2, after 3 of {len(moves)} moves")
    position = wyb.load_game().start()
    for move in ("3,3", "4,3", *moves[:3]):
        position = position.play(tuple(map(int, move.split(","))))
    total = wyb.evaluate(position, "classic", "white")
    rows = [row.split("\t")[-3:] for row in page.locator("#shares tbody tr").all_inner_texts()]
    assert rows and number(page.inner_text("#total")) == pytest.approx(total, rel=0.01)
    for value, weight, share in rows:
        assert number(value) * number(weight) == pytest.approx(number(share), rel=0.02)
    assert all(page.locator("#shares small").all_inner_texts())
    order = page.locator("#shares tbody th").all_inner_texts()
    page.keyboard.press("ArrowLeft")
    shown(page, "ahead-title").to_contain_text("after 2 of")
    shown(page, "total-title").to_have_text("Total for White")
    assert page.locator("#shares tbody th").all_inner_texts()[: len(order)] == order
    expect(page.locator("#lines [aria-current=true]")).to_have_text(moves[1])
    assert page.locator("#ahead-board img").evaluate("image => image.decode().then(() => true)")
    at_ply(page, 2)
    page.click("#moves li:last-child button")
    page.keyboard.press("ArrowLeft")
    at_ply(page, 1)


def test_a_failed_request_leaves_nothing_that_is_untrue(page, serve):
    page.route("**/api/catalogue", lambda route: route.fulfill(status=503), times=1)
    page.goto(serve("classic,name=judge"))
    shown(page, "message").to_contain_text("Trying again")
    make_two_players(page)
    page.wait_for_selector("#shares tbody tr")
    page.route("**/api/{analysis,review}", lambda route: route.fulfill(status=503))
    play(page, "3,3")
    shown(page, "verdict").to_have_text("No analysis")
    shown(page, "ahead").to_be_hidden()
    filled = "(area) => [0.2, 0.8].map((ply) => area.isPointInFill({x: 20 * ply, y: 83}))"
    assert not page.locator("#graph .first").evaluate(filled)[1]
    page.route("**/api/position", lambda route: route.fulfill(status=503))
    page.select_option("#game", "gomoku")
    shown(page, "message").to_have_text("The server failed (503).")
    shown(page, "game").to_have_value("wyb")
    page.unroute_all()
    page.select_option("#judge", "classic")
    shown(page, "graph").to_have_attribute("aria-label", re.compile("2 of 2"))


def test_an_agent_that_does_not_fit_a_size_is_named_beforehand(page, serve):
    page.add_init_script("localStorage['wyb analysis open'] = false")
    page.goto(serve(game=load_game("fencemaster")))
    page.fill("[name=size]", "4")
    shown(page, "misfits").to_have_text("champion plays this board without its network.")
    expect(page.locator(".cell")).to_have_count(61)


def test_a_users_game_is_played_on_its_text(page, serve):
    page.goto(serve(game=load_game(STICKS)))
    expect(page.locator("#verdict")).to_contain_text("wins in")
    for left in ("|||||..", "|||....", "|......"):
        page.locator("#buttons").get_by_role("button", name="<u>2</u>").click()
        expect(page.locator(".text-board")).to_have_text(f"<s>{left}</s>")
    expect(page.locator(".text-board mark")).to_have_text("..")
    one, two = page.locator("#buttons button").all()
    expect(two).to_be_disabled()  # it keeps its place
    one.click()
    status(page).to_have_text("<i>first</i> wins")
    page.click("#undo")
    at_ply(page, 3)
    expect(page.locator("b, i, u, s")).to_have_count(0)


@pytest.mark.parametrize("width", [320, 780])
def test_a_phone_gets_large_controls_and_does_not_scroll_sideways(browser, serve, width):
    url = serve(f"classic,name={'long' * 40}")
    with browser.new_page(viewport={"width": width, "height": 640}, has_touch=True) as page:
        page.goto(url)
        cell(page, "3,3").tap()
        page.wait_for_selector("#shares tbody tr", timeout=0)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        sizes = """[...document.querySelectorAll("button, select, summary")]
            .map((each) => Math.min(each.offsetWidth, each.offsetHeight))"""
        assert min(filter(None, page.evaluate(sizes))) >= 44
