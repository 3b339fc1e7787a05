"""Nothing on the page loses a game."""

import json

from playwright.sync_api import expect

import wyb
from tests.web.pages import at_ply, cell, open_for_two, play, shown
from wyb._rules.game_loader import load_game

MOVES = "3,3 4,4 2,2 5,5 1,1 6,6"


def has_moves(page, moves):
    expect(page.locator("#moves li")).to_have_text(moves.split())


def test_keys_menus_and_undo_lose_nothing(page, serve):
    open_for_two(page, serve())
    play(page, MOVES)
    for key in ("n", "[", "[", "[", "u"):
        page.keyboard.press(key)
    at_ply(page, 3)
    has_moves(page, MOVES)

    page.press("#game", "ArrowDown")
    expect(page.locator(".pit")).to_have_count(4)
    page.press("#game", "ArrowUp")
    has_moves(page, MOVES)
    shown(page, "shelf").to_be_hidden()
    page.evaluate("""() => ["wumpus", "wyb"].forEach((value) => {
        const menu = Object.assign(document.getElementById("game"), { value });
        menu.dispatchEvent(new Event("change"));
    })""")  # the second before the first is answered
    page.wait_for_timeout(300)
    has_moves(page, MOVES)

    play(page, "5,2")
    has_moves(page, "3,3 4,4 2,2 5,2")
    shown(page, "message").to_contain_text("under Earlier games")
    page.click("#new-game")
    at_ply(page, 0)
    page.evaluate("sessionStorage.clear()")  # as closing the tab does
    page.reload()
    titles = ["you against youUnfinished, 4 moves, to 5,2 · ", "6 moves, to 6,6 · "]
    expect(page.locator("#earlier .entry")).to_contain_text(titles)
    page.click("#earlier .entry >> nth=1")
    has_moves(page, MOVES)


def test_games_that_the_first_release_kept_in_a_tab_are_still_there(page, serve):
    players = [{"agent": "", "strength": "club"}] * 2
    start = {"game": "wyb", "options": {}, "seed": 1}
    kept = {"start": start, "players": players, "moves": MOVES.split(), "cursor": 6}
    page.add_init_script(f"sessionStorage['wyb shelf'] = JSON.stringify([{json.dumps(kept)}])")
    open_for_two(page, serve())
    page.click("#earlier .entry")
    has_moves(page, MOVES)


def test_a_game_outlives_its_server(page, serve):
    open_for_two(page, url := serve("classic,name=gone"))
    page.select_option("#agent-1", "gone")
    page.select_option("#agent-1", "")
    play(page, MOVES)
    page.click("#back")
    page.select_option("#agent-0", "gone")
    serve(game=load_game("gomoku"), in_place_of=url)
    page.reload()
    shown(page, "message").to_contain_text("This server does not offer wyb")
    serve(in_place_of=url)
    page.reload()
    page.click("#earlier .entry")
    has_moves(page, MOVES)
    shown(page, "agent-0").to_have_value("")
    serve(in_place_of=url)
    page.reload()
    has_moves(page, MOVES)
    assert not page.locator("#analysis").evaluate("panel => panel.open")


def test_a_record_is_found_again_and_left_whole(page, serve, tmp_path):
    files = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for seed, file in enumerate(files):
        wyb.match("classic", "random", games=2, depth=1, seed=seed, record=file, workers=1)
    page.goto(url := serve(records=files[:1], max_time=0.001))
    page.select_option("#judge", "material")
    shown(page, "swap").to_be_hidden()
    expect(page.locator("#filter option")).to_have_text(["All (2)", "Lost by random (2)"])
    page.select_option("#record", "1")
    shown(page, "status").to_contain_text("White (random) to move")
    moves = " ".join(page.locator("#moves li").all_inner_texts())
    expect(page.locator("#moves .dealt")).to_have_count(load_game().spec.opening_plies)
    serve(records=files[::-1], max_time=0.001, in_place_of=url)
    page.reload()
    has_moves(page, moves)
    shown(page, "judge").to_have_value("material")
    expect(page.locator("#record option:checked")).to_have_text("4. classic, as black, beat random")
    page.click("#play-on")
    shown(page, "swap").to_be_visible()
    cell(page, "3,3").click()
    at_ply(page, 2)
    page.select_option("#record", "3")
    has_moves(page, moves)
    expect(page.locator("#earlier .entry")).to_contain_text("2 moves")
