"""What a cluster costs: each job on a scheduler and two workers on loopback, and on one thread.

Figures are CPU milliseconds for a step, or for a whole match. Each is the difference between a long
run and a short one, which leaves out the start. `Client` is what no number of workers can share.
On a busy machine Dask's part is too high, since its timers run by the wall clock.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
import psutil
import typer
from _local_cluster import LocalCluster
from distributed import Client, get_task_stream

import learning
import wyb

from ._files import new_folder
from ._options import Names, chosen
from ._tables import print_table

Job = tuple[Callable[..., object], int]  # with the games of a step


def _learner(learn: Any, step: int = 512, **options: Any) -> Job:
    return partial(learn, init="standard", games_per_step=step, test_games=0, **options), step


JOBS: dict[str, Job] = {
    "match": (partial(wyb.match, "standard", "classic"), 2000),
    "tdleaf-32": _learner(learning.train, 32),
    "tdleaf": _learner(learning.train),
    "patterns": _learner(learning.train, features="patterns"),
    "treestrap": _learner(learning.train, method="treestrap"),
    **{name: _learner(learning.evolve, method=name) for name in ("cmaes", "spsa", "duel")},
}


def measure(name: str, steps: int, cluster: LocalCluster, client: Client) -> Sequence[object]:
    job, step = JOBS[name]
    processes = [os.getpid(), *(each.pid for each in cluster.processes.values())]

    def clocks() -> np.ndarray:
        return np.array([1000 * sum(psutil.Process(each).cpu_times()[:2]) for each in processes])

    def cost(steps: int, **where: Any) -> np.ndarray:
        """Each process's time, and then the batches."""
        with get_task_stream(client) as tasks:
            before = clocks()
            job(games=steps * step, depth=2, **where)
            spent = clocks() - before
        return np.append(spent, len(tasks.data))

    def a_step(**where: Any) -> np.ndarray:
        cost(1, **where)  # compiles
        return (cost(1 + steps, **where) - cost(1, **where)) / steps

    local = a_step(workers=1)[0]
    own, scheduler, *workers, batches = a_step(scheduler=cluster.address)
    extra = own + scheduler + sum(workers) - local
    figures = local, own, scheduler, sum(workers), batches, extra / batches
    return name, step, *(f"{each:,.0f}" for each in figures)


def main(names: Names = None, steps: Annotated[int, typer.Option(min=1)] = 8) -> None:
    names = chosen(names, JOBS)
    with LocalCluster(new_folder()) as cluster:
        cluster.add_workers("one", "two")
        with Client(cluster.address, set_as_default=False) as client:
            headings = ["One thread", "Client", "Scheduler", "Workers", "Batches", "Extra a batch"]
            rows = (measure(name, steps, cluster, client) for name in names)
            print_table(["Job", "Games", *headings], rows)
