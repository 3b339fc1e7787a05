"""What a game says about a state, uncompiled and under inspection."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from wyb._rules.game import Game
from wyb._rules.usercode.breach import BreachError, Fault
from wyb._rules.usercode.inspector import Function, Inspector
from wyb.kernel import ONGOING, FeatureSet

Words = tuple[int, ...]
Vector = dict[tuple[str, Function], float]
"""The features that are not zero, each by its name in a message and the function that gives it."""


@dataclass(frozen=True)
class Facts:
    state: Words
    side: int
    outcome: int
    moves: list[int]  # none if the game is over


class Examiner:
    def __init__(self, game: Game, watching: bool = True) -> None:
        self.game = game
        self.inspector = Inspector(game.spec, watching)

    @property
    def sets(self) -> list[FeatureSet]:
        return list(self.game.spec.feature_sets().values())

    def function(self, name: str) -> Function:
        return getattr(self.game.spec, name)

    def breach(self, name: str, state: Words, fault: Fault, *move: int) -> BreachError:
        return self.inspector.breach(name, self.function(name), state, fault, *move)

    def endless(self, games: str, state: Words) -> BreachError:
        fault = Fault(
            f"had not ended {games} after {self.game.spec.max_plies:,} plies",
            "end the game when nobody can move or nothing changes; if the rules do allow "
            "long play, set MAX_PLIES to the ply at which to call it a draw",
        )
        return self.breach("outcome", state, fault)

    def start(self, seed: int) -> Words:
        state = self.game.start(seed).state
        if state != self.game.start(seed).state:
            fault = Fault(
                "gave two different states for one seed",
                "take a parameter named seed, and draw from random.Random(seed). Draw only the "
                "set-up: dice seeded in the state would let the search see every future roll",
            )
            raise self.breach("start", state, fault)
        return state

    def ask(self, name: str, state: Words, *numbers: int) -> Any:
        return self.inspector.ask(name, self.function(name), state, *numbers)

    def moves(self, name: str, state: Words) -> list[int]:
        moves = self.inspector.moves(
            name, self.function(name), state, self.game.spec.max_moves, self.game.spec.fewest_moves
        )
        if len(set(moves)) < len(moves):
            ((repeated, _),) = Counter(moves).most_common(1)
            fault = Fault(
                f"listed the move {self.inspector.shown(repeated)} twice", "list each move once"
            )
            raise self.breach(name, state, fault)
        return moves

    def after(self, state: Words, move: int) -> Words:
        child = self.inspector.change("play", self.function("play"), state, move)
        if child == state:
            fault = Fault(
                "left the state as it was",
                "change the state in place, the side to move included, even for a pass",
            )
            raise self.breach("play", state, fault, move)
        return child

    def facts(self, state: Words) -> Facts:
        side, outcome = self.ask("side_to_move", state), self.ask("outcome", state)
        moves = self.moves("generate_moves", state) if outcome == ONGOING else []
        return Facts(state, side, outcome, moves)

    @property
    def singles(self) -> list[tuple[str, str, Function]]:
        """The functions that give one number, with their kinds and names."""
        kinds = {"feature": self.game.spec.features, "ordering": self.game.spec.orderings()}
        return [(kind, *each) for kind, named in kinds.items() for each in named.items()]

    def vector(self, state: Words, side: int) -> Vector:
        values = [
            self.inspector.value(f"the {kind} {name!r}", each, state, side)
            for kind, name, each in self.singles
        ]
        return self.vector_of(
            [self.inspector.pairs(each, state, side) for each in self.sets], values
        )

    def vector_of(self, pairs: list[dict[int, float]], values: list[float]) -> Vector:
        """From the pairs of each of `sets`, and the value of each of `singles`."""
        vector = {
            (f"the feature {_name_at(features, index)!r}", features.write): value
            for features, written in zip(self.sets, pairs, strict=True)
            for index, value in sorted(written.items())
        }
        for (kind, name, function), value in zip(self.singles, values, strict=True):
            vector[f"the {kind} {name!r}", function] = value
        return {key: value for key, value in vector.items() if value}


def differing_feature(first: Vector, second: Vector) -> tuple[str, Function] | None:
    """The first feature in which two vectors differ by more than rounding."""
    for key in first | second:
        one, other = first.get(key, 0.0), second.get(key, 0.0)
        if not abs(one - other) <= 1e-9 * max(1.0, abs(one)):
            return key
    return None


def _name_at(features: FeatureSet, index: int) -> str:
    return features.names[index] if index < len(features.names) else f"{features.name}[{index}]"
