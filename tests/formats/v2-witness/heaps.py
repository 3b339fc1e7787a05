"""Take 1 to 3 from a heap. Whoever has taken more wins, or with `misere` less."""

from wyb.kernel import DRAW, ONGOING, Option

OPTIONS = {"size": Option(3, range(3, 5)), "misere": Option(0, range(2))}
MAX_MOVES = 12
TURN, FIRST, SECOND = 0, 1, 2
HEAPS = 3


def start(size, misere):
    return [0, 0, 0] + [7] * size + [misere]


def side_to_move(state):
    return state[TURN]


def outcome(state):
    if sum(state[HEAPS:-1]):
        return ONGOING
    if state[FIRST] == state[SECOND]:
        return DRAW
    return int(state[FIRST] < state[SECOND]) ^ state[-1]


def generate_moves(state, moves):
    count = 0
    for heap in range(len(state) - HEAPS - 1):
        for taken in range(1, 1 + min(3, state[HEAPS + heap])):
            moves[count] = heap * 4 + taken
            count += 1
    return count


def play(state, move):
    heap, taken = divmod(move, 4)
    state[HEAPS + heap] -= taken
    state[SECOND if state[TURN] else FIRST] += taken
    state[TURN] = 1 - state[TURN]
