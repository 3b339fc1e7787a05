"""From a game's rules to its layout. The same rules always give the same one."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from wyb._base.errors import SettingError
from wyb._eval.auto import geometry
from wyb._eval.auto.field_maps import Unfollowed, Words
from wyb._eval.auto.fields import Behaviour
from wyb._eval.auto.layout import MAX_FILLINGS, MAX_INPUTS, Layout
from wyb._eval.auto.regions import region_tuples
from wyb._eval.auto.sample_games import Sample, sample_games
from wyb._eval.auto.stages import staged
from wyb._eval.auto.symmetries import Symmetry, Trial
from wyb._rules.game import Game
from wyb.kernel import Board

_LONGEST_LINE = 5
_MOST_ENTRIES = 700_000


class Findings(NamedTuple):
    layout: Layout
    unfollowed: tuple[int, ...] = ()  # the words for whose sake a symmetry was given up


def survey(game: Game) -> Layout:
    return findings(game).layout


@cache
def findings(game: Game) -> Findings:
    board = game.spec.board()
    bare = Layout(board and replace(board, content_at=None), (), None, (), ())
    if bare.cells * len(bare.contents) > MAX_INPUTS // 2:
        raise SettingError(
            f"{game.name}'s board is too rich for auto: its cells times its contents may be at "
            f"most {MAX_INPUTS // 2:,}"
        )
    sample = sample_games(game, bare)
    behaviour = Behaviour(sample)
    words = Words(sample, behaviour)
    carried = words.under([])
    if board is None:
        for_the_mover = any(behaviour.follows_the_mover(each.word) for each in carried.fields)
        return Findings(replace(bare, flip=() if for_the_mover else None, fields=carried.fields))

    trial, unfollowed = Trial(sample), set[int]()
    turns: list[Symmetry] = []  # enough to generate the rest
    flips: list[Symmetry] = []  # one at most
    for found in (flips, turns):
        for cells in geometry.isometries(board):
            known = geometry.closure([each.cells for each in turns], len(cells))
            is_new = not flips if found is flips else not (known == cells).all(axis=1).any()
            if is_new and (symmetry := trial.shown(cells, swaps_sides=found is flips)):
                try:
                    carried = words.under([*turns, symmetry, *flips])
                    found.append(symmetry)
                except Unfollowed as lost:
                    unfollowed |= lost.words
    flip, shapes = flips[0].cells if flips else None, _shapes(board, _pieces_move(board, sample))
    layout = Layout(bare.board, tuple(each.cells for each in turns), flip, carried.fields, shapes)
    layout = staged(replace(layout, moves=carried.moves), sample, behaviour)
    layout = replace(layout, tuples=region_tuples(layout, sample))
    return Findings(layout, tuple(sorted(unfollowed)))


def _pieces_move(board: Board, sample: Sample) -> bool:
    """Whether most moves take a piece off its cell."""
    is_piece = np.array([each.side is not None for each in board.contents])
    before, after = (is_piece[sample.slots[rows, :-1]] for rows in sample.pairs(1))
    return bool((before & ~after).any(axis=1).sum() > len(before) / 2)


def _shapes(board: Board, pieces_move: bool) -> tuple[geometry.Shape, ...]:
    """The longest lines that are not too many, and the smallest patches.

    Pieces that move attack and guard their neighbours, and larger patches then say more than lines.
    """
    kinds, cells = len(board.contents), sum(board.rows)
    fits = board.tiling == "squares" and min(len(board.rows), *board.rows) > 3
    if pieces_move and fits and kinds**6 <= MAX_FILLINGS and 2 * cells * kinds**6 <= _MOST_ENTRIES:
        return geometry.OBLONGS
    for length in range(min(_LONGEST_LINE, max(len(board.rows), *board.rows)), 1, -1):
        offered = [*geometry.lines(board, length), *geometry.PATCHES[board.tiling]]
        shapes = [each for each in offered if kinds ** len(each) <= MAX_FILLINGS]
        entries = cells * sum(kinds ** len(each) for each in shapes)
        if kinds**length <= MAX_FILLINGS and entries <= _MOST_ENTRIES:
            return tuple(each for each in shapes if len(geometry.windows(board, each)))
    return ()
