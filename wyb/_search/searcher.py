"""The compiled searcher from Python: its memory, and what a search found."""

import math
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wyb._compiler.libraries import Kernel, plain_kernel
from wyb._compiler.memory import Struct
from wyb._compiler.threads import per_thread
from wyb._eval.evaluator import link
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._eval.tuning import Tuning
from wyb._rules.builds import Build, call_of
from wyb._rules.guards import Amount
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb._search import conventions
from wyb._search.allocation import Switches, new_search
from wyb._search.alpha_beta import think
from wyb._search.conventions import DECIDED, WIN
from wyb._search.deepening import begin_game
from wyb._search.nodes import NativeTuning, NodeLog
from wyb._search.seat import CompiledSeat
from wyb._search.settings import Limit, SearchSettings
from wyb._search.turn import NO_LEAF
from wyb._search.variants import Variant, tuning_for

ORDERING_KINDS = {
    "history": conventions.BY_HISTORY,
    "action": conventions.BY_ACTION,
    "none": conventions.UNORDERED,
}
NO_LOG = NodeLog()
USUAL_TUNING = Tuning()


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
        super().__init__(game := model.inputs.game, limit, seed)
        self._variant, self._ordering = settings.variant, settings.ordering_for(game)
        self.search = new_search(switches_of(model.inputs, limit, settings), self.turn, seed)
        self.thinker, self.search.evaluator = self.search, model.evaluator(side)
        self._model = model
        self.take_over(model, side, tuning)

    def take_over(self, model: Model, side: int, tuning: Tuning, log: NodeLog = NO_LOG) -> None:
        """Play other weights on the same features."""
        search = self.search
        self._build = self._build if model is self._model else None
        self._model, search.log = model, log
        search.tuning = _native_tuning(self._variant, tuning)
        model.install(search.evaluator, side)
        self.link()

    def compiled(self, build: Build) -> Kernel:
        game, name = self.game, None if self._ordering in ORDERING_KINDS else self._ordering

        def known() -> dict[str, object]:
            label, function = f"the ordering {name!r}", name and game.spec.orderings()[name]
            return {
                "heuristic": function and call_of(game, Amount, label, function, takes="number")
            }

        library = build.library(("search", name), {"think": think}, "the searcher", known)
        self.search.game = library.native
        link(self.search.evaluator, self._model.inputs, build)
        return library.kernels["think"]

    def restart(self) -> None:
        plain_kernel(begin_game, "the searcher's reset")(self.search, self.seed)

    def best_line(self) -> list[int]:
        return [*map(int, self.search.best.line[: self.search.best.line_length])]

    def analyse(self, position: Position) -> SearchResult:
        """It takes its time over an only move, since the score is wanted too."""
        started, self.turn.saves_time = time.thread_time(), False
        self.choose(position)
        seconds = time.thread_time() - started
        search, game, evaluated = self.search, self.game, self.turn.leaf_view != NO_LEAF
        line, leaf, moves = [], position, self.best_line()
        for move in moves:
            line.append(leaf.action(move))
            if len(line) == len(moves) and evaluated and not game.spec.repetitions:
                # The search has played it already.
                leaf = Position(game, np.asarray(self.turn.leaf).tolist(), leaf.ply + 1)
            else:
                leaf = leaf.after(move)
        score, forced = reported_score(self.turn.score, self._model.unit)
        depth, nodes = search.depth, search.nodes
        return SearchResult(line[0], score, line, leaf, depth, nodes, seconds, forced, evaluated)


def recycled_searcher(
    model: Model,
    side: int,
    limit: Limit,
    settings: SearchSettings,
    seed: int,
    log: NodeLog = NO_LOG,
    tuning: Tuning = USUAL_TUNING,
    purpose: str = "play",
) -> Searcher:
    """As good as a new one, until this thread next asks for one on that side for that purpose."""
    shelf = _shelf(model.inputs, side, limit, settings, purpose)
    if not shelf:
        shelf.append(Searcher(model, side, limit, settings, seed))
    (searcher,) = shelf
    searcher.take_over(model, side, tuning, log)
    searcher.seed = seed
    searcher.restart()
    return searcher


@lru_cache(maxsize=64)
def _native_tuning(variant: Variant, tuning: Tuning) -> Struct:
    return NativeTuning(**tuning_for(variant, tuning)._asdict())


@per_thread
def _shelf(
    inputs: Inputs, side: int, limit: Limit, settings: SearchSettings, purpose: str
) -> list[Searcher]:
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


def switches_of(inputs: Inputs, limit: Limit, settings: SearchSettings) -> Switches:
    game, spec = inputs.game, inputs.game.spec
    return Switches(
        search=settings.search,
        quiescence=settings.quiescence,
        endgame=settings.endgame,
        ordering=ORDERING_KINDS.get(settings.ordering_for(game), conventions.BY_HEURISTIC),
        table_bits=table_bits(limit) if settings.uses_table else 0,
        depth=limit.depth,
        nodes=limit.nodes,
        searcher_view=inputs.base.view == "searcher",
        has_candidates=spec.declares("candidate_moves"),
        has_move_score=spec.declares("move_score"),
        has_stuck=spec.stuck is not None,
        max_moves=spec.max_moves,
        state_size=game.state_size,
    )
