"""How a position's inputs become its score: a dot product, and perhaps a network."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wyb._base.errors import WeightsError
from wyb._eval.auto.accumulator import Tables, install, new_tables
from wyb._eval.auto.shares import SlotShares, slot_shares
from wyb._eval.auto.slots import slots_of
from wyb._eval.evaluator import Evaluator, new_evaluator, scores_of
from wyb._eval.feature_rows import rows_of, weighted_sum
from wyb._eval.inputs import Inputs
from wyb._eval.nnue import Network
from wyb._rules.position import Position


@dataclass(frozen=True)
class Share:
    """One feature's part in a score. A table has a share, but no single value or weight."""

    value: float | None
    weight: float | None
    share: float


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable. A `side` picks the weights of the side that searches; `views` are the inputs'."""

    inputs: Inputs
    vectors: np.ndarray  # one row, or one for each side
    network: Network | None = None  # over the inputs' layout, and the same for both sides

    def __post_init__(self) -> None:
        vectors = np.array(self.vectors, np.float64, order="C", ndmin=2)
        if vectors.shape not in ((1, self.inputs.size), (2, self.inputs.size)):
            raise WeightsError(f"the {self.inputs} features need {self.inputs.size} weights")
        if not np.isfinite(vectors).all():
            raise WeightsError("every weight must be a finite number")
        vectors.flags.writeable = False
        object.__setattr__(self, "vectors", vectors)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        alike = self.inputs == other.inputs and self.network == other.network
        return alike and np.array_equal(self.vectors, other.vectors)

    def __hash__(self) -> int:
        return hash(self.inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.inputs, self.vectors, self.network)

    @property
    def numbers(self) -> bytes:
        """With the features' code, all that decides a score."""
        layout, network = self.inputs.layout, self.network.digest if self.network else b""
        text = f"{layout}{layout.moves or ''}{layout.tuples or ''}" if layout else ""
        return self.vectors.tobytes() + text.encode() + network

    @property
    def is_blank(self) -> bool:
        """Whether it knows nothing yet: every weight is zero, and it has no network."""
        return not (self.vectors.any() or self.network)

    def vector(self, side: int) -> np.ndarray:
        return self.vectors[side % len(self.vectors)]

    @cached_property
    def unit(self) -> float:
        """A power of two near the largest weight. Dividing by it is exact."""
        arrays = [self.vectors, *([self.network.output] if self.network else [])]
        _, exponent = math.frexp(max(float(np.abs(each).max(initial=0.0)) for each in arrays))
        return math.ldexp(1.0, exponent - 1)

    @cached_property
    def normalised(self) -> list[Any]:
        """What each side's searcher uses: all within ±2, so no evaluation can rival a win."""
        rows = list(self.vectors / self.unit)
        return [rows[0], rows[-1]]

    @cached_property
    def _tables(self) -> list[Tables]:
        rows = map(self.auto_weights, range(len(self.vectors)))
        return [new_tables(self.inputs.wiring, row, self.network, self.unit) for row in rows]

    def auto_weights(self, side: int) -> np.ndarray:
        if self.inputs.has_auto:
            return self.vector(side)[self.inputs.written_size :]
        return np.zeros(self.inputs.wiring.size)

    def evaluator(self, side: int) -> Evaluator:
        self.install(evaluator := new_evaluator(self.inputs), side)
        return evaluator

    def install(self, evaluator: Evaluator, side: int) -> None:
        """Give an evaluator of the same inputs these weights, in the searcher's unit."""
        evaluator.weights = self.normalised[side]
        if self.inputs.layout:
            accumulators, tables = evaluator.accumulators, self._tables[side % len(self.vectors)]
            install(accumulators, self.inputs.wiring, tables)

    def scores(self, side: int, states: np.ndarray, views: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return self.searched_scores(side, states, views) * self.unit

    def searched_scores(self, side: int, states: np.ndarray, views: np.ndarray) -> np.ndarray:
        """In the searcher's unit."""
        return scores_of(self.inputs, self.evaluator(side), states, views)

    def score(self, position: Position, side: int) -> float:
        """What `side`, searching, makes of a position."""
        view = self.view(position, side)
        (score,) = self.scores(side, position.words(), np.array([view])).tolist()
        return score if view == side else -score

    def explain(self, position: Position, side: int) -> dict[str, Share]:
        """Each active feature's share of `score`."""
        inputs, view, vector = self.inputs, self.view(position, side), self.vector(side)
        indices, values = rows_of(inputs, position.words(), np.array([view]))
        dense = np.bincount(indices[0], values[0], inputs.size)
        written = set(indices[0, : 1 + np.flatnonzero(indices[0]).max(initial=-1)].tolist())
        written |= set(np.flatnonzero(dense).tolist())
        with np.errstate(over="ignore"):
            parts = np.nan_to_num((1.0 if view == side else -1.0) * dense * vector) + 0.0
        shares = {
            name: Share(float(dense[index]), float(vector[index]), float(parts[index]))
            for name, index in zip(inputs.names, inputs.named_indices.tolist(), strict=True)
            if index in written or inputs.max_pairs == inputs.size
        }
        for name, span in inputs.table_slices.items():
            if dense[span].any():
                shares[name] = Share(None, None, float(parts[span].sum()))
        if self.network:
            rest = self.score(position, side) - sum(each.share for each in shares.values())
            shares["network"] = Share(None, None, rest)
        return shares

    def shown(self, position: Position) -> dict[str, Any]:
        """The inputs that the mover's score is made from, by the names of their weights."""
        inputs, words, view = self.inputs, position.words(), np.array([position.side])
        indices, values = rows_of(inputs, words, view)
        dense = np.bincount(indices[0], values[0], inputs.size)
        found = dict(zip(inputs.names, dense[inputs.named_indices].tolist(), strict=True))
        found |= {name: dense[span] for name, span in inputs.table_slices.items()}
        if self.network:
            wiring = inputs.wiring
            slots = slots_of(inputs.game, wiring.layout, words)
            active = wiring.offsets + wiring.oriented(slots)[0]
            found["network.inputs"] = np.bincount(active, minlength=wiring.inputs)
            found["network.sign"] = wiring.signs(slots, view).item()
        return found

    def explain_slots(self, position: Position, side: int) -> SlotShares | None:
        """The shares of `auto` and the network again, cell by cell."""
        if self.inputs.layout is None:
            return None
        weights = self.auto_weights(side)
        return slot_shares(self.inputs.wiring, weights, self.network, position, side)

    def gradient(
        self, sides: Any, states: np.ndarray, views: np.ndarray, slopes: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of the first `count` scores times their slopes: (indices, values) in `vectors.flat`."""
        if len(self.vectors) == 1:
            return weighted_sum(self.inputs, states, views, slopes, count)
        first, second = (
            weighted_sum(self.inputs, states, views, slopes * (sides == row), count)
            for row in (0, 1)
        )
        return np.r_[first[0], second[0] + self.inputs.size], np.r_[first[1], second[1]]

    @property
    def tables(self) -> dict[str, np.ndarray]:
        """The unnamed weights, with a row for each side that has its own."""
        tables = {name: self.vectors[:, span] for name, span in self.inputs.table_slices.items()}
        arrays = self.network.arrays if self.network else {}
        return tables | {f"network.{name}": each.reshape(1, -1) for name, each in arrays.items()}

    def tables_in_use(self) -> dict[str, tuple[int, int]]:
        """How many of each table's entries are set, and how many it has."""
        return {name: (int(each.any(0).sum()), each.shape[1]) for name, each in self.tables.items()}

    def moved_to(self, inputs: Inputs) -> "Model":
        """The same evaluation over more features, which start at zero."""
        old = self.inputs
        lost = [name for name in old.names if name not in inputs.names]
        lost += [table.name for table in old.tables if table not in inputs.tables]
        if lost or old.base.view != inputs.base.view:
            reason = f"it has no {lost[0]!r}" if lost else "it scores from another view"
            raise WeightsError(f"the {old} features cannot carry over to {inputs}: {reason}")
        if old.layout and old.layout != inputs.layout:
            raise WeightsError(
                f"what was learned of the board cannot carry over to {inputs.game!r}"
            )
        vectors = np.zeros((len(self.vectors), inputs.size))
        places = inputs.named_indices[[inputs.names.index(name) for name in old.names]]
        vectors[:, places] = self.vectors[:, old.named_indices]
        for name, span in old.table_slices.items():
            vectors[:, inputs.table_slices[name]] = self.vectors[:, span]
        return replace(self, inputs=inputs, vectors=vectors)

    def view(self, position: Position, side: int) -> int:
        return side if self.inputs.base.view == "searcher" else position.side
