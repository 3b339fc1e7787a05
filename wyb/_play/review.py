"""Finding a game's mistakes, and what its player misjudged. docs/browser.md gives the method."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from wyb._eval.meanings import feature_of
from wyb._play.agent import SearchAgent
from wyb._play.openings import random_opening
from wyb._play.playout import play_out
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb._search.conventions import DECIDED, MAX_DEPTH
from wyb._search.searcher import SearchResult
from wyb._search.settings import Limit
from wyb.kernel import DRAW, ONGOING

REVIEW_LIMIT = Limit(nodes=100_000)
SMALLEST_LOSS = 0.05
_ALTERNATIVES = 3
_QUICK_GAMES, _QUICK = 12, Limit(depth=2)


class Outlook(NamedTuple):
    """One side's. It has a `score` unless the result is known."""

    chance: float  # of winning, with a draw as half
    score: float | None = None
    forced: int | None = None  # plies to the end of a won or lost game

    def reversed(self) -> "Outlook":
        return Outlook(1 - self.chance, self.score and -self.score, self.forced)


class Mistake(NamedTuple):
    better: Action
    loss: float  # of the winning chance
    instead: str  # the mover's outlook after the better move, in words
    result: str  # and after this one


@dataclass(frozen=True, eq=False)
class Reviewer:
    agent: SearchAgent
    max_time: float = 0.0  # for each search, beside the agent's limit

    @cached_property
    def scale(self) -> float:
        """Weights with none get the score that they seldom exceed in a few quick games."""
        weights, sizes = self.agent.weights, [0.0]
        for seed in range(0 if weights.scale else _QUICK_GAMES):
            first, second = (
                replace(self.agent, limit=_QUICK).compiled_seat(x, seed) for x in (0, 1)
            )
            trace = play_out(random_opening(weights.game, seed, True), (first, second), True)
            sizes += [x for x in np.abs(trace.scores)[: trace.plies] if 0 < x < DECIDED]
        return weights.scale or weights.model.unit * float(np.quantile(sizes, 0.9) or 1)

    def outlook(self, position: Position, side: int) -> Outlook:
        if position.refereed_outcome == DRAW:
            return Outlook(0.5)
        if position.winner:
            return Outlook(float(position.outcome == side), forced=0)
        found = self.read(self._best(position))
        return found if side == position.side else found.reversed()

    def read(self, found: SearchResult) -> Outlook:
        """For the side that searched. Only a proof is certain."""
        if not found.evaluated:
            forced = found.forced or 0
            return Outlook((1 + np.sign(forced).item()) / 2, forced=abs(forced) or None)
        chance = (1 + math.tanh(found.score / self.scale)) / 2
        return Outlook(min(max(chance, 0.001), 0.999), found.score)

    def mistake(self, position: Position, move: int) -> Mistake | None:
        """A fall from one position to the next is only a suspect, which a closer look decides."""
        side, others = position.side, {*position.moves()} - {move}
        after = self.outlook(position.after(move), side)
        limit, barred, model = self.agent.limit, [move], self.agent.weights.model
        expected, found = self.outlook(position, side), after
        if after.score is not None and (
            model.inputs.base.view != "mover" or len(model.vectors) > 1
        ):
            # The other side's search would score it in another way.
            found = self.read(self._search(position, limit, others, self._best(position).depth))
        if not (others and _loss(expected, found, SMALLEST_LOSS / 2)):
            return None
        closer = Limit(
            **{name: 4 * amount for name, amount in limit.given.items() if name != "depth"}
        )
        closer = closer or Limit(depth=min((limit.depth or 0) + 1, MAX_DEPTH))
        for _ in range(min(len(others), _ALTERNATIVES)):
            best = self._search(position, closer, barred)
            barred.append(position.move(best.action))
            # A move is no better if it only puts a known result beyond the horizon.
            instead, ahead = self.read(best), self.outlook(position.after(barred[-1]), side)
            if instead.score is None or ahead.score is not None or ahead.chance > after.chance:
                break
        else:
            return None
        played = after if after.forced is None else after._replace(forced=after.forced + 1)
        if after.score is not None:
            depth = best.depth if best.evaluated else MAX_DEPTH  # or the scores would not compare
            played = self.read(self._search(position, closer, others, depth))
        loss = _loss(instead, played, SMALLEST_LOSS)
        return Mistake(best.action, loss, *map(self._words, (instead, played))) if loss else None

    def surprise(self, position: Position, move: int, limit: Limit | None) -> dict[str, float]:
        """How each feature's share for the mover changes, from the line that it expected at `limit`
        to the deeper one. Empty unless that is worse for it, and both end in an evaluation."""
        side, after, model = position.side, position.after(move), self.agent.weights.model
        if not (after.refereed_outcome == ONGOING and (found := self._best(after)).evaluated):
            return {}
        limit = limit or Limit(depth=max(found.depth // 2, 1))
        expected = self._search(position, limit, {*position.moves()} - {move}, found.depth)
        if not expected.evaluated or model.score(found.leaf, side) >= expected.score:
            return {}
        changes: dict[str, float] = {}
        for sign, leaf in ((-1, expected.leaf), (1, found.leaf)):
            for name, each in model.explain(leaf, side).items():
                changes[feature_of(name)] = changes.get(feature_of(name), 0) + sign * each.share
        return changes

    def _words(self, outlook: Outlook) -> str:
        if outlook.forced is not None:
            return f"a {'win' if outlook.chance else 'loss'} in {outlook.forced}"
        if outlook.score is None:
            return "a draw"
        percent = min(max(round(100 * outlook.chance), 1), 99)  # only a proof claims more
        if self.agent.weights.scale:
            return f"{percent}%"
        return f"{float(f'{outlook.score:.3g}'):+g}" if outlook.score else "level"

    def _best(self, position: Position) -> SearchResult:
        return _remembered(self, position, position.state, position.ply, hash(position.past))

    def _search(
        self, position: Position, limit: Limit, barred: Collection[int] = (), depth: int = MAX_DEPTH
    ) -> SearchResult:
        searcher: Any = replace(self.agent, limit=limit).compiled_seat(position.side, 0)
        search, times = searcher.search, [self.max_time, searcher.turn.move_time]
        search.barred, search.barred_count = np.array([*barred, 0], np.int64), len(barred)
        search.max_depth = min(search.max_depth, max(depth, 1))
        searcher.turn.move_time = min(filter(None, times), default=0.0)
        return searcher.analyse(position)


@lru_cache(maxsize=1024)
def _remembered(reviewer: Reviewer, position: Position, *also_by: object) -> SearchResult:
    return reviewer._search(position, reviewer.agent.limit)


def _loss(high: Outlook, low: Outlook, smallest: float) -> float:
    """Any fall counts if it throws away a forced win, or walks into a forced loss."""
    loss = max(high.chance - low.chance, 0.0)
    return loss if loss >= smallest or high.chance == 1 or low.chance == 0 else 0.0
