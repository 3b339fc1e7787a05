"""Each Wumpus move ordering's nodes and CPU time to a fixed depth, which docs/wumpus.md sums up.

The search is the original program's: alpha-beta on the piece difference, with no table and no
quiescence. Every ordering must therefore find the same scores.
"""

import argparse
import statistics

import wyb
from wyb._arena.bench import sample_positions
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import make_agent
from wyb._rules.usercode.game_loader import load_game
from wyb._search.settings import Limit, orderings

PLAIN_SEARCH = "classic,search=negamax,table=off,quiescence=off"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--size", type=int, default=6)
    parser.add_argument("--repeats", type=int, default=3, help="times are the median of this many")
    arguments = parser.parse_args()
    game = load_game("wumpus", size=arguments.size)
    sampler = make_agent("classic", game, Limit(depth=2))
    assert isinstance(sampler, SearchAgent)
    positions = list(map(wyb.Position, sample_positions(sampler)))

    rounds: dict[str, list[list[wyb.SearchResult]]] = {name: [] for name in orderings(game)}
    for _ in range(arguments.repeats):
        for name, results in rounds.items():
            spec = f"{PLAIN_SEARCH},ordering={name}"
            results.append([wyb.search(each, spec, depth=arguments.depth) for each in positions])
    if len({tuple(each.score for each in results[0]) for results in rounds.values()}) > 1:
        raise SystemExit("the orderings disagree about a score")

    nodes = {name: sum(each.nodes for each in results[0]) for name, results in rounds.items()}
    print(f"{len(positions)} positions of size {arguments.size}, to depth {arguments.depth}\n")
    print("| Ordering | Nodes | Against `none` | CPU seconds |\n|---|--:|--:|--:|")
    for name in sorted(nodes, key=nodes.__getitem__):
        seconds = statistics.median(sum(each.seconds for each in one) for one in rounds[name])
        print(f"| `{name}` | {nodes[name]:,} | {nodes[name] / nodes['none']:.2f} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
