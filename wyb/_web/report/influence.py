"""How much each feature matters to play: the weights meet themselves with that feature at zero.

A weight's size says little, since it depends on the feature's unit. Nor can an evaluation judge
what it would lose, since other features stand in for the one that it is asked about.
"""

import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

from wyb._arena.result import MatchResult
from wyb._arena.tally import Tally
from wyb._arena.workers.choice import make_executor
from wyb._eval.meanings import feature_of
from wyb._eval.weights import Weights
from wyb._play.agent import SearchAgent
from wyb._play.openings import Opening, random_opening
from wyb._play.played_game import Pair, play_pair
from wyb._play.seen import Seen
from wyb._search.settings import Limit

COUNTS = "auto.counts"  # of every content, which stand in for each other
_LIMIT, _MOST_PAIRS = Limit(depth=2), 500


def influences(weights: Weights, seconds: float) -> dict[str, MatchResult]:
    """By feature, greatest first: the whole against the rest. It takes that many CPU seconds."""
    whole, seen = SearchAgent("whole", weights.game, weights, _LIMIT), Seen()
    pairings = {
        name: (whole, replace(whole, name=f"no {name}", weights=rest))
        for name, rest in _ablations(weights).items()
    }
    if not pairings:
        return {}
    tallies = {name: Tally(agents, seen) for name, agents in pairings.items()}
    openings = ((random_opening(weights.game, at, False), at) for at in range(_MOST_PAIRS))
    deals = ((name, deal) for deal in openings for name in pairings)
    deadline = None  # it is set after the first pair, which may have to compile
    with make_executor() as executor, closing(executor.map(_play, pairings, deals)) as pairs:
        for name, pair in pairs:
            tallies[name].add(pair)
            if time.process_time() > (deadline := deadline or time.process_time() + seconds):
                break
    results = {name: tally.result() for name, tally in tallies.items()}
    return dict(sorted(results.items(), key=lambda item: item[1].score or 0, reverse=True))


def _play(pairings: dict, item: tuple[str, tuple[Opening, int]]) -> tuple[str, Pair]:
    return item[0], play_pair(pairings[item[0]], item[1])


def _ablations(weights: Weights) -> dict[str, Weights]:
    """Without each feature, table or network that is not zero already."""
    model, places = weights.model, defaultdict[str, list[int | slice]](list)
    named = zip(model.inputs.names, model.inputs.named_indices.tolist(), strict=True)
    for name, place in (*named, *model.inputs.table_slices.items()):
        places[COUNTS if name in model.inputs.auto_names else feature_of(name)].append(place)
    found = {"network": replace(weights, model=replace(model, network=None))}
    for name, spans in places.items():
        vectors = model.vectors.copy()
        for span in spans:
            vectors[:, span] = 0
        found[name] = weights.with_vectors(vectors)
    return {name: each for name, each in found.items() if each != weights}
