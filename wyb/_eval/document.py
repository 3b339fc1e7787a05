"""What a weights file holds. docs/weights.md describes the format."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wyb._eval.inputs import FeatureSpace

VERSION = 1
MAX_BYTES = 64_000_000
TABLE_ENCODING = "float64le-zlib-base64"


class Document(NamedTuple):
    space: FeatureSpace
    vectors: np.ndarray
    name: str
    scale: float | None
    provenance: Mapping[str, str]
