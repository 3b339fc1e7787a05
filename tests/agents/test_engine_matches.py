"""`ugi:`, `uci:` and `gtp:` engines as agents: stand-ins that misbehave, and other people's."""

import io
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import psutil
import pytest

import learning
import wyb
from tests.agents.engine_games import BEFORE_A_PASS, CHESS, OTHELLO, STONES
from wyb._arena.records import read_record
from wyb._protocols.engines import outside
from wyb._rules.game_loader import load_game
from wyb._web.catalogue import Catalogue
from wyb._web.line import Line
from wyb._web.opinions import choose_move
from wyb._web.visitors import Visitors

# It speaks all three protocols, always takes one stone, and runs its argument before it moves.
ENGINE = """
import os, subprocess, sys, time
for line in sys.stdin:
    command, move = line.split()[0], "take_stones,1"
    if command in ("go", "genmove"):
        exec(sys.argv[1])
    if command in ("uci", "ugi"):
        print("option name Skill Level type spin default 5 min 0 max 20")
        print("option name Style type combo default Wild var Wild var Very Calm")
    answers = {"uci": "uciok", "ugi": "ugiok", "isready": "readyok", "genmove": f"= {move}\\n"}
    answers["go"] = f"info depth 1\\nbestmove {move} ponder x"
    if command == "quit":
        break
    if command not in ("position", "setoption", "ucinewgame", "uginewgame"):
        print(answers.get(command, "=\\n"), flush=True)
"""
PROTOCOLS = ("ugi", "uci", "gtp")


@pytest.fixture
def engine(cli):
    Path("engine.py").write_text(ENGINE)
    yield (
        lambda protocol, act="": (
            f"{protocol}:{shlex.join([sys.executable, '-S', 'engine.py', act])}"
        )
    )
    assert not [each for each in psutil.Process().children(True) if "engine.py" in each.cmdline()]


def pair(first, second="random", **settings):
    return wyb.match(first, second, **{"game": STONES, "games": 2, "workers": 1, **settings})


def sent(log="log.txt"):
    return [line[2:] for line in Path(log).read_text().splitlines() if line.startswith("> ")]


def installed(name):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/games")
    if not (program or os.environ.get("WYB_REQUIRE_ENGINES")):
        pytest.skip(f"{name} is not installed")
    return program


@pytest.mark.parametrize(
    ("protocol", "limit", "wanted"),
    [
        ("ugi", "clock=9+0.5", "go p1time 9000 p2time 9000 p1inc 500 p2inc 500"),
        ("uci", "clock=9+0.5", "go wtime 9000 btime 9000 winc 500 binc 500"),
        ("uci", "nodes=77", "go nodes 77"),
        ("ugi", "move-time=0.029", "go movetime 29"),
        ("uci", "option.style=very calm", "setoption name Style value Very Calm"),
        ("gtp", "option.komi=7.5", "komi 7.5"),
        ("gtp", "move-time=0.5", "time_settings 0 1 1"),
        ("gtp", "clock=9+100", "time_left b 108 0"),
    ],
)
def test_what_an_engine_is_told(engine, protocol, limit, wanted):
    Path("openings").write_text("take stones 1, take stones 1")
    assert not pair(f"{engine(protocol)},{limit},log=log.txt", openings="openings").forfeits
    opening = {"gtp": "play w take_stones,1"}.get(
        protocol, "position startpos moves" + " take_stones,1" * 2
    )
    assert {wanted, opening} <= set(sent())


def test_an_opening_may_be_a_board(engine):
    Path("openings").write_text(
        json.dumps({"board": "9 stones\nsouth", "actions": "take stones 2"})
    )
    assert not pair(engine("ugi") + ",log=log.txt", openings="openings").forfeits
    assert "position fen 9 stones/south moves take_stones,2" in sent()
    with pytest.raises(wyb.SettingError, match="GTP cannot set up a board"):
        pair(engine("gtp"), openings="openings")


FAULTS = {
    "move = 'take_stones'": "played the illegal move 'take_stones'",
    "move = 'resign' if command == 'genmove' else '(none)'": "resigned",
    "print('error: no', flush=True); time.sleep(99)": "said 'error: no', and then gave no answer",
    "while True: print('info')": "flooded its output, with 100,000 lines",
    "while True: sys.stdout.write('x' * 9999)": "flooded its output, with 10,000,000 bytes",
    "os.kill(os.getpid(), 4)": "died of signal 4",
    "1 / 0": "ended its process with exit status 1",
}


@pytest.mark.parametrize(("number", "act"), list(enumerate(FAULTS)))
def test_a_fault_forfeits_with_its_reason_and_leaves_no_process(engine, monkeypatch, number, act):
    monkeypatch.setattr(outside, "TOLERANCE", 0.2 if "sleep" in act else 60)
    monkeypatch.setattr(outside, "_SECONDS_TO_END", 0.01)
    child = "subprocess.Popen(['sleep', '999'], start_new_session=True).pid"
    spec = engine(PROTOCOLS[number % 3], f"open('pid', 'w').write(str({child}))\n{act}")
    Path("engine.py").write_text(ENGINE.replace("sys.argv[1]", repr(shlex.split(spec)[-1])))
    result = pair(engine(PROTOCOLS[number % 3]) + ",wall=0.1")
    assert [each.reason[: len(FAULTS[act])] for each in result.forfeits] == [FAULTS[act]] * 2
    assert ("ZeroDivisionError" in result.forfeits[0].traceback) == (act == "1 / 0")
    assert not psutil.pid_exists(int(Path("pid").read_text()))


