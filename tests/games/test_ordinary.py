"""Games with a dataclass for a state, and moves that are not numbers."""

import copy
import runpy
import shutil
from pathlib import Path

import pytest

import wyb
from tests.games.test_own_game import FIRST_EXAMPLE
from wyb._arena.records import read_record
from wyb._rules.game_loader import load_game
from wyb.kernel import ONGOING

GAMES = Path(__file__).with_name("ordinary")
STAKES = (GAMES / "stakes.py").read_text()


def leaves(rules, state, depth):
    """Perft on the author's own objects."""
    if depth == 0 or rules["outcome"](state) != ONGOING:
        return depth == 0
    count = 0
    for move in list(rules["generate_moves"](state)):
        rules["play"](child := copy.deepcopy(state), move)
        count += leaves(rules, child, depth - 1)
    return count


@pytest.mark.parametrize(("name", "plies"), [("draughts", 9), ("go", 30), ("reversi", 40)])
def test_it_compiles_whole_and_counts_what_python_counts(caplog, name, plies):
    rules, position = runpy.run_path(file := str(GAMES / f"{name}.py")), load_game(file).start()
    state = rules["start"]()
    for ply in range(plies):
        moves = list(rules["generate_moves"](state))
        rules["play"](state, move := moves[ply * 7 % len(moves)])
        position = position.play(move)
    assert str(position) == str(state)
    assert wyb.perft(position, 3) == leaves(rules, state, 3) > 10
    assert "runs in Python" not in caplog.text


def stakes(old="", new=""):
    assert old in STAKES
    Path("stakes.py").write_text(STAKES.replace(old, new, 1))
    return wyb.load_game("stakes.py")


def test_a_search_that_outgrows_the_storage_finds_what_a_wide_one_does(cli):
    game, engine = stakes(), load_game("stakes.py")
    position, weights = game.start(), wyb.Weights.create({"pot": 1}, game)
    for _ in range(4):
        position = position.play("RAISE")
    narrow = engine.build.width
    first, again = (wyb.search(position, weights, depth=4) for _ in range(2))
    assert engine.build.width > narrow
    assert (first.pv, first.score, first.nodes) == (again.pv, again.score, again.nodes)
    assert first.score == wyb.evaluate(first.leaf, weights, position.turn)


def test_what_cannot_be_compiled_runs_in_python_and_one_line_says_so(cli, caplog):
    game = stakes("return list(Choice)", "return list(Choice)[: len(repr(state.plies)) + 1]")
    assert wyb.perft(game.start(), 5) == 2**5
    (line,) = (each for each in caplog.messages if "Python" in each)
    assert line.startswith("stakes.py, line 24: generate_moves runs in Python where it calls repr")


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("seen: set = field(default_factory=set)", "state.seen is a set"),
        ("name: str = 'a name that is too long'", "state.name holds the long string"),
    ],
)
def test_a_state_that_cannot_be_laid_out_is_refused_by_its_field(cli, field, message):
    head = "@dataclass\nclass State:"
    with pytest.raises(wyb.UserCodeError, match=f"(?s){message}.*Remedy"):
        stakes(head, f"from dataclasses import field\n{head}\n    {field}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@dataclass", "@dataclass(frozen=True)", "play cannot change a frozen state"),
        ("@dataclass", "", "start returned a State"),
        ("state.plies += 1", "state.plies += 1; state.last = 1", "state.last is not a field"),
        ("return list(Choice)", "return [[1, 2]]", "a part of the move [1, 2] is a list"),
        ("return list(Choice)", "state.pot = 3; return Choice", "generate_moves changed the state"),
    ],
)
def test_what_the_engine_would_lose_is_explained(cli, old, new, message):
    Path("stakes.py").write_text(STAKES.replace(old, new, 1))
    finished = cli("check-game", "stakes.py", "--games", 1)
    assert finished.status and message in finished.out + finished.err


def test_an_attribute_that_random_play_never_sets_is_not_lost(cli):
    game = stakes("state.plies += 1", "state.plies += 1\n    if state.pot == 7**7: state.rich = 1")
    with pytest.raises(wyb.UserCodeError, match=r"state\.rich is not a field"):
        wyb.perft(game.start(), 7)


def test_a_breach_shows_the_authors_own_state_and_move(cli):
    stakes("state.plies += 1", "state.plies += 1 // (move is not Choice.SULK)")
    shown = cli("check-game", "stakes.py", "--games", 2).out
    assert "with the move <Choice.SULK: 3>:\n    State(pot=" in shown


def test_words_go_by_the_names_of_their_fields():
    storage = load_game(GAMES / "go.py").spec.storage
    names = ["state.grid[1][2]", "state.player", "state.player", "state.ko", "state.plies"]
    assert [storage.name_of(word) for word in (7, 25, 26, 28, 30)] == names


def test_a_record_and_a_book_survive_an_edit_that_leaves_the_rules_alone(cli):
    shutil.copy(FIRST_EXAMPLE, ".")
    game = "--game", "breakthrough.py"
    wyb.Weights.create({"material": 1}, "breakthrough.py").save("w.xml")
    assert cli("book", "w.xml", *game, "--depth", 2, "--positions", 3).status == 0
    match = "match", "w.xml", "random", *game, "--depth", 1, "--games", 2, "--record", "m.jsonl"
    assert cli(*match).status == 0

    def stored():
        start = wyb.load_game("breakthrough.py").start()
        games = read_record("m.jsonl", "breakthrough.py").games()
        found = wyb.search(start, "w.xml,book=book.json", depth=1)
        return [each.moves for each in games], found.action, found.depth

    before = stored()
    Path("breakthrough.py").write_text(f"WORDS = 'some', 'more'\n{FIRST_EXAMPLE.read_text()}")
    assert stored() == before
    assert (len(before[0]), before[2]) == (2, 0)
