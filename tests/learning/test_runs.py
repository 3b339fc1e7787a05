import json
import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import learning
import wyb
from learning._run.folder import RunFolder
from learning._run.loop import Loop
from learning._run.plan import make_plan
from wyb._arena.run_folder import Calibration
from wyb._eval.weights import create_weights, load_weights
from wyb._play.openings import dealt_openings, random_opening
from wyb._rules.game_loader import load_game

LOTTERY = Path(__file__).with_name("lottery.py")
QUICK = {"depth": 1, "test_games": 0, "seed": 3}
EVOLVE = {"init": "defence", "games": 480, "games_per_step": 48, "sigma": 0.5, **QUICK}


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games.jsonl"
    wyb.match("material", "defence", games=200, depth=1, record=path)
    return path


@pytest.fixture
def learn(record):
    def run(method, **options):
        if method == "fit":
            return learning.fit(
                record, features="defence", seed=3, test_games=0, games=1500, **options
            )
        if method == "patterns":
            return learning.train(
                features="patterns", games=80, games_per_step=8, **QUICK, **options
            )
        if method == "counts":
            return learning.train(game=LOTTERY, features="counts", games=400, **QUICK, **options)
        if method == "paced":
            return learning.train(init="standard", games=80, games_per_step=8, **QUICK, **options)
        if method in ("tdleaf", "treestrap"):
            return learning.train(method=method, games=160, games_per_step=8, **QUICK, **options)
        return learning.evolve(method=method, **EVOLVE, **options)

    return run


def steps(folder, tag):
    return [event.step for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]


