"""`export --language c`: each file is built by the system's compiler, and run."""

import io
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wyb
from tests.agents.engine_games import STONES
from tests.auto.test_scores import drawn_at_random
from tests.support import ROOT
from tests.test_tutorial import blocks
from wyb._export.c.syntax import Unit
from wyb._rules.game_loader import load_game
from wyb._rules.samples import random_steps

PATIENCE = Path(__file__).with_name("patience.py")
TO_C = ("--language", "c", "--out", "bot.c")
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

# It gains a millisecond whenever it is read, and counts a turn's on standard error.
CLOCK = """
#include <stdio.h>
#include <time.h>
static long ticks, before;
int counted(int clock, struct timespec *now) {
    now->tv_sec = ++ticks / 1000, now->tv_nsec = ticks % 1000 * 1000000;
    return 0;
}
int flushed(FILE *file) {
    fprintf(stderr, "%ld\\n", ticks - before), before = ticks;
    return fflush(file);
}
"""


def build(compiler, *arguments):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    subprocess.run([compiler, *arguments, "-o", "bot", "-lm"], check=True)


def run(script=""):
    return subprocess.run(["./bot"], input=script, capture_output=True, text=True, check=True)


def searches(said):
    return re.findall(r"info (depth .* nodes \d+) .*\n(bestmove .*)", said)


@pytest.fixture
def engine(cli, monkeypatch):
    monkeypatch.setattr("os._exit", sys.exit)

    def said(script, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(script))
        return cli("engine", *arguments).out

    return said


