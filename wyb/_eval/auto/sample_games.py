"""Sample games, with a fingerprint of all the moves that each position offered.

Random play never reaches a far goal, and so never shows how such a game ends. In most of these
games each side therefore has a *taste*: it draws its pieces towards some place.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wyb._compiler.memory import Bytes, Struct, Words, aligned, words
from wyb._compiler.primitives import advance, differing_bytes
from wyb._eval.auto import geometry
from wyb._eval.auto.layout import Layout
from wyb._eval.auto.slots import Reader, new_reader, read_slots, slots_of
from wyb._rules import calls as rules
from wyb._rules.calls import copy_state
from wyb._rules.game import Game
from wyb._rules.mixing import random_below, scramble
from wyb._rules.samples import playable_set_up
from wyb.kernel import DRAW, ONGOING, State, lowest_bit

# A ply's notes: fingerprints of all its children and of the won ones, a bit for each side that has
# won in one, the signature of the child that was chosen, and how many before it had the same.
CHILDREN, WINS, WINNERS, CHOSEN, TWINS, NOTES = range(6)

_MOST_GAMES = 600
_MOST_WORDS = 4_000_000
_USUAL_WORK, _MOST_WORK = 60_000_000, 2_000_000_000  # children, times what each costs
_COST_OF_A_MOVE = 100  # against 1 for each word of a state
_WANTED_WINS = 6  # games in which each side could win
_WHIM = 8  # one move in so many ignores the taste
_AIMLESS_PLIES = 2  # or a pie rule's swap would end most shadows' games
_PRINT = 2**48 - 1


class Expansion(Struct):
    """A position's children. A signature stands for a move's changes, and its mover or result."""

    reader: Reader
    kinds: int
    keys: Words  # a random number for each cell and content
    endings: Words  # and for each side to move, and then each outcome
    taste: Words  # what each content is worth in each cell
    board: Bytes  # the position's own
    moves: Words
    children: Words
    signatures: Words
    merits: Words
    notes: Words
    clock: int  # a word, which is `lag` higher while a child's outcome is judged
    lag: int


def expand(expansion: Expansion, state: State) -> int:
    """Returns how many there are."""
    reader, game, notes = expansion.reader, expansion.reader.game, expansion.notes
    notes[CHILDREN], notes[WINS], notes[WINNERS] = 0, 0, 0
    read_slots(reader.game, reader, state)
    for cell in range(reader.cells):
        expansion.board[cell] = reader.values[cell]
    count = rules.generate_moves(game, state, expansion.moves)
    for index in range(count):
        child = advance(expansion.children, index * game.size)
        rules.make_move(game, state, expansion.moves[index], child)
        mover = expansion.board[reader.cells] = read_slots(reader.game, reader, child)
        child[expansion.clock] += expansion.lag
        outcome = rules.outcome(game, child)
        ending = expansion.endings[mover if outcome == ONGOING else 2 + outcome]
        signature = scramble(ending + _weigh_changes(expansion, index)) & _PRINT
        expansion.signatures[index] = signature
        notes[CHILDREN] += signature
        if 0 <= outcome < DRAW:
            notes[WINS] += signature
            notes[WINNERS] |= 1 << outcome
    return count


def _weigh_changes(expansion: Expansion, index: int) -> int:
    """Notes the merit of the child that was last read, and returns the sum of its changes' keys."""
    now, before, key, merit = expansion.reader.values, expansion.board, 0, 0
    for first in range(0, expansion.reader.cells, 64):
        changed = differing_bytes(advance(now, first), advance(before, first))
        while changed:
            cell = first + lowest_bit(changed)
            changed &= changed - 1
            old, new = cell * expansion.kinds + before[cell], cell * expansion.kinds + now[cell]
            key += expansion.keys[new] - expansion.keys[old]
            merit += expansion.taste[new] - expansion.taste[old]
    expansion.merits[index] = merit
    return key


class _Walk(Struct):
    expansion: Expansion
    tastes: Words  # of one side, and then the other
    states: Words
    notes: Words
    generator: Words
    moves_left: int  # that it may still look at


def _choose(walk: _Walk, ply: int, count: int) -> int:
    if ply < _AIMLESS_PLIES or random_below(walk.generator, _WHIM) == 0:
        return random_below(walk.generator, count)
    chosen, best, ties = 0, 0, 0
    for index in range(count):
        merit = walk.expansion.merits[index]
        if index == 0 or merit > best:
            best, ties = merit, 0
        if merit == best:
            ties += 1
            if random_below(walk.generator, ties) == 0:
                chosen = index
    return chosen


