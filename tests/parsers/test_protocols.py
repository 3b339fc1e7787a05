"""What other programs send: a Gomocup manager, the browser, and a Player."""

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
from wyb._protocols.gomocup.engine import GomocupEngine, read_lines
from wyb._protocols.hosting.wyb_host.guests import Players
from wyb._rules.game_loader import load_game
from wyb._web.app import Site
from wyb._web.catalogue import Catalogue

SESSION = "TURN 1,1\nINFO time_left 9000\nTAKEBACK 1,1\nBOARD\n0,0,1\n2,3,2\nDONE\nSTART 6\nBEGIN\n"
QUERY = {"game": "gomoku", "options": {"size": 7}, "seed": 1, "record": None, "moves": ["a1", "b2"]}


@seeded(10)
@given(mistyped(SESSION, ["timeout_turn", "timeout_match", "\nRESTART\n"]))
def test_gomocup_answers_in_the_protocol_and_can_always_start_again(session):
    output, sent = io.StringIO(), f"START 5\n{session}\nDONE\nSTART 5\nBEGIN\n"
    GomocupEngine("champion,depth=1", 0, output).run(read_lines(io.StringIO(sent)))
    answers = [each for each in output.getvalue().splitlines() if not each.startswith("MESSAGE ")]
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
