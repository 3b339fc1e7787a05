"""The waits: a first command with an empty cache, a later one, and what an edit to a game adds.

`analyse` searches one ply of Watch Your Back!. `train` plays 64 games of the Connect Four example,
which is the file that is edited. `search` calls `wyb.search` at depth 1 from the `python` beside
the command, once on each position of 100 random games of Othello.
"""

import subprocess
from functools import partial
from pathlib import Path

from ._commands import learn, run
from ._files import CONNECT_FOUR, GAMES, new_folder
from ._options import Names, Rounds, Versions, chosen
from ._tables import Samples, print_medians

MID_GAME = "X@---O-X@--O--------@-------OOO@-OO---@O@-----@----@-@--X-@--@-X"
# Each changes the code and not its meaning.
EDITS = {
    "a rule": ("count += 1", "count += 1 + column // 100"),
    "a feature": ("column.count(side) -", "side // 100 + column.count(side) -"),
    "a helper of both": ("sum(state[cell] ==", "sum(state[cell + side // 100] =="),
}


def analyse(wyb: Path) -> Samples:
    board, cache = new_folder() / "board.txt", new_folder()
    board.write_text(MID_GAME)
    for which in ("first", "later"):
        done = run("analyse", board, wyb=wyb, cache=cache, depth=1)
        yield f"a {which} `analyse`: CPU s", done.cpu_seconds


def train(wyb: Path) -> Samples:
    game, cache, rules = new_folder() / CONNECT_FOUR.name, new_folder(), CONNECT_FOUR.read_text()

    def seconds(text: str) -> float:
        game.write_text(text)
        _, done = learn("train", wyb=wyb, cache=cache, game=game, games=64, test_games=20)
        return done.cpu_seconds

    yield "a first `train`: CPU s", seconds(rules)
    yield "a later `train`: CPU s", (warm := seconds(rules))
    for name, (old, new) in EDITS.items():
        assert old in rules, f"the example no longer has {old!r}"
        yield f"more after editing {name}: CPU s", seconds(rules.replace(old, new)) - warm


_SEARCHES = """
import random, sys, time, wyb
game, rng, positions = wyb.load_game(sys.argv[1]), random.Random(0), []
for _ in range(100):
    position = game.start()
    while position.winner is None:
        positions.append(position)
        position = position.play(rng.choice(position.legal_actions()))
wyb.search(game.start(), weights := wyb.Weights.create(game=game), depth=1)
began = time.process_time()
for position in positions:
    wyb.search(position, weights, depth=1)
print((time.process_time() - began) / len(positions))
"""


def search(wyb: Path) -> Samples:
    command = [str(wyb.with_name("python")), "-c", _SEARCHES, str(GAMES / "othello.py")]
    seconds = float(subprocess.check_output(command, cwd=new_folder()))
    yield "`wyb.search` at depth 1: CPU µs", seconds * 1e6


ROWS = {"analyse": analyse, "train": train, "search": search}


def measure(names: list[str], wyb: Path) -> Samples:
    for name in names:
        yield from ROWS[name](wyb)


def main(names: Names = None, rounds: Rounds = 3, versions: Versions = None) -> None:
    print_medians(partial(measure, chosen(names, ROWS)), rounds, versions)
