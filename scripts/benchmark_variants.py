"""Each search variant's nodes to a fixed depth, and its Elo at equal time, for docs/search.md."""

import argparse

import wyb
from wyb._arena.bench import sample_positions
from wyb._arena.result import elo_text
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import make_agent
from wyb._rules.usercode.game_loader import load_game
from wyb._search.settings import Limit

REFERENCE = "search=negascout"
VARIANTS = (
    "search=selective",
    REFERENCE,
    "search=negamax",
    "search=negamax,table=off",
    "search=greedy",
    "search=minimax",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", default="standard")
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--move-time", type=float, default=0.001)
    parser.add_argument("--games", type=int, default=120)
    given = parser.parse_args()
    agent = make_agent(given.weights, load_game(), Limit(given.depth))
    assert isinstance(agent, SearchAgent)
    positions = list(map(wyb.Position, sample_positions(agent)))
    print(f"| Variant | Nodes to depth {given.depth} | Against `{REFERENCE}` |\n|---|--:|--:|")
    for variant in VARIANTS:
        spec, reference = f"{given.weights},{variant}", f"{given.weights},{REFERENCE}"
        nodes = sum(wyb.search(each, spec, depth=given.depth).nodes for each in positions)
        rating = ""
        if variant != REFERENCE:
            result = wyb.match(spec, reference, games=given.games, move_time=given.move_time)
            rating = elo_text(result)
        print(f"| `{variant}` | {nodes:,} | {rating} |", flush=True)


if __name__ == "__main__":
    main()
