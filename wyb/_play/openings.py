"""Openings: a few seeded random plies.

A position's hash assigns it either to matches or to learning. No match can therefore be played on
an opening that weights were trained or selected on. Some of self-play's are cut short, since an
agent must also know the plies before them.
"""

import itertools
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wyb._base.errors import WeightsError
from wyb._base.seeds import derive_seed
from wyb._compiler.libraries import Kernel
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.threads import per_thread
from wyb._eval.model import Model
from wyb._eval.weights import create_weights, load_weights
from wyb._play.seen import Seen
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.mixing import absorb, key_of_words, random_below, scramble
from wyb._rules.position import Position
from wyb._rules.samples import playable_set_up
from wyb._search.conventions import DECIDED
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings
from wyb.kernel import ONGOING, State

_ATTEMPTS = 64
_MOST_EXTRA_PLIES = 8
_SHORT_ONE_IN = 4
_SAMPLE = 256  # deals, of which half must differ for their length to be enough
_PATIENCE = 2000  # deals in a row with nothing new, after which a game has no more openings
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

    @property
    def key(self) -> int:
        return hash(self.position.state[: self.position.game.position_words])


class Deal(Struct):
    start: Words
    state: Words
    game: NativeGame
    moves: Words
    played: Words
    generator: Words
    usual_plies: int  # a shorter opening is no match's, so it may be of either kind


def _is_for_learning(game: NativeGame, state: State) -> bool:
    """With no `hash_key`, every word counts, so that a seed deals the openings of its records."""
    if game.has_hash_key:
        return scramble(absorb(0, rules.hash_key(game, state))) >> 32 & 1 == 1
    return key_of_words(state, game.size, 0) >> 32 & 1 == 1


def _deal(deal: Deal, plies: int, seed: int, for_learning: bool) -> int:
    """Random play to an unfinished position of the right kind. Returns the plies, or 0 if none."""
    deal.generator[0] = seed
    for _ in range(_ATTEMPTS):
        rules.copy_state(deal.game, deal.start, deal.state)
        for ply in range(plies):
            count = rules.candidate_moves(deal.game, deal.state, deal.moves)
            deal.played[ply] = deal.moves[random_below(deal.generator, count)]
            rules.play(deal.game, deal.state, deal.played[ply])
            if rules.outcome(deal.game, deal.state) != ONGOING:
                break
        else:
            if plies < deal.usual_plies or _is_for_learning(deal.game, deal.state) == for_learning:
                return plies
    rules.copy_state(deal.game, deal.start, deal.state)
    return 0


def deal_kernel(game: Game) -> Kernel:
    return game.compile(_deal, "openings")


def new_deal(game: Game) -> Deal:
    return Deal(
        state=words(game.state_size),
        game=game.native,
        moves=words(game.spec.max_moves),
        played=words(game.spec.opening_plies + _MOST_EXTRA_PLIES),
        generator=words(1),
        usual_plies=game.spec.opening_plies,
    )


_spare_deal = per_thread(new_deal)


def start_for(game: Game, seed: int) -> tuple[int, Position]:
    """Where the opening of this seed begins, and the seed of that set-up."""
    return _set_up(game, seed if game.spec.seeded_start else 0)


def plies_skipped(game: Game, seed: int) -> int:
    """How many of its opening's random plies a game of self-play leaves to the search."""
    draw, plies = derive_seed(seed, "short opening"), game.spec.opening_plies
    return 0 if draw % _SHORT_ONE_IN or not plies else 1 + draw // _SHORT_ONE_IN % plies


def random_opening(game: Game, seed: int, for_learning: bool, extra_plies: int = 0) -> Opening:
    """Neither judged nor compared with others. A game too small to deal from gives its start."""
    deal: Any = _spare_deal(game)
    set_up, start = start_for(game, seed)
    deal.start = start.words()
    plies = deal_kernel(game)(deal, game.spec.opening_plies + extra_plies, seed, for_learning)
    moves, position = (
        tuple(deal.played[:plies].tolist()),
        Position(game, deal.state.tolist(), plies),
    )
    if game.spec.repetitions:  # then a position must know its past, which may already draw it
        line = list(itertools.accumulate(moves, Position.after, initial=start))
        live = list(itertools.takewhile(lambda each: not each.is_repeated, line))
        moves, position = moves[: len(live) - 1], live[-1]
    return Opening(start, moves, position, set_up)


