"""The search against exhaustive solutions of generated games."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tests.search import maze
from wyb._eval.weights import create_weights
from wyb._play.agent import SearchAgent
from wyb._play.analysis import search_with
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit, SearchSettings
from wyb.kernel import DRAW, ONGOING

RECKLESS = {"reduction": 3, "margin": 0.01, "futility_fade": 2, "aspiration": 0.001}
RECKLESS |= dict.fromkeys(("reverse_futility_risk", "futility_risk", "late_move_pruning_risk"), 0.4)
SHAPES = {
    "deep": {"rooms": 40, "width": 4, "traps": 12, "plies": 12},
    "wide": {"rooms": 50, "width": 40, "traps": 5, "plies": 4},
    "cycles": {"rooms": 9, "width": 3, "traps": 15, "plies": 8, "repeats": 3},
    "no returns": {"rooms": 14, "width": 4, "traps": 15, "plies": 6, "repeats": 2},
}
SEARCHES = ["adaptive", "selective", "adaptive", "greedy", "adaptive", "negamax"]
WON = 1000


@pytest.fixture(scope="module", params=["hints", "bare"])
def source(request, tmp_path_factory):
    text, file = Path(maze.__file__).read_text(), tmp_path_factory.mktemp("maze") / "maze.py"
    file.write_text(text if request.param == "hints" else text.partition("# Hints.")[0])
    return file


@cache
def children(state):
    found = [list(state) for _ in range(maze.generate_moves(state, [0] * maze.MAX_MOVES))]
    for move, child in enumerate(found):
        maze.play(child, move)
    return {*map(tuple, found)}


outcome_of = cache(maze.outcome)


@cache
def solve(state, past, plies, repeats):
    """For side 0: WON less the plies to a win, its negative for a loss, or 0."""
    if (outcome := outcome_of(state)) != ONGOING:
        return 0 if outcome == DRAW else WON * (1 - 2 * outcome)
    seen = tuple(sorted((*past, state[: maze.QUIET]))) if repeats else ()
    if plies == 0 or 0 < repeats <= seen.count(state[: maze.QUIET]):
        return 0
    values = [later(solve(child, seen, plies - 1, repeats)) for child in children(state)]
    return min(values) if state[maze.TURN] else max(values)


def later(value):
    return value - (value > 0) + (value < 0)


def value_of(position, side):
    spec, past = position.game.spec, sorted(each[: maze.QUIET] for each in position.past)
    value = solve(position.state, tuple(past), spec.max_plies - position.ply, spec.repetitions)
    return value * (1 - 2 * side)


def value_of_move(position, move):
    return later(value_of(position.after(move), position.side))


def claimed(forced):
    return (WON if forced > 0 else -WON) - forced if forced else 0


def games(source, shape, count):
    """Each is the positions of one random game."""
    game, rng = load_game(source, **SHAPES[shape]), random.Random(shape)
    for seed in range(count):
        line = [game.start(seed)]
        while line[-1].winner is None and line[-1].ply < game.spec.max_plies:
            line.append(line[-1].after(rng.choice(line[-1].moves())))
        yield line[:-1]


def agent_for(position, search, limit):
    weights = create_weights({"mirage": 1}, position.game)
    weights = replace(weights, tuning=RECKLESS, scale=1.0)
    settings = SearchSettings(search, ordering="history")
    return SearchAgent("test", position.game, weights, limit, settings)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("limit", [Limit(nodes=300_000), Limit(depth=30)], ids=str)
def test_with_room_it_finds_the_true_result_and_a_best_move(source, shape, limit):
    results = set()
    for number, line in enumerate(games(source, shape, 60)):
        position, search = line[number % len(line) // 2], SEARCHES[number % len(SEARCHES)]
        found = search_with(agent_for(position, search, limit), position, number)
        assert claimed(found.forced) == value_of(position, position.side)
        assert claimed(found.forced) == value_of_move(position, found.action)
        results.add(found.forced)
    assert len(results) >= 5


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("search", ["adaptive", "selective", "greedy"])
def test_every_claim_is_true_and_no_move_loses_at_once(source, shape, search):
    """One searcher goes through each game, so its table has entries from other histories."""
    claims = traps = 0
    limits = [Limit(depth=depth) for depth in (1, 2, 3, 5, 8)]
    limits += [Limit(nodes=nodes) for nodes in (1, 7, 40, 300, 4000)]
    for number, line in enumerate(games(source, shape, 60)):
        limit = limits[number % len(limits)]
        seat = agent_for(line[0], search, limit).compiled_seat(0, number)
        for position in line:
            found = seat.analyse(position)
            if found.forced:
                claims += 1
                sure = value_of_move(position, found.action)
                sure = sure if found.forced > 0 else value_of(position, position.side)
                assert sure / claimed(found.forced) >= 1
                assert len(found.pv) == abs(found.forced) and found.leaf.winner
            if (limit.depth or 0) > 1 or limit.nodes == 4000:
                holds = [value_of_move(position, move) > 2 - WON for move in position.moves()]
                traps += any(holds) and not all(holds)
                assert holds[found.action] or not any(holds)
    assert claims > 20 and traps > 5


@pytest.mark.parametrize("shape", ["deep", "cycles"])
def test_each_line_has_the_true_result_of_its_move(source, shape):
    for number, line in enumerate(games(source, shape, 25)):
        position = line[len(line) // 3]
        found = search_with(agent_for(position, "adaptive", Limit(depth=30)), position, number, 9)
        values = {move: value_of_move(position, move) for move in position.moves()}
        assert {each.action: claimed(each.forced) for each in found.lines} == values
