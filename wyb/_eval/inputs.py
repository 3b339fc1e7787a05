"""What a position shows to a model: a game's feature set, together with any that a user adds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wyb._base.digests import digest_of
from wyb._base.errors import SettingError, UserCodeError, choices, no_effect
from wyb._base.files import PathLike, exists, is_python
from wyb._eval.auto.layout import Layout
from wyb._eval.auto.survey import survey
from wyb._eval.auto.wiring import Wiring, wiring_of
from wyb._rules.game import Game
from wyb._rules.spec import most_pairs, width_of, write_nothing
from wyb._rules.spec_reader import marked_features
from wyb._rules.usercode.files import UserFile
from wyb.kernel import FeatureSet, Table

AUTO = "auto"
_NO_SET = FeatureSet(AUTO, write_nothing, ())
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
    """Indices count through the set's names, its tables, the single features, and then `auto`."""

    game: Game
    name: str  # of a set, of `auto`, or of both with a + between
    added: tuple[UserFeature, ...] = ()
    layout: Layout | None = None  # what `auto` and a network read

    def __post_init__(self) -> None:
        check_set(self.game, self.name)
        if self.has_auto and self.layout is None:
            object.__setattr__(self, "layout", survey(self.game))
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
        return Inputs, (self.game, self.name, self.added, self.layout)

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

    def __hash__(self) -> int:
        return hash((self.game, self.name, self.added))  # a layout is slow to hash

    @property
    def base(self) -> FeatureSet:
        sets = self.game.spec.feature_sets()
        return sets.get(self.name) or sets.get(self.name.removesuffix(f"+{AUTO}"), _NO_SET)

    @property
    def has_auto(self) -> bool:
        return self.name not in self.game.spec.feature_sets()

    @cached_property
    def wiring(self) -> Wiring:
        assert self.layout is not None
        return wiring_of(self.layout)

    @property
    def auto_names(self) -> tuple[str, ...]:
        return self.wiring.names(self.game.sides) if self.has_auto else ()

    @property
    def auto_tables(self) -> tuple[Table, ...]:
        return self.wiring.tables if self.has_auto else ()

    @property
    def tables(self) -> Sequence[Table]:
        return (*self.base.tables, *self.auto_tables)

    @property
    def built_in(self) -> dict[str, Callable[..., float]]:
        """A game file's own `@feature` functions, which make up its `standard` set."""
        is_theirs = self.base.write is write_nothing and self.base is not _NO_SET
        return dict(self.game.spec.features) if is_theirs else {}

    @cached_property
    def extras(self) -> dict[str, Callable[..., float]]:
        """The features that are single functions."""
        return self.built_in | {
            feature.name: self.game.spec.form.adapted("feature", feature.function)
            for feature in self.added
        }

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.base.names, *self.extras, *self.auto_names)

    @cached_property
    def base_size(self) -> int:
        return width_of(self.base)

    @property
    def written_size(self) -> int:
        """How many weights belong to features that somebody wrote."""
        return self.base_size + len(self.extras)

    @property
    def size(self) -> int:
        return self.written_size + (self.wiring.size if self.has_auto else 0)

    @property
    def written_pairs(self) -> int:
        return most_pairs(self.base) + len(self.extras)

    @property
    def max_pairs(self) -> int:
        return self.written_pairs + (self.wiring.max_pairs if self.has_auto else 0)

    @cached_property
    def named_indices(self) -> np.ndarray:
        """Where each of `names` stands in the vector."""
        end = self.written_size + len(self.auto_names)
        return np.r_[: len(self.base.names), self.base_size : end].astype(np.int64)

    @cached_property
    def table_slices(self) -> dict[str, slice]:
        own = _slices(len(self.base.names), self.base.tables)
        return own | _slices(self.written_size + len(self.auto_names), self.auto_tables)


def _slices(first: int, tables: Sequence[Table]) -> dict[str, slice]:
    ends = np.cumsum([first, *(table.size for table in tables)]).tolist()
    return {table.name: slice(*ends[at : at + 2]) for at, table in enumerate(tables)}


def check_set(game: Game, name: str) -> None:
    """A game's own set may be named auto, and then that is what the word means."""
    sets = game.spec.feature_sets()
    if name not in sets and (own := name.removesuffix(f"+{AUTO}")) not in (*sets, AUTO):
        raise SettingError(f"{game.name} has no feature set {own!r}: {choices(own, [*sets, AUTO])}")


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
        elif (name == AUTO) != (part == AUTO) and not name.endswith(f"+{AUTO}"):
            name = f"{name if part == AUTO else part}+{AUTO}"
        else:
            raise SettingError(f"{spec!r} names two feature sets; give one, then any .py files")
    return name, tuple(added)


def _parts(spec: str) -> list[str]:
    """A `+` inside a path, as in `c++/my.py`, does not separate."""
    head, plus, rest = spec.partition("+")
    named = bool(plus) and head.isidentifier() and not exists(spec)
    if named and AUTO in (head, rest.partition("+")[0]):
        return [head, *_parts(rest)]
    files = re.split(r"(?i)(?<=\.py)\+", rest if named else spec)
    return [part for part in ([head] if named else []) + files if part]


def joined_features(specs: Sequence[str]) -> str:
    """One spec for several: all their files, any `auto`, and the last set that they name."""
    parts = [part for spec in specs for part in _parts(spec)]
    files = [part for part in parts if is_python(part)]
    sets = [part for part in parts if part not in (*files, AUTO)]
    return "+".join([*sets[-1:], *[AUTO] * (AUTO in parts), *dict.fromkeys(files)])


def refuse_unused_features(spec: PathLike | None, in_use: Sequence[Inputs]) -> None:
    """Only a learner adds features to weights, or changes their set."""
    used = {name for inputs in in_use for name in (inputs.name, *inputs.name.split("+"))}
    used |= {Path(each.file.path).name for inputs in in_use for each in inputs.added}
    for part in _parts(str(spec or "")):
        if Path(part).name not in used:
            remedy = f"only a learner adds features, as in `wyb train --features {part}`"
            raise no_effect(f"--features {part}", f"these weights do not use it; {remedy}")


def inputs_of(game: Game, spec: PathLike | None, default: str | None = None) -> Inputs:
    name, added = read_features(spec)
    return Inputs(game, name or default or next(iter(game.spec.feature_sets())), added)
