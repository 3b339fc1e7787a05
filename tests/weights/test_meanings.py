from pathlib import Path

import pytest

from wyb._eval.inputs import inputs_of
from wyb._eval.meanings import meaning
from wyb._eval.tuning import RANGES
from wyb._eval.weights import load_weights
from wyb._rules.game_loader import SHIPPED, load_game

FORMATS = Path(__file__).parents[1] / "formats"


def names_in(inputs):
    return [*inputs.names, *inputs.table_slices]


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_name_has_a_meaning_of_its_own(name):
    game = load_game(name)
    for inputs in (inputs_of(game, each) for each in game.spec.feature_sets()):
        names = names_in(inputs)
        names += [f"{side}.{each}" for side in game.sides for each in names]
        names += [f"search.{each}" for each in RANGES]
        assert [each for each in names if not meaning(inputs, each)] == []
        assert len({meaning(inputs, each) for each in names}) == len(names)


def test_a_name_is_read_in_its_own_set_with_its_stage_and_colour():
    standard, classic = (inputs_of(load_game(), each) for each in ("standard", "classic"))
    assert meaning(standard, "black.wide.centre") == (
        "lead in pieces on the middle four squares (moving on the full board) "
        "(when playing as black)"
    )
    assert "-20 for each enemy" in meaning(classic, "centre")
    assert not any(meaning(classic, each) for each in ("", "wide.mobility", "white.", "network"))


def test_what_is_learned_from_the_board_has_meanings():
    weights = load_weights(FORMATS / "v2/rows.xml", FORMATS.parent / "auto/rows.py")
    names = [*names_in(weights.inputs), *weights.model.tables, "network"]
    assert [each for each in names if not meaning(weights.inputs, each)] == []


def test_a_users_feature_means_the_first_line_of_its_docstring(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from wyb.kernel import feature\n"
        '@feature\ndef told(state, side):\n    """Always one.\n\n    More."""\n    return 1\n'
        "@feature\ndef untold(state, side):\n    return 2\n"
    )
    inputs = inputs_of(load_game(), f"material+{tmp_path / 'mine.py'}")
    assert [meaning(inputs, each) for each in ("told", "untold")] == ["Always one", ""]
