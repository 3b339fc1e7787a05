"""Several self-play games in one compiled call.

A game evicts the interpreter from the processor's caches, and Python then runs several times
slower for a while. Returning to it after every game would cost a tenth of a run.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wyb._base.seeds import derive_seed
from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._eval.tuning import Tuning
from wyb._play.openings import Deal, Opening, deal_kernel, new_deal, plies_skipped, start_for
from wyb._play.playout import Playout, Trace, game_loop, new_playout, new_trace
from wyb._rules.builds import widening
from wyb._search.deepening import begin_game
from wyb._search.nodes import NodeLog, Search
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings

SERIES_LENGTH = 32


class _Series(Struct):
    deals: int  # the addresses of the game's kernels
    plays: int
    deal: Deal
    playout: Playout
    first: Search
    second: Search
    traces: Trace
    max_plies: int

    # A row for each game.
    starts: Words
    plies_to_deal: Words
    given_plies: Words
    given: Words  # moves, in rows of `max_plies`
    seeds: Words  # of the opening, the two searchers and the exploration


def _play_series(series: _Series, count: int, exploration: float) -> None:
    deal, playout, trace = series.deal, series.playout, series.traces
    for game in range(count):
        seeds = advance(series.seeds, 4 * game)
        deal.start = playout.state = advance(series.starts, deal.game.size * game)
        dealt = call_for_int(series.deals, deal, series.plies_to_deal[game], seeds[0], True)
        playout.opening = deal.played if dealt else advance(series.given, series.max_plies * game)
        playout.opening_plies = dealt + series.given_plies[game]
        begin_game(series.first, seeds[1])
        begin_game(series.second, seeds[2])
        plies = series.max_plies - playout.opening_plies
        call_for_int(series.plays, playout, trace, plies, True, exploration, seeds[3])
        trace = trace.next


class Series:
    """One thread's memory for self-play."""

    def __init__(self, inputs: Inputs, limit: Limit, settings: SearchSettings) -> None:
        game, blank = inputs.game, Model(inputs, np.zeros(inputs.size))
        self._searchers = [Searcher(blank, side, limit, settings, 0) for side in (0, 1)]
        for each in self._searchers:  # to try every reply that was left out would double the cost
            each.search.leaves_out_moves = game.spec.stuck is not None
        self._traces = [new_trace(game) for _ in range(SERIES_LENGTH)]
        for trace, following in pairwise(self._traces):
            trace.next = following
        self._starts, self._seeds = words(SERIES_LENGTH, game.state_size), words(SERIES_LENGTH, 4)
        first, second = self._searchers
        self._given, playout = words(SERIES_LENGTH, game.spec.max_plies), new_playout(game)
        playout.first, playout.second = first.turn, second.turn
        self._kernel = plain_kernel(_play_series, "self-play")
        self._series = _Series(
            deals=deal_kernel(game).address,
            plays=game_loop(game).address,
            deal=new_deal(game),
            playout=playout,
            first=first.search,
            second=second.search,
            max_plies=game.spec.max_plies,
            plies_to_deal=words(SERIES_LENGTH),
            given_plies=words(SERIES_LENGTH),
            given=self._given,
            starts=self._starts,
            seeds=self._seeds,
            traces=self._traces[0],
        )

    def play(
        self,
        model: Model,
        games: Sequence[tuple[int, Opening | None]],
        exploration: float,
        logs: Sequence[NodeLog],
        tuning: Tuning,
    ) -> list[Trace]:
        """Up to SERIES_LENGTH, by their seeds and any given openings. The next overwrite these."""
        game = model.inputs.game
        starts = [
            (given.start if given else start_for(game, seed)[1]).words() for seed, given in games
        ]
        for row, (seed, given) in enumerate(games):
            dealt = 0 if given else game.spec.opening_plies - plies_skipped(game, seed)
            moves = given.moves if given else ()
            self._series.plies_to_deal[row], self._series.given_plies[row] = dealt, len(moves)
            self._given[row, : len(moves)] = moves
            self._seeds[row] = seed, *(derive_seed(seed, use) for use in (0, 1, "exploration"))

        def play() -> None:
            self._starts[: len(games)] = starts  # each game is played in its row
            for side, searcher in enumerate(self._searchers):
                searcher.take_over(model, side, tuning, logs[side])
            self._kernel(self._series, len(games), exploration)

        widening(play)
        return self._traces[: len(games)]
