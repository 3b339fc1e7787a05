"""Exported agents: do they keep to the rules and the clock, and does the learned gain survive?

Exports two agents, without the book, and plays them on equal clocks from dealt openings. The
engine's rules referee each game, and time each call as the tournament does. Then a bare Python
measures the first agent's speed and memory. The defaults take about 4 minutes on 2 cores.
"""

import argparse
import importlib
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import wyb
from wyb._arena.workers.threads import usable_cores
from wyb._base.progress import progress_bar
from wyb._export.export import write_package
from wyb._play.openings import Opening, dealt_openings
from wyb._protocols.entry import enter
from wyb._rules.usercode.game_loader import load_game

# Runs on Python 3.8. Two players of one export search 10,000 nodes a move for 40 plies.
PROBE = """
import json, random, sys, time
def megabytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) / 1024 for line in status if line.startswith(field))
before = megabytes("VmSize") if sys.platform == "linux" else None
sys.path.insert(0, sys.argv[1])
import full_clock
random.seed(0)
players = [full_clock.Player(side) for side in full_clock.Player._entry.sides]
state, nodes, started = list(players[0].state), 0, time.process_time()
for ply in range(40):
    if full_clock.game.outcome(state) < 0:
        found = players[full_clock.game.side_to_move(state)]._searcher.search(state, nodes=10000)
        nodes += found.nodes
        full_clock.game.play(state, found.line[0])
speed = nodes / (time.process_time() - started)
print(json.dumps([sys.version.split()[0], speed, before and megabytes("VmPeak") - before]))
"""


class Played(NamedTuple):
    half_points: int  # for the first agent
    fault: str | None
    seconds: float  # the most that either player used
    actions: str


def play(folder: str, clock: float, first_side: int, opening: Opening, seed: int) -> Played:
    if folder not in sys.path:
        sys.path.insert(0, folder)
    game = opening.start.game
    names = ["first", "second"][:: -1 if first_side else 1]
    classes = [importlib.import_module(name).Player for name in names]
    random.seed(seed)
    seconds = [0.0, 0.0]

    def timed(side: int, call: Callable[[Any], Any], argument: object) -> Any:
        started = time.process_time()
        answer = call(argument)
        seconds[side] += time.process_time() - started
        return answer

    def ended(winner: int | None, fault: str | None = None) -> Played:
        half_points = 1 if winner is None else 2 * (winner == first_side)
        return Played(half_points, fault, max(seconds), repr(actions))

    players = [timed(side, classes[side], colour) for side, colour in enumerate(game.sides)]
    position, actions = opening.start, []
    for ply in range(game.spec.max_plies):
        side = position.side
        if ply < len(opening.moves):
            actions.append(position.action(opening.moves[ply]))
            timed(side, players[side].update, actions[-1])
        else:
            actions.append(timed(side, players[side].action, ply))
        if actions[-1] not in position.legal_actions():
            return ended(1 - side, "illegal")
        position = position.play(actions[-1])
        timed(1 - side, players[1 - side].update, actions[-1])
        if max(seconds) > clock:
            return ended(seconds.index(min(seconds)), "time")
        if position.winner:
            return ended(None if position.winner == "draw" else game.sides.index(position.winner))
    return ended(None)


def play_match(folder: str, settings: argparse.Namespace) -> list[Played]:
    openings = itertools.islice(
        dealt_openings(load_game(settings.game), settings.seed), (settings.games + 1) // 2
    )
    with ProcessPoolExecutor(settings.workers) as pool, progress_bar("games", True) as show:
        started = [
            pool.submit(play, folder, settings.clock, side, opening, number)
            for number, (opening, side) in enumerate(itertools.product(openings, (0, 1)))
        ]
        games = []
        for each in started:
            games.append(each.result())
            show(len(games) / len(started), f"{len(games)} games")
    return games


def report(games: list[Played], settings: argparse.Namespace) -> None:
    points = [game.half_points for game in games]
    pairs = [first + second for first, second in zip(points[::2], points[1::2], strict=True)]
    result = wyb.MatchResult(
        f"exported {settings.first}",
        f"exported {settings.second}",
        f"{settings.clock:g} s a game",
        wins=points.count(2),
        draws=points.count(1),
        losses=points.count(0),
        pentanomial=[pairs.count(total) for total in range(5)],
        distinct_games=len({(at % 2, game.actions) for at, game in enumerate(games)}),
    )
    faults = [game.fault for game in games]
    print(result)
    print(f"illegal actions: {faults.count('illegal')}; losses on time: {faults.count('time')}")
    print(f"most of a clock used: {max(game.seconds for game in games) / settings.clock:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", default="champion")
    parser.add_argument("second", nargs="?", default="classic")
    parser.add_argument("--game", default="wyb")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", type=float, default=1.2, help="CPU seconds a game, each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=usable_cores())
    parser.add_argument("--python", action="append", default=[], help="also measure this Python")
    settings = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, spec, clock in [
            ("first", f"{settings.first},book=off", settings.clock),
            ("second", f"{settings.second},book=off", settings.clock),
            ("full_clock", settings.first, None),
        ]:
            write_package(*enter(spec, load_game(settings.game), clock), Path(folder, name))
        games = play_match(folder, settings)
        report(games, settings)
        for python in [sys.executable, *settings.python]:
            measured = subprocess.check_output([python, "-I", "-S", "-B", "-c", PROBE, folder])
            version, speed, memory = json.loads(measured)
            peak = f"{memory:.0f} MB" if memory else "not measured on this system"
            print(f"Python {version}: {speed:,.0f} nodes/s; peak memory for two players: {peak}")
    sys.exit(any(game.fault for game in games))


if __name__ == "__main__":
    main()
