"""The cells to click for a move, in a game that declares a board and no view.

A path that starts on a piece is clicked in its order, and any other in any order. A move with no
path gets a button, and moves that share one are offered as a choice, so every move can be played.
"""

from collections.abc import Callable, Iterator

from wyb._rules.spec import Action
from wyb.kernel import Cell, Picture

Path = tuple[str, ...]
Change = tuple[Cell, Cell]
Reading = Callable[[list[int], list[str]], list[str]]
"""From the numbers in an action, and the names of all cells, to the cells that it names."""

_MOST_CLICKS = 6


def _as_rows_and_columns(numbers: list[int], names: list[str]) -> list[str]:
    return [f"{row},{column}" for row, column in zip(numbers[::2], numbers[1::2], strict=False)]


def _as_columns_and_rows(numbers: list[int], names: list[str]) -> list[str]:
    return _as_rows_and_columns(numbers[::-1], names)[::-1] if len(numbers) % 2 == 0 else []


def _as_cell_numbers(numbers: list[int], names: list[str]) -> list[str]:
    return [names[number] if 0 <= number < len(names) else "" for number in numbers]


READINGS: tuple[Reading, ...] = (_as_rows_and_columns, _as_columns_and_rows, _as_cell_numbers)


def named_path(action: Action, reading: Reading, names: list[str]) -> Path:
    path = reading(list(_numbers_in(action)), names)
    return tuple(path) if set(path) <= set(names) else ()


def _numbers_in(action: Action) -> Iterator[int]:
    if isinstance(action, tuple | list):
        for part in action:
            yield from _numbers_in(part)
    elif not (action is None or isinstance(action, str)):
        yield int(action)


def seen_paths(before: Picture, afters: list[Picture], mover: int) -> list[Path]:
    """From what each move changes. Moves that would share a path add the cells that differ."""
    changes = [
        [(old, new) for old, new in zip(before.cells, after.cells, strict=True) if old != new]
        for after in afters
    ]
    paths = [_main_path(each, mover) for each in changes]
    shared: dict[Path, set[Change]] = {}
    for path, each in zip(paths, changes, strict=True):
        shared[path] = shared.get(path, set(each)) & set(each)
    longer = (
        (*path, *(new.name for old, new in each if (old, new) not in shared[path]))
        for path, each in zip(paths, changes, strict=True)
    )
    return [each if len(each) <= _MOST_CLICKS else () for each in map(_each_once, longer)]


def _each_once(path: Path) -> Path:
    return tuple(dict.fromkeys(path))


def _main_path(changes: list[Change], mover: int) -> Path:
    """Where the mover's pieces left and landed, or else whatever has changed."""
    left: list[str] = []
    placed: list[str] = []
    taken_over: list[str] = []
    for old, new in changes:
        if new.piece and new.piece.side == mover:
            (taken_over if old.piece else placed).append(new.name)
        elif old.piece and old.piece.side == mover:
            left.append(old.name)
    landed = placed or taken_over
    were_moved = len(left) in (1, len(landed))
    return tuple((left if were_moved else []) + landed or [new.name for _, new in changes])
