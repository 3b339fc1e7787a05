"""Users' own openings, as they write them."""

import json
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._arena import openings_file
from wyb._arena.openings_file import OpeningsFile
from wyb._arena.records import read_record
from wyb._play.move_list import read_moves
from wyb._rules.game_loader import load_game

FOUR = ROOT / "docs" / "examples" / "connect_four.py"
OTHELLO = ROOT / "tests" / "games" / "own" / "othello.py"
HEAP = """
from dataclasses import dataclass
from wyb.kernel import ONGOING
@dataclass
class Heap:
    stones: int
    turn: int = 0
    mark: int = 2**62
def start(): return Heap(9)
def side_to_move(heap): return heap.turn
def outcome(heap): return ONGOING if heap.stones else 1 - heap.turn
def generate_moves(heap): return [take for take in (1, 2) if take <= heap.stones]
def play(heap, take): heap.stones, heap.turn = heap.stones - take, 1 - heap.turn
def parse_board(text): return Heap(int(text))
"""
# Any move below MAX_MOVES may be played once. Its parse_board makes a board of any text.
PICKS = """
from wyb.kernel import DRAW, ONGOING
MAX_MOVES = {count}
def start(): return [0] * (MAX_MOVES + 1)
def side_to_move(state): return state[-1]
def outcome(state): return ONGOING if 0 in state[:-1] else DRAW
def generate_moves(state, moves):
    count = 0
    for move in range(MAX_MOVES):
        if not state[move]:
            moves[count] = move
            count += 1
    return count
def play(state, move):
    state[move] = 1
    state[-1] = 1 - state[-1]
def action_of(state, move): return {action}
def parse_board(text): return [int(text[at : at + 1] == "x") for at in range(MAX_MOVES)] + [0]
"""


def picks(folder, count, action="move"):
    (folder / "picks.py").write_text(PICKS.format(count=count, action=action))
    return load_game(folder / "picks.py")


def actions(game, line):
    position, found = load_game(game).start(), []
    for move in read_moves(position, line):
        found.append(position.action(move))
        position = position.after(move)
    return found


def opening(folder, game, line):
    (folder / "book").write_text(line)
    (found,) = OpeningsFile(folder / "book", load_game(game)).first
    return found


@pytest.mark.parametrize(
    "line",
    [
        *("3 3 1", "331", "3-3-1", "[3, 3, 1]", "(3) (3) (1)", "3 3 1."),
        *("3 3 1 1-0", "331 0-1", "3,3,1,1/2-1/2", "3 3 1 ½\u2013½", "3 3 1 [1:0]", "3 3 1 *"),
        *("3 3 1 1 - 0", "3 3 1 0.5-0.5", "3 3 1 1/2", "1-0 3 3 1"),
        *("1. 3 3 2. 1", "1) 3 3 2) 1", "1)3 2)3 3)1", "1: 3 3 2: 1 1-0", "(1) 3 3 (2) 1"),
        *("1. 3 1... 3 2. 1", "1. 3 3 2. 1 3.", "17. 3 3 1", "4) 331"),
    ],
)
def test_where_moves_are_numbers_results_and_move_numbers_are_left_out(line):
    assert actions(FOUR, line) == [3, 3, 1]


@pytest.mark.parametrize(
    "line",
    [
        *("3-3-1 1-0", "1-0", "3 3 1 2-0", "3 3 1-0 4 4", "3 3 4;1", "3 3 4\t0", "3 3 4 (1)"),
        *("3 3 4 +1", "3 3 4 -1", "3 3 4 1.0", "3344 1", "3344 12", "3 12 4", "5,3 3 4"),
        *("1.3 3 2.4 4", "1:3 2:3", "1-3 2-4 3-4", "3 3 2. 4 4", "3. 4. 5.", "1. 3 3 3. 4"),
    ],
)
def test_a_number_that_may_not_be_a_move_is_refused(line):
    with pytest.raises(wyb.IllegalAction):
        actions(FOUR, line)


@pytest.mark.parametrize(
    "line", ["1,3 2,4", "1-3 2-4", "13 24", "1324", "1. (1, 3) (2, 4) 1-0", "1) (1, 3) 2) (2, 4)"]
)
def test_pairs_of_numbers(line):
    assert actions("wyb", line) == [(1, 3), (2, 4)]


@pytest.mark.parametrize(
    "line",
    ["3-3 4-4 1-0", "3,3 4,4 2-0", "12 3,3 4,4", "(1, 10) (2, 10)", "1:3,3 2:4,4", "3.0,4.0"],
)
def test_what_only_passes_for_a_pair_is_refused(line):
    with pytest.raises(wyb.IllegalAction):
        actions("wyb", line)


