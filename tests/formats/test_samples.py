"""Files that wyb has written. Every later version must pass these, with the files unchanged."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.formats.samples import GAMES, RUNS, TOURNAMENT, interrupted_after, positions_of
from wyb._arena.records import read_record
from wyb._arena.run_folder import Run
from wyb._eval.weights import load_weights
from wyb._export.runtime.weights_file import read_folder
from wyb._play.book import read_book
from wyb._rules.game_loader import load_game

VALUES = [310.5, 41, -22, 103, 54, 0.1, 66, -17, 208, 90, 30]


@pytest.fixture(autouse=True)
def samples(cli):
    shutil.copytree(Path(__file__).with_name("v1"), ".", dirs_exist_ok=True)


def stored(path):
    return json.loads(Path(path).read_text())


def numbers_in(path):
    return [float(weight.text) for weight in ElementTree.parse(path).iter("Weight")]


def test_weights_in_the_2018_layout():
    weights = load_weights("2018.xml")
    assert (weights.name, weights.game.name, weights.features) == ("Eval 1.0", "wyb", "classic")
    assert list(weights.values.values()) == VALUES


def test_weights_for_each_colour():
    weights, names = load_weights("colours.xml"), load_weights("2018.xml").values
    assert (weights.name, weights.scale) == ("both", 250)
    assert weights.provenance == {"Method": "tdleaf", "Seed": "7"}
    assert [weights.values[f"white.{name}"] for name in names] == VALUES
    assert [2 * weights.values[f"black.{name}"] for name in names] == VALUES


def test_weights_with_a_tuned_search():
    tuning = load_weights(Path(__file__).with_name("v2") / "tuned.xml").tuning
    expected = [300 if at == 13 else at / 64 for at in range(1, 16)]
    assert tuning["reverse_futility_risk"] == 6 / 64 and tuning["late_move_pruning_risk"] == 8 / 64
    assert list(tuning.values()) == expected and tuning["breadth"] == 15 / 64


def test_weights_with_tables():
    weights = load_weights("table.xml")
    assert weights.game is load_game("fencemaster", size=5)
    (vector,) = weights.model.vectors
    assert weights.features == "patterns" and len(vector) > len(weights.values)
    assert np.array_equal(vector, np.arange(len(vector)) % 7 / 8)


@pytest.mark.parametrize("name", GAMES)
def test_recorded_moves_lead_to_the_same_boards(name):
    record = read_record(f"{name}.jsonl")
    assert record.game is load_game(name, **GAMES[name])
    assert list(record.agents) == ["classic", "classic,depth=2"]
    boards = [str(positions_of(game)[-1]) for game in record.games()]
    assert len(boards) == 6 and boards == stored("last_boards.json")[name]


@pytest.mark.parametrize("method", RUNS)
def test_an_interrupted_run_resumes_from_its_weights(cli, method):
    resume = (RUNS[method].split()[0], "--run-dir", method, "--resume", "--test-games", 0)
    latest = Path(method, "latest.xml")
    expected = numbers_in(latest)
    assert expected != pytest.approx(VALUES)
    latest.unlink()
    with interrupted_after(maps=0):
        assert "after 32 games" in cli(*resume).err
    assert numbers_in(latest) == pytest.approx(expected, rel=1e-6)

    assert cli(*resume).status == 0
    provenance = load_weights(Path(method, "weights.xml")).provenance
    assert (provenance["Method"], provenance["Seed"], provenance["Games"]) == (method, "1", "96")


def test_a_tournament_is_counted_again_from_its_record(cli):
    summary, record = stored("tournament/tournament.json"), Path("tournament/games.jsonl")
    before = record.read_bytes()
    ratings = cli(*TOURNAMENT.split(), "--resume", "--json").json["ratings"]
    assert len(ratings) == 3 and record.read_bytes() == before
    for found, expected in zip(ratings, summary["ratings"], strict=True):
        assert (found["elo_error"] or 0) >= (expected.pop("elo_error") or 0)  # it was too narrow
        assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("folder", "text"), [("tdleaf", "2018.xml"), ("tournament", "colours")])
def test_reports_read_the_folders(cli, rough_maps, folder, text):
    assert text in Path(cli("report", folder, "--json").json["report"]).read_text()


def test_a_book():
    game, lines = load_game(), stored("book.json")["lines"]
    book = read_book("book.json", game)
    assert len(lines) == 6
    for *earlier, choice in lines:
        position = game.start()
        for action in earlier:
            position = position.play(action)
        assert position.action(book.move(position)) == tuple(choice)


def test_a_paced_run_and_the_draft_of_a_book_go_on(cli):
    shutil.copytree(Path(__file__).with_name("v1-paced-and-drafted"), ".", dirs_exist_ok=True)
    expected = numbers_in("paced/latest.xml")
    with interrupted_after(maps=0):
        assert "after 32 games" in cli("train", "--run-dir", "paced", "--resume").err
    assert numbers_in("paced/latest.xml") == pytest.approx(expected, rel=1e-6)
    assert stored("paced/run.json")["paced_rates"] == ["learning_rate"]

    draft = stored("book.json.partial")
    assert cli(*draft["command"].split()[1:], "--resume").status == 0
    assert all(line in stored("book.json")["lines"] for line in draft["lines"])


@pytest.mark.parametrize("name", GAMES)
def test_a_match_goes_on_where_todays_search_plays_its_games(cli, name):
    size = [f"--size={size}" for size in GAMES[name].values()]
    match = "match", "classic", "classic,depth=2", "--game", name, *size, "--depth", 1, "--json"
    resumed = cli(*match, "--games", 8, "--record", f"{name}.jsonl", "--resume")
    assert resumed.json == cli(*match, "--games", 8).json and "checked by replay" in resumed.err


def test_what_began_with_the_first_champion_goes_on_only_with_it(cli):
    shutil.copytree(Path(__file__).with_name("v1-champion"), ".", dirs_exist_ok=True)
    match = "match {} classic --game wumpus --depth 1 --games 4 --record match.jsonl --resume"
    assert "champion has had new weights" in cli(*match.format("champion").split()).refusal
    assert len(list(read_record("match.jsonl").games())) == 2
    assert cli(*match.format("first_champion,name=champion").split()).status == 0
    assert len(list(read_record("match.jsonl").games())) == 4

    assert "--init first_champion " in Run.read(Path("run")).command
    assert cli("train", "--run-dir=run", "--resume", "--test-games", 0).status == 0
    assert load_weights("run/weights.xml").features == "standard"


def test_an_export_takes_weights_whose_search_has_the_old_names(cli):
    assert cli("export", "material,depth=1", "--out", "entry").status == 0
    shutil.copy(Path(__file__).with_name("v2") / "tuned.xml", "entry/weights.xml")
    agent, _ = read_folder(Path("entry"))
    assert agent["tuning"].reverse_futility_risk == 6 / 64
