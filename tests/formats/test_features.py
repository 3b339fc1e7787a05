"""A released feature never changes its meaning, or saved weights would silently play otherwise.

If this fails for a changed feature, put the change in a new feature set. If it fails for a new
set, add that set's fingerprints to the newest features.json.
"""

import json
from pathlib import Path

import pytest

from tests.formats.samples import fingerprints
from wyb._rules.game_loader import SHIPPED

SAMPLES = Path(__file__).with_name("v1")
PINNED = json.loads((SAMPLES / "features.json").read_text())
for name, added in json.loads((SAMPLES.with_name("v2") / "features.json").read_text()).items():
    PINNED[name] |= added


@pytest.mark.parametrize("game", SHIPPED)
def test_features_keep_their_order_and_values(game):
    found = fingerprints(SAMPLES / f"{game}.jsonl")
    assert found.keys() == PINNED[game].keys()
    for name, pinned in PINNED[game].items():
        assert found[name] == pinned, name
        assert list(found[name]) == list(pinned), name
