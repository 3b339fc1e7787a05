"""Each game's board text, and actions as values, as typed text and in a file of openings."""

import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wyb
from tests.parsers.strategies import ODD_VALUES, edited, mistyped, resaved, seeded
from tests.support import random_positions
from wyb._arena.openings_file import OpeningsFile
from wyb._play.action_text import notation, read_move
from wyb._rules.game_loader import load_game

GAMES = {"wyb": {}, "wumpus": {"size": 6}, "gomoku": {"size": 7}, "fencemaster": {"size": 4}}


@cache
def positions_of(name):
    return random_positions(load_game(name, **GAMES[name]), 12, seed=1)


positions = st.sampled_from(list(GAMES)).flatmap(lambda name: st.sampled_from(positions_of(name)))


@st.composite
def lines_of_play(draw):
    """A game, some first actions, and the unfinished position that they lead to."""
    name = draw(st.sampled_from(list(GAMES)))
    position, actions = load_game(name, **GAMES[name]).start(), []
    for _ in range(draw(st.integers(1, 3))):
        actions.append(draw(st.sampled_from(position.legal_actions())))
        position = position.play(actions[-1])
    return position.game, actions, position


@seeded(40)
@given(position=positions, case=st.sampled_from([str, str.lower, str.upper]), data=st.data())
def test_a_board_is_the_same_however_it_is_saved(tmp_path, position, case, data):
    (tmp_path / "board").write_bytes(data.draw(resaved(case(str(position)))))
    assert load_game(position.game.name).read(tmp_path / "board") == position


@seeded(100)
@given(positions, st.data())
def test_a_mistyped_board_is_refused_or_playable(position, data):
    text = data.draw(mistyped(str(position)) | mistyped("c3 d4, e5") | st.text(max_size=8))
    try:
        found = position.game.parse(text)
    except wyb.BoardError:
        return
    assert found.game.parse(str(found)) == found
    assert found.winner or found.play(found.legal_actions()[-1]) != found


@seeded(40)
@given(positions, st.data())
def test_an_action_is_played_only_if_it_is_legal(position, data):
    legal = position.legal_actions()
    (action,) = data.draw(edited(json.loads(json.dumps(legal[:1])))) or [ODD_VALUES]
    if json.dumps(action) in map(json.dumps, legal):
        assert position.play(action) != position
    else:
        with pytest.raises(wyb.IllegalAction):
            position.play(action)


@seeded(30)
@given(positions, st.sampled_from([str, json.dumps, notation]), st.data())
def test_an_action_reads_as_it_is_printed_anywhere(position, spell, data):
    move = data.draw(st.sampled_from(position.moves()))
    typed = f" {spell(position.action(move)).upper()}\r\n"
    assert read_move(position, typed) == move


@seeded(40)
@given(positions, st.data())
def test_a_mistyped_action_is_refused_or_legal(position, data):
    typed = data.draw(mistyped(str(position.legal_actions()[0]), ["pass", "."]))
    try:
        move = read_move(position, typed)
    except wyb.IllegalAction:
        return
    assert move in position.moves()


@seeded(25)
@given(line=lines_of_play(), gap=st.sampled_from([" ", ",", "; ", "\t"]), data=st.data())
def test_openings_are_the_same_however_they_are_saved(tmp_path, line, gap, data):
    game, actions, position = line
    forms = [gap.join(map(notation, actions)), f"{actions}  # 1, 2"]
    forms += [json.dumps({"actions": actions}), json.dumps({"board": str(position)})]
    (tmp_path / "openings").write_bytes(data.draw(resaved("\n".join(forms))))
    assert [each.position for each in OpeningsFile(tmp_path / "openings", game).first] == [
        position
    ] * 4


@seeded(40)
@given(line=lines_of_play(), data=st.data())
def test_damaged_openings_are_refused_or_playable(tmp_path, line, data):
    game, actions, _ = line
    entry = {"board": str(game.start()), "seed": 1, "actions": json.loads(json.dumps(actions))}
    entry |= {"ply": 0} if game.name in ("wyb", "fencemaster") else {}
    text = data.draw(edited(entry).map(json.dumps) | mistyped(str(actions)))
    (path := tmp_path / "openings").write_text(text, "utf-8")
    try:
        openings = OpeningsFile(path, game).first
    except wyb.SettingError as error:
        assert str(path) in str(error)
    else:
        assert all(each.position.legal_actions() for each in openings)
