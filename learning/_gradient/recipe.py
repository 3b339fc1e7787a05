"""The defaults for `auto` and an NNUE, which follow from the game and the budget.

Each is a power of the number of positions that the run will see, and is set here for a run of about
fifteen seconds. None depends on the machine, so a seed means the same everywhere.
"""

import math

import numpy as np

from wyb._engine import MAX_TABLE, Inputs

POSITIONS_A_SECOND = 100_000
_SHORT_RUN = 15 * POSITIONS_A_SECOND
_SHORT_GAME = 70  # plies
_BRANCHING = 3.5  # what one more ply costs a search that prunes


def _grown(value: float, positions: float, power: float, lowest: float, highest: float) -> float:
    return float(np.clip(value * (positions / _SHORT_RUN) ** power, lowest, highest))


def usual_games(plies: float) -> int:
    return int(np.clip(round(2_500_000 / plies, -3), 5000, 60_000))


def usual_width(inputs: Inputs, positions: float) -> int:
    """A narrow network learns more from few positions, and a wide one goes on learning."""
    width = 32 * round(_grown(128, positions, 0.25, 32, 512) / 32)
    return min(width, MAX_TABLE // inputs.wiring.inputs // 16 * 16)


def usual_batch(positions: float) -> int:
    """Small enough that a short run still takes many steps."""
    return int(_grown(1024, positions, 0.5, 256, 2048))


def usual_rate(positions: float) -> float:
    return _grown(0.005, positions, -0.25, 0.001, 0.005)


def usual_depth(moves: float, positions: float) -> int:
    """The deepest that costs about what training on its result does, or more in a long run."""
    nodes = _grown(50, positions, 1 / 8, 20, 1000)
    return int(np.clip(1 + math.log(nodes / moves, _BRANCHING), 1, 4))


def usual_decay(plies: float) -> float:
    """The lambda at which a position looks ahead a seventh of a short game, and no further."""
    return float(np.clip(1 - 7 / plies, 0.5, 0.85))


def usual_exploration(plies: float) -> float:
    return min(0.05, 4 / plies)


def usual_uses(plies: float) -> float:
    """Of each position, on average. A long game has more positions, but still only one result."""
    return 2 * float(np.clip(_SHORT_GAME / plies, 0.5, 1.0))


def usual_step(games_played: int) -> int:
    """Making weights for the search has a price, and late in a run they change slowly."""
    return int(np.clip(games_played // 64, 32, 512))
