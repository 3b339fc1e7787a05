"""A seat: an agent in one game, with its table or its process."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from wyb._native.compiler import Kernel
from wyb._native.memory import Struct
from wyb._native.stopping import raise_if_stopped, stop_flag
from wyb._rules.game import Game
from wyb._rules.history import Line, recall
from wyb._rules.position import Position
from wyb._search.conventions import plies_left
from wyb._search.turn import Turn


class Seat(ABC):
    def begin(self) -> None:  # noqa: B027
        """The game is about to start."""

    @abstractmethod
    def choose(self, position: Position) -> int:
        """A legal move."""

    def observe(self, before: Position, move: int) -> None:  # noqa: B027
        """The opponent has made this move."""

    def close(self) -> None:  # noqa: B027
        """The game is over, or has been abandoned."""


class CompiledSeat(Seat):
    """A kernel and its memory. A game between two of these runs in one compiled call."""

    def __init__(self, game: Game, turn: Turn, kernel: Kernel, thinker: Struct) -> None:
        self.game, self.turn, self._thinker, self._kernel = game, turn, thinker, kernel
        turn.think, turn.thinker = kernel.address, thinker.address

    def recall(self, line: Sequence[Sequence[int]]) -> None:
        """Make these the states that the game has been through."""
        game = self.game
        if game.spec.repetitions:
            rows = np.array(line[-game.spec.max_plies - 1 :], np.int64)
            line_of = Line(game=game.native, states=rows)
            game.compile(recall, "repetitions")(self.turn.history, line_of, len(rows))

    def choose(self, position: Position) -> int:
        if position.game is not self.game or position.winner is not None:
            raise ValueError("a seat needs an unfinished position of its own game")
        np.copyto(np.asarray(self.turn.state)[: self.game.state_size], position.words())
        self.turn.stop = stop_flag()
        self.turn.plies_left = plies_left(self.game.spec.max_plies, position.ply)
        self.recall([*position.past, position.state])
        move = self._kernel(self._thinker)
        raise_if_stopped()
        return move
