"""Several self-play games in one compiled call.

A game evicts the interpreter from the processor's caches, and Python then runs several times
slower for a while. Returning to it after every game would cost a tenth of a run.
"""

from collections.abc import Sequence

import numpy as np

from wyb._base.seeds import derive_seed
from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._eval.tuning import Tuning
from wyb._play.openings import Deal, deal_kernel, new_deal, plies_skipped, start_for
from wyb._play.playout import Playout, Trace, game_loop, new_playout, new_trace
from wyb._rules.builds import widening
from wyb._search.deepening import begin_game
from wyb._search.nodes import NodeLog, Search
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings

SERIES_LENGTH = 16


class _Series(Struct):
    deals: int  # the addresses of the game's kernels
    plays: int
    deal: Deal
    playout: Playout  # plays on from the deal's state
    first: Search
    second: Search
    max_plies: int

    # A row for each game.
    starts: Words
    opening_plies: Words
    seeds: Words  # of the opening, the two searchers and the exploration
    traces: Words  # their addresses


def _play_series(series: _Series, count: int, exploration: float) -> None:
    deal = series.deal
    for game in range(count):
        seeds = advance(series.seeds, 4 * game)
        deal.start = advance(series.starts, deal.game.size * game)
        dealt = call_for_int(series.deals, deal, series.opening_plies[game], seeds[0], True)
        begin_game(series.first, seeds[1])
        begin_game(series.second, seeds[2])
        trace, plies = series.traces[game], series.max_plies - dealt
        call_for_int(series.plays, series.playout, trace, plies, True, exploration, seeds[3])


class Series:
    """One thread's memory for self-play."""

    def __init__(self, inputs: Inputs, limit: Limit) -> None:
        game, blank = inputs.game, Model(inputs, np.zeros(inputs.size))
        self._searchers = [Searcher(blank, side, limit, SearchSettings(), 0) for side in (0, 1)]
        self._traces = [new_trace(game) for _ in range(SERIES_LENGTH)]
        self._starts, self._seeds = words(SERIES_LENGTH, game.state_size), words(SERIES_LENGTH, 4)
        first, second = self._searchers
        deal, playout = new_deal(game), new_playout(game)
        playout.state, playout.first, playout.second = deal.state, first.turn, second.turn
        self._kernel = plain_kernel(_play_series, "self-play")
        self._series = _Series(
            deals=deal_kernel(game).address,
            plays=game_loop(game).address,
            deal=deal,
            playout=playout,
            first=first.search,
            second=second.search,
            opening_plies=words(SERIES_LENGTH),
            max_plies=game.spec.max_plies,
            starts=self._starts,
            seeds=self._seeds,
            traces=np.array([trace.address for trace in self._traces]),
        )

    def play(
        self,
        model: Model,
        seeds: Sequence[int],
        exploration: float,
        logs: Sequence[NodeLog],
        tuning: Tuning,
    ) -> list[Trace]:
        """A game for each seed, up to SERIES_LENGTH. The next series overwrites their traces."""
        game = model.inputs.game
        for row, seed in enumerate(seeds):
            self._starts[row] = start_for(game, seed)[1].words()
            self._series.opening_plies[row] = game.spec.opening_plies - plies_skipped(game, seed)
            self._seeds[row] = seed, *(derive_seed(seed, use) for use in (0, 1, "exploration"))

        def play() -> None:
            for side, searcher in enumerate(self._searchers):
                searcher.take_over(model, side, tuning, logs[side])
            self._kernel(self._series, len(seeds), exploration)

        widening(play)
        return self._traces[: len(seeds)]
