"""Drawings of positions, and what notebooks show."""

import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree, html

import wyb
from tests.support import ROOT
from wyb._play.action_text import notation
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._web.display.board import draw
from wyb._web.display.narration import events_of, note_on
from wyb._web.display.steps import Step

MARKUP = "<script>&</script>"
# How each game's board text shows a piece of the first side, and of the second.
PIECES = {
    "wyb": ("O", "@"),
    "wumpus": ("b[WHM]", "t[WHM]"),
    "gomoku": ("X", "O"),
    "fencemaster": (r"\bW\b", r"\bB\b"),
}


def random_game(game, seed):
    rng, position = random.Random(seed), game.start(seed)
    for _ in range(game.spec.max_plies):
        if position.winner:
            return
        before, action = position, rng.choice(position.legal_actions())
        position = before.play(action)
        yield before, action, position


def pieces_in_text(position):
    return sum(len(re.findall(piece, str(position))) for piece in PIECES[position.game.name])


@pytest.mark.parametrize("name", PIECES)
def test_views_agree_with_the_board_text_all_through_a_game(name):
    game = load_game(name)
    view = game.spec.view
    for before, action, after in random_game(game, seed=2):
        cells = view.picture(list(after.state)).cells
        in_text = re.findall("({})|({})".format(*PIECES[name]), str(after))
        assert [cell.piece.side for cell in cells if cell.piece] == [not a for a, _ in in_text]
        legal = before.legal_actions()
        assert len(set(map(view.path, legal))) == len(set(map(notation, legal))) == len(legal)
        assert set(view.path(action)) <= {cell.name for cell in cells}
        placed = len(view.path(action)) == 1
        if lost := pieces_in_text(before) + placed - pieces_in_text(after):
            drawing = etree.fromstring(draw(after, [Step(before, before.move(action), after)]))
            assert len(drawing.xpath("//*[@class='captured']")) == lost


@pytest.mark.parametrize("name", PIECES)
def test_a_conjured_piece_stands_on_its_cell_and_leaves_the_turn(name):
    game = load_game(name)
    view, added = game.spec.view, 0
    for _, _, position in random_game(game, seed=3):
        state = list(position.state)
        cells = view.picture(state).cells
        cell = next(each for each in cells if each.ground == "plain" and not each.piece)
        if not position.winner and view.add_piece(state, cell.name, position.side):
            changed = [a for a, b in zip(view.picture(state).cells, cells, strict=True) if a != b]
            assert [(each.name, each.piece.side) for each in changed] == [
                (cell.name, position.side)
            ]
            assert Position(game, state).turn == position.turn
            added += 1
    assert added > 5


def test_the_striped_squares_are_those_that_the_shrink_takes():
    game = load_game("wyb")
    board = f"X------X\n{'-' * 8}\n{'-' * 8}\n--O--@--\n--O--@--\n{'-' * 8}\n{'-' * 8}\nX------X"
    before = game.parse(board, ply=151)
    pictures = [
        game.spec.view.picture(list(each.state)) for each in (before, before.play(((5, 3), (4, 3))))
    ]
    open_before, open_after = ({c.name for c in p.cells if c.ground == "plain"} for p in pictures)
    assert {cell.name for cell in pictures[0].cells if cell.doomed} == open_before - open_after
    assert [each.note for each in pictures] == [
        "The board shrinks in 1 move.",
        "The board shrinks in 64 moves.",
    ]


def test_fencemasters_starred_stones_win_by_themselves():
    game, shapes = load_game("fencemaster", size=4), Counter()
    for seed in range(60):
        *_, (_, _, end) = random_game(game, seed)
        picture = game.spec.view.picture(list(end.state))
        starred = "".join("WB"[cell.piece.side] if cell.winning else "-" for cell in picture.cells)
        rows = re.fullmatch("(.{4})(.{5})(.{6})(.{7})(.{6})(.{5})(.{4})", starred).groups()
        assert game.parse("\n".join(["4", *rows])).winner == (
            end.winner.replace("draw", "") or None
        )
        shapes[picture.note.partition(":")[0]] += 1
    assert shapes["A loop"] and shapes["A tripod"]


@pytest.mark.parametrize(
    ("name", "options", "endings"),
    [
        ("wumpus", {"size": 3, "quiet_limit": 6}, {"Top has", "Bottom has", "No piece"}),
        ("gomoku", {"size": 5}, {"Five in", "The board"}),
        ("wyb", {}, {"White is", "Black is"}),
    ],
)
def test_every_ending_has_its_reason(name, options, endings):
    seeds = range(8 if name == "wyb" else 60)
    ends = [list(random_game(load_game(name, **options), seed))[-1][2] for seed in seeds]
    reasons = {" ".join(note_on(end).split()[:2]) for end in ends if end.winner}
    assert reasons >= endings and "" not in reasons


