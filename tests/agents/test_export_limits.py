"""An export keeps to its limits, and `match` plays it and says what they are."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest

import wyb
from wyb._export.checking import imported

# Each action is longer and deeper than the 2018 game's.
LONG = """
from wyb.kernel import ONGOING, feature
MAX_PLIES, MAX_MOVES = {plies}, {moves}
def start(): return [0, 0]
def side_to_move(state): return state[1] % 2
def outcome(state): return ONGOING if state[1] < MAX_PLIES else state[0] % 2
def generate_moves(state, moves):
    for move in range(MAX_MOVES):
        moves[move] = move
    return MAX_MOVES
def play(state, move):
    state[0], state[1] = move, state[1] + 1
def action_of(state, move): return ("hop",) * 9 + ((((move,),),),)
@feature
def last(state, side): return state[0]
"""
GAME = "--game", "long.py"

pytestmark = pytest.mark.usefixtures("rough_timing")


@pytest.fixture
def export(cli):
    def run(*options, plies=10, moves=4, rules=""):
        Path("long.py").write_text(LONG.format(plies=plies, moves=moves) + rules)
        wyb.Weights.create({"last": 1}, game="long.py").save("w.xml")
        return cli("export", "w.xml", *GAME, "--out", "mine", *options)

    return run


@pytest.mark.parametrize(
    ("exported", "given", "limit"),
    [
        ("--depth 2", "", "depth 2"),
        ("--nodes 50 --clock 5", "", "50 nodes a move within 5 s a game"),
        ("--clock 0.3", "--clock 100", "0.3 s a game"),
        ("--clock 900", "--clock 0.3", "0.3 s a game"),
        ("--clock 900", "", "900 s a game"),
    ],
)
def test_a_match_plays_it_at_its_true_limit(cli, export, exported, given, limit):
    assert export(*exported.split(), plies=6 if "900" in limit else 40).status == 0
    found = cli("match", "mine", "random", *GAME, *given.split(), "--games", 2, "--json").json
    assert (found["limit"], found["forfeits"]) == (limit, [])


def test_half_a_protocol_is_enough_for_a_match(cli, export):
    assert export("--depth", 1, rules="PLAYER_PROTOCOL = {'clock': 5}").status == 0
    assert cli("match", "mine", "random", *GAME, "--games", 2, "--json").json["forfeits"] == []


def test_a_word_of_64_bits_may_stand_beside_a_negative_one(export):
    rules = "def start(): return [0, 0, 2**63 + 5, -1]\n"
    rules += "@feature\ndef low(state, side): return state[2] % 8"
    assert export("--depth", 1, rules=rules).status == 0


def test_a_clock_that_the_longest_game_could_use_up_is_refused(export):
    assert "game of 4,000 plies" in export("--clock", 0.2, plies=4000).refusal
    assert not Path("mine").exists()


def test_on_a_slower_machine_it_still_keeps_time_for_every_ply(export, monkeypatch):
    """On made-up times, in which keeping track takes a third of the clock."""
    assert export("--clock", 10, plies=1000).status == 0
    with imported(Path("mine")) as package:
        ticks, thought = itertools.count(), [0.0]
        monkeypatch.setattr(package.game, "process_time", lambda: next(ticks) / 300 + thought[0])
        player = package.Player("white")

    def search(state, clock):
        thought[0] += clock.spendable / 10
        return 0

    player._session._search = search
    for ply in range(0, 1000, 2):
        player.update(player.action(ply))
    assert player._session.clock.left > 0 and thought[0] > 2


def test_an_only_move_is_played_with_no_search(export):
    assert export(moves=1).status == 0
    with imported(Path("mine")) as package:
        player = package.Player("white")
    player._session._search = None
    assert player.action(0)[-1] == (((0,),),)


def test_a_killed_exports_draft_is_not_handed_in(export):
    assert export().status == 0
    killed = (
        "import os, sys, wyb._cli, wyb._export.export as exporting\n"
        "exporting.check_entrant = lambda *_: os._exit(9)\n"
        "wyb._cli.main(sys.argv[1:])"
    )
    subprocess.run([sys.executable, "-c", killed, "export", "w.xml", *GAME, "--out", "mine"])
    assert list(Path("mine").glob(".*/*/*.py"))
    assert export().status == 0 and not list(Path("mine").glob(".*"))
