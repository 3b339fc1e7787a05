"""Symmetries, found by play.

A game is played beside its *shadow*, whose board is always the image of the game's. At every ply,
the boards that one can reach by a move must be the images of the other's, with the same results.
That needs no knowledge of how moves are numbered or cells are stored.
"""

import random
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wyb._errors import UserCodeError
from wyb._eval.auto import geometry
from wyb._eval.auto.layout import Layout, counterparts
from wyb._eval.auto.slots import Reader, new_reader, read_slots, slots_of
from wyb._native.memory import Struct, Words, advance, words
from wyb._rules import calls as rules
from wyb._rules.game import Game
from wyb.kernel import DRAW, ONGOING, Board

_PLIES = 4000
_BOARDS = 300_000  # compared for one candidate, in a game with very many moves
_MOST_GAMES = 200
_FORGIVEN_PLIES = 4
_DOUBT = 3


class _Expansion(Struct):
    reader: Reader
    kinds: int
    keys: Words  # a random number for each cell and content
    endings: Words  # and for each side to move, and then each outcome
    state: Words
    moves: Words
    children: Words
    outcomes: Words
    signatures: Words


def _expand(expansion: _Expansion) -> int:
    reader, game = expansion.reader, expansion.reader.game
    count = rules.generate_moves(game, expansion.state, expansion.moves)
    for index in range(count):
        child = advance(expansion.children, index * game.size)
        rules.make_move(game, expansion.state, expansion.moves[index], child)
        mover, outcome = read_slots(reader, child), rules.outcome(game, child)
        signature = expansion.endings[mover if outcome == ONGOING else 2 + outcome]
        for cell in range(reader.cells):
            signature += expansion.keys[cell * expansion.kinds + reader.values[cell]]
        expansion.signatures[index], expansion.outcomes[index] = signature, outcome
    return count


class Symmetry(NamedTuple):
    """A symmetry, with the states in which it was seen to hold."""

    cells: geometry.Permutation
    states: np.ndarray
    images: np.ndarray


@dataclass(frozen=True)
class _Candidate:
    cells: geometry.Permutation
    contents: list[int]
    swaps_sides: bool


def _by_signature(expansion: Any, count: int) -> dict[int, int]:
    return dict(zip(expansion.signatures[:count].tolist(), range(count), strict=True))


class _Evidence:
    """Two kinds of disagreement are forgiven, since they hardly change what a position is worth.

    A shadow that swaps sides may be a ply ahead by its own count, so nearly every game disagrees at
    the few plies where the rules change by the clock. Any other may disagree now and then at one
    ply in mid-game, as when the clock sets off captures that are taken from left to right.
    """

    def __init__(self, swaps_sides: bool) -> None:
        self._swaps_sides = swaps_sides
        self._reached, self._disagreed, self._boards = Counter[int](), Counter[int](), 0

    def note(self, ply: int, mine: Set[int], its: Set[int]) -> None:
        self._reached[ply] += 1
        self._boards += len(mine)
        if mine != its:
            self._disagreed[ply] += 1

    @property
    def is_damning(self) -> bool:
        return len(self._disagreed) > (_FORGIVEN_PLIES if self._swaps_sides else 1)

    @property
    def is_enough(self) -> bool:
        """After one disagreement, a rare rule is given time to show itself at another ply."""
        doubt = _DOUBT if self._disagreed and not self._swaps_sides else 1
        return self._reached.total() > doubt * _PLIES or self._boards > doubt * _BOARDS

    @property
    def holds(self) -> bool:
        disagreed, reached = self._disagreed, self._reached
        if not self._swaps_sides:
            return all(
                2 * count < reached[ply] and reached[ply + _FORGIVEN_PLIES]
                for ply, count in disagreed.items()
            )
        by_the_clock = all(count >= 0.9 * reached[ply] for ply, count in disagreed.items())
        return by_the_clock and 8 * disagreed.total() <= reached.total()


