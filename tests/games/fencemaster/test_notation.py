import pytest

import wyb
from tests.games.fencemaster.oracle import after, game_of, random_game

BOARD = "3\n  - W -\n - - B -\n- - W - -\n - - - -\n  - - -\nBlack to move"


@pytest.mark.parametrize(("size", "games"), [(1, 1), (2, 20), (3, 20), (5, 6), (8, 1)])
def test_text_round_trips(size, games):
    for seed in range(games):
        for _, position in random_game(size, seed):
            assert game_of(5).parse(str(position)) == position


def test_the_text_of_a_position():
    assert str(after(3, (0, 1), (1, 2), (2, 2))) == BOARD
    assert str(after(2, (1, 1))) == "2\n - -\n- W -\n - -\nBlack to move, and may swap"


@pytest.mark.parametrize(
    "text",
    [
        BOARD.lower(),
        BOARD.upper(),
        "\ufeff" + BOARD.replace("\n", " \r\n\r\n"),
        BOARD.replace(" ", "\t"),
        BOARD.replace(" ", "\u00a0"),
        BOARD.removesuffix("Black to move"),
        "3\n-W-\n--B-\n--W--\n----\n---\n",
    ],
)
def test_boards_load_as_people_type_them(text):
    assert game_of(5).parse(text) == after(3, (0, 1), (1, 2), (2, 2))


def test_the_turn_comes_from_the_ply_then_the_last_line_then_the_counts():
    game, lone = game_of(5), "2\n- -\n- W -\n- -\n"
    assert game.parse(lone) == after(2, (1, 1))
    assert game.parse(lone.replace("W", "B")) == after(2, (1, 1), (1, 1))
    assert game.parse(lone + "White to move").turn == "white"
    assert (1, 1) not in game.parse(lone + "White to move").legal_actions()
    assert game.parse(lone + "White to move", ply=1) == after(2, (1, 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is no board"),
        (BOARD[2:], "line 1: a board starts with its size"),
        ("0", "from 1 to 20, not '0'"),
        ("21" + BOARD[1:], "from 1 to 20, not '21'"),
        ("9" * 5000, "from 1 to 20"),
        ("4" + BOARD[1:], "has 5 rows; size 4 needs 7"),
        (BOARD.replace("- B -", "- B"), "line 3: row 1 needs 4 cells, not 3"),
        (BOARD.replace("- B -", "- X -"), "line 3: 'X' is not a cell"),
        (BOARD.replace("Black", "Red"), "line 7: write 'White to move'"),
        (BOARD + ", and may swap", "line 7: only Black may swap"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(text, cause):
    with pytest.raises(wyb.BoardError, match=cause):
        game_of(5).parse(text)


def test_analyse_gives_no_shape_while_play_goes_on(cli, tmp_path):
    (tmp_path / "board").write_text(str(wyb.load_game("fencemaster", size=4).start()))
    command = ("analyse", "board", "--game", "fencemaster", "--depth", 1)
    found = cli(*command, "--json").json
    assert (found["winner"], found["shape"]) == (None, "Nil")
    assert "has size 4; leave out --option size" in cli(*command, "--option", "size=5").refusal
