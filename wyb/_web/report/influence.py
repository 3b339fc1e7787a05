"""How much each feature matters to play.

A weight's size says little: it depends on the feature's unit, and a feature that is the same for
every move decides nothing. So each feature is set to zero in turn, a short search chooses again in
positions from the weights' own play, and the whole evaluation judges what that choice gives away.
"""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from wyb._compiler.memory import Words
from wyb._eval.model import Model
from wyb._eval.weights import Weights
from wyb._play.agent import tuning_of
from wyb._play.openings import random_opening
from wyb._rules.position import Position
from wyb._search.searcher import USUAL_TUNING, Searcher
from wyb._search.settings import Limit, SearchSettings
from wyb.kernel import UNSOLVED

NETWORK = "network"
_LIMIT, _SETTINGS = Limit(depth=2), SearchSettings(table=False)
_STRIDE = 5  # odd, so that both sides are sampled
_FEWEST, _MOST = 40, 1000  # positions
_SEARCHES, _NODES = (
    25_000,
    10_000_000,
)  # over all features: a large set or game gets fewer positions
_MOST_GAMES = 500
_SHORT_NAMES = ("auto", "search")  # these begin a name without being its stage


class Influence(NamedTuple):
    changed: float  # the share of positions in which a worse move is chosen without the feature
    cost: float  # what that gives away, for each position, as a share of a win


class _Choice(NamedTuple):
    position: Position
    move: int
    score: float


def feature_of(name: str) -> str:
    """`white.wide.centre` and `narrow.centre` are weights of one feature, `centre`."""
    parts = name.split(".")
    family = next((at for at, part in enumerate(parts) if part in _SHORT_NAMES), -1)
    return ".".join(parts[family:])


def influences(weights: Weights) -> dict[str, Influence]:
    """By feature, tables and any network included. The greatest comes first."""
    model, features = weights.model, _features(weights.model)
    judges, players = (
        [Searcher(model, side, _LIMIT, _SETTINGS, seed=0) for side in (0, 1)] for _ in range(2)
    )
    choices = _own_choices(judges, len(features)) if features else []
    scale, scores = tuning_of(weights).scale, {}

    def loss(at: int, move: int) -> float:
        position, best, score = choices[at]
        if (at, move) not in scores:
            judge = judges[position.side]
            scores[at, move] = score if move == best else _score_of(move, position, judge)
        return max(math.tanh(score / scale) - math.tanh(scores[at, move] / scale), 0.0) / 2

    found = {}
    for name in features if choices else ():
        lacking = _without(model, features[name])
        for side, player in enumerate(players):
            player.take_over(lacking, side, USUAL_TUNING)
        moves = (players[each.position.side].choose(each.position) for each in choices)
        losses = np.array([*itertools.starmap(loss, enumerate(moves))])
        found[name] = Influence(float(np.mean(losses > 1e-9)), float(losses.mean()))
    return dict(sorted(found.items(), key=lambda item: -item[1].cost))


def _features(model: Model) -> dict[str, list[int | slice]]:
    """Where each one's weights are. The network's are nowhere in the vector."""
    inputs, features = model.inputs, defaultdict[str, list[int | slice]](list)
    named = zip(inputs.names, inputs.named_indices.tolist(), strict=True)
    for name, place in (*named, *inputs.table_slices.items()):
        features[feature_of(name)].append(place)
    return features | ({NETWORK: []} if model.network else {})


def _without(model: Model, places: list[int | slice]) -> Model:
    vectors = model.vectors.copy()
    for place in places:
        vectors[:, place] = 0
    return replace(model, vectors=vectors, network=model.network if places else None)


def _own_choices(searchers: list[Searcher], features: int) -> list[_Choice]:
    choices, nodes = [], 0
    for choice in itertools.islice(_self_play(searchers), 0, _STRIDE * _MOST, _STRIDE):
        choices.append(choice)
        nodes += searchers[choice.position.side].search.nodes
        is_enough = features * len(choices) > _SEARCHES or features * nodes > _NODES
        if is_enough and len(choices) >= _FEWEST:
            break
    return choices


def _self_play(searchers: list[Searcher]) -> Iterator[_Choice]:
    """A few random moves keep a game from going round in circles, as they do in training."""
    game, rng = searchers[0].game, random.Random(0)
    for seed in range(_MOST_GAMES):
        position = random_opening(game, seed, for_learning=True).position
        for _ in range(game.spec.max_plies):
            if position.winner or game.ask("exact_result", position.state) != UNSOLVED:
                break
            move = (searcher := searchers[position.side]).choose(position)
            yield _Choice(position, move, searcher.turn.score)
            if rng.random() < 0.02:
                move = rng.choice(game.listed("candidate_moves", position.state))
            position = position.after(move)


def _score_of(move: int, position: Position, searcher: Searcher) -> float:
    others = set(position.moves()) - {move}
    searcher.search.barred = cast(Words, np.array([*others], np.int64))
    searcher.search.barred_count = len(others)
    searcher.choose(position)
    return searcher.turn.score
