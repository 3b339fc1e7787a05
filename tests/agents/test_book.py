import json
import pickle
import shlex
from pathlib import Path
from unittest import mock

import pytest

import wyb
from tests.support import random_positions
from wyb._arena.book_draft import BookDraft
from wyb._eval.weights import load_weights
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import make_agent
from wyb._play.book import encode_book, game_book, position_after, read_book
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

GAME = load_game()
VERSION_1 = """{"format": "wyb-book", "version": 1, "game": "wyb", "options": {}, "command": "",
 "lines": [[[1,0]], [[1,0],[2,7],[0,3]]]}"""


def chosen(spec, *actions):
    position = GAME.start()
    for action in actions:
        position = position.play(action)
    agent = pickle.loads(pickle.dumps(make_agent(spec, GAME, Limit(depth=2))))
    return position.action(agent.join(position.side, 0).choose(position))


def reflected(action):
    if action is None or isinstance(action[0], int):
        return action and (7 - action[0], action[1])
    return tuple(map(reflected, action))


def test_mirror_move_reflects_the_action():
    for position in random_positions(GAME, 40, seed=1):
        for move in position.moves():
            twin = GAME.spec.mirror_move(move)
            assert position.action(twin) == reflected(position.action(move))


def test_a_version_1_book_serves_its_lines_and_their_mirror_images(tmp_path):
    path = tmp_path / "book.json"
    path.write_bytes(b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode())
    spec = f"classic,book={path}"
    assert chosen(spec) == (1, 0)
    assert chosen(spec, (1, 0), (2, 7)) == (0, 3)
    assert chosen(spec, (6, 0), (5, 7)) == (7, 3)
    assert chosen(spec, (3, 3)) == chosen("classic", (3, 3))
    assert chosen("classic") == chosen("classic,book=off") != (1, 0)


def test_the_shipped_book_has_both_colours_and_is_off_unless_asked_for():
    book = game_book(GAME)
    assert all(book.move(position_after(GAME, (move,))) for move in GAME.start().moves())
    assert chosen("classic,book=on") == GAME.start().action(book.move(GAME.start()))
    assert make_agent("classic", GAME, Limit(depth=1)).book is None


def test_building_is_repeatable_folded_and_agrees_with_search(cli):
    agent = "classic,search=negascout"
    assert cli("book", agent, "--depth", 2, "--positions", 40, "--workers", 1, "--json").json
    text = Path("book.json").read_text()
    stored = json.loads(text)
    assert cli(*shlex.split(stored["command"])[1:], "--workers", 2).status == 0
    assert Path("book.json").read_text() == text

    assert {len(line) % 2 for line in stored["lines"]} == {0, 1}
    # Only the empty board is its own mirror image.
    assert len(read_book("book.json", GAME).moves) == 2 * 40 - 1
    for *actions, choice in stored["lines"]:
        position = GAME.start()
        for action in actions:
            position = position.play(action)
        weights = load_weights("classic")
        searcher = make_agent(agent, GAME, Limit(depth=2)).compiled_seat(position.side, 0)
        best = searcher.analyse(position).score
        # `classic` scores from the searcher's view, so answer the choice as the same side.
        replies = position.play(choice)
        worst = min(
            stand_or_capture(replies.play(reply), weights, position.turn)
            for reply in replies.legal_actions()
        )
        assert worst == pytest.approx(best)


def stand_or_capture(position, weights, side):
    noisy = [0] * GAME.spec.max_moves
    count = GAME.spec.noisy_moves(list(position.state), noisy)
    scores = [stand_or_capture(position.after(move), weights, side) for move in noisy[:count]]
    best = max if position.turn == side else min
    return best([wyb.evaluate(position, weights, side), *scores])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "<", "not an opening book"),
        ("wyb-book", "other", "not an opening book"),
        ('"version": 1', '"version": 2', "upgrade wyb"),
        ('"game": "wyb"', '"game": "chess"', "is for chess, not wyb"),
        ("[2,7]", "[0,0]", "entry 2: [0, 0] is not a legal action"),
        ("[[1,0]],", "7,", "entry 1 must be a list"),
        ('"lines"', '"rows"', 'no list of "lines"'),
    ],
)
def test_a_bad_book_is_refused(cli, old, new, message):
    Path("bad.json").write_text(VERSION_1.replace(old, new))
    assert message in cli("match", "classic,book=bad.json", "random").refusal


def test_bad_requests_are_refused_before_searching(cli):
    assert "no weights" in cli("book", "random").refusal
    assert "positions" in cli("book", "classic", "--positions", 0).refusal
    assert "cannot write" in cli("book", "classic", "--out", ".").refusal