def site_game(bot, starts):
    """CodinGame's side of a game, with a random opponent. Returns the bot's number of moves."""
    rng, marks, last, side, turns = random.Random(0), {}, None, starts, 0

    def has_line(owners):
        return any(
            owners[a] is not None and owners[a] == owners[b] == owners[c] for a, b, c in LINES
        )

    while True:
        boards = [
            [(3 * (n // 3) + at // 3, 3 * (n % 3) + at % 3) for at in range(9)] for n in range(9)
        ]
        held = [[marks.get(cell) for cell in board] for board in boards]
        won = [
            next((x for x in (0, 1) if has_line([m if m == x else None for m in each])), None)
            for each in held
        ]
        free = [[c for c in boards[n] if c not in marks and won[n] is None] for n in range(9)]
        legal = (last and free[last[0] % 3 * 3 + last[1] % 3]) or [c for each in free for c in each]
        if has_line(won) or not legal:
            return turns
        if side:
            rows = [last or (-1, -1), [len(legal)], *legal]
            print(*(" ".join(map(str, row)) for row in rows), sep="\n", file=bot.stdin, flush=True)
            last, turns = tuple(map(int, bot.stdout.readline().split())), turns + 1
            assert last in legal
        else:
            last = rng.choice(legal)
        marks[last], side = side, 1 - side


def test_the_page_for_codingame(cli):
    for name in ("ultimate.py", "ultimate_main.c"):
        shutil.copy(ROOT / "docs/examples" / name, ".")
    quicker = {
        "check-game": "--games 2",
        "train": "--games 16 --depth 1 --test-games 0 --workers 1",
    }
    lines = blocks("docs/contests.md", "sh")[0].replace("--time 60", "").splitlines()
    for words in (shlex.split(line)[1:] for line in lines):
        finished = cli(*words, *quicker.get(words[0], "").split())
        assert finished.status == 0, finished.out + finished.err
    assert len(lines) == 3 and len(Path("bot.c").read_text().encode("utf-16-le")) <= 200_000
    Path("clock.c").write_text(CLOCK)
    subprocess.run(["cc", "-c", "clock.c"], check=True)
    build("cc", "-std=c17", "-Dclock_gettime=counted", "-Dfflush=flushed", "bot.c", "clock.o")
    for starts in (1, 0):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(["./bot"], text=True, **pipes) as bot:
            turns = site_game(bot, starts)
            first, *later = map(int, bot.communicate()[1].split())
        assert len(later) + 1 == turns > 8
        assert 500 < first < 1000 and 50 < max(later) < 100


def test_it_searches_as_the_engine_does_even_when_a_state_outgrows_its_bytes(cli, engine):
    wyb.Weights.create({"odd_stones": 1, "second.odd_stones": 3}, game=PATIENCE).save("w.xml")
    assert cli("export", "w.xml", "--game", PATIENCE, *TO_C).status == 0
    assert load_game(PATIENCE).build.width == 1
    build("c++", "-x", "c++", "bot.c")
    opening = "position startpos moves Split,0 take_some_stones-1,3"
    commands = [
        "position startpos|go depth 5|go nodes 3000",
        f"{opening}|go depth 4|{opening} rest REST rest|go depth 4|query gameover|query p1turn",
        f"{opening} REST REST REST REST|query result|go depth 3",
        f"uginewgame|position startpos moves{' WAIT' * 24}|go depth 6",
        f"position startpos moves{' WAIT' * 40}|go depth 5",
        "position startpos moves Split,0 Split,1 take_some_stones-2,3|go depth 14",
        "position startpos moves Split,2|go depth 1",
    ]
    script = "|".join([*commands, ""]).replace("|", "\n")
    theirs, ours = run(script), engine(script, "w.xml", "--game", PATIENCE)
    assert load_game(PATIENCE).build.width > 1
    assert searches(theirs.stdout) == searches(ours) and len(searches(ours)) == 8
    assert re.findall("response.*", theirs.stdout) == re.findall("response.*", ours)
    assert theirs.stdout.endswith("the illegal move 'Split,2'\nbestmove (none)\n")
    assert theirs.stderr == ""

    said = run("ugi\r\ngo infinite\nisready\nstop\ngo movetime 9999999\nquit\ngo").stdout
    assert re.findall(r"(?m)^(?:ugiok|readyok|bestmove)", said) == [
        "ugiok",
        "readyok",
        *["bestmove"] * 2,
    ]
    assert not wyb.match("ugi:./bot", "random", game=PATIENCE, games=2, clock="1+0.01").forfeits


def test_a_shipped_game_keeps_its_book_and_its_own_limit(cli, engine):
    assert cli("export", "classic", "--nodes", 900, *TO_C, "--json").json["book"]
    build("cc", "bot.c")
    late = "position startpos moves 0,1 7,6 1,0 6,7 0,5 7,2 1,5 6,2"
    script = f"go depth 9\n{late}\ngo depth 9\n"
    theirs, ours = run(script).stdout, engine(script, "classic,book=on,nodes=900")
    assert theirs.splitlines()[0] == ours.splitlines()[0]
    assert searches(theirs) == searches(ours) != []


def test_an_evaluation_is_rounded_to_fit_and_joins_an_authors_own_program(cli, monkeypatch):
    monkeypatch.setattr("wyb._cli.commands.export._GAMES", 4)
    game = load_game("fencemaster", size=3)
    (weights := drawn_at_random(game, "auto", width=128)).save("w.xml")
    export = (
        "export",
        "w.xml",
        "--game",
        "fencemaster",
        "--size",
        3,
        "--protocol",
        "evaluation",
        *TO_C,
    )
    found = cli(*export, "--max-characters", 18_000, "--json").json
    assert found["characters"] == len(Path("bot.c").read_text()) <= 18_000
    assert found["rounding"]["games"] == 4

    positions = [position for position, _ in random_steps(game.start(), 50)]
    states = json.dumps([each.words().tolist() for each in positions]).translate({91: 123, 93: 125})
    Path("mine.cpp").write_text(f"""#include "bot.c"
        #include <utility>
        using namespace std;
        long states[][{game.state_size}] = {states};
        template <class T> T W(T R) {{ return pair<T, T>(R, T(0)).first; }}
        int main() {{ for (auto &each : states) printf("%g ", W(wyb_evaluate(each))); }}""")
    build("c++", "-Wno-narrowing", "mine.cpp")
    exact = np.array([weights.model.score(each, each.side) for each in positions])
    assert 0 < (np.array(run().stdout.split(), float) - exact).std() < exact.std() / 5

    before = Path("bot.c").read_text()
    assert "no --width would do" in cli(*export, "--max-characters", 3000).refusal
    width = re.search(r"--width (\d+)", cli(*export, "--max-characters", 13_000).refusal)[1]
    assert Path("bot.c").read_text() == before
    drawn_at_random(game, "auto", width=int(width)).save("w.xml")
    assert cli(*export, "--max-characters", 13_000).status == 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("if state[0] > 99: print(move)", "calls print"),
        ("assert len(str(move) * 17) > 0", "makes a string of over 16 bytes"),
    ],
)
def test_what_would_run_in_python_is_refused_by_its_line(cli, line, reason):
    text = STONES.read_text().replace(
        "def play(state, move):\n", f"def play(state, move):\n    {line}\n"
    )
    Path("game.py").write_text(text)
    wyb.Weights.create(game="game.py").save("w.xml")
    said = cli("export", "w.xml", "--game", "game.py", *TO_C).refusal
    number = text[: text.index(line)].count("\n") + 1
    assert re.search(f"game.py, line {number}: cannot export this to C.* {reason}", said)
    assert not Path("bot.c").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classic --out a.c --language rust", "python, c"),
        ("classic --out a.py --language c", "must end in .c"),
        ("classic --out a.c --language c --clock 5", "--clock can have no effect"),
        ("classic --out a.c --language c --protocol agent", "ugi, evaluation"),
        ("classic --out a --main mine.c", "--main can have no effect"),
        ("classic --out a --max-characters 99", "--max-characters can have no effect"),
        ("classic --out a.c --language c --main none.c", "none.c"),
        ("classic --out mine.c --language c", "is not an earlier export"),
        ("mcts --out a.c --language c", "has no weights"),
    ],
)
def test_refusals(cli, arguments, message):
    Path("mine.c").write_text("int main() {}")
    assert message in cli("export", *arguments.split()).refusal
    assert [*map(str, Path().iterdir())] == ["mine.c"]


def test_shortening_keeps_what_code_means(cli):
    code = """
    #define TWICE(a, b) ((a) - -(b))
    static long unused(void) { return missing(); }
    long wyb_sum(long a0){\nlong t1,t2,t3;\nt1=(a0+1L);\nt2=(t1)*(a0);\nt3=(t2-1L);
    a0=0;return TWICE(t3, TWICE(a0, 1)) + +sizeof "a, \\" b";}
    """
    unit = Unit(re.sub(r"(?m)^ +", "", code))
    for text in (unit.plain(), unit.tight()):
        Path("bot.c").write_text(
            f'{text}#include <stdio.h>\nint main() {{ printf("%ld", wyb_sum(4)); }}'
        )
        build("cc", "bot.c")
        assert run().stdout == "27"


def test_the_manuals_formula_gives_the_score():
    exec(formula := blocks("docs/weights.md", "python")[1], scope := {})
    last = formula[formula.index("linear =") :]
    for weights in (scope["weights"], wyb.Weights.load("champion"), wyb.Weights.load("standard")):
        position = weights.game.start()
        for ply in range(6):
            position = position.play(position.legal_actions()[3 * ply])
            exec(last, scope := {"np": np, "weights": weights, "x": weights.inputs(position)})
            exact = weights._model.score(position._inner, position._inner.side)
            # The search's rounding of a 128-wide network has a deviation of 0.005.
            assert scope["score"] == pytest.approx(exact, abs=0.025 * weights.scale)
