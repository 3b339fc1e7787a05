"""The Python that people write first: classes, containers, generators, strings and patterns."""

import re

import pytest

from tests.compiler.programs import Batch
from tests.compiler.test_meaning import STATES

pytestmark = pytest.mark.usefixtures("unoptimised")

HEAD = """\
import bisect, copy, dataclasses, enum, functools, heapq, itertools, math, operator
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from typing import NamedTuple
import numpy as np
TABLE, EDGES = np.int8([[1, -2], [100, 100]]), {frozenset((n, n + 1)) for n in range(12)}
ODDS = frozenset({1, 3})
class Colour(enum.Enum):
    RED = "r"
    BLUE = "b"
    @property
    def other(self): return Colour.BLUE if self is Colour.RED else Colour.RED
    def sign(self): return 1 if self == Colour.RED else -1
class Way(enum.Enum):
    UP = (-1, 0)
    LEFT = (0, -1)
    DOWN = (1, 0)
class Rank(enum.IntEnum):
    PAWN = 1
    KING = 5
class Tag(enum.StrEnum):
    GO = "go"
    STOP = "stop"
class Spot(NamedTuple):
    row: int
    column: int = 7
    def moved(self, by): return Spot(self.row + by, self.column)
Pair = namedtuple("Pair", "first second")
@dataclass(frozen=True, order=True)
class Coord:
    r: int
    c: int
    def __add__(self, other): return Coord(self.r + other.r, self.c + other.c)
    def __neg__(self): return Coord(-self.r, -self.c)
    def __iter__(self):
        yield self.r
        yield self.c
@dataclass
class Box:
    items: list = field(default_factory=list)
    total: int = 0
    def put(self, item):
        self.items.append(item)
        self.total += item
    @property
    def size(self): return len(self.items)
    @staticmethod
    def twice(x): return 2 * x
    @classmethod
    def of(cls, x): return cls([x], x)
class Forest:
    def __init__(self, n): self.parent = list(range(n))
    def find(self, x):
        if self.parent[x] != x: self.parent[x] = self.find(self.parent[x])
        return self.parent[x]
    def __len__(self): return len(self.parent)
class Link:
    def __init__(self, value, rest=None): self.value, self.rest = value, rest
OTHER, WORTH = {0: 1, 1: 0}, {"P": 1, "N": 3, "K": None, "longer name": 2.5}
NEAR = {(r, c): [(r + 1, c), (r, c + 1)][: 1 + r % 2] for r in range(4) for c in range(4)}
BY_COLOUR, NESTED = {Colour.RED: (1, 2), Colour.BLUE: (3, 4)}, [{1: {2, 3}}, {4: {5}, 6: set()}]
MANY = {f"k{n}": n for n in range(30)}
FILES, ALPHABET, STONES = "abcdefgh", "abcdefghijklmnopqrstuvwxyz", "·●○"
MOVES = [("PASS",), ("PLACE", 1, 2), ("MOVE", (0, 1), (2, 3)), "RESIGN", None, 7]
def double(x): return 2 * x
def square(x): return x * x
HANDLERS, STEPS = {"d": double, "s": square}, [double, square]
def digest(items):
    total = 7
    for item in items:
        if isinstance(item, (tuple, list, Coord)): item = digest(item)
        elif isinstance(item, str): item = sum(ord(x) * (n + 1) for n, x in enumerate(item))
        elif item is None: item = -9
        total = (total * 31 + item) % 1_000_003
    return total
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def is_even(n): return n <= 0 or is_odd(n - 1)
def is_odd(n): return n > 0 and is_even(n - 1)
def around(cell):
    for step in (-1, 1):
        if cell + step >= 0: yield cell + step
    yield from range(cell % 3)
def paths(at, path, seen):
    yield path
    for to in (at + 1, at + 2):
        if to < 5 and to not in seen:
            seen.add(to)
            yield from paths(to, path + (to,), seen)
            seen.remove(to)
def evens(items): return (x for x in items if x % 2 == 0)
def best_of(items, key): return max(items, key=key)
def add_all(*numbers, scale=1): return scale * sum(numbers)
@functools.cache
def cached(n): return n * 3
def kind(move):
    match move:
        case ("PASS",) | None: return 0
        case ("PLACE", r, c) if r < c: return r + c
        case ("MOVE", (a, b), [c, d]): return a + b + c + d
        case str(): return len(move)
        case Spot(row=0): return 50
        case Coord(r, c): return r * c
        case [first, *rest]: return len(rest)
        case int(n) as whole: return n + whole
    return -1
"""

