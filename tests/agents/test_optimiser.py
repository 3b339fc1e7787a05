"""Assembled code must give what its source gives."""

import inspect
import itertools
import math
import random

import pytest

from wyb._eval.inputs import Inputs, inputs_of
from wyb._export.assembly import Assembly
from wyb._export.entrant import evaluation
from wyb._export.sources import Sources
from wyb._rules.game_loader import load_game
from wyb._rules.usercode.files import UserFile
from wyb.kernel import FeatureSet

SPACE = inputs_of(load_game(), "material")
STEPS = [(1, -2), (-3, 4)]
LONG = [at * at - 40_000 for at in range(600)]
HALVES = [at / 2 for at in range(600)]


def assembled(function, space=SPACE):
    assembly = Assembly(sources := Sources())
    visible = {"f": function, "evaluate": evaluation(space, sources, assembly)}
    assembly.add(sources.generated("subject, scorer = f, evaluate", visible))
    exec("\n".join(line for part in assembly.parts() for line in part), namespace := {})
    return namespace


def bump(state, at):
    state[at] += 1
    return state[at]


def twice(value):
    return value + value


def sign(value):
    if value < 0:
        return -1
    return 1 if value else 0


def factorial(number):
    return 1 if number <= 0 else number * factorial(number - 1)


def effects_happen_once_and_in_order(state, a):
    before = state[0] + a
    return before, twice(bump(state, 0)), state[0] + a, min(bump(state, 0), 3), state[0] + a


def skipped_code_saves_nothing(state, a):
    first = (a and state[1] * a) or (0 < a < state[2] * a)
    second = 7 // a if a else state[1] * a
    return first, second, state[1] * a, state[2] * a


def loops_change_what_they_assign(state, a):
    total = a * 3
    while a * 3 < 9:
        total += a * 3 + state[0]
        a, state[0] = a + 1, a
    for dx, dy in STEPS:
        total += dx**2 * sign(a * dy) + dx ** (a % 2)
    for turn in range(3):
        if turn == a:
            break
    return total, a * 3, dx, turn, state[0]


def local_names_do_not_hide_outer_ones(state, a):
    factorial, LONG = sign(a), 2
    return factorial + LONG + uses_outer_names(a), -math.inf


def uses_outer_names(a):
    return factorial(a) + LONG[a] + HALVES[a]


def unknown_syntax_is_left_alone(state, a):
    return [twice(each) for each in state if each > a], f"{sign(a)}!"


def assert_same(function):
    subject = assembled(function)["subject"]
    for a, seed in itertools.product(range(-2, 4), range(3)):
        state = random.Random(seed).choices(range(-3, 6), k=3)
        copy = list(state)
        assert (subject(copy, a), copy) == (function(state, a), state)


@pytest.mark.parametrize(
    "function",
    [
        effects_happen_once_and_in_order,
        skipped_code_saves_nothing,
        loops_change_what_they_assign,
        local_names_do_not_hide_outer_ones,
        unknown_syntax_is_left_alone,
    ],
)
def test_meaning_is_kept(function):
    assert_same(function)


def random_expression(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "a", "b", "0", "1", "-2", "state[0]", "state[a % 3]"])
    shapes = ["({} + {})", "({} - {})", "({} & {})", "({} and {})", "({} if {} else {})"]
    shapes += ["max({}, {})", "({} < {} < {})", "helper(state, {})", "bump(state, {} % 3)"]
    parts = (random_expression(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(shapes).format(*parts)


def random_block(rng, depth):
    lines = []
    for _ in range(3):
        value, other = random_expression(rng, 2), random_expression(rng, 2)
        if depth and rng.random() < 0.4:
            heads = [[f"if {value}:", "else:"], ["for b in range(2):"], ["for _ in range(a % 3):"]]
            for head in rng.choice(heads):
                lines += [head, *(f"    {line}" for line in random_block(rng, depth - 1))]
        else:
            shapes = ["a = {}", "b += {}", "a, b = {}, {}", "state[b % 3] = {}", "state[0] -= {}"]
            shapes += ["a = early(state, {})", "b = max(state) + {}"]
            lines.append(rng.choice(shapes).format(value, other))
    return lines


def test_meaning_is_kept_in_random_programs():
    rng = random.Random(1)
    for number in range(30):
        body = "\n    ".join(random_block(rng, 2))
        source = (
            "def bump(state, at):\n    state[at] += 1\n    return state[at]\n"
            "def helper(state, a):\n    b = a + state[0]\n    return b - a if b else a\n"
            "def early(state, a):\n    if a > 1:\n        if bump(state, 1) > 2:\n"
            "            return a\n        a = a + 1\n    state[2] += a\n    return state[2]\n"
            f"def subject(state, a):\n    b = 1\n    {body}\n    return a + b, a - b\n"
        )
        assert_same(UserFile(f"random_{number}.py", source.encode()).module.subject)


def add_unless_zero(out, index, value):
    if value == 0:
        return
    out.add(index, value)


def write_by_helper(state, side, out):
    add_unless_zero(out, 0, side)
    add_unless_zero(out, 1, state[0])


def write_patterns(state, side, out):
    word = state[0]
    for at in range(3):
        out.add(word >> at & 1, 1)


def write_patterns_from_the_state(state, side, out):
    for at in range(3):
        out.add(state[0] >> at & 1, 1)


def write_patterns_and_count_them(state, side, out):
    word, count = state[0], 0
    for at in range(3):
        count += word >> at & 1
        out.add(word >> at & 1, 1)
    out.add(0, count)


@pytest.mark.parametrize(
    ("write", "score", "cached"),
    [
        (write_by_helper, 310.0, False),
        (write_patterns, 210.0, True),
        (write_patterns_from_the_state, 210.0, False),
        (write_patterns_and_count_them, 230.0, False),
    ],
)
def test_every_way_of_writing_pairs_adds_up(monkeypatch, write, score, cached):
    monkeypatch.setattr(Inputs, "base", FeatureSet("odd", write, ("a", "b")))
    module = assembled(twice)
    assert module["scorer"]([10.0, 100.0], [3], 1) == score
    assert ("pattern_indices" in module) == cached


def test_the_shipped_features_need_no_calls():
    module = assembled(twice, inputs_of(load_game(), "standard"))
    called = {*module["scorer"].__code__.co_names} - {"popcount"}
    assert not any(inspect.isfunction(module.get(name)) for name in called)
