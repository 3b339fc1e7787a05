import json
from pathlib import Path

import pytest

import learning
import wyb
from learning._evolution import pool
from tests.formats.samples import interrupted_after
from wyb._eval.tuning import Tuning
from wyb._export.checking import imported

RUN = {"tune": "search", "init": "standard", "nodes": 300, "test_games": 0}


def test_it_climbs_to_what_wins(monkeypatch):
    def nearer_wins(round_, job):
        agents = round_.candidates[job[0]], round_.opponents[job[1]]
        first, second = (abs(each.weights.tuning["reduction"] - 2.0) for each in agents)
        return 2 + (first < second) - (first > second)

    monkeypatch.setattr(pool, "_play", nearer_wins)
    tuned = learning.evolve(**RUN, games=1500, freeze="margin")
    assert tuned.tuning["reduction"] == pytest.approx(2.0, abs=0.15)
    assert tuned.tuning["margin"] == Tuning().margin
    assert tuned == wyb.Weights.load("standard")


def test_a_run_resumes_exactly_and_is_tested_with_the_tuned_search(cli, rough_maps):
    options = "--tune search --init standard --nodes 100 --games 48 --games-per-step 8"
    whole = cli("evolve", *options.split(), "--run-dir", "whole", "--test-games", 4, "--json").json
    assert whole["matches"][0]["limit"] == "100 nodes a move"
    with interrupted_after(maps=3):
        assert cli("evolve", *options.split(), "--run-dir", "cut", "--workers", 1).status == 130
    assert cli("evolve", "--resume", "--run-dir", "cut", "--test-games", 0).status == 0
    one, other = (wyb.Weights.load(f"{name}/weights.xml").tuning for name in ("whole", "cut"))
    assert one == other and one["reduction"] != Tuning().reduction
    assert cli("report", "whole").status == 0
    assert (
        cli(
            *json.loads(Path("whole/run.json").read_text())["command"].split()[1:],
            "--test-games",
            0,
        ).status
        == 0
    )


def test_the_parameters_travel_with_the_weights(cli):
    wyb.Weights.load("standard").save("plain.xml")
    search = '<Search><Parameter Name="reduction">2.5</Parameter></Search><Weights'
    Path("tuned.xml").write_text(text := Path("plain.xml").read_text().replace("<Weights", search))
    wyb.Weights.load("tuned.xml").save("again.xml")
    assert cli("weights", "show", "again.xml", "--json").json["tuning"] == {"reduction": 2.5}
    start = wyb.load_game().start()
    plain, tuned = (wyb.search(start, f"{name}.xml", depth=6).nodes for name in ("plain", "again"))
    assert tuned < plain
    assert "search.reduction" in cli("weights", "diff", "plain.xml", "again.xml").out
    assert cli("export", "plain.xml", "--out", "agent").status == 0
    Path("agent/weights.xml").write_text(text)
    with imported(Path("agent")) as package:
        assert package.Player("white")._searcher.search.tuning.reduction == 2.5
    for wrong, message in [(">9<", "must be from -9 to 3"), ('"reducton"', "did you mean")]:
        Path("bad.xml").write_text(text.replace(">2.5<" if ">" in wrong else '"reduction"', wrong))
        assert message in cli("weights", "show", "bad.xml").refusal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tune search", "name them with --init"),
        ("--tune search --init standard --depth 4", "give --nodes or --move-time"),
        ("--tune search --init standard --method cmaes", "always uses SPSA"),
        ("--tune serch", "did you mean"),
    ],
)
def test_bad_requests_are_refused(cli, options, message):
    assert message in cli("evolve", *options.split()).refusal
