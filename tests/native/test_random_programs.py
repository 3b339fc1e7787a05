"""Seeded random programs give the same plainly and compiled, unless a number outgrows a word.

WYB_TEST_EFFORT=100 tries a hundred times as many.
"""

import random
import re

import pytest

from tests.native.programs import EFFORT, WORDS, Batch
from wyb._native.departures import Cause

PROGRAMS, STATES = 8, 40

HEAD = """\
import array, math
from wyb.kernel import lowest_bit, popcount
LIST, NONE, TUPLE, RANGE = [3, -1, 4, 1], [], (2, 7, 1), range(-2, 9, 3)
BYTES, SMALL, SET = bytes([0, 200, 255]), array.array("b", [-128, 5]), {9, 1, 64}
GRID, RAGGED, PAIRS = [[1, 2], [3, 0]], [[], [1], [0, 2, 1]], [(0, 1), (1, 0), (2, 2)]
FLOATS, FLAGS, MASK = [0.5, -2, 1e300], [True, False], 2**63 - 1
def digest(items):
    total = len(items)
    for item in items:
        total = (total * 31 + item) & 0xFFFFFFF
    return total
def bump(words, by=1):
    words[0] += by
    return len(words)
def times(first, second):
    return first * second
def word_at(words, at):
    if 0 <= at < len(words):
        return words[at]
"""

# For each kind of value: its simplest forms, and then those with parts.
GRAMMAR = {
    "int": (
        "a; b; c; $n; 0; 1; 2; (-1); 7; 63; 64; MASK; state[3]",
        "(<whole> + <whole>); (<whole> - <whole>); (<whole> * <whole>); (<whole> // <whole>); "
        "(<whole> % <whole>); (<whole> << <small>); (<whole> >> <small>); (<int> ** (<int> % 70)); "
        "(<int> & <whole>); (<int> | <whole>); (<whole> ^ <int>); (~<whole>); (-<whole>); "
        "abs(<whole>); int(<number>); round(<number>); round(<int>, -1); math.floor(<number>); "
        "math.ceil(<float>); min(<int>, <whole>); max(<int>, <int>, <int>); (<int> or <int>); "
        "divmod(<whole>, <whole>)[1]; (<int> if <any> else <int>); len(<items>); sum(<items>); "
        "min(<items>); max(<items>); <sequence>[<small>]; digest(<items>); <list>.count(<number>); "
        "<list>.index(<small>); (<int>).bit_length(); (times(<int>, <int>) & MASK); "
        "((<int> * 0x9E3779B97F4A7C15 + <int>) % 2**32); bump($x); bump(<list>[:], <small>); "
        "sum(w * <small> for w in <items> if w != <small>); PAIRS[<small>][<bool>]; "
        "popcount(<bits>); lowest_bit(<bits>); (<bits> >> <small>); (<bits> & <int>); "
        "(times(<int>, <int>) >> 40 & 0xFFF); (<int> if <bits> else 5)",
    ),
    "bits": (
        "(a & 2**64 - 1); (times(b, MASK) & 0xFEFEFEFEFEFEFEFE)",
        "(<int> << <small> & 2**64 - 1); (<bits> ^ <bits>); (<bits> | <int> & MASK); "
        "(~<int> & <bits>)",
    ),
    "small": ("(a % 5); (b % 3 - 1); (c % 71); 0; 1; -1; 2", "(<whole> % 7 - 2); <bool>"),
    "float": (
        "0.5; (-1.5); 0.0; (b % 9 / 4); FLOATS[c % 3]",
        "(<number> / <number>); (<float> + <number>); (<number> * <float>); (<float> // <number>); "
        "(<number> % <float>); (<float> ** <small>); (<int> ** -1); (-<float>); abs(<float>); "
        "float(<number>); math.sqrt(<number>); math.log(<number>); math.exp(<number>); "
        "round(<float>, 1); min(<float>, <float>); max(<float>, <float>)",
    ),
    "bool": (
        "True; False; (a < b); FLAGS[c % 2]",
        "(<whole> < <whole>); (<int> == <whole>); (<float> >= <small>); (not <any>); bool(<any>); "
        "(<bool> & <bool>); (<bool> ^ <bool>); (<bool> and <bool>); (<list> == <list>); "
        "(<list> < <list>); (<list> >= <list>); (<tuple> != <tuple>); (<tuple> <= <tuple>); "
        "(<number> in <items>); (<list> in RAGGED); ((<int>, <int>) in PAIRS); any(<items>); "
        "all(<items>); (word_at(<list>, <small>) == <int>); all(w > <small> for w in <items>)",
    ),
    "list": (
        "state; LIST; NONE; $x; $y; state[:3]",
        "(<list> + <list>); (<list> * <small>); <list>[<small>:]; <list>[:<small>]; "
        "<list>[::<small>]; [<int>, <int>]; list(<items>); sorted(<items>); <list>.copy(); "
        "GRID[<small>]; RAGGED[<small>]; [w - 1 for w in <items>]; list(reversed(<list>))",
    ),
    "tuple": ("TUPLE; (a, b); PAIRS[c % 3]", "(<int>, <int>, <int>); TUPLE[<small>:]"),
    "whole": ("<int>", "<int>; <int>; <bool>"),
    "number": ("<whole>; <float>", "<whole>; <float>"),
    "sequence": ("<list>; <tuple>; BYTES; SMALL; RANGE", "<list>; <tuple>"),
    "items": ("<sequence>; SET", "<sequence>; <sequence>; range(<small>, 5)"),
    "any": ("<number>; <items>", "<number>; <items>"),
    "step": (
        "$n += <whole>",
        "$n -= <int>; $n ^= <int>; state[<small>] = <int>; $x[<small>] = <whole>; $x += <items>; "
        "$x, $y = $y, $x; $y = <list>[1:len($y)]; $x.append(<int>); bump(state); "
        "state[1:3] = state[2:4]; $x[<small>:] = <sequence>; "
        "for $w in <items>: $n += $w; for $w in state[:4]: state[2] += $w % 5; if <any>: $n -= 1",
    ),
}


def derive(kind, depth, rng):
    leaves, branches = GRAMMAR[kind]
    form = rng.choice((branches if depth > 0 and rng.random() < 0.8 else leaves).split("; "))
    below = depth - (not re.fullmatch(r"<\w+>", form))
    return re.sub(r"<(\w+)>", lambda part: derive(part[1], below, rng), form)


def program(rng):
    steps = [derive("step", 2, rng) for _ in range(rng.randrange(3))]
    steps.append("state[6] = digest($x + $y) ^ $n")  # Numba drops unused values, errors and all
    return "\n".join(["$n, $x, $y = c, state[:4], [a, 1]", *steps, derive("number", 3, rng)])


def word(rng):
    edge = rng.choice([2**31, 2**53, 2**62, 2**63 - 2]) * rng.choice([1, -1]) + rng.randint(-1, 1)
    return edge if rng.random() < 0.1 else rng.randint(-4, 9)


@pytest.mark.parametrize("seed", range(EFFORT))
def test_random_programs_agree(seed):
    rng = random.Random(seed)
    batch = Batch(HEAD, [program(rng) for _ in range(PROGRAMS)])
    states = [[word(rng) for _ in range(WORDS)] for _ in range(STATES)]
    found = batch.differences(states, excused=[Cause.OVERFLOW])
    assert not found, "\n".join(f"{case}\n{answers}" for case, answers in found.items())
