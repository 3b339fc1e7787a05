"""Compiled code gives what Python gives, or traps at the line that would differ."""

import re
import sys
from types import ModuleType

import pytest

from tests.compiler.programs import Batch
from wyb._compiler.traps import Cause

pytestmark = pytest.mark.usefixtures("unoptimised")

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
SPANS = [range(0, 3), range(4, 7)]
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
round(a / 2) + round(a) + int(-a / 2) + int(a > b); round(a * 0.2863, 2)
round(a + 0.4, 0); int(a * math.inf); float(a > b)
math.floor(a / 2) + math.ceil(b / 2) + math.trunc(c / 2) + math.floor(a); root(a); math.log(a)
math.exp(a * 200); math.acos(a); math.pow(a, b / 2); min(a, b, c) + max(a, 0.5) + max(a > b, c)
min(math.nan, a); max(a / 2, math.nan); a.bit_length() + b.bit_count(); lowest_bit(a)
a < 2**63; a == FULL; a in range(1, 9, 2); a / 2 in range(9); 1 if range(a) else 2
word_at(state, a) == 1; word_at(state, a) != word_at(state, b); 1 if word_at(state, a) else 2
word_at(state, a) + 1; (a or b) + (a and c) + (not a); state[Place.SECOND] + Place.FIRST"""
HASHES = """\
(a * GOLDEN) & MASK; masked(mix(a) + b); ((a << 62) ^ (b << 70) | c) & 0xFFFF; (a * FULL) % 2**32
(3 ** (50 + a)) & MASK; ((a * GOLDEN) & FULL) & MASK; (abs(a) << 8) & FULL; abs(a) & (MASK << b + 2)
(mix(a) & FULL) >> 3 + b; mix(a) >> 40 & 0xFF; popcount(~a & FULL); lowest_bit(north(a) | north(b))
(north(a) != 0) + 2 * (not north(a) ^ north(b)); (north(a) >> 64) + (north(a) >> 0 & 0xFF)"""
HASHING_LOOPS = [
    "h = 0xCBF29CE484222325\nfor w in state: h = (h ^ w) * 0x100000001B3\nh & MASK",
    "x, n = north(a), 0\nwhile x: x, n = x & x - 1, n + 1\nn",
]
SEQUENCES = """\
len(A + OTHER) + len(tables.A + tables.B); digest(A * a); digest(PAIR + TRIO); digest(state[a:b])
digest(state[::c]); state[:3] == A; state[:3] < A; (a, b) == PAIR; [a, b] in GRID; (b, a) in SPOTS
a in {1, 2}; a / 2 in state; 1 if state[a:b] else 2; not EMPTY; bool(RAGGED[a]) + len(EMPTY)
BYTES[0] + BYTES[1]; BYTES[a] - BYTES[0]; SMALL[0] * SMALL[a]; ~FLAGS[a] + sum(FLAGS); A[a > b]
a * 100 in BYTES; a / 1 in BYTES
A[a]; ODD[a] + len(ODD); WEIGHED[a][1] + state[WEIGHED[a][0]]; MIXED[0] + MIXED[1][a]; HALVES[a]
min(state[a:]) + max(CELLS); state.count(a) + state.index(a + 1); digest(CELLS); sum(row_at(a))
sum(SPANS[a]) + (b in SPANS[c]); STEPS[a][True]; line_at(a > 1, b); step_or_line(a > 1, c)[b]"""
SLOW_TO_COMPILE = """\
digest(A + OTHER); digest(2 * A); digest(state[:2] + A + [a]); digest(state[:2] * b)
digest(state[::-1][a::2]); digest(TRIO[a:]); digest(STEPS[1][a:])
state[:3] != [a, b, c]; A >= state[:2]; (a, b) > TRIO; (a, b) in RAGGED[2] + RAGGED[1]
a / 2 in [0, 3]; GRID[a] == [3, 4]; sum(state) + sum(A, 10) + sum(HALVES) + sum(range(a))
max(state[:a], default=9); min(STEPS)[1]; any(state[:2]) + 2 * all(state[:2]); digest(list(CELLS))
digest(sorted({a, b, c})); digest(sorted(range(a), reverse=True)); digest(list(reversed(state)))
TRIO.count(a) + [0, 3].count(a / 2); A.index(2, a); len(set(A)); len(GRID + GRID)
state.sort() is None
sum(x * y for x, y in zip(A, state)); sum(x for x in {a, b}); sum(map(abs, state))
digest(sorted(state, key=lambda w: (w + 1) ** -1)); digest(list(reversed(range(a, 9, 2))))"""
ALIASES = [
    "x = state[:3]\nstate[0] = 9\nx[0]",
    "x = state[:3]\nbump(x)\nx[0] + state[0]",
    "x = head_of(state)\nbump(state, by=3)\nx[0]",
    "play_or_try(state, a > 1)",
    "x = A[:]\nx[0] = a\nx.append(b)\ndigest(x) + A[0]",
    "x, y = state.copy(), copy.copy(state)\nbump(x)\nbump(y, 2)\nx[0] + y[0] + state[0]",
    "x = [a]\ny = x\ny += A\ny += state[:2]\ny *= 2\ny.extend(range(b))\ndigest(x)",
    "x = [a]\ny = x\ny = y + A\ndigest(x)",
    "t = 0\nfor w in state[:3]:\n state[1] = 50\n t += w\nt",
    "state[1:4] = state[0:3]\n0",
    "state[:2], state[2:4] = state[2:4], state[:2]\n0",
    "x = state[:2] if a else [b]\ndigest(x)",
    "x = A\nif a: x = [b]\ny = [0]\ny[:] = state\ndigest(x) + digest(y)",
    "x = []\nfor w in A: x.append(w)\np, q = PAIR\ndigest(x) + p * q",
    "x = math.inf\nfor w in A: x = min(x, w)\nstate[3] = x\n0",
    "if a > 1: x = b\nfor w in state[:c]: y = w\nx + y",
]


def cases(text):
    return re.split(r"; |\n", text)


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    module = ModuleType("tables")
    module.A, module.B = [1, 2, 3], [10, 20, 30]
    monkeypatch.setitem(sys.modules, "tables", module)


GROUPS = {
    "numbers": cases(NUMBERS),
    "hashes": cases(HASHES) + HASHING_LOOPS,
    "sequences": cases(SEQUENCES) + cases(SLOW_TO_COMPILE),
    "aliases": ALIASES,
}


@pytest.mark.parametrize("group", GROUPS)
def test_compiled_code_gives_what_python_gives(group):
    found = Batch(HEAD, GROUPS[group], wideness=group == "hashes").differences(STATES)
    assert not found, "\n".join(f"{case}\n  {answers}" for case, answers in found.items())


TRAPS = {
    "(a << 63) % 7": Cause.OVERFLOW,
    "MASK + a": Cause.OVERFLOW,
    "sum([MASK, a])": Cause.OVERFLOW,
    "mix(mix(mix(a))) >> 3": Cause.RARE,
    "int(a * 1e19)": Cause.RARE,
    "state[a + 7]": Cause.ERROR,
    "state.append(1)": Cause.RESHAPE,
    "A.append(1)": Cause.UNSUPPORTED,
    "len(repr(state))": Cause.UNSUPPORTED,
    "pow(a, b, 5)": Cause.UNSUPPORTED,
    "math.sqrt(a, b)": Cause.ERROR,
    "len(format(a, '02d'))": Cause.UNSUPPORTED,
    "len(str(FLAGS[a - 1]))": Cause.UNSUPPORTED,
    "len(copy.deepcopy(((x := [a]), x))[0])": Cause.RARE,
    # None of these may take long, or much memory.
    "sum(1 for i in iter(range(a << 50)) if i != b)": Cause.RARE,
    "len([0 for i in range(a << 40) if i < 0])": Cause.RARE,
    "sum(digest(state) for i in range(9**4) for j in range(9**4))": Cause.RARE,
    "max(range(a << 40))": Cause.RARE,
    "len([0] * (a << 40))": Cause.RARE,
    "len(list(range(a << 22)))": Cause.RARE,
    "(lambda f: f)(deeper)(a)": Cause.RARE,
    "wider(a + 60)": Cause.RARE,
}
ENDLESS = "import copy\nFLAGS = [True, 2]\ndef deeper(n): return deeper(n + 1) + 1 if n else 0\n"
ENDLESS += "def wider(n): return wider(n - 1) + wider(n - 1) if n else 0\n"


def test_what_would_differ_or_never_end_traps_at_its_line():
    batch = Batch(HEAD + ENDLESS, list(TRAPS))
    traps = {case: batch.compiled(number, STATES[1]) for number, case in enumerate(TRAPS)}
    assert {case: getattr(each, "cause", each) for case, each in traps.items()} == TRAPS
    lines = batch.source.splitlines()
    for case in list(TRAPS)[:9]:
        assert case in lines[traps[case].site.line - 1]


def test_names_and_strings_stay_text():
    head = (
        'TEXT = "\\"*/??/\\\\\\n#é"\ndef größe(int, W, r, s, goto): return int + W + r + s + goto\n'
    )
    cases = ["größe(a, b, c, 1, 2)", "TEXT == TEXT[: a + 9]", "{TEXT: 3, '}': 4}.get('}' * a, 5)"]
    batch = Batch(head, cases)
    assert not batch.differences(STATES, excused=[Cause.RARE])
    assert batch.compiled(0, STATES[1])[1][7] == 9
