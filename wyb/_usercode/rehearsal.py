"""A short uncompiled game before a user's rules are first compiled.

It finds plain mistakes at once, and one that compiled code could not report: quiescence follows
noisy moves until none is left, and no limit interrupts its first pass.
"""

import random
import statistics

from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._usercode.breach import Fault
from wyb._usercode.inspector import Inspector
from wyb.kernel import ONGOING

_PLIES, _STRIDE = 60, 6
_HOPELESS = 1e12  # lines of noisy moves from a typical position, far beyond what pruning saves
_LONGEST_LINE = 100


def rehearse(game: Game) -> None:
    rng = random.Random(0)
    line = [game.start()]
    while len(line) < _PLIES and (moves := line[-1].moves()):
        line.append(line[-1].after(rng.choice(moves)))
    _ask_for_hints(line[0])
    sampled = line[::_STRIDE]
    estimates = [_noisy_lines(position, rng) for position in sampled]
    if statistics.median_high(estimates) >= _HOPELESS:
        fault = Fault(
            "lists so many moves, ply after ply, that a search would never finish",
            "list only rare moves that swing the score, or leave noisy_moves out",
        )
        state = sampled[estimates.index(max(estimates))].state
        raise Inspector(game.spec.format_board).breach(
            "noisy_moves", game.spec.noisy_moves, state, fault
        )


def _ask_for_hints(position: Position) -> None:
    game, move = position.game, position.game.listed("candidate_moves", position.state)[0]
    numbers = {"move_score": [move], "random_move": [0]}
    for name in ("side_to_move", "exact_result", "hash_key", "clock_share", *numbers):
        game.ask(name, position.state, *numbers.get(name, []))


def _noisy_lines(position: Position, rng: random.Random) -> float:
    """Knuth's estimate: the product of the choices along one random line."""
    lines = 1.0
    for _ in range(_LONGEST_LINE):
        if position.outcome != ONGOING or lines >= _HOPELESS:
            break
        if not (noisy := position.game.listed("noisy_moves", position.state)):
            break
        lines *= len(noisy)
        position = position.after(rng.choice(noisy))
    return lines
