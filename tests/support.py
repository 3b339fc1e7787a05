import os
import random
from pathlib import Path

import numpy as np
import pytest

from wyb._eval.model import Model
from wyb._eval.weights import Weights, create_weights

ROOT = Path(__file__).parents[1]
VECTORS = ROOT / "tests" / "vectors"
SAMPLES = ROOT / "tests" / "formats" / "v1"


def public_files(pattern):
    """Other people's files, which are not in the project. Skips the test without them."""
    folder = Path(os.environ.get("WYB_PUBLIC_FILES", ROOT.parent / "shared" / "public"))
    files = sorted(folder.glob(pattern))
    if not files:
        pytest.skip("set WYB_PUBLIC_FILES to a folder of third-party boards and weights")
    return files


def random_positions(game, count, seed, every=7):
    """Unfinished positions from all through seeded random games."""
    rng = random.Random(seed)
    found = []
    while len(found) < count:
        position = game.start(rng.randrange(1000))
        for _ in range(240):
            if position.winner:
                break
            if rng.randrange(every) == 0:
                found.append(position)
            position = position.after(rng.choice(position.moves()))
    return rng.sample(found, count)


def random_weights(game, features, seed):
    space = create_weights(game=game, features=features).inputs
    return Weights(Model(space, np.random.default_rng(seed).normal(size=space.size)))
