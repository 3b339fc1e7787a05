"""Ultimate tic-tac-toe, with only its cells declared. A move names the board of the next."""

from wyb.kernel import DRAW, ONGOING, Board, Content

MAX_MOVES = CELLS = 81
TURN, TARGET, RESULT, OWNERS = range(CELLS, CELLS + 4)  # OWNERS has a word for each small board
EMPTY, ANYWHERE = 2, 9
BOARD = Board.squares(9, 9, [Content("mark", 0), Content("mark", 1), Content("empty")])

CORNERS = [27 * row + 3 * column for row in range(3) for column in range(3)]
LINES = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)]
WORDS = [[corner + at // 3 * 9 + at % 3 for at in range(9)] for corner in CORNERS]
WORDS.append([OWNERS + at for at in range(9)])


def start():
    return [EMPTY] * CELLS + [0, ANYWHERE, ONGOING] + [ONGOING] * 9


def side_to_move(state):
    return state[TURN]


def outcome(state):
    return state[RESULT]


def generate_moves(state, moves):
    count = 0
    for move in range(CELLS):
        board, at = divmod(move, 9)
        is_open = state[OWNERS + board] == ONGOING and state[TARGET] in (board, ANYWHERE)
        if is_open and state[WORDS[board][at]] == EMPTY:
            moves[count] = move
            count += 1
    return count


def judged(state, words, side, free):
    for first, step in LINES:
        if (
            state[words[first]]
            == state[words[first + step]]
            == state[words[first + 2 * step]]
            == side
        ):
            return side
    for word in words:
        if state[word] == free:
            return ONGOING
    return DRAW


def play(state, move):
    side, (board, at) = state[TURN], divmod(move, 9)
    state[WORDS[board][at]], state[TURN] = side, 1 - side
    state[OWNERS + board] = judged(state, WORDS[board], side, EMPTY)
    state[TARGET] = at if state[OWNERS + at] == ONGOING else ANYWHERE
    state[RESULT] = judged(state, WORDS[9], side, ONGOING)
