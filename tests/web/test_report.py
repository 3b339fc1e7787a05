import base64
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from lxml import html

import wyb
from tests.formats.samples import interrupted_after
from tests.support import SAMPLES, random_weights
from wyb._arena.result import MatchResult, elo_or_bound, score_bounds
from wyb._arena.run_folder import Point, read_points
from wyb._arena.standings import Standing, rating_text
from wyb._base.elo import score_of
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game
from wyb._web.report import influence, plots
from wyb._web.report.heat_maps import HeatMap, drawn, heat_maps
from wyb._web.report.influence import influences

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
MARKUP = "<script>$x^$</script>"


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    for name, size in {"_PLIES": 6000, "_MOST_GAMES": 100, "_DRAWN": 60_000}.items():
        monkeypatch.setattr(f"wyb._web.report.heat_maps.{name}", size)
    monkeypatch.setattr(influence, "_MOST_PAIRS", 2)


def point(games, elo=None, elo_error=None, **weights):
    measured = {"loss": 1 / games if games else None, "elo": elo, "elo_error": elo_error}
    return {"games": games, "seconds": games / 100, **measured, "weights": weights}


def write_run(folder, points=(), **changes):
    run = {"version": 1, "method": "tdleaf", "command": "wyb train", "settings": {"seed": 7}}
    run |= {"game": "wyb", "options": {}, "features": "material", "status": "running"}
    folder.mkdir()
    (folder / "run.json").write_text(json.dumps(run | changes))
    if points:
        (folder / "metrics.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in points))
    return folder


def report(cli, folder, *options):
    return html.parse(cli("report", folder, "--json", *options).json["report"]).getroot()


def rows(table):
    return [[" ".join(cell.text_content().split()) for cell in row] for row in table.find("tbody")]


def result_of(pentanomial):
    """A half point in a pair is a draw, and a whole one is a win and a loss."""
    a, b, c, d, e = pentanomial
    outcomes = c + d + 2 * e, b + d, 2 * a + b + c
    return MatchResult("mine", "the start", "depth 2", *outcomes, pentanomial, sum(outcomes))


def test_a_finished_run_shows_everything_and_loads_nothing(cli, tmp_path, page):
    options = ["--init", "classic", "--games", 64, "--test-games", 8, "--workers", 1]
    assert cli("train", *options, "--run-dir", "run").status == 0
    document = report(cli, "run")
    before, after = (load_weights(f"run/{name}.xml").values for name in ("start", "weights"))
    shown = {row[0].split()[0]: row[1:3] for row in rows(document.get_element_by_id("weights"))}
    assert shown == {name: [f"{before[name]:.4g}", f"{after[name]:.4g}"] for name in after}
    command = json.loads((tmp_path / "run/run.json").read_text())["command"]
    assert document.get_element_by_id("command").text == command
    assert "against classic" in rows(document.find(".//table"))[1][0]
    assert not document.find_class("notice")
    ranked = [row[0] for row in rows(document.get_element_by_id("influence"))]
    assert "blocks 2 by 2 blocks of own pieces" in ranked
    features = dict.fromkeys(name.partition(".")[2] for name in shown)
    assert [*features] == [each.split()[0] for each in ranked]

    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(shutil.move(tmp_path / "run/report.html", tmp_path / "alone.html").as_uri())
    widths = page.eval_on_selector_all("img", "all => all.map((each) => each.naturalWidth)")
    assert len(widths) == 3 + 6 + 2 + 11  # the curves, the maps, the colours and the features
    assert all(widths)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    hidden = "(table) => table.parentElement.scrollHeight - table.parentElement.clientHeight"
    assert page.locator("#influence").evaluate(hidden) == 0


def test_a_run_that_has_only_just_begun_is_reported(cli, tmp_path):
    text = report(cli, write_run(tmp_path / "run")).text_content()
    assert "still in progress" in text
    assert "No rating has been measured yet" in text


def test_a_torn_line_nulls_and_huge_numbers_are_survived(cli, tmp_path):
    points = [point(0, 0, 0, a=0, b=None), point(10, 180, a=1e308, b=1), point(20, a=2, b=None)]
    folder = write_run(tmp_path / "run", points, status="diverged")
    with (folder / "metrics.jsonl").open("a") as file:
        file.write('{"games": 30, "sec')
    document = report(cli, folder, "--out", "elsewhere/page.html")
    assert rows(document.get_element_by_id("weights"))[0][:4] == ["a", "0", "2", "+2"]
    assert "20 games" in document.text_content()
    assert "diverged" in document.get_element_by_id("verdict").text_content()
    assert not document.xpath("//*[@id='resume']")


def test_users_code_is_never_run_and_their_names_stay_text(cli, tmp_path):
    mine = tmp_path / "mine.py"
    source = "from wyb.kernel import feature\n@feature\ndef extra(state, side):\n    return 1\n"
    mine.write_text(source)
    weights = create_weights({"extra": 5}, features=f"material+{mine}")
    points = [point(games, **{f"{MARKUP}.{MARKUP}": games}) for games in (0, 3)]
    points[1]["against"] = {f"{MARKUP}\a": {"elo": 10, "elo_error": 5}}
    named = {"features": weights.features, "command": MARKUP, "settings": {MARKUP: MARKUP}}
    folder = write_run(tmp_path / "run", points, **named)
    for name in ("start.xml", "latest.xml"):
        weights.save(folder / name)
    mine.write_text(f"{source}open('ran', 'w').close()")
    document = report(cli, folder)
    assert rows(document.get_element_by_id("weights"))[0][:3] == [f"{MARKUP}.{MARKUP}", "0", "3"]
    assert not document.xpath("//script")
    assert not (tmp_path / "ran").exists()
    given = report(cli, folder, "--features", mine)
    assert ["extra", "5", "5"] in [
        [row[0][:5], *row[1:3]] for row in rows(given.get_element_by_id("weights"))
    ]


@pytest.mark.parametrize(
    ("pairs", "kind", "words"),
    [
        ([0, 0, 0, 0, 20], "better", "Better than the start It won 40, drew 0 and lost 0 of 40"),
        ([12, 2, 5, 0, 1], "worse", "Worse than the start It won 7, drew 2 and lost 31 of 40"),
        ([4, 0, 10, 0, 6], "unclear", "Not shown to differ from the start It won 22,"),
        (None, "unclear", "Finished, but untested"),
    ],
)
def test_the_verdict_comes_first(cli, tmp_path, pairs, kind, words):
    results = [result_of(pairs).to_dict()] if pairs else []
    document = report(cli, write_run(tmp_path / "run", status="finished", results=results))
    first = document.find("body/h1").getnext()
    text = " ".join(first.text_content().split())
    assert (first.get("class"), text[: len(words)]) == (kind, words)
    assert not pairs or "games at depth 2. Elo, with 95% confidence: " in text


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_interrupted_run_shows_its_games_before_its_curves_have_any(cli, is_killed):
    options = "--features", "material", "--games", 10**6, "--games-per-step", 8, "--depth", 1
    with interrupted_after(maps=6):
        message = cli("train", *options, "--workers", 1, "--run-dir", "run").err
    games = int(message.partition("Interrupted after ")[2].split()[0])
    assert games > 0 == read_points(Path("run"))[-1].games
    if is_killed:
        stored = json.loads(Path("run/run.json").read_text())
        Path("run/run.json").write_text(json.dumps(stored | {"status": "running", "games": 0}))
    Path("run/latest.xml").unlink()  # maps are slow
    text = report(cli, "run").text_content()
    assert "Unfinished" in text and f" {games} games in " in text


def test_a_sweep_is_the_top_of_the_curve_and_each_interval_is_the_matchs_own():
    pairs = [0, 0, 1, 0, 4], [0, 0, 0, 0, 5], [0, 0, 0, 5, 0], [0, 0, 5, 0, 0], [2, 0, 0, 0, 0]
    results = dict(enumerate(map(result_of, pairs), 1))
    points = [
        Point(**point(games, elo_or_bound(each), each.elo_error), elo_interval=each.elo_interval)
        for games, each in results.items()
    ]
    axes = plots.score_curve(points, dict(enumerate(points, 1)), "the start").axes[0]
    assert axes.lines[1].get_ydata() == pytest.approx([0.9, 1, 0.75, 0.5, 0], abs=1e-3)
    (intervals,) = axes.collections  # and nothing joins them
    for ends, (games, each) in zip(intervals.get_segments(), results.items(), strict=True):
        assert ends.T.ravel() == pytest.approx([games, games, *score_bounds(each)])


@pytest.mark.parametrize(("method", "curves"), [("tdleaf", 1), ("cmaes", 0), ("spsa", 0)])
def test_only_a_learner_that_minimises_a_loss_shows_one(cli, tmp_path, method, curves):
    document = report(cli, write_run(tmp_path / "run", [point(0), point(9)], method=method))
    assert len(document.xpath("//img[contains(@alt, 'loss')]")) == curves


def score_ends(rated):
    return tuple(map(score_of, plots.elo_ends(rated)))


def test_the_first_releases_ratings_get_their_true_ends():
    """It stored half the width in Elo of a normal interval. This one is of 1 split pair in 5."""
    rated = read_points(SAMPLES / "tdleaf")[1].classic
    reach = 1.96 * np.std([0.5, 0, 0, 0, 0]) / np.sqrt(5)
    assert (rated.score, *score_ends(rated)) == pytest.approx((0.1, 0, 0.1 + reach), abs=0.003)
    won, level, lost = (Point.parse(json.dumps(point(9, elo)), "") for elo in (34, 0, -34))
    assert [each.score for each in (won, level, lost)] == [1, 0.5, 0]
    assert score_ends(won) == pytest.approx((0.549, 1), abs=1e-3)


def test_a_rating_that_is_only_a_bound_gets_no_dot():
    rest = {"games": 8, "points": 4.0, "forfeits": 0}
    ratings = [
        Standing(name="a", elo=90, elo_error=None, bound="at least", **rest),
        Standing(name="b", elo=0, elo_error=60, bound=None, elo_interval=(-40, 80), **rest),
    ]
    lines = plots.rating_list(ratings).axes[0].lines
    drawn = {each.get_marker() + each.get_linestyle(): list(each.get_xdata()) for each in lines}
    assert (drawn["oNone"], drawn["None-"]) == ([0], [-40, 80])
    assert drawn["None:"] == [90, *drawn[">None"]]


def test_influence_is_what_zeroing_a_feature_costs_in_games(monkeypatch):
    monkeypatch.setattr(influence, "_MOST_PAIRS", 20)
    sizes = {"pieces": 1.0, "centre": 0.1, "black_to_move": 1e-9}
    names = create_weights(features="standard").values
    weights = create_weights({name: sizes.get(name.split(".")[1], 0) for name in names})
    found = influences(weights, 600)
    assert {*found} == {*sizes} and [*found][-1] == "black_to_move"
    assert min(found[name].score for name in ("pieces", "centre")) > 0.65


def test_heat_maps_recover_weights_whose_squares_are_known():
    names = create_weights(features="standard").values
    values = {name: {"centre": 3, "pieces": 1}.get(name.split(".")[1], 0) for name in names}
    maps = heat_maps(create_weights(values, features="standard").model)
    assert [each.title for each in maps[:2]] == ["Placing, white", "Placing, black"]
    for name, worth in maps[0].worth.items():
        assert worth == pytest.approx(4 if name in ("3,3", "3,4", "4,3", "4,4") else 1)
    assert len(maps) == 6 and len(maps[0].worth) == 60 and len(maps[-1].worth) <= 32


def test_pattern_tables_get_heat_maps_and_influence(cli, tmp_path):
    weights = random_weights(load_game("fencemaster", size=3), "patterns", seed=1)
    folder = write_run(tmp_path / "run", game="fencemaster", features="patterns")
    weights.with_vectors(np.zeros(weights.inputs.size)).save(folder / "start.xml")
    weights.save(folder / "latest.xml")
    document = report(cli, folder)
    image, _ = document.find_class("maps")[0].iter("img")
    drawing = base64.b64decode(image.get("src").partition(",")[2]).decode()
    assert len(html.fromstring(drawing).xpath("//*[@fill-opacity]")) == 19
    ranked = {row[0].split()[0] for row in rows(document.get_element_by_id("influence"))}
    assert ranked >= weights.model.tables.keys()


def test_a_board_alone_gives_heat_maps_of_written_features():
    weights = create_weights({"centre": 1}, game=EXAMPLES / "connect_four.py")
    maps = heat_maps(weights.model)
    assert len(maps) == 2
    for heat in maps:
        assert len(heat.worth) > 30
        assert heat.worth == {name: name.endswith(",3") for name in heat.worth}


@pytest.mark.parametrize(
    ("game", "options", "title"),
    [
        ("wyb", {}, "Placing, white"),
        ("gomoku", {"size": 7}, "black, in its first position"),  # threats swamp a mean
    ],
)
def test_a_map_is_steady_across_seeds(monkeypatch, game, options, title):
    monkeypatch.setattr("wyb._web.report.heat_maps._MOST_MAPS", 1)
    model = load_weights("classic", load_game(game, **options)).model
    (first,), (second,) = (heat_maps(model, seed) for seed in (1, 2))
    assert first.title == second.title == title
    assert first.worth == pytest.approx(second.worth, abs=0.1 * max(map(abs, first.worth.values())))


def test_zero_has_no_colour_and_every_figure_is_short():
    game = load_game()
    picture = game.rules.viewed(game.start().state)
    worth = {"1,1": 81_800.0, "2,1": 0.0, "3,1": -40_900.0}
    unit, [(_, svg, top)] = drawn(game, [HeatMap("", picture, worth)])
    tiles = html.fromstring(svg).xpath("//*[@fill-opacity]")
    assert [float(each.get("fill-opacity")) for each in tiles] == [1, 0, 0.5]
    assert tiles[0].get("fill") != tiles[2].get("fill")
    assert (unit, top, [each.getnext().text for each in tiles]) == (1000, "82", ["82", "0", "-41"])


def test_a_board_alone_gives_each_side_a_heat_map_of_what_was_learned():
    weights = create_weights(game=EXAMPLES / "freckers.py", features="auto")
    inputs, vector = weights.inputs, np.zeros(weights.inputs.size)
    # The first side's frog, which is the first content, is worth its row.
    vector[inputs.wiring.input_weights[: 64 * 4 : 4]] = np.arange(64) // 8
    down, up = heat_maps(weights.with_vectors(vector).model)
    assert len(down.worth) > 24 and len(up.worth) > 24
    for heat, way in ((down, 1), (up, -1)):
        assert heat.title.endswith("frog, against its average cell")  # no frog comes or goes
        rises = way * np.array([int(name[0]) for name in heat.worth])
        assert [*heat.worth.values()] == pytest.approx(rises - rises.mean())


def test_a_tournament_shows_its_ratings_and_crosstable(cli, tmp_path):
    agents = ["classic", "material", f"classic,depth=2,name={MARKUP}"]
    result = wyb.tournament(agents, games=8, depth=1, run_dir=tmp_path / "run", workers=1)
    for document in (report(cli, "run"), html.fromstring(f"<p></p>{result._repr_html_()}")):
        table = rows(document.find(".//table"))
        for place, (row, each) in enumerate(zip(table, result.ratings, strict=True), 1):
            scores = [result.crosstable[each.name].get(other.name) for other in result.ratings]
            assert row[:3] == [f"{place}. {each.name}", rating_text(each), "16"]
            assert row[4:] == ["\N{EN DASH}" if s is None else f"{s:.1%}" for s in scores]
        assert not document.xpath("//script")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("run.json", None, "holds no run.json"),
        ("run.json", "{", "run.json is damaged"),
        ("run.json", '{"version": 1}', "method: Field required"),
        ("run.json", '{"version": 99}', "newer wyb"),
        ("metrics.jsonl", '\n{"games": "many"}\n', "metrics.jsonl, line 2 is damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_is_explained(cli, tmp_path, name, content, reason):
    path = write_run(tmp_path / "run") / name
    path.unlink() if content is None else path.write_text(content)
    assert reason in cli("report", "run").refusal
    assert not (tmp_path / "run/report.html").exists()
