"""Checks that machine code gives the answers that Python gave, and survives far more play."""

import random
import time
from typing import Any

from wyb._base.seeds import derive_seed
from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._compiler.shapes import signed
from wyb._compiler.traps import Cause, Site
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.conformance.examiner import Examiner, Facts, differing_feature
from wyb._rules.mixing import random_below
from wyb._rules.pairs import Pairs, lister, new_pairs, summed
from wyb._rules.spec import most_pairs, write_nothing
from wyb._rules.usercode.breach import Fault
from wyb.kernel import ONGOING, FeatureSet

_RANDOM_BITS = 0x2545F491
_NO_SET = FeatureSet("none", write_nothing, ())


class _Answers(Struct):
    """What each function of the contract, under its own name, says of a state."""

    game: NativeGame
    generator: Words
    line: Words  # the states of a game; the first is given
    plies: int

    side_to_move: int
    outcome: int
    exact_result: int
    hash_key: int
    random_move: int
    clock_share: float
    # Each list starts with its length.
    generate_moves: Words
    candidate_moves: Words
    noisy_moves: Words
    # For one legal move, chosen at random.
    move: int
    move_score: int


def _answer(job: _Answers, most_plies: int) -> None:
    """Ask everything at each ply of a random game. The last position's answers remain."""
    game, job.plies = job.game, 0
    while job.plies < most_plies:
        state = advance(job.line, job.plies * game.size)
        job.side_to_move, job.outcome = rules.side_to_move(game, state), rules.outcome(game, state)
        if job.outcome != ONGOING:
            return
        job.exact_result = rules.exact_result(game, state)
        job.hash_key = rules.hash_key(game, state)
        job.random_move = rules.random_move(game, state, _RANDOM_BITS)
        job.clock_share = rules.clock_share(game, state)
        job.generate_moves[0] = rules.generate_moves(game, state, advance(job.generate_moves, 1))
        job.candidate_moves[0] = rules.candidate_moves(game, state, advance(job.candidate_moves, 1))
        job.noisy_moves[0] = rules.noisy_moves(game, state, advance(job.noisy_moves, 1))
        job.move = job.generate_moves[1 + random_below(job.generator, job.generate_moves[0])]
        job.move_score = rules.move_score(game, state, job.move)
        rules.make_move(game, state, job.move, advance(state, game.size))
        job.plies += 1


def _list_along(
    job: _Answers, own: NativeGame, address: int, count: int, side: int, out: Pairs
) -> None:
    """Features, at each of the line's first states. The last one's pairs remain."""
    for ply in range(count):
        call_for_int(address, own, advance(job.line, ply * own.size), side, out)


class CompiledChecks:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, game = examiner, examiner.game
        self._kernel = game.compile(_answer, "the checks")
        self._line = words(game.spec.max_plies + 1, game.state_size)
        singles = {
            f"{kind} {name}" if kind != "feature" else name: each
            for kind, name, each in examiner.singles
        }
        self._groups = [*((each, {}) for each in examiner.sets), (_NO_SET, singles)]
        lists = ("generate_moves", "candidate_moves", "noisy_moves")
        self._job = _Answers(
            game=game.native,
            generator=words(1),
            line=self._line,
            **{name: words(1 + game.spec.max_moves) for name in lists},
        )

    def compare(self, samples: list[Facts]) -> None:
        for facts in samples:
            self._compare_rules(facts)
        for facts in samples:
            self._compare_features(facts)

    def play(self, games: int, seconds: float, seed: int) -> int:
        """A user's functions are guarded, so any failure here raises its own explanation.

        Returns the games played, which are fewer if the rules are so slow that the time runs out.
        """
        game, end = self._examiner.game, time.thread_time() + seconds
        rng = random.Random(derive_seed(seed, "compiled"))
        for played in range(games):
            if time.thread_time() > end:
                return played
            self._line[0] = game.start(rng.getrandbits(62)).words()
            self._kernel(self._job, game.spec.max_plies)
            self._describe(self._job.plies, rng.getrandbits(1))
        return games

    def left_to_python(self) -> list[Site]:
        game = self._examiner.game
        libraries = [game.linked(), *(lister(game.build, *group) for group in self._groups)]
        kernels = [kernel for each in libraries for kernel in each.kernels.values()]
        return sorted({x for each in kernels for x in each.sites if x.cause is Cause.UNSUPPORTED})

    def _compare_rules(self, facts: Facts) -> None:
        examiner, job, state = self._examiner, self._job, facts.state
        self._line[0] = examiner.game.words(state)
        self._kernel(job, 1)
        self._expect("side_to_move", state, facts.side, job.side_to_move)
        self._expect("outcome", state, facts.outcome, job.outcome)
        if facts.outcome != ONGOING:
            return
        for name in ("generate_moves", "candidate_moves", "noisy_moves"):
            count, *moves = getattr(job, name).tolist()
            self._expect(name, state, examiner.moves(name, state), moves[:count])
        questions = {"move_score": (job.move,), "random_move": (_RANDOM_BITS,)}
        for name in ("exact_result", "hash_key", "clock_share", *questions):
            expected = examiner.ask(name, state, *questions.get(name, ()))
            self._expect(
                name,
                state,
                signed(expected) if name == "hash_key" else expected,
                getattr(job, name),
            )
        children = examiner.after(state, job.move), examiner.game.state_of(self._line[1])
        for at, (expected, found) in enumerate(zip(*children, strict=True)):
            if expected != found:
                self._expect(
                    "play",
                    state,
                    f"{examiner.game.spec.storage.name_of(at)} = {expected}",
                    found,
                    job.move,
                )

    def _expect(
        self, name: str, state: tuple[int, ...], expected: Any, found: Any, *move: int
    ) -> None:
        if expected != found:
            raise self._examiner.breach(name, state, _disagreement(expected, found), *move)

    def _describe(self, count: int, side: int) -> list[dict[int, float]]:
        """Run every feature along the line. Returns each group's last pairs."""
        found = []
        for features, singles in self._groups:
            library = lister(self._examiner.game.build, features, singles)
            out, address = (
                new_pairs(most_pairs(features) + len(singles)),
                library.kernels["pairs"].address,
            )
            plain_kernel(_list_along, "the checks")(
                self._job, library.native, address, count, side, out
            )
            found.append(summed(out))
        return found

    def _compare_features(self, facts: Facts) -> None:
        examiner = self._examiner
        self._line[0] = examiner.game.words(facts.state)
        side = facts.side ^ (sum(facts.state) & 1)  # either view, by a fixed choice
        *sets, singles = self._describe(1, side)
        found = examiner.vector_of(sets, list(singles.values()))
        expected = examiner.vector(facts.state, side)
        if feature := differing_feature(expected, found):
            fault = _disagreement(expected.get(feature, 0.0), found.get(feature, 0.0))
            raise examiner.inspector.breach(*feature, facts.state, fault)


def _disagreement(uncompiled: object, compiled: object) -> Fault:
    return Fault(
        f"gave {uncompiled!s:.100} uncompiled, but {compiled!s:.80} compiled",
        "use no global that changes",
    )
