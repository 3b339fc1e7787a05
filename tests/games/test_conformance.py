"""`wyb check-game` passes sound games, and explains each way of breaking a small one."""

import json
import re
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._play.book import encode_book, game_book, read_book
from wyb._rules.game_loader import load_game
from wyb._rules.usercode import watchdog

RACE = """\
from wyb.kernel import DRAW, ONGOING, UNSOLVED, FeatureSet, Option, feature
MAX_MOVES = 3
def start():
    return [0, 0, 0]  # the turn, the total, twice the total
def side_to_move(state):
    return state[0]
def generate_moves(state, moves):
    for step in range(3):
        moves[step] = step + 1
    return 3
def play(state, move):
    state[0] = 1 - state[0]
    state[1] += move
    state[2] += 2 * move
def outcome(state):
    return ONGOING if state[1] < 12 else 1 - state[0]
@feature
def left(state, side):
    return (24 - state[2]) % 8
def format_board(state):
    return f"turn {state[0]} total {state[1]}"
def parse_board(text):
    _, turn, _, total = text.split()
    return [int(turn), int(total), 2 * int(total)]
def recompute(state):
    state[2] = 2 * state[1]
"""
END = "    state[2] = 2 * state[1]\n"


def edited(old, new):
    assert RACE.count(old) == 1
    Path("race.py").write_text(RACE.replace(old, new))
    return "race.py"


def added(code):
    return END, f"{END}{code}\n"


@pytest.mark.parametrize(
    "game",
    [
        ("wyb",),
        ("wumpus",),
        ("gomoku", "--size", 7),
        ("fencemaster", "--size", 4),
        (ROOT / "docs/examples/connect_four.py",),
        (ROOT / "tests/games/own/othello.py", "--size", 4),
        (ROOT / "tests/games/own/kalah.py",),
    ],
    ids=lambda game: Path(game[0]).stem,
)
def test_a_sound_game_passes(cli, game):
    finished = cli("check-game", *game, "--games", 4, "--json")
    report = json.loads(finished.out)
    assert report["breaches"] == []
    assert (finished.status, report["passed"], report["compiled_games"]) == (0, True, 200)
    assert sum(report["results"].values()) == 4


BREACHES = {
    "past the end": ("state[1] += move", "state[move] += 1", "play", 13, "used state[3]"),
    "negative index": ("return state[0]", "return state[state[0] - 3]", "side_to_move", 6, "[-2]"),
    "too many moves": ("MAX_MOVES = 3", "MAX_MOVES = 2", "generate_moves", 9, "raise MAX_MOVES"),
    "appending": ("moves[step] = step + 1", "moves.append(step)", "generate_moves", 9, "length"),
    "no moves": ("return 3", "return 0", "generate_moves", 10, "needs a pass"),
    "unwritten": ("range(3)", "range(2)", "generate_moves", 10, "moves[2] unwritten"),
    "negative move": ("step + 1", "step - 1", "generate_moves", 10, "the move -1"),
    "repeated move": ("step + 1", "step // 2 + 1", "generate_moves", 7, "move 1 twice"),
    "64 bits": ("+= 2 * move", "= move << 64", "play", 14, "a word holds 64"),
    "float": ("+= 2 * move", "= move / 2", "play", 14, "not a whole number"),
    "new state": ("state[2] += 2 * move", "return [0, 0, 0]", "play", 14, "in place"),
    "no change": ("    state[0] = 1 - state[0]", "    return", "play", 11, "as it was"),
    "endless loop": ("state[2] += 2 * move", "while move: pass", "play", 14, "still looping"),
    "endless queue": (
        "state[2] += 2 * move",
        "queue = [move]\n    for cell in queue: queue.append(cell)",
        *("play", 15, "still looping"),
    ),
    "mutation": ("return state[0]", "state[1] = 0", "side_to_move", 6, "only play may"),
    "bad side": ("return state[0]", "return state[0] + 1", "side_to_move", 6, "returned 2"),
    "bool outcome": ("else 1 - state[0]", "else True", "outcome", 16, "returned True"),
    "no end": ("state[1] < 12", "state[1] >= 0", "outcome", 15, "MAX_PLIES"),
    "division": ("(24 - state[2]) % 8", "1 / state[1]", "the feature 'left'", 19, "divisor"),
    "nan": ("(24 - state[2]) % 8", "float('nan')", "the feature 'left'", 19, "finite"),
    "lost turn": ("[int(turn),", "[0,", "parse_board", 22, "board text"),
    "stale count": ("2 * int(total)", "0", "parse_board", 22, "the feature 'left'"),
    "incremental": (END, END.replace("2 *", "3 *"), "play", 11, "state[2]"),
    "same action": (*added("def action_of(state, move): return move // 2"), "action_of", 27, "own"),
    "list action": (*added("def action_of(state, move): return [move]"), "action_of", 27, "tuple"),
    "weak hash": (*added("def hash_key(state): return state[1]"), "hash_key", 27, "side to move"),
    "illegal hint": (
        *added("def noisy_moves(state, moves): moves[0] = 7; return 1"),
        *("noisy_moves", 27, "move 7, which is not legal"),
    ),
    "wrong result": (*added("def exact_result(state): return 1"), "exact_result", 27, "claims"),
    "pair index": (
        *added("FEATURE_SETS = [FeatureSet('x', lambda s, side, out: out.add(1, 1), ['a'])]"),
        *("the feature set 'x'", 27, "index 1, outside 0 to 0"),
    ),
    "chance": (
        "state[2] += 2 * move",
        "import random; state[2] = random.getrandbits(60)",
        *("play", 11, "two different results"),
    ),
}


