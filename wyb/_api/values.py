"""`Game`, `Position` and `Weights`, as users hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from wyb._api.arguments import checked
from wyb._base.files import PathLike
from wyb._base.outputs import write_output
from wyb._eval import weights as inner_weights
from wyb._eval.inputs import read_features, refuse_unused_features
from wyb._eval.model import Model
from wyb._rules import game as inner_game
from wyb._rules import game_loader
from wyb._rules import position as inner_position
from wyb._rules.spec import Action


class Game:
    """The rules of one game at one board size. Get one from `load_game`."""

    def __init__(self, inner: inner_game.Game) -> None:
        self._inner = inner
        self.name: str = inner.name
        self.sides: tuple[str, str] = inner.sides
        self.options: Mapping[str, int] = inner.options

    @checked
    def start(self, seed: int = 0) -> "Position":
        """The position before the first move. `seed` matters where the set-up is random."""
        return Position(self._inner.start(seed))

    @checked
    def parse(self, text: str, ply: int | None = None) -> "Position":
        """The position that board text shows. A board of another size brings its own options."""
        return Position(self._inner.parse(text, ply))

    @checked
    def read(self, path: PathLike, ply: int | None = None) -> "Position":
        """As `parse`, from a file."""
        return Position(self._inner.read(path, ply))

    def __repr__(self) -> str:
        return repr(self._inner)

    def __reduce__(self) -> tuple[Any, ...]:
        return _public_game, (self._inner,)


@cache
def _public_game(inner: inner_game.Game) -> Game:
    return Game(inner)


@dataclass(frozen=True, repr=False, slots=True)
class Position:
    """A moment in a game. Positions are immutable and hashable.

    >>> position = load_game("wyb").start().play((3, 3))
    >>> position.turn, position.winner
    ('black', None)
    """

    _inner: inner_position.Position

    @property
    def game(self) -> Game:
        return _public_game(self._inner.game)

    @property
    def turn(self) -> str:
        """The name of the side to move."""
        return self._inner.turn

    @property
    def winner(self) -> str | None:
        """None while play goes on, else the winning side's name or "draw"."""
        return self._inner.winner

    @property
    def words(self) -> list[int]:
        """The state as whole numbers of 64 bits, as a C export takes it."""
        return self._inner.words().tolist()

    def legal_actions(self) -> list[Action]:
        """What the side to move may do. A finished game has no actions."""
        return self._inner.legal_actions()

    @checked
    def play(self, action: Action) -> "Position":
        """The position after `action`. Raises IllegalAction if the rules forbid it."""
        return Position(self._inner.play(action))

    def __str__(self) -> str:
        return str(self._inner)

    def __repr__(self) -> str:
        return repr(self._inner)

    def _repr_html_(self) -> str:
        from wyb._web.display.notebook import position_html

        return position_html(self._inner)


