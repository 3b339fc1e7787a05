"""The Weights value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wyb._errors import WeightsError, choices
from wyb._eval.document import Document
from wyb._eval.inputs import FeatureSpace, feature_space, read_features
from wyb._eval.reading import read_weights
from wyb._eval.shipped import shipped_weights
from wyb._eval.writing import to_xml
from wyb._files import PathLike, exists, write_atomically
from wyb._rules.game import Game, load_game


@dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """An evaluation function: a game's features, and a number for each. Immutable.

    Get one from `Weights.load`, `Weights.create` or a learner.
    """

    _space: FeatureSpace
    _vectors: np.ndarray  # one row, or one for each side
    name: str = "weights"
    scale: float | None = None
    """tanh(score / scale) estimates the result, from -1 to 1. Hand-tuned weights have none."""
    provenance: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        vectors = np.array(self._vectors, np.float64, order="C", ndmin=2)
        if vectors.shape not in ((1, self._space.size), (2, self._space.size)):
            raise WeightsError(f"the {self.features} features need {self._space.size} weights")
        if not np.isfinite(vectors).all():
            raise WeightsError("every weight must be a finite number")
        vectors.flags.writeable = False
        object.__setattr__(self, "_vectors", vectors)

    @classmethod
    def load(
        cls,
        source: PathLike,
        game: Game | PathLike | None = None,
        features: PathLike | None = None,
    ) -> "Weights":
        """Read a weights file, or shipped weights by name.

        If `game` is given, weights for another game or board size are refused. A file that needs
        a user's own game or features loads only when `game` or `features` supplies them: loading
        never runs anything that a file names.
        """
        return load_weights(source, game, features)

    @classmethod
    def create(
        cls,
        values: Mapping[str, float] | None = None,
        game: Game | PathLike = "wyb",
        features: PathLike | None = None,
        name: str = "weights",
    ) -> "Weights":
        """Weights that are zero except for the named `values`.

        >>> Weights.create({"pieces": 1.0}, features="material").values
        {'pieces': 1.0}
        """
        space = feature_space(load_game(game), features)
        vector = np.zeros(space.size)
        for feature, value in (values or {}).items():
            if feature not in space.names:
                raise WeightsError(f"unknown feature {feature!r}: {choices(feature, space.names)}")
            vector[space.named_indices[space.names.index(feature)]] = value
        return cls(space, vector, name)

    def save(self, path: PathLike) -> None:
        """Write the XML form. The file is replaced whole or not at all."""
        document = Document(self._space, self._vectors, self.name, self.scale, self.provenance)
        write_atomically(path, to_xml(document))

    @property
    def game(self) -> Game:
        return self._space.game

    @property
    def features(self) -> str:
        """The feature set's name, followed by any users' files: `standard+my.py`."""
        return str(self._space)

    @property
    def values(self) -> dict[str, float]:
        """The named weights in index order, prefixed by colour if each side has its own."""
        named = self._vectors[:, self._space.named_indices]
        return dict(zip(self._labels, named.ravel().tolist(), strict=True))

    def __eq__(self, other: object) -> bool:
        """Equal weights score every position alike, whatever their names and histories."""
        if not isinstance(other, Weights):
            return NotImplemented
        return self._space == other._space and np.array_equal(self._vectors, other._vectors)

    def __hash__(self) -> int:
        return hash(self._space)

    def __repr__(self) -> str:
        return (
            f"<Weights {self.name!r}: {self._vectors.size:,} for {self.game.name}, {self.features}>"
        )

    def _repr_html_(self) -> str:
        from wyb._display.notebook import weights_html

        return weights_html(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self._space, self._vectors, self.name, self.scale, dict(self.provenance))

    @property
    def _labels(self) -> list[str]:
        if len(self._vectors) == 1:
            return list(self._space.names)
        return [f"{side}.{name}" for side in self.game.sides for name in self._space.names]

    def _row(self, side: int) -> int:
        return side % len(self._vectors)

    @cached_property
    def _unit(self) -> float:
        """A power of two near the largest weight. Dividing by it is exact."""
        _, exponent = math.frexp(float(np.abs(self._vectors).max(initial=0.0)))
        return math.ldexp(1.0, exponent - 1)

    @cached_property
    def _normalised(self) -> np.ndarray:
        """What the searcher uses: all within ±2, so no evaluation can rival a win."""
        return self._vectors / self._unit

    def _moved_to(self, space: FeatureSpace) -> "Weights":
        """The same evaluation over more features, which start at zero."""
        old = self._space
        lost = [name for name in old.names if name not in space.names]
        lost += [table.name for table in old.tables if table not in space.tables]
        if lost or old.base.view != space.base.view:
            reason = f"it has no {lost[0]!r}" if lost else "it scores from another view"
            raise WeightsError(
                f"{self.name} uses the {old} features and cannot carry over to {space}: {reason}"
            )
        vectors = np.zeros((len(self._vectors), space.size))
        places = space.named_indices[[space.names.index(name) for name in old.names]]
        vectors[:, places] = self._vectors[:, old.named_indices]
        for name, span in old.table_slices.items():
            vectors[:, space.table_slices[name]] = self._vectors[:, span]
        return replace(self, _space=space, _vectors=vectors)

    def _for_game(self, game: Game) -> "Weights":
        """The same weights on another board size, if the features there are the same."""
        if game is self.game:
            return self
        if game._source != self.game._source:
            raise WeightsError(f"{self.name} is for {self.game.name}, not {game.name}")
        return self._moved_to(replace(self._space, game=game))

    def _with_second_side(self, other: "Weights") -> "Weights":
        if other._space != self._space:
            raise WeightsError(
                f"both colours need the same features, not {self.features} and {other.features}"
            )
        scale = self.scale if self.scale == other.scale else None
        return replace(self, _vectors=np.stack([self._vectors[0], other._vectors[-1]]), scale=scale)


def load_weights(
    source: PathLike,
    game: Game | PathLike | None = None,
    features: PathLike | None = None,
    resize: bool = False,
) -> Weights:
    """As `Weights.load`. With `resize`, weights from another board size are accepted."""
    wanted = None if game is None else load_game(game)
    shipped = shipped_weights(wanted or load_game())
    is_shipped = isinstance(source, str) and source in shipped
    path = shipped[str(source)] if is_shipped else source
    if not is_shipped and str(source).isidentifier() and not exists(source):
        remedy = choices(str(source), [*shipped, "FILE.xml"])
        raise WeightsError(f"{source!r} is neither a file nor shipped weights: {remedy}")
    # A game given by name alone leaves the board size to the file.
    exact = isinstance(game, Game) and not (resize or is_shipped)
    feature_set, offered = read_features(features)
    found = read_weights(path, wanted, offered, exact_size=exact)
    if feature_set:  # the file's own set stands, but a mistyped name must not pass unnoticed
        FeatureSpace(found.space.game, feature_set)
    weights = Weights(found.space, found.vectors, found.name, found.scale, found.provenance)
    return weights._for_game(game) if isinstance(game, Game) else weights
