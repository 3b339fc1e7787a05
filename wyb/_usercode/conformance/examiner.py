"""What a game says about a state, uncompiled and under inspection."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from wyb._eval.inputs import FeatureSpace, feature_sets
from wyb._rules.game import Game
from wyb._usercode.breach import BreachError, Fault
from wyb._usercode.inspector import Function, Inspector
from wyb.kernel import ONGOING

Words = tuple[int, ...]
Vector = dict[int, float]


@dataclass(frozen=True)
class Facts:
    state: Words
    side: int
    outcome: int
    moves: list[int]  # none if the game is over


class Examiner:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.inspector = Inspector(getattr(game._rules, "format_board", None))
        self.spaces = [FeatureSpace(game, name) for name in feature_sets(game)]
        self.orderings: dict[str, Function] = game._declared("ORDERINGS", {})

    def has(self, name: str) -> bool:
        return hasattr(self.game._rules, name)

    def function(self, name: str) -> Function:
        return getattr(self.game._rules, name, None) or getattr(self.game._functions, name)

    def breach(self, name: str, state: Words, fault: Fault, *move: int) -> BreachError:
        return self.inspector.breach(name, self.function(name), state, fault, *move)

    def start(self, seed: int) -> Words:
        state = self.game.start(seed)._state
        if state != self.game.start(seed)._state:
            fault = Fault(
                "gave two different states for one seed",
                "take a parameter named seed, and draw from random.Random(seed)",
            )
            raise self.breach("start", state, fault)
        return state

    def ask(self, name: str, state: Words, *numbers: int) -> Any:
        return self.inspector.ask(name, self.function(name), state, *numbers)

    def moves(self, name: str, state: Words) -> list[int]:
        moves = self.inspector.moves(name, self.function(name), state, self.game._max_moves)
        if len(set(moves)) < len(moves):
            ((repeated, _),) = Counter(moves).most_common(1)
            fault = Fault(f"listed the move {repeated} twice", "list each move once")
            raise self.breach(name, state, fault)
        return moves

    def after(self, state: Words, move: int) -> Words:
        child = self.inspector.change("play", self.function("play"), state, move)
        if child == state:
            fault = Fault(
                "left the state as it was",
                "assign to state[i], the side to move included, even for a pass",
            )
            raise self.breach("play", state, fault, move)
        return child

    def facts(self, state: Words) -> Facts:
        side, outcome = self.ask("side_to_move", state), self.ask("outcome", state)
        moves = self.moves("generate_moves", state) if outcome == ONGOING else []
        return Facts(state, side, outcome, moves)

    def vector(self, space: FeatureSpace, state: Words, side: int) -> Vector:
        """The features that are not zero, by index."""
        vector = self.inspector.pairs(space.base, state, side)
        for index, (name, function) in enumerate(space.extras.items(), space.base_size):
            vector[index] = self.inspector.value(name, function, state, side)
        return {index: value for index, value in vector.items() if value}


def differing_feature(first: Vector, second: Vector) -> int | None:
    """The first index at which two vectors differ by more than rounding."""
    for index in sorted(first.keys() | second.keys()):
        one, other = first.get(index, 0.0), second.get(index, 0.0)
        if not abs(one - other) <= 1e-9 * max(1.0, abs(one)):
            return index
    return None


def feature_at(space: FeatureSpace, index: int) -> tuple[str, Function]:
    """The name of the feature with this index, and the function that gives it."""
    names = dict(zip(space.named_indices.tolist(), space.names, strict=True))
    name = names.get(index, f"{space.name}[{index}]")
    return f"the feature {name!r}", space.extras.get(name, space.base.write)
