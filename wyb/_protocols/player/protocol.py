"""The tournament's protocol, the game's clock, the book and solved positions.

`wyb.player.Player` and exported agents share this, so it needs only Python 3.8's own library.
"""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from time import process_time
from typing import Any, NamedTuple

from wyb.kernel import DRAW, ONGOING, UNSOLVED, State

DEFAULT_CLOCK = 60.0
SHORTEST_CLOCK = 0.2  # below this, only keeping track of a long game could use it up

# The referee's stopwatch also runs just outside our calls, and endless play needs something left.
_UNSPENT_SHARE, _UNSPENT_SECONDS = 0.04, 0.06
_SHARE_FOR_TRAPS = 0.02  # with less of the clock than this, solved positions get the quickest move
_HORIZON = 8  # plies that a fallible opponent is assumed to see, at best
_LONGEST_RESULT = 1 << 20


class Entry(NamedTuple):
    """What all of an agent's games have in common. Nothing in it ever changes."""

    rules: Any  # the functions of the game contract, uncompiled, and `action_of`
    sides: Sequence[str]
    start: Sequence[int]
    max_moves: int
    pass_move: int | None  # the forfeit, if the game has one
    clock: float
    endgame: bool
    book: Mapping[tuple[int, ...], int]
    position_words: int  # how many of a state's first words the book goes by
    scripted: bool  # whether `rules.book_move` is part of the book


class ProtocolPlayer(ABC):
    """One side of one game. It charges its clock for its own calls only, as the referee does."""

    _entry: Entry

    def __init__(self, colour: str) -> None:
        started, entry = process_time(), self._entry
        if colour not in entry.sides:
            raise ValueError(
                f"colour must be {' or '.join(map(repr, entry.sides))}, not {colour!r}"
            )
        self._state = list(entry.start)
        self._buffer = [0] * entry.max_moves
        self._random = random.Random(random.getrandbits(62))  # so `random.seed` repeats a game
        self._begin(entry.sides.index(colour), self._random.getrandbits(31))
        self._clock_left = entry.clock - (process_time() - started)

    def action(self, turns: int) -> Any:
        """Choose an action, and apply it. `turns` is not needed: the player counts for itself."""
        started, rules = process_time(), self._entry.rules
        if rules.outcome(self._state) != ONGOING:
            return None
        move = self._choose(self._state)
        action = rules.action_of(self._state, move)
        rules.play(self._state, move)
        self._clock_left -= process_time() - started
        return action

    def update(self, action: Any) -> None:
        """Apply the opponent's action. Lists may stand for tuples."""
        started, rules, state = process_time(), self._entry.rules, self._state
        if rules.outcome(state) != ONGOING:
            return
        wanted = _with_tuples(action)
        # A forfeit changes no piece, so the referee's word for it is enough.
        forfeit = self._entry.pass_move if action is None else None
        for move in self._moves(state) if forfeit is None else [forfeit]:
            if rules.action_of(state, move) == wanted:
                rules.play(state, move)
                break
        else:
            raise ValueError(f"the opponent's action {action!r} is not legal")
        self._clock_left -= process_time() - started

    @abstractmethod
    def _begin(self, side: int, seed: int) -> None:
        """Make this game's searcher."""

    @abstractmethod
    def _search(self, state: State, clock_left: float) -> int:
        """A move, for a fair part of the time that is left to spend."""

    def _choose(self, state: State) -> int:
        entry, moves = self._entry, self._moves(state)
        if len(moves) == 1:
            return moves[0]
        move = entry.book.get(tuple(state[: entry.position_words]), -1)
        if move < 0 and entry.scripted:
            move = entry.rules.book_move(state)
        if move in moves:
            return move
        if entry.endgame and entry.rules.exact_result(state) != UNSOLVED:
            return self._solved_move(state, moves)
        unspent = _UNSPENT_SHARE * entry.clock + _UNSPENT_SECONDS
        return self._search(state, max(self._clock_left - unspent, 0.0))

    def _moves(self, state: State) -> list[int]:
        return self._buffer[: self._entry.rules.generate_moves(state, self._buffer)]

    def _solved_move(self, state: State, moves: list[int]) -> int:
        """The quickest win. Failing that, the best result with the most room for a blunder."""
        options = [(move, *self._try(state, move)) for move in moves]
        move, _, best = max(options, key=lambda option: _merit(option[2]))
        if best > 0 or self._clock_left < _SHARE_FOR_TRAPS * self._entry.clock:
            return move

        def promise(option: tuple[int, State, int]) -> float:
            _, child, result = option
            if result == 0:
                # Chance keeps a drawn game out of a cycle that the opponent has learned to survive.
                return (self._risk(child, 0) + 0.1) * self._random.random()
            # A distant win is hard to see, so length counts for as much as the number of traps.
            return (self._risk(child, 1) + 0.5) * -result

        return max((each for each in options if each[2] == 0 or best < 0), key=promise)[0]

    def _risk(self, state: State, due: int) -> float:
        """The share of the mover's moves that give away its draw (0) or its win (1).

        A blunder counts for less the sooner it is punished, since that makes it easier to see.
        """
        if self._entry.rules.outcome(state) != ONGOING:
            return 0.0
        results = [self._try(state, move)[1] for move in self._moves(state)]
        blunders = (min(-each or _HORIZON, _HORIZON) for each in results if each < due)
        return sum(blunders) / (_HORIZON * len(results))

    def _try(self, state: State, move: int) -> tuple[State, int]:
        """The position after a move, and its exact result for the side that made it."""
        rules, child = self._entry.rules, state.copy()
        side = rules.side_to_move(state)
        rules.play(child, move)
        outcome = rules.outcome(child)
        if outcome != ONGOING:
            return child, 0 if outcome == DRAW else 1 if outcome == side else -1
        result = rules.exact_result(child)
        if result in (0, UNSOLVED):
            return child, 0
        further = result + 1 if result > 0 else result - 1
        return child, further if rules.side_to_move(child) == side else -further


def _merit(result: int) -> int:
    """Orders exact results: quick wins, slow wins, draws, slow losses, quick losses."""
    return _LONGEST_RESULT - result if result > 0 else -_LONGEST_RESULT - result if result else 0


def _with_tuples(action: Any) -> Any:
    return tuple(map(_with_tuples, action)) if isinstance(action, (list, tuple)) else action
