"""Wumpus, Hero, Mage against a naive version that keeps its pieces in a dictionary."""

import math
import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._eval.weights import create_weights
from wyb._rules.game_loader import load_game
from wyb.games import wumpus

BEATS = {"H": "W", "W": "M", "M": "H"}
OTHER = {"b": "t", "t": "b"}
SIZES = (3, 6, 9, 12, 15)


@dataclass
class Naive:
    size: int
    pits: set
    pieces: dict
    turn: str = "b"
    quiet: int = 0

    @classmethod
    def of(cls, position):
        rows = [line.split() for line in str(position).splitlines()[:-1]]
        cells = {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row)}
        pieces = {cell: word for cell, word in cells.items() if len(word) == 2}
        pits = {cell for cell, word in cells.items() if word == "O"}
        return cls(len(rows), pits, pieces, position.turn[0], wumpus.quiet_plies(position.state))

    def army(self, side, kinds="WHM"):
        return [
            cell for cell, piece in self.pieces.items() if piece[0] == side and piece[1] in kinds
        ]

    def actions(self, side):
        own = self.army(side)
        return [
            ((r, c), (r + dr, c + dc))
            for (r, c), dr, dc in product(own, (-1, 0, 1), (-1, 0, 1))
            if 0 <= r + dr < self.size and 0 <= c + dc < self.size and (r + dr, c + dc) not in own
        ]

    def play(self, origin, target):
        before = len(self.pieces)
        mover, met = self.pieces.pop(origin), self.pieces.get(target)
        if met and met[1] == mover[1]:
            del self.pieces[target]
        elif target not in self.pits and (not met or BEATS[mover[1]] == met[1]):
            self.pieces[target] = mover
        self.quiet = self.quiet + 1 if len(self.pieces) == before else 0
        self.turn = OTHER[self.turn]

    def winner(self, limit):
        alive = [name for name in ("bottom", "top") if self.army(name[0])]
        if len(alive) == 1:
            return alive[0]
        return "draw" if not alive or self.quiet >= limit else None

    def heuristics(self, side):
        def manhattan(a, b):
            return abs(a[0] - b[0]) + abs(a[1] - b[1])

        hunts = [list(product(self.army(side, k), self.army(OTHER[side], BEATS[k]))) for k in "WHM"]
        own = self.army(side)
        return {
            "pieces": len(own),
            "moves": sum(target not in self.pits for _, target in self.actions(side)),
            "advantage": sum(map(len, hunts)),
            "manhattan": sum(min((manhattan(*p) for p in hunt), default=0) for hunt in hunts),
            "euclidean": sum(min((math.dist(*p) for p in hunt), default=0) for hunt in hunts),
            "spacing": sum(max(manhattan(a, b) for b in own) for a in own),
        }


def random_game(game, seed):
    rng, position = random.Random(seed), game.start(seed)
    while position.winner is None:
        action = rng.choice(position.legal_actions())
        yield position, action
        position = position.play(action)


@pytest.mark.parametrize(
    ("size", "limit", "games"),
    [(3, 4, 60), (6, 100, 12), (6, 9, 12), (9, 100, 2), (12, 100, 1), (15, 100, 1)],
)
def test_random_games_agree_with_the_naive_rules(size, limit, games):
    game = load_game("wumpus", size=size, quiet_limit=limit)
    for seed in range(games):
        naive = Naive.of(game.start(seed))
        for position, action in random_game(game, seed):
            assert sorted(position.legal_actions()) == sorted(naive.actions(naive.turn))
            naive.play(*action)
            after = position.play(action)
            assert Naive.of(after) == naive
            assert after.winner == naive.winner(limit)


