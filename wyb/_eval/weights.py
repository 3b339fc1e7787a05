"""Weights: a model with its name, scale and history, as one XML file holds them."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import numpy as np

from wyb._base.errors import WeightsError, WybError, choices
from wyb._base.files import PathLike, exists, write_atomically
from wyb._eval.auto.layout import misfit
from wyb._eval.inputs import Inputs, UserFeature, check_set, inputs_of, read_features
from wyb._eval.model import Model
from wyb._eval.nnue import Network
from wyb._eval.tuning import RANGES, Tuning, fault_in
from wyb._eval.xml_format import Document
from wyb._eval.xml_reader import read_weights
from wyb._eval.xml_writer import to_xml
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game


@dataclass(frozen=True)
class Weights:
    """Equal weights score every position alike, whatever their names and histories."""

    model: Model
    name: str = field(default="weights", compare=False)
    scale: float | None = field(default=None, compare=False)
    provenance: Mapping[str, str] = field(default_factory=dict, compare=False)
    tuning: Mapping[str, float] = field(default_factory=dict, compare=False)
    """Any parameters of the search that have been tuned for these weights."""

    def __post_init__(self) -> None:
        for fault in filter(None, map(fault_in, self.tuning, self.tuning.values())):
            raise WeightsError(f"{self.name}: {fault}")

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

    @property
    def numbers(self) -> dict[str, float]:
        """All that has a name: `values`, and then any tuned parameters of the search."""
        tuned = Tuning(**self.tuning)._asdict() if self.tuning else {}
        return self.values | {f"search.{name}": tuned[name] for name in tuned if name in RANGES}

    def to_xml(self) -> bytes:
        return to_xml(self.model, self.name, self.scale, self.provenance, self.tuning)

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.to_xml())

    def with_vectors(self, vectors: np.ndarray) -> "Weights":
        return replace(self, model=replace(self.model, vectors=vectors))

    def with_network(self, network: Network | None) -> "Weights":
        return replace(self, model=replace(self.model, network=network))

    def moved_to(self, inputs: Inputs) -> "Weights":
        try:
            return replace(self, model=self.model.moved_to(inputs))
        except WeightsError as error:
            raise WeightsError(f"{self.name}: {error}") from None

    def for_game(self, game: Game) -> "Weights":
        """The same weights under other options, if the features there are the same."""
        if game is self.game:
            return self
        if game.source != self.game.source and game.name == self.game.name:
            raise WeightsError(
                f"{self.name} is for another version of {game.name}: another file, or this one "
                "before an edit to it or its imports; save the weights, and load them for this one"
            )
        if game.source != self.game.source:
            raise WeightsError(f"{self.name} is for {self.game.name}, not {game.name}")
        if self._other_options(game).keys() - {"size"} and (game.guarded or not self._is_named()):
            _warn_once(f"{self.name} was made for {self.game!r}, and plays in {game!r}")
        if not (fault := self._misfit(game)):
            return self.moved_to(replace(self.inputs, game=game))
        if not (written := self._written_part()):
            raise WeightsError(f"{self.name} cannot be used for {game!r}: {fault}")
        _warn_once(
            f"{self.name} learned another board, so only its written features play in {game!r}"
        )
        return written.for_game(game)

    def _other_options(self, game: Game) -> dict[str, int]:
        """Those of ours that it does not share."""
        return {name: n for name, n in self.game.options.items() if game.options.get(name) != n}

    def _misfit(self, game: Game) -> str | None:
        if (layout := self.inputs.layout) is None:
            return None
        has_moved = layout.fields and game.position_words != self.game.position_words
        return misfit(layout, game) or (
            "they read a state of another length" if has_moved else None
        )

    def _written_part(self) -> "Weights | None":
        """Without all that was learned of one board, unless nothing would be left."""
        old = self.inputs
        vectors = self.model.vectors[:, : old.written_size]
        if not vectors.any() or old.base.name not in old.game.spec.feature_sets():
            return None
        return replace(self, model=Model(Inputs(old.game, old.base.name, old.added), vectors))

    def fitting(self, game: Game) -> "Weights":
        """As `for_game`, but only a game's named weights suit all its options."""
        other = self._other_options(game)
        if other and game.source == self.game.source and not self._is_named():
            wanted = ", ".join(f"{name}={game.options[name]}" for name in other)
            resized = f"pass weights.resized({wanted.removeprefix('size=')})"
            raise self._other_options_error(game, self.name, f"play {self.game!r}", resized)
        return self.for_game(game)

    def _other_options_error(self, game: Game, who: str, remedy: str, anyway: str) -> WeightsError:
        other = self._other_options(game)
        ours = " and ".join(f"{name} {value}" for name, value in other.items())
        theirs = " and ".join(str(game.options[name]) for name in other)
        if not self._misfit(game) or self._written_part():
            remedy += f", or {anyway} to use it anyway"
        return WeightsError(f"{who} is for {game.name} with {ours}, not {theirs}; {remedy}")

    def _is_named(self) -> bool:
        for name in self.game.named_weights:
            with suppress(WybError):  # they may need features that were not given
                if load_weights(name, self.game) == self:
                    return True
        return False

    def with_second_side(self, other: "Weights") -> "Weights":
        if other.inputs != self.inputs:
            raise WeightsError(
                f"both colours need the same features, not {self.features} and {other.features}"
            )
        if other.model.network != self.model.network:
            raise WeightsError("both colours need the same network")
        both = self.with_vectors(np.stack([self.model.vector(0), other.model.vector(1)]))
        return replace(both, scale=self.scale if self.scale == other.scale else None)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("wyb").warning("Warning: %s", message)


