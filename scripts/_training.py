"""What the scripts that make the shipped weights share."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import wyb
from wyb._api.values import inner, public_weights

WEIGHTS = Path(__file__).parents[1] / "weights"
_RESOLUTION = 2**-11  # rounding to this costs no strength, and makes a file a fifth the size


def _on_grid(values: np.ndarray) -> np.ndarray:
    return np.round(values / _RESOLUTION) * _RESOLUTION + 0.0


def rounded(weights: wyb.Weights) -> wyb.Weights:
    inside = inner(weights)
    vectors = inside.model.vectors.copy()
    for span in inside.inputs.table_slices.values():
        vectors[:, span] = _on_grid(vectors[:, span])
    if network := inside.model.network:
        inside = inside.with_network(replace(network, hidden=_on_grid(network.hidden)))
    return public_weights(inside.with_vectors(vectors))
