"""Results as Markdown, for docs/benchmarks.md."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ._commands import INSTALLED

Rows = Iterator[Sequence[object]]
Samples = Iterator[tuple[str, float]]


def print_table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Each row shows as soon as it is known, so an interrupted benchmark loses only one."""

    def show(cells: Iterable[object]) -> None:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)

    show(headings)
    show("---" for _ in headings)
    for row in rows:
        show(row)


def print_medians(
    measure: Callable[[Path], Samples], rounds: int, versions: list[Path] | None = None
) -> None:
    """Each round takes one sample of everything, so that drift touches all figures alike.

    `measure` is given each version's `wyb` command in turn.
    """
    commands = versions or [INSTALLED]
    samples: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in commands])
    for _ in range(rounds):
        for column, command in enumerate(commands):
            for name, value in measure(command):
                samples[name][column].append(value)
    rows = ([name, *map(_median, columns)] for name, columns in samples.items())
    print_table(["Measure", *versions] if versions else ["Measure", "Median"], rows)


def _median(values: list[float]) -> str:
    return f"{float(f'{statistics.median(values):.3g}'):,.10g}" if values else ""
