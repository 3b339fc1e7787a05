"""Step four men into the far corner, which random play never does. The ply's parity is the turn."""

from wyb.kernel import DRAW, ONGOING, Board, Content, Option

ENDLESS, DRAWN, LEVEL_COUNT, BIASED_COUNT, HIDDEN_GOAL, NO_GOAL = range(6)
OPTIONS = {"rules": Option(ENDLESS, range(6))}
MAX_MOVES, MAX_PLIES, LAST_PLY = 33, 100, 80
N, CELLS, PLY, RULES, PASS = 6, 36, 36, 37, 36 * 36
EMPTY = 2
BOARD = Board.squares(N, N, [Content("man", 0), Content("man", 1), Content("empty")])

HOMES = [(0, 1, 6, 7), (35, 34, 29, 28)]
MIDDLE = (14, 15, 20, 21)
NEAR = [
    [to for to in range(CELLS) if max(abs(to // N - at // N), abs(to % N - at % N)) == 1]
    for at in range(CELLS)
]


def start(rules):
    return [0 if at in HOMES[0] else 1 if at in HOMES[1] else EMPTY for at in range(CELLS)] + [
        0,
        rules,
    ]


def side_to_move(state):
    return state[PLY] % 2


def men(state, side, cells):
    return sum([state[cell] == side for cell in cells])


def outcome(state):
    rules = state[RULES]
    for side in (0, 1):
        if men(state, side, HOMES[1 - side]) == 4 and rules < HIDDEN_GOAL:
            return side
    if state[PLY] != LAST_PLY or rules in (ENDLESS, NO_GOAL):
        return ONGOING
    lead = 2 * (men(state, 0, MIDDLE) - men(state, 1, MIDDLE)) - (rules == BIASED_COUNT)
    return DRAW if lead == 0 or rules == DRAWN else int(lead < 0)


def generate_moves(state, moves):
    moves[0], count = PASS, 1
    for cell in range(CELLS):
        if state[cell] == state[PLY] % 2:
            for target in NEAR[cell]:
                if state[target] == EMPTY:
                    moves[count] = CELLS * cell + target
                    count += 1
    return count


def play(state, move):
    if move != PASS:
        state[move // CELLS], state[move % CELLS] = EMPTY, state[PLY] % 2
    state[PLY] += 1