class Trial:
    def __init__(self, game: Game, board: Board, games: list[np.ndarray]) -> None:
        self._game, self._board, self._games = game, board, games
        self._layout = Layout(board, (), None, (), ())
        self._starts = np.array([each[0] for each in games])
        self._boards = self._cells(self._starts)
        chance = np.random.default_rng(0)
        self._keys = chance.integers(2**63, size=(self._layout.cells, len(board.contents)))
        self._endings = chance.integers(2**63, size=3 + DRAW)

    def symmetries(self) -> list[Symmetry]:
        """Enough of them to generate the rest."""
        found: list[Symmetry] = []
        same = list(range(len(self._board.contents)))
        for cells in geometry.isometries(self._board):
            known = geometry.closure([each.cells for each in found], len(cells))
            if not (known == cells).all(axis=1).any():
                found += filter(None, [self._try(_Candidate(cells, same, False))])
        return found

    def flip(self) -> Symmetry | None:
        """How the board looks from the other side."""
        if (contents := counterparts(self._layout.contents)) is None:
            return None
        candidates = (_Candidate(each, contents, True) for each in geometry.isometries(self._board))
        return next(filter(None, map(self._try, candidates)), None)

    def _try(self, candidate: _Candidate) -> Symmetry | None:
        try:
            return self._play(candidate)
        except UserCodeError:  # a shadow's state may be one that the rules were not written for
            return None

    def _play(self, candidate: _Candidate) -> Symmetry | None:
        own, other = self._expansion(None), self._expansion(candidate)
        expand, chance = self._game.compile(_expand, "symmetries"), random.Random(0)
        evidence, seen = _Evidence(candidate.swaps_sides), []
        for number in range(_MOST_GAMES):
            own.state[:] = self._starts[number % len(self._starts)]
            if (shadow := self._shadow_of(number % len(self._starts), candidate)) is None:
                return None
            other.state[:] = shadow
            for ply in range(self._game.spec.max_plies):
                seen.append((own.state.copy(), other.state.copy()))
                mine, its = (_by_signature(each, expand(each)) for each in (own, other))
                evidence.note(ply, mine.keys(), its.keys())
                if evidence.is_damning:
                    return None
                common = [each for each in mine if each in its]
                if not common or own.outcomes[mine[pick := chance.choice(common)]] != ONGOING:
                    break
                own.state[:], other.state[:] = own.children[mine[pick]], other.children[its[pick]]
            if number >= 3 and evidence.is_enough:
                break
        return Symmetry(candidate.cells, *np.array(seen).swapaxes(0, 1)) if evidence.holds else None

    def _shadow_of(self, number: int, candidate: _Candidate) -> np.ndarray | None:
        wanted = np.empty_like(self._boards[number])
        wanted[list(candidate.cells)] = np.array(candidate.contents)[self._boards[number]]
        shadow = self._showing(number, wanted)
        mover = self._movers(self._starts[number])[0] ^ candidate.swaps_sides
        for each in self._handed_over(shadow) if candidate.swaps_sides else [shadow]:
            if self._movers(each)[0] == mover and (self._cells(each) == wanted).all():
                return each
        return None

    def _showing(self, number: int, wanted: np.ndarray) -> np.ndarray:
        """A start, changed to show another board where it is clear how."""
        state = self._starts[number].copy()
        for cell in np.flatnonzero(self._boards[number] != wanted):
            if self._board.content_at is None:
                state[cell] = wanted[cell]
                continue
            # Where the set-up is random, other starts show which bits hold this cell.
            held = self._boards[:, cell]
            now, then = self._starts[held == held[number]], self._starts[held == wanted[cell]]
            if len(then):
                always = np.bitwise_and.reduce
                state ^= always(now) & always(~then) | always(~now) & always(then)
        return state

    def _handed_over(self, start: np.ndarray) -> Iterator[np.ndarray]:
        """The start with one word as it stands once the other side is to move."""
        line = max(self._games, key=len)
        movers = self._movers(line)
        for later in line[movers != movers[0]][:1]:
            changed = np.flatnonzero(later != line[0])
            for word in sorted(changed, key=lambda word: len(np.unique(line[:, word]))):
                handed = start.copy()
                handed[word] = later[word]
                yield handed

    def _expansion(self, candidate: _Candidate | None) -> Any:
        game, keys, endings = self._game, self._keys, self._endings
        if candidate:
            keys = np.empty_like(keys)
            keys[np.ix_(candidate.cells, candidate.contents)] = self._keys
            endings = endings[[1, 0, 3, 2, 4]] if candidate.swaps_sides else endings
        rows = {name: words(game.spec.max_moves) for name in ("moves", "outcomes", "signatures")}
        return _Expansion(
            reader=new_reader(game, self._layout),
            kinds=keys.shape[1],
            keys=keys,
            endings=endings,
            state=words(game.state_size),
            children=words(game.spec.max_moves, game.state_size),
            **rows,
        )

    def _cells(self, states: np.ndarray) -> np.ndarray:
        return slots_of(self._game, self._layout, states)[:, :-1]

    def _movers(self, states: np.ndarray) -> np.ndarray:
        return slots_of(self._game, self._layout, states)[:, -1]
