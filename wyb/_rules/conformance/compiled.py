"""Checks that machine code gives the answers that Python gave, and survives far more play."""

import random
import time
from functools import partial
from typing import Any

from wyb._base.seeds import derive_seed
from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._compiler.traps import Cause, Site
from wyb._rules import caller
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.conformance.examiner import ROUNDING, Examiner, Facts
from wyb._rules.differential import answers, difference
from wyb._rules.game import Game
from wyb._rules.mixing import random_below, random_bits
from wyb._rules.pairs import Pairs, lister, new_pairs, summed
from wyb._rules.spec import KERNELS, most_pairs, write_nothing
from wyb._rules.usercode.breach import Fault
from wyb.kernel import ONGOING, FeatureSet

_NO_SET = FeatureSet("none", write_nothing, ())
_AT_THE_END = ("side_to_move", "outcome")
_IN_PLAY = [name for name in KERNELS if name != "stuck"]  # which is part of the outcome


def _play(game: NativeGame, line: Words, moves: Words, generator: Words, plies: int) -> int:
    """Ask everything at each ply of a random game. It fills the line, and returns its length."""
    for ply in range(plies):
        state = advance(line, ply * game.size)
        rules.side_to_move(game, state)
        if rules.outcome(game, state) != ONGOING:
            return ply
        rules.exact_result(game, state)
        rules.hash_key(game, state)
        rules.random_move(game, state, random_bits(generator))
        rules.clock_share(game, state)
        rules.candidate_moves(game, state, moves)
        rules.noisy_moves(game, state, moves)
        move = moves[random_below(generator, rules.generate_moves(game, state, moves))]
        rules.move_score(game, state, move)
        rules.make_move(game, state, move, advance(state, game.size))
    return plies


def _list_along(
    game: NativeGame, address: int, line: Words, count: int, side: int, out: Pairs
) -> None:
    """Features, at each of the line's first states. The last one's pairs remain."""
    for ply in range(count):
        call_for_int(address, game, advance(line, ply * game.size), side, out)


class _CompiledRules(caller.Caller):
    def __init__(self, game: Game) -> None:
        super().__init__(game.spec)
        self._game = game

    def ask(self, name: str, state: caller.Words, *numbers: int) -> Any:
        kernel = self._game.linked().kernels[name]
        return kernel(self._game.native, self._game.words(state), *numbers)

    def listed(self, name: str, state: caller.Words) -> list[int]:
        moves = words(self.spec.max_moves)
        return moves[: self.ask(name, state, moves)].tolist()

    def played(self, state: caller.Words, move: int) -> caller.Words:
        self.ask("make_move", state, move, child := words(len(state)))
        return self._game.state_of(child)


class CompiledChecks:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._game = examiner, examiner.game
        sets, singles = self._game.spec.feature_sets().values(), dict(examiner.singles)
        self._groups = [*((each, {}) for each in sets), (_NO_SET, singles)]

    def compare(self, samples: list[Facts]) -> None:
        rng = random.Random(0)
        for facts in samples:
            self._compare_rules(facts, rng.choice(facts.moves or [0]))
        for facts in samples:
            self._compare_features(facts.state, rng.getrandbits(1))

    def play(self, games: int, seconds: float, seed: int) -> int:
        """A user's functions are guarded, so any failure here raises its own explanation.

        Returns the games played, which are fewer if the rules are so slow that the time runs out.
        """
        game, spec, rng = self._game, self._game.spec, random.Random(derive_seed(seed, "compiled"))
        line, moves = words(spec.max_plies + 1, game.state_size), words(spec.max_moves)
        generator = words(1) + rng.getrandbits(62)
        kernel, end = game.compile(_play, "the checks"), time.thread_time() + seconds
        for played in range(games):
            if time.thread_time() > end:
                return played
            line[0] = game.start(rng.getrandbits(62)).words()
            plies = kernel(game.native, line, moves, generator, spec.max_plies)
            self._describe(line, plies, rng.getrandbits(1))
        return games

    def left_to_python(self) -> list[Site]:
        game = self._game
        libraries = [game.linked(), *(lister(game.build, *group) for group in self._groups)]
        kernels = [kernel for each in libraries for kernel in each.kernels.values()]
        return sorted({x for each in kernels for x in each.sites if x.cause is Cause.UNSUPPORTED})

    def _compare_rules(self, facts: Facts, move: int) -> None:
        examiner, state = self._examiner, facts.state
        ask = partial(answers, _IN_PLAY if facts.moves else _AT_THE_END, state, move)
        if differs := difference(ask(examiner), ask(_CompiledRules(self._game))):
            name, expected, found = differs
            if name != "play":
                raise examiner.breach(name, state, _disagreement(expected, found))
            at = next(at for at, word in enumerate(expected) if word != found[at])
            word = f"{self._game.spec.storage.name_of(at)} = {expected[at]}"
            raise examiner.breach(name, state, _disagreement(word, found[at]), move)

    def _compare_features(self, state: caller.Words, side: int) -> None:
        *sets, singles = self._describe(self._game.words(state), 1, side)
        examiner = self._examiner
        compiled = examiner.vector_of(sets, singles.values())
        if differs := difference(examiner.vector(state, side), compiled, **ROUNDING):
            (name, function), expected, found = differs
            raise examiner.breach(name, state, _disagreement(expected, found), function=function)

    def _describe(self, line: Any, count: int, side: int) -> list[dict[int, float]]:
        """Run every feature along the line. Returns each group's last pairs."""
        found, along = [], plain_kernel(_list_along, "the checks")
        for features, singles in self._groups:
            library = lister(self._game.build, features, singles)
            out = new_pairs(most_pairs(features) + len(singles))
            address = library.kernels["pairs"].address
            along(library.native, address, line, count, side, out)
            found.append(summed(out))
        return found


def _disagreement(uncompiled: object, compiled: object) -> Fault:
    return Fault(
        f"gave {uncompiled!s:.100} uncompiled, but {compiled!s:.80} compiled",
        "use no global that changes",
    )
