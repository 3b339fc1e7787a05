"""Fencemaster by flood fill, from the definitions. A board maps (row, column) to W, B or -."""

import random

from wyb._rules.game_loader import load_game

STEPS = [(-1, -1), (-1, 0), (0, 1), (1, 1), (1, 0), (0, -1)]


def game_of(size):
    return load_game("fencemaster", size=size)


def all_cells(size):
    span = range(2 * size - 1)
    return [(r, c) for r in span for c in span if abs(r - c) < size]


def board_of(position):
    size = position.game.options["size"]
    rows = str(position).splitlines()[1 : 2 * size]
    return dict(zip(all_cells(size), " ".join(rows).split(), strict=True))


def text_of(size, board):
    rows = (
        " ".join(board[at] for at in all_cells(size) if at[0] == r) for r in range(2 * size - 1)
    )
    return "\n".join([str(size), *rows])


def around(cell):
    return [(cell[0] + down, cell[1] + right) for down, right in STEPS]


def border_lines(size, cell):
    (r, c), m = cell, size - 1
    on = [r == 0, c - r == m, c == 2 * m, r == 2 * m, r - c == m, c == 0]
    return [line for line in range(6) if on[line]]


def sides_of(size, group):
    return {lines[0] for cell in group if len(lines := border_lines(size, cell)) == 1}


def groups(cells):
    left, found = set(cells), []
    while left:
        group = [left.pop()]
        for cell in group:
            reached = left.intersection(around(cell))
            left -= reached
            group += reached
        found.append(set(group))
    return found


def chains(board, colour):
    return groups(cell for cell in board if board[cell] == colour)


def shape(size, board, colour):
    tripod = any(len(sides_of(size, chain)) >= 3 for chain in chains(board, colour))
    others = groups(cell for cell in board if board[cell] != colour)
    loop = any(not any(border_lines(size, cell) for cell in group) for group in others)
    return ["Nil", "Tripod", "Loop", "Both"][tripod + 2 * loop]


def winning_cells(size, board, colour):
    empty = (cell for cell in board if board[cell] == "-")
    return {cell for cell in empty if shape(size, board | {cell: colour}, colour) != "Nil"}


def random_game(size, seed):
    """Each action of a seeded game, with the position after it. Every third game has a swap."""
    rng, position, actions = random.Random(seed), game_of(size).start(), []
    while not position.winner:
        swaps = len(actions) == 1 and seed % 3 == 0
        actions.append(actions[0] if swaps else rng.choice(position.legal_actions()))
        position = position.play(actions[-1])
        yield actions[-1], position


def after(size, *actions):
    position = game_of(size).start()
    for action in actions:
        position = position.play(action)
    return position