@pytest.mark.parametrize(
    "method", ["tdleaf", "patterns", "counts", "paced", "treestrap", "cmaes", "spsa", "duel", "fit"]
)
def test_neither_workers_nor_a_crash_change_the_weights(learn, method, tmp_path, monkeypatch):
    unbroken = learn(method, workers=1)
    assert unbroken != create_weights(game=unbroken.game._inner, features=unbroken.features)

    class Crash(BaseException):
        pass

    def save_then_crash(loop, *arguments):
        """The checkpoint falls behind the curves, as it does after a kill."""
        note = mark(loop, *arguments)
        if 0.2 < loop._progress() < 0.5:
            loop.save()
        loop._next_save = float("inf")
        if loop._progress() > 0.6:
            raise Crash
        return note

    mark = Loop._mark
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(Loop, "_mark", save_then_crash)
        learn(method, workers=2, run_dir=tmp_path)
    assert learn(method, workers=2, run_dir=tmp_path, resume=True) == unbroken
    games = [
        json.loads(line)["games"] for line in (tmp_path / "metrics.jsonl").read_text().splitlines()
    ]
    assert games == sorted(set(games)) == steps(tmp_path, f"weights/{next(iter(unbroken.values))}")


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_real_signal_and_resume(cli, tmp_path, sent):
    options = ["--games", "640", "--depth", "1", "--test-games", "0", "--features", "defence"]
    command = [
        sys.executable,
        "-m",
        "wyb",
        "train",
        *options,
        "--run-dir",
        "run",
        "--out",
        "out.xml",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not Path("run/latest.xml").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(sent)
        errors = process.communicate(timeout=60)[1]
    if sent == signal.SIGINT:
        assert (process.returncode, "Traceback" in errors) == (130, False)
        assert load_weights("out.xml") == load_weights("run/latest.xml")
    assert (
        cli("train", "--resume", "--run-dir", "run", "--test-games", 0, "--json").json["games"]
        == 640
    )
    assert wyb.Weights.load("run/weights.xml") == learning.train(
        games=640, depth=1, test_games=0, features="defence"
    )


def test_a_run_reports_its_matches_and_curves(cli):
    (weak := create_weights({"pieces": -1}, features="material")).save("mine.xml")
    result = cli("train", "--games", 640, "--depth", 1, "--test-games", 40, "--out", "mine.xml")
    assert all(text in result.out for text in ("against the start", "against classic", "mine.xml"))
    assert load_weights("mine.xml").provenance["Improved"] == "yes"
    assert "mine.xml is kept as mine.xml.~1~" in result.err
    assert load_weights("mine.xml.~1~") == weak and "against mine.xml" in result.out
    assert (
        steps("runs/train-001", "loss/td_error")[-1]
        == steps("runs/train-001", "score/against_start")[-1]
        == 640
    )
    repeat = json.loads(Path("runs/train-001/run.json").read_text())["command"].split()[1:]
    assert load_weights(cli(*repeat, "--test-games", 0, "--json").json["out"]) == load_weights(
        "mine.xml"
    )


def test_an_improvement_on_its_start_does_not_replace_stronger_weights(cli):
    load_weights("champion").save("mine.xml")
    options = "--games", 64, "--depth", 1, "--test-games", 40, "--out", "mine.xml"
    found = cli("train", *options, "--json").json
    assert found["improved"] and found["matches"][-1]["second"] == "mine.xml"
    assert (found["not_replaced"], found["out"]) == ("mine.xml", "runs/train-001/weights.xml")
    assert load_weights("mine.xml") == load_weights("champion")


def test_out_may_not_hold_weights_that_the_run_cannot_play(cli):
    load_weights("classic", "gomoku").save("mine.xml")
    assert "cannot play them" in cli("train", "--out", "mine.xml").refusal
    assert not Path("runs").exists()


def test_a_run_that_did_not_improve_replaces_nothing(cli):
    load_weights("defence").save("mine.xml")
    options = ("--init", "classic", "--games", 8, "--learning-rate", 0, "--test-games", 10)
    found = cli("train", *options, "--out", "mine.xml")
    assert "did not improve" in found.out and "did not improve" not in found.err
    assert load_weights("mine.xml") == load_weights("defence")
    assert load_weights("runs/train-001/weights.xml") == load_weights("classic")


@pytest.mark.parametrize("rate", [50, 1e30])
def test_a_diverging_run_keeps_the_last_good_weights(cli, rate):
    message = cli("train", "--init", "standard", "--games", 640, "--learning-rate", rate).refusal
    assert "lower --learning-rate" in message
    assert load_weights("runs/train-001/latest.xml") == load_weights("standard")


def test_fit_takes_records_one_by_one(record):
    with pytest.raises(wyb.SettingError, match="its own argument"):
        learning.fit([record])


def test_a_folder_holds_one_run(cli):
    run = ("train", "--games", 8, "--test-games", 0, "--run-dir", "run")
    assert cli(*run).status == 0
    assert "did you mean run/weights.xml?" in cli("match", "run", "classic").refusal
    assert "already holds a run" in cli(*run).refusal
    assert "--seed was 0 and is now 2" in cli(*run, "--resume", "--seed", 2).refusal
    assert "--method was tdleaf" in cli(*run, "--resume", "--method", "treestrap").refusal
    assert "--features was standard" in cli(*run, "--resume", "--features", "classic").refusal
    assert "--init was" in cli(*run, "--resume", "--init", "standard").refusal
    with RunFolder("run"):
        assert "another run is using run" in cli(*run, "--resume").refusal
    np.savez("run/checkpoint.npz", loop=np.array([{"needs": "pickle"}]))
    assert "checkpoint.npz is damaged" in cli(*run, "--resume").refusal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --out file/w.xml", "cannot write file/w.xml"),
        ("train --out .", "is a folder"),
        ("train --run-dir file", "cannot write"),
        ("train --games 0", "--games must be"),
        ("train --method cmaes", "use `wyb evolve`"),
        ("train --method tdleef", "did you mean 'tdleaf'"),
        ("train --freeze center", "did you mean 'centre'"),
        ("train --method treestrap --lambda 0.5", "no use for --lambda"),
        ("train --features standart", "did you mean 'standard'"),
        ("train --init classic --features standard", "cannot carry over"),
        ("train --freeze nothing", "nothing to freeze"),
        ("evolve --features patterns", "add --named-only"),
        ("fit file", "not a record"),
    ],
)
def test_mistakes_are_found_before_learning(cli, arguments, cause):
    Path("file").write_text("")
    assert cause in cli(*arguments.split()).refusal
    assert not Path("runs").exists()


@pytest.mark.parametrize("command", [learning.train, learning.evolve])
def test_frozen_weights_keep_their_values(command):
    before = load_weights("classic").values
    after = command(init="classic", freeze=["black.*", "centre"], games=96, **QUICK).values
    changed = {name for name in before if before[name] != after[name]}
    assert "white.piece_lead" in changed
    assert not [name for name in changed if name.startswith("black.") or name == "white.centre"]


