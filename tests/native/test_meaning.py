"""Compiled code gives what Python gives, or is refused, or stops at the line that would differ."""

import re
import sys
from types import ModuleType

import numba
import pytest
from numba.core.compiler import run_frontend

import wyb
from tests.native.programs import EFFORT, Batch
from wyb._native.departures import Cause, Departure
from wyb._native.faithful import preparing

HEAD = """\
import array, copy, enum, math
import tables
from math import sqrt as root
from tables import A, B as OTHER
from wyb.kernel import lowest_bit, popcount
PAIR, TRIO, ODD, EMPTY = (1, 2), (3, 1, 2), range(1, 9, 2), []
GRID, RAGGED, UNEVEN = [[1, 2], [3, 4]], [[], [(1, 2)], [(3, 4), (5, 6)]], [[1], [2, 3], [4, 5]]
STEPS, WEIGHED, MIXED = [(0, 1), (1, 0)], [(0, 0.5), (2, 1.5)], (1, [2, 3])
BYTES, SMALL, FLAGS = bytes([200, 100, 0]), array.array("b", [-100, 100]), [True, False]
CELLS, SPOTS, HALVES = {40, 8, 1, 24}, frozenset({(0, 1), (2, 3)}), [1, 0.5]
THREES, FOURS = [(at, 1, 2) for at in range(20)], [(at, 4, 5, 6) for at in range(20)]
MASK, FULL, GOLDEN = 2**63 - 1, 2**64 - 1, 0x9E3779B97F4A7C15
Place = enum.IntEnum("Place", "FIRST SECOND")
def digest(items):
    total = len(items)
    for item in items:
        total = (total * 31 + item) % 1_000_003
    return total
def word_at(state, at):
    if at < 3:
        return state[at]
def bump(words, by=1):
    words[0] += by
def mix(key):
    return key * GOLDEN
def masked(key):
    return key & MASK
def row_at(at):
    if at < 2:
        return GRID[at]
def north(bits):
    return (bits << 61) & FULL
def head_of(words):
    return words[:2]
def line_at(long, at):
    line = FOURS[at] if long else THREES[at]
    step = STEPS[0] if long else (2, 2)
    return digest(line) + line[-1] + step[0]
def step_or_line(side, at):
    return STEPS[at] if side else THREES[at]
def play_or_try(state, for_real):
    board = state if for_real else state.copy()
    board[1] += 5
    return digest(board[:4]) + state[1]
"""
STATES = [
    [a, b, c, 0, 1, 2, 3, 0]
    for a, b, c in [(0, 0, 0), (1, 2, 3), (-7, 2, 1), (7, -2, 2), (3, 3, -1), (2, 5, 0), (5, 1, 9)]
]

