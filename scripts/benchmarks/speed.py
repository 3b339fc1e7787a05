"""Every speed figure in docs/benchmarks.md, in one run of about ten minutes. Needs idle cores.

Each round takes one sample of everything, so that drift touches all figures alike, and each figure
is the median of the rounds. `--only` picks sections.
"""

import argparse
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import wyb
from learning._learner import LARGEST_BUDGET, Learner
from learning._run.loop import Loop
from learning._run.plan import make_plan
from learning._run.run import _one_torch_thread, learn
from wyb._arena.bench import sample_positions
from wyb._arena.workers.threads import Threads
from wyb._base.tables import columns
from wyb._cli import build_app
from wyb._native.compiler import Kernel
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import make_agent
from wyb._play.analysis import search_with
from wyb._rules.perft import timed_perft
from wyb._rules.position import Position
from wyb._rules.usercode.game_loader import SHIPPED, load_game
from wyb._search.settings import Limit

Samples = Iterator[tuple[str, float]]
_MID_GAME = "X@---O-X@--O--------@-------OOO@-OO---@O@-----@----@-@--X-@--@-X"
_PERFTS_A_ROUND = 3
_STEPS_A_SAMPLE, _SAMPLES_A_ROUND = 4, 15
_DEPTHS = {"wyb": 9, "wumpus": 7, "gomoku": 5, "fencemaster": 5}


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="wyb-benchmark-")


@cache
def _baseline(source: Path) -> str:
    program = f"{_scratch().name}/perft"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def perft() -> Samples:
    for _ in range(_PERFTS_A_ROUND):
        yield from _perft_once()


def _perft_once() -> Samples:
    leaves, seconds = timed_perft(load_game().start(), 5)
    yield "perft 5, million leaves/s", leaves / seconds / 1e6
    if shutil.which("cc"):
        program = _baseline(Path(__file__).with_name("perft.c"))
        counted, baseline = subprocess.check_output([program, "5"], text=True).split()
        assert int(counted) == leaves
        yield "perft 5 in C, million leaves/s", leaves / float(baseline) / 1e6
        yield "perft against C", float(baseline) / seconds


@cache
def _searches() -> list[tuple[SearchAgent, list[Position]]]:
    """One shipped agent for each feature set, and positions from its game's `bench`."""
    found = []
    for name in SHIPPED:
        game = load_game(name)
        agents = [make_agent(each, game, Limit(_DEPTHS[name])) for each in game.named_weights]
        by_set = {each.weights.features: each for each in agents if isinstance(each, SearchAgent)}
        positions = sample_positions(by_set.get("standard") or by_set["classic"])
        found += [(agent, positions) for agent in by_set.values()]
    return found


def search() -> Samples:
    for agent, positions in _searches():
        results = [search_with(agent, position, seed=0) for position in positions]
        label = f"{agent.game.name}, {agent.weights.features}"
        nodes, seconds = sum(each.nodes for each in results), [each.seconds for each in results]
        yield f"{label}: million nodes/s", nodes / sum(seconds) / 1e6
        yield f"{label}: median ms to {agent.limit}", 1000 * statistics.median(seconds)


def self_play() -> Samples:
    """The same few steps in turn. Two runs that share nothing show the machine's own limit."""
    plan = make_plan("train", {"init": "standard"}, None, False)

    def games_a_second(run: tuple[Learner, Threads]) -> float:
        learner, executor = run
        began, before = time.perf_counter(), learner.games
        for _ in range(_STEPS_A_SAMPLE):
            learner.update(learner.play(executor, LARGEST_BUDGET), progress=0.0)
        return (learner.games - before) / (time.perf_counter() - began)

    with ExitStack() as stack, _one_torch_thread(), ThreadPoolExecutor(2) as threads:
        runs = [
            (plan.learner(plan.materials, plan.settings), stack.enter_context(Threads(workers)))
            for workers in (1, 2, 1, 1)
        ]
        for _ in range(_SAMPLES_A_ROUND):
            one, two = map(games_a_second, runs[:2])
            separate = sum(threads.map(games_a_second, runs[2:]))
            yield "self-play games/s, 1 worker", one
            yield "self-play games/s, 2 workers", two
            yield "2 workers against 1", two / one
            yield "2 separate runs against 1", separate / one


