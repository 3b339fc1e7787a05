"""The server, over HTTP."""

import math
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

import wyb
from tests.auto.test_scores import drawn_at_random
from tests.support import ROOT
from wyb._compiler.threads import Stopped
from wyb._eval.weights import load_weights
from wyb._play.action_text import notation
from wyb._rules.game_loader import load_game
from wyb._search.seat import CompiledSeat
from wyb._web.app import MAX_REQUEST_BYTES

FIVE_IN_A_ROW = ["a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2", "e1"]
ENDLESS = "classic,depth=60,name=endless"


def post(url, route, timeout=240, **query):
    return httpx.post(f"{url}api/{route}", json=query, timeout=timeout, trust_env=False)


def test_bad_requests_get_a_reason_and_the_game_goes_on(serve):
    url = serve()
    classic = str(ROOT / "weights" / "wyb" / "classic.xml")
    refused = [
        ("position", {"game": "wyb", "moves": ["3,3", "3,3"]}, 422, "move 2: '3,3' is not legal"),
        ("position", {"game": "wyb", "moves": ["pass"]}, 422, "not legal for white"),
        ("position", {"game": "wyb", "moves": ["3,3"] * 401}, 422, "after 400 plies"),
        ("position", {"game": "gomoku", "moves": [*FIVE_IN_A_ROW, "k9"]}, 422, "game is over"),
        ("position", {"game": "wyb", "moves": [[3, 3]]}, 400, "moves: 0"),
        ("position", {"game": "wyb", "seed": 2**70}, 400, "seed"),
        ("position", {"game": "wyb", "record": 0}, 404, "0 records"),
        ("position", {"moves": []}, 400, "game: Field required"),
        ("position", {"game": str(ROOT / "tests/web/sticks.py")}, 422, "is on offer"),
        ("position", {"game": "gomoku", "options": {"size": 99}}, 422, "from 5 to 26"),
        ("position", {"game": "gomoku", "options": {"size": True}}, 400, "options: size"),
        ("position", {"game": "gomoku", "options": {"name": 1}}, 422, "no option 'name'"),
        ("move", {"game": "wyb", "agent": classic}, 422, "is on offer"),
        ("move", {"game": "wyb", "agent": "classic,depth=60"}, 422, "is on offer"),
        ("move", {"game": "wyb", "agent": "classic", "strength": "60"}, 422, "no strength"),
        ("move", {"game": "wyb", "agent": "classic", "depth": 60}, 400, "depth"),
        ("move", {"game": "gomoku", "agent": "mcts", "moves": FIVE_IN_A_ROW}, 422, "is over"),
        ("analysis", {"game": "wyb", "agent": "random"}, 422, "no weights"),
    ]
    with httpx.Client(base_url=f"{url}api/", trust_env=False) as client:
        for route, query, status, reason in refused:
            answer = client.post(route, json=query)
            assert (answer.status_code, reason in answer.text) == (status, True), answer.text
            assert answer.headers["content-type"].startswith("text/plain")
        for body in (b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000, rb'{"game": "\ud800"}'):
            answer = client.post("position", content=body)
            assert (answer.status_code, answer.text[:17]) == (400, "malformed request")
        oversized = b" " * (MAX_REQUEST_BYTES + 1)
        for body in (oversized, iter([oversized])):  # with a length, and in chunks
            answer = client.post("position", content=body)
            assert (answer.status_code, answer.text) == (413, "Content Too Large")
        assert client.get("position").status_code == 405
        for number in ("0", "-1", "x", "9" * 5000):
            assert client.get(f"records/{number}").status_code == 404
    assert post(url, "position", game="wyb", moves=["3,3", "4,4"]).json()["movers"] == [0, 1]


def test_other_sites_are_refused(serve):
    url = serve()
    with httpx.Client(base_url=url, trust_env=False) as client:
        for host, status in (("localhost:1", 200), ("[::1]", 200), ("elsewhere.test", 400)):
            assert client.get("/", headers={"Host": host}).status_code == status
        origins = {
            url[:-1]: 200,
            "http://elsewhere.test": 403,
            "http://127.0.0.1:1": 403,
            "null": 403,
        }
        for origin, status in origins.items():
            answer = client.post("/api/position", json={"game": "wyb"}, headers={"Origin": origin})
            assert answer.status_code == status
        assert client.get("/static/%2e%2e/app.py").status_code == 404
        assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize("moves", [["3,3", "4,3"], ["3,3", "4,3", "5,3"]])
