"""Inputs as machine code: the (index, value) pairs that states show, whatever scores them.

Each feature set and each single feature is compiled by itself and called by address. One searcher
then serves every set, and a new feature costs a moment's compiling.
"""

from functools import cache
from typing import Any

import numpy as np

from wyb._eval.auto.slots import slots_of
from wyb._eval.inputs import Inputs
from wyb._native.compiler import plain_kernel
from wyb._native.memory import Floats, Struct, Words, advance, words
from wyb._native.reuse import per_thread
from wyb._rules.calls import NativeGame
from wyb._rules.pairs import Pairs, new_pairs
from wyb._rules.usercode.guarded_calls import feature_pairs, feature_value
from wyb._rules.usercode.guards import compile_feature, compile_lister


class _Listing(Struct):
    game: NativeGame
    lister: int  # the address of the set
    extras: Words  # the address of each single feature
    extra_count: int
    pairs: Pairs

    states: Words
    sides: Words
    coefficients: Floats
    indices: Words
    values: Floats
    places: Words  # where each index stands in `indices`; stale entries are harmless


def _list_row(listing: _Listing, row: int) -> int:
    """Fill `listing.pairs` for one state, and return how many there are."""
    game, pairs = listing.game, listing.pairs
    state, side = advance(listing.states, row * game.size), listing.sides[row]
    count = feature_pairs(game, listing.lister, state, side, pairs)
    for extra in range(listing.extra_count):
        pairs.indices[count + extra] = pairs.width + extra
        pairs.values[count + extra] = feature_value(game, listing.extras[extra], state, side)
    return count + listing.extra_count


def _fill_rows(listing: _Listing, count: int, width: int) -> None:
    for row in range(count):
        for pair in range(_list_row(listing, row)):
            listing.indices[row * width + pair] = listing.pairs.indices[pair]
            listing.values[row * width + pair] = listing.pairs.values[pair]


def _sum_rows(listing: _Listing, count: int) -> int:
    """Sum the rows, each times its coefficient, into (indices, values). Returns their length."""
    used = 0
    for row in range(count):
        coefficient = listing.coefficients[row]
        if coefficient != 0.0:
            for pair in range(_list_row(listing, row)):
                index = listing.pairs.indices[pair]
                place = listing.places[index]
                if place >= used or listing.indices[place] != index:
                    place = listing.places[index] = used
                    listing.indices[place], listing.values[place] = index, 0.0
                    used += 1
                listing.values[place] += coefficient * listing.pairs.values[pair]
    return used


def rows_of(inputs: Inputs, states: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each state's indices and values, padded with zeros to `max_pairs` columns."""
    indices, values = written_rows(inputs, states, sides)
    if not inputs.has_auto:
        return indices, values
    more_indices, more_values = _auto_rows(inputs, states, sides)
    return np.hstack([indices, more_indices]), np.hstack([values, more_values])


def written_rows(
    inputs: Inputs, states: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `rows_of`, without `auto`."""
    indices = words(len(sides), inputs.written_pairs)
    values = np.zeros(indices.shape)
    if inputs.written_pairs:
        listing = _new_listing(inputs, indices, values)
        listing.states, listing.sides = contiguous(inputs, states, sides)
        plain_kernel(_fill_rows, "feature rows")(listing, len(sides), inputs.written_pairs)
    return indices, values


def _auto_rows(
    inputs: Inputs, states: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    wiring = inputs.wiring
    slots = slots_of(inputs.game, wiring.layout, states)
    indices, values = wiring.pairs(wiring.oriented(slots))
    return inputs.written_size + indices, values * wiring.signs(slots, sides)[:, None]


def weighted_sum(
    inputs: Inputs, states: np.ndarray, sides: np.ndarray, coefficients: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The first `count` states' pairs times their coefficients, as (indices, values)."""
    rows = min(len(states), len(sides), len(coefficients))
    if count > rows or states.shape[1] != inputs.game.state_size:
        raise ValueError("the arrays are too small")
    listing = _summing_listing(inputs)
    listing.states, listing.sides, listing.coefficients = states, sides, coefficients
    used = plain_kernel(_sum_rows, "gradients")(listing, count)
    indices, values = listing.indices[:used].copy(), listing.values[:used].copy()
    if not inputs.has_auto:
        return indices, values
    counted = np.flatnonzero(coefficients[:count])
    more_indices, more_values = _auto_rows(inputs, states[counted], sides[counted])
    more_values *= coefficients[counted, None]
    sums = np.bincount(more_indices.ravel(), more_values.ravel())
    return np.r_[indices, np.flatnonzero(sums)], np.r_[values, sums[sums != 0]]


def contiguous(inputs: Inputs, states: np.ndarray, sides: np.ndarray) -> tuple[Any, Any]:
    shape = len(sides), inputs.game.state_size
    rows = np.ascontiguousarray(states, np.int64).reshape(shape)
    return rows, np.ascontiguousarray(sides, np.int64)


@cache
def extra_addresses(inputs: Inputs) -> np.ndarray:
    addresses = [compile_feature(inputs.game, *extra) for extra in inputs.extras.items()]
    return np.array(addresses, np.int64)


@cache
def _lister(inputs: Inputs) -> int:
    return compile_lister(inputs.game, inputs.base)


def _new_listing(inputs: Inputs, indices: np.ndarray, values: np.ndarray) -> Any:
    return _Listing(
        game=inputs.game.native,
        lister=_lister(inputs),
        extras=extra_addresses(inputs),
        extra_count=len(inputs.extras),
        pairs=new_pairs(inputs.base, spare=len(inputs.extras)),
        indices=indices,
        values=values,
    )


@per_thread
def _summing_listing(inputs: Inputs) -> Any:
    listing = _new_listing(inputs, words(inputs.size), np.zeros(inputs.size))
    listing.places = words(inputs.size)
    return listing
