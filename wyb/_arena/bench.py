"""A fixed set of searches. Its node count changes only when the search's behaviour does."""

import itertools
from dataclasses import replace

from wyb._arena.opening_choice import OpeningChoice
from wyb._play.agent import SearchAgent
from wyb._play.analysis import search_with
from wyb._play.played_game import play_game
from wyb._rules.position import Position
from wyb._search.searcher import SearchResult
from wyb._search.settings import Limit, SearchSettings

_GAMES = 6
_PARTS_OF_A_GAME = (0.05, 0.25, 0.45, 0.65)


def run_bench(agent: SearchAgent) -> list[SearchResult]:
    """In positions from the early, middle and late parts of a few shallow games."""
    player = replace(agent, limit=Limit(depth=2), settings=SearchSettings())
    player.prepare()
    samples = []
    _, openings = OpeningChoice().deal(agent.game, seed=0)
    for seed, opening in enumerate(itertools.islice(openings, _GAMES)):
        played = play_game((player, player), opening, seed)
        line = list(itertools.accumulate(played.moves, Position.after, initial=opening.position))
        samples += [line[int(part * len(played.moves))] for part in _PARTS_OF_A_GAME]
    return [search_with(agent, position, seed=0) for position in samples]