def create_weights(
    values: Mapping[str, float] | None = None,
    game: Game | PathLike = "wyb",
    features: PathLike | None = None,
    name: str = "weights",
) -> Weights:
    rules, given = load_game(game), values or {}
    inputs = inputs_of(rules, features, _set_named_by(given, rules) if given else None)
    return _with_values(Weights(Model(inputs, np.zeros(inputs.size)), name), given)


def edit_weights(
    original: Weights,
    values: Mapping[str, float],
    game: Game | PathLike,
    features: PathLike | None,
    name: str,
) -> Weights:
    """New named weights, with the original's tables, network, scale and search."""
    rules = load_game(game)
    if isinstance(game, Game) or rules.source != original.game.source:
        original = original.for_game(rules)
    if added := read_features(features)[1]:
        original = original.moved_to(replace(original.inputs, added=added))
    return _with_values(replace(original, name=name, provenance={}), values)


def _with_values(weights: Weights, given: Mapping[str, float]) -> Weights:
    inputs, rules = weights.inputs, weights.game
    places = dict(zip(inputs.names, inputs.named_indices.tolist(), strict=True))
    coloured = {
        f"{side}.{feature}": (row, place)
        for row, side in enumerate(rules.sides)
        for feature, place in places.items()
    }
    if given.keys() & coloured.keys() <= places.keys():
        coloured = {}
    vectors = np.stack([weights.model.vector(side) for side in range(2 if coloured else 1)])
    for key in sorted(given, key=lambda key: key in coloured):  # a side's own value prevails
        if key not in coloured and key not in places:
            raise WeightsError(f"unknown feature {key!r}: {choices(str(key), inputs.names)}")
        try:
            vectors[coloured.get(key) or (slice(None), places[key])] = float(given[key])
        except (TypeError, ValueError, OverflowError):
            raise WeightsError(f"{key} must be a finite number, not {given[key]!r:.60}") from None
    return weights.with_vectors(vectors)


def _set_named_by(values: Mapping[str, float], game: Game) -> str | None:
    """Unless the default set will do, one that `values` lists in full, as `Weights.values` does."""
    default, *others = game.spec.feature_sets().values()
    prefixes = "", *(f"{side}." for side in game.sides)

    def labels(names: Sequence[str]) -> list[set[str]]:
        return [{prefix + name for name in names} for prefix in prefixes]

    if values.keys() <= set().union(*labels([*default.names, *game.spec.features])):
        return None
    listed = [each for each in others if any(values.keys() >= one for one in labels(each.names))]
    return max(listed, key=lambda each: len(each.names)).name if listed else None


def load_weights(
    source: PathLike,
    game: Game | PathLike | None = None,
    features: PathLike | None = None,
    resize: bool = False,
) -> Weights:
    """A file, or a game's named weights. With `resize`, other options are accepted."""
    wanted = None if game is None else load_game(game)
    named = (wanted or load_game()).named_weights
    is_named = isinstance(source, str) and source in named
    path = named[str(source)] if is_named else source
    if not is_named and str(source).isidentifier() and not exists(source):
        remedy = choices(str(source), [*named, "FILE.xml"])
        raise WeightsError(f"{source!r} is neither a file nor shipped weights: {remedy}")
    feature_set, offered = read_features(features)
    # A game given by name alone leaves its options to the file.
    fixed, resize = isinstance(game, Game), resize or is_named
    weights = _read(Document.at(path), wanted, offered, str(features), fixed, resize)
    if feature_set:  # the file's own set stands, but a mistyped name must not pass unnoticed
        check_set(weights.game, feature_set)
    return weights


@lru_cache(maxsize=16)
def _read(
    document: Document,
    game: Game | None,
    offered: tuple[UserFeature, ...],
    spelling: str,  # of their files' paths, which the weights keep
    fixed: bool,
    resize: bool,
) -> Weights:
    """Cached by content, since a quick edit need not change a file's date."""
    weights = Weights(*read_weights(document, game, offered))
    if not (game and fixed):
        return weights
    if not resize and (other := weights._other_options(game)):
        flags = " ".join(f"--option {name}={value}" for name, value in other.items())
        remedy = f"pass {flags.replace('--option size=', '--size ')}"
        raise weights._other_options_error(
            game, document.path, remedy, "add ,resize=on to the agent"
        )
    return weights.for_game(game)
