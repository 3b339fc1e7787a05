"""Our defaults against a C engine and trainer written for one game, with the same time to learn.

Each learns from nothing on one core, and then they play with the same CPU time for each move.
baselines/specialist.c needs a processor with AVX2.
"""

import subprocess
from collections.abc import Sequence
from subprocess import PIPE, Popen

import wyb

from . import _files
from ._commands import learn
from ._matches import HEADINGS, cells, play_pairs
from ._options import Names, Time, chosen
from ._tables import print_table

DEFINES = {"breakthrough": [], "othello": ["-DOTHELLO"]}
RECIPES = {"breakthrough": [], "othello": ["patches=1", "lines=1", "width=128"]}


def number(action: str) -> int:
    """A move as the specialist, and the game's file, number it."""
    if action == "pass":
        return 64
    squares = zip(action[::2], action[1::2], strict=True)
    at = [ord(file) - ord("a") + 8 * (int(rank) - 1) for file, rank in squares]
    return at[0] if len(at) == 1 else (at[0] ^ 56) * 64 + (at[1] ^ 56)


def duel(name: str, time: float, games: int, move_time: float, seed: int) -> Sequence[object]:
    program = _files.built("specialist", "-ffast-math", "-lm", *DEFINES[name])
    network = _files.new_folder() / "network"
    recipe = [f"seconds={time}", f"seed={seed}", *RECIPES[name]]
    subprocess.run([program, "train", network, *recipe], check=True, capture_output=True)
    file, run = learn("train", game=_files.game(name), time=time, seed=seed, workers=1)
    weights = wyb.Weights.load(file, _files.game(name))

    def ours(position: wyb.Position, actions: Sequence[str]) -> object:
        return wyb.search(position, weights, move_time=move_time).action

    def theirs(position: wyb.Position, actions: Sequence[str]) -> str:
        assert engine.stdout
        print(move_time, len(actions), *map(number, actions), file=engine.stdin, flush=True)
        legal = {number(str(each)): str(each) for each in position.legal_actions()}
        return legal[int(engine.stdout.readline())]

    with Popen([program, "engine", network], stdin=PIPE, stdout=PIPE, text=True) as engine:
        limit = f"{move_time:g} s a move"
        result = play_pairs(weights.game, [lambda: ours, lambda: theirs], games, limit)
    return name, seed, f"{run.json['games']:,}", *cells(result)


def main(
    names: Names = None, time: Time = 60, games: int = 400, move_time: float = 0.005, seed: int = 1
) -> None:
    rows = (duel(name, time, games, move_time, seed) for name in chosen(names, RECIPES))
    print_table(["Game", "Seed", "Our games", *HEADINGS], rows)
