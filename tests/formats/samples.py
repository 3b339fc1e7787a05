"""Writes a sample of each stored format: `python -m tests.formats.samples FOLDER`.

A released folder is never written again. A new version of a format gets a new folder beside it.
"""

import contextlib
import hashlib
import itertools
import json
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

import wyb
from wyb._arena.records import read_record
from wyb._arena.workers.threads import Threads
from wyb._cli import main
from wyb._eval.model import Model
from wyb._eval.weights import Weights, create_weights, load_weights
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position

GAMES = {"wyb": {}, "wumpus": {"size": 6}, "gomoku": {"size": 9}, "fencemaster": {"size": 5}}
TOURNAMENT = (
    "tournament 2018.xml,search=negamax colours.xml,search=negamax random "
    "--games 2 --depth 1 --run-dir tournament"
)
RUNS = {"tdleaf": "train", "cmaes": "evolve --population 4"}


class _Pairs(defaultdict):
    def add(self, index, value):
        self[index] += value


def positions_of(game):
    position = game.opening.position
    return list(itertools.accumulate(game.moves, Position.after, initial=position))


def fingerprints(record_file):
    """For each set, a digest of each feature's values over the recorded positions."""
    record = read_record(record_file)
    positions = [each for game in record.games() for each in positions_of(game)[:-1:3]]
    found = {}
    for name, features in record.game.spec.feature_sets().items():
        labels = [*features.names, *(t.name for t in features.tables for _ in range(t.size))]
        seen = {label: [] for label in labels}
        for place, (position, side) in enumerate(itertools.product(positions, (0, 1))):
            features.write(list(position.state), side, pairs := _Pairs(float))
            for index, value in sorted(pairs.items()):
                if round(value, 9):
                    seen[labels[index]].append(f"{place} {index} {value:.9f}")
        found[name] = {"view": features.view, "size": len(labels)} | {
            f"[{label}]": hashlib.sha256(str(values).encode()).hexdigest()[:8] if values else "zero"
            for label, values in seen.items()
        }
    return found


@contextlib.contextmanager
def interrupted_after(maps):
    calls, real = itertools.count(), Threads.map

    def limited(*arguments):
        if next(calls) == maps:
            raise KeyboardInterrupt
        return real(*arguments)

    with mock.patch.object(Threads, "map", limited):
        yield


def _wyb(command, status=0):
    try:
        main([*command.split(), "--workers", "1"])
    except SystemExit as stopped:
        assert stopped.code == status, command


def _write_weights():
    white = load_weights("2018.xml")
    vectors = white.model.vectors[0] * [[1], [0.5]]
    provenance = {"Method": "tdleaf", "Seed": "7"}
    Weights(Model(white.inputs, vectors), "both", 250.0, provenance).save("colours.xml")
    space = create_weights(game=load_game("fencemaster", size=5), features="patterns").inputs
    Weights(Model(space, np.arange(space.size) % 7 / 8), "sevenths").save("table.xml")


def _write_records():
    endings, features = {}, {}
    for name, options in GAMES.items():
        game, file = load_game(name, **options), f"{name}.jsonl"
        wyb.match("classic", "classic,depth=2", game=game, games=6, depth=1, record=file, workers=1)
        endings[name] = [str(positions_of(each)[-1]) for each in read_record(file).games()]
        features[name] = fingerprints(file)
    Path("last_boards.json").write_text(json.dumps(endings, indent=1) + "\n")
    Path("features.json").write_text(json.dumps(features, indent=1) + "\n")


def _write_runs():
    for method, command in RUNS.items():
        with interrupted_after(maps=5):
            options = "--init 2018.xml --games 96 --games-per-step 16 --depth 1 --seed 1"
            _wyb(f"{command} --method {method} {options} --run-dir {method}", status=130)
        for file in [*Path(method).glob("events.*"), *Path(method).glob("*.lock")]:
            file.unlink()


def write_samples(folder):
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("v1") / "2018.xml", folder)
    os.chdir(folder)
    _write_weights()
    _write_records()
    _write_runs()
    _wyb(TOURNAMENT)
    _wyb("book 2018.xml --positions 6 --depth 2 --out book.json")


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]))
