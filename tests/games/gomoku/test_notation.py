import pytest

import wyb
from tests.support import random_positions
from wyb._rules.game_loader import load_game

GAME = load_game("gomoku", size=5)
BOARD = """\
   a b c d e
 1 . . . . .
 2 . X . . .
 3 . . X O .
 4 . . . . .
 5 . . . . .
white to move"""
PLAIN = ".....\n.X...\n..XO.\n.....\n.....\n"


@pytest.mark.parametrize("size", [5, 11, 26])
def test_board_text_round_trips(size):
    for position in random_positions(load_game("gomoku", size=size), 8, seed=size):
        assert GAME.parse(str(position)) == position


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        PLAIN,
        BOARD.upper(),
        "\ufeff" + BOARD.lower().replace("\n", "\r\n\r\n"),
        BOARD.replace(" ", "\t"),
        "White to play.\n" + PLAIN.replace(".", "- "),
        PLAIN.translate(str.maketrans("XO.", "bw+")),
        PLAIN.translate(str.maketrans("XO.", "●○·")),
        "".join(f"{number} |{row}| {number}\n" for number, row in enumerate(PLAIN.split(), 1)),
        "c3 d3\nb2",
        "C3, D3, B2\r\n",
    ],
)
def test_boards_read_as_people_type_them(text):
    assert str(GAME.parse(text)) == BOARD


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 rows"),
        ("....\n" * 4, "4 rows"),
        (("." * 27 + "\n") * 27, "27 rows"),
        (PLAIN.replace("XO", "X?"), r"line 3: '\?' is not a cell"),
        (PLAIN.replace("XO", "XO."), "line 3: 6 cells"),
        (PLAIN + "from a game", "line 6: 'F' is not a cell"),
        (PLAIN.replace("O", "X"), r"black \(X\) has 3 stones"),
        (BOARD.replace("white", "black"), "line 7 says 'black to move'"),
        (BOARD.replace(" 1 ", " 5 "), "line 2: this is row 1"),
        ("a b c d e g\n" + PLAIN, "lettered from a"),
        ("XXXXX\nOOOOO\n.....\n.....\n.....", "white has moved after black made five"),
        ("XXXXX\nOOOO.\nXXXXX\nOOOO.\nO....", "no last stone"),
        ("c3 c3", "already taken"),
        ("c3 f1", "f1 is off a board of size 5"),
        ("c3 a0", "a0 is off"),
        ("c3\npass", "line 2: 'pass' is not a move"),
        ("a1 a2 b1 b2 c1 c2 d1 d2 e1 e2", "e2 comes after the end"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(text, cause):
    with pytest.raises(wyb.BoardError, match=cause):
        GAME.parse(text)


def test_analyse_names_the_winner_and_the_line(cli, tmp_path):
    won = GAME.parse("a5 a1 b4 b1 c3 c1 d2 d1 e1")
    (tmp_path / "won.txt").write_text(str(won))
    found = cli("analyse", "won.txt", "--game", "gomoku", "--json").json
    assert (found["winner"], found["shape"]) == ("black", "five in a row (a5 b4 c3 d2 e1)")
