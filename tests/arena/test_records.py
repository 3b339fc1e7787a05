import contextlib
import fcntl
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wyb
from wyb._arena.records import MAX_LINE_BYTES, RecordError, read_record
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game

SAMPLE = Path(__file__).with_name("record-v1.jsonl")
MATCH = ("match", "classic", "classic,name=twin", "--depth", 1, "--workers", 1, "--json")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "games.jsonl"
    result = wyb.match("classic", "classic,name=twin", games=12, depth=1, workers=2, record=path)
    return json.loads(json.dumps(result.to_dict())), path.read_bytes()


def test_the_first_format_still_reads():
    record = read_record(SAMPLE)
    assert (record.game.name, record.agents) == ("wyb", ["classic", "random"])
    (names, game), _ = record.named_games()
    position = game.opening.position
    for move in game.moves:
        position = position.play(position.action(move))
    assert (names, position.winner, game.ending) == (("classic", "random"), "white", "board")


@pytest.mark.parametrize("kept", [0, 0.001, 0.3, 0.61, -1, 1])
def test_a_record_cut_anywhere_resumes_to_the_same_bytes(cli, unbroken, kept):
    totals, data = unbroken
    size = -1 if kept == -1 else int(kept * len(data))
    Path("games.jsonl").write_bytes(data[:size])
    assert cli(*MATCH, "--games", 12, "--record", "games.jsonl", "--resume").json == totals
    assert Path("games.jsonl").read_bytes() == data


def test_a_finished_match_can_be_made_longer(cli, unbroken):
    cli(*MATCH, "--games", 4, "--record", "games.jsonl")
    assert cli(*MATCH, "--games", 12, "--record", "games.jsonl", "--resume").json == unbroken[0]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ((), "already exists"),
        (("--resume", "--seed", 3), "seed was 0 and is now 3"),
        (("--resume", "--depth", 2), "limit was depth 1 and is now depth 2"),
        (("--resume", "--sprt", 0, 5), "sprt elo0"),
        (("--resume", "--games", 4), "raise --games"),
        (("--resume", "--game", "wumpus"), "games of 'wyb'"),
    ],
)
def test_a_record_is_never_spoilt(cli, unbroken, change, named):
    Path("games.jsonl").write_bytes(unbroken[1])
    assert named in cli(*MATCH, "--record", "games.jsonl", *change).refusal
    assert Path("games.jsonl").read_bytes() == unbroken[1]


def test_another_kind_of_file_is_left_alone(cli):
    Path("notes.txt").write_text("my notes")
    assert "not a record" in cli(*MATCH, "--record", "notes.txt", "--resume").refusal
    assert Path("notes.txt").read_text() == "my notes"


def test_retrained_weights_are_noticed(cli):
    arguments = ("match", "mine.xml", "classic", "--games", 2, "--depth", 1, "--record", "r.jsonl")
    load_weights("classic").save("mine.xml")
    assert cli(*arguments).status == 0
    create_weights(features="classic").save("mine.xml")
    assert "agent 1's weights" in cli(*arguments, "--resume").refusal


def test_two_runs_cannot_share_a_record(cli):
    with Path("games.jsonl").open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another run" in cli(*MATCH, "--record", "games.jsonl", "--resume").refusal


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_process_resumes(cli, unbroken, ending):
    record = Path("games.jsonl")
    arguments = [*map(str, MATCH), "--record", str(record)]
    command = [sys.executable, "-m", "wyb", *arguments, "--games", "1000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not (record.exists() and record.stat().st_size > 20_000):
            time.sleep(0.01)
        run.send_signal(ending)
        assert ("--resume" in run.stderr.read()) == (ending == signal.SIGINT)
    games = 2 * record.read_bytes().count(b"\n") + 10
    assert cli(*arguments, "--games", games, "--resume").json == cli(*MATCH, "--games", games).json


def test_a_record_reads_as_an_editor_saves_it(tmp_path, unbroken):
    clean, saved = tmp_path / "clean", tmp_path / "saved"
    clean.write_bytes(unbroken[1])
    saved.write_bytes(b"\xef\xbb\xbf" + unbroken[1].replace(b"\n", b"\r\n\r\n  ").rstrip())
    assert list(read_record(saved).games()) == list(read_record(clean).games())


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"version":1', '"version":2', "line 1: format version 2"),
        ('"game":"wyb"', '"game":"rules.py"', "pass its rules with --game"),
        ('"options":{}', '"options":{"name":1}', "no option 'name'"),
        ('"moves":[', '"moves":[99999,', "line 2: move 99999"),
        ('"moves":[', '"moves":[1e3,', "moves: 0: Input should be a valid integer"),
        ('"moves":[', f'"moves":[{2**64},', "moves: 0: Input should be less than"),
        ('"opening":[', '"opening":[-1,', "not legal"),
        ('"winner":"white"', '"winner":"black"', "do not lead to the result"),
        ('"agents":[0,1]', '"agents":[0,7]', "two places"),
        ('"agents":[0,1]', '"agents":[0,1', "line 2: not a JSON object"),
        ('"agents":[0,1]', '"agents":' + "[" * 50_000, "line 2: not a JSON object"),
        ('"agents":[0,1]', " " * MAX_LINE_BYTES, "bytes long"),
    ],
    ids=lambda text: text[:24],
)
def test_a_faulty_record_is_explained(tmp_path, monkeypatch, old, new, named):
    monkeypatch.chdir(tmp_path)
    Path("rules.py").write_text("open('ran', 'w')")
    Path("bad").write_text(SAMPLE.read_text().replace(old, new, 1))
    with pytest.raises(RecordError, match=named):
        list(read_record("bad").games())
    assert not Path("ran").exists()


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.integers(0, SAMPLE.stat().st_size), st.integers(0, 9), st.text('019-,[]{}":ne\n', max_size=4)
)
def test_any_damage_is_harmless_or_a_record_error(tmp_path_factory, place, cut, text):
    path, clean = tmp_path_factory.getbasetemp() / "damaged", SAMPLE.read_text()
    path.write_text(clean[:place] + text + clean[place + cut :])
    with contextlib.suppress(RecordError):
        assert len(list(read_record(path).games())) in (0, 2)


def test_seeded_starts_and_sizes_are_recorded(tmp_path):
    game, path = load_game("wumpus", size=9), tmp_path / "games.jsonl"
    result = wyb.match("random", "random", game=game, games=6, record=path)
    record = read_record(path)
    assert record.game is game
    assert len({played.opening.start for played in record.games()}) == 3
    assert wyb.match("random", "random", game=game, games=6, record=path, resume=True) == result
