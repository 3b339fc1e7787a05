"""Walk a pawn down or up a strip of hexagons. At the far end it becomes a king or a knight."""

from wyb.kernel import ONGOING, Board, Content, Repetition

SIDES = ("red", "green")
MAX_MOVES = 4
REPETITION = Repetition(3)
KINDS = ("pawn", "king", "knight")
EMPTY, TURN = 6, 8
BOARD = Board.hexagons(
    [2, 2, 2, 2], [*(Content(kind, side) for kind in KINDS for side in (0, 1)), Content("<i>")]
)


def start():
    return [0, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, 1, 0]


def side_to_move(state):
    return state[TURN]


def outcome(state):
    return 0 if state[6] != EMPTY else 1 if state[1] != EMPTY else ONGOING


def pawn_of(state):
    return state[:TURN].index(state[TURN])


def generate_moves(state, moves):
    """A move is the kind that the pawn ends as, or 3 to stay."""
    if pawn_of(state) == 4 - state[TURN]:
        moves[0], moves[1] = 1, 2
    else:
        moves[0], moves[1] = 0, 3
    return 2


def play(state, move):
    side, cell = state[TURN], pawn_of(state)
    if move != 3:
        state[cell], state[cell + 2 - 4 * side] = EMPTY, 2 * move + side
    state[TURN] = 1 - side


def action_of(state, move):
    return ("walk", "king", "knight", None)[move]
