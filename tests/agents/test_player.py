import importlib
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._protocols.session import Session
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._search.budget import time_limit

GAME = load_game()
RULES = GAME.spec


@pytest.fixture
def player_class(monkeypatch):
    def load(spec):
        monkeypatch.setenv("WYB_AGENT", spec)
        monkeypatch.delitem(sys.modules, "wyb.player", raising=False)
        return importlib.import_module("wyb.player").Player

    return load


def plain_ints(action):
    return type(action) is int or (type(action) is tuple and all(map(plain_ints, action)))


@pytest.mark.parametrize(
    "spec", ["classic,clock=0.3", "defence,depth=2,clock=5", "mcts,nodes=20", "random"]
)
@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_whole_game_against_an_opponent_who_sends_lists(player_class, spec, colour):
    player, position, rng = player_class(spec)(colour), GAME.start(), random.Random(1)
    for ply in range(300):
        if position.winner:
            break
        if position.turn == colour:
            action = player.action(ply if ply < 24 else ply - 24)
            assert action is None or plain_ints(action)
        else:
            action = rng.choice(position.legal_actions())
            player.update(json.loads(json.dumps(action)))
        position = position.play(action)
    assert tuple(player.state) == position.state
    if position.winner:
        player.update(((3, 3), (3, 4)))
        player.update(None)


def test_it_plays_itself_in_one_thread_within_its_clock():
    command = [sys.executable, Path(__file__).with_name("referee.py"), *["wyb.player"] * 2, "400"]
    environment = os.environ | {"AGENTS": str(ROOT), "WYB_AGENT": "classic,clock=0.5"}
    report = json.loads(subprocess.check_output(command, cwd="/", env=environment))
    assert max(report["seconds"]) < 0.5
    assert report["threads"] == 1
    assert "torch" not in report["modules"]


def test_it_takes_the_referees_word_for_a_forfeit(player_class):
    player = player_class("classic,depth=1")("black")
    player.state = list(GAME.parse("XO-O---X\n" + "--------\n" * 6 + "X@-@---X").state)
    player.update(None)
    assert player.action(1)[0] in [(1, 7), (3, 7)]


def test_the_book_is_on_by_default(player_class):
    assert player_class("classic")._entry.book
    assert not player_class("classic,book=off")._entry.book


def test_mistakes_are_named(player_class):
    with pytest.raises(wyb.SettingError, match=r"WYB_AGENT: .*did you mean 'classic'"):
        player_class("clasic")
    with pytest.raises(wyb.WybError, match="'white' or 'black'"):
        player_class("classic")("red")
    with pytest.raises(wyb.WybError, match="not legal"):
        player_class("classic")("black").update((0, 0))


@pytest.mark.parametrize("first", [0, 1])
def test_a_player_that_always_runs_to_its_limit_keeps_some_clock(first):
    left = 1.0
    for ply in range(first, 216, 2):
        left -= time_limit(left, RULES.clock_share([0, 0, ply, 0]))
        assert left > 0


def last_boards(count, sign):
    """Unfinished positions whose exact result for the mover has this sign."""
    rng, squares = random.Random(sign), [19, 20, 26, 27, 28, 29, 34, 35, 36, 37, 43, 44]
    while count:
        chosen = [1 << at for at in rng.sample(squares, rng.randint(4, 7))]
        state = [sum(chosen[::2]), sum(chosen[1::2]), 216, 2]
        result = RULES.exact_result(state)
        if (result > 0) - (result < 0) == sign:
            count -= 1
            yield Position(GAME, state), result


def result_after(position, action):
    """For the side that acts, counted from before the action."""
    after = position.play(action)
    if after.winner:
        return {position.turn: 1, "draw": 0}.get(after.winner, -1)
    result = RULES.exact_result(list(after.state))
    return 0 if result == 0 else -result - 1 if result > 0 else 1 - result


def act(player, position):
    player.state = list(position.state)
    return player.action(0)


@pytest.mark.parametrize("clock_left", [60.0, 0.0])
def test_solved_positions_keep_their_value_without_search(player_class, clock_left):
    player = player_class("classic")("white")
    player._session._search, player._session.clock.left = None, clock_left
    for position, result in [*last_boards(100, 1), *last_boards(100, 0)]:
        assert result_after(position, act(player, position)) == result


@pytest.mark.parametrize("sign", [0, -1])
def test_a_fallible_opponent_gets_more_chances_to_err(player_class, monkeypatch, sign):
    def blunder_share(position):
        replies = position.legal_actions()
        return sum(result_after(position, each) < -sign for each in replies) / max(len(replies), 1)

    def total():
        random.seed(1)
        player = player_class("classic")("white")
        return sum(blunder_share(at.play(act(player, at))) for at, _ in last_boards(300, sign))

    with_traps = total()
    monkeypatch.setattr(Session, "_risk", lambda *arguments: 0.0)
    assert with_traps > total()
