"""The (index, value) pairs that states show, whatever scores them."""

from typing import Any

import numpy as np

from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Floats, Struct, Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._compiler.threads import per_thread
from wyb._eval.auto.slots import slots_of
from wyb._eval.inputs import Inputs
from wyb._rules.calls import NativeGame
from wyb._rules.pairs import Pairs, lister, new_pairs


class _Listing(Struct):
    game: NativeGame
    lister: int  # the address of the kernel that fills `pairs`
    pairs: Pairs

    states: Words
    sides: Words
    coefficients: Floats
    indices: Words
    values: Floats
    places: Words  # where each index stands in `indices`; stale entries are harmless


def _list_row(listing: _Listing, row: int) -> int:
    """Fill `listing.pairs` for one state, and return how many there are."""
    state = advance(listing.states, row * listing.game.size)
    return call_for_int(listing.lister, listing.game, state, listing.sides[row], listing.pairs)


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
        plain_kernel(_fill_rows, "feature rows")(
            _linked(listing, inputs), len(sides), inputs.written_pairs
        )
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
    used = plain_kernel(_sum_rows, "gradients")(_linked(listing, inputs), count)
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


def _new_listing(inputs: Inputs, indices: np.ndarray, values: np.ndarray) -> Any:
    return _Listing(pairs=new_pairs(inputs.written_pairs), indices=indices, values=values)


def _linked(listing: _Listing, inputs: Inputs) -> _Listing:
    library = lister(inputs.game.build, inputs.base, inputs.extras)
    listing.game, listing.lister = library.native, library.kernels["pairs"].address
    return listing


@per_thread
def _summing_listing(inputs: Inputs) -> Any:
    listing = _new_listing(inputs, words(inputs.size), np.zeros(inputs.size))
    listing.places = words(inputs.size)
    return listing
