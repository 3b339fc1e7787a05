"""Learning with `auto` and networks, from the rules to the commands that take the weights."""

import functools
import itertools
import json
import pkgutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import learning
import wyb
from learning._gradient.blend import Blend
from learning._gradient.replay import Replay
from learning._gradient.returns import lambda_returns
from learning._gradient.samples import ReplayBuffer, Samples
from tests.auto import nested, rows
from tests.learning.lottery import CHANCES, TICKET
from tests.support import ROOT
from wyb._arena.records import read_record
from wyb._eval.auto.survey import survey
from wyb._play.openings import Opening
from wyb._play.played_game import PlayedGame, play_pair
from wyb._rules.game_loader import load_game

ROWS = Path(rows.__file__)
CONNECT_FOUR = ROOT / "docs/examples/connect_four.py"
QUICK = {"game": ROWS, "games": 512, "depth": 1, "test_games": 0}


@pytest.fixture(scope="module")
def trained():
    return learning.train(game=CONNECT_FOUR, features="auto", games=1500, test_games=100)


def test_lambda_returns_follow_their_definition():
    values, result, decay = [0.1, -0.4, 0.3, 0.8], -1.0, 0.6
    later = [*values[1:], result]
    changes = np.subtract(later, values)
    expected = [
        values[t] + sum(decay ** (k - t) * changes[k] for k in range(t, 4)) for t in range(4)
    ]
    assert lambda_returns(values, [False] * 4, result, decay) == pytest.approx(expected)
    expected[:2] -= changes[1] * np.array([decay, 1])
    assert lambda_returns(values, [0, 1, 0, 0], result, decay) == pytest.approx(expected)


def test_the_buffer_holds_the_newest_and_no_more_than_its_capacity():
    def numbered(first, last):
        return Samples(*[np.arange(first, last)] * 5)

    buffer = ReplayBuffer(numbered(0, 1), capacity=50, fewest=10)
    for first, held in [(0, 10), (160, 20), (320, 30), (480, 40), (640, 50), (800, 50)]:
        buffer.add(numbered(first, first + 160))
        drawn = buffer.draw(2000, np.random.default_rng(0)).targets
        assert set(drawn) == set(range(first + 160 - held, first + 160))


@pytest.mark.parametrize("model", ["linear", "network"])
def test_replay_learns_the_true_chances(model, tmp_path):
    rules = Path(__file__).with_name("lottery.py").read_text()
    (tmp_path / "lottery.py").write_text(f"{rules}\nPOSITION_WORDS = WINNER\n")  # which hides it
    game = wyb.load_game(tmp_path / "lottery.py")
    options = {"features": "standard+auto", "freeze": "good,bad,fair", "learning_rate": 0.03}
    weights = learning.train(
        **QUICK | options | {"game": game, "games": 8000, "model": model, "trace_decay": 1}
    )
    starts = [game.start(seed).play(0) for seed in range(30)]
    found = [np.tanh(wyb.evaluate(each, weights, game.sides[0]) / weights.scale) for each in starts]
    truth = [2 * CHANCES[each._inner.state[TICKET]] - 1 for each in starts]
    assert np.abs(np.subtract(found, truth)).mean() < 0.15


def test_bare_rules_get_auto_and_a_network(cli):
    done = cli("train", "--game", ROWS, "--games", 640, "--test-games", 20, "--out", "bare.xml")
    assert done.status == 0, done.err
    shown = cli("weights", "show", "bare.xml", "--game", ROWS, "--json").json
    assert (shown["features"], shown["tables"]["network.bias"]["size"]) == ("auto", 32)
    assert list(shown["weights"]) == ["auto.own.mark", "auto.other.mark", "auto.empty"]
    points = map(json.loads, Path("runs/train-001/metrics.jsonl").read_text().splitlines())
    assert {name for point in points for name in point["against"]} == {"its earlier selves"}
    assert cli("report", "runs/train-001", "--game", ROWS, "--out", "report.html").status == 0
    assert "Elo against its earlier selves" in Path("report.html").read_text()


def test_a_yardstick_joins_the_curves_and_the_closing_match(cli):
    options = "--games", 128, "--test-games", 10, "--against", "random", "--against", "mcts,nodes=9"
    found = cli("train", "--game", ROWS, *options, "--json").json
    assert [each["second"] for each in found["matches"]] == ["the start", "random", "mcts,nodes=9"]
    last = json.loads(Path(found["run_dir"], "metrics.jsonl").read_text().splitlines()[-1])
    assert list(last["against"]) == ["random", "mcts,nodes=9"]


def test_a_yardstick_that_never_moves_cannot_hold_up_a_timed_run(tmp_path):
    options = {"time": 0.5, "against": "mcts,nodes=1000000000000", "run_dir": tmp_path}
    learning.train(**QUICK | options)
    points = list(map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines()))
    assert points[-1]["elo"] is not None
    assert not any(each["against"] for each in points)


