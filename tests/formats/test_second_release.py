"""What the second release wrote, in v2-runs. Later ones must pass, with the files unchanged."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.samples import positions_of
from wyb._arena.records import read_record
from wyb._eval.weights import load_weights
from wyb._play.book import read_book
from wyb._rules.game_loader import load_game

RUNS = ("replay", "fit-network", "fit", "treestrap", "spsa", "duel", "search")
RECORDS = {"depth": 10, "nodes": 2, "mcts": 2, "noughts": 40, "tournament/games": 6}


@pytest.fixture(autouse=True)
def samples(cli):
    shutil.copytree(Path(__file__).with_name("v2-runs"), ".", dirs_exist_ok=True)


def stored(path):
    return json.loads(Path(path).read_text())


def curve(folder):
    lines = Path(folder, "metrics.jsonl").read_text().splitlines()
    return [(point["games"], point["loss"], point["elo"]) for point in map(json.loads, lines)]


@pytest.mark.parametrize("folder", RUNS)
def test_an_interrupted_run_goes_on_from_its_own_folder(cli, folder):
    run, before = stored(f"{folder}/run.json"), curve(folder)
    game = "noughts.py" if run["game"] == "noughts" else None
    begun = load_weights(f"{folder}/latest.xml", game)
    resume = *shlex.split(run["resume"])[1:], "--resume", "--run-dir", folder
    result = cli(*resume, "--test-games", 0, "--workers", 1, "--json").json

    assert result["games"] >= (run["settings"]["games"] or run["games"] + 1)
    assert curve(folder)[: len(before)] == before and len(curve(folder)) > len(before)
    assert stored(f"{folder}/run.json")["status"] == "finished"
    learned = load_weights(f"{folder}/weights.xml", game)
    assert learned.inputs == begun.inputs
    assert bool(learned.model.network) == (game is not None)
    assert learned.tuning.keys() == begun.tuning.keys()


@pytest.mark.parametrize(
    ("stored_pattern", "frozen"),
    [
        ("lead_caution", {"reverse_futility_caution"}),
        ("l*_risk", {"reverse_futility_risk", "late_move_pruning_risk"}),
        ("*_when_*", {"reduction_not_improving", "relief_when_sharp"}),
    ],
)
def test_what_a_run_froze_stays_frozen_under_its_new_name(cli, stored_pattern, frozen):
    run = Path("search/run.json")
    run.write_text(run.read_text().replace("lead_caution", stored_pattern))
    before = load_weights("search/latest.xml").tuning
    assert cli("evolve", "--resume", "--run-dir", "search", "--test-games", 0).status == 0
    after = load_weights("search/weights.xml").tuning
    assert set(stored(run)["settings"]["freeze"]) == frozen
    assert after != before and all(after[name] == before[name] for name in frozen)
    assert "lead_risk" not in Path("search/metrics.jsonl").read_text()


@pytest.mark.parametrize("folder", ["replay", "search", "finished", "tournament"])
def test_a_report_reads_each_folder(cli, rough_maps, folder):
    (file,) = [*Path(folder).glob("run.json"), *Path(folder).glob("tournament.json")]
    game = ["--game", "noughts.py"] if stored(file)["game"] == "noughts" else []
    page = Path(cli("report", folder, *game, "--json").json["report"]).read_text()
    assert " ".join(stored(file)["command"].split()[:4]) in page


@pytest.mark.parametrize(("name", "count"), RECORDS.items())
def test_each_recorded_game_replays_to_its_result(name, count):
    record = read_record(f"{name}.jsonl", "noughts.py" if name == "noughts" else None)
    games = list(record.games())
    assert len(games) == count
    for game in games:
        assert (positions_of(game)[-1].winner is not None) == (game.ending == "board")


def test_a_match_goes_on_only_between_the_same_players(cli):
    Path("other.jsonl").write_text(Path("depth.jsonl").read_text().replace("depth 3", "depth 2"))
    match = "match classic defence --games 12 --depth 2 --record other.jsonl --resume"
    assert "these are other players" in cli(*match.split()).refusal

    match = "match classic defence --games 12 --depth 3 --json"
    resumed = cli(*match.split(), "--record", "depth.jsonl", "--resume").json
    assert resumed == cli(*match.split()).json

    before = Path("nodes.jsonl").read_bytes()
    match = "match champion classic --games 4 --nodes 300 --record nodes.jsonl --resume"
    assert "champion has had new weights" in cli(*match.split()).refusal
    assert Path("nodes.jsonl").read_bytes() == before


def test_another_searchs_draft_is_kept_and_its_positions_are_searched_again(cli):
    draft = Path("draft.json.partial").read_bytes()
    command = shlex.split(json.loads(draft)["command"])[1:]
    assert cli(*command, "--resume").status == cli(*command, "--out", "new.json").status == 0
    assert stored("draft.json")["lines"] == stored("new.json")["lines"]
    assert Path("draft.json.partial.~1~").read_bytes() == draft


@pytest.mark.parametrize("file", ["book.json", "draft.json.partial"])
def test_a_book_and_a_draft_give_their_moves(file):
    game = load_game()
    book = read_book(file, game)
    for *earlier, choice in stored(file)["lines"]:
        position = game.start()
        for action in earlier:
            position = position.play(action)
        assert position.action(book.move(position)) == tuple(choice)


def test_an_export_plays_in_a_match(cli):
    shutil.unpack_archive("exports.zip")
    match = "match network_entry random --game noughts.py --games 2 --workers 1 --json"
    result = cli(*match.split()).json
    assert (result["games"], result["forfeits"]) == (2, [])


def test_an_export_is_made_again_from_its_own_weights(cli):
    shutil.unpack_archive("exports.zip")
    before, old = load_weights("linear_entry/weights.xml"), set(Path("linear_entry").iterdir())
    export = "export linear_entry/weights.xml,depth=2 --game fencemaster --size 3 --out"
    assert cli(*export.split(), "linear_entry").status == 0
    assert load_weights("linear_entry/weights.xml") == before
    assert {file.name for file in Path("linear_entry.~1~").iterdir()} <= {file.name for file in old}
    play = "import linear_entry; print(linear_entry.Player('white').action(0))"
    action = subprocess.check_output([sys.executable, "-S", "-c", play], text=True)
    assert action.strip() in map(str, before.game.start().legal_actions())


def test_what_was_made_under_a_clock_with_an_increment(cli):
    shutil.copytree(Path(__file__).with_name("v2-increment"), ".", dirs_exist_ok=True)
    shutil.unpack_archive("export.zip")
    assert len(list(read_record("match.jsonl", "noughts.py").games())) == 2
    shared = ["--game", "noughts.py", "--workers", 1, "--json"]
    result = cli("match", "bot", "random", "--games", 2, *shared).json
    assert (result["limit"], result["forfeits"]) == ("1+0.1 s a game", [])
    resume = ["train", "--resume", "--run-dir", "run", "--test-games", 0, *shared]
    assert cli(*resume, "--clock", ".002+1e-3").json["games"] == 64
    assert "clock" in cli(*resume, "--clock", "0.002").refusal


def test_an_export_of_the_third_format_plays_in_a_match(cli):
    shutil.unpack_archive(Path(__file__).with_name("v3") / "export.zip")
    assert stored("bot/agent.json")["version"] == 3
    match = "match bot random --game noughts.py --games 2 --workers 1 --json"
    result = cli(*match.split()).json
    assert (result["games"], result["limit"], result["forfeits"]) == (2, "depth 2", [])
