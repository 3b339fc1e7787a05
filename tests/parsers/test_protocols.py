"""What other programs send: an engine's manager, the browser, and a Player."""

import asyncio
import io
import json
import re
from ast import literal_eval

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.parsers.strategies import ODD_VALUES, corrupted, edited, mistyped, seeded
from wyb._protocols.engines.engine import Engine
from wyb._protocols.engines.gomocup import GomocupDialect
from wyb._protocols.engines.gtp import GtpDialect
from wyb._protocols.engines.loop import serve
from wyb._protocols.engines.uci import UciDialect
from wyb._protocols.hosting.wyb_host.guests import Players
from wyb._rules.game_loader import load_game
from wyb._web.app import Site
from wyb._web.catalogue import Catalogue

SESSION = "TURN 1,1\nINFO time_left 9000\nTAKEBACK 1,1\nBOARD\n0,0,1\n2,3,2\nDONE\nSTART 6\nBEGIN\n"
UGI = "isready\nposition startpos moves a1 b2\nquery result\ngo p1time 900 p1inc 10 nodes 50\n"
GTP = "boardsize 6\ntime_settings 9 1 1\n1 play b a1\ngenmove white\nundo\nfinal_score\n"
QUERY = {"game": "gomoku", "options": {"size": 7}, "seed": 1, "record": None, "moves": ["a1", "b2"]}


def answered(dialect, sent):
    output, engine = io.StringIO(), Engine("champion,depth=1", load_game("gomoku", size=5), 0)
    serve(engine, [dialect], io.StringIO(sent), output)
    return output.getvalue()


@seeded(10)
@given(mistyped(UGI, ["fen ", " moves ", " infinite", "\nstop\n", "\nuginewgame\n"]))
def test_ugi_answers_in_the_protocol_and_can_always_start_again(session):
    answers = answered(UciDialect, f"{session}\nposition startpos\ngo depth 1\n").splitlines()
    assert all(re.fullmatch(r"readyok|(bestmove|response) \S+|info .+", each) for each in answers)
    assert answers[-1] == "bestmove c3"


@seeded(10)
@given(mistyped(GTP, ["#", " pass", "\nundo\n", "\ntime_left b 1 1\n"]))
def test_gtp_answers_each_command_once_and_can_always_start_again(session):
    said = answered(GtpDialect, f"{session}\nboardsize 5\n9 genmove b\n")
    *answers, last, nothing = said.split("\n\n")
    assert all(re.fullmatch(r"[=?][0-9]* .*", each) for each in answers)
    assert re.fullmatch("=9 [a-e][1-5]", last) and not nothing


@seeded(10)
@given(mistyped(SESSION, ["timeout_turn", "timeout_match", "\nRESTART\n"]))
def test_gomocup_answers_in_the_protocol_and_can_always_start_again(session):
    said = answered(GomocupDialect, f"START 5\n{session}\nDONE\nSTART 5\nBEGIN\n")
    answers = [each for each in said.splitlines() if not each.startswith("MESSAGE ")]
    assert all(re.fullmatch(r"OK|\d+,\d+|(ERROR|UNKNOWN) .+", each) for each in answers)
    assert answers[-2:] == ["OK", "2,2"]


@pytest.fixture(scope="module")
def post():
    """Calls the app directly, with no socket."""
    site = Site(Catalogue(game=load_game("gomoku")), [], max_time=0.001)
    transport = httpx.ASGITransport(site.app(["localhost"]))
    client = httpx.AsyncClient(transport=transport, base_url="http://localhost/api/")
    return lambda route, body: asyncio.run(client.post(route, content=body))


@seeded(40)
@given(route=st.sampled_from(["position", "move", "analysis"]), data=st.data())
def test_a_damaged_request_is_answered_or_refused(post, route, data):
    query = QUERY | ({} if route == "position" else {"agent": "champion"})
    damage = edited(query).map(json.dumps) | corrupted(json.dumps(query).encode())
    answer = post(route, data.draw(damage))
    if answer.status_code == 200:
        assert {"position": "legal", "move": "move", "analysis": "chance"}[route] in answer.json()
    else:
        assert answer.status_code in (400, 404, 422) and answer.text


def as_unpacked(value):
    """To the referee a bool is an int, and any collection will do for a tuple."""
    if isinstance(value, list | tuple | dict | set | bytes):
        return (list if type(value) is list else tuple)(map(as_unpacked, value))
    return int(value) if type(value) is bool else value


class Returning:
    def __init__(self, value):
        self.action = lambda turns: value


@seeded(40)
@given(
    st.recursive(
        st.integers() | st.text(max_size=3) | st.sampled_from(ODD_VALUES),
        lambda parts: st.lists(parts, max_size=3) | st.tuples(parts, parts),
        max_leaves=5,
    )
)
def test_what_a_player_returns_reaches_the_arena_unchanged_or_as_a_fault(value):
    worker = Players()
    worker.made = {"white": Returning(value)}
    reply = json.loads(json.dumps(worker.action("white", 0)))
    if "fault" in reply:
        assert reply["fault"].startswith("returned the malformed action")
    else:
        assert repr(literal_eval(reply["action"])) == repr(as_unpacked(value))
