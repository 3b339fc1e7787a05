"""Each learner at its full budget on Watch Your Back!, against `classic` or its own start.

Budgets are in games and limits in plies, so the figures are the same on any machine, but for those
of `cmaes`, which has 180 seconds. All the rows take about 10 minutes on two cores.
"""

from collections.abc import Sequence
from typing import NamedTuple

import wyb

from ._commands import learn
from ._files import new_folder
from ._matches import HEADINGS, SEED, cells
from ._options import Names, Scale, chosen
from ._tables import print_table


class Row(NamedTuple):
    command: str
    budget: int  # for `fit`, in games of `standard` against itself
    depth: int
    games: int
    seeds: tuple[int, ...] = (1,)
    rival: str = "classic"
    unit: str = "games"


_TRAINED = "first_champion"
ROWS = {
    "tdleaf": Row("train", 12_800, 3, 1000, (1, 2)),
    "treestrap": Row("train --method treestrap", 12_800, 3, 1000),
    "fit": Row("fit", 12_000, 3, 1000),
    "cmaes": Row("evolve --init classic", 180, 2, 4000, unit="time"),
    "spsa": Row("evolve --init classic --method spsa", 16_000, 2, 4000),
    "duel": Row("evolve --init classic --method duel", 16_000, 2, 4000),
    "hand-tuned-short": Row("train --init classic", 640, 2, 2000),
    "hand-tuned": Row("train --init classic", 12_800, 2, 2000),
    "trained-short": Row(f"train --init {_TRAINED}", 640, 2, 2000, rival=_TRAINED),
    "trained": Row(f"train --init {_TRAINED}", 12_800, 2, 2000, rival=_TRAINED),
}


def measure(row: Row, seed: int, scale: float, workers: int | None) -> Sequence[object]:
    budget, games = round(row.budget * scale), round(row.games * scale)
    if row.command == "fit":
        record = new_folder() / "games.jsonl"
        wyb.match("standard", "standard", games=budget, depth=1, record=record, workers=workers)
        weights, _ = learn("fit", record, seed=seed, workers=workers)
    else:
        weights, run = learn(*row.command.split(), seed=seed, workers=workers, **{row.unit: budget})
        budget = run.json["games"]
    result = wyb.match(weights, row.rival, games=games, depth=row.depth, seed=SEED, workers=workers)
    return f"`{row.command}`", f"{budget:,}", seed, f"`{row.rival}`", *cells(result)


def main(names: Names = None, scale: Scale = 1, workers: int | None = None) -> None:
    runs = [(ROWS[name], seed) for name in chosen(names, ROWS) for seed in ROWS[name].seeds]
    rows = (measure(row, seed, scale, workers) for row, seed in runs)
    print_table(["Command", "Games", "Seed", "Against", *HEADINGS], rows)
