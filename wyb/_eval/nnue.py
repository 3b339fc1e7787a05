"""The NNUE: one hidden layer over a layout's inputs, and the whole numbers that it runs on.

score = sum(output * SCReLU(bias + the rows of `hidden` for the position's inputs))
SCReLU(x) = clip(x, 0, 1) ** 2
"""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wyb._base.errors import WeightsError

MAX_WIDTH = 1024
_LARGEST_SHORT, _LARGEST_INT = 2**15 - 1, 2**31 - 1
_FEWEST_BITS, _MOST_BITS = 5, 11


class Quantised(NamedTuple):
    """An activation of 1 is 2**bits, and the sum over the output, times `unit`, is the score."""

    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    bits: int
    unit: float


@dataclass(frozen=True, eq=False)
class Network:
    """Immutable."""

    hidden: np.ndarray  # a row for each input
    bias: np.ndarray
    output: np.ndarray
    slot_sizes: tuple[int, ...]  # a position shows one input of each slot

    def __post_init__(self) -> None:
        for name, kind in (("hidden", np.float32), ("bias", np.float32), ("output", np.float64)):
            with np.errstate(over="ignore"):
                array = np.array(getattr(self, name), kind, order="C")
            if not np.isfinite(array).all():
                raise WeightsError("every weight of a network must be a finite number")
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        self.quantised  # noqa: B018 (it refuses what could overflow)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.hidden, self.bias, self.output, self.slot_sizes)

    @property
    def width(self) -> int:
        return len(self.bias)

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return {"hidden": self.hidden, "bias": self.bias, "output": self.output}

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays.values())

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(b"".join(each.tobytes() for each in self.arrays.values())).digest()

    @cached_property
    def quantised(self) -> Quantised:
        """As fine as it can be, while no position at all can overflow a sum."""
        offsets = np.cumsum(self.slot_sizes) - self.slot_sizes
        highest, lowest = (
            self.bias + extreme.reduceat(self.hidden, offsets).sum(axis=0, dtype=np.float64)
            for extreme in (np.maximum, np.minimum)
        )
        reach = max(float(highest.max()), -float(lowest.min()), 1.0)
        bits = min(_MOST_BITS, math.floor(math.log2((_LARGEST_SHORT - len(offsets)) / reach)))
        if bits < _FEWEST_BITS:
            raise WeightsError("the network's hidden weights are too large to run in 16 bits")
        largest = float(np.abs(self.output).max()) or 1.0
        ratios = self.output / largest
        room = _LARGEST_INT / 2**bits - self.width
        steps = min(_LARGEST_SHORT, room / max(float(np.abs(ratios).sum()), 1.0))
        return Quantised(
            _shorts(self.hidden * 2**bits),
            _shorts(self.bias * 2**bits),
            _shorts(ratios * steps),
            bits,
            largest / steps / 2**bits,
        )

    def attributions(self, inputs: np.ndarray, others: np.ndarray) -> np.ndarray:
        """What each of a position's inputs adds, in place of another of the same slot.

        Each hidden unit's gain is shared out in proportion to what the inputs add to its sum.
        """
        parts = self.hidden[inputs].astype(float) - self.hidden[others]
        usual, change = self.bias + self.hidden[others].sum(axis=0, dtype=float), parts.sum(axis=0)
        gain = np.clip(usual + change, 0, 1) ** 2 - np.clip(usual, 0, 1) ** 2
        slopes = np.divide(gain, change, out=np.zeros(self.width), where=change != 0)
        return parts @ (slopes * self.output)


def _shorts(values: np.ndarray) -> np.ndarray:
    """Where a row alone passes 16 bits it wraps, and any sum of rows is right all the same."""
    return np.rint(values).astype(np.int64).astype(np.int16)
