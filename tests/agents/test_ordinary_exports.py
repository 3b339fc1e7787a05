"""Exports of games in ordinary Python: classes, containers, globals and the standard library."""

# ruff: noqa: E501 (tables of cases)
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import wyb
from scripts._old_python import find_old_python
from tests.support import ROOT, random_weights
from wyb._export.assembly import Assembly
from wyb._export.checking import executed
from wyb._export.sources import Sources
from wyb._rules.game_loader import load_game
from wyb._rules.usercode.files import UserFile

pytestmark = pytest.mark.usefixtures("rough_timing")

GAMES = ROOT / "tests/games/ordinary"
SELF_PLAY = """
import json, sys
sys.path.insert(0, ".")
import mine
players, actions = [mine.Player(side) for side in ("white", "black")], []
while len(actions) < 16 and not players[0]._session.is_over():
    actions.append(players[len(actions) % 2].action(0))
    players[len(actions) % 2].update(json.loads(json.dumps(actions[-1])))
print(json.dumps(actions))
"""


@pytest.mark.parametrize(
    ("game", "version", "form"),
    [
        (ROOT / "scripts/benchmarks/games/cachex.py", "3.8", "--single-file --out mine.py"),
        (GAMES / "go.py", "3.10", "--out mine"),
    ],
)
def test_it_plays_legal_moves_on_the_python_that_it_names(cli, game, version, form):
    Path("one.py").write_text("import wyb.kernel\nf = wyb.kernel.feature(lambda state, side: 1)")
    random_weights(load_game(game), "standard+one.py", seed=1).save("w.xml")
    done = cli("export", "w.xml,depth=1,features=one.py", "--game", game, *form.split())
    assert ("It needs Python 3.10 or later, for match (" in done.out) == (version == "3.10")
    python = (version == "3.8" and find_old_python()) or sys.executable
    position = wyb.load_game(game).start()
    actions = json.loads(subprocess.check_output([python, "-I", "-S", "-c", SELF_PLAY]))
    for action in actions:
        position = position.play(action)
    assert len(actions) == 16 or position.winner  # two passes may end it early


def test_an_evaluation_takes_the_callers_own_state(cli):
    game = GAMES / "draughts.py"
    random_weights(load_game(game), "standard", seed=1).save("w.xml")
    options = "--game", game, "--protocol", "evaluation", "--out", "mine.py"
    assert cli("export", "w.xml", *options, "--json").json["python"] == "3.8"
    export, state = executed(Path("mine.py").read_text()), runpy.run_path(game)["start"]()
    state.squares[0][1] = None
    assert export.evaluate(state) == export.WEIGHTS["material"] != 0


def carried(source):
    """A file's function `f`, what an export makes of it, and the Python that this needs."""
    function = UserFile(f"my_{abs(hash(source))}.py", source.encode()).module.f
    assembly = Assembly(sources := Sources())
    assembly.add(sources.generated("subject = f", {"f": function}))
    text = "\n".join(line for part in assembly.parts() for line in part)
    return function, executed(text).subject, sources.need.version


PROGRAMS = {
    "a global": "n = 0\ndef f():\n global n\n n += 2\n return n",
    "a memo": "M = {}\ndef f():\n M[len(M)] = 1\n return sorted(M)",
    "scratch space": "S = [0]\ndef f():\n S[0] += 1\n return S[0]",
    "a list's helper": "def g(a, b):\n a += b\n return a + b\ndef f():\n a = [1]\n return g(a, [2]), a",
    "a table of lists": "T = [[1, 2]]\ndef f(): return T[0] + [3], T.copy(), T == [[1, 2]]",
    "tuples as keys": "T = {(0, 1): 5}\ndef g(t): return t[0, 1]\ndef f(): return g(T)",
    "scopes": "x = [1]\ndef f(): return [x + 1 for x in x], x, (lambda x=x: x)()",
    "a cache": "import functools\n@functools.cache\ndef g(n): return n and g(n - 1) + n\nf = lambda: g(5)",
    "a decorator": "def d(h): return lambda *a, k=2: h(*a) * k\n@d\ndef f(): return 4",
    "containers": "from collections import *\nD = defaultdict(list, a=deque('xy', 3))\n"
    "C, F = Counter('aab'), {frozenset([1]): {2}}\ndef f(): return D['a'], D['b'], C['z'], F",
    "a sentinel": "E = object()\nT = [E]\ndef f(): return T[0] is E",
    "made classes": "import collections, enum\nP = collections.namedtuple('P', 'x y', defaults=[4])\n"
    "E = enum.IntEnum('E', 'a b')\nT = {E.b: P(1)}\ndef f(): return repr(T), P(2).y",
    "a dataclass": "from dataclasses import *\nfrom typing import ClassVar\nsize = 3\n"
    "@dataclass\nclass A:\n n: ClassVar[int] = 1\n k: InitVar[int]\n size: int = size\n"
    " def __post_init__(self, k): self.size += k + size\n"
    "class B(A):\n def __repr__(self): return str(super().__repr__()[2:])\n"
    "def f(A=B(1)): return repr(A), repr(B(2, 0)), type(A).__name__",
    "the library": "import re, fractions, heapq\nR, H = re.compile('a+'), fractions.Fraction(1, 2)\n"
    "def f(): return R.findall('aab'), H * 3, heapq.nsmallest(1, [2, 1])",
    "text": "S = 'a\\n\"'\ndef f(): return f'{S[1]}{S!r}'",
}


@pytest.mark.parametrize("source", PROGRAMS.values(), ids=PROGRAMS)
def test_meaning_is_kept(source):
    function, exported, version = carried(source)
    assert ([exported(), exported()], version) == ([function(), function()], "3.8")


@pytest.mark.parametrize(
    ("source", "version"),
    [
        ("def f(): return (5).bit_count()", "3.10"),
        ("import math\ndef f(): return math.lcm(2, 3)", "3.9"),
        ("from itertools import pairwise as p\ndef f(): return [*p('ab')]", "3.10"),
        ("def f(): return [*zip('a', 'b', strict=True)], 'ab'.removeprefix('a')", "3.10"),
        ("def f(): return {1: 2} | {}", "3.9"),
        ("def f(): return isinstance(1, int | str)", "3.10"),
        ("import enum\nclass E(enum.StrEnum): A = 'a'\ndef f(): return E.A", "3.11"),
        (
            "import dataclasses\n@dataclasses.dataclass(slots=True)\nclass A: x: int | None = 1\n"
            "def f(a=A()): return a.x",
            "3.10",
        ),
        ("def unused(): return (5).bit_count()\ndef f(a: list[int] | None = 1): return a", "3.8"),
    ],
)
def test_it_says_which_python_it_needs(source, version):
    function, exported, needed = carried(source)
    assert (exported(), needed) == (function(), version)


@pytest.mark.parametrize(
    "source",
    [
        "import numpy\ndef f(): return numpy.zeros(3)",
        "from scipy.special import comb\ndef f(): return comb(3, 2)",
        "import numpy; T = {1: numpy.random.default_rng()}\ndef f(): return T",
        "import numpy; T = numpy.arange(3)\ndef f(): return T.sum()",
        "import numpy\nf = lambda: [numpy.linalg.det for _ in 'a']",
        "\ndef f(): return open('table.txt').read()",
    ],
)
def test_what_it_cannot_carry_is_refused_by_its_line(source):
    with pytest.raises(wyb.WybError, match=r"^my_\d+.py, line 2: cannot export this"):
        carried(source)
