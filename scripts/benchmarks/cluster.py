"""What a cluster costs, and how many workers each learner can keep busy.

    python scripts/benchmark_cluster.py [--seconds 10]

It starts a scheduler and two workers on loopback. All figures are CPU time, except `wall` and
`idle`. On a busy machine those two mean nothing, and Dask's share is too high, since its timers
run by the wall clock.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

import psutil
from _local_cluster import LocalCluster

from learning._run.plan import make_plan
from learning._run.run import _one_torch_thread
from wyb._arena.event import Event
from wyb._arena.workers.cluster import Cluster, _BatchSize
from wyb._arena.workers.cluster_worker import Report
from wyb._base.tables import columns
from wyb._play.agent_spec import make_agent
from wyb._rules.usercode.game_loader import load_game
from wyb._search.settings import Limit

WORKERS = ("one", "two")
DEPTH = 2
RUNS: list[tuple[str, str, dict[str, Any]]] = [
    ("train", "tdleaf", {"games_per_step": 32}),
    ("train", "tdleaf", {"games_per_step": 512}),
    ("evolve", "cmaes", {"games_per_step": 512}),
    ("evolve", "spsa", {"games_per_step": 512}),
    ("evolve", "duel", {"games_per_step": 512}),
    ("train", "treestrap", {"games_per_step": 512}),
    ("train", "tdleaf", {"games_per_step": 512, "features": "patterns"}),
]
HEADINGS = (
    "one step of",
    "games ms",
    "serial ms",
    "Dask ms",
    "a batch",
    "wall ms",
    "overhead",
    "idle",
)


class Meter(_BatchSize):
    """Adds up what the workers report."""

    cpu_seconds = busy_seconds = 0.0
    batches = 0

    def adjust_to(self, report: Report) -> None:
        super().adjust_to(report)
        self.cpu_seconds += report.cpu_seconds
        self.busy_seconds += report.seconds
        self.batches += 1


class MeteredCluster(Cluster):
    meter = Meter()
    sending_seconds = 0.0  # what this thread spends on Dask and on pickling

    def map(
        self, function: Callable[..., Any], shared: Any, items: Iterable[Any]
    ) -> Generator[Any, None, None]:
        self._sizes[function] = self.meter
        yield from self._charged(super().map(function, shared, self._charged(iter(items), -1)), +1)

    def _charged(self, values: Iterator[Any], sign: int) -> Iterator[Any]:
        began = time.thread_time()
        for value in values:
            self.sending_seconds += sign * (time.thread_time() - began)
            yield value
            began = time.thread_time()
        self.sending_seconds += sign * (time.thread_time() - began)


def cpu_seconds_of(cluster: LocalCluster) -> float:
    ids = [os.getpid(), *(process.pid for process in cluster.processes.values())]
    return sum(sum(psutil.Process(each).cpu_times()[:2]) for each in ids)


def resting_cores(cluster: LocalCluster, seconds: float = 5) -> float:
    before = cpu_seconds_of(cluster)
    time.sleep(seconds)
    return (cpu_seconds_of(cluster) - before) / seconds


def measure(
    step: Callable[[], None], cluster: LocalCluster, executor: MeteredCluster, seconds: float
) -> tuple[str, ...]:
    """For one step: the games, the learner's own work, and all else that any process does."""

    def clocks() -> list[float]:
        meter = executor.meter
        in_games = meter.cpu_seconds, meter.busy_seconds, meter.batches
        serial = time.thread_time() - executor.sending_seconds
        return [cpu_seconds_of(cluster), serial, *in_games, time.monotonic()]

    before, steps = clocks(), 0
    while not steps or executor.meter.cpu_seconds - before[2] < seconds:
        step()
        steps += 1
    total, serial, games, busy, batches, wall = (
        (now - then) / steps for now, then in zip(clocks(), before, strict=True)
    )
    dask = total - games - serial
    shares = dask / total, 1 - busy / (wall * len(WORKERS))
    return (
        *(f"{1000 * each:,.1f}" for each in (games, serial, dask, dask / batches, wall)),
        *(f"{each:.1%}" for each in shares),
    )


def learner_step(
    command: str, options: dict[str, Any], executor: MeteredCluster
) -> Callable[[], None]:
    plan = make_plan(command, options | {"init": "standard", "depth": DEPTH}, None, False)
    learner = plan.learner(plan.materials, plan.settings)
    learner.update(learner.play(executor, 64), 0.0)  # compiles

    def step() -> None:
        learner.update(learner.play(executor, 10**9), 0.0)

    return step


def match_step(pairs: int, executor: MeteredCluster) -> Callable[[], None]:
    agents = [make_agent(name, load_game(), Limit(depth=DEPTH)) for name in ("standard", "classic")]
    Event(agents, [(0, 1)], 50, seed=1).play(executor, None, False, lambda: None)  # compiles
    return lambda: Event(agents, [(0, 1)], pairs, seed=0).play(executor, None, False, lambda: None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=10, help="of games, for each row")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder, LocalCluster(Path(folder)) as cluster:
        cluster.add_workers(*WORKERS)
        with MeteredCluster(cluster.address) as executor, _one_torch_thread():
            step = match_step(1000, executor)
            rows = [("match --games 2000", *measure(step, cluster, executor, seconds))]
            print(*rows[-1], sep="  ", file=sys.stderr)
            for command, method, options in RUNS:
                executor.meter = Meter()
                step = learner_step(command, options | {"method": method}, executor)
                flags = (f"--{name.replace('_', '-')} {value}" for name, value in options.items())
                label = " ".join([method, *flags])
                rows.append((label, *measure(step, cluster, executor, seconds)))
                print(*rows[-1], sep="  ", file=sys.stderr)
            resting = resting_cores(cluster)
    print(f"At rest, the four processes use {resting:.1%} of a core.")
    print(columns([HEADINGS, *rows]))


if __name__ == "__main__":
    main()
