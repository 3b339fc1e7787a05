"""What a run is measured against, along the way and at its end."""

import logging
import math
from collections.abc import Set
from dataclasses import replace
from pathlib import Path

from learning._learner import Materials
from wyb._engine import (
    Agent,
    Deadline,
    Executor,
    Limit,
    MatchResult,
    Weights,
    compare,
    derive_seed,
    elo_or_bound,
    load_weights,
    make_opponent,
    refuse_unused_referee,
    run_folder,
)

_YARDSTICKS_SHARE = 0.008  # of a budget in time, for each of the ten ratings


class Rivals:
    """The run's start, then the user's yardsticks, or else the game's hand-tuned weights.

    Beating a start of zeros soon says nothing more. So a run on `auto` or a network that has no
    other rival plays its own last rated self, and adds up the gains.
    """

    def __init__(self, materials: Materials, executor: Executor, earlier: Path | None) -> None:
        self.start, self._options, self._executor = materials.start, materials.options, executor
        game, options, own = self.start.game, self._options, self._options.own_match_limit
        self._search = options.search
        self._curve_limit = own or Limit(depth=2)
        self._test_limit = own or Limit(depth=options.test_depth)
        self.known_openings: Set[int] = frozenset()  # which no match is played on
        has_classic = "classic" in game.named_weights and not options.against
        self._classic = [load_weights("classic", game)] if has_classic else []
        alone = self.start.inputs.layout and not (options.against or has_classic)
        self._earlier, self._last = earlier if alone else None, None
        if self._earlier and self._earlier.exists():
            self._last = load_weights(self._earlier, game, self.start.features)
        shared = options.features, options.referee, self._search.search
        self._yardsticks = {
            limit: [make_opponent(spec, game, limit, *shared) for spec in options.against]
            for limit in {self._curve_limit, self._test_limit}
        }
        agents = [*materials.opponents, *self._yardsticks[self._curve_limit]]
        refuse_unused_referee(options.referee, agents)
        for agent in agents:
            agent.prepare()  # so that a mistake stops the run before it has cost anything

    def closing_matches(self, weights: Weights) -> list[MatchResult]:
        if not self._options.test_games:
            return []
        logging.getLogger("wyb").info("Testing the result on fresh openings")
        rivals: list[Weights | Agent] = [self.start, *self._classic]
        rivals += self._yardsticks[self._test_limit]
        return [self.closing_match(weights, rival) for rival in rivals]

    def closing_match(self, weights: Weights, rival: Weights | Agent) -> MatchResult:
        seed = derive_seed(self._options.seed, "closing match")
        terms = self._options.test_games, self._test_limit, seed, self._executor
        return compare(weights, rival, *terms, self._search, self.known_openings)

    def rate(self, weights: Weights, games: int, seed: int) -> list[MatchResult]:
        """Yardsticks may be slow, so they share a part of any `--time`, and may have no result."""

        def match(rival: Weights | Agent, executor: Executor = self._executor) -> MatchResult:
            terms = games, self._curve_limit, seed, executor
            return compare(weights, rival, *terms, self._search, self.known_openings)

        results = [match(rival) for rival in (self.start, *self._classic)]
        for agent in (yardsticks := self._yardsticks[self._curve_limit]):
            seconds = (self._options.time or 0) * _YARDSTICKS_SHARE / len(yardsticks)
            result = match(agent, Deadline(self._executor, seconds)) if seconds else match(agent)
            results += [result] if result.games else []
        return [*results, match(self._last)] if self._last else results

    def note(
        self, point: run_folder.Point, results: list[MatchResult], before: list[run_folder.Point]
    ) -> None:
        """Put the results of `rate` into a point of the curves."""
        named = ["elo", *["classic_elo"] * len(self._classic)]
        for key, result in zip(named, results, strict=False):
            for part, value in _rated(result).items():
                setattr(point, part.replace("elo", key), value)
        if not self._earlier:
            others = results[len(named) :]
            point.against = {each.second: run_folder.Rated(**_rated(each)) for each in others}
            return
        gain = run_folder.Rated(**_rated(results[-1]))
        selves = run_folder.SELVES
        if sums := [each.against[selves] for each in before if selves in each.against]:
            point.against = {selves: _added(sums[-1], gain)}
        elif gain.score != 1:  # a sweep of the start would leave every later sum a mere bound
            point.against = {selves: gain}

    def remember(self, weights: Weights) -> None:
        if self._earlier:
            self._last = replace(weights, name="its last self")
            self._last.save(self._earlier)


def is_won(match: MatchResult) -> bool:
    """At 95% confidence."""
    lowest, _ = match.elo_interval
    return lowest is not None and lowest > 0


def advice(start: Weights, against_start: MatchResult) -> str:
    """What to try when a run from zero does not beat its start."""
    if against_start.draws > 0.8 * against_start.games:
        return (
            "Nearly all its games are drawn, which teaches little. Try --depth 3 or a higher "
            "--exploration, or check that MAX_PLIES lets games finish."
        )
    if not start.inputs.has_auto:
        return "Its features may say too little about who is winning. Try --features auto."
    if start.game.spec.board() is None:
        return "Declare the game's BOARD, or give it more --time."
    return "Give it more --time or --depth 3, or add a feature with --features auto+FILE.py."


def _rated(result: MatchResult) -> dict:
    interval = result.elo_interval
    return {"elo": elo_or_bound(result), "elo_error": result.elo_error, "elo_interval": interval}


def _added(total: run_folder.Rated, gain: run_folder.Rated) -> run_folder.Rated:
    """The matches are independent, so the distances to each end add as squares."""
    elo = (total.elo or 0.0) + (gain.elo or 0.0)

    def end(which: int) -> float | None:
        ends = [each.elo_interval[which] for each in (total, gain)]
        if ends[0] is None or ends[1] is None:
            return None
        distance = math.hypot(ends[0] - (total.elo or 0.0), ends[1] - (gain.elo or 0.0))
        return elo + (2 * which - 1) * distance

    low, high = end(0), end(1)
    if low is None and high is None:  # sweeps both ways leave nothing known
        return run_folder.Rated()
    error = None if low is None or high is None else (high - low) / 2
    return run_folder.Rated(elo=elo, elo_error=error, elo_interval=(low, high))
