"""Chess with the full rules, a board and no features. Board text is FEN, and actions are UCI's."""

from wyb.kernel import DRAW, ONGOING, Board, Content, Repetition

NAME = "chess"
SIDES = ("white", "black")
MAX_MOVES = 256

N, CELLS = 8, 64  # cell 0 is a8, and cell 63 is h1
TURN, RIGHTS, PASSANT, QUIET, RESULT, KINGS = range(CELLS, CELLS + 6)
POSITION_WORDS = QUIET
REPETITION = Repetition(3)

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)  # a piece is 6 * side + kind
EMPTY, NOWHERE = 12, 64
LETTERS = "PNBRQKpnbrqk."
KINDS = ("pawn", "knight", "bishop", "rook", "queen", "king")
BOARD = Board.squares(
    N, N, [Content(kind, side) for side in (0, 1) for kind in KINDS] + [Content("empty")]
)
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def ray(cell, down, right, length):
    row, column = divmod(cell, N)
    steps = [(row + k * down, column + k * right) for k in range(1, length + 1)]
    return [r * N + c for r, c in steps if 0 <= r < N and 0 <= c < N]


def rays(ways, length):
    return [[r for way in ways if (r := ray(cell, *way, length))] for cell in range(CELLS)]


def steps(ways):
    return [[line[0] for line in lines] for lines in rays(ways, 1)]


STRAIGHT = [(-1, 0), (1, 0), (0, -1), (0, 1)]
ASLANT = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
JUMPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
PAWN_TAKES = [steps(ASLANT[:2]), steps(ASLANT[2:])]
KNIGHT_STEPS, KING_STEPS = steps(JUMPS), steps(STRAIGHT + ASLANT)
ROOK_RAYS, BISHOP_RAYS = rays(STRAIGHT, 7), rays(ASLANT, 7)
# REACH[kind - 1][cell] lists the lines along which a piece other than a pawn moves.
REACH = [
    rays(JUMPS, 1),
    BISHOP_RAYS,
    ROOK_RAYS,
    rays(STRAIGHT + ASLANT, 7),
    rays(STRAIGHT + ASLANT, 1),
]
WORTH = (1, 3, 3, 5, 9, 0)  # only for leaving out losing captures; the evaluation never sees it
AHEAD, HOME_ROW, LAST_ROW = (-N, N), (6, 1), (0, 7)
# Castling rights are bits for K, Q, k and q. A move from or to a cell keeps only these.
KEEPS = [{63: 14, 56: 13, 60: 12, 7: 11, 0: 7, 4: 3}.get(cell, 15) for cell in range(CELLS)]


def start():
    return parse_board(START)


def side_to_move(state):
    return state[TURN]


def outcome(state):
    return state[RESULT]


def slides_to(state, lines, piece, queen, left, taken, entered):
    for line in lines:
        for cell in line:
            if cell == entered:
                break
            if cell != left and cell != taken and state[cell] != EMPTY:
                if state[cell] == piece or state[cell] == queen:
                    return True
                break
    return False


def attacked(state, cell, by, left, taken, entered):
    """Would `by` attack `cell`, with `left` and `taken` emptied and a defender on `entered`?"""
    base = 6 * by
    for near in PAWN_TAKES[1 - by][cell]:
        if state[near] == base + PAWN and near != taken:
            return True
    for near in KNIGHT_STEPS[cell]:
        if state[near] == base + KNIGHT and near != taken:
            return True
    for near in KING_STEPS[cell]:
        if state[near] == base + KING:
            return True
    return slides_to(
        state, ROOK_RAYS[cell], base + ROOK, base + QUEEN, left, taken, entered
    ) or slides_to(state, BISHOP_RAYS[cell], base + BISHOP, base + QUEEN, left, taken, entered)


def in_check(state, side):
    return attacked(state, state[KINGS + side], 1 - side, NOWHERE, NOWHERE, NOWHERE)


