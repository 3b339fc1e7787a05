"""What is typed on the command line: agents, features, a game's options and patterns to freeze."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import wyb
from learning._coordinates import free_weights
from tests.parsers.strategies import mistyped, seeded
from wyb._cli.options import GameFlags
from wyb._eval.inputs import inputs_of, read_features
from wyb._eval.weights import load_weights
from wyb._play.agent import Agent
from wyb._play.agent_spec import make_agent, split_spec
from wyb._rules.game_loader import load_game
from wyb._search.settings import Limit

SPECS = [
    "classic,depth=4,search=negascout,table=off",
    "2018.xml,black=2018.xml,move-time=0.5,name=a",
    "mcts,nodes=100,book=book.json",
    "defence,ordering=none,features=classic,resize=on,clock=1e1",
]
settings = st.fixed_dictionaries(
    {},
    optional={
        "depth": st.integers(),
        "move_time": st.floats(allow_nan=False),
        "table": st.booleans(),
        "black": st.sampled_from(["b.xml", "a,b.xml", "x=1/my weights.xml"]),
    },
)
gaps = st.sampled_from(["", " ", "  "])


@seeded(30)
@given(st.sampled_from(["classic", "a,b.xml", "lr=0.1/my weights.xml"]), settings, gaps, gaps)
def test_a_spec_gives_back_its_settings(head, chosen, gap, other_gap):
    parts = [f"{key.replace('_', '-')}{gap}={gap}{value}" for key, value in chosen.items()]
    assert split_spec(f"{other_gap},{gap}".join([head, *parts])) == (head, chosen)


@seeded(60)
@given(spec=st.sampled_from(SPECS).flatmap(lambda spec: mistyped(spec, ["nan", ".py", "x" * 300])))
def test_a_mistyped_spec_is_refused_or_an_agent(samples, spec):
    with suppress(wyb.WybError):
        assert isinstance(make_agent(spec, load_game(), Limit(depth=1)), Agent)


@seeded(30)
@given(files=st.permutations(["a.py", "c++/b.py", "c+d.py"]), data=st.data())
def test_a_feature_spec_names_its_files_or_is_refused(cli, tmp_path, files, data):
    (tmp_path / "c++").mkdir(exist_ok=True)
    for file in files:
        source = (
            f"from wyb.kernel import feature\n@feature\ndef f{len(file)}(state, side): return 1"
        )
        (tmp_path / file).write_text(source)
    name, added = read_features(spec := "+".join(["classic", *files]))
    assert (name, [each.file.path for each in added]) == ("classic", files)
    with suppress(wyb.WybError):
        space = inputs_of(load_game(), data.draw(mistyped(spec)))
        assert {each.file.path for each in space.added} <= set(files)


@seeded(25)
@given(mistyped("quiet-limit=30"))
def test_a_mistyped_option_is_refused_or_obeyed(option):
    with suppress(wyb.SettingError):
        game = GameFlags("wumpus", None, [option]).load()
        assert game.options["quiet_limit"] == int(option.partition("=")[2])


@seeded(25)
@given(mistyped("[wb]*.piece_*", "[]!^\\?"))
def test_a_pattern_to_freeze_is_refused_or_matches_some_weights(pattern):
    with suppress(wyb.SettingError):
        free = free_weights(load_weights("classic"), [pattern])
        assert 0 < free.sum() < free.size
