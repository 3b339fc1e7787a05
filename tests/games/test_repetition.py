"""Draws by repetition, and a clock that knows how long a game lasts."""

from collections import Counter
from itertools import accumulate
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._arena.records import read_record
from wyb._export.checking import imported
from wyb._play.agent_spec import make_agent
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._search.budget import even_share, time_target
from wyb._search.settings import Limit

RING = ROOT / "tests/games/own/ring.py"
THERE_AND_BACK = [0, 0, 2, 2]


def after(moves):
    position = wyb.load_game(RING).start()
    for move in moves:
        position = position.play(move)
    return position


def ahead(lead):
    return wyb.Weights.create({"is_first": lead}, game=RING)


def test_the_third_occurrence_draws():
    assert after(THERE_AND_BACK + THERE_AND_BACK[:3]).winner is None
    drawn = after(2 * THERE_AND_BACK)
    assert (drawn.winner, drawn.legal_actions()) == ("draw", [])


def test_the_search_takes_a_draw_only_when_behind():
    brink = after(THERE_AND_BACK + THERE_AND_BACK[:3])
    behind = wyb.search(brink, ahead(1), depth=1)
    assert (behind.action, behind.score, behind.evaluated) == (2, 0, False)
    assert behind.leaf.winner == "draw"
    in_front = wyb.search(brink, ahead(-1), depth=1)
    assert in_front.action != 2 and in_front.score == 1 and in_front.evaluated
    assert wyb.search(after(THERE_AND_BACK[:3]), ahead(1), depth=1).score == -1


@pytest.mark.parametrize("rival", ["w.xml", "mcts,nodes=50", "w.xml,book=b.json"])
def test_a_match_ends_at_the_first_threefold_position(cli, rival):
    ahead(1).save("w.xml")
    Path("b.json").write_text('{"format":"wyb-book","version":1,"game":"ring","lines":[[0]]}')
    found = wyb.match("w.xml", rival, game=RING, games=20, depth=2, record="games.jsonl")
    assert found.endings["repetition"] and not found.endings["ply limit"]
    for played in read_record("games.jsonl", RING).games():
        moves = played.opening.moves + played.moves
        states = [
            each.state[:3]
            for each in accumulate(moves, Position.after, initial=played.opening.start)
        ]
        assert max(Counter(states[:-1]).values()) < 3
        assert (states.count(states[-1]) == 3) == (played.ending == "repetition")


def test_the_export_knows_it_too(cli):
    ahead(1).save("w.xml")
    assert cli("export", "w.xml,depth=1", "--game", RING, "--out", "a").status == 0
    moves = THERE_AND_BACK + THERE_AND_BACK[:3]
    with imported(Path("a")) as package:
        player = package.Player("black")
    for move in moves:
        player.update(move)
    position = load_game(RING).start()
    for move in moves:
        position = position.after(move)
    compiled = (
        make_agent("w.xml", position.game, Limit(depth=6)).compiled_seat(1, 0).analyse(position)
    )
    plain = package.Player("black")._searcher
    assert player.action(0) == 2 and player.action(0) is None
    plain.search.max_depth = 6
    plain.choose(list(position.state), 1e6, line=[*map(list, (*position.past, position.state))])
    assert plain.turn.score == compiled.score


def test_the_table_ignores_words_beyond_the_position(cli):
    text = RING.read_text().replace("REPETITION = Repetition(3)", "NAME = 'ring'")
    text = text.replace("state[0] == state[1]", "state[PLY] > 3**30")
    text = text.replace("state[PLY] += 1", "state[PLY] = 3 * state[PLY] + move")
    ahead(0).save("w.xml")
    Path("short.py").write_text(text)
    Path("long.py").write_text(text.replace("POSITION_WORDS = 3", ""))

    def nodes(name):
        game = load_game(name)
        seat = make_agent("w.xml,search=selective", game, Limit(depth=14)).compiled_seat(0, 0)
        return seat.analyse(game.start()).nodes - seat.search.proof_nodes

    short, long = nodes("short.py"), nodes("long.py")
    assert short < long / 2


def test_check_game_sees_an_end_to_it(cli):
    Path("endless.py").write_text(RING.read_text().replace("state[0] == state[1]", "False"))
    assert cli("check-game", "endless.py", "--games", 3, "--json").json["results"] == {"draw": 3}
    Path("bad.py").write_text(RING.read_text().replace("Repetition(3)", "Repetition(1)"))
    assert "from 2 up" in cli("check-game", "bad.py").refusal


def test_late_moves_get_about_as_long_as_early_ones():
    left, spent = 180.0, []
    for made in range(200):
        spent.append(time_target(left, even_share(made, 100)))
        left -= spent[-1]
    assert 0.5 < spent[84] / spent[4] < 1.5
    assert spent[-1] > spent[4] / 40  # in a game of twice the usual length


def test_an_agent_on_a_clock_learns_the_games_length():
    four = load_game(ROOT / "docs/examples/connect_four.py")
    assert 10 <= make_agent("mcts", four, Limit(clock=1)).join(0, 0).turn.usual_moves <= 21
    assert make_agent("classic", load_game(), Limit(clock=1)).usual_moves == 0
