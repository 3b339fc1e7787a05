"""The differential check: a game or an evaluation must answer alike in each of its forms.

It holds compiled code to Python, and an export to the engine.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from wyb._rules.caller import Caller

Answers = Mapping[Any, Any]
"""By their questions. One that is left out is zero, as in a sparse vector."""

RANDOM_BITS = 0x2545F491


class Difference(NamedTuple):
    question: Any
    expected: Any
    found: Any


def difference(
    expected: Answers, found: Answers, rel_tol: float = 0.0, abs_tol: float = 0.0
) -> Difference | None:
    """The first, if there is any. The tolerances are for floats."""
    for question in {**expected, **found}:
        one, other = expected.get(question, 0.0), found.get(question, 0.0)
        if isinstance(one, float):
            is_same = math.isclose(one, other, rel_tol=rel_tol, abs_tol=abs_tol)
        else:
            is_same = one == other
        if not is_same:
            return Difference(question, one, other)
    return None


def answers(questions: Iterable[str], state: Sequence[int], move: int, rules: Caller) -> Answers:
    """What one form of the rules says of a state, and of one of its moves."""

    def answer(name: str) -> Any:
        match name:
            case "the legal moves":  # in any order
                return {*rules.listed("generate_moves", state)}
            case "generate_moves" | "candidate_moves" | "noisy_moves":
                return rules.listed(name, state)
            case "play":
                return tuple(rules.played(state, move))
            case "action_of":
                return rules.action(state, move)
            case "move_score" | "random_move":
                return rules.ask(name, state, move if name == "move_score" else RANDOM_BITS)
            case "hash_key":  # which is one word, with or without a sign
                return rules.ask(name, state) % 2**64
        return rules.ask(name, state)

    return {name: answer(name) for name in questions}