def outside_kernels() -> Samples:
    """The share of a default run on one worker, checkpoints and curves included."""
    calls: list[tuple[float, float]] = []
    loops: list[tuple[float, float]] = []

    def timed(function: Callable[..., Any], spans: list[tuple[float, float]]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began = time.perf_counter()
            result = function(*arguments)
            spans.append((began, time.perf_counter()))
            return result

        return call

    with (
        mock.patch.object(Kernel, "__call__", timed(Kernel.__call__, calls)),
        mock.patch.object(Loop, "run", timed(Loop.run, loops)),
        tempfile.TemporaryDirectory() as folder,
    ):
        learn("train", {"workers": 1, "test_games": 0, "run_dir": folder})
    ((start, end),) = loops
    inside, reached = 0.0, start
    for began, ended in sorted(calls):  # the main thread's calls overlap the worker's
        inside += max(0.0, ended - max(began, reached))
        reached = max(reached, ended)
    yield "training time outside kernels, %", 100 * (1 - inside / (end - start))


def _run(*arguments: object, cache_folder: str | None = None) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    environment = os.environ | ({"WYB_CACHE_DIR": cache_folder} if cache_folder else {})
    # A small parent, since a child's peak memory counts its parent's at the time of the fork.
    measure = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "wyb", *map(str, arguments)]
    seconds, peak = subprocess.check_output(command, env=environment, cwd=_scratch().name).split()
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def start_up() -> Samples:
    board = Path(_scratch().name, "board.txt")
    board.write_text(_MID_GAME)
    yield "wyb --help, s", _run("--help")[0]
    with tempfile.TemporaryDirectory() as folder:
        for state in ("cold", "warm"):
            seconds, _ = _run("analyse", board, "--depth", 1, cache_folder=folder)
            yield f"{state} analyse --depth 1, s", seconds


def _warm_seconds(words: list[str]) -> float:
    began = time.perf_counter()
    with chdir(_scratch().name), redirect_stdout(None), redirect_stderr(io.StringIO()):
        build_app()(words, standalone_mode=False)
    return time.perf_counter() - began


def scaling() -> Samples:
    """Once only: ten times the games. The time leaves out start-up, which would flatter it."""
    for games in (600, 6000):
        record = Path(_scratch().name, f"games-{games}.jsonl")
        wyb.match("standard", "standard", games=games, depth=1, record=record)
    commands = {
        "train": ("train --init standard --test-games 0", 640),
        "match": ("match standard classic --depth 2", 600),
        "tournament": ("tournament classic defence standard --depth 2", 200),
        "fit": ("fit games-{tenth}.jsonl --patience 100 --test-games 0", 6000),
    }
    for name, (command, fewer) in commands.items():
        small, large = (
            f"{command} --games {games}".format(tenth=games // 10).split()
            for games in (fewer, 10 * fewer)
        )
        yield f"{name}: peak MB", _run(*small)[1]
        yield f"{name}, 10 x the games: peak MB", _run(*large)[1]
        _, before, long, after = map(_warm_seconds, (small, small, large, small))
        yield f"{name}, 10 x the games: x the time", 2 * long / (before + after)


def openspiel() -> Samples:
    from benchmark_openspiel import PEERS, compare

    for name in PEERS:
        for each in compare(name, rounds=1):
            yield f"{each.game} {each.size}, {each.measure}: x OpenSpiel", each.ratio


SECTIONS: dict[str, Callable[[], Samples]] = {
    each.__name__: each
    for each in (perft, search, self_play, outside_kernels, start_up, openspiel, scaling)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    samples = defaultdict(list)
    for round_ in range(given.rounds):
        for section in given.only:
            if section != "scaling" or round_ == 0:
                print(f"round {round_ + 1}: {section}", file=sys.stderr)
                for name, value in SECTIONS[section]():
                    samples[name].append(value)
    medians = {name: statistics.median(values) for name, values in samples.items()}
    rows: list[tuple[str, ...]] = [(name, f"{value:.3g}") for name, value in medians.items()]
    print(json.dumps(medians) if given.json else columns(rows))


if __name__ == "__main__":
    main()