@pytest.mark.parametrize("size", SIZES)
def test_the_set_up(size):
    game = load_game("wumpus", size=size)
    naive = Naive.of(game.start(5))
    homes = {"t": 0, "b": size - 1}
    assert naive.pieces == {(r, c): s + "WHM"[c % 3] for s, r in homes.items() for c in range(size)}
    per_row = Counter(row for row, _ in naive.pits)
    assert [per_row[row] for row in range(size)] == [0, *[size // 3 - 1] * (size - 2), 0]
    assert game.start(5).turn == "bottom"
    assert len(game.start(5).legal_actions()) == 3 * size - 2


def test_pits_follow_the_seed_and_favour_no_column():
    game = load_game("wumpus")
    assert game.start(1) == game.start(1) != game.start(2)
    columns = Counter(c for seed in range(600) for _, c in Naive.of(game.start(seed)).pits)
    assert all(330 < columns[column] < 470 for column in range(6))


@pytest.mark.parametrize("size", [3, 6, 15])
def test_the_heuristics_agree_with_their_definitions(size):
    game = load_game("wumpus", size=size)
    names = create_weights(game=game, features="heuristics").values
    units = {name: create_weights({name: 1.0}, game, "heuristics") for name in names}
    positions = [position for seed in range(2) for position, _ in random_game(game, seed)]
    for position in positions[:: 1 + len(positions) // 40]:
        naive = Naive.of(position)
        own, enemy = naive.heuristics(naive.turn), naive.heuristics(OTHER[naive.turn])
        found = {name: wyb.evaluate(position, unit) for name, unit in units.items()}
        assert found == pytest.approx({name: own[name] - enemy[name] for name in own})


def test_the_helpers_read_the_board():
    for position, _ in list(random_game(load_game("wumpus"), 3))[::5]:
        naive, state = Naive.of(position), list(position.state)
        around = list(product(range(-2, 8), repeat=2))
        assert {cell for cell in around if wumpus.is_pit(state, *cell)} == naive.pits
        for side, kind in product((wumpus.BOTTOM, wumpus.TOP), range(3)):
            expected = sorted(naive.army("bt"[side], "WHM"[kind]))
            indices = range(wumpus.count(state, side, kind))
            assert sorted(wumpus.location(state, side, kind, i) for i in indices) == expected
            assert [at for at in around if wumpus.kind_at(state, side, *at) == kind] == expected


@pytest.mark.parametrize(
    "ordering", ["history", "moves", "advantage", "manhattan", "euclidean", "spacing"]
)
def test_an_ordering_changes_the_nodes_but_not_the_score(ordering):
    position, _ = list(random_game(load_game("wumpus"), 4))[14]
    plain, ordered = (
        wyb.search(position, f"classic,search=negamax,table=off,ordering={name}", depth=4)
        for name in ("none", ordering)
    )
    assert ordered.score == plain.score
    assert ordered.nodes != plain.nodes


BOARD = "tW . tM\n. O .\n. bH .\ntop to move, 7 of 50 quiet plies"


def test_a_board_brings_its_size_and_limit_however_it_is_typed():
    game = load_game("wumpus")
    position = game.parse(BOARD)
    assert dict(position.game.options) == {"size": 3, "quiet_limit": 50}
    assert (position.turn, wumpus.quiet_plies(position.state)) == ("top", 7)
    for typed in (BOARD.upper(), BOARD.lower(), "\ufeff\r\n" + BOARD.replace("\n", " \r\n\r\n\t")):
        assert game.parse(typed) == position
    assert game.parse(BOARD.rpartition("\n")[0]).turn == "bottom"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (". O .\n", "", "this one has 2"),
        (". O .", ". O", "line 2: 2 cells"),
        (". O .", ". X .", "line 2: 'X' is not a cell"),
        (". O .", ". tW .", "line 2: too many tW"),
        ("7 of", "51 of", "the game ends at 50"),
        ("of 50", "of 5000", "from 1 to 300"),
        ("to move", "moves", "line 4: write the status"),
        (BOARD, "", "this one has 0"),
    ],
)
def test_a_bad_board_is_refused(old, new, message):
    with pytest.raises(wyb.BoardError, match=message):
        load_game("wumpus").parse(BOARD.replace(old, new))


@pytest.mark.parametrize("size", [0, 4, 18])
def test_a_bad_size_is_refused(cli, size):
    assert "size of wumpus" in cli("perft", 1, "--game", "wumpus", "--size", size).refusal


def test_the_standard_features_of_a_cornered_wumpus():
    """It has a hunter two steps away, which covers both of the steps that are not into a pit."""
    rows = ["bW . . . . .", "O . tH . . .", *[". . . . . ."] * 2, ". . . . . tM", ". . . . bM bH"]
    position = load_game("wumpus").parse("\n".join(rows))
    names = create_weights(game="wumpus").values
    values = {n: wyb.evaluate(position, create_weights({n: 1.0}, "wumpus")) for n in names}
    assert {name: values[name] for name in names if "own_" in name and values[name]} == (
        pytest.approx(
            {
                "own_hunter_at_1": 1,
                "own_hunter_at_2": 1,
                "own_no_escape": 2,  # the Hero's hunter covers its one step too
                "own_hunted_off_centre": 2,
                "own_hunted_beside_pit": 1,
                "own_unhunted": 1,
                "own_off_centre": 2.68,
                "own_twin_beside": 1,
                "own_twin_nearness_ahead": 1 + 1 / 4,
            }
        )
    )
    assert (values["ahead"], values["lead_share"], values["enemy_untouchable"]) == (1, 0.2, 0)


def test_the_docs_board_and_feature_work(cli):
    page = (ROOT / "docs/wumpus.md").read_text()
    board, code = re.findall(r"```(?:text|python)\n(.*?)\n```", page, re.DOTALL)
    position = load_game("wumpus").parse(board)
    assert str(position) == board
    Path("mine.py").write_text(code)
    weights = create_weights({"heroes_on_the_edge": 1.0}, "wumpus", "classic+mine.py")
    assert wyb.evaluate(position, weights) == 2
