"""Each Wumpus move ordering's nodes and CPU time to a fixed depth, in the positions of `wyb bench`.

The search is plain alpha-beta on the piece difference, with no transposition table or quiescence.
"""

from functools import partial
from pathlib import Path

from ._commands import run
from ._options import Rounds
from ._tables import Samples, print_medians

PLAIN_SEARCH = "classic,search=negamax,table=off,quiescence=off"
HEURISTICS = ("moves", "advantage", "manhattan", "euclidean", "spacing")


def measure(depth: int, size: int, wyb: Path) -> Samples:
    for name in ("none", "history", *HEURISTICS):
        agent = f"{PLAIN_SEARCH},ordering={name}"
        found = run("bench", wyb=wyb, game="wumpus", size=size, agent=agent, depth=depth).json
        yield f"`{name}`, nodes", found["nodes"]
        yield f"`{name}`, CPU s", found["seconds"]


def main(depth: int = 6, size: int = 6, rounds: Rounds = 3) -> None:
    print_medians(partial(measure, depth, size), rounds)
