"""English draughts on six rows: enums, named tuples, recursion, and moves of any length."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from wyb.kernel import DRAW, ONGOING, Board, Content, feature

SIZE = 6


class Colour(Enum):
    DARK = 0
    LIGHT = 1

    @property
    def other(self):
        return Colour.LIGHT if self is Colour.DARK else Colour.DARK


class Piece(NamedTuple):
    colour: Colour
    is_king: bool = False

    def directions(self):
        ahead = -1 if self.colour is Colour.DARK else 1
        return [(dr, dc) for dr in (-1, 1) for dc in (-1, 1) if self.is_king or dr == ahead]


@dataclass
class Game:
    squares: list[list[Piece | None]]
    turn: Colour = Colour.DARK
    quiet: int = 0

    def at(self, square):
        row, column = square
        return self.squares[row][column]

    def pieces(self, colour):
        for row, line in enumerate(self.squares):
            for column, piece in enumerate(line):
                if piece is not None and piece.colour is colour:
                    yield (row, column), piece


def start():
    def first(row, column):
        if (row + column) % 2 and row not in (2, 3):
            return Piece(Colour.LIGHT if row < 2 else Colour.DARK)

    return Game([[first(row, column) for column in range(SIZE)] for row in range(SIZE)])


def on_board(square):
    return all(0 <= each < SIZE for each in square)


def jumps(game, piece, path, taken):
    row, column = path[-1]
    ended = True
    for dr, dc in piece.directions():
        over, onto = (row + dr, column + dc), (row + 2 * dr, column + 2 * dc)
        if on_board(onto) and over not in taken and (game.at(onto) is None or onto == path[0]):
            victim = game.at(over)
            if victim and victim.colour is not piece.colour:
                ended = False
                yield from jumps(game, piece, (*path, onto), taken | {over})
    if ended and taken:
        yield path


def noisy_moves(game):
    return [x for at, piece in game.pieces(game.turn) for x in jumps(game, piece, (at,), set())]


def generate_moves(game):
    if captures := noisy_moves(game):
        return captures
    steps = (
        ((row, column), (row + dr, column + dc))
        for (row, column), piece in game.pieces(game.turn)
        for dr, dc in piece.directions()
    )
    return [step for step in steps if on_board(step[1]) and game.at(step[1]) is None]


def play(game, move):
    (row, column), *rest = move
    piece = game.squares[row][column]
    game.squares[row][column] = None
    game.quiet = game.quiet + 1 if piece.is_king else 0
    for to_row, to_column in rest:
        if abs(to_row - row) == 2:
            game.squares[(row + to_row) // 2][(column + to_column) // 2] = None
            game.quiet = 0
        row, column = to_row, to_column
    game.squares[row][column] = piece._replace(is_king=True) if row in (0, SIZE - 1) else piece
    game.turn = game.turn.other


def side_to_move(game):
    return game.turn.value


def outcome(game):
    return DRAW if game.quiet >= 20 else ONGOING


def stuck(game):
    return game.turn.other.value


@feature
def material(game, side):
    own = Colour(side)
    worth = [sum(1 + x.is_king for _, x in game.pieces(colour)) for colour in (own, own.other)]
    return worth[0] - worth[1]


def content_at(game, cell):
    piece = game.at(divmod(cell, SIZE))
    return 0 if piece is None else 1 + piece.colour.value + 2 * piece.is_king


KINDS = [Content(name, side) for name in ("man", "king") for side in (0, 1)]
BOARD = Board.squares(SIZE, SIZE, [Content("empty"), *KINDS], content_at)
