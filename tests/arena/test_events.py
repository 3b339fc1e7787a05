"""Sequential tests, openings files and tournaments, as users run them."""

import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wyb
from wyb._arena.event import Event
from wyb._arena.openings_file import OpeningsFile
from wyb._arena.records import read_record
from wyb._arena.workers.threads import Threads
from wyb._protocols.opponents import make_opponent
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

QUICK = ("--depth", 1, "--workers", 1)
FIELD = ("tournament", "random", "classic", "classic", *QUICK, "--json")


@pytest.mark.parametrize("model", ["logistic", "normalized"])
def test_sprt_stops_at_its_verdict_and_names_its_model(cli, model):
    test = ("--sprt", -50, 50, "--sprt-model", model, *QUICK)
    won = cli("match", "classic", "random", *test, "--json").json
    assert won["verdict"] == "H1" and won["llr"] >= 2.944 and won["games"] < 100
    assert won["sprt"]["model"] == model
    lost = cli("match", "random", "classic", *test).out
    assert f"SPRT [-50, 50] in {model} Elo" in lost and "H0 accepted" in lost


@pytest.mark.parametrize("agents", [("classic", "random"), ("random", "classic")])
def test_sprt_progress_is_the_way_to_a_limit(cli, monkeypatch, agents):
    monkeypatch.setattr("wyb._base.progress._SECONDS_BETWEEN_LINES", 0)
    found = cli("match", *agents, "--sprt", -50, 50, *QUICK)
    shown = re.findall(r"match: (\d+)%.* LLR (\S+) \(limits -2.94, \+2.94\)", found.err)
    assert shown[-1][0] == "100" and (found.out + found.err).count("accepted") == 1
    for percent, llr in shown:
        assert int(percent) == pytest.approx(min(abs(float(llr)) / 2.944, 1) * 100, abs=1)


def test_sprt_is_inconclusive_when_the_games_run_out(cli):
    found = cli("match", "random", "random", "--sprt", -2, -1, "--games", 6, "--json").json
    assert (found["games"], found["verdict"]) == (6, "inconclusive")


def test_a_decided_test_resumes_without_playing_on(cli):
    arguments = ("match", "classic", "random", "--sprt", 0, 90, *QUICK, "--record", "r", "--json")
    assert cli(*arguments).json == cli(*arguments, "--resume").json


def test_endless_level_pairs_end_a_symmetric_test(cli):
    # With a limit of one quiet ply, every game is drawn by its first move.
    game = ("--game", "wumpus", "--option", "quiet-limit=1", "--size", 9)
    found = cli("match", "random", "random", *game, "--sprt", -5, 5, "--json").json
    assert found["draws"] == found["games"] <= 200
    assert found["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("match", "random", "random", "--sprt", 5, 0), "ELO0 below ELO1"),
        (("match", "random", "random", "--alpha", 0.1), "add --sprt"),
        (("match", "random", "random", "--resume"), "--record"),
        (("match", "random", "random", "--record", "."), "folder"),
        (("match", "random", "random", "--unfiltered", "--openings", "o"), "never filtered"),
        (("match", "human", "random"), "wyb play"),
        (("match", "classic,memory=5", "random"), "no use for memory"),
        (("tournament", "random"), "from 2 to"),
        (("tournament", "random", "random", "--resume"), "--run-dir"),
        (("tournament", "random", "random", "--run-dir", "a", "--record", "b"), "leave out"),
    ],
)
def test_mistakes_are_named(cli, arguments, named):
    assert named in cli(*arguments).refusal


def test_a_shipped_name_wins_over_a_folder(cli):
    Path("classic").mkdir()
    assert cli("match", "classic", "random", "--games", 2, *QUICK).status == 0
    assert "no module with a class Player" in cli("match", "./classic", "random").refusal


