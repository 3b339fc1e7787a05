"""Symmetries, shown by play.

Each sample game is played again by its *shadow*, whose board is always the image of the game's. At
every ply, the boards that one can reach by a move must be the images of the other's, with the same
results. That needs no knowledge of how moves are numbered or cells are stored.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from wyb._base.errors import UserCodeError
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import advance
from wyb._eval.auto.geometry import Permutation
from wyb._eval.auto.layout import MAX_STAGES, counterparts
from wyb._eval.auto.sample_games import (
    CHILDREN,
    CHOSEN,
    NOTES,
    TWINS,
    WINNERS,
    WINS,
    Expansion,
    Sample,
    expand,
    new_expansion,
    sides_in,
)
from wyb._eval.auto.slots import slots_of
from wyb._rules import calls as rules
from wyb._rules.calls import copy_state
from wyb.kernel import ONGOING

# How a ply went for the shadow.
_ALIKE, _ALIKE_AT_ANOTHER_TIME, _OTHER_MOVES, _OTHER_WINS = range(4)

_FEWEST_GAMES = 4  # that count as evidence
_FORGIVEN_PLIES = 4


class Symmetry(NamedTuple):
    """A symmetry, with the states in which it was seen to hold."""

    cells: Permutation
    swaps_sides: bool
    states: np.ndarray
    images: np.ndarray


class _Shadow(Struct):
    expansion: Expansion
    states: Words  # the game's
    notes: Words
    images: Words
    verdicts: Words

    # Where a clock favours one side, the shadow's must differ from the game's. Each try has a lead
    # for it, and a lag. With no tries, the clock is left alone.
    tries: int
    leads: Words
    lags: Words
    phase_count: int
    phases: Words  # words that the clock sets, which must not run ahead with it


def _follow(shadow: _Shadow, plies: int) -> int:
    """From the first image, as far as it has the game's moves. Returns how many plies it judged."""
    expansion, game = shadow.expansion, shadow.expansion.reader.game
    for ply in range(plies):
        image, notes = advance(shadow.images, ply * game.size), advance(shadow.notes, ply * NOTES)
        verdict, follows, clock = _OTHER_WINS, False, expansion.clock
        for at in range(shadow.phase_count):
            image[shadow.phases[at]] = shadow.states[ply * game.size + shadow.phases[at]]
        for attempt in range(max(shadow.tries, 1)):
            if shadow.tries > 0:
                image[clock] = shadow.states[ply * game.size + clock] + shadow.leads[attempt]
                expansion.lag = shadow.lags[attempt]
            if rules.outcome(game, image) != ONGOING:
                continue
            twins = notes[TWINS]
            for index in range(expand(expansion, image)):
                if expansion.signatures[index] == notes[CHOSEN] and twins >= 0:
                    child = advance(expansion.children, index * game.size)
                    copy_state(game, child, advance(image, game.size))
                    twins, follows = twins - 1, True
            if expansion.notes[CHILDREN] == notes[CHILDREN]:
                verdict = _ALIKE if attempt == 0 else _ALIKE_AT_ANOTHER_TIME
                break
            if expansion.notes[WINS] == notes[WINS]:
                verdict = _OTHER_MOVES
        shadow.verdicts[ply] = verdict
        if not follows:
            return ply + 1
    return plies


class _Handover(NamedTuple):
    """How a start becomes the shadow's: a change to one word, and how to set its clock."""

    word: int = 0
    change: int = 0
    clock: int = 0
    tries: tuple[tuple[int, int], ...] = ()


