"""Declaring a board, and what is then found out about it."""

import math
from pathlib import Path

import pytest

from tests.auto import rows
from tests.support import ROOT, random_positions
from wyb import UserCodeError
from wyb._eval.auto import geometry
from wyb._eval.auto.survey import survey
from wyb._rules.game_loader import load_game
from wyb.kernel import Board

ROWS = Path(rows.__file__)
TRANSPOSED = tuple(4 * (cell % 4) + cell // 4 for cell in range(16))


def variant(tmp_path, ending, **options):
    (path := tmp_path / "rows.py").write_text(f"{ROWS.read_text()}\n{ending}\n")
    return load_game(path, **options)


@pytest.mark.parametrize(
    ("board", "order"),
    [
        (Board.squares(8, 8, rows.CONTENTS), 8),
        (Board.squares(6, 7, rows.CONTENTS), 4),
        (Board.squares(1, 5, rows.CONTENTS), 2),
        (Board.squares(5, 5, rows.CONTENTS, wrap=True), 8 * 25),
        (Board.squares(3, 4, rows.CONTENTS, wrap=True), 4 * 12),
        (Board.hexagons([3, 4, 5, 4, 3], rows.CONTENTS), 12),
        (Board.hexagons([1, 2, 3, 4], rows.CONTENTS), 6),
        (Board.hexagons([5] * 5, rows.CONTENTS), 4),
        (Board.hexagons([4] * 4, rows.CONTENTS, wrap=True), 12 * 16),
    ],
)
def test_each_shape_has_its_known_group(board, order):
    assert len(geometry.closure(geometry.isometries(board), sum(board.rows))) == order


@pytest.mark.parametrize("name", ["wyb", "gomoku", "wumpus", "fencemaster"])
def test_a_shipped_board_shows_what_its_picture_does(name):
    game = load_game(name)
    board = game.spec.board()
    for position in random_positions(game, 20, seed=1):
        cells = game.rules.viewed(position.state).cells
        held = [
            board.contents[board.content_at(list(position.state), at)] for at in range(len(cells))
        ]
        assert [each.side for each in held] == [each.piece and each.piece.side for each in cells]
        grounds = {"corner": "wall", "removed": "removed", "pit": "pit"}
        special = [each.ground if each.ground in grounds.values() else None for each in cells]
        assert [grounds.get(each.name) for each in held] == special
    for line in geometry.lines(board, 2):
        for one, other in geometry.windows(board, line):
            apart = math.dist((cells[one].x, cells[one].y), (cells[other].x, cells[other].y))
            assert apart < (1.01 if board.tiling == "hexagons" else 1.42)


@pytest.mark.parametrize(
    ("rules", "order", "flip"),
    [
        (rows.PLAIN, 8, tuple(range(16))),
        (rows.GOLDEN_CORNER, 2, tuple(range(16))),
        (rows.CROSSED_GOALS, 4, TRANSPOSED),
        (rows.HANDICAP, 4, None),
    ],
)
def test_only_what_play_confirms_is_a_symmetry(rules, order, flip):
    layout = survey(load_game(ROWS, rules=rules))
    assert (len(geometry.closure(layout.symmetries, 16)), layout.flip) == (order, flip)


@pytest.mark.parametrize("rules", [rows.ONE_SWEEP, rows.TWO_SWEEPS])
def test_a_lopsided_rule_counts_even_at_one_ply_alone(rules):
    assert len(geometry.closure(survey(load_game(ROWS, rules=rules)).symmetries, 16)) == 2


def test_the_side_to_move_may_be_the_plys_parity_where_the_ply_ends_games(tmp_path):
    ending = """def outcome(state):
    lead = state[:8].count(0) - state[:8].count(1)
    if state[PLY] < 3 or (abs(lead) < 2 and state[PLY] < 9): return ONGOING
    return DRAW if lead == 0 else int(lead < 0)"""
    assert survey(variant(tmp_path, ending)).flip == tuple(range(16))


def test_stages_begin_where_the_rules_change_by_the_clock():
    (clock,) = survey(load_game("wyb")).fields
    assert [value << clock.shift for value in clock.stages] == [24, 152]  # moving, and the shrink
    assert not any(each.stages for each in survey(load_game(ROWS)).fields)


def test_each_sides_count_stands_for_the_others():
    fields = survey(load_game(ROWS)).fields
    partners = {each.word: fields[each.partner].word for each in fields}
    assert partners == {
        rows.PLY: rows.PLY,
        rows.RULES: rows.RULES,
        rows.PLACED: rows.PLACED + 1,
        rows.PLACED + 1: rows.PLACED,
    }


def test_another_encoding_gives_the_same_layout(tmp_path):
    ending = "BOARD = Board.squares(4, 4, CONTENTS, lambda state, cell: state[cell] % 3)"
    assert survey(variant(tmp_path, ending)) == survey(load_game(ROWS))


@pytest.mark.parametrize("declaration", ["", "del BOARD"])
def test_words_beyond_the_position_are_never_read(tmp_path, declaration):
    layout = survey(variant(tmp_path, f"POSITION_WORDS = PLACED\n{declaration}"))
    assert max(each.word for each in layout.fields) < rows.PLACED


def test_with_no_board_the_cells_are_found_among_the_words(tmp_path):
    layout = survey(variant(tmp_path, "del BOARD"))
    cells = [(each.kind, each.word, each.values) for each in layout.fields[:16]]
    assert cells == [("symbol", word, 3) for word in range(16)]
    assert (layout.symmetries, layout.flip) == ((), None)


@pytest.mark.parametrize(
    "ending",
    ["BOARD = 64", "BOARD = [0] * 16", "def BOARD(cell): return cell", "class BOARD: size = 4"],
)
def test_the_name_may_mean_something_else(tmp_path, ending):
    assert variant(tmp_path, ending).spec.board() is None


def test_a_turn_of_plus_or_minus_one_does_not_make_the_cells_the_movers(tmp_path):
    ending = """del BOARD
plain_start, plain_play = start, play
def start(rules): return plain_start(rules) + [1]
def play(state, move):
    plain_play(state, move)
    state[21] = -state[21]"""
    assert survey(variant(tmp_path, ending)).flip is None


def test_a_board_function_is_never_passed_over_in_silence(tmp_path):
    by_its_path = "del Board\nimport wyb.kernel\ndef BOARD(): return wyb.kernel.Board.squares"
    assert variant(tmp_path, f"{by_its_path}(4, 4, CONTENTS)").spec.board()
    with pytest.raises(UserCodeError, match="BOARD takes 'n', which is not one of the OPTIONS"):
        variant(tmp_path, "def BOARD(n): return Board.squares(n, n, CONTENTS)").spec.board()


def test_a_board_may_depend_on_the_options(tmp_path):
    game = variant(tmp_path, "def BOARD(rules): return Board.squares(rules, 4, CONTENTS)", rules=3)
    assert game.spec.board().rows == (4, 4, 4)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("Board.squares(0, 4, CONTENTS)", "one row or more"),
        ("Board.squares(100, 100, CONTENTS)", "the limit is 2,048"),
        ("Board.squares(4, 4, ['x', 'o'])", "from 2 to 128 contents"),
        ("Board.squares(4, 4, CONTENTS * 2)", "one content twice"),
        ("Board.hexagons([2, 4], CONTENTS)", "one cell longer or shorter"),
        ("Board.squares(5, 5, CONTENTS)", "25 cells, but a position has only 21 words"),
        ("Board.squares(4, 4, CONTENTS[:2])", "has 2 contents, but cell 0 holds 2"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, cli, board, message):
    game = variant(tmp_path, f"BOARD = {board}")
    with pytest.raises(UserCodeError, match=message):
        survey(game)
    checked = cli("check-game", "rows.py", "--games", 2)
    assert checked.status != 0
    assert message in checked.out + checked.err


def test_check_game_says_what_it_found(cli):
    found = cli("check-game", ROOT / "docs/examples/connect_four.py", "--games", 2, "--json").json
    assert found["board"] == {"cells": 42, "symmetries": 2, "both_sides": True, "words": []}


def test_with_no_board_a_bitboard_is_read_bit_by_bit(tmp_path):
    ending = """del BOARD
plain_start, plain_play = start, play
def start(rules): return plain_start(rules) + [0]
def play(state, move):
    plain_play(state, move)
    state[21] |= 1 << 2 * move"""
    fields = [each for each in survey(variant(tmp_path, ending)).fields if each.word == 21]
    assert [(each.kind, each.shift) for each in fields] == [("bit", at) for at in range(31)]
