"""Seeded random programs give the same plainly and compiled, or trap. Most do not trap.

WYB_TEST_EFFORT=100 tries a hundred times as many.
"""

import random
import re

import pytest

from tests.compiler.programs import EFFORT, WORDS, Batch
from wyb._compiler.libraries import Trapped
from wyb._compiler.traps import Cause

PROGRAMS, STATES = 5, 40

HEAD = """\
import array, copy, enum, heapq, itertools, math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple
from wyb.kernel import lowest_bit, popcount
LIST, NONE, TUPLE, RANGE = [3, -1, 4, 1], [], (2, 7, 1), range(-2, 9, 3)
BYTES, SMALL, SET = bytes([0, 200, 255]), array.array("b", [-128, 5]), {9, 1, 64}
GRID, RAGGED, PAIRS = [[1, 2], [3, 0]], [[], [1], [0, 2, 1]], [(0, 1), (1, 0), (2, 2)]
FLOATS, FLAGS, MASK, FROZEN = [0.5, -2, 1e300], [True, False], 2**63 - 1, frozenset([8, 0, 3])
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
class Colour(enum.Enum):
    RED, GREEN, BLUE = 4, 5, 7
    def after(self): return COLOURS[(self.value + 1) % 3]
class Spot(NamedTuple):
    row: int
    column: int = 1
@dataclass
class Box:
    items: list
    total: int = 0
    @property
    def size(self): return len(self.items)
    def put(self, item):
        self.items.append(item)
        return self
COLOURS, WORTH, NAMES = list(Colour), {0: 3, 1: -1, 5: 0}, {"a": 1, "bc": 2, "": 0}
MOVES = [("PASS",), ("PUT", 1, 2), ("GO", (0, 1), (2, 3)), "END", None, 7]
def letters(text): return digest([ord(each) for each in text])
def depth_of(n): return 0 if n <= 0 else 1 + depth_of(n // 2) + depth_of(n // 9 - 1)
def around(n, items):
    yield n - 1
    for item in items:
        if item == n: return
        yield from (item, n)
def kind(move):
    match move:
        case ("PASS",) | None: return 0
        case ("PUT", r, c) if r < c: return r + c
        case ("GO", (r, _), [_, c]): return r - c
        case Spot(row=0) | Colour.RED: return 50
        case str(): return len(move)
        case [first, *rest]: return len(rest)
        case int(n): return n
    return -1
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
        "(times(<int>, <int>) >> 40 & 0xFFF); (<int> if <bits> else 5); "
        "<new>; <new>; <new>; <new>; <new>; <new>; <new>; <new>; <new>; <new>; <new>; <new>",
    ),
    "new": (
        "$box.total; len($seen); len($queue); WORTH.get(a, b)",
        "<dict>[<small>]; <dict>.get(<small>, <int>); <dict>.pop(<small>, 2); len(<set>); "
        "$table.setdefault(<small>, <int>); letters(<text>); NAMES.get(<text>, 9); kind(<move>); "
        "<colour>.value; <spot>.row; <spot>[<bool>]; <box>.size; depth_of(<int> % 999); "
        "max(<items>, key=lambda w: w % 3); min(<items>, key=abs, default=<int>); "
        "next((w for w in <items> if w > <small>), <int>); (<maybe> or <int>); $queue.popleft(); "
        "($n := <int>); math.gcd(<int>, <int>); math.isqrt(<int>); Counter(<items>)[<small>]; "
        "sum(p * q for p, q in <pairs>); digest([p - q for p, q in <pairs>]); $x.pop(); "
        "int(str(<small>)); <text>.find(<text>); $seen.pop(); heapq.heappop(sorted(<items>))",
    ),
    "set": (
        "$seen; SET; {a, b, 3}",
        "set(<items>); {<int>, <int>}; (<set> | <set>); (<set> & <set>); (<set> - <set>); "
        "(frozenset(<set>) | <set>); (FROZEN - <set>); {len(s) + min(s) for s in <sets>}; "
        "(<set> ^ <set>); {w * 9 for w in <items>}; <set>.copy(); frozenset(<items>)",
    ),
    "sets": (
        "{frozenset((a, b)), frozenset([c])}; {FROZEN}",
        "{frozenset((w, <small>)) for w in <items>}; {s | {<int>} for s in <sets>}",
    ),
    "dict": (
        "$table; {a: b, 1: c}",
        "dict(<pairs>); {w: <small> for w in <items>}; <dict>.copy(); dict.fromkeys(<items>, 1)",
    ),
    "pairs": (
        "PAIRS; WORTH.items(); enumerate(state)",
        "zip(<items>, <sequence>); enumerate(<items>, <small>); <dict>.items(); set(<pairs>); "
        "sorted(<pairs>, key=lambda p: -p[1]); itertools.product(<sequence>, <tuple>); "
        "itertools.combinations(<list>, 2); itertools.pairwise(<items>); "
        "itertools.zip_longest(<items>, <sequence>, fillvalue=<small>); "
        "((k, len(list(g))) for k, g in itertools.groupby(<items>)); [<spot>, <spot>]",
    ),
    "text": (
        "'a'; 'bc'; ''; 'abcd'[c % 4]",
        "(<text> + <text>); str(<whole> % 9); str(<bool>); "
        "f'{<small>}-{a % 9}'; <text>[<small>:]; <text>.upper(); "
        "<colour>.name; (<text> * (<int> % 3)); <text>.replace('b', <text>); chr(97 + <int> % 26)",
    ),
    "colour": ("Colour.RED; COLOURS[a % 3]", "<colour>.after(); Colour(4 + <small>)"),
    "spot": ("Spot(a); Spot(0, b)", "Spot(<int>, <small>); <spot>._replace(column=<int>)"),
    "box": ("$box", "Box(<list>[:], <int>); <box>.put(<int>); copy.deepcopy(<box>)"),
    "maybe": ("WORTH.get(b); None", "word_at(<list>, <small>); (<int> if <any> else None)"),
    "move": (
        "MOVES[a % 6]; ('PUT', b, c)",
        "<spot>; <colour>; <text>; <list>; <maybe>; (<move> if <any> else <move>)",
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
        "all(<items>); (word_at(<list>, <small>) == <int>); all(w > <small> for w in <items>); "
        "(frozenset(<items>) in <sets>); (<set> <= <set>); (<set> == <set>); (<dict> == <dict>); "
        "(<text> < <text>); (<text> in <text>); (<move> == <move>); (<move> in MOVES); "
        "(<maybe> is None); "
        "(<spot> < <spot>); (<box> == <box>); (<colour> is <colour>); (<small> < <int> <= <int>)",
    ),
    "list": (
        "state; LIST; NONE; $x; $y; state[:3]",
        "(<list> + <list>); (<list> * <small>); <list>[<small>:]; <list>[:<small>]; "
        "<list>[::<small>]; [<int>, <int>]; list(<items>); sorted(<items>); <list>.copy(); "
        "GRID[<small>]; RAGGED[<small>]; [w - 1 for w in <items>]; list(reversed(<list>)); "
        "<box>.items; list(<stream>); sorted(<items>, key=lambda w: w % 4, reverse=<bool>)",
    ),
    "tuple": ("TUPLE; (a, b); PAIRS[c % 3]", "(<int>, <int>, <int>); TUPLE[<small>:]"),
    "whole": ("<int>", "<int>; <int>; <bool>"),
    "number": ("<whole>; <float>", "<whole>; <float>"),
    "sequence": ("<list>; <tuple>; BYTES; SMALL; RANGE", "<list>; <tuple>"),
    "items": (
        "<sequence>; SET; $queue",
        "<sequence>; <sequence>; range(<small>, 5); <set>; <dict>; list(<dict>.values())",
    ),
    "stream": (
        "around(a, state)",
        "around(<int>, <items>); map(abs, <stream>); filter(None, <items>); "
        "(w + $n for w in <stream>); itertools.chain(<items>, <stream>); "
        "itertools.islice(<stream>, <int> % 5); itertools.accumulate(<stream>)",
    ),
    "any": ("<number>; <items>", "<number>; <items>; <text>; <maybe>"),
    "step": (
        "$n += <whole>",
        "$n -= <int>; $n ^= <int>; state[<small>] = <int>; $x[<small>] = <whole>; $x += <items>; "
        "$x, $y = $y, $x; $y = <list>[1:len($y)]; $x.append(<int>); bump(state); "
        "state[1:3] = state[2:4]; $x[<small>:] = <sequence>; "
        "for $w in <items>: $n += $w; for $w in state[:4]: state[2] += $w % 5; if <any>: $n -= 1; "
        "$seen.add(<int>); $seen.discard(<small>); $seen |= <set>; $seen -= <set>; "
        "$table[<small>] = <int>; $table[<small>] += 1; del $table[<small>]; "
        "$table.update(<pairs>); "
        "$queue.appendleft(<int>); $queue.extend(<items>); $box.total += <int>; $box = <box>; "
        "$box.items = $x; $x.sort(key=abs); $x.insert(<small>, <int>); $x.remove(<small>); "
        "for $w in <stream>: $x.append($w) if len($x) < 50 else $x.pop(0); $n, *$y = <list>; "
        "for $w in <items>: $seen.discard($w); "
        "$queue.rotate(<small>); del $x[<small>:<small>]; "
        "while $queue and $n < 9: $n += 1 + $queue.pop() % 3",
    ),
}


def derive(kind, depth, rng):
    leaves, branches = GRAMMAR[kind]
    form = rng.choice((branches if depth > 0 and rng.random() < 0.8 else leaves).split("; "))
    below = depth - (not re.fullmatch(r"<\w+>", form))
    return re.sub(r"<(\w+)>", lambda part: derive(part[1], below, rng), form)


START = [
    "$n, $x, $y, $box = c, state[:4], [a, 1], Box([b])",
    "$seen, $table, $queue = {a, 2}, defaultdict(int, {0: c}), deque([a, b])",
]
END = "state[6] = digest([*$x, *$y, *$seen, *$table, *$table.values(), *$queue, *$box.items]) ^ $n"


def program(rng):
    steps = [derive("step", 2, rng) for _ in range(rng.randrange(4))]
    return "\n".join([*START, *steps, END, derive("number", 3, rng)]).replace("$", "")


def word(rng):
    edge = rng.choice([2**31, 2**53, 2**62, 2**63 - 2]) * rng.choice([1, -1]) + rng.randint(-1, 1)
    return edge if rng.random() < 0.1 else rng.randint(-4, 9)


@pytest.mark.parametrize("seed", range(EFFORT))
def test_random_programs_agree(seed):
    rng = random.Random(seed)
    batch = Batch(HEAD, [program(rng) for _ in range(PROGRAMS)], wideness=seed % 3)
    states = [[word(rng) for _ in range(WORDS)] for _ in range(STATES)]
    found = batch.differences(states, excused=set(Cause) - {Cause.ERROR})
    assert not found, "\n".join(f"{case}\n{answers}" for case, answers in found.items())
    answers = [batch.compiled(case, words) for case in range(PROGRAMS) for words in states]
    untaken = [x for x in answers if isinstance(x, Trapped) and x.cause is Cause.UNSUPPORTED]
    assert len(untaken) < len(answers) / 2