def test_a_fit_is_tested_on_openings_that_its_records_lack(tmp_path, monkeypatch):
    (path := tmp_path / "rows.py").write_text(f"{ROWS.read_text()}\nOPENING_PLIES = 3\n")
    record, dealt = tmp_path / "games.jsonl", []
    wyb.match("random", "random", game=path, games=2000, record=record)
    recorded = {each.opening.position for each in read_record(record, path).games()}
    assert len(recorded) < 1000  # so they are all that a match has

    def noting(agents, deal):
        dealt.append(deal[0].position)
        return play_pair(agents, deal)

    monkeypatch.setattr("wyb._arena.event.play_pair", noting)
    learning.fit(record, game=path, features="auto", games=500, test_games=100)
    assert len(set(dealt)) == 50
    assert not recorded & set(dealt)


def test_a_run_that_learns_nothing_says_what_to_try(cli):
    done = cli("train", "--game", ROWS, "--games", 64, "--learning-rate", 0, "--test-games", 10)
    assert "did not improve" in done.out
    assert "--depth 3" in done.out


def test_neither_workers_nor_an_interruption_change_the_result(tmp_path, monkeypatch):
    whole, update = learning.train(**QUICK, workers=1), Replay.update

    def interrupt(self, *arguments):
        if self.games == 320:
            raise KeyboardInterrupt
        return update(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Replay, "update", interrupt)
        learning.train(**QUICK, run_dir=tmp_path, workers=2)
    assert learning.train(game=ROWS, test_games=0, run_dir=tmp_path, resume=True) == whole
    assert whole._model.network.output.any()


@pytest.mark.parametrize(
    "fatal",
    [
        "learning._run.loop.Loop.save",
        "learning._run.rivals.Rivals.rate",
        "learning._run.rivals.Rivals.remember",
    ],
)
def test_a_kill_leaves_the_curves_as_they_would_have_been(tmp_path, monkeypatch, fatal):
    def curve(name, **more):
        learning.train(**QUICK | {"games": 256}, run_dir=tmp_path / name, **more)
        points = map(json.loads, (tmp_path / name / "metrics.jsonl").read_text().splitlines())
        return [(each["games"], each["elo"], each["against"]) for each in points]

    real, calls = pkgutil.resolve_name(fatal), itertools.count()

    def killing(*arguments):
        if next(calls) == 4:
            raise SystemExit
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(fatal, killing)
        curve("broken")
    assert curve("broken", resume=True) == curve("whole")


def test_a_run_keeps_the_layout_that_it_began_with(tmp_path, monkeypatch):
    written = wyb.Weights.create({"centre": 0.1, "threes": 0.3}, CONNECT_FOUR)
    options = {"init": written, "features": "auto", "games": 8, "test_games": 0, "resume": True}
    with monkeypatch.context() as patch:
        patch.setattr("wyb._eval.inputs.survey", lambda game: replace(survey(game), moves=()))
        before = learning.train(**options, run_dir=tmp_path)
    assert learning.train(**options, run_dir=tmp_path) == before


def test_the_opening_is_learned_too(tmp_path):
    """Noughts and crosses is a draw, which a two-ply search can hold only by its evaluation."""
    (path := tmp_path / "noughts.py").write_text(f"""{Path(nested.__file__).read_text()}
BOARD = Board.squares(3, 3, BOARD.contents)
SQUARES = list(range(9))
def start(): return [EMPTY] * 9 + [0]
def side_to_move(state): return state[9]
def outcome(state): return judged(state, SQUARES, 1 - state[9], EMPTY)
def generate_moves(state, moves):
    free = [cell for cell in SQUARES if state[cell] == EMPTY]
    moves[: len(free)] = free
    return len(free)
def play(state, move): state[move], state[9] = state[9], 1 - state[9]
""")
    weights = learning.train(game=path, games=20_000, test_games=0)

    @functools.cache
    def can_lose(position):
        if position.winner:
            return position.winner == "white"
        if position.turn == "black":
            return can_lose(position.play(wyb.search(position, weights, depth=2).action))
        return any(can_lose(position.play(action)) for action in position.legal_actions())

    assert not can_lose(weights.game.start())
    assert abs(wyb.evaluate(weights.game.start(), weights)) < weights.scale


def test_it_learns_connect_four(trained):
    assert trained.provenance["Improved"] == "yes"


def test_analyse_explains_each_cell(cli, trained):
    trained.save("net.xml")
    Path("board.txt").write_text(str(trained.game.start().play(3).play(3)))
    options = "--game", CONNECT_FOUR, "--agent", "net.xml", "--depth", 2
    found = cli("analyse", "board.txt", *options, "--json").json
    assert sum(found["features"].values()) == pytest.approx(found["score"])
    assert (len(found["cells"]), np.count_nonzero(found["cells"])) == (42, 4)
    assert "against an empty board" in cli("analyse", "board.txt", *options).out


def test_evolution_moves_only_the_named_weights(cli, trained):
    trained.save("before.xml")
    learning.evolve(init=trained, games=64, population=4, depth=1, test_games=0, out="after.xml")
    found = cli("weights", "diff", "before.xml", "after.xml", "--game", CONNECT_FOUR, "--json").json
    assert found["weights"]
    assert found["tables"] == {}


