import io
import random
import re
import sys
import threading

import pytest
from pygomo import BoardPosition, EngineClient, Move

import wyb
from tests.support import ROOT
from wyb._eval.weights import load_weights
from wyb._play.agent import SearchAgent
from wyb._protocols.engines import gomocup
from wyb._protocols.engines.engine import Engine
from wyb._protocols.engines.limits import Go
from wyb._protocols.engines.loop import serve
from wyb._rules.game_loader import load_game

MOVE = r"\d+,\d+"
FOUR = ["3,3,1", "4,3,1", "5,3,1", "6,3,1", "2,3,2"]


@pytest.fixture(scope="module", autouse=True)
def compiled():
    wyb.search(load_game("gomoku").start(), "champion", depth=1)


@pytest.fixture
def talk(cli, monkeypatch):
    """The engine's answers to some lines, without its messages."""
    monkeypatch.setattr("os._exit", sys.exit)

    def run(*lines, agent="champion,depth=2"):
        sent = b"".join(each if isinstance(each, bytes) else f"{each}\n".encode() for each in lines)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sent)))
        finished = cli("gomocup", "--agent", agent)
        assert finished.status == 0, finished.err
        return [line for line in finished.out.splitlines() if not line.startswith("MESSAGE ")]

    return run


def name_of(x, y):
    return f"{chr(ord('a') + x)}{y + 1}"


def test_a_whole_session_with_the_pygomo_client():
    script = "from wyb._cli.commands.gomocup import main; main()"
    with EngineClient(sys.executable, args=["-c", script], working_directory=str(ROOT)) as engine:
        assert engine.about() == f'name="wyb", version="{wyb.__version__}"'
        assert engine.start(20)
        engine.set_time(turn_time_ms=100, match_time_ms=60_000, time_left_ms=60_000)
        engine.set_rule(0)
        rng, position = random.Random(0), load_game("gomoku", size=20).start()
        reply = engine.begin().move
        while not (position := position.play(name_of(reply.col, reply.row))).winner:
            move = rng.choice(position.moves())
            position = position.after(move)
            reply = engine.turn((move % 32, move // 32)).move
        assert position.winner == "black"
        assert engine.takeback(reply)
        assert engine.restart()
        board = BoardPosition()
        for x, y, owner in (map(int, line.split(",")) for line in FOUR):
            board.add_move(Move((x, y)), owner)
        assert engine.board(board).move.to_numeric() == "7,3"


def test_nothing_is_printed_unasked(talk):
    assert talk("INFO folder C:\\My Games", "INFO", "info timeout_turn soon", "", "INFO x 1") == []


def test_end_is_the_last_line_obeyed(talk):
    assert talk("START 5", "END", "ABOUT") == ["OK"]
    assert talk("START 5", "BOARD", "END", "DONE") == ["OK"]


def test_lines_read_as_people_and_windows_send_them(talk):
    sent = b"\xef\xbb\xbf start\t15 \r\n\r\nboard\r\n 0, 0, 2\r\n\r\ndone\r\nrestart\r\nbegin"
    assert re.fullmatch(f"OK {MOVE} OK 7,7", " ".join(talk(sent)))


def test_x_is_the_column_and_either_side_may_be_ours(talk):
    theirs = [line[:-1] + str(3 - int(line[-1])) for line in FOUR]
    assert talk("START 20", "BOARD", *FOUR, "DONE", "BOARD", *theirs, "DONE") == [
        "OK",
        "7,3",
        "7,3",
    ]


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["START 4"], "ERROR .* from 5 to 26"),
        (["START 27"], "ERROR .* from 5 to 26"),
        (["START"], "ERROR expected a board size"),
        (["START " + "9" * 5000], "ERROR expected a board size"),
        (["TURN 2"], "ERROR expected x,y"),
        (["TURN 1,1" + " " * 9000 + "x"], "ERROR expected x,y"),
        (["TURN 5,0"], "ERROR 5,0 is off the board"),
        (["TURN -1,0"], "ERROR -1,0 is off the board"),
        (["TURN 2,2"], "ERROR 2,2 is already taken"),
        (["TAKEBACK 0,0"], "ERROR there is no stone"),
        (["BEGIN"], "ERROR BEGIN needs an empty board"),
        (["BOARD", "0,0,3", "1,1,1", "DONE"], "ERROR the owner of 0,0"),
        (["BOARD", "0,0,1", "0,0,2", "DONE"], "ERROR 0,0 is already taken"),
        (["BOARD", "0,0", "9,9,1", "DONE"], "ERROR expected x,y,owner"),
        (["INFO rule 4", "TURN 0,0", "INFO rule 0"], "ERROR rule 4 is not supported"),
        (["INFO max_memory 1000", "TURN 0,0", "INFO max_memory 0"], "ERROR max_memory"),
        (["RECTSTART 5,6"], "UNKNOWN 'RECTSTART'"),
        ([b"\xff\x00\n"], "UNKNOWN "),
    ],
)
def test_a_bad_line_gets_one_answer_and_changes_nothing(talk, lines, answer):
    *before, refusal, taken_back, move = talk("START 5", "BEGIN", *lines, "TAKEBACK 2,2", "BEGIN")
    assert (before, taken_back, move) == (["OK", "2,2"], "OK", "2,2")
    assert re.match(answer, refusal)


