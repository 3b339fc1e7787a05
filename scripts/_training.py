"""What the scripts that make the shipped weights share."""

from pathlib import Path

import numpy as np

import wyb
from wyb._api.values import inner, public_weights

WEIGHTS = Path(__file__).parents[1] / "weights"
_RESOLUTION = 2**-11  # rounding to this costs no strength, and makes a file a fifth the size


def rounded(weights: wyb.Weights) -> wyb.Weights:
    inside = inner(weights)
    vectors = inside.model.vectors.copy()
    for span in inside.inputs.table_slices.values():
        vectors[:, span] = np.round(vectors[:, span] / _RESOLUTION) * _RESOLUTION + 0.0
    return public_weights(inside.with_vectors(vectors))
