"""Freckers, the 2025 course game of COMP30024: race six frogs across a pond of lily pads.

A frog steps or hops forwards or sideways onto a pad, and the pad that it leaves sinks. Only the
last cell of a series of hops needs a pad. Instead of moving, a side may grow pads around its frogs.
"""

from wyb.kernel import DRAW, ONGOING, Board, Content, lowest_bit

NAME = "freckers"
SIDES = ("red", "blue")
MAX_MOVES = 128
N = 8
CELLS = N * N
TURN, PLY = CELLS, CELLS + 1
RED, BLUE, PAD, WATER = 0, 1, 2, 3
SYMBOLS = "RB*."
GROW = CELLS * CELLS
MAX_TURNS = 150
BOARD = Board.squares(
    N, N, [Content("frog", side=RED), Content("frog", side=BLUE), Content("pad"), Content("water")]
)

WAYS = [[(f, -1), (f, 0), (f, 1), (0, -1), (0, 1)] for f in (1, -1)]


def _reach(cell, ways, k):
    r, c = divmod(cell, N)
    return [
        (r + k * a) * N + c + k * b for a, b in ways if 0 <= r + k * a < N and 0 <= c + k * b < N
    ]


STEPS = [[_reach(cell, ways, 1) for cell in range(CELLS)] for ways in WAYS]
HOPS = [[_reach(cell, ways, 2) for cell in range(CELLS)] for ways in WAYS]
AROUND = [sorted(set(STEPS[0][cell] + STEPS[1][cell])) for cell in range(CELLS)]


def start():
    state = [WATER] * CELLS + [RED, 0]
    for c in range(N):
        edge = c in (0, N - 1)
        state[c], state[56 + c] = (PAD, PAD) if edge else (RED, BLUE)
        if not edge:
            state[8 + c] = state[48 + c] = PAD
    return state


def side_to_move(state):
    return state[TURN]


def outcome(state):
    red = blue = 0
    for c in range(N):
        red += state[56 + c] == RED
        blue += state[c] == BLUE
    if red < 6 and blue < 6 and state[PLY] < MAX_TURNS:
        return ONGOING
    return DRAW if red == blue else RED if red > blue else BLUE


def landings(state, side, origin):
    """The cells that hops reach, each as bit cell // 2: a hop keeps the column's parity."""
    seen, todo = 0, 1 << (origin >> 1)
    while todo:
        cell = 2 * lowest_bit(todo) + (origin & 1)
        todo &= todo - 1
        for target in HOPS[side][cell]:
            bit = 1 << (target >> 1)
            if state[(cell + target) >> 1] < PAD and state[target] >= PAD and not seen & bit:
                seen |= bit
                todo |= bit
    return seen


def generate_moves(state, moves):
    side = state[TURN]
    count = 0
    for cell in range(CELLS):
        if state[cell] == side:
            rest = landings(state, side, cell)
            while rest:
                target = 2 * lowest_bit(rest) + (cell & 1)
                rest &= rest - 1
                if state[target] == PAD:
                    moves[count] = cell * CELLS + target
                    count += 1
            for target in STEPS[side][cell]:
                if state[target] == PAD:
                    moves[count] = cell * CELLS + target
                    count += 1
    moves[count] = GROW
    return count + 1


def play(state, move):
    side = state[TURN]
    if move == GROW:
        for cell in range(CELLS):
            if state[cell] == side:
                for near in AROUND[cell]:
                    if state[near] == WATER:
                        state[near] = PAD
    else:
        origin, target = divmod(move, CELLS)
        state[origin], state[target] = WATER, side
    state[TURN] = 1 - side
    state[PLY] += 1


def action_of(state, move):
    return "grow" if move == GROW else (divmod(move // CELLS, N), divmod(move % CELLS, N))


def winning_shape(state):
    red, blue = state[CELLS - N : CELLS].count(RED), state[:N].count(BLUE)
    if max(red, blue) == 6:
        return "all six frogs have crossed"
    score = f"red has {red} across and blue has {blue}"
    return "" if outcome(state) == ONGOING else f"after {state[PLY]} turns, {score}"


def format_board(state):
    rows = (" ".join(SYMBOLS[x] for x in state[r * N : r * N + N]) for r in range(N))
    return "\n".join(rows) + f"\nply {state[PLY]}"


def parse_board(text):
    *cells, _, ply = text.split()
    if len(cells) != CELLS or not set(cells) <= set(SYMBOLS):
        raise ValueError("a board is 8 rows of 8 of R B * . and then 'ply N'")
    return [SYMBOLS.index(x) for x in cells] + [int(ply) % 2, int(ply)]


def to_referee(state, move):
    """The referee wants each step or hop of the way, so find a shortest one."""
    from referee.game import Coord, Direction, GrowAction, MoveAction

    if move == GROW:
        return GrowAction()
    side, (origin, target) = state[TURN], divmod(move, CELLS)

    def towards(cell, near):
        return (Direction((near // N - cell // N, near % N - cell % N)),)

    paths = {origin: ()}
    if target in STEPS[side][origin]:
        paths[target] = towards(origin, target)
    while target not in paths:
        for cell, path in list(paths.items()):
            for landing in HOPS[side][cell]:
                over = (cell + landing) // 2
                if state[over] < PAD <= state[landing]:
                    paths.setdefault(landing, path + towards(cell, over))
    return MoveAction(Coord(*divmod(origin, N)), paths[target])


def from_referee(state, action):
    """Several paths may lead to one cell, and they are all one move here."""
    from referee.game import GrowAction

    if isinstance(action, GrowAction):
        return GROW
    origin = target = action.coord.r * N + action.coord.c
    for direction in action.directions:
        step = direction.r * N + direction.c
        target += 2 * step if state[target + step] < PAD else step
    return origin * CELLS + target