def _walk(walk: _Walk, max_plies: int) -> int:
    """Plays on from the first state, and returns the plies. With no board, nothing is noted."""
    expansion, game = walk.expansion, walk.expansion.reader.game
    for ply in range(max_plies):
        state = advance(walk.states, ply * game.size)
        if rules.outcome(game, state) != ONGOING or walk.moves_left <= 0:
            return ply
        after = advance(state, game.size)
        if expansion.reader.cells == 0:
            count = rules.generate_moves(game, state, expansion.moves)
            move = expansion.moves[random_below(walk.generator, count)]
            rules.make_move(game, state, move, after)
            walk.moves_left -= 1
            continue
        notes = expansion.notes = advance(walk.notes, ply * NOTES)
        inputs = expansion.reader.cells * expansion.kinds
        expansion.taste = advance(walk.tastes, rules.side_to_move(game, state) * inputs)
        count = expand(expansion, state)
        chosen = _choose(walk, ply, count)
        copy_state(game, advance(expansion.children, chosen * game.size), after)
        notes[CHOSEN], notes[TWINS] = expansion.signatures[chosen], 0
        for index in range(chosen):
            notes[TWINS] += expansion.signatures[index] == notes[CHOSEN]
        walk.moves_left -= count
    return max_plies


def new_expansion(game: Game, layout: Layout) -> Any:
    rng, reader = np.random.default_rng(0), new_reader(game, layout)
    return Expansion(
        reader=reader,
        kinds=len(layout.contents),
        keys=rng.integers(_PRINT, size=(layout.cells, len(layout.contents))),
        endings=rng.integers(_PRINT, size=3 + DRAW),
        taste=words(layout.cells, len(layout.contents)),
        board=aligned(reader.values),
        moves=words(game.spec.max_moves),
        children=words(game.spec.max_moves, game.state_size),
        signatures=words(game.spec.max_moves),
        merits=words(game.spec.max_moves),
        notes=words(NOTES),
    )


class Line(NamedTuple):
    """A game: the states that were played from, with their notes, and the one that it ended in."""

    states: np.ndarray
    notes: np.ndarray
    last: np.ndarray


@dataclass(frozen=True)
class Sample:
    game: Game
    layout: Layout  # of the board alone
    lines: list[Line]

    @cached_property
    def states(self) -> np.ndarray:
        return np.concatenate([line.states for line in self.lines])

    @cached_property
    def plies(self) -> np.ndarray:
        return np.concatenate([np.arange(len(line.states)) for line in self.lines])

    @cached_property
    def slots(self) -> np.ndarray:
        """The cells of each state, and then its mover."""
        return slots_of(self.game, self.layout, self.states)

    def pairs(self, plies: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that lie so far apart in one game."""
        later = np.flatnonzero(self.plies >= plies)
        return later - plies, later


def sample_games(game: Game, layout: Layout) -> Sample:
    """They depend on the rules alone. There are more of them while a side has seldom won."""
    most_plies, cost = game.spec.max_plies, _COST_OF_A_MOVE + game.state_size
    states, notes = words(most_plies + 1, game.state_size), words(most_plies, NOTES)
    walk: Any = _Walk(
        expansion=new_expansion(game, layout), states=states, notes=notes, generator=words(1)
    )
    rng = np.random.default_rng(0)
    places = geometry.places(layout.board) if layout.board else None
    lines: list[Line] = []
    work, size, wins = 0, 0, np.zeros(2)
    while len(lines) < _MOST_GAMES and size < _MOST_WORDS and work < _MOST_WORK:
        if work > _USUAL_WORK and (places is None or wins.min() >= _WANTED_WINS):
            break
        states[0] = playable_set_up(game, len(lines))[1].words()
        if places is not None:
            is_aimless = len(lines) % 3 == 2 and work < _USUAL_WORK
            walk.tastes = _tastes(layout, places, rng) * (not is_aimless)
        walk.moves_left = allowed = _MOST_WORK // (_WANTED_WINS * cost)
        plies = game.compile(_walk, "sample games")(walk, most_plies)
        lines.append(Line(states[:plies].copy(), notes[:plies].copy(), states[plies].copy()))
        work, size = work + (allowed - walk.moves_left) * cost, size + lines[-1].states.size
        wins += sides_in(notes[:plies, WINNERS])
    return Sample(game, layout, lines)


def sides_in(winners: np.ndarray) -> np.ndarray:
    """For each side, 1 if it is among them."""
    return np.bitwise_or.reduce(winners) >> np.arange(2) & 1


def _tastes(layout: Layout, places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Towards a corner, an edge or any cell. A side may also hunt pieces, or give its own away."""
    assert layout.board is not None
    low, high = places.min(axis=0), places.max(axis=0)
    tastes = words(2, layout.cells, len(layout.contents))
    for side, taste in enumerate(tastes):
        target = np.choose(rng.integers(3, size=2), [low, high, rng.choice(places)])
        target += rng.integers(2) * (2 * target - low - high)  # from afar, it pulls one way
        down, right = (places - target).T
        distances = down**2 + right**2 + (layout.board.tiling == "hexagons") * down * right
        own, other = [(1, 0), (1, -1), (1, -1), (-1, 0)][rng.integers(4)]
        signs = {side: own, 1 - side: other, None: 0}
        worth = 2 * distances.max() - distances
        taste[:] = np.outer(worth, [signs[each.side] for each in layout.contents])
    return tastes
