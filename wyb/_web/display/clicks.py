"""The cells to click for a move: those that the game declares, that its action names, or that it
changes. Where they may not be the ones that a player has in mind, the move is only offered.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from numbers import Integral
from typing import Any, NamedTuple, cast

from wyb._base.errors import UserCodeError
from wyb._play.action_text import notation
from wyb._rules.position import Position
from wyb._web.display.naming import naming_of, picture_of
from wyb.kernel import Board

_MOST_PLACED = 6


class Clicks(NamedTuple):
    path: tuple[str, ...] = ()  # with none, the move gets a button
    sure: bool = True  # otherwise a click on any of them offers the move by name


class _Change(NamedTuple):
    """What one move does to the cells, each of which is a place in the board's order."""

    cells: list[int]
    left: list[int]  # by the mover's pieces
    altered: list[int]  # the mover's before and after, as a stack that grows or shrinks
    entered: list[int]  # by the mover's pieces
    filled: list[int]  # they held no piece, and now hold the mover's


def clicks_of(position: Position, moves: Sequence[int]) -> list[Clicks]:
    game, state = position.game, position.state
    if game.spec.cells_of and (picture := picture_of(position)):
        names = [cell.name for cell in picture.cells]
        declared = (game.call(game.spec.cells_of, list(state), move) for move in moves)
        return [_clicks(_declared(position, cells, names), names) for cells in declared]
    if game.spec.view or not game.spec.board():
        return [Clicks(game.rules.path(state, position.action(move))) for move in moves]
    held, names = game.held(state), [*naming_of(game).cells]
    found = [_found(position, held, move) for move in moves]
    sharing = Counter(tuple(cells) for cells, _, _ in found)
    return [
        _clicks(cells + rest if len(rest) == 1 < sharing[*cells] else cells, names, sure)
        for cells, rest, sure in found
    ]


def _clicks(cells: Sequence[int], names: Sequence[str], sure: bool = True) -> Clicks:
    """A second click on a cell lets go of it, so no move may need one."""
    return Clicks(tuple(names[at] for at, _ in groupby(cells)), sure)


def _declared(position: Position, cells: Any, names: list[str]) -> list[int]:
    board = position.game.spec.board()
    spots = [(y, x) for y, length in enumerate(board.rows if board else ()) for x in range(length)]
    try:
        return [
            range(len(names)).index(cast(int, cell))
            if isinstance(cell, Integral)
            else (names.index(cell) if isinstance(cell, str) else spots.index(tuple(cell)))
            for cell in (() if cells is None else cells)
        ]
    except (TypeError, ValueError):
        raise UserCodeError(
            f"{position.game.source.label}: cells_of returned {cells!r:.60}; return a list of "
            f"cells, each a number from 0 to {len(names) - 1} or a (row, column)"
        ) from None


def _found(position: Position, held: list[int], move: int) -> tuple[list[int], list[int], bool]:
    """Its cells, any others that could tell it from moves with the same, and whether it is sure."""
    naming, action = naming_of(position.game), position.action(move)
    if len(named := naming.named_by(action)) > 2:
        return named, [], True
    change = _change(position, held, move)
    step = _step(change)
    if named:
        if len(step) == 2 and {*named} <= {*step}:  # as `Nf3`, or a cell and a direction
            return step, [], True
        if len(named) == 1 and named[0] in change.left + change.altered:  # as a stack that splits
            targets = [at for at in change.altered + change.entered if at not in named]
            return named + targets, [], len(targets) < 2
        return named, [], bool({*named} & {*change.cells} or not change.cells)
    is_word = not any(map(str.isdigit, notation(action)))
    if is_word and not (change.left or change.altered) and (naming.read or not change.entered):
        return [], [], True
    if step:
        return step, [at for at in change.cells if at not in step], True
    return change.left + change.altered + change.entered or change.cells, [], False


def _change(position: Position, held: list[int], move: int) -> _Change:
    game, mover = position.game, position.side
    sides = [each.side for each in cast(Board, game.spec.board()).contents]
    after = game.held(position.after(move).state)
    owners = {at: (sides[x], sides[after[at]]) for at, x in enumerate(held) if x != after[at]}
    filled = [at for at, pair in owners.items() if pair == (None, mover)]
    if mover not in sides and all(held[at] == game.bare_content for at in owners):
        filled = [*owners]  # the pieces are nobody's
    return _Change(
        [*owners],
        [at for at, (old, new) in owners.items() if old == mover != new],
        [at for at, (old, new) in owners.items() if old == mover == new],
        [at for at, (old, new) in owners.items() if old != mover == new],
        filled,
    )


def _step(change: _Change) -> list[int]:
    """Where one piece left and landed, or where new ones were put. Empty if it did neither."""
    origins = change.left or change.altered
    targets = change.filled or change.entered or (change.altered if change.left else [])
    if origins:
        return origins + targets if len(origins) == len(targets) == 1 else []
    return targets if len(targets) <= (_MOST_PLACED if change.filled else 1) else []