def test_openings_read_however_they_are_written(tmp_path):
    game, path = load_game(), tmp_path / "openings"
    position = game.start().play((3, 3)).play((4, 5))
    lines = ["(3, 3) (4, 5)", "  3,3\t4,5  # a comment", "", "[[3,3],[4,5]]", "3-3; 4-5"]
    lines += [json.dumps({"actions": [[3, 3], [4, 5]]}), json.dumps({"board": str(position)})]
    path.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert [each.position for each in OpeningsFile(path, game).first] == [position] * 6


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("3,3\n3,3 3,3", "line 2: '3 3' is not a legal action for black"),
        ("3,3 4", "line 1: '4' is not a legal"),
        ("# nothing", "holds no openings"),
        ('{"bord": 1}', "did you mean 'board'"),
        ('{"board": "X"}', "line 1: the board has 1 rows"),
        ('{"board": "X--X\\n-OO-\\n----\\nX--X"}', "already over"),
        ("{", "whole JSON object"),
        ("x" * 200_001, "line 1: over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_faulty_openings_are_explained(cli, text, named):
    Path("openings").write_text(text)
    assert named in cli("match", "random", "random", "--openings", "openings").refusal


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text('0345-, \n#{}":[]a', max_size=14))
def test_any_openings_text_is_legal_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "openings"
    path.write_text(text)
    try:
        openings = OpeningsFile(path, load_game()).first
    except wyb.SettingError as error:
        assert str(path) in str(error)
    else:
        assert all(each.position.legal_actions() for each in openings)


def test_own_openings_are_played_in_turn_and_recorded(cli):
    board = "X-OX\n-O--\n--@-\nX@-X"
    Path("openings").write_text(f"3,3 4,4\n{json.dumps({'board': board})}")
    found = cli("match", "random", "random", "--openings", "openings", "--record", "r", "--json")
    assert (found.json["games"], found.json["openings"]) == (4, "from openings")
    game = load_game()
    expected = [game.start().play((3, 3)).play((4, 4)), game.parse(board)]
    assert [pair.games[1].opening.position for pair in read_record("r").pairs()] == expected


def test_a_round_robin_adds_up(cli):
    found = cli(*FIELD, "--games", 10).json
    assert [each["name"] for each in found["ratings"]][-1] == "random"
    assert set(found["crosstable"]) == {"random", "classic", "classic (2)"}
    assert found["games"] == 30 == sum(each["points"] for each in found["ratings"])
    for each in found["ratings"]:
        assert 10 * sum(found["crosstable"][each["name"]].values()) == pytest.approx(each["points"])


def test_a_gauntlet_pairs_only_the_first(cli):
    found = cli(*FIELD, "--games", 2, "--gauntlet").json
    assert [match["first"] for match in found["matches"]] == ["random", "random"]


def test_a_tournament_resumes_and_keeps_its_summary(cli):
    whole = cli(*FIELD, "--games", 6, "--run-dir", "run", "--workers", 2).json
    record, summary = Path("run/games.jsonl"), Path("run/tournament.json")
    data, written = record.read_bytes(), summary.read_bytes()
    assert json.loads(written)["finished"] and json.loads(written)["ratings"] == whole["ratings"]
    assert "already exists" in cli(*FIELD, "--run-dir", "run").refusal
    assert "pairings" in cli(*FIELD, "--run-dir", "run", "--resume", "--gauntlet").refusal
    assert summary.read_bytes() == written
    record.write_bytes(data[: len(data) // 2])
    assert cli(*FIELD, "--games", 6, "--run-dir", "run", "--resume").json == whole
    assert (record.read_bytes(), summary.read_bytes()) == (data, written)


def test_the_work_can_travel_to_another_process(student):
    class Pickling(Threads):
        def map(self, function, shared, items):
            for item in items:
                copy, *arguments = pickle.loads(pickle.dumps((function, shared, item)))
                yield pickle.loads(pickle.dumps(copy(*arguments)))

    game, limit = load_game(), Limit(depth=1)
    agents = [make_opponent(spec, game, limit) for spec in ("classic", student())]
    results = []
    for executor in (Threads(1), Pickling(1)):
        run = Event(agents, [(0, 1)], rounds=1, seed=0)
        with executor:
            run.play(executor, None, False, lambda: None)
        results.append(run.tallies[0, 1].result())
    assert results[0] == results[1] and results[0].games == 2