def test_search_and_analyse_follow_the_book(cli):
    Path("book.json").write_text(VERSION_1)
    found = wyb.search(GAME.start(), "classic,book=book.json", depth=2)
    assert (found.action, found.pv, found.depth) == ((1, 0), [(1, 0)], 0)
    assert found.score == wyb.evaluate(GAME.start().play((1, 0)), "classic", "white")
    assert wyb.search(GAME.start(), "mcts,book=book.json", nodes=10).action == (1, 0)
    assert wyb.search(GAME.start().play((3, 3)), "classic,book=book.json", depth=2).depth == 2

    Path("board").write_text(str(GAME.start()))
    command = ("analyse", "board", "--agent", "classic,book=book.json")
    assert "a book move" in cli(*command).out
    fields = cli(*command, "--json").json
    assert fields["action"] == [1, 0]
    assert sum(fields["features"].values()) == pytest.approx(fields["score"])
    assert "no use for a book" in cli("bench", "--agent", "classic,book=on").refusal


def test_a_book_knows_a_position_by_any_order_of_moves(tmp_path):
    game = load_game("fencemaster")
    a, b, c, d, e = game.start().moves()[:5]
    written, transposed = (position_after(game, line) for line in ((a, d, b, e), (b, e, a, d)))
    assert written == transposed
    assert written.state != transposed.state
    (tmp_path / "book.json").write_bytes(encode_book(game, [(a, d, b, e, c)]))
    assert read_book(tmp_path / "book.json", game).move(transposed) == c


BUILD = ("book", "classic", "--depth", 2, "--positions", 12, "--workers", 1)


@pytest.fixture
def searches(monkeypatch):
    """Notes each of the book's own searches."""
    noted, seat = [], SearchAgent.compiled_seat
    monkeypatch.setattr(SearchAgent, "prepare", lambda agent: seat(agent, 0, 0))
    monkeypatch.setattr(SearchAgent, "compiled_seat", lambda *each: noted.append(1) or seat(*each))
    return noted


def interrupted(cli, *command, after):
    def add_until_then(draft, line):
        add(draft, line)
        if len(draft.choices) == after:
            raise KeyboardInterrupt

    add = BookDraft.add
    with mock.patch.object(BookDraft, "add", add_until_then):
        finished = cli(*command)
    assert finished.status == 130
    return finished.err


@pytest.mark.parametrize("flags", [["--resume"], []])
def test_an_interrupted_book_goes_on_to_the_same_file(cli, searches, flags):
    assert cli(*BUILD).status == 0
    whole = Path("book.json").read_bytes()
    Path("book.json").write_text(VERSION_1)
    assert "in book.json.partial; add --resume" in interrupted(cli, *BUILD, after=5)
    assert Path("book.json").read_text() == VERSION_1
    assert len(read_book("book.json.partial", GAME).moves) == 2 * 5 - 1
    searches.clear()
    assert cli(*BUILD, *flags).status == 0
    assert (len(searches), Path("book.json").read_bytes()) == (12 - 5, whole)
    assert sorted(map(str, Path().iterdir())) == ["book.json", "book.json.~1~"]


def test_a_killed_book_has_saved_as_it_went(cli, monkeypatch):
    monkeypatch.setattr(BookDraft, "__exit__", lambda *_: None)
    interrupted(cli, *BUILD, after=5)
    assert read_book("book.json.partial", GAME).moves


def test_a_finished_book_can_grow(cli, searches):
    assert cli(*BUILD).status == 0
    assert cli(*BUILD, "--positions", 15, "--resume", "--json").json["positions"] == 15
    assert len(searches) == 15


def test_a_draft_is_neither_blended_with_other_settings_nor_lost(cli):
    interrupted(cli, *BUILD, after=5)
    draft = Path("book.json.partial").read_bytes()
    assert "seed was 0 and is now 1" in cli(*BUILD, "--seed", 1, "--resume").refusal
    assert "weights was" in cli("book", "defence", *BUILD[2:], "--resume").refusal
    assert cli(*BUILD, "--positions", 2, "--resume").status == 0
    assert "kept as book.json.partial.~1~" in cli(*BUILD, "--seed", 1).err
    assert Path("book.json.partial.~1~").read_bytes() == draft


def test_a_draft_notices_an_edit_to_the_users_code(cli, monkeypatch):
    monkeypatch.setattr(SearchAgent, "code", lambda agent: {"knobs": "before"})
    interrupted(cli, *BUILD, after=2)
    monkeypatch.setattr(SearchAgent, "code", lambda agent: {"knobs": "after"})
    assert "has changed (knobs)" in cli(*BUILD, "--resume").refusal
