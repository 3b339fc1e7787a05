"""The wait that an edit of the Connect Four example adds to a 64-game run, and its search speed.

To compare two versions, give the `wyb` command of each. Their runs are interleaved.
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wyb._base.tables import columns

EXAMPLE = (Path(__file__).parents[1] / "docs" / "examples" / "connect_four.py").read_text()

# Each changes the code and not its meaning, by a number that no cache has seen.
EDITS = {
    "a rule": ("count += 1", "count += 1 + column // {}"),
    "a feature": ("column.count(side) -", "side // {} + column.count(side) -"),
    "a helper of rules and features": ("sum(state[cell] ==", "sum(state[cell + side // {}] =="),
}


def measure(wyb: str, folder: Path) -> Iterator[tuple[str, float]]:
    game = folder / "connect_four.py"

    def run(text: str, *words: str) -> tuple[float, str]:
        game.write_text(text)
        began, command = time.perf_counter(), [wyb, *words, "--game", game.name, "--json"]
        done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        return time.perf_counter() - began, done.stdout

    def train(text: str) -> float:
        return run(text, "train", "--games", "64", "--test-games", "20")[0]

    train(EXAMPLE)
    yield "a warm run, s", (warm := train(EXAMPLE))
    for name, (old, new) in EDITS.items():
        edited = EXAMPLE.replace(old, new.format(random.randrange(100, 2**30)))
        assert edited != EXAMPLE
        yield f"more after editing {name}, s", train(edited) - warm
    bench = json.loads(run(EXAMPLE, "bench", "--depth", "9")[1])
    yield "thousand nodes/s", bench["nodes_per_second"] / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wyb", nargs="*", default=[str(Path(sys.executable).with_name("wyb"))])
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for _, wyb in itertools.product(range(given.rounds), given.wyb):
            for name, figure in measure(wyb, Path(folder)):
                figures[name][wyb].append(figure)
    rows = [
        (name, *(f"{statistics.median(each):.1f}" for each in by_version.values()))
        for name, by_version in figures.items()
    ]
    print(columns([("", *given.wyb), *rows]))


if __name__ == "__main__":
    main()
