"""Where the shipped games and their weights are."""

from pathlib import Path

PACKAGES = {
    "wyb": "watch_your_back",
    "wumpus": "wumpus",
    "gomoku": "gomoku",
    "fencemaster": "fencemaster",
}

_IN_A_WHEEL = Path(__file__).parents[1] / "_shipped"
WEIGHTS_ROOT = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[2] / "weights"