NUMBERS = """\
a // b + a % b + divmod(a, b)[1]; a / b; a ** -1; 2 ** -2; a ** 2 + a ** 3 + pow(b, abs(c))
a ** 0.5 + 0; (a / 2) ** b; a * 0.75 // b + a * 0.75 % b; a << b; a >> b; a >> 64; -a >> 100 + c
0 << 64 + a; ~(a > b); -(a > b) + (a < b) * 2 + (a > 0) + (b > 0); abs(a > b) - +(a < b)
(a > b) & (b > c) | (a == 0) ^ True; (a > b) << 3; (a > b) // True; (a > b) / 2 + (a > b) * 0.5
round(a / 2) + round(a) + int(-a / 2) + int(a > b); round(a * 0.285, 2); round(2.675 * a, 2)
round(a * 25, -1); round(a * 2.5, -1); round(a + 0.5, 0); int(a * math.inf); float(a > b)
math.floor(a / 2) + math.ceil(b / 2) + math.trunc(c / 2) + math.floor(a); root(a); math.log(a)
math.exp(a * 200); math.acos(a); math.pow(a, b / 2); min(a, b, c) + max(a, 0.5) + max(a > b, c)
min(math.nan, a); max(a / 2, math.nan); a.bit_length() + b.bit_count(); lowest_bit(a)
a < 2**63; a / 2**64; a == FULL; a in range(1, 9, 2); a / 2 in range(9); 1 if range(a) else 2
word_at(state, a) == 1; word_at(state, a) != word_at(state, b); 1 if word_at(state, a) else 2
word_at(state, a) + 1; (a or b) + (a and c) + (not a); a is b; state[Place.SECOND] + Place.FIRST"""
HASHES = """\
(a * GOLDEN) & MASK; masked(mix(a) + b); ((a << 62) ^ (b << 70) | c) & 0xFFFF; (a * FULL) % 2**32
(3 ** (50 + a)) & MASK; ((a * GOLDEN) & FULL) & MASK; (abs(a) << 8) & FULL; abs(a) & (MASK << b + 2)
(mix(a) & FULL) >> 3 + b; mix(a) >> 40 & 0xFF; popcount(~a & FULL); lowest_bit(north(a) | north(b))
(north(a) != 0) + 2 * (not north(a) ^ north(b)); (north(a) >> 64) + (north(a) >> 0 & 0xFF)"""
HASHING_LOOPS = [
    "$h = 0xCBF29CE484222325\nfor $w in state: $h = ($h ^ $w) * 0x100000001B3\n$h & MASK",
    "$x, $n = north(a), 0\nwhile $x: $x, $n = $x & $x - 1, $n + 1\n$n",
]
SEQUENCES = """\
len(A + OTHER) + len(tables.A + tables.B); digest(A * a); digest(PAIR + TRIO); digest(state[a:b])
digest(state[::c]); state[:3] == A; state[:3] < A; (a, b) == PAIR; [a, b] in GRID; (b, a) in SPOTS
a in {1, 2}; a / 2 in state; 1 if state[a:b] else 2; not EMPTY; bool(RAGGED[a]) + len(EMPTY)
BYTES[0] + BYTES[1]; BYTES[a] - BYTES[0]; SMALL[0] * SMALL[a]; ~FLAGS[a] + sum(FLAGS); A[a > b]
A[a]; ODD[a] + len(ODD); WEIGHED[a][1] + state[WEIGHED[a][0]]; MIXED[0] + MIXED[1][a]; HALVES[a]
min(state[a:]) + max(CELLS); state.count(a) + state.index(a + 1); digest(CELLS); sum(row_at(a))
STEPS[a][True]; line_at(a > 1, b); step_or_line(a > 1, c)[b]"""
SLOW_TO_COMPILE = """\
digest(A + OTHER); digest(2 * A); digest(state[:2] + A + [a]); digest(state[:2] * b)
digest(BYTES + BYTES); digest(state[::-1][a::2]); digest(TRIO[a:]); digest(STEPS[1][a:])
state[:3] != [a, b, c]; A >= state[:2]; (a, b) > TRIO; (a, b) in RAGGED[2] + RAGGED[1]
a / 2 in [0, 3]; GRID[a] == [3, 4]; sum(state) + sum(A, 10) + sum(HALVES) + sum(range(a))
max(state[:a], default=9); min(STEPS)[1]; any(state[:2]) + 2 * all(state[:2]); digest(list(CELLS))
digest(sorted({a, b, c})); digest(sorted(range(a), reverse=True)); digest(list(reversed(state)))
TRIO.count(a) + [0, 3].count(a / 2); A.index(2, a); len(set(A)); len(GRID + GRID)
state.sort() is None
sum($x * $y for $x, $y in zip(A, state)); sum($x for $x in {a, b}); sum(map(abs, state))
digest(sorted(state, key=lambda $w: ($w + 1) ** -1)); digest(list(reversed(range(a, 9, 2))))"""
ALIASES = [
    "$x = state[:3]\nstate[0] = 9\n$x[0]",
    "$x = state[:3]\nbump($x)\n$x[0] + state[0]",
    "$x = head_of(state)\nbump(state, by=3)\n$x[0]",
    "play_or_try(state, a > 1)",
    "$x = A[:]\n$x[0] = a\n$x.append(b)\ndigest($x) + A[0]",
    "$x, $y = state.copy(), copy.copy(state)\nbump($x)\nbump($y, 2)\n$x[0] + $y[0] + state[0]",
    "$x = [a]\n$y = $x\n$y += A\n$y += state[:2]\n$y *= 2\n$y.extend(range(b))\ndigest($x)",
    "$x = [a]\n$y = $x\n$y = $y + A\ndigest($x)",
    "$t = 0\nfor $w in state[:3]:\n state[1] = 50\n $t += $w\n$t",
    "state[1:4] = state[0:3]\n0",
    "state[:2], state[2:4] = state[2:4], state[:2]\n0",
    "$x = state[:2] if a else [b]\ndigest($x)",
    "$x = A\nif a: $x = [b]\n$y = [0]\n$y[:] = state\ndigest($x) + digest($y)",
    "$x = []\nfor $w in A: $x.append($w)\n$p, $q = PAIR\ndigest($x) + $p * $q",
    "$x = math.inf\nfor $w in A: $x = min($x, $w)\nstate[3] = $x\n0",
    "if a > 1: $x = b\nfor $w in state[:c]: $y = $w\n$x + $y",
    "try: $x = state.index(9)\nexcept Exception: $x = -1\n$x",
]


LONG = pytest.mark.skipif(EFFORT == 1, reason="it runs with WYB_TEST_EFFORT=2 or more")


def cases(text):
    return re.split(r"; |\n", text)


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    module = ModuleType("tables")
    module.A, module.B = [1, 2, 3], [10, 20, 30]
    monkeypatch.setitem(sys.modules, "tables", module)


@pytest.mark.parametrize(
    "group",
    [
        cases(NUMBERS),
        cases(HASHES) + HASHING_LOOPS,
        cases(SEQUENCES),
        ALIASES,
        pytest.param(cases(SLOW_TO_COMPILE), marks=LONG),
    ],
    ids=["numbers", "hashes", "sequences", "aliases", "more sequences"],
)
def test_compiled_code_gives_what_python_gives(group):
    assert Batch(HEAD, group).differences(STATES) == {}


