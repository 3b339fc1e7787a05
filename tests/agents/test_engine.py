"""`wyb engine`, as UGI, UCI and GTP managers use it."""

import io
import re
import sys

import chess
import chess.engine
import pytest

import wyb
from tests.agents.engine_games import BEFORE_A_PASS, CHESS, OTHELLO, STONES
from tests.support import ROOT
from wyb._protocols.engines.engine import Engine
from wyb._protocols.engines.limits import Go


@pytest.fixture
def talk(cli, monkeypatch):
    monkeypatch.setattr("os._exit", sys.exit)

    def run(script, agent="blank.xml,resize=on", game=STONES):
        wyb.Weights.create(game=STONES).save("blank.xml")
        monkeypatch.setattr(sys, "stdin", io.StringIO(script.replace("|", "\n")))
        finished = cli("engine", agent, "--game", game)
        assert finished.status == 0, finished.err
        return "|".join(filter(None, map(str.strip, finished.out.splitlines())))

    return run


@pytest.fixture
def told(monkeypatch):
    """The limits of each search, in place of the search."""
    found = []

    def choose(engine, position, go, report):
        found.append(go)
        return position.moves()[0]

    monkeypatch.setattr(Engine, "choose", choose)
    return found


def test_the_first_command_tells_the_protocol(talk):
    assert re.fullmatch(r"id name wyb .*\|id author .*\|ugiok\|readyok", talk("ugi|isready"))
    assert talk("uci|name").endswith("|uciok|info string error: unknown command")
    assert talk("xboard|7 name # ours|uci") == "? unknown command|=7 wyb|? unknown command"
    assert "plays only Gomoku" in talk("START 9")
    assert talk("START 9|BEGIN", "classic,depth=1", "gomoku").endswith("|4,4")


def test_a_search_is_reported_and_a_forced_result_counts_in_moves(talk):
    said = talk("position startpos|go depth 9|position fen 8 stones/south|go nodes 9999")
    scores = re.findall(r"score (mate \S+) nodes \d+ time \d+ nps \d+ pv [^|]*\|bestmove", said)
    assert scores == ["mate 4", "mate -2"]
    assert "|bestmove take_stones,2|" in said


@pytest.mark.parametrize(
    ("position", "answers"),
    [
        ("startpos", "true false none"),
        ("startpos moves take_stones,3 TAKE_STONES,1 take_stones,1", "false false none"),
        ("fen 3 stones/north moves take_stones,3", "false true p1win"),
        ("fen 2 stones/south moves take_stones,2", "true true p2win"),
        ("startpos moves" + " take_stones,1" * 12, "true true draw"),
    ],
)
def test_queries(talk, position, answers):
    earlier = "position startpos moves take_stones,3 take_stones,2"
    said = talk(f"{earlier}|position {position}|query p1turn|query gameover|query result")
    assert said == "|".join(f"response {word}" for word in answers.split())


@pytest.mark.parametrize("position", ["startpos moves take_stones,4", "fen nonsense", "start", ""])
def test_no_move_is_given_for_a_position_that_was_not_understood(talk, position):
    said = talk(f"position startpos|position {position}|go depth 1")
    assert re.fullmatch(r"info string error: [^|]+\|bestmove \(none\)", said)


@pytest.mark.parametrize("agent", ["blank.xml", "mcts", "random"])
def test_an_infinite_search_answers_isready_and_moves_only_when_stopped(talk, agent):
    said = re.sub(r"info [^|]*\|", "", talk("isready|go infinite|isready|stop|quit", agent))
    assert re.fullmatch(r"readyok\|readyok\|bestmove take_stones,\d", said)


def test_stop_ends_a_long_search(talk):
    said = talk("isready|go movetime 9999999|stop|go depth 60|quit", "classic", "wyb")
    assert len(re.findall(r"bestmove \d,\d", said)) == 2


def test_the_managers_limits_and_the_agents_own_all_hold(talk):
    said = talk("go depth 9|go depth 2 nodes 9999|go nodes 70", "classic,depth=3", "wyb")
    found = re.findall(r"depth (\d+) [^|]* nodes (\d+) [^|]*\|bestmove", said)
    assert [found[0][0], found[1][0], found[2][1]] == ["3", "2", "70"]


def test_each_side_reads_its_own_clock(talk, told):
    ugi, uci = "go p1time 1000 p2time 2000 p1inc 30 p2inc 40", "go wtime 1000 btime 2000 binc 40"
    talk(f"{ugi}|{uci} movestogo 5|position startpos moves take_stones,1|{ugi}|{uci}")
    second = Go(clock=2, increment=0.04)
    assert told == [Go(clock=1, increment=0.03), Go(clock=1, moves_to_go=5), second, second]
    talk(uci, "random", OTHELLO)  # where Black starts
    assert told[-1] == second


def test_a_gtp_game(talk):
    script = (
        "boardsize 5|komi 0|play w take_stones,1|play B take_stones,2|final_score|genmove white"
    )
    assert talk(
        f"{script}|final_score|genmove b|play w pass|undo|undo|undo|boardsize 0|quit|name"
    ) == (
        "=|=|? illegal move|=|? cannot score|= take_stones,3|= W+|= pass|=|=|=|? cannot undo|"
        "? unacceptable size|="
    )


@pytest.mark.parametrize("forced", ["", "play b pass|", "genmove b|"])
def test_a_gtp_manager_may_leave_out_a_forced_pass(talk, forced):
    plays = [
        f"play {'bw'[ply % 2]} {move.upper()}" for ply, move in enumerate(BEFORE_A_PASS.split())
    ]
    said = talk("|".join([*plays, f"{forced}genmove w"]), "random", OTHELLO)
    assert re.fullmatch(r"(=( pass)?\|)+= [a-h][1-8]", said)


@pytest.mark.parametrize(
    ("times", "limits"),
    [
        ("time_settings 60 0 0", Go(clock=60)),
        ("time_settings 0 1 0", Go()),
        ("time_settings 0 10 5", Go(move_time=1.8)),
        ("time_settings 60 10 5", Go(clock=60, increment=2)),
        ("time_settings 60 10 5|time_left b 3 3|time_left w 50 0", Go(move_time=0.9)),
        ("time_settings 60 0 0|time_left b 5 0|clear_board", Go(clock=60)),
    ],
)
def test_gtp_clocks(talk, told, times, limits):
    talk(f"{times}|genmove b")
    assert told == [limits]


def test_python_chess_drives_it(tmp_path):
    wyb.Weights.create(game=CHESS).save(blank := tmp_path / "blank.xml")
    command = [sys.executable, "-m", "wyb", "engine", str(blank), "--game", str(CHESS)]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=300, cwd=ROOT) as engine:
        engine.ping()
        board = chess.Board()
        for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 2:  # a repetition that nobody claims
            board.push_uci(move)
        clock = chess.engine.Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01)
        for limit in [clock, chess.engine.Limit(nodes=200), chess.engine.Limit(time=0.001)] * 8:
            if not board.is_game_over():
                board.push(engine.play(board, limit).move)  # the client refuses an illegal one

        mate_in_two = chess.Board("7k/8/5K2/8/8/8/8/R7 w - - 0 1")
        found = engine.analyse(mate_in_two, chess.engine.Limit(depth=5))
        assert found["score"].white() == chess.engine.Mate(2)
        for move in found["pv"]:
            mate_in_two.push(move)
        assert mate_in_two.is_checkmate()

        with engine.analysis(chess.Board()) as endless:
            assert next(iter(endless))["pv"][0] in chess.Board().legal_moves
            endless.stop()
            assert endless.wait().move in chess.Board().legal_moves
