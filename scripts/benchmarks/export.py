"""Exported agents: do they keep to the rules and the clock, and does the learned gain survive?

Two exports without their books play on equal clocks, and each call is timed as a tournament does.
An illegal action stops the benchmark. Then, in a bare Python, the first plays itself for 40 plies
at 10,000 nodes a move, which gives its speed and memory.
"""

import gc
import importlib
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import wyb

from ._commands import run
from ._files import new_folder
from ._matches import HEADINGS, cells, play_pairs
from ._tables import print_table

_NODES = 10_000
# Runs on Python 3.8.
PROBE = """
import json, random, sys, time
def megabytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) / 1024 for line in status if line.startswith(field))
before = megabytes("VmSize") if sys.platform == "linux" else None
sys.path.insert(0, sys.argv[1])
import probed
random.seed(0)
players, started = [probed.Player(side) for side in sys.argv[2:]], time.process_time()
for ply in range(40):
    players[1 - ply % 2].update(players[ply % 2].action(ply))
seconds = (time.process_time() - started) / 40
print(json.dumps([sys.version.split()[0], seconds, before and megabytes("VmPeak") - before]))
"""


class Seat:
    """An export in one game. It is told the opening, and the opponent's actions, by `update`."""

    def __init__(self, package: str, seconds: list[float]) -> None:
        self._class = importlib.import_module(package).Player
        self._player: Any = None
        self._told, self._seconds, self._place = 0, seconds, len(seconds)
        seconds.append(0.0)
        gc.collect()  # or a move would pay for sweeping up the earlier games

    def __call__(self, position: wyb.Position, actions: Sequence[Any]) -> Any:
        started = time.process_time()
        self._player = self._player or self._class(position.turn)
        for action in actions[self._told :]:
            self._player.update(action)
        action, self._told = self._player.action(len(actions)), len(actions) + 1
        self._seconds[self._place] += time.process_time() - started
        return action


def probe(python: str, folder: Path, game: wyb.Game) -> Sequence[object]:
    command = [python, "-I", "-S", "-B", "-c", PROBE, str(folder), *game.sides]
    version, seconds, memory = json.loads(subprocess.check_output(command))
    return version, f"{_NODES / seconds:,.0f}", f"{memory:.0f}" if memory else ""


def main(
    first: Annotated[str, typer.Argument()] = "champion",
    second: Annotated[str, typer.Argument()] = "classic",
    game: str = "wyb",
    games: int = 200,
    clock: Annotated[float, typer.Option(help="CPU seconds a game, each.")] = 1.2,
    python: Annotated[list[str] | None, typer.Option(help="Also measure this Python.")] = None,
) -> None:
    folder, rules, seconds = new_folder(), wyb.load_game(game), list[float]()
    sys.path.insert(0, str(folder))
    run("export", f"{first},book=off", game=game, clock=clock, out=folder / "first")
    run("export", f"{second},book=off", game=game, clock=clock, out=folder / "second")
    run("export", f"{first},book=off", game=game, nodes=_NODES, out=folder / "probed")

    gc.freeze()  # a referee's process holds no engine to sweep
    makers = partial(Seat, "first", seconds), partial(Seat, "second", seconds)
    result = play_pairs(rules, makers, games, f"{clock:g} s a game")
    used = [each / clock for each in seconds]
    row = *cells(result), f"{max(used):.0%}", sum(share > 1 for share in used)
    print_table([*HEADINGS, "Most of a clock used", "Clocks passed"], [row])
    print()
    rows = (probe(each, folder, rules) for each in [sys.executable, *(python or ())])
    print_table(["Python", "Nodes/s", "Peak MB for two players"], rows)
    sys.exit(int(max(used) > 1))
