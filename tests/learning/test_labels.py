"""Labelled positions, however they are written, and a user's own openings."""

import math
import random

import numpy as np
import pytest

import learning
import wyb
from learning._gradient.blend import blended
from learning._gradient.labels import read_labels
from learning._run.plan import make_plan
from tests.support import ROOT
from wyb._rules.game_loader import load_game

CHESS = ROOT / "scripts" / "benchmarks" / "games" / "chess.py"
A = "rnbqkbnr/pp1ppppp/8/2pP4/8/8/PPP1PPPP/RNBQKBNR w KQkq c6"
B = "4k3/8/8/8/1pP5/8/8/4K3 b - c3"
C = "4k3/8/8/8/8/8/4P3/4K3 w - -"
SCORES = [35, -math.inf, 0]


def read(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.format(A=A, B=B, C=C).encode())
    return read_labels(path, load_game(CHESS))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "{A},1-0\n{B},0-1\n{C},1/2-1/2"),
        ("a.csv", "{A} 0 2,1\n{B} 0 9,0\n{C} 0 1,0.5\n"),
        ("a.CSV", "{A},+1\n{B},-1\n{C},0\n"),
        ("a.csv", '\ufeffFEN;Result\r\n"{A}";1,0\r\n;\r\n{B};0,0\r\n{C};0,5\r\n'),
        ("a.csv", "sep=,\nMy games\n\nid,Winner,Board\n1,White,{A}\n2,black,{B}\n3,draw,{C}\n"),
        ("a.csv", "where,who\n{A}, 1\u20130\n{B}, 0 - 1\nwhere,who\n{A},*\n{C}, ½-½\n"),
        ("a.tsv", "{A}\twin\n{B}\tloss\n{C}\tdraw\n"),
        ("a.epd", '{A} c9 "1-0";\n{B} c9 "0-1";\n\n{C} c9 "1/2-1/2";\n'),
        ("a.epd", '# mine\n{A} bm d6; id "a 0-1"; c9 1-0;\n{B} c0 "x"; c1 "0-1";\n{C} c2 "0.500";'),
        ("a.epd", '{A} 1-0\n{B} "0-1";\n{C} 0 1 0.5\n'),
        ("a.epd", "{A}; 1\n{B} 0 1;0\n{C} 1/2-1/2;\n"),
        ("a.book", "{A} 0 2 [1.0]\n{B} [0.0]\n{C} 0 1 [0.5]\n"),
        ("scored.csv", "{A},1,35\n{B},0,#-2\n{C},0.5,0\n"),
        ("scored.csv", "eval,fen,wdl\n+35,{A},1\n-M2,{B},0\n0,{C},.5\n"),
        ("scored.epd", "{A} | 35 | 1.0\n{B} | -inf | 0.0\n{C} | 0 | 0.5\n"),
        ("scored.epd", '{A} ce 35; c9 "1-0";\n{B} c9 "0-1"; ce #-2;\n{C} [0.5]; ce 0;\n'),
    ],
)
def test_every_usual_form_gives_the_same_labels(tmp_path, name, text):
    states, _, results, scores = read(tmp_path, name, text)
    assert states.tolist() == [list(load_game(CHESS).parse(each).state) for each in (A, B, C)]
    assert results.tolist() == [1, -1, 0]
    assert np.array_equal(scores, SCORES if "scored" in name else [math.nan] * 3, equal_nan=True)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "{A},1\n{B},2\n", "line 2: '2' is no result"),
        ("a.csv", "{A},1\n\n8/8 w - -,0\n", "line 3: a board is a FEN"),
        ("a.csv", "{A},1,high\n", "line 1: the score 'high'"),
        ("a.csv", "{A}\n{B}\n", "needs a board and a result"),
        ("a.epd", "{A} 0 1\n", "line 1: there is no result"),
        ("a.epd", '{A} c9 "1-0";\n{B} bm b3;\n', "line 2: there is no result"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(tmp_path, name, text, message):
    with pytest.raises(wyb.WybError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize("is_the_movers", [False, True])
def test_the_results_tell_a_scores_unit_and_view(is_the_movers):
    rng = np.random.default_rng(0)
    truth, signs = rng.normal(size=20_000), rng.choice([-1, 1], 20_000)
    results = np.where(rng.uniform(-1, 1, 20_000) < np.tanh(truth), 1.0, -1.0)
    scores = 400 * truth * (signs if is_the_movers else 1)
    assert blended(results, scores, signs, 0.0) == pytest.approx(np.tanh(truth), abs=0.05)


def test_a_file_and_pairs_give_the_weights_that_made_the_labels(tmp_path):
    game, rng, pairs = wyb.load_game(), random.Random(0), []
    teacher = wyb.Weights.create({"pieces": 0.4}, features="material")
    for _ in range(12):
        position = game.start()
        for _ in range(60):
            if position.winner is None:
                lead = wyb.evaluate(position, teacher) * (1 if position.turn == "white" else -1)
                pairs.append((position, (1 + math.tanh(lead)) / 2))
                position = position.play(rng.choice(position.legal_actions()))
    options = {"features": "material", "test_games": 0, "learning_rate": 0.1}
    fitted = learning.fit(iter(pairs), **options)
    assert fitted.values["pieces"] / fitted.scale == pytest.approx(0.4, abs=0.03)
    (path := tmp_path / "own.csv").write_text("".join(f'"{p}",{r!r}\n' for p, r in pairs))
    assert learning.fit(path, **options) == fitted


@pytest.mark.parametrize("command", ["train", "evolve"])
def test_games_start_at_the_users_openings(tmp_path, monkeypatch, command):
    (book := tmp_path / "book.txt").write_text("3,3 4,4\n2,2 5,5 3,2\n")
    given = {"init": "classic", "openings": book, "games": 16, "games_per_step": 16}
    learner = make_plan(
        command, given | ({"method": "spsa"} if command == "evolve" else {})
    ).learner()
    start = load_game().start()
    wanted = {
        start.play((3, 3)).play((4, 4)).state,
        start.play((2, 2)).play((5, 5)).play((3, 2)).state,
    }
    if command == "train":
        play = learner.self_play(learner.options.limit, 0.0, range(16))
        begun = {tuple(trace.states[0].tolist()) for trace in play.traces(range(16))}
    else:
        from wyb._arena.workers.threads import Threads
        from wyb._play import played_game

        begun, play = set(), played_game.play_pair
        monkeypatch.setattr(
            played_game, "play_pair", lambda *x: begun.add(x[1][0].position.state) or play(*x)
        )
        learner.play(Threads(1), 16)
    assert begun == wanted


def test_a_run_is_not_resumed_on_other_openings(tmp_path):
    (book := tmp_path / "book.txt").write_text("3,3 4,4\n")
    options = {"games": 4, "test_games": 0, "run_dir": tmp_path / "run", "resume": True}
    assert learning.train(openings=book, **options) == learning.train(openings=book, **options)
    with pytest.raises(wyb.WybError, match=r"--openings was book\.txt"):
        learning.train(**options)


def test_results_that_are_all_foreseen_are_no_divergence():
    game = wyb.load_game()
    pairs = [(game.start().play(action), "white") for action in game.start().legal_actions()]
    fitted = learning.fit(pairs, features="material", learning_rate=3.0, test_games=0)
    assert fitted.values["pieces"] / fitted.scale > 5
