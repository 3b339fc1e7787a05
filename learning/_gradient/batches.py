"""From a batch's slots to the rows that it picks from the model's tables."""

import numpy as np

from learning._gradient.samples import Samples
from learning._gradient.sparse import Bags
from wyb._engine import Bytes, Ints, Struct, Wiring, Words, advance, plain_kernel


class _Plan(Struct):
    slots: int
    windows: int  # 0 if there are no linear tables
    inputs: int
    offsets: Words
    usual: Ints  # for each input, the commonest of its slot
    symmetries: Ints

    slot_of: Words
    entries: Ints  # of the usual position
    changes: Ints  # of each input's digit from the usual one's
    touches: Words  # as `Wiring.touches`
    touched: Ints
    digits: Ints
    of_input: Ints  # its place in the linear table
    of_entry: Ints


def _list(
    plan: _Plan,
    values: Bytes,
    turns: Words,
    firsts: Words,
    starts: Ints,
    shown: Ints,
    places: Ints,
    count: int,
) -> int:
    """Fields are read once, since the compiler must assume that any store may change them."""
    offsets, usual, of_input, of_entry = plan.offsets, plan.usual, plan.of_input, plan.of_entry
    touches, touched, digits, usual_entries = plan.touches, plan.touched, plan.digits, plan.entries
    used = 0
    for row in range(count):
        slots, turn = advance(values, row * plan.slots), advance(plan.symmetries, turns[row])
        own, first = advance(places, row * (plan.slots + plan.windows)), firsts[row]
        starts[row], shown[used] = used, plan.inputs
        used += 1
        for slot in range(plan.slots):
            image = turn[offsets[slot] + slots[slot]]
            is_unusual = image != usual[image]
            shown[used], own[slot] = image, first + of_input[image]
            used += is_unusual
        entries = advance(own, plan.slots)
        for window in range(plan.windows):
            entries[window] = usual_entries[window]
        for at in range(starts[row] + 1, used if plan.windows > 0 else 0):
            slot, change = plan.slot_of[shown[at]], plan.changes[shown[at]]
            for touch in range(touches[slot], touches[slot + 1] if change != 0 else 0):
                entries[touched[touch]] += change * digits[touch]
        for window in range(plan.windows):
            entries[window] = first + of_entry[entries[window]]
    starts[count] = used
    return used


class Batches:
    """Most slots hold their usual value, such as an empty cell, and only the others are listed.

    The NNUE's table therefore has each input's difference from the usual one, and a last row for
    the position in which all is as usual. The linear table has a place for each input and entry
    that no symmetry connects, in each stage, for each side with weights of its own.
    """

    def __init__(self, wiring: Wiring, means: np.ndarray, sides: int) -> None:
        """`means` are how often each input is shown. With 0 `sides` there is no linear table."""
        self._wiring, self._sides = wiring, sides
        commonest = wiring.offsets + [*map(np.argmax, np.split(means, wiring.offsets[1:]))]
        self._usual = usual = commonest[wiring.slot_of]
        first_touches, touched, digits, digit_of = wiring.touches
        seen = wiring.value_of[commonest][None]
        entries = wiring.windows.entries(seen) + wiring.stage_of(seen) * wiring.windows.size
        own = np.tile(wiring.entry_weights[0], wiring.stages)
        own += np.repeat(np.arange(wiring.stages), wiring.windows.size) * wiring.size
        kept, places = np.unique(np.r_[wiring.input_weights, own], return_inverse=True)
        self._places, self._size = places, len(kept)
        self._plan = _Plan(
            slots=wiring.slots,
            windows=entries.size if sides else 0,
            inputs=wiring.inputs,
            offsets=wiring.offsets,
            usual=usual.astype(np.int32),
            symmetries=wiring.symmetries,
            slot_of=wiring.slot_of,
            entries=entries.astype(np.int32),
            changes=digit_of - digit_of[usual],
            touches=first_touches,
            touched=touched,
            digits=digits,
            of_input=places[: wiring.inputs].astype(np.int32),
            of_entry=places[wiring.inputs :].astype(np.int32),
        )

    def listed(self, samples: Samples, turns: np.ndarray) -> tuple[Bags, Bags]:
        """Of the NNUE's table, with each position seen in one symmetry, and of the linear one."""
        plan, count = self._plan, samples.rows
        starts, shown = (
            np.empty(count + 1, np.int32),
            np.empty(count * (plan.slots + 1) + 1, np.int32),
        )
        places = np.empty((count, plan.slots + plan.windows), np.int32)
        firsts = samples.sides.astype(np.int64) % (self._sides or 1) * self._size
        given = np.ascontiguousarray(samples.slots), turns * plan.inputs, firsts
        used = plain_kernel(_list, "batches")(plan, *given, starts, shown, places, count)
        return Bags.from_arrays(starts, shown[:used]), Bags.of(places)

    def differences(self, views: np.ndarray) -> Bags:
        """Makes the NNUE's table from its hidden rows and, last, its bias, a bag for each view."""
        pairs = np.stack([views.T, views.T[self._usual]], axis=2).reshape(-1, 2)
        blank = np.c_[views[:, np.unique(self._usual)], np.full(len(views), self._wiring.inputs)]
        sizes = np.r_[0, np.full(len(pairs), 2), np.full(len(views), blank.shape[1])]
        amounts = np.r_[np.tile([1, -1], len(pairs)), np.ones(blank.size)]
        return Bags.from_arrays(sizes.cumsum(), np.r_[pairs.ravel(), blank.ravel()], amounts)

    def folding(self, first: int, size: int) -> Bags:
        """Makes the linear table from rows of `size` weights, in which auto's begin at `first`."""
        wiring, on_the_board = self._wiring, np.arange(self._wiring.cell_inputs)
        of_inputs, of_entries = np.split(self._places, [wiring.inputs])
        parts = np.full((self._size, 3), -1)
        parts[of_inputs, 0] = wiring.input_weights
        parts[of_inputs[on_the_board], 1] = wiring.value_of[on_the_board]
        parts[of_entries, :2] = np.tile(wiring.entry_weights, wiring.stages).T
        if wiring.stages > 1:
            parts[of_entries, 2] = wiring.all_staged_weights.ravel()
        rows = np.add.outer(first + size * np.arange(self._sides), parts[parts >= 0])
        sizes = np.tile((parts >= 0).sum(axis=1), self._sides)
        return Bags.from_arrays(np.r_[0, sizes.cumsum()], rows)