@pytest.mark.parametrize("name", BREACHES)
def test_a_breach_is_explained(cli, monkeypatch, name):
    old, new, function, line, words = BREACHES[name]
    if name in ("negative index", "bad side"):  # keep the start sound, so that the game loads
        new = f"{new} if state[1] else 0"
    games = 1 if name.startswith("endless") else 6
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.3 if games == 1 else 5)
    finished = cli("check-game", edited(old, new), "--games", games, "--json")
    assert finished.status == 1, finished.err
    found = json.loads(finished.out)["breaches"]
    (breach,) = [each for each in found if (each["function"], each["line"]) == (function, line)]
    assert words in f"{breach['problem']} {breach['remedy']}"
    assert breach["position"].startswith("turn ")


def test_a_compiled_answer_that_differs_is_a_breach(cli):
    """Compiled code reads a global once, and cannot see that a helper changes this one."""
    code = "def move_score(state, move): return CALLS[0]\nCALLS = [0]\n"
    code += "def count(calls): calls[0] += 1\ndef clock_share(state): return count(CALLS) or 0.5"
    finished = cli("check-game", edited(*added(code)), "--games", 1)
    assert finished.status == 1
    assert re.match(r"race.py, line 27: move_score gave \d+ uncompiled, but", finished.out)


def test_the_report_shows_the_line_the_remedy_and_the_position(cli):
    finished = cli("check-game", edited("state[1] += move", "state[3] += move"), "--games", 1)
    assert finished.out.splitlines()[:3] == [
        "race.py, line 13: play used state[3], outside 0 to 2",
        "    state[3] += move",
        "  Remedy: test that the row and the column are on the board before you use them.",
    ]
    assert "    turn 0 total 0\n" in finished.out


def test_what_runs_in_python_is_named_with_its_line(cli):
    game = edited("(24 - state[2]) % 8", "len(repr(state))")
    finished = cli("check-game", game, "--games", 2)
    assert finished.status == 0
    assert "race.py, line 19" in finished.out and "calls repr" in finished.out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MAX_MOVES = 3", "MAX_MOVES = = 3", "race.py, line 2: invalid syntax"),
        ("MAX_MOVES = 3", "MAX_MOVES = three", "race.py, line 2: NameError"),
        ("MAX_MOVES = 3", "MAX_MOVES = 0", "MAX_MOVES must be a whole number from 1"),
        ("def outcome", "def result", "it lacks outcome"),
        ("def play(state, move)", "def play(state)", "line 11: the engine calls play(state, move)"),
        ("def start()", "def start(size)", "race.py: TypeError: start() missing 1 required"),
        ("[0, 0, 0]", "[0, 0, {0}]", "state[] is a set"),
        ("[0, 0, 0]", "None", "start returned None"),
        ("[0, 0, 0]", "[0, 12, 24]", "over at its start"),
        (*added("SIDES = 'XO'"), "SIDES must be two different names"),
        (*added("OPTIONS = {'size': 5}"), "OPTIONS must be like"),
        (*added("FEATURE_SETS = [left]"), "FEATURE_SETS must be a list"),
        (*added("FEATURE_SETS = [FeatureSet('standard', left, [])]"), "rename the one"),
        (*added("hash_key = 3"), "hash_key must be a plain function"),
    ],
)
def test_a_game_that_cannot_load_is_refused(cli, old, new, message):
    assert message in cli("check-game", edited(old, new)).refusal


def test_a_failure_in_machine_code_is_explained_from_the_position_before_it(cli, monkeypatch):
    """Play from the start never reaches -5, with its bad index, or -7, with its endless loop."""
    code = "if state[1] == -5: state[move + 2] = 0\n    while state[1] == -7: move += 1"
    game = wyb.load_game(edited("state[2] += 2 * move", code))
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.5)
    failures = {-6: r"line 14: play used state\[3\]", -8: "line 15: play was still looping"}
    for total, message in failures.items():
        with pytest.raises(wyb.UserCodeError, match=message) as raised:
            wyb.perft(game.parse(f"turn 1 total {total}"), 1)
        assert str(raised.value).endswith(f"with the move 1:\n    turn 1 total {total}")


def test_a_board_reader_that_never_ends_is_stopped(cli, monkeypatch):
    game = wyb.load_game(edited("_, turn, _, total = text.split()", "while text: pass"))
    monkeypatch.setattr(watchdog, "LONGEST_SECONDS", 0.2)
    with pytest.raises(wyb.UserCodeError, match=r"line 23: .*still looping"):
        game.parse("turn 0 total 0")


def test_a_book_gives_only_legal_moves(cli):
    code = "def book_move(state): return None\ndef mirror_move(move): return 5 - move"
    game = load_game(edited(*added(code)))
    Path("book.json").write_bytes(encode_book(game, [(2, 1)]))
    assert list(read_book("book.json", game).moves.values()) == [1]
    assert game_book(game).move(game.start()) is None


def test_single_steps_are_explained_too(cli):
    position = wyb.load_game(edited("    return 3\n", "")).start()
    with pytest.raises(wyb.UserCodeError, match="generate_moves returned None"):
        position.legal_actions()


def test_a_plain_mistake_is_found_before_anything_is_compiled(cli):
    game = edited(*added("def move_score(state, move): move + 1"))
    assert "line 27: move_score returned None" in cli("perft", 1, "--game", game).refusal


def test_noisy_moves_that_never_run_out_are_refused_before_any_search(cli):
    source = RACE.replace("< 12", "< 500") + "noisy_moves = generate_moves\n"
    Path("race.py").write_text(source)
    assert "never finish" in cli("match", "random", "mcts", "--game", "race.py").refusal
