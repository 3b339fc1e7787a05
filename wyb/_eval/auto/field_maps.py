"""The fields that read a position's words, and where each symmetry carries their values.

A word may move to another, as a small board's winner does, and its values may change, as a cell's
number does. Both show in a shadow's states: the one value occurs exactly where the other did.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wyb._base.errors import SettingError
from wyb._eval.auto import geometry
from wyb._eval.auto.fields import COARSE_VALUES, Behaviour, Part, used_bits
from wyb._eval.auto.layout import MAX_INPUTS, MAX_VALUES, Field
from wyb._eval.auto.redundancy import Redundancy
from wyb._eval.auto.sample_games import Sample
from wyb._eval.auto.symmetries import Symmetry

_AMPLE_INPUTS = 4096  # beyond them, numbers are read in fewer steps and more bits
_WIDEST = 2**20
_STEPS = (MAX_VALUES, COARSE_VALUES, 4)


class Carried(NamedTuple):
    fields: tuple[Field, ...]
    moves: tuple[geometry.Permutation, ...]  # of the fields' inputs, under each symmetry


class Unfollowed(Exception):
    """A symmetry moves these words in no way that the sample shows."""

    def __init__(self, words: set[int]) -> None:
        self.words = words


class _Matching(NamedTuple):
    targets: list[int]  # for each part
    values: list[dict[int, int]]  # as far as they were seen


class Words:
    def __init__(self, sample: Sample, behaviour: Behaviour) -> None:
        self._sample, self._behaviour = sample, behaviour
        redundancy = Redundancy(sample, behaviour)
        self._copies, self._restored = redundancy.words, redundancy.restored
        self._symbols = {} if sample.layout.board else behaviour.symbols()
        self._numbers = {*filter(behaviour.is_number, self._copies), *self._symbols}

    def under(self, symmetries: Sequence[Symmetry]) -> Carried:
        """Raises Unfollowed. Only a word that follows from the others gives way to a symmetry."""
        words = sorted({*self._copies, *self._symbols})
        seen = [self._sample.states, *(each.images for each in symmetries)]
        while True:
            parts = [part for word in words for part in self._parts(word, seen)]
            try:
                return self._carried(parts, symmetries, seen)
            except Unfollowed as lost:
                if not lost.words & self._restored:
                    raise
                words = sorted(set(words) - (lost.words & self._restored))

    def _parts(self, word: int, seen: list[np.ndarray]) -> list[Part]:
        column = np.concatenate([states[:, word] for states in seen])
        low, high = int(column.min()), int(column.max())
        if word in self._numbers and high - low < _WIDEST:
            return [Part(word)]
        low = low if -_WIDEST < low < 0 and high < _WIDEST else 0  # or a -1 would set every bit
        used, copies = used_bits(column - low), 0 if low else self._copies[word]
        wanted = used & ~copies if copies else 2 ** used.bit_length() - 1
        return [Part(word, bit, low) for bit in range(64) if wanted >> bit & 1]

    def _carried(
        self, parts: list[Part], symmetries: Sequence[Symmetry], seen: list[np.ndarray]
    ) -> Carried:
        matchings = [_match(parts, each) for each in symmetries]
        groups = self._fields(parts, matchings, seen)
        sizes = [[each.values for each in group] for group in groups]
        firsts = np.cumsum([0, *map(sum, sizes)])
        places = np.cumsum([0, *map(len, groups)]).tolist()
        partners, moves = list(range(len(parts))), []
        for symmetry, (targets, values) in zip(symmetries, matchings, strict=True):
            turned = [
                _turned(group, pairs, symmetry.cells) if sizes[target] == size else None
                for group, size, target, pairs in zip(groups, sizes, targets, values, strict=True)
            ]
            lost = {part.word for part, each in zip(parts, turned, strict=True) if each is None}
            if symmetry.swaps_sides:
                partners = targets
                lost |= {parts[at].word for at, to in enumerate(targets) if targets[to] != at}
            if lost:
                raise Unfollowed(lost)
            moved = (firsts[to] + each for to, each in zip(targets, turned, strict=True))
            moves.append(tuple(at for each in moved for at in each.tolist()))
        _check_products(parts, np.diff(firsts), symmetries, moves)
        fields = (
            replace(field, partner=places[partner] + at)
            for group, partner in zip(groups, partners, strict=True)
            for at, field in enumerate(group)
        )
        return Carried(tuple(fields), tuple(moves))

    def _fields(
        self, parts: list[Part], matchings: list[_Matching], seen: list[np.ndarray]
    ) -> list[list[Field]]:
        """Of each part. Those that a symmetry connects get one range."""
        orbits = geometry.orbits(len(parts), [np.array(each.targets, int) for each in matchings])
        ranges: dict[int, tuple[int, int]] = {}
        layout, exact = self._sample.layout, set[int]()
        for at, (part, orbit) in enumerate(zip(parts, orbits.tolist(), strict=True)):
            column = np.concatenate([part.column(states) for states in seen])
            ends = [int(column.min()), int(column.max()), *ranges.get(orbit, ())]
            is_turned = any(a != b for each in matchings for a, b in each.values[at].items())
            if is_turned and layout.cells // 2 < max(ends) <= layout.cells < MAX_VALUES - 1:
                ends += [0, layout.cells - 1]  # it may name any cell
            ranges[orbit] = min(ends), max(ends)
            if is_turned or part.word not in self._restored:
                exact.add(orbit)

        def fields_of(part: Part, orbit: int, most: int) -> list[Field]:
            if part.bit >= 0:
                return [Field("bit", part.word, part.bit, part.low, 2, 0)]
            if part.word in self._symbols:
                return [self._symbols[part.word]]
            if orbit in exact or self._behaviour.is_clock(part.word):
                return self._behaviour.number(part.word, *ranges[orbit], most)
            # A count that follows from the rest loses nothing by coarse steps, which learn faster.
            return self._behaviour.number(part.word, *ranges[orbit], min(most, COARSE_VALUES))[:1]

        options = []
        for most in _STEPS:
            groups = [fields_of(*each, most) for each in zip(parts, orbits.tolist(), strict=True)]
            options.append((sum(each.values for group in groups for each in group), groups))
        size, groups = min(options, key=lambda option: max(option[0], _AMPLE_INPUTS))
        if size + sum(layout.slot_sizes) > MAX_INPUTS:
            raise SettingError(
                f"{self._sample.game.name}'s positions are too rich for auto: their words need "
                f"{size:,} inputs, and all may have {MAX_INPUTS:,}. Put the words that follow "
                "from the others after the POSITION_WORDS"
            )
        return groups


def _match(parts: list[Part], symmetry: Symmetry) -> _Matching:
    keys = np.random.default_rng(0).integers(1, 2**32, len(symmetry.states)).astype(float)

    def occurrences(part: Part, states: np.ndarray) -> dict[float, int]:
        """Each value, by a fingerprint of the rows that have it."""
        column = part.column(states)
        sums = np.bincount(column - column.min(), keys)
        return {sums[at]: int(at + column.min()) for at in np.flatnonzero(sums).tolist()}

    own, images = (
        [occurrences(part, states) for part in parts]
        for states in (symmetry.states, symmetry.images)
    )
    alike: dict[tuple[bool, frozenset[float]], list[int]] = {}
    for at, part in enumerate(parts):
        alike.setdefault((part.bit < 0, frozenset(images[at])), []).append(at)
    matches = [alike.get((part.bit < 0, frozenset(own[at])), []) for at, part in enumerate(parts)]

    # What stays as it is comes first, then whatever varies. A constant goes where room is left.
    targets = {at: at for at in range(len(parts)) if own[at] == images[at]}
    taken = set(targets)
    for at in range(len(parts)):
        if at not in targets and len(own[at]) > 1:
            free = [each for each in matches[at] if each not in taken]
            for target in sorted(free, key=lambda each: (images[each] != own[at], each != at))[:1]:
                targets[at] = target
                taken.add(target)
    closed = _closed(targets, len(parts))
    if lost := {part.word for at, part in enumerate(parts) if closed[at] not in matches[at]}:
        raise Unfollowed(lost)
    values = [{own[at][key]: images[to][key] for key in own[at]} for at, to in enumerate(closed)]
    return _Matching(closed, values)


def _closed(known: Mapping[int, int], size: int) -> list[int]:
    """A permutation, in which the end of each known chain leads back to its beginning."""
    before, whole = {to: at for at, to in known.items()}, []
    for at in range(size):
        first = at
        while at not in known and first in before:
            first = before[first]
        whole.append(known.get(at, first))
    return whole


def _turned(
    group: list[Field], pairs: dict[int, int], cells: geometry.Permutation
) -> np.ndarray | None:
    """Where one part's inputs go among another's. A simple rule covers values not yet seen."""
    field, inputs = group[0], np.arange(sum(each.values for each in group))
    if all(a == b for a, b in pairs.items()):
        return inputs
    if field.kind == "bit":
        return inputs[::-1]
    if field.shift:
        return None
    known = {a - field.low: b - field.low for a, b in pairs.items()}
    rules = [inputs[::-1]]
    for first in (-field.low, 1 - field.low):  # cells may be counted from 0 or from 1
        if 0 <= first <= len(inputs) - len(cells):
            rules.append(np.r_[:first, first + np.array(cells), first + len(cells) : len(inputs)])
    rules.append(np.array(_closed(known, len(inputs))))
    return next(rule for rule in rules if rule[list(known)].tolist() == list(known.values()))


def _check_products(
    parts: list[Part],
    sizes: np.ndarray,
    symmetries: Sequence[Symmetry],
    moves: list[geometry.Permutation],
) -> None:
    """Symmetries that together leave the board as it is must leave the words so too."""
    turns = [(a.cells, b) for a, b in zip(symmetries, moves, strict=True) if not a.swaps_sides]
    if not turns:
        return
    cells = len(turns[0][0])
    joined = [(*turn, *(cells + at for at in move)) for turn, move in turns]
    products = geometry.closure(joined, len(joined[0]))
    idle = products[(products[:, :cells] == np.arange(cells)).all(axis=1), cells:]
    if (moved := (idle != idle[0]).any(axis=0)).any():
        raise Unfollowed(set(np.repeat([part.word for part in parts], sizes)[moved].tolist()))
