"""Each game's `champion` against `first_champion` with `search=selective`, at equal time.

All four take about 20 minutes on two cores. `--engine COMMAND` plays Gomoku's champion against an
outside engine on 15 x 15 instead. Rapfi keeps 30 ms of each move in reserve, so equal time is
`--move-time 0.05 --engine pbrain-rapfi,move-time=0.08`.
"""

import argparse

import wyb

GAMES = ("wyb", "gomoku", "wumpus", "fencemaster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--move-time", type=float, default=0.005)
    parser.add_argument("--engine", metavar="COMMAND")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    given = vars(parser.parse_args())
    names, engine = given.pop("names"), given.pop("engine")
    if engine:
        large = wyb.load_game("gomoku", size=15)
        print(wyb.match("champion", f"gomocup:{engine}", game=large, **given))
        return
    for name in names:
        result = wyb.match("champion", "first_champion,search=selective", game=name, **given)
        print(f"{name}: {result}", flush=True)


if __name__ == "__main__":
    main()