def test_knowledge_is_kept_when_auto_joins_it():
    written = wyb.Weights.create({"centre": 0.1, "threes": 0.3}, CONNECT_FOUR)
    both = learning.train(init=written, features="auto", games=1, learning_rate=0, test_games=0)
    position = written.game.start().play(3)
    assert both.features == "standard+auto"
    assert wyb.evaluate(position, both) == pytest.approx(wyb.evaluate(position, written))


def test_fit_learns_a_network_from_records(trained, tmp_path):
    record = tmp_path / "games.jsonl"
    wyb.match(trained, trained, games=1200, depth=1, record=record)
    fitted = learning.fit(record, game=CONNECT_FOUR, features="auto", test_games=100)
    assert fitted._model.network
    assert fitted.provenance["Improved"] == "yes"


def test_scores_in_any_unit_blend_into_targets_nearer_the_truth():
    """Here the true chance is known at the first move, and the result is only a draw from it."""
    game, rng = load_game(ROWS), np.random.default_rng(0)
    opening, units = Opening.at(game.start()), (0.01, 30.0)
    truths, games = rng.uniform(-0.9, 0.9, 2000), []
    for truth in truths:
        scores = [np.arctanh(truth) * (1, -1)[ply % 2] * units[ply % 2] for ply in range(4)]
        outcome = int(rng.uniform(-1, 1) > truth)
        games.append(PlayedGame(opening, (0, 5, 10, 15), outcome, "solved", scores=scores))
    names, movers = ("a", "b"), np.array([0, 1, 0, 1, 0])
    record = SimpleNamespace(named_games=lambda: ((names, each) for each in games))

    def targets(decay):
        blend = Blend(record, decay)
        return np.array([blend.targets(names, each, movers) for each in games])

    assert np.abs(targets(0)[:, :2] - np.c_[truths, -truths]).max() < 0.1
    assert targets(1)[:, 0] == pytest.approx([1 - 2 * each.outcome for each in games])
    assert targets(0.5)[:, 0] == pytest.approx(
        (15 * targets(0)[:, 0] + targets(1)[:, 0]) / 16, abs=0.05
    )


def test_a_record_keeps_the_scores_and_refuses_damaged_ones(trained, tmp_path):
    wyb.match(trained, trained, games=2, depth=1, record=(path := tmp_path / "games.jsonl"))
    played = next(read_record(path, CONNECT_FOUR).games())
    position = wyb.Position(played.opening.position)
    found = wyb.search(position, trained, depth=1).score / trained._model.unit
    assert played.scores[0] == pytest.approx(found, rel=0.01)
    for damage in ('"scores":[1,', '"scores":[NaN],"were":['):
        (bad := tmp_path / "bad.jsonl").write_text(path.read_text().replace('"scores":[', damage))
        with pytest.raises(wyb.WybError, match=r"line 2.*scores"):
            list(read_record(bad, CONNECT_FOUR).games())


@pytest.mark.parametrize("options", [{"features": "standard"}, {"features": "auto", "freeze": "*"}])
def test_a_network_may_learn_alone(options):
    model = learning.train(**QUICK | options, model="network")._model
    assert model.network.output.any()
    assert not model.vectors.any()


def test_a_network_beside_written_features_is_saved_whole_and_never_dropped(cli):
    options = {"games": 16, "depth": 1, "test_games": 0}
    weights = learning.train(features="classic", model="network", out="net.xml", **options)
    assert weights._model.network.output.any()
    assert wyb.Weights.load("net.xml") == weights
    refusal = cli("weights", "convert", "net.xml", "--classic-files", "old").refusal
    assert "cannot run a network" in refusal
    assert "auto.windows" in learning.train(init=weights, features="auto", **options)._model.tables


def test_trained_weights_take_smaller_steps_than_new_ones():
    def step(start):
        written = wyb.Weights.create({"centre": start, "threes": 0.3}, CONNECT_FOUR)
        options = {"features": "auto", "games": 32, "depth": 1, "test_games": 0}
        runs = (learning.train(init=written, seed=seed, **options) for seed in range(4))
        return sum(abs(each.values["centre"] - start) for each in runs)

    assert 0 < step(1e-9) < step(0) / 3


def test_weights_with_nothing_named_cannot_be_evolved(tmp_path):
    (bare := tmp_path / "bare.py").write_text(f"{ROWS.read_text()}\ndel BOARD\n")
    with pytest.raises(wyb.SettingError, match="nothing to evolve"):
        learning.evolve(game=bare, features="auto", method="spsa")


def test_a_resumed_run_cannot_fix_a_depth_that_was_free(tmp_path):
    options = {"game": ROWS, "games": 8, "test_games": 0, "run_dir": tmp_path, "resume": True}
    learning.train(**options)
    with pytest.raises(wyb.SettingError, match="--depth was unset"):
        learning.train(**options, depth=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "netwrok"}, "did you mean 'network'"),
        ({"model": "network", "method": "tdleaf"}, "tdleaf cannot learn a network"),
        ({"game": CONNECT_FOUR, "method": "replay"}, "replay is for"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(wyb.SettingError, match=message):
        learning.train(**QUICK | options)
