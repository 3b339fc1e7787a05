"""Checks that machine code gives the answers that Python gave, and survives far more play."""

import random
from typing import Any

import numpy as np

from wyb._eval.evaluator import compiled_features, single_feature_address
from wyb._eval.inputs import FeatureSpace
from wyb._native.memory import Floats, Struct, Words, advance, call_for_float, words
from wyb._native.random import random_below
from wyb._rules import contract as rules
from wyb._rules.states import copy_state
from wyb._seeds import derive_seed
from wyb._usercode.breach import Fault
from wyb._usercode.conformance.examiner import Examiner, Facts, differing_feature, feature_at
from wyb._usercode.guards import DISAGREEMENT
from wyb.kernel import ONGOING

_RANDOM_BITS = 0x2545F491


class _Answers(Struct):
    """What each function of the contract, under its own name, says of a state."""

    size: int
    generator: Words
    ordering_addresses: Words
    ordering_count: int
    line: Words  # the states of a game; the first is given
    plies: int

    side_to_move: int
    outcome: int
    exact_result: int
    hash_key: int
    random_move: int
    clock_share: float
    orderings: Floats
    # Each list starts with its length.
    generate_moves: Words
    candidate_moves: Words
    noisy_moves: Words
    # For one legal move, chosen at random.
    move: int
    move_score: int


def _answer(job: _Answers, most_plies: int) -> None:
    """Ask everything at each ply of a random game. The last position's answers remain."""
    job.plies = 0
    while job.plies < most_plies:
        state = advance(job.line, job.plies * job.size)
        job.side_to_move, job.outcome = rules.side_to_move(state), rules.outcome(state)
        for index in range(job.ordering_count):
            address = job.ordering_addresses[index]
            job.orderings[index] = call_for_float(address, state, job.size, job.side_to_move)
        if job.outcome != ONGOING:
            return
        job.exact_result, job.hash_key = rules.exact_result(state), rules.hash_key(state)
        job.random_move = rules.random_move(state, _RANDOM_BITS)
        job.clock_share = rules.clock_share(state)
        job.generate_moves[0] = rules.generate_moves(state, advance(job.generate_moves, 1))
        job.candidate_moves[0] = rules.candidate_moves(state, advance(job.candidate_moves, 1))
        job.noisy_moves[0] = rules.noisy_moves(state, advance(job.noisy_moves, 1))
        job.move = job.generate_moves[1 + random_below(job.generator, job.generate_moves[0])]
        job.move_score = rules.move_score(state, job.move)
        copy_state(state, advance(state, job.size), job.size)
        rules.play(advance(state, job.size), job.move)
        job.plies += 1


class CompiledChecks:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, game = examiner, examiner.game
        self._kernel = game._compile(_answer, "the checks")
        self._line = words(game._max_plies + 1, game._state_size)
        addresses = [single_feature_address(*each) for each in examiner.orderings.items()]
        lists = ("generate_moves", "candidate_moves", "noisy_moves")
        self._job = _Answers(
            size=game._state_size,
            generator=words(1),
            ordering_addresses=np.array(addresses, np.int64),
            ordering_count=len(addresses),
            line=self._line,
            orderings=np.zeros(len(addresses)),
            **{name: words(1 + game._max_moves) for name in lists},
        )

    def compare(self, samples: list[Facts]) -> None:
        for facts in samples:
            self._compare_rules(facts)
        for space in self._examiner.spaces:
            for facts in samples:
                self._compare_features(space, facts)

    def play(self, games: int, seed: int) -> None:
        """A user's functions are guarded, so any failure here raises its own explanation."""
        game = self._examiner.game
        rng = random.Random(derive_seed(seed, "compiled"))
        for _ in range(games):
            self._line[0] = game.start(rng.getrandbits(62))._words()
            self._kernel(self._job, game._max_plies)
            states = self._line[: self._job.plies]
            sides = np.full(len(states), rng.getrandbits(1))
            for space in self._examiner.spaces:
                compiled_features(space).scores(np.zeros(space.size), states, sides)

    def _compare_rules(self, facts: Facts) -> None:
        examiner, job, state = self._examiner, self._job, facts.state
        self._line[0] = state
        self._kernel(job, 1)
        self._expect("side_to_move", state, facts.side, job.side_to_move)
        self._expect("outcome", state, facts.outcome, job.outcome)
        for found, (name, function) in zip(job.orderings, examiner.orderings.items(), strict=True):
            expected = examiner.inspector.value(name, function, state, facts.side)
            if differing_feature({0: expected}, {0: found}) is not None:
                fault = _disagreement(expected, float(found))
                raise examiner.inspector.breach(f"the ordering {name!r}", function, state, fault)
        if facts.outcome != ONGOING:
            return
        for name in ("generate_moves", "candidate_moves", "noisy_moves"):
            count, *moves = getattr(job, name).tolist()
            self._expect(name, state, examiner.moves(name, state), moves[:count])
        questions = {"move_score": (job.move,), "random_move": (_RANDOM_BITS,)}
        for name in ("exact_result", "hash_key", "clock_share", *questions):
            expected = examiner.ask(name, state, *questions.get(name, ()))
            self._expect(name, state, expected, getattr(job, name))
        child = examiner.after(state, job.move)
        for at, (expected, found) in enumerate(zip(child, self._line[1].tolist(), strict=True)):
            if expected != found:
                fault = _disagreement(f"state[{at}] = {expected}", found)
                raise examiner.breach("play", state, fault, job.move)

    def _expect(self, name: str, state: tuple[int, ...], expected: Any, found: Any) -> None:
        if expected != found:
            raise self._examiner.breach(name, state, _disagreement(expected, found))

    def _compare_features(self, space: FeatureSpace, facts: Facts) -> None:
        side = facts.side ^ (sum(facts.state) & 1)  # either view, by a fixed choice
        indices, values = compiled_features(space).rows(np.array(facts.state), np.array([side]))
        found: dict[int, float] = {}
        for at, value in zip(indices[0].tolist(), values[0].tolist(), strict=True):
            found[at] = found.get(at, 0.0) + value
        expected = self._examiner.vector(space, facts.state, side)
        if (index := differing_feature(expected, found)) is not None:
            fault = _disagreement(expected.get(index, 0.0), found.get(index, 0.0))
            raise self._examiner.inspector.breach(*feature_at(space, index), facts.state, fault)


def _disagreement(uncompiled: object, compiled: object) -> Fault:
    return Fault(f"gave {uncompiled!s:.80} uncompiled, but {compiled!s:.80} compiled", DISAGREEMENT)