def test_thinking_runs_down_the_clock(engine):
    Path("openings").write_text("take stones 1")
    result = pair(engine("uci", "time.sleep(0.1)") + ",clock=0.11+0.01", openings="openings")
    assert {each.reason for each in result.forfeits} == {"ran out of time (0.11+0.01 s a game)"}


@pytest.mark.parametrize(
    ("protocol", "setting", "message"),
    [
        ("uci", "option.Skill Levle=3", "did you mean 'Skill Level'"),
        ("uci", "option.Skill Level=21", "must be a whole number from 0 to 20"),
        ("ugi", "option.Style=Calm", "choose from Wild, Very Calm"),
        ("ugi", "memory=9", "no use for memory"),
        ("gtp", "depth=3", "GTP cannot send one"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(engine, protocol, setting, message):
    with pytest.raises(wyb.SettingError, match=message):
        pair(f"{engine(protocol)},{setting}")


def test_a_program_that_cannot_start_is_no_forfeit(cli):
    Path("broken").write_text("#!/no/such/interpreter\n")
    Path("broken").chmod(0o755)
    assert "cannot start" in cli("match", "uci:./broken", "random").refusal


def test_a_sequential_test_is_recorded_and_resumed(engine):
    spec, settings = engine("ugi") + ",option.Skill Level=3", {"sprt": (0, 5), "record": "r"}
    pair(spec, **settings)
    resumed = pair(spec, **settings, games=4, resume=True)
    assert resumed.to_dict() == pair(spec, sprt=(0, 5), games=4).to_dict()
    assert len(list(read_record("r", STONES).games())) == 4
    Path("engine.py").write_text(f"{ENGINE}\n")
    with pytest.raises(wyb.SettingError, match="agent 1's program"):
        pair(spec, **settings, games=6, resume=True)


@pytest.mark.parametrize("protocol", ["uci", "gtp"])
def test_a_move_can_be_taken_back_in_the_terminal(cli, engine, monkeypatch, protocol):
    monkeypatch.setattr(sys, "stdin", io.StringIO("take stones 3\nundo\ntake stones 2\nquit\n"))
    assert cli("play", "human", engine(protocol) + ",log=log.txt", "--game", STONES).status == 0
    last = {
        "uci": "position startpos moves take_stones,2",
        "gtp": "clear_board|play b take_stones,2",
    }
    assert "|".join(sent()).count(last[protocol]) == 1


def test_an_engine_plays_on_the_page(engine):
    game, visitors = load_game(STONES), Visitors()
    offer = Catalogue([engine("ugi") + ",name=it,log=log.txt"], game).offer(game.name)
    line = Line.replay(game.start(), ["take stones,3"])
    assert choose_move(offer.agent("it", game), line, 0, 1, visitors) == {"move": "take stones,1"}
    visitors.close()
    assert sent()[-3:] == ["position startpos moves take_stones,3", "isready", "go movetime 1000"]


def test_an_engine_on_the_page_is_told_of_another_start_with_the_same_moves(engine):
    game, visitors = load_game(STONES), Visitors()
    agent = Catalogue([engine("ugi") + ",name=it,log=log.txt"], game).offer(game.name).agents["it"]
    visitors.choose(agent, Line.replay(game.start(), []), 0)
    visitors.choose(agent, Line.replay(game.parse("9 stones\nnorth"), ["take stones,1"] * 2), 0)
    visitors.close()
    assert sent()[-3] == "position fen 9 stones/north moves take_stones,1 take_stones,1"


def test_a_learner_plays_an_engine_that_resigns_and_is_rated_against_one(engine):
    resigning = engine("gtp", "move = 'resign' if os.getpid() % 2 else move")
    options = {"games": 2, "test_games": 2, "workers": 1, "run_dir": "run", "features": "auto"}
    learning.train(
        game=STONES, model="linear", opponent=resigning, against=engine("uci"), **options
    )
    assert json.loads(Path("run/run.json").read_text())["results"][-1]["second"] == engine("uci")


@pytest.mark.parametrize("protocol", ["ugi", "gtp"])
def test_our_own_engine_plays_perfectly_from_dealt_openings(cli, protocol):
    wyb.Weights.create(game=STONES).save("blank.xml")
    command = [sys.executable, "-m", "wyb", "engine", "blank.xml", "--game", str(STONES)]
    result = pair(f"{protocol}:{shlex.join(command)}", "blank.xml,depth=12", clock="9+1")
    assert (result.wins, result.losses, result.forfeits) == (1, 1, [])


def test_fairy_stockfish_plays_breakthrough_and_chess(cli):
    spec = f"uci:{installed('fairy-stockfish')},nodes=2000,log=log.txt"
    assert pair(spec, game=CHESS.with_name("breakthrough.py")).wins == 2
    assert "setoption name UCI_Variant value breakthrough" in sent()
    Path("openings").write_text("e2e4 c7c5\nr3k2r/1P4P1/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1")
    result = pair(spec, game=CHESS, openings="openings", games=4)
    assert (result.forfeits, result.wins >= 3) == ([], True)
    with pytest.raises(wyb.SettingError, match="speaks another protocol"):
        pair(spec.replace("uci:", "ugi:"))


def test_grhino_plays_othello_with_passes(cli):
    Path("openings").write_text(f"{BEFORE_A_PASS}\nf5")
    spec = f"gtp:{installed('gtp-rhino')} --mid 2 --end 4 --win 4,log=log.txt"
    result = pair(spec, game=OTHELLO, openings="openings", games=4)
    assert (result.forfeits, result.endings["board"]) == ([], 4)
    assert "play b pass" in sent() and "< = pass" in Path("log.txt").read_text().lower()
