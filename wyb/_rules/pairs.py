"""Features as machine code: the (index, value) pairs of a set, and then of single features."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from wyb._compiler.memory import Floats, Struct, Words, floats, words
from wyb._rules import guards
from wyb._rules.builds import Build, Library, call_of
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.guards import GAME, ask
from wyb._rules.spec import Feature, most_pairs, width_of, write_nothing
from wyb.kernel import FeatureSet, State


class Pairs(Struct):
    """It checks each pair, since it may be a user who adds it."""

    indices: Words
    values: Floats
    count: int

    def clear(self) -> None:
        self.count = 0

    def add(self, index: int, value: float) -> None:
        if self.count >= GAME.most_pairs or not is_sound(index, value):
            raise IndexError
        self.put(index, value)

    def put(self, index: int, value: float) -> None:
        self.indices[self.count], self.values[self.count] = index, value
        self.count += 1


def is_sound(index: int, value: float) -> bool:
    return 0 <= index < GAME.set_size and math.isfinite(value)


def write_features(game: NativeGame, state: State, side: int, out: Any) -> None:
    out.clear()
    if GAME.feature_set is not None:
        ask(game, GAME.feature_set, state, side, out)
    for place, call in enumerate(GAME.singles):
        out.put(GAME.set_size + place, ask(game, call, state, side, None))


def _list_pairs(game: NativeGame, state: State, side: int, out: Pairs) -> int:
    write_features(game, state, side, out)
    return out.count


def features_known(
    game: Game, features: FeatureSet, singles: Mapping[str, Feature]
) -> dict[str, Any]:
    """What `write_features` needs in GAME."""
    label, has_set = f"the feature set {features.name!r}", features.write is not write_nothing
    return {
        "feature_set": call_of(game, guards.Pairs, label, features.write, features=features)
        if has_set
        else None,
        "set_size": width_of(features),
        "most_pairs": most_pairs(features),
        "singles": [
            call_of(game, guards.Amount, _label(name), each, takes="number")
            for name, each in singles.items()
        ],
    }


def _label(name: str) -> str:
    """check-game gives whole labels, since it lists orderings among the features."""
    return f"the feature {name!r}" if name.isidentifier() else name


def lister(build: Build, features: FeatureSet, singles: Mapping[str, Feature]) -> Library:
    """Its kernel `pairs` takes whole words."""
    key = "pairs", features.name, features.write, *singles.items()
    known = partial(features_known, build.game, features, singles)
    return build.library(key, {"pairs": _list_pairs}, "the features", known, is_narrow=False)


def new_pairs(room: int) -> Pairs:
    return Pairs(indices=words(room), values=floats(room))


def summed(pairs: Pairs) -> dict[int, float]:
    total: dict[int, float] = defaultdict(float)
    for at in range(pairs.count):
        total[int(pairs.indices[at])] += float(pairs.values[at])
    return total
