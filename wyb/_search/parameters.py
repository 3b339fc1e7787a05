"""What shapes a search, as data. The compiled searcher and the reference one both read it."""

from __future__ import annotations

from typing import NamedTuple


class Parameters(NamedTuple):
    prunes: bool = True  # by alpha-beta; without it there is no table either
    scouts: bool = False  # tries later moves with a narrow window first

    # A move that refutes a node at depth d gains `history_step` * d * d, up to the cap.
    learns_history: bool = True
    history_step: int = 32
    history_cap: int = 2048

    # A quiet move loses a ply for each of these numbers of moves that were tried before it.
    reduces: bool = False
    late: int = 3
    later: int = 6
    latest: int = 14
    late_depth: int = 3  # the least depth at which any move is reduced
    latest_depth: int = 6  # and at which `latest` counts

    # Only the best-looking moves are searched: half of `many_moves` or more, or else `few_moves`.
    greedy: bool = False
    many_moves: int = 20
    few_moves: int = 12


VARIANTS = {
    "adaptive": Parameters(scouts=True, reduces=True),  # to shallow limits: see `adaptive.py`
    "selective": Parameters(scouts=True, reduces=True),
    "negascout": Parameters(scouts=True),
    "negamax": Parameters(),
    "minimax": Parameters(prunes=False),
    "greedy": Parameters(greedy=True, learns_history=False),  # the 2018 program's
}
"""Released, and so frozen: each must go on visiting the very same nodes."""


def history_bonus(parameters: Parameters, depth: int) -> int:
    return min(parameters.history_step * depth * depth, parameters.history_cap)


def search_width(parameters: Parameters, count: int) -> int:
    """How many of `count` moves are searched."""
    if not parameters.greedy:
        return count
    return min(count, parameters.few_moves) if count < parameters.many_moves else count // 2


def late_move_reduction(parameters: Parameters, depth: int, tried: int) -> int:
    """Plies to take off a quiet move. If it then looks good, it is searched again."""
    if not parameters.reduces or depth < parameters.late_depth or tried < parameters.late:
        return 0
    latest = tried >= parameters.latest and depth >= parameters.latest_depth
    return min(1 + (tried >= parameters.later) + latest, depth - 2)
