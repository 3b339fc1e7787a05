"""On a real scheduler, with workers that run in another folder than the client.

The local run comes first, so that the workers find its compiled code in the cache.
"""

import json
import logging
import os
import pickle
import shutil
import sys
import time
from contextlib import closing
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path

import pytest
from distributed import Client

import learning
import wyb
from scripts._local_cluster import LocalCluster
from tests.agents.test_outside_engines import ENGINE
from tests.cluster import jobs
from tests.support import ROOT
from wyb._arena.event import Event
from wyb._arena.workers import cluster_link
from wyb._arena.workers.choice import make_executor
from wyb._eval.weights import create_weights, load_weights
from wyb._play.agent_spec import make_agent
from wyb._protocols.opponents import make_opponent
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

MATCH = ("match", "classic", "material", "--depth", 1, "--json")
LEARNING = {"features": "classic", "depth": 1, "test_games": 4, "test_depth": 1, "seed": 3}
FEATURES = """
from wyb.games.watch_your_back import ply
from wyb.kernel import feature

@feature
def haste(state, side):
    return side / (ply(state) - 60)
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def cluster(running):
    """Two sound workers, whatever the last test did to them."""
    if missing := {"one", "two"} - set(running.processes):
        running.add_workers(*missing)
    yield running
    for name in set(running.processes) - {"scheduler", "one", "two"}:
        running.kill(name)
    until(lambda: running.workers() <= set(running.processes))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_match_and_a_tournament_equal_the_local_ones(cli, cluster):
    there = ("--scheduler", cluster.address)
    match = (*MATCH, "--games", 300)
    assert cli(*match, "--record", "here").json == cli(*match, "--record", "there", *there).json
    assert Path("there").read_bytes() == Path("here").read_bytes()
    field = ("tournament", "classic,book=on", "material", "classic", "--games", 6, *MATCH[3:])
    assert cli(*field).json == cli(*field, *there).json


@pytest.mark.parametrize("learn", [learning.train, learning.evolve])
def test_learners_reach_the_local_weights(cluster, learn):
    options = {**LEARNING, "init": "classic", "games": 192, "games_per_step": 48}
    here, there = learn(**options, workers=1), learn(**options, scheduler=cluster.address)
    assert there == here != load_weights("classic")
    assert there.provenance == here.provenance


def test_a_network_is_learned_as_it_is_here(cluster):
    options = {**LEARNING, "features": "classic", "model": "network", "games": 32}
    here, there = (learning.train(**options, scheduler=each) for each in (None, cluster.address))
    assert there == here
    assert there._model.network.output.any()


def test_a_users_game_travels(cli, cluster):
    Path("lib").mkdir()
    shutil.copy(ROOT / "docs" / "examples" / "connect_four.py", "lib/four.py")
    Path("mine.py").write_text("from lib.four import *\n")
    match = ("match", "random", "random", "--game", "mine.py", "--games", 20, "--json")
    assert cli(*match).json == cli(*match, "--scheduler", cluster.address).json


def test_a_users_feature_travels_and_its_error_comes_back(cli, cluster):
    Path("my.py").write_text(FEATURES)
    create_weights({"haste": 1.0}, features="material+my.py").save("my.xml")
    match = ("match", "my.xml", "my.xml", "--features", "my.py", "--depth", 1, "--games", 20)
    here, there = cli(*match).refusal, cli(*match, "--scheduler", cluster.address).refusal
    assert there.splitlines()[-1] == here.splitlines()[-1]
    assert "haste" in there


def test_an_error_follows_the_results_before_it(cluster):
    with make_executor(scheduler=cluster.address) as executor:
        results = []
        with pytest.raises(wyb.UserCodeError, match=r"^my.py, line 3: item 70$"):
            results.extend(executor.map(jobs.fail_at, 70, range(200)))
        assert len(results) == 70
        with pytest.raises(ZeroDivisionError):
            list(executor.map(jobs.fail_at, None, [-1]))
        assert list(executor.map(jobs.fail_at, None, [])) == []


def test_a_player_must_be_on_the_worker_already(cluster, tmp_path):
    source = (ROOT / "tests" / "arena" / "student.py").read_text()
    (file := tmp_path / "agent.py").write_text(f"{source}\nclass Player(Student): pass\n")
    options = {"games": 2, "depth": 1}
    there = wyb.match(file, "classic", **options, scheduler=cluster.address)
    assert there == wyb.match(file, "classic", **options) and not there.forfeits
    agent = make_opponent(file, load_game(), Limit(depth=1))
    with make_executor(scheduler=cluster.address) as executor:
        for change, cause in ({"path": f"{file}.py"}, "no"), ({"source": "0"}, "a different"):
            with pytest.raises(wyb.SettingError, match=f"worker (one|two) .*has {cause} .*agent"):
                list(executor.map(jobs.fail_at, replace(agent, **change), [0]))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("if ON_A_WORKER: 1 / 0", "could not be imported"),
        ("if ON_A_WORKER: Student.pick = lambda *_: open('absent')", "FileNotFoundError"),
        ("if ON_A_WORKER: Student.pick = lambda *_: os.kill(os.getpid(), 9)", "was killed"),
        ("Student.pick = lambda *_: open('absent')", None),
    ],
)
def test_a_player_forfeits_for_its_own_fault_and_never_for_a_workers(cli, cluster, fault, cause):
    source = (ROOT / "tests" / "arena" / "student.py").read_text()
    here = f"import os, psutil\nON_A_WORKER = psutil.Process().parent().ppid() != {os.getpid()}"
    Path("agent.py").write_text(f"{source}\n{here}\n{fault}\n")
    run = cli("match", "agent.py", "random", "--games", 2, "--json", "--scheduler", cluster.address)
    if cause:
        assert "but not here" in run.refusal and cause in run.refusal
    else:
        assert run.json["losses_by_forfeit"] == 2


def test_an_engine_must_be_on_the_worker_already(cli, cluster):
    Path("engine.py").write_text(ENGINE)
    spec, game = f"gomocup:'{sys.executable}' engine.py plain", load_game("gomoku", size=7)
    assert not wyb.match(spec, "random", game=game, games=2, scheduler=cluster.address).forfeits
    engine = make_opponent(spec, game, Limit(depth=1))
    Path("engine.py").unlink()
    with (
        make_executor(scheduler=cluster.address) as executor,
        pytest.raises(wyb.SettingError, match=r"worker (one|two) .*an engine is never sent"),
    ):
        list(executor.map(jobs.fail_at, engine, [0]))


def test_a_paused_worker_holds_nothing_up_and_is_named(cli, cluster, monkeypatch):
    monkeypatch.setattr(cluster_link, "_SECONDS_WITHOUT_WORKERS", 0)
    with Client(cluster.address, set_as_default=False) as client:
        workers = list(client.nthreads())

        def set_status(status, *which):
            client.run(jobs.set_status, status, workers=which)
            known = lambda: client.scheduler_info(-1)["workers"]  # noqa: E731
            until(lambda: all(known()[each]["status"] == status for each in which))

        try:
            with make_executor(scheduler=cluster.address) as executor:
                results = executor.map(jobs.look_up, range(99), range(99))
                next(results)
                set_status("paused", workers[0])
                assert [value for value, _ in results] == list(range(1, 99))
            set_status("paused", workers[1])
            assert "--memory-limit" in cli(*MATCH, "--scheduler", cluster.address).refusal
        finally:
            set_status("running", *workers)


def test_an_installed_game_travels_as_a_file_does(cluster, tmp_path, monkeypatch):
    shutil.copy(ROOT / "docs" / "examples" / "connect_four.py", tmp_path / "only_here.py")
    (about := tmp_path / "only_here-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: only-here\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[wyb.games]\nhere = only_here\n")
    monkeypatch.syspath_prepend(tmp_path)
    game = load_game("here")
    assert pickle.loads(pickle.dumps(game)) is game
    options = {"game": game, "games": 4, "depth": 1}
    there = wyb.match("random", "random", **options, scheduler=cluster.address)
    assert there == wyb.match("random", "random", **options)


def test_closing_a_map_stops_the_work_in_hand(cluster, tmp_path):
    with make_executor(scheduler=cluster.address) as executor:
        with closing(executor.map(jobs.run_until_stopped, tmp_path, [0, 1])) as results:
            next(results)
            until((tmp_path / "started").exists)
        until((tmp_path / "ended 1").exists)


def test_a_killed_worker_loses_no_game_and_counts_none_twice(cluster, tmp_path):
    agents = [make_agent(name, load_game(), Limit(depth=1)) for name in MATCH[1:3]]
    event = Event(agents, [(0, 1)], rounds=200, seed=0)

    def kill_one():
        if event.played == 20:
            cluster.kill("one")

    with make_executor(scheduler=cluster.address) as executor:
        event.play(executor, tmp_path / "there", False, kill_one)
    wyb.match(*MATCH[1:3], games=400, depth=1, record=tmp_path / "here")
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_a_large_shared_value_outlives_every_worker_that_held_it(cluster):
    table, results = list(range(100_000)), []
    with make_executor(scheduler=cluster.address) as executor:
        for result in executor.map(jobs.look_up, table, range(300)):
            results.append(result)
            if len(results) == 10:
                cluster.kill("one")
                cluster.kill("two")
                cluster.add_workers("one")
    values, processes = zip(*results, strict=True)
    assert values == tuple(range(300))
    assert len(set(processes)) == 3


def test_other_code_is_refused_by_name_even_if_it_joins_late(cli, cluster, tmp_path, monkeypatch):
    for package in ("wyb", "learning"):
        shutil.copytree(ROOT / package, tmp_path / "edited" / package)
    with (tmp_path / "edited" / "learning" / "_tdleaf.py").open("a") as file:
        file.write("# the version number is the same\n")
    with make_executor(scheduler=cluster.address) as executor:
        results = executor.map(jobs.look_up, range(10**6), range(10**6))
        next(results)
        cluster.add_workers("stale", sources=tmp_path / "edited")
        with pytest.raises(wyb.SettingError, match=r"worker stale at tcp://127\.0\.0\.1.*sources"):
            list(results)
    assert "worker stale" in cli(*MATCH, "--scheduler", cluster.address).refusal

    monkeypatch.setattr(cluster_link.Link, "_check_code", lambda *_: None)
    assert "worker stale" in cli(*MATCH, "--scheduler", cluster.address).refusal


def test_a_worker_without_wyb_is_refused_by_name(cli, cluster, tmp_path):
    (tmp_path / "wyb.py").touch()
    cluster.add_workers("bare", sources=tmp_path)
    message = cli(*MATCH, "--scheduler", cluster.address).refusal
    assert "worker bare" in message and "no usable wyb" in message


def test_a_lost_scheduler_leaves_a_run_that_resumes(cli, tmp_path, monkeypatch):
    from learning._gradient.tdleaf import TdLeaf

    train = ("train", "--features", "classic", "--depth", 1, "--test-games", 0)
    train += ("--games", 96, "--games-per-step", 16)
    update = TdLeaf.update
    monkeypatch.setattr(cluster_link, "_SECONDS_WITHOUT_WORKERS", 0)
    complaints = BufferingHandler(100)  # Dask's own handler writes to a stderr that `cli` misses
    complaints.setLevel(logging.WARNING)
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [complaints])
    with LocalCluster(tmp_path) as cluster:

        def update_then_kill(learner, *arguments):
            if learner.games == 32 and "scheduler" in cluster.processes:
                cluster.kill("scheduler")
            return update(learner, *arguments)

        there = ("--scheduler", cluster.address)
        assert "no workers" in cli(*MATCH, *there).refusal
        cluster.add_workers("one")
        monkeypatch.setattr(TdLeaf, "update", update_then_kill)
        message = cli(*train, "--run-dir", "broken", *there).refusal
    assert f"lost the scheduler at {cluster.address}" in message and "--resume" in message
    assert "after 48 games" in message
    assert not complaints.buffer
    assert json.loads(Path("broken/run.json").read_text())["status"] == "interrupted"
    monkeypatch.setattr(cluster_link, "_SECONDS_TO_CONNECT", 0.5)
    assert f"cannot reach a Dask scheduler at {cluster.address}" in cli(*MATCH, *there).refusal

    assert cli(*train, "--run-dir", "broken", "--resume").status == 0
    assert cli(*train, "--run-dir", "whole").status == 0
    assert load_weights("broken/weights.xml") == load_weights("whole/weights.xml")


@pytest.mark.parametrize("address", [" ", "tcp://127.0.0.1:port", "nonsense://127.0.0.1"])
def test_a_malformed_address_is_refused(cli, address):
    assert "tcp://HOST:PORT" in cli(*MATCH, "--scheduler", address).refusal


def test_the_missing_extra_is_named(cli, running, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "`cluster` extra" in cli(*MATCH, "--scheduler", running.address).refusal
