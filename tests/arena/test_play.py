import io
import re
from pathlib import Path

import pytest

import wyb


@pytest.fixture
def play(cli, monkeypatch):
    def typing(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        run = cli("play", *arguments, "--depth", 1)
        assert run.status == 0, run.err
        return run.out

    return typing


def test_bad_lines_are_explained_and_the_game_goes_on(play):
    shown = play("nonsense\n0 0\n\n3 3 3\n (3,3) \r\n", "human", "random")
    assert shown.count("is not a legal action for white") == 3
    assert "white plays (3, 3)" in shown and re.search(r"^3  . . . O", shown, re.MULTILINE)
    assert shown.endswith("left unfinished.\n")


def test_undo_takes_back_the_reply_too(play):
    shown = play("undo\n3 3\nundo\n3 3\nquit\n", "human", "random")
    assert "no move to take back" in shown
    assert shown.count("\n0 turns into") == 3 and shown.count("white plays (3, 3)") == 2


def test_a_hint_finds_the_win_and_the_game_ends(play):
    Path("board").write_text("X@-X\n--O-\n-O-@\nX--X")
    shown = play("HINT\n4,3 -> 4,2\n", "human", "human", "--board", "board")
    assert "wins in 1 plies" in shown and shown.endswith("white wins.\n")


@pytest.mark.parametrize("game", ["wumpus", "gomoku", "fencemaster"])
def test_the_prompts_example_can_be_typed_in_any_game(play, game):
    example = re.search(r"such as (.*)\)> ", play("", "human", "human", "--game", game))[1]
    shown = play(f"{example.upper()}\nresign\n", "human", "human", "--game", game)
    assert f"plays {example}" in shown and "resigns" in shown


def test_two_agents_play_to_the_end(play):
    assert re.search(r"(wins|draw.*)\.\n$", play("", "random", "random"))


def test_each_side_plays_with_its_own_weights(play):
    """Both have the same features and limit, so their searchers could be mistaken for one."""
    for name, sign in (("greedy", 1), ("generous", -1)):
        wyb.Weights.create({"pieces": sign}, features="material").save(f"{name}.xml")
    Path("board").write_text("X------X\n-O@-O---\n" + "--------\n" * 4 + "-@@@----\nX------X")
    for rival in ("greedy.xml", "generous.xml"):
        assert "white plays ((4, 1), (3, 1))" in play("", "greedy.xml", rival, "--board", "board")


def test_an_outside_player_cannot_undo_and_can_forfeit(play, student):
    agent = student("def pick(self, actions): return (1, 7) if self.ply < 3 else 1 / 0")
    shown = play("3 3\nundo\n3 4\n", "human", agent)
    assert "no move can be taken back" in shown
    assert shown.endswith(
        "black raised ZeroDivisionError: division by zero, and forfeits: white wins.\n"
    )


def test_a_line_that_is_not_text_is_only_a_bad_line(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xff\xfe\n3 3\n"), "utf-8"))
    assert "white plays (3, 3)" in cli("play", "human", "human").out
