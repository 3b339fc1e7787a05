"""In every sample game, each legal move can be reached, and no clicks play another."""

import random
import re
from pathlib import Path

import pytest

from tests.support import ROOT
from wyb._play.action_text import notation
from wyb._rules.game_loader import load_game
from wyb._web.line import Line

SAMPLES, EXAMPLES = ROOT / "scripts/benchmarks/games", ROOT / "docs/examples"

# The page's own board, with no game around it. Each attempt gives the move that its clicks played,
# how many that took, and the moves that are then offered by name.
ATTEMPTS = """async ([position, attempts]) => {
    const { Board } = await import("./static/board.js");
    window.clicked ??= new Board((move) => (window.played = move), () => {});
    return attempts.map((cells) => {
        clicked.show(position, "");
        window.played = null;
        const at = cells.findIndex((name) => {
            const cell = document.querySelector(`[data-cell="${name}"]`);
            cell.dispatchEvent(new MouseEvent("click", { bubbles: true }));
            return played !== null;
        });
        const buttons = document.querySelectorAll("#dock button:not([aria-disabled=true])");
        return [played, at + 1, [...buttons].map((each) => each.textContent)];
    });
}"""


def squares(position, action):
    return re.findall(r"[a-z]\d+", action)


def pairs(position, action):
    """The last numbers, two by two."""
    numbers = re.findall(r"\d+", str(action))
    numbers = numbers[len(numbers) % 2 :]
    return [*map(",".join, zip(numbers[::2], numbers[1::2], strict=True))]


def landing(position, column):
    rows = [row.split() for row in str(position).splitlines()]
    return [f"{max(at for at, row in enumerate(rows) if row[column] == '.')},{column}"]


GAMES = {
    "gomoku": squares,
    **dict.fromkeys(["wyb", "wumpus", "fencemaster", Path(__file__).with_name("siege.py")], pairs),
    **{SAMPLES / f"{name}.py": squares for name in ("chess", "othello", "breakthrough")},
    **{SAMPLES / f"{name}.py": pairs for name in ("towers", "guards", "cachex")},
    **{
        EXAMPLES / f"{name}.py": pairs
        for name in ("breakthrough", "freckers", "tetress", "ultimate")
    },
    EXAMPLES / "connect_four.py": landing,
}


def lines_of(game, rng, plies):
    position, moves = game.start(), []
    while not position.winner and len(moves) <= max(plies):
        if len(moves) in plies:
            yield Line.replay(game.start(), moves)
        move = rng.choice(position.moves())
        moves.append(notation(position.action(move)))
        position = position.after(move)


@pytest.fixture(scope="module")
def blank(browser):
    def fetch(route):
        name = route.request.url.rpartition("/")[2].replace("main.js", "dom.js") or "index.html"
        route.fulfill(path=ROOT / "wyb/_web/static" / name)

    with browser.new_page(reduced_motion="reduce") as page:
        page.route("**/*", fetch)
        page.goto("http://127.0.0.1/")
        yield page


@pytest.mark.parametrize("name", GAMES, ids=lambda name: Path(name).stem)
def test_the_cells_that_a_move_names_reach_it_and_play_no_other(blank, name):
    game, rng, tried = load_game(name), random.Random(3), 0
    for line in lines_of(game, rng, (1, 4, 25)):
        position, described = line.position, line.describe()
        meant = {notation(each): GAMES[name](position, each) for each in position.legal_actions()}
        moves = [*meant] if len(meant) < 60 else rng.sample([*meant], 5)
        cells = sorted({cell for path in meant.values() for cell in path})
        strays = [rng.choices(cells, k=4) for _ in range(10 if cells else 0)]
        found = blank.evaluate(ATTEMPTS, [described, [*map(meant.get, moves), *strays]])
        for move, (played, clicks, offered) in zip(moves, found, strict=False):
            assert (played, clicks) == (move, len(meant[move])) or (not played and move in offered)
        for stray, (played, clicks, _) in zip(strays, found[len(moves) :], strict=True):
            if played:
                assert stray[clicks - 1] in meant[played] and {*meant[played]} <= {*stray[:clicks]}
        assert {move: list(path) for move, path in described["legal"].items()} == meant
        tried += 1
    assert tried > 1


@pytest.mark.parametrize(
    "action", ["move", "(divmod(move // 125, N), move // 5 % 25 - move // 125, move % 5)"]
)
def test_a_stack_that_splits_is_offered_though_its_action_names_no_target(blank, tmp_path, action):
    text = (SAMPLES / "towers.py").read_text()
    (file := tmp_path / "towers.py").write_text(
        f"{text}def action_of(state, move): return {action}"
    )
    start = load_game(file).start()
    meant = [notation(start.action((23 * 25 + 24) * 5 + count)) for count in (1, 2, 3)]
    [(played, _, offered)] = blank.evaluate(
        ATTEMPTS, [Line(start, []).describe(), [["4,3", "4,4"]]]
    )
    assert played is None and {*meant} <= {*offered}


def test_a_blocked_pawn_is_crowned_only_by_name(blank):
    start = load_game(SAMPLES / "guards.py").start()
    moves = "step-4,0-3,0 crown-0,4 step-4,1-3,1 crown-0,3 step-3,0-2,0 crown-0,2 step-3,1-2,1"
    moves += " crown-0,1 step-4,2-3,1 crown-0,0 step-4,3-3,2 step-0,4-1,4 step-3,2-2,2 step-1,4-0,4"
    described = Line.replay(start, moves.split()).describe()
    assert blank.evaluate(ATTEMPTS, [described, [["3,1"]]]) == [[None, 0, ["crown-3,1"]]]
