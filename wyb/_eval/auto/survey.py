"""From a game's rules to its layout. The same rules always give the same one."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from wyb._errors import SettingError
from wyb._eval.auto import geometry
from wyb._eval.auto.fields import Behaviour, beside_a_board, whole_state
from wyb._eval.auto.layout import MAX_INPUTS, Layout
from wyb._eval.auto.sampling import random_games
from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.stages import staged
from wyb._eval.auto.symmetries import Trial
from wyb._rules.game import Game
from wyb.kernel import Board

_LONGEST_LINE = 5
_MOST_FILLINGS = 729  # of one window: more would each be seen too seldom
_MOST_ENTRIES = 700_000


@cache
def survey(game: Game) -> Layout:
    games, board = random_games(game), game.spec.board()
    behaviour = Behaviour(game, games)
    if board is None:
        words = whole_state(behaviour)
        for_the_mover = any(behaviour.follows_the_mover(each.word) for each in words)
        return Layout(None, (), () if for_the_mover else None, words, ())
    bare = Layout(replace(board, content_at=None), (), None, (), _shapes(board))
    if bare.cells * len(bare.contents) > MAX_INPUTS // 2:
        raise SettingError(
            f"{game.name}'s board is too rich for auto: its cells times its contents may be at "
            f"most {MAX_INPUTS // 2:,}"
        )
    cells = slots_of(game, bare, np.concatenate(games))[:, :-1]  # a trial would forgive a fault
    trial = Trial(game, board, games)
    symmetries, flip = trial.symmetries(), trial.flip()
    fields = list(beside_a_board(behaviour, _board_words(game, board, games), symmetries, flip))
    clocks = [at for at, each in enumerate(fields) if behaviour.is_clock(each.word)]
    if clocks and bare.shapes and fields[clocks[0]].partner == clocks[0]:
        clock = fields[clocks[0]]
        readings = slots_of(game, replace(bare, fields=(clock,)), max(games, key=len))[:, -2]
        boards = np.split(cells, np.cumsum([len(each) for each in games[:-1]], dtype=int))
        fields[clocks[0]] = staged(clock, readings, boards)
    return replace(
        bare,
        symmetries=tuple(each.cells for each in symmetries),
        flip=flip and flip.cells,
        fields=tuple(fields),
    )


def _shapes(board: Board) -> tuple[geometry.Shape, ...]:
    """The longest lines that are not too many, and the smallest patches."""
    kinds, cells = len(board.contents), sum(board.rows)
    for length in range(min(_LONGEST_LINE, max(len(board.rows), *board.rows)), 1, -1):
        offered = [*geometry.lines(board, length), *geometry.PATCHES[board.tiling]]
        shapes = [each for each in offered if kinds ** len(each) <= _MOST_FILLINGS]
        entries = cells * sum(kinds ** len(each) for each in shapes)
        if kinds**length <= _MOST_FILLINGS and entries <= _MOST_ENTRIES:
            return tuple(each for each in shapes if len(geometry.windows(board, each)))
    return ()


class _Recording(list[int]):
    def __init__(self, state: list[int], read: set[int]) -> None:
        super().__init__(state)
        self._read = read

    def __getitem__(self, index: Any) -> Any:
        places = range(len(self))[index]
        self._read.update(places if isinstance(places, range) else [places])
        return super().__getitem__(index)


def _board_words(game: Game, board: Board, games: list[np.ndarray]) -> set[int]:
    if board.content_at is None:
        return set(range(sum(board.rows)))
    read: set[int] = set()
    for line in games[:4]:
        state = _Recording(line[-1].tolist(), read)
        for cell in range(sum(board.rows)):
            game.call(board.content_at, state, cell)
    return read