class Trial:
    def __init__(self, sample: Sample) -> None:
        self._sample, self._game, self._layout = sample, sample.game, sample.layout
        self._starts = sample.states[sample.plies == 0]
        self._slots = sample.slots[sample.plies == 0]
        self._longest = int(sample.plies.max()) + 1

    def shown(self, cells: Permutation, swaps_sides: bool) -> Symmetry | None:
        kinds = self._layout.contents
        contents = counterparts(kinds) if swaps_sides else list(range(len(kinds)))
        if contents is None or not self._shows_endings(np.s_[:], swaps_sides, False):
            return None
        wanted = self._slots ^ np.uint8(swaps_sides)
        wanted[:, list(cells)] = np.array(contents)[self._slots[:, :-1]]
        _, firsts, which = np.unique(self._starts, return_index=True, return_inverse=True, axis=0)
        showing = np.array([self._showing(at, wanted[at, :-1]) for at in firsts])[which.ravel()]
        moves_the_start = (self._slots == self._slots[0]).all() and (showing != self._starts).any()
        for handover in self._handovers() if swaps_sides else [_Handover()]:
            starts = showing.copy()
            starts[:, handover.word] += handover.change
            try:
                if (slots_of(self._game, self._layout, starts) != wanted).any():
                    continue
                shadow = self._shadow(cells, contents, swaps_sides, handover)
                if not (played := self._play(shadow, starts)):
                    continue
            except UserCodeError:  # a shadow's state may be one that the rules were not written for
                continue
            rows, images, verdicts = played
            plies = self._sample.plies[rows]
            unlike = np.unique(plies[verdicts >= _OTHER_MOVES]).tolist()
            forgives = partial(self._is_a_turns_lead, handover) if swaps_sides else self._is_a_sweep
            if all(forgives(ply, verdicts[plies == ply]) for ply in unlike) and (
                self._shows_endings(rows[~np.isin(plies, unlike)], swaps_sides, moves_the_start)
            ):
                states = self._sample.states[rows]
                if handover.tries:
                    images[:, handover.clock] = states[:, handover.clock]
                return Symmetry(cells, swaps_sides, states, images)
        return None

    def _play(self, shadow: Any, starts: np.ndarray) -> tuple[np.ndarray, ...] | None:
        """The sample's rows that the shadow reached, with its states and verdicts."""
        follow, first = self._game.compile(_follow, "symmetries"), 0
        played, unlike = [], set()
        for line, start in zip(self._sample.lines, starts, strict=True):
            shadow.states, shadow.notes, shadow.images[0] = line.states, line.notes, start
            plies = follow(shadow, len(line.states))
            images, verdicts = shadow.images[:plies].copy(), shadow.verdicts[:plies].copy()
            played.append((first + np.arange(plies), images, verdicts))
            first += len(line.states)
            unlike.update(np.flatnonzero(verdicts >= _OTHER_MOVES).tolist())
            if len(unlike) > _FORGIVEN_PLIES:
                return None
        return tuple(map(np.concatenate, zip(*played, strict=True)))

    def _is_a_turns_lead(self, handover: _Handover, ply: int, verdicts: np.ndarray) -> bool:
        """The sides may differ by a pie rule, or by which of them moves as the clock strikes."""
        by_the_clock = bool(handover.tries) or ply < _FORGIVEN_PLIES
        decides = verdicts.max() == _OTHER_WINS and ply + _FORGIVEN_PLIES >= self._longest
        return bool(by_the_clock and np.mean(verdicts != _ALIKE) >= 0.9 and not decides)

    def _is_a_sweep(self, ply: int, verdicts: np.ndarray) -> bool:
        """What the clock does to the board in every game, it may do from left to right."""
        lines = [each for each in self._sample.lines if len(each.states) > ply]
        steps = np.array([np.vstack([each.states, each.last])[ply : ply + 2] for each in lines])
        before, after = (slots_of(self._game, self._layout, steps[:, at]) for at in (0, 1))
        in_all = len(lines) >= _FEWEST_GAMES and (before != after)[:, :-1].all(axis=0).any()
        return bool(in_all and np.mean(verdicts != _ALIKE) < 0.25)

    def _shows_endings(
        self, rows: np.ndarray | slice, swaps_sides: bool, moves_the_start: bool
    ) -> bool:
        """Each side must have been seen to win, in the games or in their shadows.

        If all wins come at one ply, they may only break ties before a goal that nobody reached.
        That goal would lie across from the start, so the start must then stay where it is.
        """
        sample = self._sample
        winners = np.zeros(len(sample.plies), np.int64)
        winners[rows] = np.concatenate([line.notes[:, WINNERS] for line in sample.lines])[rows]
        games = np.split(winners, np.flatnonzero(sample.plies == 0)[1:])
        at_one_ply = len(np.unique(sample.plies[winners > 0])) == 1
        won = np.sum([sides_in(each) for each in games], axis=0)
        fewest = won.sum() if swaps_sides else won.min()
        return fewest >= _FEWEST_GAMES and not (at_one_ply and moves_the_start)

    def _showing(self, number: int, wanted: np.ndarray) -> np.ndarray:
        """A start, changed to show another board where it is clear how."""
        state, board = self._starts[number].copy(), self._game.spec.board()
        for word, content in self._pointers.items():
            state[word] = np.argmax(wanted == content)
        if board and board.content_at is None:
            state[: len(wanted)] = wanted
            return state
        for cell in np.flatnonzero(self._slots[number, :-1] != wanted):
            # Where the set-up is random, other starts show which bits hold this cell.
            held = self._slots[:, cell]
            now, then = self._starts[held == held[number]], self._starts[held == wanted[cell]]
            if len(then):
                always = np.bitwise_and.reduce
                state ^= always(now) & always(~then) | always(~now) & always(then)
        return state

    @cached_property
    def _pointers(self) -> dict[int, int]:
        """The words that say which cell holds a lone piece, each with that content."""
        states, cells, found = self._sample.states, self._sample.slots[:, :-1], dict[int, int]()
        for content in range(len(self._layout.contents)):
            if ((held := cells == content).sum(axis=1) == 1).all() and np.ptp(held.argmax(axis=1)):
                words = np.flatnonzero((states == held.argmax(axis=1)[:, None]).all(axis=0))
                found |= dict.fromkeys(words.tolist(), content)
        return found

    def _handovers(self) -> Iterator[_Handover]:
        """One word as it stands once the other side is to move."""
        sample = self._sample
        earlier, later = sample.pairs(1)
        steps, movers = sample.states[later] - sample.states[earlier], sample.slots[earlier, -1]
        if not 0 < movers.sum() < len(movers):
            return
        # A count of plies goes up alike after each side's move, and one of rounds after one side's.
        first, second = (steps[movers == side] for side in (0, 1))
        is_steady = (first == first[0]).all(axis=0) & (second == second[0]).all(axis=0)
        rounds = np.flatnonzero(is_steady & (abs(first[0]) + abs(second[0]) == 1)).tolist()
        line = max((each.states for each in sample.lines), key=len)
        sides = slots_of(self._game, self._layout, line)[:, -1]
        for state in line[sides != sides[0]][:2]:
            for word in np.flatnonzero(state != line[0]).tolist():
                change = int(state[word] - line[0, word])
                if is_steady[word] and first[0, word] == second[0, word]:
                    tries = (change, 0), (-change, 0), (-change, change)
                    yield _Handover(word, change, word, tries)
                elif len(rounds) == 1:
                    yield _Handover(word, change, rounds[0], ((0, 0), (-1, 0), (1, 0), (0, 1)))
                else:
                    yield _Handover(word, change)

    def _phases(self) -> np.ndarray:
        """The words that change at the same few plies in every game."""
        line = max((each.states for each in self._sample.lines), key=len)
        changes = (line[1:] != line[:-1]).sum(axis=0)
        is_timed = (self._sample.states == line[self._sample.plies]).all(axis=0)
        return np.flatnonzero(is_timed & (changes > 0) & (changes < MAX_STAGES))

    def _shadow(
        self, cells: Permutation, contents: list[int], swaps_sides: bool, handover: _Handover
    ) -> _Shadow:
        """Its signatures are those of the boards that its own are the images of."""
        expansion = new_expansion(self._game, self._layout)
        expansion.keys[np.ix_(cells, contents)] = expansion.keys.copy()
        if swaps_sides:
            expansion.endings = expansion.endings[[1, 0, 3, 2, 4]]
        expansion.clock = handover.clock
        leads, lags = np.array(handover.tries, np.int64).reshape(-1, 2).T.copy()
        phases = self._phases() if handover.tries else words(0)
        return _Shadow(
            phase_count=len(phases),
            phases=phases,
            expansion=expansion,
            images=words(self._longest + 1, self._game.state_size),
            verdicts=words(self._longest),
            tries=len(leads),
            leads=leads,
            lags=lags,
        )
