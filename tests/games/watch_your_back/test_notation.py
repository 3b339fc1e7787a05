import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wyb
from tests.support import random_positions
from wyb._rules.game_loader import load_game

GAME = load_game("wyb")
FULL = "X------X\n-O--OO--\n--O-----\n--@O-@--\n--------\n--------\n---@@-@-\nX------X\n"
SMALL = "X-O--X\n--OO--\n-@O---\n-@@-O-\n---@--\nX----X\n"


def spaced(text):
    return "\n".join(" ".join(line) for line in text.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        spaced(FULL),
        spaced(FULL) + "Moves\n",
        FULL + "\nmassacre",
        FULL.lower(),
        "\ufeff" + FULL.replace("\n", "\r\n"),
        "\n\n" + FULL.replace("\n", "  \n\n\t"),
        FULL.replace("\n", ""),
        FULL + "0 turns into the moving phase",
    ],
)
def test_boards_as_people_save_them(text, tmp_path):
    (tmp_path / "board").write_bytes(text.encode())
    assert GAME.read(tmp_path / "board") == GAME.parse(FULL, ply=24)


def test_a_shrunken_board_in_each_form():
    framed = "\n".join(["#" * 8, *(f"#{row}#" for row in SMALL.split()), "#" * 8])
    assert GAME.parse(SMALL) == GAME.parse(framed) == GAME.parse(SMALL, ply=152)
    later = GAME.parse(SMALL + "\n131 turns into the moving phase")
    assert later == GAME.parse(SMALL, ply=155)
    assert str(later).split("\n")[:2] == [" " * 15, "  X - O - - X  "]


def test_text_round_trips():
    for position in random_positions(GAME, 200, seed=2):
        assert GAME.parse(str(position)) == position


@pytest.mark.parametrize(
    ("text", "ply", "cause"),
    [
        ("", None, "0 rows"),
        (FULL.replace("-O--OO--", "-O--0O--"), None, "line 2: '0' is not a square"),
        (FULL.replace("-O--OO--", "-O--OO-"), None, "line 2: 7 squares"),
        ("O" + FULL[1:], None, r"line 1: the square \(0, 0\) is a corner"),
        (FULL.replace("--O-----", "--X-----"), None, "line 3"),
        (FULL.replace("--O-----", "--#-----"), None, "line 3"),
        (FULL.replace("--------", "OOOOOOOO"), None, "white has 21 pieces"),
        (FULL, 4, "can have placed only 2"),
        (FULL, 160, "at ply 160 the board has 6 rows"),
        (SMALL, 30, "at ply 30 the board has 8 rows"),
        (FULL.replace("-O--OO--", "-@--OO--"), 20, "outside its zone"),
        (FULL + "30 turns into the placing phase", None, "only 24 turns"),
        (FULL, -1, "ply must be"),
        (FULL * 2000, None, "limited to"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_impossible_boards_are_refused(text, ply, cause):
    with pytest.raises(wyb.WybError, match=cause):
        GAME.parse(text, ply)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, len(FULL)), st.text("O@X#- \n1é", max_size=2)), max_size=4)
)
def test_a_damaged_board_is_refused_or_playable(edits):
    text = FULL
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    with contextlib.suppress(wyb.BoardError):
        position = GAME.parse(text)
        assert wyb.perft(position, 1) == len(position.legal_actions())


def test_a_mistyped_status_line_gets_an_example():
    game = load_game()
    with pytest.raises(wyb.BoardError, match=r"line 9: .* a status line such as"):
        game.parse(str(game.start()).replace("turns", "moves"))
