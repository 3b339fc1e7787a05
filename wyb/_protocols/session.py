"""One side of one game, as every protocol needs it: the position, the clock and the book.

Exported agents run this too, so it needs only Python 3.8's own library.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from time import process_time
from typing import Any, Callable, Iterator, NamedTuple

from wyb._search.budget import even_share, time_limit, time_target
from wyb.kernel import DRAW, ONGOING, UNSOLVED, State

DEFAULT_CLOCK = 60.0
SHORTEST_CLOCK = 0.2

# The referee's stopwatch also runs just outside our calls, and endless play needs something left.
UNSPENT_SHARE, UNSPENT_SECONDS = 0.04, 0.06
_PLIES_TO_TELL = 50  # before the upkeep so far says much of the upkeep to come
_SHARE_FOR_TRAPS = 0.02  # with less of the clock than this, solved positions get the quickest move
_HORIZON = 8  # plies that a fallible opponent is assumed to see, at best
_LONGEST_RESULT = 1 << 20


class Entry(NamedTuple):
    """An agent as a tournament gets it. Nothing in it ever changes."""

    rules: Any  # the functions of the game contract, uncompiled
    sides: Sequence[str]
    start: Sequence[int]
    max_moves: int
    max_plies: int
    position_words: int  # how many of a state's first words the book goes by
    limit: Mapping[str, Any]  # any depth, nodes or move time; the clock then only guards
    endgame: bool  # whether solved positions are played without search
    book: Mapping[tuple[int, ...], int]
    scripted: bool  # whether `rules.book_move` is part of the book
    clock: float = DEFAULT_CLOCK
    pass_move: int | None = None  # the forfeit, if the game has one
    repetitions: int = 0  # of one position, which draw the game
    usual_moves: int = 0  # of one side in a game, or 0 to go by `rules.clock_share`
    upkeep: float = 0.0  # seconds to keep for each ply to come, if that is known and counts
    increment: float = 0.0


class Clock:
    """The CPU seconds that one side has for a game."""

    upkeep = 0.0  # what it has spent on keeping track of the game
    kept = 0.0  # for doing so in the plies to come

    def __init__(self, whole: float) -> None:
        self.whole = self.left = whole

    @contextmanager
    def running(self) -> Iterator[None]:
        self.started = process_time()
        try:
            yield
        finally:
            seconds = process_time() - self.started
            self.upkeep += seconds
            self.left -= seconds

    @contextmanager
    def thinking(self) -> Iterator[None]:
        """A part of its running that is no upkeep."""
        began = process_time()
        yield
        self.upkeep -= process_time() - began

    @property
    def spendable(self) -> float:
        return max(self.left - max(UNSPENT_SHARE * self.whole, self.kept) - UNSPENT_SECONDS, 0.0)


class Session:
    """A protocol turns its messages into these calls, and supplies the clock and the search."""

    def __init__(self, entry: Entry, clock: Clock, search: Callable[[State, Any], int]) -> None:
        self._entry, self.clock, self._search = entry, clock, search
        self.state = list(entry.start)
        self.random = random.Random(random.getrandbits(62))  # so `random.seed` repeats a game
        self._buffer = [0] * entry.max_moves
        self.occurrences = Counter([self._identity()])
        self.line = [self.state.copy()] * bool(entry.repetitions)  # which only that rule needs
        self.ply = self._moves_made = 0

    def _identity(self) -> tuple[int, ...]:
        return tuple(self.state[: self._entry.position_words])

    def is_over(self) -> bool:
        repeated = 0 < self._entry.repetitions <= self.occurrences[self._identity()]
        return repeated or self._entry.rules.outcome(self.state) != ONGOING

    def plan(self) -> tuple[float, float]:
        """The seconds that this move should take, and those after which its search is cut off."""
        entry, left = self._entry, self.clock.spendable
        share = entry.rules.clock_share(self.state)
        if entry.usual_moves:
            share = even_share(self._moves_made, entry.usual_moves)
        limit = min(time_limit(left, share, entry.increment), entry.limit.get("move_time", left))
        return time_target(left, share, entry.increment), limit

    def moves(self, state: State) -> list[int]:
        return self._buffer[: self._entry.rules.generate_moves(state, self._buffer)]

    def play(self, move: int) -> None:
        self._entry.rules.play(self.state, move)
        self.ply += 1
        if self._entry.repetitions:
            self.occurrences[self._identity()] += 1
            self.line.append(self.state.copy())

    def choose(self) -> int:
        # This machine may be slower than the one that measured the entry's upkeep.
        upkeep = max(self._entry.upkeep, 2 * self.clock.upkeep / (self.ply + _PLIES_TO_TELL))
        self.clock.kept = upkeep * (self._entry.max_plies - self.ply)
        move = self._best_move()
        self._moves_made += 1
        self.clock.left += self._entry.increment
        return move

    def _best_move(self) -> int:
        """The only move, the book's, a solved position's best, the search's, or in haste any."""
        entry, state, moves = self._entry, self.state, self.moves(self.state)
        if len(moves) == 1:
            return moves[0]
        move = entry.book.get(self._identity(), -1)
        if move < 0 and entry.scripted:
            move = entry.rules.book_move(state)
        if move in moves and self.occurrences[self._identity()] < 2:
            return move
        if entry.endgame and entry.rules.exact_result(state) != UNSOLVED:
            return self._solved_move(state, moves)
        if not self.clock.spendable:
            return self.random.choice(moves)
        with self.clock.thinking():
            return self._search(state, self.clock)

    def _solved_move(self, state: State, moves: list[int]) -> int:
        """The quickest win. Failing that, the best result with the most room for a blunder."""
        options = [(move, *self._try(state, move)) for move in moves]
        move, _, best = max(options, key=lambda option: _merit(option[2]))
        clock = self.clock
        spare = clock.left - max(_SHARE_FOR_TRAPS * clock.whole, clock.kept)
        if best > 0 or spare <= 0:
            return move

        def promise(option: tuple[int, State, int]) -> float:
            _, child, result = option
            if result == 0:
                # Chance keeps a drawn game out of a cycle that the opponent has learned to survive.
                return (self._risk(child, 0) + 0.1) * self.random.random()
            # A distant win is hard to see, so length counts for as much as the number of traps.
            return (self._risk(child, 1) + 0.5) * -result

        worthy = [each for each in options if each[2] == 0 or best < 0]
        worthy.sort(key=lambda option: option[2])  # the slowest loss first
        in_time = takewhile(lambda _: process_time() < clock.started + spare / 3, worthy)
        with clock.thinking():
            return max(in_time, key=promise, default=worthy[0])[0]

    def _risk(self, state: State, due: int) -> float:
        """The share of the mover's moves that give away its draw (0) or its win (1).

        A blunder counts for less the sooner it is punished, since that makes it easier to see.
        """
        if self._entry.rules.outcome(state) != ONGOING:
            return 0.0
        results = [self._try(state, move)[1] for move in self.moves(state)]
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


class Contestant:
    """One side of one game. A protocol adds its referee's calls, and an engine adds the search."""

    _entry: Entry
    _longest_move = float("inf")

    def _sit_down(self, side: int, seconds: float) -> None:
        clock = Clock(seconds)
        with clock.running(), clock.thinking():
            self._session = Session(self._entry, clock, self._search)
            self._begin(side, self._session.random.getrandbits(31))

    def _begin(self, side: int, seed: int) -> None:
        """Make this game's searcher."""

    def _search(self, state: State, clock: Clock) -> int:
        """A move, for a fair part of the time that is left to spend."""
        raise NotImplementedError


def _merit(result: int) -> int:
    """Orders exact results: quick wins, slow wins, draws, slow losses, quick losses."""
    return _LONGEST_RESULT - result if result > 0 else -_LONGEST_RESULT - result if result else 0
