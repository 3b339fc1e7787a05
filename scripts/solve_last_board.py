"""Solve the 4 x 4 board of Watch Your Back! by working back from the finished positions.

Rewrites the table that the engine ships, in about half a minute.
"""

import itertools
import zlib

import numpy as np

from wyb.games.watch_your_back import _last_board as last_board
from wyb.games.watch_your_back import _rules as rules
from wyb.games.watch_your_back._board import LIVE, MOVER, SECOND_SHRINK, WAITER
from wyb.kernel import DRAW, ONGOING

POSITIONS = 3**last_board.SQUARES


def explore() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every move as a (parent, child) pair, and the positions that the mover has won or lost."""
    squares = [1 << at for at in range(64) if LIVE[2] >> at & 1]
    parents, children = [], []
    verdicts = np.zeros(POSITIONS, np.int64)
    moves = [0] * 48
    for owners in itertools.product(range(3), repeat=len(squares)):
        mover = sum(bit for bit, owner in zip(squares, owners, strict=True) if owner == 1)
        waiter = sum(bit for bit, owner in zip(squares, owners, strict=True) if owner == 2)
        state = [mover, waiter, SECOND_SHRINK, 2]
        index, outcome = last_board.index_of(mover, waiter), rules.outcome(state)
        if outcome == ONGOING:
            for move in moves[: rules.generate_moves(state, moves)]:
                child = state.copy()
                rules.play(child, move)
                parents.append(index)
                children.append(last_board.index_of(child[MOVER], child[WAITER]))
        elif outcome != DRAW:
            verdicts[index] = 1 if outcome == rules.side_to_move(state) else -1
    return np.array(parents), np.array(children), verdicts


def solve() -> np.ndarray:
    parents, children, verdicts = explore()
    move_counts = np.bincount(parents, minlength=POSITIONS)
    results = np.zeros(POSITIONS, np.int8)
    for plies in itertools.count(1):
        undecided = (verdicts == 0) & (move_counts > 0)
        winning_moves = np.bincount(parents, verdicts[children] < 0, POSITIONS)
        losing_moves = np.bincount(parents, verdicts[children] > 0, POSITIONS)
        won, lost = undecided & (winning_moves > 0), undecided & (losing_moves == move_counts)
        if not (won.any() or lost.any()):
            break
        verdicts[won], verdicts[lost] = 1, -1
        results[won], results[lost] = plies, -plies
    return results


if __name__ == "__main__":
    table = solve()
    last_board.FILE.write_bytes(zlib.compress(table.tobytes(), 9))
    print(
        f"{(table > 0).sum():,} won, {(table < 0).sum():,} lost, longest {abs(table).max()} plies"
    )
