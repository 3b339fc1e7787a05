"""Go on 5 x 5: strings for stones and moves, flood fills, an optional ko, and trial moves."""

import copy
from dataclasses import dataclass, field

from wyb.kernel import ONGOING, Board, Content

N, FILES = 5, "abcde"
POINTS = {f"{FILES[x]}{y + 1}": (x, y) for x in range(N) for y in range(N)}
ENEMY = {"B": "W", "W": "B"}


@dataclass
class State:
    grid: list[list[str]] = field(default_factory=lambda: [["."] * N for _ in range(N)])
    player: str = "B"
    ko: tuple[int, int] | None = None
    passes: int = 0
    plies: int = 0


def start():
    return State()


def neighbours(x, y):
    around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
    return [(a, b) for a, b in around if 0 <= a < N and 0 <= b < N]


def region(grid, x, y):
    """The points joined to this one, and what borders them."""
    stack, points, borders = [(x, y)], {(x, y)}, set()
    while stack:
        for a, b in neighbours(*stack.pop()):
            if grid[b][a] != grid[y][x]:
                borders.add(grid[b][a])
            elif (a, b) not in points:
                points.add((a, b))
                stack.append((a, b))
    return points, borders


def place(state, x, y):
    state.grid[y][x] = state.player
    captured = []
    for a, b in neighbours(x, y):
        if state.grid[b][a] == ENEMY[state.player]:
            stones, borders = region(state.grid, a, b)
            if "." not in borders:
                captured.extend(stones)
                for p, q in stones:
                    state.grid[q][p] = "."
    return captured


def generate_moves(state):
    for name, (x, y) in POINTS.items():
        if state.grid[y][x] == "." and (x, y) != state.ko:
            place(trial := copy.deepcopy(state), x, y)
            if "." in region(trial.grid, x, y)[1]:
                yield name
    yield "pass"


def play(state, move):
    state.ko = None
    match move:
        case "pass":
            state.passes += 1
        case _:
            x, y = FILES.index(move[0]), int(move[1:]) - 1
            captured = place(state, x, y)
            if len(captured) == 1 and len(region(state.grid, x, y)[0]) == 1:
                state.ko = captured[0]
            state.passes = 0
    state.player = ENEMY[state.player]
    state.plies += 1


def side_to_move(state):
    return "BW".index(state.player)


def outcome(state):
    if state.passes < 2 and state.plies < 60:
        return ONGOING
    area = {"B": 0, "W": 4.5}
    for x, y in POINTS.values():
        owners = region(state.grid, x, y)[1] if state.grid[y][x] == "." else {state.grid[y][x]}
        if len(owners) == 1:
            area[min(owners)] += 1
    return "BW".index(max(area, key=area.get))


BOARD = Board.squares(
    N,
    N,
    [Content("stone", 0), Content("stone", 1), Content("empty")],
    lambda state, cell: "BW.".index(state.grid[cell // N][cell % N]),
)
