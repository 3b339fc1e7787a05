"""What a game says about a state, uncompiled and under inspection."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wyb._rules.caller import Words
from wyb._rules.game import Game
from wyb._rules.usercode.breach import BreachError, Fault
from wyb._rules.usercode.inspector import Function, Inspector
from wyb.kernel import ONGOING, FeatureSet

ROUNDING = {"rel_tol": 1e-9, "abs_tol": 1e-9}
"""How far two workings of one feature may differ."""


class Feature(NamedTuple):
    name: str  # as a message has it
    function: Function

    def __str__(self) -> str:
        return self.name


class Facts(NamedTuple):
    state: tuple[int, ...]
    side: int
    outcome: int
    moves: list[int]  # none if the game is over


class Examiner(Inspector):
    """It also refuses what a single step could let pass, but a search could not."""

    def __init__(self, game: Game, watching: bool = True) -> None:
        super().__init__(game.spec, watching)
        self.game = game

    def endless(self, games: str, state: Words) -> BreachError:
        fault = Fault(
            f"had not ended {games} after {self.spec.max_plies:,} plies",
            "end the game when nobody can move or nothing changes; if the rules do allow "
            "long play, set MAX_PLIES to the ply at which to call it a draw",
        )
        return self.breach("outcome", state, fault)

    def start(self, seed: int) -> Facts:
        state = self.game.start(seed).state
        if state != self.game.start(seed).state:
            fault = Fault(
                "gave two different states for one seed",
                "take a parameter named seed, and draw from random.Random(seed). Draw only the "
                "set-up: dice seeded in the state would let the search see every future roll",
            )
            raise self.breach("start", state, fault)
        return self.facts(state)

    def listed(self, name: str, state: Words) -> list[int]:
        moves = super().listed(name, state)
        if len(set(moves)) < len(moves):
            ((repeated, _),) = Counter(moves).most_common(1)
            fault = Fault(f"listed the move {self.shown(repeated)} twice", "list each move once")
            raise self.breach(name, state, fault)
        return moves

    def played(self, state: Words, move: int) -> tuple[int, ...]:
        if (child := super().played(state, move)) == state:
            fault = Fault(
                "left the state as it was",
                "change the state in place, the side to move included, even for a pass",
            )
            raise self.breach("play", state, fault, move)
        return child

    def facts(self, state: Words) -> Facts:
        side, outcome = self.ask("side_to_move", state), self.ask("outcome", state)
        moves = self.listed("generate_moves", state) if outcome == ONGOING else []
        return Facts(tuple(state), side, outcome, moves)

    def after(self, facts: Facts, move: int) -> Facts:
        return self.facts(self.played(facts.state, move))

    def vector(self, state: Words, side: int) -> dict[Feature, float]:
        sets = [self.pairs(each, state, side) for each in self.spec.feature_sets().values()]
        return self.vector_of(sets, [self.value(*each, state, side) for each in self.singles])

    def vector_of(
        self, sets: list[dict[int, float]], singles: Iterable[float]
    ) -> dict[Feature, float]:
        """From the pairs of each feature set, and the value of each of `singles`."""
        return {
            Feature(f"the feature {_name_at(features, index)!r}", features.write): value
            for features, written in zip(self.spec.feature_sets().values(), sets, strict=True)
            for index, value in sorted(written.items())
        } | dict(zip(self.singles, singles, strict=True))

    @property
    def singles(self) -> list[Feature]:
        """The functions that give one number."""
        kinds = {"feature": self.spec.features, "ordering": self.spec.orderings()}
        return [
            Feature(f"the {kind} {name!r}", each)
            for kind, named in kinds.items()
            for name, each in named.items()
        ]


def _name_at(features: FeatureSet, index: int) -> str:
    return features.names[index] if index < len(features.names) else f"{features.name}[{index}]"