@pytest.mark.parametrize("file", sorted(ROOT.glob("docs/examples/*.py")), ids=lambda it: it.stem)
def test_each_example_gives_a_reason_at_its_end_and_none_before(file):
    game = load_game(file)
    *_, (before, _, end) = random_game(game, seed=1)
    assert note_on(end) and not game.spec.winning_shape(list(before.state))


def test_a_forced_pass_is_explained():
    rows = ["XO@@---X", "O@@-----", "@@------", "@-------", *["-" * 8] * 3, "X------X"]
    before = load_game().parse("\n".join(rows), ply=30)
    (move,) = before.moves()
    assert events_of(Step(before, move, before.after(move))) == [
        "White had no other move, and had to pass."
    ]


def events_after(before, action):
    return events_of(Step(before, before.move(action), before.play(action)))


def test_pieces_that_the_shrink_takes_are_not_blamed_on_the_move():
    rows = ["X-O-@@-X", *["-" * 8] * 2, "--O--@--", "--O--@--", *["-" * 8] * 2, "X------X"]
    assert events_after(load_game().parse("\n".join(rows), ply=151), ((5, 3), (4, 3))) == [
        "The board shrank, and 1 white piece and 2 black pieces were lost with it.",
        "A new phase has begun. Moving, 6 by 6.",
    ]


def test_wumpus_tells_a_pit_from_each_end_of_a_fight():
    game, told = load_game("wumpus", size=6), Counter()
    for before, action, after in (each for seed in range(12) for each in random_game(game, seed)):
        cells = {cell.name: cell for cell in game.rules.viewed(before.state).cells}
        actor, met = (cells[notation(each)] for each in action)
        if met.ground == "pit" or met.piece:
            fight = actor.piece.kind[0] + (met.piece.kind[0] if met.piece else "")
            wanted = {"hw wm mh": " took the ", "wh mw hm": "lost the fight", "hh ww mm": "both"}
            words = next((x for kinds, x in wanted.items() if fight in kinds.split()), "the pit")
            assert words in events_of(Step(before, before.move(action), after))[0]
            told[words] += 1
    assert len(told) == 4


def test_a_position_displays_as_a_board():
    shown = html.fromstring(wyb.load_game("gomoku").start().play("f6")._repr_html_())
    assert shown.xpath("//*[@data-cell='f6']/@aria-label") == ["f6: black piece"]
    assert "White to move" in shown.text_content()


def test_a_users_position_displays_as_its_text():
    position = wyb.load_game(Path(__file__).with_name("sticks.py")).start()
    assert html.fromstring(position._repr_html_()).find("pre").text.strip() == str(position)


@pytest.mark.parametrize("weights", ["classic", None])
def test_weights_display_as_a_table(weights):
    weights = wyb.Weights.load(weights) if weights else wyb.Weights.create()
    shown = html.fromstring(replace(weights, name=MARKUP)._repr_html_())
    values = {row[0].text: float(row[1].text) for row in shown.find(".//tbody")}
    assert values == pytest.approx(weights.values, rel=1e-3)
    assert MARKUP in shown.text_content()


@pytest.mark.parametrize(
    ("wins", "losses", "pentanomial", "elo"),
    [(30, 10, [2, 0, 6, 0, 12], r"\+191 ± \d+"), (40, 0, [0, 0, 0, 0, 20], r"above \+\d+")],
)
def test_a_match_displays_as_a_table(wins, losses, pentanomial, elo):
    result = wyb.MatchResult(MARKUP, "b", "depth 2", wins, 0, losses, pentanomial, 40)
    (row,) = html.fromstring(result._repr_html_()).find(".//tbody")
    cells = [cell.text_content().strip() for cell in row]
    assert cells[0] == f"{MARKUP} against b"
    assert re.fullmatch(elo, cells[1])
    assert cells[2:5] == [str(wins), "0", str(losses)]


def test_a_level_match_is_not_shown_as_minus_zero():
    result = wyb.MatchResult("a", "b", "depth 3", 2, 6, 2, (0, 2, 2, 0, 1), 10)
    assert -0.5 < result.elo < 0
    assert "+0 ±" in result._repr_html_()
