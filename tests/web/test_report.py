import base64
import json
import shlex
import shutil

import numpy as np
import pytest
from lxml import html

import wyb
from tests.support import random_weights
from wyb._arena.run_folder import Point
from wyb._arena.standings import rating_text
from wyb._eval.weights import create_weights, load_weights
from wyb._usercode.loading import load_game
from wyb._web.report import plots
from wyb._web.report.squares import heat_maps

MARKUP = "<script>$x^$</script>"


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


def test_a_finished_run_shows_everything_and_loads_nothing(cli, tmp_path, page):
    options = ["--init", "classic", "--games", 64, "--test-games", 8, "--workers", 1]
    assert cli("train", *options, "--run-dir", "run").status == 0
    document = report(cli, "run")
    before, after = (load_weights(f"run/{name}.xml").values for name in ("start", "weights"))
    shown = {row[0]: row[1:3] for row in rows(document.get_element_by_id("weights"))}
    assert shown == {name: [f"{before[name]:.4g}", f"{after[name]:.4g}"] for name in after}
    command = json.loads((tmp_path / "run/run.json").read_text())["command"]
    assert document.get_element_by_id("command").text == command
    assert "against classic" in rows(document.find(".//table"))[1][0]
    assert not document.find_class("notice")

    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(shutil.move(tmp_path / "run/report.html", tmp_path / "alone.html").as_uri())
    widths = page.eval_on_selector_all("img", "all => all.map((each) => each.naturalWidth)")
    assert len(widths) == 3 + 2 + 11  # two Elos and the loss, the colours, and the features
    assert all(widths)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
    assert "only a bound" in document.text_content()


def test_users_code_is_never_run_and_their_names_stay_text(cli, tmp_path):
    mine = tmp_path / "mine.py"
    source = "from wyb.kernel import feature\n@feature\ndef extra(state, side):\n    return 1\n"
    mine.write_text(source)
    weights = create_weights({"extra": 5}, features=f"material+{mine}")
    points = [point(games, **{f"{MARKUP}.{MARKUP}": games}) for games in (0, 3)]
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
    assert ["extra", "5", "5"] in [row[:3] for row in rows(given.get_element_by_id("weights"))]


def test_the_band_is_the_error_bar_and_is_open_beyond_a_bound():
    level = point(15, 0)  # every pair was split, which bounds nothing
    points = [Point(**each) for each in (point(0, 0, 0), point(10, 100, 30), level, point(20, 200))]
    axes = plots.elo_curve(points).axes[0]
    outline = axes.collections[-1].get_paths()[0].vertices
    assert {y for x, y in outline if x == 10} == {70, 130}
    assert 15 not in outline[:, 0]
    assert {y for x, y in outline if x == 20} == {200, axes.get_ylim()[1]}


def test_the_band_runs_between_the_ends_of_a_lopsided_interval():
    points = [Point(**point(0, 0, 0)), Point(**point(10, 300, 250), elo_interval=(150, 650))]
    outline = plots.elo_curve(points).axes[0].collections[-1].get_paths()[0].vertices
    assert sorted({y for x, y in outline if x == 10}) == [150, 650]


def test_heat_maps_recover_weights_whose_squares_are_known():
    names = create_weights(features="standard").values
    values = {name: {"centre": 3, "pieces": 1}.get(name.split(".")[1], 0) for name in names}
    maps = heat_maps(create_weights(values, features="standard"))
    assert [each.picture.stage for each in maps] == ["Placing", "Moving, 8 by 8", "Moving, 6 by 6"]
    for name, worth in maps[0].worth.items():
        assert worth == (4 if name in ("3,3", "3,4", "4,3", "4,4") else 1)
    assert [len(each.worth) for each in maps] == [60, 60, 32]


def test_pattern_tables_get_heat_maps(cli, tmp_path):
    weights = random_weights(load_game("fencemaster", size=3), "patterns", seed=1)
    folder = write_run(tmp_path / "run", game="fencemaster", features="patterns")
    weights.with_vectors(np.zeros(weights.inputs.size)).save(folder / "start.xml")
    weights.save(folder / "latest.xml")
    (image,) = report(cli, folder).find_class("maps")[0].iter("img")
    drawing = base64.b64decode(image.get("src").partition(",")[2]).decode()
    (heat,) = heat_maps(weights)
    assert len(heat.worth) == 19
    assert plots.short_number(heat.worth["2,2"]) in drawing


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


def test_a_tournament_shows_the_command_that_repeats_it(cli, tmp_path):
    agents = ["classic,name=it's me", "material", "random"]
    options = ["--gauntlet", "--games", 4, "--nodes", 50, "--seed", 3]
    assert cli("tournament", *agents, *options, "--run-dir", "run").status == 0
    _, *words = shlex.split(report(cli, "run").get_element_by_id("command").text)
    assert cli(*words, "--record", "again").status == 0
    assert (tmp_path / "again").read_text() == (tmp_path / "run/games.jsonl").read_text()

    wyb.tournament([load_weights("classic"), "random"], games=2, depth=1, run_dir="python")
    assert json.loads((tmp_path / "python/tournament.json").read_text())["command"] is None


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("run.json", None, "holds no run.json"),
        ("run.json", "{", "run.json is damaged"),
        ("run.json", '{"version": 1}', "method: Field required"),
        ("run.json", '{"version": 2}', "newer wyb"),
        ("metrics.jsonl", '\n{"games": "many"}\n', "metrics.jsonl, line 2 is damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_is_explained(cli, tmp_path, name, content, reason):
    path = write_run(tmp_path / "run") / name
    path.unlink() if content is None else path.write_text(content)
    assert reason in cli("report", "run").refusal
    assert not (tmp_path / "run/report.html").exists()