@dataclass(frozen=True, repr=False)
class Weights:
    """An evaluation function: a game's features, and a number for each. Immutable.

    Get one from `Weights.load`, `Weights.create` or a learner. Equal weights score every position
    alike, whatever their names and histories.
    """

    _model: Model
    name: str = field(default="weights", compare=False)
    scale: float | None = field(default=None, compare=False)
    """tanh(score / scale) estimates the result, from -1 to 1. Hand-tuned weights have none."""
    provenance: Mapping[str, str] = field(default_factory=dict, compare=False)
    tuning: Mapping[str, float] = field(default_factory=dict, compare=False)
    """The search's parameters, if `evolve(tune="search")` has fitted them to these weights."""

    @classmethod
    @checked
    def load(
        cls,
        source: PathLike,
        game: Game | PathLike | None = None,
        features: PathLike | None = None,
    ) -> "Weights":
        """Read a weights file, or a game's weights by name.

        If `game` is given, weights for another game or other options are refused. A file that needs
        a user's own game or features loads only when `game` or `features` supplies them: loading
        never runs anything that a file names.
        """
        weights = inner_weights.load_weights(source, inner(game), features)
        refuse_unused_features(features, [weights.inputs])
        return public_weights(weights)

    @classmethod
    @checked
    def create(
        cls,
        values: Mapping[str, float] | None = None,
        game: Game | PathLike = "wyb",
        features: PathLike | None = None,
        name: str = "weights",
    ) -> "Weights":
        """Weights that are zero except for the named `values`.

        A name such as `white.pieces` is for one side. If `values` lists a whole feature set, as
        `Weights.values` does, then `features` need not name it. An edited copy of `Weights.values`
        keeps those weights' tables, network and search, unless `features` names another set.

        >>> Weights.create({"pieces": 1.0}, features="material").values
        {'pieces': 1.0}
        """
        original = _original_of(values or {})
        if values and original and read_features(features)[0] in (None, original.inputs.name):
            edited = inner_weights.edit_weights(original, values, inner(game), features, name)
            return public_weights(edited)
        return public_weights(inner_weights.create_weights(values, inner(game), features, name))

    @checked
    def resized(self, size: int | None = None, **options: int) -> "Weights":
        """The same numbers for another board size or other options, as `resize=on` gives."""
        options |= {} if size is None else {"size": size}
        return public_weights(self._inner.for_game(self._inner.game.with_options(options)))

    @checked
    def save(self, path: PathLike) -> None:
        """Write the XML form. An earlier file with other content is kept, as `NAME.~1~`."""
        write_output(path, self._inner.to_xml())

    @property
    def game(self) -> Game:
        return _public_game(self._inner.game)

    @property
    def features(self) -> str:
        """The feature set's name, followed by any users' files: `standard+my.py`."""
        return self._inner.features

    @property
    def values(self) -> dict[str, float]:
        """The named weights in index order, prefixed by colour if each side has its own."""
        original = self._inner
        if not (self.tuning or any(table.any() for table in self._model.tables.values())):
            return original.values
        return {_Name(name, original): value for name, value in original.values.items()}

    @property
    def tables(self) -> dict[str, np.ndarray]:
        """The unnamed weights, prefixed by colour if each side has its own."""
        spans = self._model.inputs.table_slices
        rows = zip(self._prefixes, self._model.vectors, strict=False)
        return {prefix + name: row[span] for prefix, row in rows for name, span in spans.items()}

    @property
    def network(self) -> dict[str, np.ndarray] | None:
        """`hidden`, with a row for each input, `bias` and `output`."""
        return network.arrays if (network := self._model.network) else None

    @checked
    def inputs(self, position: Position) -> dict[str, Any]:
        """What each of `values` and `tables` multiplies in the mover's score.

        With a network there are also `network.inputs`, each 0 or 1, and `network.sign`.
        """
        inner_at, model = position._inner, self._inner.fitting(position._inner.game).model
        prefix = self._prefixes[inner_at.side]
        return {
            name if name.startswith("network.") else prefix + name: each
            for name, each in model.shown(inner_at).items()
        }

    @property
    def _prefixes(self) -> list[str]:
        return [f"{side}." if len(self._model.vectors) > 1 else "" for side in self.game.sides]

    @property
    def _inner(self) -> inner_weights.Weights:
        return inner_weights.Weights(
            self._model, self.name, self.scale, self.provenance, self.tuning
        )

    def __repr__(self) -> str:
        size = self._model.vectors.size
        return f"<Weights {self.name!r}: {size:,} for {self.game.name}, {self.features}>"

    def _repr_html_(self) -> str:
        from wyb._web.display.notebook import weights_html

        return weights_html(self._inner)


class _Name(str):
    """The name of one of some weights that hold more than their named ones.

    The key remembers them, and not the dict, so that any copy of the dict does too.
    """

    original: inner_weights.Weights | None

    def __new__(cls, name: str, original: inner_weights.Weights | None = None) -> "_Name":
        self = super().__new__(cls, name)
        self.original = original
        return self


def _original_of(values: Mapping[str, float]) -> inner_weights.Weights | None:
    """The weights whose `values` these are, whole, whatever has been done to their numbers."""
    original = next((name.original for name in values if isinstance(name, _Name)), None)
    return original if original and values.keys() >= original.values.keys() else None


@checked
def load_game(name: PathLike | Game = "wyb", **options: int) -> Game:
    """A shipped game, one registered under the `wyb.games` entry point, or a Python file.

    >>> load_game("gomoku", size=15).start().legal_actions()[:2]
    ['a1', 'b1']
    """
    return _public_game(game_loader.load_game(inner(name), **options))


def public_weights(weights: inner_weights.Weights) -> Weights:
    history, tuning = dict(weights.provenance), dict(weights.tuning)  # the loader keeps its own
    return Weights(weights.model, weights.name, weights.scale, history, tuning)


def inner(value: Any) -> Any:
    """What a user's argument stands for, inside the engine."""
    if type(value) in (list, tuple):
        return type(value)(map(inner, value))
    return value._inner if isinstance(value, Game | Position | Weights) else value
