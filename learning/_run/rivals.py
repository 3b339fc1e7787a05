"""What a run is measured against, along the way and at its end."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from wyb._engine import (
    ADAPTIVE,
    Agent,
    Deadline,
    Executor,
    Limit,
    MatchResult,
    PathLike,
    SearchSettings,
    Weights,
    compare,
    elo_or_bound,
    load_weights,
    make_opponent,
    run_folder,
)

_CURVE_LIMIT = Limit(depth=2)


class Rivals:
    """The run's start, then the user's yardsticks, or else the game's hand-tuned weights.

    Beating a start of zeros soon says nothing more. So a run on `auto` or a network that has no
    other rival plays its own last rated self, and adds up the gains.
    """

    def __init__(
        self,
        start: Weights,
        against: Sequence[Any],
        features: object,
        referee: PathLike | None,
        earlier: Path | None,
        limit: Limit | None = None,
    ) -> None:
        """A `limit` replaces those of all its matches, when the search is what is learned."""
        self._limit, self._settings = limit, ADAPTIVE if limit else SearchSettings()
        self._start, self._against, self._features = start, against, features
        self._referee = referee
        self.known_openings: Set[int] = frozenset()  # which no match is played on
        has_classic = "classic" in start.game.named_weights and not against
        self._classic = [load_weights("classic", start.game)] if has_classic else []
        alone = start.inputs.layout and not (against or has_classic)
        self._earlier = earlier if alone else None
        self._last: Weights | None = None
        if self._earlier and self._earlier.exists():
            self._last = load_weights(self._earlier, start.game, start.features)
        self._yardsticks: dict[Limit, list[Agent]] = {}
        for agent in self._agents(_CURVE_LIMIT):
            agent.prepare()  # so that a mistake stops the run before it has cost anything

    def _agents(self, limit: Limit) -> list[Agent]:
        limit = self._limit or limit
        if limit not in self._yardsticks:
            game, search = self._start.game, self._settings.search
            shared: Any = game, limit, self._features, self._referee, search
            made = (make_opponent(spec, *shared) for spec in self._against)
            self._yardsticks[limit] = list(made)
        return self._yardsticks[limit]

    @property
    def yardsticks(self) -> list[Agent]:
        return self._agents(_CURVE_LIMIT)

    def matches(
        self, weights: Weights, games: int, limit: Limit, seed: int, executor: Executor
    ) -> list[MatchResult]:
        rivals: list[Weights | Agent] = [self._start, *self._classic, *self._agents(limit)]
        return [self.match(weights, rival, games, limit, seed, executor) for rival in rivals]

    def rate(
        self, weights: Weights, games: int, seed: int, executor: Executor, seconds: float | None
    ) -> list[MatchResult]:
        """Yardsticks may be slow, so they share any `seconds`. One may then have no result."""
        results = [
            self.match(weights, rival, games, _CURVE_LIMIT, seed, executor)
            for rival in (self._start, *self._classic)
        ]
        for agent in self.yardsticks:
            hurried = Deadline(executor, seconds / len(self.yardsticks)) if seconds else executor
            if (result := self.match(weights, agent, games, _CURVE_LIMIT, seed, hurried)).games:
                results.append(result)
        if self._last:
            results.append(self.match(weights, self._last, games, _CURVE_LIMIT, seed, executor))
        return results

    def match(
        self,
        weights: Weights,
        rival: Weights | Agent,
        games: int,
        limit: Limit,
        seed: int,
        executor: Executor,
    ) -> MatchResult:
        limit, known = self._limit or limit, self.known_openings
        return compare(weights, rival, games, limit, seed, executor, self._settings, known)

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
