"""`gomocup:COMMAND` as an agent, and the files that Gomocup's programs write."""

import shlex
import sys
from pathlib import Path

import psutil
import pytest

import learning
import wyb
from wyb._arena.records import read_record
from wyb._protocols.engines import gomocup, outside

# It keeps its own board, takes the first empty cell, and misbehaves as its argument says.
ENGINE = """
import os, sys
fault, taken, heard = sys.argv[1], set(), open(f"heard-{os.getpid()}.txt", "w", buffering=1)
def move():
    cell = min({(x, y) for x in range(size) for y in range(size)} - taken)
    taken.add(cell)
    usual = "MESSAGE 1,1\\r\\n%d,%d" % cell
    answers = {"illegal": "40,0", "negative": "-1,-1", "error": "ERROR \\x1b[2J", "silent": ""}
    answers["chatty"] = f"ERROR a warning\\n{'x' * 10**6}\\nUNKNOWN\\n %+d , %02d" % cell
    answers["suggests"] = "SUGGEST %d,%d" % cell
    if fault == "dies":
        sys.exit()
    print(answers.get(fault, usual), flush=True)
for line in map(bytes.decode, sys.stdin.buffer):
    heard.write(line)
    command, _, rest = line.rstrip("\\n").partition(" ")
    if command == "START":
        size = int(rest)
        answers = {"size": "ERROR size", "chatty": "ERROR no settings\\nOK"}
        print(answers.get(fault, "OK"), flush=True)
    elif command == "PLAY":
        print(rest, flush=True)
    elif command == "TURN" or command[0].isdigit():
        taken.add(tuple(map(int, (rest or command).split(",")[:2])))
    if command in ("TURN", "DONE", "BEGIN"):
        move()
"""
SMALL = {"game": "gomoku", "size": 7, "games": 2}


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my engine.py").write_text(ENGINE)
    yield lambda fault: f"gomocup:{shlex.join([sys.executable, '-S', 'my engine.py', fault])}"
    assert not [each for each in psutil.Process().children() if "my engine.py" in each.cmdline()]


def endings(path):
    return [each.forfeit.reason if each.forfeit else "" for each in read_record(path).games()]


@pytest.mark.parametrize("manner", ["plain", "suggests", "chatty"])
def test_an_engine_plays_whole_games_from_openings(engine, manner):
    result = wyb.match(f"{engine(manner)},nodes=500", "classic", depth=2, record="r.jsonl", **SMALL)
    assert (result.losses, endings("r.jsonl")) == (2, ["", ""])
    heard = max((each.read_text() for each in Path().glob("heard-*")), key=len).splitlines()
    assert {"START 7", "INFO max_node 500", "INFO rule 0", "BOARD"} <= set(heard)
    assert heard.count("BOARD") == 1


def test_our_own_engine_plays_as_its_weights_do(tmp_path):
    command = shlex.join([sys.executable, "-m", "wyb", "gomocup", "--agent", "classic"])
    result = wyb.match(f"gomocup:{command}", "random", depth=2, record=tmp_path / "r", **SMALL)
    assert (result.wins, endings(tmp_path / "r")) == (2, ["", ""])


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("illegal", "played the illegal move 40,0"),
        ("negative", "played the illegal move -1,-1"),
        ("error", r"said 'ERROR \x1b[2J', and then gave no answer within 0.3 s"),
        ("silent", "gave no answer within 0.3 s"),
        ("dies", "ended its process with exit status 0"),
    ],
)
def test_a_fault_forfeits_the_game(engine, monkeypatch, fault, reason):
    monkeypatch.setattr(outside, "TOLERANCE", 0.2 if "no answer" in reason else 30)
    wyb.match(f"{engine(fault)},move-time=0.1", "random", record="r.jsonl", **SMALL)
    assert endings("r.jsonl") == [reason] * 2


def test_a_program_with_no_arguments_runs_in_its_own_folder(engine):
    program = Path("engines/pbrain-mine")
    program.parent.mkdir()
    program.write_text(
        f"#!{sys.executable}\n" + ENGINE.replace("sys.argv[1]", "open('how').read()")
    )
    program.chmod(0o755)
    program.with_name("how").write_text("plain")
    assert wyb.match(f"gomocup:{program}", "random", **SMALL).forfeits == []


def test_an_engine_that_cannot_play_is_refused_before_any_game(engine, monkeypatch):
    monkeypatch.setattr(gomocup, "TOLERANCE", 0.1)
    for spec, game, message in [
        (engine("size"), "gomoku", "said 'ERROR size'"),
        (engine("plain"), "wyb", "plays only Gomoku"),
        ("gomocup:./absent", "gomoku", "a program that can be run"),
        ("gomocup:'unclosed", "gomoku", "no closing quotation"),
    ]:
        with pytest.raises(wyb.SettingError, match=message):
            wyb.match(spec, "random", game=game, games=2)


@pytest.mark.parametrize("line", ["h12i11M7", "-3,1, -2,0, 2,-4", "-3,1 -2,0 +2,-4 "])
def test_an_opening_may_be_offsets_or_run_together(tmp_path, line):
    game = wyb.load_game("gomoku", size=20)
    (tmp_path / "openings.txt").write_text(f"{line} # a note\n")
    options = {"openings": tmp_path / "openings.txt", "record": tmp_path / "r"}
    wyb.match("random", "random", game=game, **options)
    opening = next(read_record(tmp_path / "r").games()).opening.position
    assert wyb.Position(opening) == game.parse(line) == game.parse("h12 i11 m7")


def psq(size, moves):
    lines = [f"{move % 32 + 1},{move // 32 + 1},{place}" for place, move in enumerate(moves)]
    return "\r\n".join([f"Piskvorky {size}x{size}, 4:4, 0", *lines, "Kořeny.exe", "b", "-1", ""])


def test_psq_files_fit_as_the_same_games_in_a_record_would(tmp_path):
    from learning._gradient.positions import read_positions

    wyb.match("random", "random", record=tmp_path / "r", **SMALL | {"games": 40})
    record, paths = read_record(tmp_path / "r"), []
    for number, played in enumerate(record.games()):
        moves = played.opening.moves + played.moves
        paths.append(tmp_path / f"{number}.PSQ")
        paths[-1].write_bytes(psq(7, moves).encode("cp1250"))
        assert wyb.load_game("gomoku").read(paths[-1])._inner.outcome == played.outcome
    (tmp_path / "timeout.psq").write_text(psq(7, [0, 1]))

    def seen(files):
        halves = read_positions(files, record.game, 0.3, 0)
        rows = (zip(map(bytes, half.states), half.results, strict=True) for half in halves)
        return sum(half.games for half in halves), {each for half in rows for each in half}

    (games, own), (_, recorded) = seen([*paths, tmp_path / "timeout.psq"]), seen([tmp_path / "r"])
    assert games == 40
    assert recorded <= own
    assert learning.fit(*paths, validation=0.3, games=40, test_games=0).game.options["size"] == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Piskvorky 15x20, 1:1, 0", "must be square"),
        ("Piskvorky 15x15, 1:1, 0\n16,1,0", "line 2: 16,1 is off a board of size 15"),
        ("Piskvorky 15x15, 1:1, 0\n1,1,0\n2;2\n3,3,0", "line 3: '2;2' is not a move"),
        ("0,0, 9,0", "9,0 is off a board of size 11"),
    ],
)
def test_a_damaged_list_of_moves_is_refused(text, message):
    with pytest.raises(wyb.WybError, match=message):
        wyb.load_game("gomoku").parse(text)
