"""Othello on two full 64-bit bitboards."""

from dataclasses import dataclass

from wyb.kernel import DRAW, ONGOING, Board, Content

FULL, NOT_A, NOT_H = 2**64 - 1, 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F
WAYS = [(1, NOT_A), (9, NOT_A), (8, FULL), (7, NOT_H)]
WAYS += [(-1, NOT_H), (-9, NOT_H), (-8, FULL), (-7, NOT_A)]
PASS = 64


@dataclass
class State:
    discs: list[int]
    side: int = 0


def start():
    return State([1 << 28 | 1 << 35, 1 << 27 | 1 << 36])


def shift(bits, by, mask):
    return (bits << by if by > 0 else bits >> -by) & mask


def openings(own, other):
    found = 0
    for by, mask in WAYS:
        run = shift(own, by, mask) & other
        for _ in range(5):
            run |= shift(run, by, mask) & other
        found |= shift(run, by, mask)
    return found & ~(own | other)


def generate_moves(state):
    bits = openings(state.discs[state.side], state.discs[1 - state.side])
    if not bits:
        yield PASS
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def play(state, move):
    side, state.side = state.side, 1 - state.side
    if move != PASS:
        for by, mask in WAYS:
            run, at = 0, shift(1 << move, by, mask)
            while at & state.discs[1 - side]:
                run, at = run | at, shift(at, by, mask)
            if at & state.discs[side]:
                state.discs[side] |= run
                state.discs[1 - side] &= ~run
        state.discs[side] |= 1 << move


def side_to_move(state):
    return state.side


def outcome(state):
    black, white = state.discs
    if openings(black, white) or openings(white, black):
        return ONGOING
    lead = black.bit_count() - bin(white).count("1")
    return DRAW if lead == 0 else int(lead < 0)


def content_at(state, cell):
    return next((side for side in (0, 1) if state.discs[side] >> cell & 1), 2)


BOARD = Board.squares(8, 8, [Content("disc", 0), Content("disc", 1), Content("empty")], content_at)
