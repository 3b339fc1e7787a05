"""Every figure on playing strength in docs/benchmarks.md. All of it takes about 15 minutes."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import learning
import wyb
from wyb._arena.result import elo_text

MOVE_TIME = 0.0005
SEED = 2024  # for the matches; no run uses it


def report(label: str, first: wyb.Weights | str, second: str, games: int, **options: Any) -> None:
    result = wyb.match(first, second, games=games, seed=SEED, **options)
    counts = f"{result.wins}, {result.draws}, {result.losses}"
    print(f"| {label} | `{second}` | {result.limit} | {counts} | {elo_text(result)} |", flush=True)


def default_runs() -> None:
    for seed in (1, 2, 3):
        weights = learning.train(seed=seed, test_games=0)
        report(f"`wyb train --seed {seed}`", weights, "classic", 1000, depth=3)


def other_learners() -> None:
    weights = learning.train(init="classic", test_games=0)
    report("`wyb train --init classic`", weights, "classic", 1000, depth=2)
    weights = learning.train(method="treestrap", test_games=0)
    report("`wyb train --method treestrap`", weights, "classic", 1000, depth=3)
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        wyb.match("standard", "standard", games=12_000, depth=1, record=record)
        weights = learning.fit(record, test_games=0)
    report(
        "`wyb fit` on 12,000 games of `standard`",
        weights,
        "classic",
        1000,
        depth=3,
    )


def evolution() -> None:
    runs = [("cmaes", 90_000, 1), ("cmaes", 90_000, 2), ("spsa", 16_000, 1), ("duel", 16_000, 1)]
    for method, games, seed in runs:
        began = time.monotonic()
        options: Any = {"method": method, "games": games, "seed": seed, "test_games": 0}
        weights = learning.evolve(init="classic", **options)
        label = f"`{method}` from `classic`, seed {seed}, {games:,} games"
        report(f"{label} in {time.monotonic() - began:.0f} s", weights, "classic", 4000, depth=2)


def champion() -> None:
    report("`first_champion`", "first_champion", "defence", 1000, depth=2)
    report("`first_champion`", "first_champion", "classic", 1000, move_time=MOVE_TIME)
    unfiltered: Any = {"move_time": MOVE_TIME, "unfiltered": True}
    report("`first_champion`, with `--unfiltered`", "first_champion", "classic", 1000, **unfiltered)
    report("`first_champion`", "first_champion", "standard", 1000, move_time=MOVE_TIME)
    report("`first_champion`", "first_champion", "mcts", 200, move_time=MOVE_TIME)


SECTIONS: dict[str, Callable[[], None]] = {
    each.__name__: each for each in (default_runs, other_learners, evolution, champion)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    for section in parser.parse_args().only:
        SECTIONS[section]()
