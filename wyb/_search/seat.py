"""A seat: an agent in one game, with its table or its process."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from wyb._compiler.libraries import Kernel
from wyb._compiler.memory import Words
from wyb._compiler.primitives import advance
from wyb._rules.builds import Build, widening
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.history import History, forget, note
from wyb._rules.position import Position
from wyb._search.conventions import plies_left
from wyb._search.settings import Limit
from wyb._search.turn import new_turn


class Seat(ABC):
    def begin(self) -> None:  # noqa: B027
        """The game is about to start."""

    @abstractmethod
    def choose(self, position: Position) -> int:
        """A legal move."""

    def observe(self, before: Position, move: int) -> None:  # noqa: B027
        """The opponent has made this move, or it is one of the opening's."""

    def close(self) -> None:  # noqa: B027
        """The game is over, or has been abandoned."""


def _recall(game: NativeGame, history: History, states: Words, count: int) -> None:
    forget(history)
    for row in range(count):
        note(game, history, advance(states, row * game.size))


class CompiledSeat(Seat):
    """A kernel and its memory. A game between two of these runs in one compiled call."""

    thinker: Any

    def __init__(self, game: Game, limit: Limit, seed: int) -> None:
        self.game, self.seed, self._build = game, seed, None
        self.turn = turn = new_turn(game.state_size, game.spec.max_plies, game.spec.repetitions)
        turn.clock_id, turn.move_time = time.CLOCK_THREAD_CPUTIME_ID, limit.move_time or 0.0
        turn.on_clock, turn.saves_time = bool(limit.clock), bool(limit.clock or limit.move_time)
        turn.whole_clock = turn.clock_left = limit.clock or 0.0
        turn.increment = limit.increment

    @abstractmethod
    def compiled(self, build: Build) -> Kernel:
        """Its way of choosing a move, which takes `thinker`."""

    @abstractmethod
    def restart(self) -> None:
        """Forget the game so far."""

    def link(self) -> None:
        """The game may have been widened since it last played."""
        if self._build is not (build := self.game.build):
            self._kernel, self._build = self.compiled(build), build  # type: ignore[assignment]
            self.turn.think, self.turn.thinker = self._kernel.address, self.thinker.address

    def recall(self, line: Sequence[Sequence[int]]) -> None:
        """Make these the states that the game has been through."""
        game = self.game
        if game.spec.repetitions:
            rows = np.array([*map(game.words, line[-game.spec.max_plies - 1 :])], np.int64)
            game.compile(_recall, "repetitions")(game.native, self.turn.history, rows, len(rows))

    def choose(self, position: Position) -> int:
        if position.game is not self.game or position.winner is not None:
            raise ValueError("a seat needs an unfinished position of its own game")
        self.turn.state[:] = position.words()
        self.turn.plies_left = plies_left(self.game.spec.max_plies, position.ply)

        def think() -> int:
            self.link()
            self.recall([*position.past, position.state])
            return self._kernel(self.thinker)

        return widening(think, *[self.restart] * (self.turn.moves_made == 0))
