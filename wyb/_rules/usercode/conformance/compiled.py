"""Checks that machine code gives the answers that Python gave, and survives far more play."""

import random
from typing import Any

from wyb._base.seeds import derive_seed
from wyb._native.compiler import plain_kernel
from wyb._native.memory import Struct, Words, advance, words
from wyb._native.random import random_below
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.pairs import Pairs, new_pairs, summed
from wyb._rules.usercode.comparing import disagreement, two_answers
from wyb._rules.usercode.conformance.examiner import Examiner, Facts, differing_feature
from wyb._rules.usercode.guarded_calls import feature_pairs, feature_value
from wyb._rules.usercode.guards import compile_feature, compile_lister
from wyb._rules.usercode.twins import RANDOM_BITS
from wyb.kernel import ONGOING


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
        job.exact_result, job.hash_key = (
            rules.exact_result(game, state),
            rules.hash_key(game, state),
        )
        job.random_move = rules.random_move(game, state, RANDOM_BITS)
        job.clock_share = rules.clock_share(game, state)
        job.generate_moves[0] = rules.generate_moves(game, state, advance(job.generate_moves, 1))
        job.candidate_moves[0] = rules.candidate_moves(game, state, advance(job.candidate_moves, 1))
        job.noisy_moves[0] = rules.noisy_moves(game, state, advance(job.noisy_moves, 1))
        job.move = job.generate_moves[1 + random_below(job.generator, job.generate_moves[0])]
        job.move_score = rules.move_score(game, state, job.move)
        rules.make_move(game, state, job.move, advance(state, game.size))
        job.plies += 1


def _list_along(job: _Answers, address: int, count: int, side: int, out: Pairs) -> None:
    """A feature set, at each of the line's first states. The last one's pairs remain."""
    for ply in range(count):
        feature_pairs(job.game, address, advance(job.line, ply * job.game.size), side, out)


def _value_along(job: _Answers, address: int, count: int, side: int) -> float:
    value = 0.0
    for ply in range(count):
        value = feature_value(job.game, address, advance(job.line, ply * job.game.size), side)
    return value


class CompiledChecks:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, game = examiner, examiner.game
        self._kernel = game.compile(_answer, "the checks")
        self._line = words(game.spec.max_plies + 1, game.state_size)
        self._sets = [(compile_lister(game, each), new_pairs(each)) for each in examiner.sets]
        self._singles = [compile_feature(game, name, each) for _, name, each in examiner.singles]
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

    def play(self, games: int, seed: int) -> None:
        """A user's functions are guarded, so any failure here raises its own explanation."""
        game = self._examiner.game
        rng = random.Random(derive_seed(seed, "compiled"))
        for _ in range(games):
            self._line[0] = game.start(rng.getrandbits(62)).words()
            self._kernel(self._job, game.spec.max_plies)
            self._describe(self._job.plies, rng.getrandbits(1))

    def _compare_rules(self, facts: Facts) -> None:
        examiner, job, state = self._examiner, self._job, facts.state
        self._line[0] = state
        self._kernel(job, 1)
        self._expect("side_to_move", state, facts.side, job.side_to_move)
        self._expect("outcome", state, facts.outcome, job.outcome)
        if facts.outcome != ONGOING:
            return
        for name in ("generate_moves", "candidate_moves", "noisy_moves"):
            count, *moves = getattr(job, name).tolist()
            self._expect(name, state, examiner.moves(name, state), moves[:count])
        questions = {"move_score": (job.move,), "random_move": (RANDOM_BITS,)}
        for name in ("exact_result", "hash_key", "clock_share", *questions):
            expected = examiner.ask(name, state, *questions.get(name, ()))
            self._expect(name, state, expected, getattr(job, name))
        child = examiner.after(state, job.move)
        for at, (expected, found) in enumerate(zip(child, self._line[1].tolist(), strict=True)):
            if expected != found:
                self._expect("play", state, f"state[{at}] = {expected}", found, job.move)

    def _expect(
        self, name: str, state: tuple[int, ...], expected: Any, found: Any, *move: int
    ) -> None:
        if expected != found:
            examiner, problem = self._examiner, two_answers(expected, found)
            raise disagreement(
                examiner.inspector, name, examiner.function(name), state, problem, *move
            )

    def _describe(self, count: int, side: int) -> list[float]:
        """Run every feature along the line. Returns the single ones' last values."""
        for address, out in self._sets:
            plain_kernel(_list_along, "the checks")(self._job, address, count, side, out)
        value_along = plain_kernel(_value_along, "the checks")
        return [value_along(self._job, address, count, side) for address in self._singles]

    def _compare_features(self, facts: Facts) -> None:
        examiner, self._line[0] = self._examiner, facts.state
        side = facts.side ^ (sum(facts.state) & 1)  # either view, by a fixed choice
        values = self._describe(1, side)
        found = examiner.vector_of([summed(out) for _, out in self._sets], values)
        expected = examiner.vector(facts.state, side)
        if feature := differing_feature(expected, found):
            problem = two_answers(expected.get(feature, 0.0), found.get(feature, 0.0))
            raise disagreement(examiner.inspector, *feature, facts.state, problem)