def test_analysis_evaluates_the_end_of_its_line_for_the_first_side(serve, tmp_path, moves):
    weights = replace(load_weights("classic"), scale=3000.0)
    weights.save(tmp_path / "mine.xml")
    url = serve(f"{tmp_path / 'mine.xml'},name=mine", max_time=60)
    opinion = post(url, "analysis", game="wyb", moves=moves, agent="mine").json()
    position = load_game().start()
    for move in moves:
        position = position.play(tuple(map(int, move.split(","))))
    mover, sign = position.turn, 1 if position.turn == "white" else -1
    for move in opinion["line"]:
        position = position.play(next(a for a in position.legal_actions() if notation(a) == move))
    assert opinion["score"] == pytest.approx(sign * wyb.evaluate(position, weights, mover))
    assert opinion["score"] == pytest.approx(sum(each["share"] for each in opinion["shares"]))
    assert opinion["chance"] == pytest.approx(1 / (1 + math.exp(-2 * opinion["score"] / 3000)))


def test_a_network_plays_and_has_its_share(serve, tmp_path):
    drawn_at_random(load_game(), "classic+auto").save(tmp_path / "net.xml")
    url, query = serve(f"{tmp_path / 'net.xml'},name=net,depth=2"), {"game": "wyb", "agent": "net"}
    assert post(url, "move", **query).json()["move"]
    opinion = post(url, "analysis", **query).json()
    assert opinion["score"] == pytest.approx(sum(each["share"] for each in opinion["shares"]))
    assert "network" in [each["name"] for each in opinion["shares"]]
    parts = post(url, "evaluation", **query, moves=opinion["line"], side=0).json()
    assert parts["total"] == pytest.approx((1 - 2 * parts["view"]) * opinion["score"])
    assert parts["total"] == pytest.approx(sum(each["share"] for each in parts["shares"]))
    assert parts["board"].count('class="share"') == sum(abs(x) >= 0.005 for x in parts["cells"]) > 0


def test_a_forced_win_is_certain_even_without_a_scale(serve):
    query = {"game": "gomoku", "agent": "classic", "moves": [*FIVE_IN_A_ROW[:-1], "k9"]}
    opinion = post(serve(), "analysis", **query).json()
    assert (opinion["chance"], opinion["forced"], opinion["line"][0]) == (0, -1, "e2")


def test_a_search_with_no_end_is_capped_and_still_moves(serve):
    url = serve(ENDLESS, "mcts,nodes=1000000000000,name=patient")
    legal = post(url, "position", game="wyb").json()["legal"]
    for agent in ("endless", "patient"):
        assert post(url, "move", game="wyb", agent=agent).json()["move"] in legal


def test_a_long_search_blocks_nothing_and_stops_when_its_page_leaves(serve, monkeypatch):
    began, stopped, choose = threading.Event(), threading.Event(), CompiledSeat.choose

    def watched(brain, position):
        began.set()
        try:
            return choose(brain, position)
        except Stopped:
            stopped.set()
            raise

    monkeypatch.setattr(CompiledSeat, "choose", watched)
    url = serve(ENDLESS, max_time=600)
    body = '{"game": "wyb", "agent": "endless"}'
    head = f"POST /api/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as waiting:
        waiting.sendall((head + body).encode())
        assert began.wait(240)
        assert post(url, "position", game="wyb").status_code == 200
        assert post(url, "move", game="wyb", agent="classic", strength="beginner").is_success
        assert not stopped.is_set()
    assert stopped.wait(60)


def test_a_weights_file_brings_its_game_and_size(serve, tmp_path):
    load_weights("classic", load_game("gomoku", size=15)).save(tmp_path / "big.xml")
    url = serve(f"{tmp_path / 'big.xml'},depth=1,name=big")
    games = httpx.get(f"{url}api/catalogue", trust_env=False).json()["games"]
    assert [game["name"] for game in games] == ["gomoku", "wyb", "wumpus", "fencemaster"]
    assert games[0]["options"]["size"]["value"] == 15
    assert games[0]["agents"][0] == {"name": "big", "limit": "depth 1", "judges": True}
    assert post(url, "move", game="gomoku", agent="big").json() == {"move": "h8"}
    assert post(url, "move", game="gomoku", agent="big", options={"size": 5}).json()["move"] == "c3"


def test_the_command_prints_its_address_and_ctrl_c_ends_a_search():
    command = [sys.executable, "-m", "wyb", "serve", ENDLESS, "--port", "0", "--max-time", "600"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as server, ThreadPoolExecutor() as pool:
        try:
            url = server.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            assert post(url, "move", game="wyb", agent="classic", strength="beginner").is_success
            endless = pool.submit(post, url, "move", game="wyb", agent="endless")
            with pytest.raises(TimeoutError):
                endless.result(1)
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 130
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["missing.xml"], "missing.xml: cannot read"),
        (["classic,clock=60"], "keeps no clock"),
        (["classic,name=twin", "material,name=twin"], "two agents are called twin"),
        (["--record", "missing.jsonl"], "missing.jsonl: cannot read"),
        (["--port", "70000"], "port must be"),
        (["--max-time", "nan"], "max-time must be"),
    ],
)
def test_mistakes_are_refused_before_serving(cli, arguments, reason):
    assert reason in cli("serve", *arguments).refusal


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in cli("serve", "--port", port).refusal


def test_a_missing_extra_is_explained(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "needs uvicorn; install wyb with its web extra" in cli("serve").refusal
