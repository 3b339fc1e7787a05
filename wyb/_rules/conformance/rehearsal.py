"""A short form of the uncompiled checks, before a user's rules are first compiled.

It finds plain mistakes at once, and one that compiled code could not report: quiescence follows
noisy moves until none is left, and no limit interrupts its first pass.
"""

import logging
import math
import random
import statistics

from wyb._rules.conformance.examiner import Examiner
from wyb._rules.conformance.uncompiled import UncompiledChecks
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.random_play import random_line
from wyb._rules.samples import random_game
from wyb._rules.usercode.breach import BreachError, Fault
from wyb.kernel import ONGOING

_MOST_GAMES, _FEWEST_PLIES, _SPREAD = 8, 60, 40
_WORK = 25_000  # words and moves, summed over the plies: uncompiled play is slow
_STRIDE = 4  # the checks take many calls for each position
_HOPELESS = 1e12  # lines of noisy moves from a typical position, far beyond what pruning saves
_LONGEST_LINE = 100
_log = logging.getLogger("wyb")


def rehearse(game: Game) -> None:
    """An index that wraps round may be meant, and so may long play, so those are only warned of."""
    examiner, positions = Examiner(game), _sampled_positions(game)
    try:
        _check_rules(examiner, positions[::_STRIDE])
        _check_ending(examiner, positions)
    except BreachError as found:
        try:
            _check_rules(Examiner(game, watching=False), positions[::_STRIDE])
        except BreachError:
            raise found from None
        _log.warning("wyb check-game would not pass this: %s", found)
    _check_noisy_lines(examiner, positions[::_STRIDE])


def _sampled_positions(game: Game) -> list[Position]:
    """The start, the end of each game, and others from all through them."""
    rng, work = random.Random(0), 0
    passed: list[Position] = []
    ends: list[Position] = []
    while len(ends) < _MOST_GAMES and work < _WORK:
        for position, _, choices in random_game(game.start(len(ends)), rng):
            passed.append(position)
            work += choices and game.state_size + choices
            if work >= _WORK and len(passed) > _FEWEST_PLIES:
                break
        ends.append(passed.pop())
    return [game.start(), *rng.sample(passed, min(_SPREAD, len(passed))), *ends]


def _check_ending(examiner: Examiner, positions: list[Position]) -> None:
    if examiner.game.spec.limits_plies or any(each.outcome != ONGOING for each in positions):
        return
    *_, last = random_game(positions[0], random.Random(0))
    if last.position.outcome == ONGOING:
        raise examiner.endless("a random game", last.position.state)


def _check_rules(examiner: Examiner, positions: list[Position]) -> None:
    checks = UncompiledChecks(examiner).of_the_rules
    for position in positions:
        facts = examiner.facts(position.state)
        for check in checks:
            check(facts)


def _check_noisy_lines(examiner: Examiner, positions: list[Position]) -> None:
    rng = random.Random(0)
    estimates = [_noisy_lines(position, rng) for position in positions]
    if statistics.median_high(estimates) >= _HOPELESS:
        fault = Fault(
            "lists so many moves, ply after ply, that a search would never finish",
            "list only rare moves that swing the score, or leave noisy_moves out",
        )
        worst = positions[estimates.index(max(estimates))]
        raise examiner.breach("noisy_moves", worst.state, fault)


def _noisy_lines(position: Position, rng: random.Random) -> int:
    """Knuth's estimate: the product of the choices along one random line."""

    def noisy(position: Position) -> list[int]:
        is_live = position.outcome == ONGOING
        return position.game.rules.listed("noisy_moves", position.state) if is_live else []

    _, *steps = random_line(position, rng, _LONGEST_LINE, noisy, Position.after)
    return math.prod(step.choices for step in steps)
