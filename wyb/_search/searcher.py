"""The compiled searcher from Python: its memory, and what a search found."""

import math
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._eval.tuning import Tuning
from wyb._native.compiler import plain_kernel
from wyb._native.memory import Struct, words
from wyb._native.reuse import per_thread
from wyb._native.stopping import stop_flag
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import MAX_MOVES, Action
from wyb._rules.usercode.guards import compile_feature
from wyb._search import conventions
from wyb._search.alpha_beta import think
from wyb._search.conventions import (
    DECIDED,
    MAX_DEPTH,
    MAX_PLY,
    NO_LIMIT,
    TIE_SEED_MASK,
    WIN,
)
from wyb._search.deepening import begin_game
from wyb._search.nodes import NativeTuning, NativeVariant, NodeLog, Search
from wyb._search.ordering import HISTORY_SIZE, Ordering
from wyb._search.pruning import THRESHOLDS
from wyb._search.seat import CompiledSeat
from wyb._search.settings import Limit, SearchSettings
from wyb._search.transposition_table import new_table
from wyb._search.turn import NO_LEAF, new_turn
from wyb._search.variants import Variant, tuning_for

ORDERING_KINDS = {
    "history": conventions.BY_HISTORY,
    "action": conventions.BY_ACTION,
    "none": conventions.UNORDERED,
}
NO_LOG = NodeLog()
USUAL_TUNING = Tuning()
_LOGARITHMS = np.array([math.log(max(number, 1)) for number in range(MAX_MOVES + 1)])


@dataclass(frozen=True)
class SearchResult:
    """What a search found. `score` is from the view of the side to move."""

    action: Action
    score: float
    pv: list[Action]
    """The principal variation: the best line for both sides, captures at its end included."""
    leaf: Position
    """Where `pv` ends. Unless it is finished or solved, its evaluation is the score."""
    depth: int
    nodes: int
    seconds: float
    forced: int | None = None
    """n if the side to move wins in n plies, or -n if it loses. The score is then huge."""
    evaluated: bool = False
    """Whether the score is the leaf's evaluation, rather than an exact result."""
    lines: "Sequence[SearchResult]" = ()
    """If several were asked for, the best moves in order, each with a result of its own."""


class Searcher(CompiledSeat):
    """Negamax for one side of one game. Its table and history last from move to move."""

    def __init__(
        self,
        model: Model,
        side: int,
        limit: Limit,
        settings: SearchSettings,
        seed: int,
        tuning: Tuning = USUAL_TUNING,
    ) -> None:
        game, variant = model.inputs.game, settings.variant
        states = words((MAX_PLY + 1) * game.state_size)
        turn = new_turn(game, limit, states)
        self._variant = variant
        self.search = Search(
            game=game.native,
            turn=turn,
            variant=NativeVariant(**variant._asdict()),
            evaluator=model.evaluator(side),
            ordering=_new_ordering(game, settings, seed),
            table=new_table(table_bits(limit) if settings.uses_table else 0),
            max_depth=limit.depth or MAX_DEPTH,
            max_nodes=limit.nodes or NO_LIMIT,
            to_depth=limit.depth is not None,
            uses_table=settings.uses_table,
            quiescence=settings.quiescence,
            endgame=settings.endgame,
            searcher_view=model.inputs.base.view == "searcher",
            has_candidates=game.spec.has_candidates,
            has_move_score=game.spec.has_move_score,
            leaves_out_moves=game.spec.has_candidates or variant.adaptive or variant.greedy,
            max_moves=game.spec.max_moves,
            states=states,
            lists=np.empty(3 * MAX_PLY * game.spec.max_moves, np.int64),
            lines=np.empty((MAX_PLY + 1) * MAX_PLY, np.int64),
            line_lengths=words(MAX_PLY + 1),
            best_line=words(MAX_PLY),
            statics=np.zeros(MAX_PLY + 2),
            thresholds=np.zeros(THRESHOLDS),
            logarithms=_LOGARITHMS,
        )
        self.take_over(model, side, tuning)
        super().__init__(game, turn, game.compile(think, "the searcher"), self.search)

    def take_over(self, model: Model, side: int, tuning: Tuning, log: NodeLog = NO_LOG) -> None:
        """Play other weights on the same features, under this thread's stop flag."""
        search = self.search
        self._model, search.log, search.turn.stop = model, log, stop_flag()
        search.tuning = _native_tuning(self._variant, tuning)
        model.install(search.evaluator, side)

    def analyse(self, position: Position) -> SearchResult:
        """It takes its time over an only move, since the score is wanted too."""
        started, self.turn.saves_time = time.thread_time(), False
        self.choose(position)
        seconds = time.thread_time() - started
        line, leaf = [], position
        for move in np.asarray(self.search.best_line)[: self.search.best_length]:
            line.append(leaf.action(move))
            leaf = leaf.after(move)
        score, forced = reported_score(self.turn.score, self._model.unit)
        depth, nodes, evaluated = (
            self.search.depth,
            self.search.nodes,
            self.turn.leaf_view != NO_LEAF,
        )
        return SearchResult(line[0], score, line, leaf, depth, nodes, seconds, forced, evaluated)