def test_a_games_own_notation_is_no_result(tmp_path):
    game = picks(tmp_path, 9, "'%d-%d' % divmod(move, 3)")
    assert actions(game, "2-2 1-0") == ["2-2", "1-0"]
    assert actions(game, "1-0 2-2 1-0") == ["1-0", "2-2"]


def test_moves_run_together_only_where_that_has_one_reading(tmp_path):
    game = picks(tmp_path, 4, "['a1', 'b2', 'a1b2', 'c3d4q'][move]")
    assert actions(game, "b2c3d4qa1") == actions(game, "B2 c3-d4q a1") == ["b2", "c3d4q", "a1"]
    assert actions(game, "a1b2 a1 b2") == ["a1b2", "a1", "b2"]
    with pytest.raises(wyb.IllegalAction, match="could be a1 or a1b2"):
        actions(game, "a1b2c3d4q")
    with pytest.raises(wyb.IllegalAction):
        actions(picks(tmp_path, 12), "345")


def test_a_transcript_may_leave_out_a_forced_pass():
    game = load_game(OTHELLO, size=4)
    position, played = game.start(), []
    while not position.winner:
        played.append(position.legal_actions()[0])
        position = position.play(played[-1])
    del played[-2:]  # the passes that end it
    assert None in played
    text = "".join("%d%d" % action if action else "pass" for action in played)  # noqa: UP031
    assert actions(game, text) == actions(game, text.replace("pass", "")) == played


@pytest.mark.parametrize(
    ("game", "ending"),
    [(OTHELLO, ""), (OTHELLO, "; score +2"), ("gomoku", " # mine"), ("wumpus", "")],
)
def test_a_board_on_a_line(tmp_path, game, ending):
    position = load_game(game).start()
    for _ in range(4):
        position = position.after(position.moves()[0])
    line = str(position).replace("\n", " " if game == OTHELLO else "/")
    assert opening(tmp_path, game, line + ending).position == position


def test_a_board_that_begins_with_a_wall_is_no_comment(tmp_path):
    rows = [
        "########",
        "#X-O--X#",
        "#-O----#",
        *["#------#"] * 2,
        "#--@@--#",
        "#X----X#",
        "########",
    ]
    text = f"# mine\n#X-----X\n{''.join(rows)}\n,,\n"
    assert opening(tmp_path, "wyb", text).position == load_game().parse("\n".join(rows))


def test_a_lax_parse_board_hides_no_mistake(tmp_path):
    game = picks(tmp_path, 4)
    assert opening(tmp_path, game, "1 2").moves == (1, 2)
    assert opening(tmp_path, game, "x.x.").position.state == (1, 0, 1, 0, 0)
    for line in ("1 1", "7 1", "Openings"):
        with pytest.raises(wyb.SettingError, match=r"line 1: .* is not a legal action"):
            opening(tmp_path, game, line)


def test_a_dataclass_with_a_long_word_is_recorded_without_a_format_board(cli):
    Path("heap.py").write_text(HEAP)
    Path("book").write_text('{"board": "5"}')
    assert wyb.match("random", "random", game="heap.py", openings="book", record="r").games == 2
    played = next(read_record("r", "heap.py").games())
    assert played.opening.start == load_game("heap.py").parse("5")


def test_a_board_is_recorded_without_a_format_board(cli):
    game = picks(Path(), 4)
    Path("book").write_text("x.x.")
    assert wyb.match("random", "random", game="picks.py", openings="book", record="r").games == 2
    assert next(read_record("r", game).games()).opening.position.state == (1, 0, 1, 0, 0)


def test_a_large_book_is_read_as_it_is_played_and_may_be_mended(cli, monkeypatch):
    monkeypatch.setattr(openings_file, "CHECKED_FIRST", 2)
    match = "match", "random", "random", "--openings", "book", "--workers", 1, "--json"
    Path("book").write_text("1,1\n2,2\n# more\n3,3\n4,9\n")
    assert cli(*match, "--games", 6, "--record", "r").json["games"] == 6
    refusal = cli(*match, "--record", "r", "--resume").refusal
    assert "book, line 5" in refusal and "6 games" in refusal

    Path("book").write_text("1,1\n2,2\n3,4\n4,4\n")
    assert "other openings than book" in cli(*match, "--record", "r", "--resume").refusal
    Path("book").write_text("1,1\n2,2\n3,3\n4,4\n")
    assert cli(*match, "--record", "r", "--resume").json == cli(*match).json
    assert cli(*match, "--record", "r", "--resume", "--games", 10).json["games"] == 10
    played = [json.loads(line)["opening"] for line in Path("r").read_text().splitlines()[1:]]
    assert played[4] == played[0] != played[3]
