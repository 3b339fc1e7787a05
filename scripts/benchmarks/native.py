"""The C export against the compiled engine: its size, start, speed, strength and timekeeping.

It is made to fit 100,000 characters, and built as a contest would, with no flags. Speeds are in CPU
time, over searches of the same positions. The match is at 10 ms a move. It then plays a random
mover at that time, and a move is late if its answer takes any longer.
"""

import random
import resource
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import wyb

from . import _files
from ._commands import learn, run
from ._matches import HEADINGS, SEED, cells, play_pairs
from ._options import Time
from ._tables import print_table

_MOVE_TIME, _NODES, _POSITIONS = 0.01, 300_000, 16


def word(action: Any) -> str:
    if not isinstance(action, tuple):
        return "pass" if action is None else str(action)
    return ("-" if any(isinstance(part, tuple) for part in action) else ",").join(map(word, action))


def asking(actions: Sequence[Any], limit: str) -> str:
    return f"position startpos moves {' '.join(map(word, actions))}\ngo {limit}\n"


def cpu_seconds(bot: Path, script: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(bot, input=script, text=True, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(bot: Path, weights: Path, game: wyb.Game, start: float) -> tuple[str, str]:
    """Both visit the same nodes."""
    rng, loaded, ours, theirs, nodes = (
        random.Random(SEED),
        wyb.Weights.load(weights, game),
        0.0,
        0.0,
        0,
    )
    for plies in range(_POSITIONS):
        position, actions = game.start(), list[Any]()
        while len(actions) < plies and position.winner is None:
            actions.append(rng.choice(position.legal_actions()))
            position = position.play(actions[-1])
        if position.winner is None:
            found = wyb.search(position, loaded, nodes=_NODES)
            ours, nodes = ours + found.seconds, nodes + found.nodes
            theirs += cpu_seconds(bot, asking(actions, f"nodes {_NODES}")) - start
    return f"{nodes / theirs / 1e6:.2f}", f"{ours / theirs:.0%}"


def move_times(bot: Path, game: wyb.Game, games: int, by_cpu: bool) -> list[float]:
    times, rng, pipe = [], random.Random(SEED), subprocess.PIPE
    process: Any = subprocess.Popen(bot, stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def now() -> float:
        counts = Path(f"/proc/{process.pid}/schedstat")
        return int(counts.read_text().split()[0]) / 1e9 if by_cpu else time.perf_counter()

    def answer(request: str, wanted: str) -> str:
        process.stdin.write(request)
        return next(line for line in process.stdout if line.startswith(wanted))

    def choose(position: wyb.Position, actions: Sequence[Any]) -> Any:
        began = now()
        said = answer(asking(actions, f"movetime {1000 * _MOVE_TIME:.0f}"), "bestmove").split()[1]
        times.append(now() - began)
        return next(each for each in position.legal_actions() if word(each) == said)

    def seat() -> Any:
        answer("uginewgame\nisready\n", "readyok")
        return choose

    with process:
        play_pairs(game, [seat, lambda: lambda at, _: rng.choice(at.legal_actions())], games, "")
    return times


def main(
    game: Annotated[str, typer.Argument()] = str(_files.DOCS / "examples" / "ultimate.py"),
    weights: Annotated[Path | None, typer.Option(help="These, in place of learning.")] = None,
    time: Time = 60,
    games: int = 400,
    timed_games: int = 1000,
    by_cpu: Annotated[bool, typer.Option(help="Time it in CPU seconds, on a busy Linux.")] = False,
) -> None:
    weights = weights or learn("train", game=game, time=time, workers=1)[0]
    bot, rules = _files.new_folder() / "bot", wyb.load_game(game)
    source = bot.with_suffix(".c")
    made = run(
        "export", f"{weights},book=off", game=game, language="c", max_characters=100_000, out=source
    )
    if by_cpu:
        source.write_text(source.read_text().replace("CLOCK_MONOTONIC", "CLOCK_THREAD_CPUTIME_ID"))
    subprocess.run(["cc", source, "-o", bot, "-lm"], check=True)
    start = cpu_seconds(bot, "isready\n")
    size = f"{made.json['characters']:,}", "yes" if made.json["rounding"] else "no"
    row = *size, f"{1000 * start:.0f}", *speed(bot, weights, rules, start)
    print_table(
        ["Characters", "Rounded", "Ready in ms", "Million nodes/s", "Of the engine's"], [row]
    )
    if games:
        result = wyb.match(
            f"ugi:{bot}",
            weights,
            game=rules,
            games=games,
            move_time=_MOVE_TIME,
            seed=SEED,
            workers=1,
        )
        print()
        print_table([*HEADINGS, "Forfeits"], [(*cells(result), len(result.forfeits))])
    if timed_games:
        times = move_times(bot, rules, timed_games, by_cpu)
        late = sum(each > _MOVE_TIME for each in times)
        print()
        print_table(
            ["Moves", "Late", "Longest, in ms"], [(len(times), late, f"{1000 * max(times):.1f}")]
        )
