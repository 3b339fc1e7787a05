"""Quiescence follows noisy moves until none is left, and no limit interrupts its first pass."""

import random
import statistics
from typing import TYPE_CHECKING

from wyb.games._breach import Fault
from wyb.games._position import Position
from wyb.kernel import ONGOING

if TYPE_CHECKING:
    from wyb.games._game import Game

_HOPELESS = 1e12  # lines of noisy moves from a typical position, far beyond what pruning saves
_PLIES_SAMPLED, _STRIDE = 60, 6
_LONGEST_LINE = 100


def check_noise_dies_down(game: "Game") -> None:
    rng = random.Random(0)
    sampled = [game.start()]
    while len(sampled) < _PLIES_SAMPLED and (moves := sampled[-1]._moves()):
        sampled.append(sampled[-1]._after(rng.choice(moves)))
    estimates = [_noisy_lines(position, rng) for position in sampled[::_STRIDE]]
    if statistics.median_high(estimates) >= _HOPELESS:
        fault = Fault(
            "lists so many moves, ply after ply, that a search would never finish",
            "list only rare moves that swing the score, or leave noisy_moves out",
        )
        state = sampled[_STRIDE * estimates.index(max(estimates))]._state
        raise game._inspector.breach("noisy_moves", game._rules.noisy_moves, state, fault)


def _noisy_lines(position: Position, rng: random.Random) -> float:
    """Knuth's estimate: the product of the choices along one random line."""
    game, lines = position.game, 1.0
    for _ in range(_LONGEST_LINE):
        if position._outcome != ONGOING or lines >= _HOPELESS:
            break
        noisy = game._inspector.moves(
            "noisy_moves", game._rules.noisy_moves, position._state, game._max_moves
        )
        if not noisy:
            break
        lines *= len(noisy)
        position = position._after(rng.choice(noisy))
    return lines