def level_opening(judge: "OpeningJudge", seed: int) -> Opening:
    """For learning, and undecided if a few tries can find one. It depends on the seed alone."""
    game = judge.model.inputs.game
    for attempt in range(_ATTEMPTS):
        opening = random_opening(game, derive_seed(seed, "level", attempt), for_learning=True)
        if judge.finds_open(opening.position, _spare_searcher(judge)):
            break
    return opening


def dealt_openings(
    game: Game, seed: int, level: bool = True, known: Set[int] = frozenset()
) -> Iterator[Opening]:
    """Endless openings for matches, or none at all if none is `level` and not `known`.

    A game that runs out of fresh ones goes round again. Longer ones would make a long match
    measure something else than a short one.
    """
    yield from _fresh_openings(game, seed, level, known)
    yield from itertools.cycle(_fresh_openings(game, seed, level, known))  # only a small game's


def _fresh_openings(game: Game, seed: int, level: bool, known: Set[int]) -> Iterator[Opening]:
    """Records may hold all of a small game's, so then learning's follow, and longer ones."""
    judge, seen = judge_of(game), Seen()
    searcher = judge.searcher() if level else None
    kinds = itertools.product(range(_extra_plies(game), _MOST_EXTRA_PLIES + 1), (False, True))
    for extra_plies, for_learning in itertools.islice(kinds, None if known else 1):
        number = latest = 0
        while number <= latest + _PATIENCE:
            opening = _match_opening(game, seed, number, extra_plies, for_learning)
            is_fresh = opening.key not in known and seen.is_new(opening.position.state)
            if is_fresh and (searcher is None or judge.finds_open(opening.position, searcher)):
                latest = number
                yield opening
            number += 1


def _match_opening(
    game: Game, seed: int, number: int, extra_plies: int, for_learning: bool = False
) -> Opening:
    return random_opening(game, derive_seed(seed, "opening", number), for_learning, extra_plies)


@lru_cache(maxsize=16)
def _extra_plies(game: Game) -> int:
    """The fewest that give a game enough openings for a match, or else the most openings."""
    counts = []
    for extra in range(_MOST_EXTRA_PLIES + 1):
        sample = (_match_opening(game, 0, number, extra) for number in range(_SAMPLE))
        counts.append(len({opening.position.state for opening in sample}))
        if counts[-1] >= _SAMPLE // 2:
            break
    return counts.index(max(counts))


@dataclass(frozen=True)
class OpeningJudge:
    """Fixed weights. It holds them itself, since a cluster's workers may lack their file."""

    model: Model
    margin: float  # in the searcher's unit

    def finds_open(self, position: Position, searcher: Searcher) -> bool:
        searcher.choose(position)
        return abs(searcher.turn.score) < self.margin

    def searcher(self) -> Searcher:
        return Searcher(self.model, 0, _JUDGING_LIMIT, SearchSettings(table=False), seed=0)


def judge_of(game: Game) -> OpeningJudge:
    """The one that the game declares, or else zeros, which see only forced wins."""
    if (judge := game.spec.judge) is None:
        return OpeningJudge(create_weights(game=game).model, DECIDED)
    try:
        named = isinstance(judge.weights, str)
        weights = (load_weights if named else create_weights)(judge.weights, game)  # type: ignore[arg-type]
    except WeightsError as error:
        raise WeightsError(f"{game.source.label}: OPENING_JUDGE: {error}") from None
    return OpeningJudge(weights.model, judge.margin / weights.model.unit)


_spare_searcher = per_thread(OpeningJudge.searcher)
_set_up = lru_cache(maxsize=16)(playable_set_up)


@lru_cache(maxsize=16)
def start_of(game: Game, seed: int) -> Position:
    return game.start(seed)
