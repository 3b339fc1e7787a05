from collections import Counter

import pytest

from tests.games.fencemaster import oracle
from tests.games.fencemaster.oracle import board_of, game_of, random_game
from wyb._eval.inputs import Inputs


class Tally(Counter):
    def add(self, index, value):
        self[index] += value


def pairs(position, name, side):
    tally = Tally()
    position.game.spec.feature_sets()[name].write(list(position.state), side, tally)
    return tally


def named(position, name, side):
    tally = pairs(position, name, side)
    return {
        each: tally[at] for at, each in enumerate(position.game.spec.feature_sets()[name].names)
    }


def samples():
    """Unfinished positions, each with its size, its board and the number of moves played."""
    for size, games in ((3, 6), (4, 6), (5, 4), (6, 1)):
        for seed in range(games):
            for played, (_, position) in enumerate(random_game(size, seed), 1):
                if played % 3 == 2 and not position.winner:
                    yield position, size, board_of(position), played


def arcs(cell, stones):
    return len(oracle.groups(stones.intersection(oracle.around(cell))))


def on_sides(size, board, colour):
    return sum(board[at] == colour and len(oracle.border_lines(size, at)) == 1 for at in board)


def test_classic_agrees_with_its_definition():
    seen = Counter()
    for position, size, board, played in samples():
        for side, (own, enemy) in enumerate(("WB", "BW")):
            chains = oracle.chains(board, own)
            linked = set().union(*(chain for chain in chains if len(chain) > 1))
            criticals = {at for at in board if board[at] == "-" and arcs(at, linked) > 1}
            winners = len(criticals & oracle.winning_cells(size, board, own))
            expected = {
                "edges": on_sides(size, board, own) - on_sides(size, board, enemy),
                "largest_chain": max(map(len, chains), default=0),
                "criticals": len(criticals) * (played // 3),
                "winners": 3 * winners**2 // (played // 2) if played % 2 != side else 0,
            }
            assert named(position, "classic", side) == expected
            seen.update(name for name in expected if expected[name])
    assert len(seen) == 4


def test_standard_counts_agree_with_their_definitions():
    for position, size, board, _ in samples():
        found = named(position, "standard", 1)
        for whose, colour in (("own", "B"), ("enemy", "W")):
            chains = oracle.chains(board, colour)
            stones = set().union(*chains)
            liberties = [at for at in board if board[at] == "-" and arcs(at, stones)]
            rings = [
                [board.get(each) for each in oracle.around(at)] for at in board.keys() - stones
            ]
            open_rings = [ring.count(colour) for ring in rings if set(ring) <= {colour, "-"}]
            winners = len(oracle.winning_cells(size, board, colour))
            expected = {
                "chains": len(chains),
                "largest_chain": max(map(len, chains), default=0),
                "side_stones": on_sides(size, board, colour),
                "corners": sum(len(oracle.border_lines(size, at)) == 2 for at in stones),
                "liberties": len(liberties),
                "links": sum(arcs(at, stones) > 1 for at in liberties),
                "half_loops": open_rings.count(3),
                "near_loops": open_rings.count(4),
                "threat": winners > 0,
                "double_threat": winners > 1,
            }
            assert {name: found[f"{whose}_{name}"] for name in expected} == expected


@pytest.mark.parametrize(
    ("black", "safe_sides", "nearness"),
    [([], 3, 1 / 4), ([(0, 1)], 2, 1 / 4), ([(0, 1), (0, 2)], 2, 1 / 5)],
)
def test_a_side_is_safe_while_two_cells_lead_to_it(black, safe_sides, nearness):
    white = [(1, 2), (2, 2), (3, 3), (4, 4), (4, 5), (3, 2), (4, 2)]
    board = dict.fromkeys(oracle.all_cells(4), "-")
    board |= dict.fromkeys(white, "W") | dict.fromkeys(black, "B")
    found = named(game_of(4).parse(oracle.text_of(4, board)), "standard", 0)
    assert (found["own_safe_sides"], found["own_nearness"]) == (safe_sides, nearness)
    assert found["own_safe_tripod"] == (safe_sides == 3)


@pytest.mark.parametrize("name", ["standard", "patterns"])
def test_features_ignore_rotation_reflection_and_colour(name):
    for position, size, board, _ in samples():
        m, other = size - 1, {"W": "B", "B": "W", "-": "-"}
        turned = {(c, c - r + m): shown for (r, c), shown in board.items()}
        mirrored = {(c, r): other[shown] for (r, c), shown in board.items()}
        for image, side in ((turned, 0), (mirrored, 1)):
            twin = position.game.parse(oracle.text_of(size, image))
            assert pairs(twin, name, side) == pairs(position, name, 0)


def test_a_lone_stone_shows_a_chain_and_seven_surroundings_of_two_kinds():
    first = len(game_of(5).spec.feature_sets()["patterns"].names)
    tally = pairs(oracle.after(5, (4, 4)), "patterns", 0)
    assert sorted(value for index, value in tally.items() if index >= first) == [1, 1, 6]


def test_patterns_list_each_chain_link_and_threat_once():
    for position, size, board, _ in samples():
        tally = pairs(position, "patterns", 0)
        spans = Inputs(position.game, "patterns").table_slices.items()
        totals = {name: sum(tally[at] for at in range(s.start, s.stop)) for name, s in spans}
        links = 0
        for colour in "WB":
            stones = {at for at in board if board[at] == colour}
            wins = oracle.winning_cells(size, board, colour)
            quiet = (at for at in board if board[at] == "-" and at not in wins)
            links += sum(arcs(at, stones) + len(oracle.sides_of(size, [at])) > 1 for at in quiet)
        assert totals["links"] == links
        assert totals["chains"] == len(oracle.chains(board, "W") + oracle.chains(board, "B"))
        assert totals["around_own"] == list(board.values()).count("W")
        found = named(position, "patterns", 0)
        assert found["enemy_threat"] + found["enemy_double_threat"] == min(len(wins), 2)
