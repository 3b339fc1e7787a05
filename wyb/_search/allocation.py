"""A search's memory, made from plain settings."""

from __future__ import annotations

import math
from typing import NamedTuple

from wyb._compiler.memory import floats, rows, shared_words, words
from wyb._search.conventions import MAX_DEPTH, MAX_PLY, NO_LIMIT, TIE_SEED_MASK, UNORDERED
from wyb._search.frames import Frame
from wyb._search.nodes import NativeVariant, Search
from wyb._search.ordering import HISTORY_SIZE, Ordering
from wyb._search.pruning import THRESHOLDS
from wyb._search.transposition_table import Transpositions
from wyb._search.turn import Turn
from wyb._search.variants import VARIANTS


class Switches(NamedTuple):
    """`SearchSettings`, with what the game, the features and the limit add to them."""

    search: str
    quiescence: bool
    endgame: bool
    ordering: int  # one of the kinds in `conventions`
    table_bits: int  # 0 for no table
    depth: int | None
    nodes: int | None
    searcher_view: bool
    has_candidates: bool
    has_move_score: bool
    has_stuck: bool
    max_moves: int
    state_size: int


def new_search(switches: Switches, turn: Turn, seed: int) -> Search:
    """It still needs its game, evaluator, tuning and log."""
    variant, room = VARIANTS[switches.search], switches.max_moves
    best, spare, root, *_ = _new_frames(switches)
    tags, scores = shared_words(2 << switches.table_bits)
    mask, logarithms = (1 << switches.table_bits) - 1, floats(max(room, MAX_DEPTH) + 1)
    logarithms[1:] = [math.log(number) for number in range(1, len(logarithms))]
    is_selective = switches.has_candidates or variant.adaptive or variant.greedy
    return Search(
        turn=turn,
        variant=NativeVariant(**variant._asdict()),
        ordering=Ordering(
            kind=switches.ordering,
            learns=switches.ordering != UNORDERED and not variant.greedy,
            shuffles_root=not variant.adaptive,
            tie_seed=seed & TIE_SEED_MASK,
            first_history=words(HISTORY_SIZE),
            second_history=words(HISTORY_SIZE),
            noisy=words(room),
        ),
        table=Transpositions(tags=tags, scores=scores, contexts=words(mask + 1), mask=mask),
        max_depth=switches.depth or MAX_DEPTH,
        max_nodes=switches.nodes or NO_LIMIT,
        to_depth=switches.depth is not None,
        uses_table=switches.table_bits > 0,
        quiescence=switches.quiescence,
        endgame=switches.endgame,
        searcher_view=switches.searcher_view,
        has_candidates=switches.has_candidates,
        has_move_score=switches.has_move_score,
        leaves_out_moves=is_selective or switches.has_stuck,
        max_moves=room,
        root=root,
        spare=spare,
        best=best,
        logarithms=logarithms,
        thresholds=floats(THRESHOLDS),
    )


def _new_frames(switches: Switches) -> list[Frame]:
    """Two come before the root, for the evaluations that it looks back on."""
    count = MAX_PLY + 3
    sizes = {"state": switches.state_size, "line": MAX_PLY}
    sizes.update(dict.fromkeys(("moves", "keys", "ordered"), switches.max_moves))
    arrays = dict(zip(sizes, rows(count, *sizes.values())))
    frames = [
        Frame(ply=at - 2, **{name: arrays[name][at] for name in sizes}) for at in range(count)
    ]
    for earlier, later in zip(frames, frames[1:]):
        earlier.next, later.previous = later, earlier
    return frames