def recycled_searcher(
    model: Model,
    side: int,
    limit: Limit,
    settings: SearchSettings,
    seed: int,
    log: NodeLog = NO_LOG,
    tuning: Tuning = USUAL_TUNING,
) -> Searcher:
    """As good as a new one, until this thread next asks for one on the same side."""
    shelf = _shelf(model.inputs, side, limit, settings)
    if not shelf:
        shelf.append(Searcher(model, side, limit, settings, seed))
    (searcher,) = shelf
    searcher.take_over(model, side, tuning, log)
    plain_kernel(begin_game, "the searcher's reset")(searcher.search, seed)
    return searcher


@lru_cache(maxsize=64)
def _native_tuning(variant: Variant, tuning: Tuning) -> Struct:
    return NativeTuning(**tuning_for(variant, tuning)._asdict())


@per_thread
def _shelf(inputs: Inputs, side: int, limit: Limit, settings: SearchSettings) -> list[Searcher]:
    """Room for one searcher of a kind."""
    return []


def reported_score(score: float, unit: float) -> tuple[float, int | None]:
    """A searcher's score in the weights' own units, and the plies to a forced result."""
    decided = abs(score) > DECIDED
    scaled = score * (max(unit, 1.0) if decided else unit)
    forced = int(math.copysign(WIN - abs(score), score)) if decided else None
    return max(-sys.float_info.max, min(scaled, sys.float_info.max)) + 0.0, forced


def table_bits(limit: Limit) -> int:
    """A table no larger than the search can fill is quicker to make, and stays in the cache."""
    if limit.depth:
        return min(8 + 2 * limit.depth, 13 + limit.depth // 2, 20)
    nodes = limit.nodes or 5e6 * (limit.move_time or (limit.clock or 0) / 50 + limit.increment)
    return max(12, min(int(nodes).bit_length() - 1, 20))


def _new_ordering(game: Game, settings: SearchSettings, seed: int) -> Ordering:
    name = settings.ordering_for(game)
    return Ordering(
        game=game.native,
        kind=ORDERING_KINDS.get(name, conventions.BY_HEURISTIC),
        heuristic=0 if name in ORDERING_KINDS else _heuristic_address(game, name),
        learns=name != "none" and not settings.variant.greedy,
        shuffles_root=not settings.variant.adaptive,
        tie_seed=seed & TIE_SEED_MASK,
        history=words(2 * HISTORY_SIZE),
        killers=words(2 * MAX_PLY),
        noisy=words(game.spec.max_moves),
        child=words(game.state_size),
    )


@cache
def _heuristic_address(game: Game, name: str) -> int:
    return compile_feature(game, name, game.spec.orderings()[name])