def test_a_file_that_imports_numpy_has_arrays_and_lists():
    head = f"import numpy as np\n{HEAD}ARRAY, TINY = np.array([1, 2, 3]), np.uint8([1, 200])"
    same = "len(state[:2] * 2 + A); np.array(state)[a] + (ARRAY * A + A)[a]; int(TINY[1]) * 2"
    nested = "np.array(GRID)[a, b]; np.sum(GRID[a:]); np.sum(UNEVEN[a:])"
    batch = Batch(head, [*cases(same), "(state[:3] - 1).sum()", *cases(nested)])
    assert list(batch.differences(STATES)) == ["(state[:3] - 1).sum()"]  # Python has no answer
    assert batch.compiled(3, STATES[1])[0] == 0 + 1 + 2


STOPS = {
    "(a << 63) % 7": Cause.OVERFLOW,
    "a << 64 > 0": Cause.OVERFLOW,
    "MASK + a": Cause.OVERFLOW,
    "mix(a) >> 3": Cause.OVERFLOW,
    "(mix(a) & FULL) % 7": Cause.OVERFLOW,
    "mix(a) & -2": Cause.OVERFLOW,
    "b ** 64": Cause.OVERFLOW,
    "sum([MASK, a])": Cause.OVERFLOW,
    "int(a * 1e19)": Cause.OVERFLOW,
    "try: $x = masked(a) + b ** 64 // 2\nexcept Exception: $x = 0\n$x": Cause.OVERFLOW,
    "b ** -a": Cause.NEGATIVE_POWER,
    "popcount(~a)": Cause.NEGATIVE_BITS,
    "$x = [0]; $x[0] += 0.5; $y = $x[0]\n$y": Cause.WRONG_ITEM,
    "$x = [False]; $x[0] = b; $y = $x[0]\n$y": Cause.WRONG_ITEM,
    "for $i in iter(range(a << 50)): b += 1\nb": Cause.ENDLESS,
    "for $i in range(a << 40): c ^= $i\nc": Cause.ENDLESS,
    "len([0 for $i in range(a << 40) if $i < 0])": Cause.ENDLESS,
    "sum(digest(state) for $i in range(9**4) for $j in range(9**4))": Cause.ENDLESS,
    "$r = range(a << 40); $y = max($r)\n$y": Cause.ENDLESS,
    "len([0] * (a << 40))": Cause.ENDLESS,
    "$x = [a]\nwhile $x.count(0) == 0: $x.append(a)\n0": Cause.ENDLESS,
}


def test_code_stops_at_the_line_that_would_differ_or_never_end():
    batch = Batch(HEAD, list(STOPS))
    stops = [batch.compiled(number, STATES[1]) for number in range(len(STOPS))]
    assert dict(zip(STOPS, (getattr(each, "cause", each) for each in stops), strict=True)) == STOPS
    lines = batch.source.partition("def program")[2].splitlines()
    for number in (0, 3, 6, 7, 10):
        assert isinstance(stops[number], Departure)
        assert list(STOPS)[number] in lines[stops[number].lines_down]


@pytest.mark.parametrize(
    ("case", "cause", "remedy"),
    [
        ("len(copy.deepcopy(GRID))", "only a flat list", "list(row)"),
        ("state[:2] == PAIR", "compares a list with a tuple", "two lists"),
        ("state[:2] == a", "compares a list with a number", "two lists"),
        ("state += [1]\n0", "changes the length", "copy"),
        ("A[0] = 1\n0", "changes the state or a global", "copy"),
        ("state.sum()", "no .sum", ""),
        ("len(A - OTHER)", "unsupported operation", ""),
        ("KEYS[a]", "KEYS holds a number too large", "2**63"),
    ],
)
def test_what_cannot_agree_is_refused_with_its_line(case, cause, remedy):
    with pytest.raises(wyb.UserCodeError) as raised:
        Batch(f"{HEAD}KEYS = [1, FULL]", [case])
    problem, _, advice = str(raised.value).splitlines()
    assert problem.startswith(f"programs.py, line {len(HEAD.splitlines()) + 11}: ")
    assert cause in problem
    assert remedy in advice


@pytest.mark.parametrize(
    ("body", "copies"),
    [
        ("row = state[:3]; return row.count(0) + row[1] + total(row)", 0),
        ("state[0] = state[:3].count(0)", 0),
        ("row = state[:3]; state[0] = 1; return row[0]", 1),
        ("for word in state[:3]: clear(state)", 1),
        ("clear(state[:3])", 1),
        ("return state[:3]", 1),
    ],
)
def test_a_slice_is_copied_only_where_a_view_would_differ(body, copies):
    scope = {"njit": numba.njit}
    helpers = "@njit\ndef total(words): return sum(words)\n@njit\ndef clear(words): words[0] = 0\n"
    exec(f"{helpers}def mine(state):\n    {body}", scope)
    function = run_frontend(scope["mine"])
    preparing.mark_slices(function)
    steps = [each for block in function.blocks.values() for each in block.find_exprs("unary")]
    assert sum(each.fn in preparing.MARKS for each in steps) == copies
