"""What a position shows to a model: a game's feature set, together with any that a user adds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wyb._errors import SettingError, UserCodeError, choices, warn_unused
from wyb._files import PathLike, exists, is_python
from wyb._rules.game import Game
from wyb._rules.pairs import most_pairs, width_of
from wyb._rules.reading import marked_features
from wyb._rules.spec import write_nothing
from wyb._usercode.closure import digest_of
from wyb._usercode.files import UserFile
from wyb.kernel import FeatureSet, Table

MAX_WEIGHTS = 4_000_000
MAX_TABLE = 800_000  # its base64 text must stay within libxml2's 10 MB for one text node


@dataclass(frozen=True)
class UserFeature:
    name: str
    file: UserFile

    @property
    def function(self) -> Callable[..., float]:
        return marked_features(self.file.module)[self.name]


@dataclass(frozen=True)
class Inputs:
    """Indices count through the set's names, its tables, and then the single features."""

    game: Game
    name: str
    added: tuple[UserFeature, ...] = ()

    def __post_init__(self) -> None:
        sets = self.game.spec.feature_sets()
        if self.name not in sets:
            raise SettingError(
                f"{self.game.name} has no feature set {self.name!r}: {choices(self.name, sets)}"
            )
        if self.size > MAX_WEIGHTS or any(table.size > MAX_TABLE for table in self.tables):
            raise SettingError(
                f"the {self.name} features are too many to save: the limits are "
                f"{MAX_WEIGHTS:,} weights, and {MAX_TABLE:,} in one table"
            )
        taken = {*self.base.names, *(table.name for table in self.tables), *self.built_in}
        for feature in self.added:
            if feature.name in taken:
                raise UserCodeError(
                    f"{feature.file.path}: there is already a feature named {feature.name!r}; "
                    "rename this one"
                )
            taken.add(feature.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.game, self.name, self.added)

    def __str__(self) -> str:
        return "+".join([self.name, *dict.fromkeys(each.file.path for each in self.added)])

    def code(self) -> Mapping[str, str]:
        """The digest of each of the user's modules. Two files' modules may share a name."""
        merged: dict[str, str] = {}
        for file in dict.fromkeys(each.file for each in self.added):
            for name, digest in file.program.digests.items():
                merged[name] = (
                    digest_of((merged[name] + digest).encode()) if name in merged else digest
                )
        return merged

    @property
    def base(self) -> FeatureSet:
        return self.game.spec.feature_sets()[self.name]

    @property
    def tables(self) -> Sequence[Table]:
        return self.base.tables

    @property
    def built_in(self) -> dict[str, Callable[..., float]]:
        """A game file's own `@feature` functions, which make up its `standard` set."""
        return dict(self.game.spec.features) if self.base.write is write_nothing else {}

    @cached_property
    def extras(self) -> dict[str, Callable[..., float]]:
        """The features that are single functions."""
        return self.built_in | {feature.name: feature.function for feature in self.added}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.base.names, *self.extras)

    @cached_property
    def base_size(self) -> int:
        return width_of(self.base)

    @property
    def size(self) -> int:
        return self.base_size + len(self.extras)

    @property
    def max_pairs(self) -> int:
        return most_pairs(self.base) + len(self.extras)

    @cached_property
    def named_indices(self) -> np.ndarray:
        """Where each of `names` stands in the vector."""
        return np.r_[: len(self.base.names), self.base_size : self.size].astype(np.int64)

    @cached_property
    def table_slices(self) -> dict[str, slice]:
        ends = np.cumsum([len(self.base.names), *(table.size for table in self.tables)]).tolist()
        return {table.name: slice(*ends[at : at + 2]) for at, table in enumerate(self.tables)}


def read_features(spec: PathLike | None) -> tuple[str | None, tuple[UserFeature, ...]]:
    """Split `patterns+my.py` into the name of a set, if there is one, and users' features."""
    name = None
    added: list[UserFeature] = []
    for part in _parts(str(spec or "")):
        if is_python(part):
            file = UserFile.read(part)
            if not (functions := marked_features(file.module)):
                raise UserCodeError(f"{part} has no features: mark each function with @feature")
            added += (UserFeature(feature, file) for feature in functions)
        elif name is None:
            name = part
        else:
            raise SettingError(f"{spec!r} names two feature sets; give one, then any .py files")
    return name, tuple(added)


def _parts(spec: str) -> list[str]:
    """A `+` inside a path, as in `c++/my.py`, does not separate."""
    head, plus, rest = spec.partition("+")
    named = bool(plus) and head.isidentifier() and not exists(spec)
    files = re.split(r"(?i)(?<=\.py)\+", rest if named else spec)
    return [part for part in ([head] if named else []) + files if part]


def joined_features(specs: Sequence[str]) -> str:
    """One spec for several: all their files, and the last set that they name."""
    parts = [part for spec in specs for part in _parts(spec)]
    files = [part for part in parts if is_python(part)]
    sets = [part for part in parts if part not in files]
    for overridden in dict.fromkeys(name for name in sets if name != sets[-1]):
        warn_unused(f"--features {overridden}", f"--features {sets[-1]} comes after it")
    return "+".join([*sets[-1:], *dict.fromkeys(files)])


def warn_of_unused_features(spec: PathLike | None, in_use: Sequence[Inputs]) -> None:
    """Only a learner adds features to weights, or changes their set."""
    used = {inputs.name for inputs in in_use}
    used |= {Path(each.file.path).name for inputs in in_use for each in inputs.added}
    for part in _parts(str(spec or "")):
        if Path(part).name not in used:
            remedy = f"only a learner adds features, as in `wyb train --features {part}`"
            warn_unused(f"--features {part}", f"these weights do not use it; {remedy}")


def inputs_of(game: Game, spec: PathLike | None, default: str | None = None) -> Inputs:
    name, added = read_features(spec)
    return Inputs(game, name or default or next(iter(game.spec.feature_sets())), added)
