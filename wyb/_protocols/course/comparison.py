"""Random games on a user's rules and on a referee's Board, side by side."""

import random
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from wyb._base.progress import Show
from wyb._base.seeds import derive_seed
from wyb._protocols.course.board import RefereeBoard
from wyb._protocols.course.guesses import Guesser
from wyb._protocols.course.referee import Referee
from wyb._rules.game import Game
from wyb.kernel import DRAW, ONGOING

_THOROUGH_GAMES, _THOROUGH_WORK = 40, 30_000  # legal actions played: fewer games if they have many
# The rest try only the move that is played. 300 find 95% of the mistakes that touch 1% of endings.
_ENDINGS, _FEWEST_ENDINGS, _POSITIONS = 300, 40, 150_000
_MOST_MOVES, _GUESSES = 48, 80  # tried in each position
_SHOWN_ACTIONS = 4


@dataclass(frozen=True)
class Difference:
    what: str
    game: int  # counted from 1
    ply: int
    actions: list[str]  # that led here
    board: str
    referees_board: str

    def __str__(self) -> str:
        own = ["Yours:", *self.board.splitlines()]
        width = max(map(len, own)) + 4
        rows = zip_longest(own, ["The referee's:", *self.referees_board.splitlines()], fillvalue="")
        lines = [f"In random game {self.game}, after {self.ply} plies, {self.what}."]
        lines += [f"  {left:{width}}{right}".rstrip() for left, right in rows]
        if self.actions:
            lines.append(f"  The last actions: {', '.join(self.actions[-_SHOWN_ACTIONS:])}")
        return "\n".join(lines)


@dataclass
class Comparison:
    games: int = 0
    positions: int = 0
    legal_actions: int = 0
    illegal_actions: int = 0
    results: dict[str, int] = field(default_factory=dict)
    difference: Difference | None = None


def compare_with_referee(
    game: Game, referee: Referee, games: int | None, seed: int, show: Show
) -> Comparison:
    """It stops at the first difference."""
    rng = random.Random(derive_seed(seed, "referee"))
    comparer = _Comparer(game, referee, rng)
    found, done = comparer.found, 0.0
    while done < 1 and not found.difference:
        show(done, f"{found.positions:,} positions")
        has_work_left = found.games < _THOROUGH_GAMES and found.legal_actions < _THOROUGH_WORK
        comparer.play(thoroughly=bool(games) or found.games < 2 or has_work_left)
        enough = min(found.games / _FEWEST_ENDINGS, found.positions / _POSITIONS)
        done = found.games / games if games else max(found.games / _ENDINGS, enough)
    return found


class _Comparer:
    def __init__(self, game: Game, referee: Referee, rng: random.Random) -> None:
        self._game, self._referee, self._rng = game, referee, rng
        self._guesser = Guesser(getattr(referee.game, "Action", None), rng)
        self.found, self._has_reader = Comparison(), game.spec.adapter().from_referee

    def play(self, thoroughly: bool) -> None:
        found, actions = self.found, list[str]()
        self._position, self._board = self._game.start(), RefereeBoard(self._referee, self._game)
        found.games += 1
        while True:
            position, found.positions = self._position, found.positions + 1
            outcome, what = position.refereed_outcome, self._board.other_result(position)
            if not what and outcome == ONGOING:
                what = self._turn_differs() or (self._moves_differ() if thoroughly else None)
            if not what and outcome == ONGOING:
                move = self._rng.choice(position.moves())
                (action,) = self._referee.actions(position, [move])
                what = self._refusal(move, action)
            if what:
                boards = str(position), self._board.picture() or "(its render() fails)"
                found.difference = Difference(what, found.games, len(actions), actions, *boards)
                return
            if outcome != ONGOING:
                name = "draw" if outcome == DRAW else self._game.sides[outcome]
                found.results[name] = found.results.get(name, 0) + 1
                return
            self._position = position.after(move)
            actions.append(str(action))

    def _turn_differs(self) -> str | None:
        if (theirs := self._game.sides[self._board.side()]) == self._position.turn:
            return None
        return f"by your rules {self._position.turn} is to move, but by the referee's {theirs}"

    def _moves_differ(self) -> str | None:
        actions = self._referee.actions(self._position, moves := self._position.moves())
        for at in sorted(self._rng.sample(range(len(moves)), min(len(moves), _MOST_MOVES))):
            if what := self._refusal(moves[at], actions[at]):
                return what
            self._board.undo()
            self._guesser.learn(actions[at])
            if self._has_reader and self._referee.move(self._position, actions[at]) != moves[at]:
                return f"from_referee does not turn {actions[at]} back into the move {moves[at]}"
        spelled = set(map(repr, actions))
        for guess in self._guesser.guesses(actions, _GUESSES):
            if repr(guess) not in spelled and (what := self._gap(actions, guess)):
                return what
        return None

    def _refusal(self, move: int, action: Any) -> str | None:
        """Plays it on the board, if the referee will."""
        self.found.legal_actions += 1
        if not (objection := self._board.objection(action)):
            return None
        allowed = f"your rules allow {self._position.action(move)!r}"
        return f"{allowed}, but the referee refuses {action}: {objection.rstrip('.')}"

    def _gap(self, actions: list[Any], guess: Any) -> str | None:
        """An action that the referee allows must be one of our moves, perhaps spelled otherwise."""
        if (result := self._picture_after(guess)) is None:
            self.found.illegal_actions += 1
            return None
        self.found.legal_actions += 1
        if (move := self._referee.move(self._position, guess)) is not None:
            (own,) = self._referee.actions(self._position, [move])
            if self._picture_after(own) == result:
                return None
        twins = (each for each in actions if result and self._picture_after(each) == result)
        if (twin := next(twins, None)) is None:
            return f"the referee allows {guess}, but your rules have no such move"
        remedy = "mend from_referee" if self._has_reader else "define from_referee(state, action)"
        return f"an opponent may write your {twin} as {guess}, which is not understood: {remedy}"

    def _picture_after(self, action: Any) -> str | None:
        """None if it is illegal."""
        if self._board.objection(action):
            return None
        shown = self._board.picture()
        self._board.undo()
        return shown
