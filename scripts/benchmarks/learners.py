"""Every learner at equal CPU time, over three seeds: a table, and the plot of docs/learners.md.

Each run has one worker, so that its budget in seconds is CPU time. Two run at once. The time of
`fit` includes playing its games.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

import learning
import wyb
from wyb._arena.result import elo_or_bound

SEEDS = (1, 2, 3)
STARTS = {"from zero, on `standard`": None, "from `classic`, on its features": "classic"}
PLOT = Path(__file__).parents[1] / "docs" / "images" / "learners.png"
_GAMES_A_BATCH = 200


def record_and_fit(time_: float, seed: int, init: str | None, **options: Any) -> wyb.Weights:
    """Half the time goes to recording `classic` against itself."""
    began = time.monotonic()
    records: list[Path] = []
    with tempfile.TemporaryDirectory() as folder:
        while time.monotonic() - began < time_ / 2:
            records.append(Path(folder, f"{len(records)}.jsonl"))
            batch: dict[str, Any] = {
                "games": _GAMES_A_BATCH,
                "seed": 1000 * seed + len(records),
                "workers": 1,
            }
            wyb.match("classic", "classic", depth=1, record=records[-1], **batch)
        return learning.fit(*records, time=time_ / 2, seed=seed, init=init, **options)


def _timed(learn: Callable[..., wyb.Weights], time_: float, **options: Any) -> wyb.Weights:
    return learn(time=time_, **options)


LEARNERS: dict[str, Callable[..., wyb.Weights]] = {
    **{name: partial(_timed, learning.train, method=name) for name in ("tdleaf", "treestrap")},
    "fit": record_and_fit,
    **{name: partial(_timed, learning.evolve, method=name) for name in ("cmaes", "spsa", "duel")},
}


def measure(seconds: float, games: int, job: tuple[str, str | None, int]) -> list[float]:
    """The Elo, and how far its interval runs below and above."""
    name, init, seed = job
    weights = LEARNERS[name](time_=seconds, seed=seed, init=init, workers=1, test_games=0)
    result = wyb.match(weights, "classic", games=games, depth=2, seed=100 + seed, workers=1)
    elo = elo_or_bound(result)
    return [elo, *(0.0 if end is None else abs(end - elo) for end in result.elo_interval)]


def plot(results: dict[tuple[str, str | None, int], list[float]], seconds: float) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for axes, (title, init) in zip(figure.subplots(1, 2, sharey=True), STARTS.items(), strict=True):
        for place, name in enumerate(LEARNERS):
            elos, *errors = zip(*(results[name, init, seed] for seed in SEEDS), strict=True)
            axes.errorbar(
                elos,
                [place - 0.2, place, place + 0.2],
                xerr=errors,
                fmt="o",
                markersize=4,
                color="#1f5fa8",
            )
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.set_yticks(range(len(LEARNERS)), list(LEARNERS))
        axes.set(title=title.replace("`", ""), xlabel=f"Elo on classic after {seconds:g} CPU s")
        axes.set_ylim(len(LEARNERS) - 0.5, -0.5)
    figure.savefig(PLOT, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--games", type=int, default=300, help="in each rating match")
    given = parser.parse_args()
    jobs = [(name, init, seed) for name in LEARNERS for init in STARTS.values() for seed in SEEDS]
    with ProcessPoolExecutor(2) as pool:
        rated = pool.map(partial(measure, given.seconds, given.games), jobs)
        results = dict(zip(jobs, rated, strict=True))
    print(f"| Learner | {' | '.join(STARTS)} |\n|---|--:|--:|")
    for name in LEARNERS:
        cells = []
        for init in STARTS.values():
            elos = [results[name, init, seed][0] for seed in SEEDS]
            cells.append(
                f"**{statistics.mean(elos):+.0f}** ({', '.join(f'{e:+.0f}' for e in elos)})"
            )
        print(f"| `{name}` | {' | '.join(cells)} |")
    plot(results, given.seconds)


if __name__ == "__main__":
    main()
