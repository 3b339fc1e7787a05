"""Weights: a model with its name, scale and history, as one XML file holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from wyb._errors import WeightsError, choices
from wyb._eval.inputs import Inputs, inputs_of, read_features
from wyb._eval.model import Model
from wyb._eval.reading import read_weights
from wyb._eval.writing import to_xml
from wyb._files import PathLike, exists, write_atomically
from wyb._rules.game import Game
from wyb._usercode.loading import load_game


@dataclass(frozen=True)
class Weights:
    """Equal weights score every position alike, whatever their names and histories."""

    model: Model
    name: str = field(default="weights", compare=False)
    scale: float | None = field(default=None, compare=False)
    provenance: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def inputs(self) -> Inputs:
        return self.model.inputs

    @property
    def game(self) -> Game:
        return self.inputs.game

    @property
    def features(self) -> str:
        return str(self.inputs)

    @property
    def values(self) -> dict[str, float]:
        vectors, labels = self.model.vectors, self.inputs.names
        if len(vectors) > 1:
            labels = tuple(f"{side}.{name}" for side in self.game.sides for name in labels)
        named = vectors[:, self.inputs.named_indices]
        return dict(zip(labels, named.ravel().tolist(), strict=True))

    def to_xml(self) -> bytes:
        return to_xml(self.model, self.name, self.scale, self.provenance)

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.to_xml())

    def with_vectors(self, vectors: np.ndarray) -> "Weights":
        return replace(self, model=Model(self.inputs, vectors))

    def moved_to(self, inputs: Inputs) -> "Weights":
        try:
            return replace(self, model=self.model.moved_to(inputs))
        except WeightsError as error:
            raise WeightsError(f"{self.name}: {error}") from None

    def for_game(self, game: Game) -> "Weights":
        """The same weights on another board size, if the features there are the same."""
        if game is self.game:
            return self
        if game.source != self.game.source and game.name == self.game.name:
            raise WeightsError(
                f"{self.name} is for another version of {game.name}: another file, or this one "
                "before an edit to it or its imports; save the weights, and load them for this one"
            )
        if game.source != self.game.source:
            raise WeightsError(f"{self.name} is for {self.game.name}, not {game.name}")
        return self.moved_to(replace(self.inputs, game=game))

    def with_second_side(self, other: "Weights") -> "Weights":
        if other.inputs != self.inputs:
            raise WeightsError(
                f"both colours need the same features, not {self.features} and {other.features}"
            )
        both = self.with_vectors(np.stack([self.model.vector(0), other.model.vector(1)]))
        return replace(both, scale=self.scale if self.scale == other.scale else None)


def create_weights(
    values: Mapping[str, float] | None = None,
    game: Game | PathLike = "wyb",
    features: PathLike | None = None,
    name: str = "weights",
) -> Weights:
    inputs = inputs_of(load_game(game), features)
    vector = np.zeros(inputs.size)
    for feature, value in (values or {}).items():
        if feature not in inputs.names:
            raise WeightsError(f"unknown feature {feature!r}: {choices(feature, inputs.names)}")
        vector[inputs.named_indices[inputs.names.index(feature)]] = value
    return Weights(Model(inputs, vector), name)


def load_weights(
    source: PathLike,
    game: Game | PathLike | None = None,
    features: PathLike | None = None,
    resize: bool = False,
) -> Weights:
    """A file, or a game's named weights. With `resize`, another board size is accepted."""
    wanted = None if game is None else load_game(game)
    named = (wanted or load_game()).named_weights
    is_named = isinstance(source, str) and source in named
    path = named[str(source)] if is_named else source
    if not is_named and str(source).isidentifier() and not exists(source):
        remedy = choices(str(source), [*named, "FILE.xml"])
        raise WeightsError(f"{source!r} is neither a file nor shipped weights: {remedy}")
    # A game given by name alone leaves the board size to the file.
    exact = isinstance(game, Game) and not (resize or is_named)
    feature_set, offered = read_features(features)
    weights = Weights(*read_weights(path, wanted, offered, exact_size=exact))
    if feature_set:  # the file's own set stands, but a mistyped name must not pass unnoticed
        Inputs(weights.game, feature_set)
    return weights.for_game(game) if isinstance(game, Game) else weights
