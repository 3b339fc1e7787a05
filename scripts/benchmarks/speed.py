"""Search and self-play speed in each game, on idle cores.

Search is `wyb bench` on one core: with the shipped weights, and with a network from a short run of
`auto`. Where versions are compared, the first trains the network for all, so name the oldest first.
Self-play is `wyb train` with its defaults, less its start-up.
"""

from functools import cache, partial
from pathlib import Path

from . import _files
from ._commands import INSTALLED, learn, run
from ._options import Names, Rounds, Scale, Versions, chosen
from ._tables import Samples, print_medians

AGENTS = {
    "wyb": ("standard", "champion", "network"),
    "gomoku": ("champion",),
    "wumpus": ("champion",),
    "fencemaster": ("champion",),
    "breakthrough": ("network",),
    "othello": ("network",),
    "chess": ("network",),
}
_NODES, _NETWORK_GAMES, _SELF_PLAY_SECONDS = 200_000, 4000, 5


@cache
def network(game: str, games: int, wyb: Path) -> Path:
    return learn("train", wyb=wyb, game=game, features="auto", games=games)[0]


def measure(names: list[str], scale: float, oldest: Path, wyb: Path) -> Samples:
    for name in names:
        game = _files.game(name)
        for label in AGENTS[name]:
            games, nodes = round(_NETWORK_GAMES * scale), round(_NODES * scale)
            agent = network(game, games, oldest) if label == "network" else label
            found = run("bench", wyb=wyb, game=game, agent=agent, nodes=nodes).json
            yield f"{name}, {label}: million nodes/s", found["nodes_per_second"] / 1e6
        for workers in (1, 2):
            seconds = _SELF_PLAY_SECONDS * scale
            found = learn("train", wyb=wyb, game=game, time=seconds, workers=workers)[1].json
            yield f"{name}, `--workers {workers}`: games/s", found["games"] / found["seconds"]


def main(
    names: Names = None, scale: Scale = 1, rounds: Rounds = 3, versions: Versions = None
) -> None:
    oldest = versions[0] if versions else INSTALLED
    print_medians(partial(measure, chosen(names, AGENTS), scale, oldest), rounds, versions)