def is_safe(state, origin, target):
    """Does this move keep the mover's king out of check?"""
    side, taken = state[TURN], target
    if target == state[PASSANT] and state[origin] % 6 == PAWN:
        taken = target - AHEAD[side]
    king = target if origin == state[KINGS + side] else state[KINGS + side]
    return not attacked(state, king, 1 - side, origin, taken, target)


def add(state, moves, count, origin, target):
    """A move is 4096 * promotion + 64 * origin + target."""
    if not is_safe(state, origin, target):
        return count
    if state[origin] % 6 == PAWN and target // N == LAST_ROW[state[TURN]]:
        for kind in (QUEEN, KNIGHT, ROOK, BISHOP):
            moves[count] = 4096 * kind + 64 * origin + target
            count += 1
        return count
    moves[count] = 64 * origin + target
    return count + 1


def may_castle(state, king, step, gaps):
    for k in range(1, gaps + 1):
        if state[king + k * step] != EMPTY:
            return False
    for k in range(3):
        if attacked(state, king + k * step, 1 - state[TURN], NOWHERE, NOWHERE, NOWHERE):
            return False
    return True


def list_moves(state, moves, quiet_too):
    side, count = state[TURN], 0
    for cell in range(CELLS):
        if state[cell] // 6 != side:
            continue
        kind = state[cell] % 6
        if kind == PAWN:
            for target in PAWN_TAKES[side][cell]:
                if state[target] // 6 == 1 - side or target == state[PASSANT]:
                    count = add(state, moves, count, cell, target)
            target = cell + AHEAD[side]
            if state[target] == EMPTY and (quiet_too or target // N == LAST_ROW[side]):
                count = add(state, moves, count, cell, target)
                if cell // N == HOME_ROW[side] and state[target + AHEAD[side]] == EMPTY:
                    count = add(state, moves, count, cell, target + AHEAD[side])
            continue
        for line in REACH[kind - 1][cell]:
            for target in line:
                if state[target] != EMPTY:
                    if state[target] // 6 != side:
                        count = add(state, moves, count, cell, target)
                    break
                if quiet_too:
                    count = add(state, moves, count, cell, target)
    if quiet_too:
        king, rights = state[KINGS + side], state[RIGHTS] >> 2 * side
        if rights & 1 and may_castle(state, king, 1, 2):
            count = add(state, moves, count, king, king + 2)
        if rights & 2 and may_castle(state, king, -1, 3):
            count = add(state, moves, count, king, king - 2)
    return count


def generate_moves(state, moves):
    return list_moves(state, moves, True)


def noisy_moves(state, moves):
    """Quiescence tries these in the order given, so sort them, and drop those that lose."""
    kept = 0
    for index in range(list_moves(state, moves, False)):
        move = moves[index]
        origin, target = divmod(move % 4096, 64)
        if 0 < move // 4096 < QUEEN:
            continue
        if state[target] != EMPTY and WORTH[state[origin] % 6] > WORTH[state[target] % 6]:
            if attacked(state, target, 1 - state[TURN], origin, target, target):
                continue
        place = kept
        while place > 0 and move_score(state, moves[place - 1]) < move_score(state, move):
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move
        kept += 1
    return kept


def move_score(state, move):
    """Most valuable victim, least valuable attacker."""
    victim = state[move % 64]
    gain = 0 if victim == EMPTY else 10 * (victim % 6 + 1) - state[move // 64 % 64] % 6
    return gain + (40 if move // 4096 == QUEEN else 0)


def can_move(state):
    """`outcome` must know of mate, and `play` has no move list, so this repeats the generator."""
    side = state[TURN]
    for cell in range(CELLS):
        if state[cell] // 6 != side:
            continue
        kind = state[cell] % 6
        if kind == PAWN:
            for target in PAWN_TAKES[side][cell]:
                if state[target] // 6 == 1 - side or target == state[PASSANT]:
                    if is_safe(state, cell, target):
                        return True
            target = cell + AHEAD[side]
            if state[target] == EMPTY:
                if is_safe(state, cell, target):
                    return True
                if cell // N == HOME_ROW[side] and state[target + AHEAD[side]] == EMPTY:
                    if is_safe(state, cell, target + AHEAD[side]):
                        return True
            continue
        for line in REACH[kind - 1][cell]:
            for target in line:
                if state[target] // 6 != side and is_safe(state, cell, target):
                    return True
                if state[target] != EMPTY:
                    break
    return False


def cannot_mate(state):
    """Bare kings, with at most one knight or bishop."""
    minors = 0
    for cell in range(CELLS):
        if state[cell] != EMPTY and state[cell] % 6 != KING:
            if state[cell] % 6 != KNIGHT and state[cell] % 6 != BISHOP:
                return False
            minors += 1
    return minors <= 1


def settle(state):
    """Drop an en passant square that cannot be used, and say how the game stands."""
    side = state[TURN]
    if state[PASSANT] != NOWHERE:
        usable = False
        for cell in PAWN_TAKES[1 - side][state[PASSANT]]:
            if state[cell] == 6 * side + PAWN and is_safe(state, cell, state[PASSANT]):
                usable = True
        if not usable:
            state[PASSANT] = NOWHERE
    if not can_move(state):
        state[RESULT] = 1 - side if in_check(state, side) else DRAW
    elif state[QUIET] >= 100 or (state[QUIET] == 0 and cannot_mate(state)):
        state[RESULT] = DRAW


def play(state, move):
    side, promotion = state[TURN], move // 4096
    origin, target = divmod(move % 4096, 64)
    kind = state[origin] % 6
    state[QUIET] = 0 if kind == PAWN or state[target] != EMPTY else state[QUIET] + 1
    state[target] = 6 * side + (promotion if promotion else kind)
    state[origin] = EMPTY
    if kind == PAWN and target == state[PASSANT]:
        state[target - AHEAD[side]] = EMPTY
    if kind == KING:
        state[KINGS + side] = target
        if abs(target - origin) == 2:
            state[origin + 3 if target > origin else origin - 4] = EMPTY
            state[(origin + target) // 2] = 6 * side + ROOK
    double = kind == PAWN and abs(target - origin) == 2 * N
    state[PASSANT] = (origin + target) // 2 if double else NOWHERE
    state[RIGHTS] &= KEEPS[origin] & KEEPS[target]
    state[TURN] = 1 - side
    settle(state)


def name_of(cell):
    return "abcdefgh"[cell % N] + str(N - cell // N)


def action_of(state, move):
    promotion = LETTERS[6 + move // 4096] if move >= 4096 else ""
    return name_of(move // 64 % 64) + name_of(move % 64) + promotion


def format_board(state):
    board = "/".join("".join(LETTERS[x] for x in state[r * N : r * N + N]) for r in range(N))
    for run in range(N, 0, -1):
        board = board.replace("." * run, str(run))
    rights = "".join(x for bit, x in enumerate("KQkq") if state[RIGHTS] >> bit & 1) or "-"
    passant = "-" if state[PASSANT] == NOWHERE else name_of(state[PASSANT])
    return f"{board} {'wb'[state[TURN]]} {rights} {passant} {state[QUIET]} 1"


def parse_board(text):
    board, turn, rights, passant, *counters = text.split()
    board = "".join("." * int(x) if x.isdigit() else x for x in board.replace("/", ""))
    if len(board) != CELLS or board.count("K") != 1 or board.count("k") != 1:
        raise ValueError("a board is a FEN, with one king each")
    state = [LETTERS.index(x) for x in board] + [
        "wb".index(turn),
        sum(1 << bit for bit, x in enumerate("KQkq") if x in rights),
        NOWHERE if passant == "-" else [name_of(cell) for cell in range(CELLS)].index(passant),
        int(counters[0]) if counters else 0,
        ONGOING,
        board.index("K"),
        board.index("k"),
    ]
    settle(state)
    return state