CLASSES = """\
Colour.RED.other.sign() + list(Colour)[a % 2].other.sign(); Way.UP.value[0] + list(Way)[a].value[1]
ord(Colour("rb"[a]).name[0]); Rank(a) + 1; len(str(list(Rank)[a % 2])); sum(w.value[0] for w in Way)
list(Tag)[a % 2] == "go"; len(f"{list(Tag)[a % 2]}!"); Colour["RED" if a else "BLUE"].sign()
Spot(a).moved(b).row + Spot(column=c, row=1)[1]; digest(Spot(a, b)._replace(row=c)); Pair(a, b) == (a, 2)
digest(-(Coord(a, b) + Coord(c, 1))); Coord(a, b) < Coord(b, c); Coord(a, b) == (a, b)
dataclasses.replace(Coord(a, b), c=5).c; Box.twice(a) + Box.of(b).total; Box([a], b) == Box([1], 2)
len({Coord(a, 0), Coord(b, 0), Coord(c, 0)}); fib(b + 8); is_even(abs(a)); add_all(a, b, scale=c)
HANDLERS["ds"[a % 2]](b) + STEPS[c % 2](b) + sum(f(a) for f in STEPS); cached(a); add_all(*(a, b), c)"""
CONTAINERS = """\
OTHER[a]; OTHER.get(a) is None; OTHER.get(a, b); WORTH["PNK"[a]] or 0; WORTH["longer name"]
digest(NEAR[a % 4, b % 4]); (a, b) in NEAR; digest(NEAR.keys()); sum(map(len, NEAR.values()))
BY_COLOUR[list(Colour)[a % 2]][b % 2]; b in NESTED[a % 2].get(1, ()); MANY[f"k{a + b}"]
digest({a: b, c: a, b: 1}.items()); digest({x: x * x for x in state}.values()); len(dict(zip(state, FILES)))
Counter(state)[a] + Counter(state).most_common(1)[0][0]; digest(dict.fromkeys(state)); {a: 1} == {b: 1}
digest(set(state)); digest({(a, b), (b, c), (c, a)}); digest({x * 37 for x in range(b * 9)})
digest(set(state) | {a + 64}); digest(set(state) - {b}); digest(set(range(20)) & set(state))
digest(sorted(set(state) ^ {a, 9})); {a, b} <= set(state[1:]); {a} == {b}; set(state).isdisjoint([9, c])
digest(sorted({"x", FILES[a]})); min(set(FILES)) == "a"; set(state).pop(); a in {Colour.RED, 1, None}
digest(sorted(zip(state, FILES), key=lambda p: -p[0])); digest(sorted(state * 5, key=abs, reverse=True))
max(enumerate(state), key=lambda p: p[1])[0]; min(a, b, key=abs); best_of(state, lambda x: -abs(x - b))
next(x for x in state if x > b); next((x for x in state if x > 4), -1); next(iter(state))
digest(zip(*[state[:3], state[3:6]])); digest([*state[:a], 1, *(b, c)]); digest((a,) * b + tuple(state))
digest(itertools.product(range(a), "xy")); digest(itertools.product((a, b), repeat=3))
digest(itertools.combinations(state[:4], 2)); digest(itertools.permutations((a, b, c)))
digest(itertools.chain(state, [a], range(b))); digest(itertools.pairwise(state)); digest(evens(state))
digest(itertools.islice(itertools.count(a), 2, 9, 3)); digest(itertools.accumulate(state))
digest(itertools.takewhile(lambda x: x, state)); digest(zip(itertools.cycle("ab"), state))
digest(zip(evens(state), around(b), state)); functools.reduce(operator.xor, state); digest(filter(None, state))
digest(itertools.chain.from_iterable(NEAR.values())); digest(around(a)); digest(paths(a % 3, (), set()))
math.isqrt(abs(a) * 1000) + math.gcd(a, b) + math.comb(5, abs(a)) + math.prod(state[:2]); math.hypot(a, b)
[x for x in state if x > 8] == []; (y := a + 1) * y; bin(a).count("1"); kind(MOVES[(a + b) % 6])
kind(("PLACE", a, b)) + kind(Spot(a)) + kind(Coord(a, b)) + kind(state); digest(MOVES[:4])"""
STRINGS = """\
digest(str(a < b)) + float(); digest(f"{FILES[a]}{b + 1}-{c}"); int(str(a * 37)) + 1; ALPHABET.index(FILES[b]); FILES[a] in ALPHABET[2:9]
"bc" in FILES[b:]; FILES[a].upper() < "C"; digest("a1-b2".replace("-", str(a)).split("1")); chr(97 + a) == "b"
STONES[a % 3] == "●"; digest("-".join(map(str, state[:3]))); FILES[::-1].startswith(FILES[a]); len("ab" * b)
digest("x  y z".split()[a]); "Pn"[a % 2].isupper() + "1a"[b % 2].isdigit(); FILES[a:b] or 5 == 5 and 1"""
RARER = """\
digest(itertools.combinations(state[:3], b)); digest(itertools.combinations_with_replacement((a, b), 2))
digest([(k, len(list(g))) for k, g in itertools.groupby(state, key=abs)]); hash((a, (b, -1))) ^ hash(frozenset(state))
digest(itertools.zip_longest(state[:a], "xy")); digest(itertools.chain(*[[w] * w for w in state]))
digest(set().union(*[{w * 9} for w in state if w])); digest(({a: 1} | {b: 2}).items()); math.lcm(a, b)
bisect.bisect((0, 2, 2), a) + 4 * bisect.bisect_left((0, 2, 2), b); min(range(8), key=state.__getitem__)
max([Spot(a), Spot(b, 1)], key=operator.attrgetter("row")).column; digest(f" {a} b ".strip())"""
NUMPY = """\
np.sqrt(abs(a)) + np.abs(b); np.minimum(a, 0.5) * 3 // 2; np.maximum(a, b) // 2; np.int64(a / 2)
np.sum(state[:3]) + np.count_nonzero(state); TABLE[a % 2].sum() + TABLE[b % 2].mean()"""
STATEMENTS = [
    "q = deque(state)\nq.rotate(a)\nx = list(q)\ndel x[b:c]\ndigest(x)",
    "s = t = frozenset(state)\nt |= {a + 20}\ndigest(t - {b}) + len(s) + isinstance(t & s, set)",
    "t = ODDS | {a}\ns = t\nt -= {1}\nlen(s) + (frozenset((a, b)) in EDGES) + (frozenset(state) == ODDS)",
    "d = defaultdict(int)\nfor s in {frozenset((w, a)) for w in state}: d[min(s)] += len(s)\ndigest(d.items())",
    "box = Box()\nbox.put(a)\nother = copy.deepcopy(box)\nother.put(b)\nbox.size + other.total",
    "d = {0: Box([a]), 1: Box([b])}\ne = copy.deepcopy(d)\ne[0].put(b)\nd[0].size + 3 * e[0].size",
    "x = [a]\nbackwards = reversed(x)\nx.append(5)\nsum(backwards)",
    "f = Forest(6)\nfor x in range(5): f.parent[x] = x + (x < b)\nf.find(0) + len(f)",
    "x = None\nfor w in state[:a]: x = Link(w, x)\nn = 0\nwhile x: n, x = n + x.value, x.rest\nn",
    "q, n = deque([a]), 0\nwhile q and n < 40:\n n += 1\n x = q.popleft()\n if x < 9: q.extend((x + 2, x + 3))\n q.appendleft(1) if n == 3 else None\ndigest(q)",
    "d = defaultdict(list)\nfor n, w in enumerate(state): d[w].append(n)\ndel d[0]\ndigest(d.items())",
    "d = {}\nfor n in range(b * 20): d[n * 7 % 50] = d.get(n * 7 % 50, 0) + d.pop(n, 1)\ndigest(d.items())",
    "h = [(w, n) for n, w in enumerate(state)]\nheapq.heapify(h)\nheapq.heappush(h, (a, 9))\ndigest([heapq.heappop(h), h])",
    "x = a\nx = [x, b] if b else [c]\nx = len(x), x\ndigest(x)",
    "x = 0\nfor w in state[:b]: x += 0.5 * w if w > 2 else w\nstate[x] + 2**60 + x",
    "best = None\nfor n, w in enumerate(state):\n if best is None or w > best[0]: best = w, n\ndigest(best)",
    "first, *rest, last = state[: b + 1]\ndigest([first, rest, last])",
    "x = [1, 2, 3]\ny = x\ny[a] = 9\nx.insert(b, 4)\nx.remove(2)\nx.reverse()\ndigest(y) + x.pop()",
    "g = [[0] * 3 for _ in range(2)]\nh = [g[0]] * 2\nh[a][b] += 1\ndigest(g + h)",
    "x = list(state)\nx[a:b] = [7]\nx[::2] = x[::2][::-1]\nx.sort(reverse=True)\ndigest(x)",
    "for w in state:\n if w == b + 1: break\nelse: w = -5\nw",
    "n = 0\ndef count(x):\n nonlocal n\n n += x\ncount(a)\ncount(b)\nn",
    "seen, n = set(), 0\ndef go(x):\n nonlocal n\n n += 1\n seen.add(x)\n return 1 + sum(go(y) for y in near(x) if y not in seen)\ndef near(x): return [y for y in (x - 1, x + 2) if -9 < y < b + 3]\ngo(a) * n",
    "f = lambda x, k=a: x * k + b\nb += 1\nf(c)",
    "x = ()\nfor w in state[:b]: x += (w,)\ndigest(x) + (x in {(), (1, 2)})",
    "s = set(range(b * 3))\ns -= {1, a}\ns.discard(2)\nt = s.copy()\nt |= {40, c}\nt &= set(range(50))\ndigest(s) + digest(t)",
    "s = {a}\nfor x in s: s.add(x + b)\nlen(s)",
    "try: x = 10 // a\nexcept ZeroDivisionError: raise\nassert x > 0, f'{x!r}'\nx",
]
GROUPS = {
    "classes": re.split(r"; |\n", CLASSES),
    "containers": re.split(r"; |\n", CONTAINERS),
    "strings": re.split(r"; |\n", STRINGS) + re.split(r"; |\n", NUMPY),
    "rarer": re.split(r"; |\n", RARER),
    "statements": STATEMENTS,
}


@pytest.mark.parametrize("group", GROUPS)
def test_it_compiles_whole_and_gives_what_python_gives(group):
    found = Batch(HEAD, GROUPS[group]).differences(STATES)
    assert not found, "\n".join(f"{case}\n  {answers}" for case, answers in found.items())