def test_evolution_can_leave_the_tables_alone():
    before = load_weights("champion")
    after = learning.evolve(
        init=before, named_only=True, method="spsa", opponents=["random"], games=64, **QUICK
    )
    named = len(before.values)
    assert after.values != before.values
    assert np.array_equal(after._model.vectors[:, named:], before.model.vectors[:, named:])


def test_fit_finds_the_optimum_that_scipy_finds(record):
    from scipy.optimize import minimize_scalar

    from learning._gradient.positions import read_positions

    training, held_out = read_positions([record], load_game(), validation=0.3, seed=0)
    assert (training.games + held_out.games, training.games % 2) == (200, 0)
    leads = np.array(
        [own.bit_count() - enemy.bit_count() for own, enemy, *_ in training.states.tolist()]
    )

    def loss(weight):
        return np.sum(np.logaddexp(0, 2 * weight * leads) - (training.results + 1) * weight * leads)

    fitted = learning.fit(record, features="material", validation=0.3, test_games=0)
    assert fitted.values["pieces"] == pytest.approx(minimize_scalar(loss).x, rel=0.35)


def test_fit_stays_within_its_memory_limit_or_refuses(record, monkeypatch):
    from learning._gradient import positions

    def peak(records):
        tracemalloc.start()
        try:
            plan = make_plan("fit", {"records": records, "features": "material"})
            tracemalloc.reset_peak()
            materials = replace(plan.materials, calibration=Calibration(scale=1, spreads=[1]))
            replace(plan, materials=materials).learner().play(None, 10**6)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak([record])  # compiles
    used = peak([record] * 3)
    # Python reserves an eighth more than a growing buffer holds, and the rest takes two megabytes.
    monkeypatch.setattr(positions, "MAX_BYTES", int((used - 2e6) / 1.3))
    with pytest.raises(wyb.SettingError, match="exceed the limit"):
        peak([record] * 3)
    monkeypatch.setattr(positions, "MAX_BYTES", int(used * 1.2))
    peak([record] * 3)


def test_fit_refuses_a_missing_device_and_too_few_games(cli, record):
    assert "cannot use the device 'cuda:99'" in cli("fit", record, "--device", "cuda:99").refusal
    wyb.match("material", "random", games=2, depth=1, record="two.jsonl")
    assert "too few" in cli("fit", "two.jsonl").refusal


def test_fit_takes_the_cpu_where_the_gpu_cannot_run(monkeypatch):
    import torch

    from learning._gradient.fit import best_device

    def without_code(*sizes, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", without_code)
    assert best_device().type == "cpu"


@pytest.mark.parametrize("seed", range(3))
def test_fit_splits_games_that_share_few_openings(tmp_path, seed):
    from learning._gradient import positions

    (book := tmp_path / "book.txt").write_text("(3, 3) (4, 4)\n(2, 3) (5, 4)\n")
    path = tmp_path / "games.jsonl"
    wyb.match("material", "random", games=40, depth=1, openings=book, record=path)
    training, held_out = positions.read_positions([str(path)], load_game(), 0.1, seed)
    assert training.games + held_out.games == 40
    assert 0 < held_out.games <= training.games


def test_training_against_an_outside_player(cli):
    assert cli("export", "material", "--out", "rival", "--clock", 0.2).status == 0
    assert learning.train(opponent="rival", games=2, **QUICK) != create_weights()


def test_matches_never_use_the_openings_of_learning():
    game = load_game()
    learned = {random_opening(game, seed, for_learning=True).position for seed in range(5000)}
    dealt = [
        opening.position for opening, _ in zip(dealt_openings(game, 0), range(1000), strict=False)
    ]
    assert len(set(dealt)) == 1000
    assert not learned & set(dealt)


@pytest.mark.parametrize("method", ["tdleaf", "treestrap", "spsa"])
def test_an_opponent_may_have_a_book(method):
    options = {"method": method, "init": "defence", "games": 8, "workers": 1, **QUICK}
    if method == "spsa":
        weights = learning.evolve(opponents="classic,book=on", sigma=1, **options)
    else:
        weights = learning.train(opponent="classic,book=on", **options)
    assert weights != load_weights("defence")


def test_a_diverging_fit_names_the_rate_to_lower(cli, record):
    options = ("--features", "patterns", "--table-learning-rate", 1e6)
    assert "lower --table-learning-rate" in cli("fit", record, *options).refusal
