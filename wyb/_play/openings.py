"""Openings: a few seeded random plies.

A position's hash assigns it either to matches or to learning. No match can therefore be played on
an opening that weights were trained or selected on.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wyb._eval.weights import Weights
from wyb._native.compiler import Kernel
from wyb._native.memory import Struct, Words, words
from wyb._native.random import random_below
from wyb._native.reuse import per_thread
from wyb._play.seen import Seen
from wyb._rules import contract as rules
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.states import copy_state, position_key
from wyb._search.conventions import DECIDED
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings
from wyb._seeds import derive_seed
from wyb.kernel import ONGOING

_ATTEMPTS = 64
_MOST_EXTRA_PLIES = 8
_JUDGING_LIMIT = Limit(depth=2)


@dataclass(frozen=True)
class Opening:
    start: Position
    moves: tuple[int, ...]
    position: Position  # after the moves
    seed: int = 0  # that set up `start`, unless it was read from a board

    @classmethod
    def at(cls, position: Position) -> "Opening":
        return cls(position, (), position)


class Deal(Struct):
    start: Words
    state: Words
    size: int
    moves: Words
    played: Words
    generator: Words


def _deal(deal: Deal, plies: int, seed: int, for_learning: bool) -> int:
    """Random play to an unfinished position of the right kind. Returns the plies, or 0 if none."""
    deal.generator[0] = seed
    for _ in range(_ATTEMPTS):
        copy_state(deal.start, deal.state, deal.size)
        for ply in range(plies):
            count = rules.candidate_moves(deal.state, deal.moves)
            deal.played[ply] = deal.moves[random_below(deal.generator, count)]
            rules.play(deal.state, deal.played[ply])
            if rules.outcome(deal.state) != ONGOING:
                break
        else:
            if (position_key(deal.state, deal.size, 0) >> 32 & 1 == 1) == for_learning:
                return plies
    copy_state(deal.start, deal.state, deal.size)
    return 0


def deal_kernel(game: Game) -> Kernel:
    return game._compile(_deal, "openings")


def new_deal(game: Game) -> Deal:
    return Deal(
        state=words(game._state_size),
        size=game._state_size,
        moves=words(game._max_moves),
        played=words(game._opening_plies + _MOST_EXTRA_PLIES),
        generator=words(1),
    )


_spare_deal = per_thread(new_deal)


def start_for(game: Game, seed: int) -> Position:
    """Where the opening of this seed begins."""
    return start_of(game, seed if game._seeded_start else 0)


def random_opening(game: Game, seed: int, for_learning: bool, extra_plies: int = 0) -> Opening:
    """Neither judged nor compared with others. A game too small to deal from gives its start."""
    deal: Any = _spare_deal(game)
    start = start_for(game, seed)
    deal.start = start._words()
    plies = deal_kernel(game)(deal, game._opening_plies + extra_plies, seed, for_learning)
    moves, position = tuple(deal.played[:plies].tolist()), Position(game, deal.state.tolist())
    return Opening(start, moves, position, seed if game._seeded_start else 0)


def level_opening(game: Game, seed: int) -> Opening:
    """For learning, and undecided if a few tries can find one. It depends on the seed alone."""
    for attempt in range(_ATTEMPTS):
        opening = random_opening(game, derive_seed(seed, "level", attempt), for_learning=True)
        if _spare_judge(game).finds_open(opening.position):
            break
    return opening


def dealt_openings(game: Game, seed: int) -> Iterator[Opening]:
    """Endless openings, without repeats and without those that a shallow search finds decided.

    When fresh ones grow scarce they get longer, and only a game too small for that repeats them.
    """
    judge = _Judge(game)
    seen = Seen()
    extra_plies = failures = 0
    for number in itertools.count():
        opening = random_opening(
            game, derive_seed(seed, "opening", number), for_learning=False, extra_plies=extra_plies
        )
        fresh = seen.is_new(opening.position._state) and judge.finds_open(opening.position)
        if fresh or failures >= 2 * _ATTEMPTS:
            failures = 0
            yield opening
            continue
        failures += 1
        if failures == _ATTEMPTS and extra_plies < _MOST_EXTRA_PLIES:
            extra_plies, failures = extra_plies + 1, 0


class _Judge:
    """Fixed weights: those that the game names or lists, or zeros, which see only forced wins."""

    def __init__(self, game: Game) -> None:
        weights, self._margin = Weights.create(game=game), DECIDED
        if game._trusted and (judge := game._declared("OPENING_JUDGE", None)):
            fixed, margin = judge
            named = isinstance(fixed, str)
            weights = Weights.load(fixed, game) if named else Weights.create(fixed, game)
            self._margin = margin / weights._unit
        self._searcher = Searcher(weights, 0, _JUDGING_LIMIT, SearchSettings(table=False), seed=0)

    def finds_open(self, position: Position) -> bool:
        self._searcher.choose(position)
        return abs(self._searcher.seat.score) < self._margin


_spare_judge = per_thread(_Judge)


@lru_cache(maxsize=16)
def start_of(game: Game, seed: int) -> Position:
    return game.start(seed)