def test_moves_need_a_board(talk):
    answers = talk("BEGIN", "TURN 1,1", "BOARD", "DONE", "RESTART", "TAKEBACK 1,1", "START 5")
    assert answers == ["ERROR there is no board yet; send START and a size first"] * 5 + ["OK"]


def test_a_finished_game_has_no_move_until_one_is_taken_back(talk):
    five = [f"{x},0,2" for x in range(5)]
    answers = talk("START 9", "BOARD", *five, "DONE", "TAKEBACK 0,0", "TAKEBACK 4,0", "TURN 8,8")
    assert re.fullmatch(f"OK ERROR the game is over.* OK OK {MOVE}", " ".join(answers))


def test_weights_for_another_size_are_refused_at_start(talk):
    load_weights("champion", "gomoku").save("mine.xml")
    refusal, accepted = talk("START 20", "START 11", agent="mine.xml")
    assert re.match("ERROR mine.xml.*size", refusal)
    assert [accepted] == talk("START 20", agent="mine.xml,resize=on") == ["OK"]


@pytest.mark.parametrize("agent", ["random", "nobody", "champion,clock=5"])
def test_an_unusable_agent_is_refused_before_any_command(cli, agent):
    assert agent in cli("gomocup", "--agent", agent).refusal


def session(*lines):
    output, engine = io.StringIO(), Engine("champion", load_game("gomoku"), 0)
    serve(engine, [gomocup.GomocupDialect], io.StringIO("\n".join([*lines, "END"])), output)
    return output.getvalue()


def test_the_engine_moves_while_the_compiler_is_still_busy(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(SearchAgent, "prepare", lambda agent: done.wait())
    monkeypatch.setattr(gomocup, "_LONGEST_START", 0)
    try:
        three = ["3,3,2", "4,3,2", "5,3,2"]
        said = session("INFO timeout_turn 50", "START 9", "BOARD", *three, "DONE")
    finally:
        done.set()
    assert "a guess" in said and said.split()[-1] in ("2,3", "6,3")


@pytest.mark.parametrize(
    ("lines", "limits"),
    [
        ("", [Go()]),
        ("INFO timeout_turn 2000|BEGIN|RESTART", [Go(move_time=0.82), Go(move_time=1.67)]),
        ("INFO timeout_match 9000|INFO time_left 5000|BEGIN|RESTART", [Go(clock=5), Go(clock=9)]),
        ("INFO timeout_match 9000|INFO time_left -3000|RESTART", [Go(clock=-3)]),
        ("INFO timeout_match 0|INFO time_left 0", [Go()]),
        ("INFO timeout_match 0|INFO time_left 2147483647", [Go()]),
    ],
)
def test_what_the_managers_times_allow(monkeypatch, lines, limits):
    """The first move leaves time for a start that the manager may not have waited for."""
    told = []
    monkeypatch.setattr(Engine, "choose", lambda *given: told.append({**vars(given[2])}) or 0)
    session("START 9", *lines.split("|"), "BEGIN")
    assert told == [pytest.approx(vars(each)) for each in limits]


@pytest.mark.parametrize(("key", "field"), [("max_depth 2", "depth"), ("max_node 3000", "nodes")])
def test_the_managers_depth_and_nodes_limit_the_search(key, field):
    said = session("START 15", f"INFO {key}", "BOARD", "3,3,1", "4,4,2", "DONE")
    found = re.findall(rf"{field} (\d+)", said)[-1]
    assert int(found) == pytest.approx(int(key.split()[1]), rel=0.1)
