"""Every learner at equal CPU time on Watch Your Back!, over three seeds, against `classic`.

Each run has one worker, so that its budget in seconds is CPU time. `fit` spends half of its time
recording `classic` against itself. `--plot docs/images/learners.png` remakes the manual's picture.
"""

import statistics
from pathlib import Path
from time import monotonic
from typing import Any

from matplotlib.figure import Figure

import learning
import wyb

from ._files import new_folder
from ._matches import SEED
from ._options import Time
from ._tables import print_table

SEEDS = (1, 2, 3)
STARTS = {"from zero, on `standard`": None, "from `classic`, on its features": "classic"}
LEARNERS = ("tdleaf", "treestrap", "fit", "cmaes", "spsa", "duel")
_GAMES_A_BATCH = 200


def learned(name: str, time: float, seed: int, init: str | None) -> wyb.Weights:
    options: dict[str, Any] = {"seed": seed, "init": init, "workers": 1, "test_games": 0}
    if name != "fit":
        learn: Any = learning.train if name in ("tdleaf", "treestrap") else learning.evolve
        return learn(method=name, time=time, **options)
    began, folder, records = monotonic(), new_folder(), list[Path]()
    while monotonic() - began < time / 2:
        records.append(folder / f"{len(records)}.jsonl")
        batch: dict[str, Any] = {"games": _GAMES_A_BATCH, "seed": 1000 * seed + len(records)}
        wyb.match("classic", "classic", depth=1, record=records[-1], workers=1, **batch)
    return learning.fit(*records, time=time / 2, **options)


def rated(weights: wyb.Weights, games: int) -> list[float]:
    """The Elo, or a sweep's bound, and how far its interval runs below and above."""
    result = wyb.match(weights, "classic", games=games, depth=2, seed=SEED, workers=1)
    elo = next(each for each in (result.elo, *result.elo_interval, 0.0) if each is not None)
    return [elo, *(0.0 if end is None else abs(end - elo) for end in result.elo_interval)]


def draw(
    results: dict[tuple[str, str | None, int], list[float]], seconds: float, file: Path
) -> None:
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
        axes.locator_params(axis="x", nbins=6)
        axes.set_ylim(len(LEARNERS) - 0.5, -0.5)
    figure.savefig(file, dpi=110)


def main(time: Time = 8, games: int = 300, plot: Path | None = None) -> None:
    results = {}

    def cell(name: str, init: str | None) -> str:
        for seed in SEEDS:
            results[name, init, seed] = rated(learned(name, time, seed, init), games)
        elos = [results[name, init, seed][0] for seed in SEEDS]
        return f"**{statistics.mean(elos):+.0f}** ({', '.join(f'{each:+.0f}' for each in elos)})"

    rows = ([f"`{name}`", *(cell(name, init) for init in STARTS.values())] for name in LEARNERS)
    print_table(["Learner", *STARTS], rows)
    if plot:
        draw(results, time, plot)
