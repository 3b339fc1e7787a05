"""The time and memory of a default `wyb train`, and of each command as its games grow tenfold.

The default run starts with an empty cache. Each command's shortest run is nearly all start-up.
"""

from functools import partial
from pathlib import Path

from ._commands import Run, learn, run
from ._files import new_folder
from ._options import Names, Rounds, Scale, Versions, chosen
from ._tables import Samples, print_medians

COMMANDS = {
    "train": ("train --init standard", 64),
    "fit": ("fit --patience 100", 600),
    "match": ("match standard classic --depth 2", 60),
    "tournament": ("tournament classic defence standard --depth 2", 20),
}


def play(name: str, games: int, wyb: Path) -> Run:
    words = COMMANDS[name][0].split()
    if name == "fit":  # ten passes over its record
        record = new_folder() / "games.jsonl"
        run("match", "standard", "standard", wyb=wyb, games=games // 10, depth=1, record=record)
        words.append(str(record))
    if name in ("train", "fit"):
        return learn(*words, wyb=wyb, games=games)[1]
    return run(*words, wyb=wyb, games=games)


def measure(names: list[str], scale: float, wyb: Path) -> Samples:
    for name in names:
        if name == "default":
            games = None if scale == 1 else round(12_800 * scale)
            _, done = learn("train", wyb=wyb, cache=new_folder(), games=games, test_games=None)
            yield "a default `train`: s", done.seconds
            yield "a default `train`: peak MB", done.megabytes
            continue
        fewest = round(COMMANDS[name][1] * scale)
        play(name, fewest, wyb)  # compiles
        for games in (fewest, 10 * fewest, 100 * fewest):
            done = play(name, games, wyb)
            yield f"`{name}`, {games:,} games: CPU s", done.cpu_seconds
            yield f"`{name}`, {games:,} games: peak MB", done.megabytes


def main(
    names: Names = None, scale: Scale = 1, rounds: Rounds = 1, versions: Versions = None
) -> None:
    print_medians(partial(measure, chosen(names, ["default", *COMMANDS]), scale), rounds, versions)
