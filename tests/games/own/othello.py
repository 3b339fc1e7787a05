"""Othello as a student might write it: passes, captures, and a score that decides the end."""

from wyb.kernel import DRAW, ONGOING, Moves, Option, State, feature

SIDES = ("black", "white")
OPTIONS = {"size": Option(6, range(4, 9, 2))}
TURN, PASSES, SIZE, BOARD = range(4)
PASS = 64
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
STONES = (1, -1)


def MAX_MOVES(size):
    return size * size


def start(size: int) -> State:
    state = [0, 0, size] + [0] * (size * size)
    low = size // 2 - 1
    for row, column, stone in ((0, 0, -1), (0, 1, 1), (1, 0, 1), (1, 1, -1)):
        state[BOARD + (low + row) * size + low + column] = stone
    return state


def stone_at(state, row, column, outside=0):
    size = state[SIZE]
    if 0 <= row < size and 0 <= column < size:
        return state[BOARD + row * size + column]
    return outside


def flips(state: State, row: int, column: int, stone: int) -> list[tuple[int, int]]:
    found = []
    for down, right in DIRECTIONS:
        run = []
        r, c = row + down, column + right
        while stone_at(state, r, c) == -stone:
            run.append((r, c))
            r += down
            c += right
        if run and stone_at(state, r, c) == stone:
            found.extend(run)
    return found


def is_legal(state, row, column, side):
    return stone_at(state, row, column, 9) == 0 and len(flips(state, row, column, STONES[side])) > 0


def side_to_move(state: State) -> int:
    return state[TURN]


def generate_moves(state: State, moves: Moves) -> int:
    count = 0
    for row in range(state[SIZE]):
        for column in reversed(range(state[SIZE])):
            if is_legal(state, row, column, state[TURN]):
                moves[count] = 8 * row + column
                count += 1
    if not count:
        moves[0] = PASS
        return 1
    return count


def play(state: State, move: int) -> None:
    if move == PASS:
        state[PASSES] += 1
    else:
        row, column = divmod(move, 8)
        stone = STONES[state[TURN]]
        for r, c in flips(state, row, column, stone) + [(row, column)]:
            state[BOARD + r * state[SIZE] + c] = stone
        state[PASSES] = 0
    state[TURN] ^= 1


def outcome(state: State) -> int:
    if state[PASSES] < 2:
        return ONGOING
    lead = sum(state[BOARD:])
    return DRAW if lead == 0 else 0 if lead > 0 else 1


def action_of(state, move):
    return None if move == PASS else divmod(move, 8)


def format_board(state):
    size = state[SIZE]
    cells = "".join(".XO"[stone] for stone in state[BOARD:])
    rows = [cells[first : first + size] for first in range(0, len(cells), size)]
    return "\n".join([*rows, f"{SIDES[state[TURN]]} {state[PASSES]}"])


def parse_board(text, size):
    *rows, side, passes = text.split()
    stones = [{"X": 1, "O": -1, ".": 0}[symbol] for symbol in "".join(rows)]
    return [SIDES.index(side), int(passes), len(rows), *stones]


def options_of(state):
    return {"size": state[SIZE]}


@feature
def discs(state: State, side: int) -> float:
    return state[BOARD:].count(STONES[side]) - state[BOARD:].count(-STONES[side])


@feature
def corners(state, side):
    last = state[SIZE] - 1
    return STONES[side] * sum(stone_at(state, r, c) for r in (0, last) for c in [0, last])


@feature
def mobility(state, side):
    size = state[SIZE]
    counts = [0, 0]
    for player in (0, 1):
        counts[player] = sum(
            1 for r in range(size) for c in range(size) if is_legal(state, r, c, player)
        )
    return (counts[side] - counts[1 - side]) / (sum(counts) + 1)
