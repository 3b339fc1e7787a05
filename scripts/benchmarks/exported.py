"""The node rate of exports, in a bare Python, in CPU time.

Each plays both sides of one recorded game's positions, at a fixed number of nodes a move and with
no book. Where versions are compared, the first trains the weights for all, so name the oldest
first.
"""

import json
import random
import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

import wyb

from . import _files
from ._commands import INSTALLED, learn, run
from ._options import Names, Rounds, Versions, chosen
from ._tables import Samples, print_medians

ROWS: dict[str, tuple[str | Path, str]] = {
    "material": ("wyb", "material"),
    "champion": ("wyb", "champion"),
    "gomoku": ("gomoku", "champion"),
    "four": (_files.CONNECT_FOUR, "standard"),
    "four-network": (_files.CONNECT_FOUR, "auto"),
    "othello-network": (_files.GAMES / "othello.py", "auto"),
}
_NODES, _PLIES, _TRAINING_GAMES = 3000, 16, 200

# Runs on Python 3.8. A search that ends before its nodes are spent counts those that it used.
_PROBE = """
import json, random, sys, time
sys.path.insert(0, sys.argv[1])
import probed
sides, actions = json.load(sys.stdin)
random.seed(0)
players, nodes, seconds = [probed.Player(side) for side in sides], 0, 0.0
for ply, action in enumerate(actions):
    player, started = players[ply % 2], time.process_time()
    player._search(player.state, player._session.clock)
    seconds += time.process_time() - started
    searcher = player._searcher
    nodes += getattr(searcher.search, "nodes", None) or searcher._nodes
    for player in players:
        player.update(action)
print(nodes / seconds)
"""


@cache
def weights(row: str, oldest: Path) -> object:
    game, name = ROWS[row]
    if game in _files.SHIPPED:
        return name
    return learn("train", wyb=oldest, game=game, features=name, games=_TRAINING_GAMES, workers=1)[0]


@cache
def folder_of(row: str, oldest: Path, command: Path) -> Path:
    folder, agent = _files.new_folder(), f"{weights(row, oldest)},book=off,search=adaptive"
    run("export", agent, wyb=command, game=ROWS[row][0], nodes=_NODES, out=folder / "probed")
    return folder


@cache
def record(row: str) -> str:
    game, rng = wyb.load_game(ROWS[row][0]), random.Random(0)
    position, actions = game.start(), list[object]()
    while len(actions) < _PLIES and position.winner is None:
        actions.append(rng.choice(position.legal_actions()))
        position = position.play(actions[-1])
    return json.dumps([game.sides, actions])


def measure(rows: list[str], pythons: list[str], oldest: Path, command: Path) -> Samples:
    for row in rows:
        for python in pythons:
            probe = [python, "-I", "-S", "-c", _PROBE, str(folder_of(row, oldest, command))]
            rate = subprocess.check_output(probe, input=record(row), text=True)
            yield f"{row}, {Path(python).name}: thousand nodes/s", float(rate) / 1000


def main(
    names: Names = None,
    python: Annotated[list[str] | None, typer.Option(help="Also measure this Python.")] = None,
    rounds: Rounds = 3,
    versions: Versions = None,
) -> None:
    rows, pythons = chosen(names, ROWS), [sys.executable, *(python or ())]
    oldest = versions[0] if versions else INSTALLED
    print_medians(partial(measure, rows, pythons, oldest), rounds, versions)
