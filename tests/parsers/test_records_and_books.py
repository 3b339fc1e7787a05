"""Records and books."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wyb
from tests.parsers.strategies import corrupted, edited, resaved, seeded
from tests.support import SAMPLES
from wyb._arena.records import line_of, read_record, stored_pair
from wyb._play.book import encode_book, position_after, read_book
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._web.replays import read_replays

GAME = load_game()
BOOK = SAMPLES / "book.json"
records = st.sampled_from([SAMPLES / "wumpus.jsonl", SAMPLES / "gomoku.jsonl"])


def entries_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def saved(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries).encode()


@seeded(10)
@given(record=records, data=st.data())
def test_a_record_is_written_again_as_it_was_however_it_was_saved(tmp_path, record, data):
    text = "\n".join(json.dumps(entry, sort_keys=True) for entry in entries_of(record))
    (tmp_path / "games").write_bytes(data.draw(resaved(text)))
    pairs = read_record(tmp_path / "games").pairs()
    written = [line_of(stored_pair(pair.pairing, pair.games)) for pair in pairs]
    assert written == record.read_bytes().splitlines(keepends=True)[1:]


@seeded(60)
@given(record=records, data=st.data())
def test_a_damaged_record_is_refused_by_name_or_can_be_served(tmp_path, record, data):
    header, pair = entries_of(record)[:2]
    forfeit = {"agent": "a", "ply": 0, "reason": "crashed", "traceback": "", "board": ""}
    pair["games"][1] |= {"ending": "forfeit", "moves": [], "forfeit": forfeit}
    damage = edited([header, pair]).map(saved) | corrupted(saved([header, pair]))
    (path := tmp_path / "games").write_bytes(data.draw(damage))
    try:
        replays = read_replays([path], None)
    except wyb.WybError as error:  # what is past knowing as a record is read as a list of games
        assert str(path) in str(error)
    else:
        assert all(json.dumps(each.describe(), ensure_ascii=False).encode() for each in replays)


@seeded(20)
@given(data=st.data())
def test_a_damaged_record_is_resumed_or_left_as_it_is(tmp_path, data):
    path, match = tmp_path / "games", {"games": 2, "workers": 1}
    path.unlink(missing_ok=True)
    wyb.match("random", "random", record=path, **match)
    path.write_bytes(damaged := saved(data.draw(edited(entries_of(path)))))
    try:
        assert wyb.match("random", "random", record=path, resume=True, **match).games == 2
    except wyb.WybError as error:
        assert str(path) in str(error) and path.read_bytes() == damaged


@seeded(15)
@given(plies=st.integers(1, 5), data=st.data())
def test_a_book_keeps_its_choice_however_it_is_saved(tmp_path, plies, data):
    line, path = (), tmp_path / "book"
    for _ in range(plies):
        line += (data.draw(st.sampled_from(position_after(GAME, line).moves())),)
    path.write_bytes(encode_book(GAME, [line], command='wyb book "é"'))
    path.write_bytes(data.draw(resaved(path.read_text())))
    assert read_book(path, GAME).move(position_after(GAME, line[:-1])) == line[-1]


@seeded(40)
@given(
    edited(json.loads(BOOK.read_text())).map(lambda book: saved([book]))
    | corrupted(BOOK.read_bytes())
)
def test_a_damaged_book_is_refused_by_name_or_legal(cli, damaged):
    Path("book.json").write_bytes(damaged)
    try:
        book = read_book("book.json", GAME)
    except wyb.SettingError as error:
        assert str(error).startswith("book.json: ")
    else:
        assert all(move in Position(GAME, state).moves() for state, move in book.moves.items())


def test_a_books_line_may_not_outlast_a_game(tmp_path):
    book = json.loads(BOOK.read_text()) | {"lines": [[None] * 401]}
    (tmp_path / "book").write_text(json.dumps(book))
    with pytest.raises(wyb.SettingError, match="entry 1 must be a list of actions, from 1 to 400"):
        read_book(tmp_path / "book", GAME)


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_a_record_with_other_line_ends_resumes(tmp_path, end):
    path, agents = tmp_path / "games", ("random,name=é", "random")
    whole = wyb.match(*agents, games=6, record=path, workers=1)
    games = list(read_record(path).games())
    text = path.read_bytes().replace(rb"\u00e9", "é".encode())
    path.write_bytes(text.replace(b"\n", end)[:-20])
    assert wyb.match(*agents, games=6, record=path, resume=True, workers=1) == whole
    assert list(read_record(path).games()) == games
