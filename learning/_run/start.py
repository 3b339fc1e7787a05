"""What a run starts from: its game, its features and its weights."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Any

from learning._gradient.labels import is_labelled
from learning._run.folder import RunFolder
from wyb import SettingError, WeightsError
from wyb._engine import (
    AUTO,
    Game,
    Inputs,
    Weights,
    choices,
    create_weights,
    game_of,
    load_game,
    load_weights,
    read_features,
    read_games,
    survey,
    weights_of,
)

_MODELS = ("linear", "network")


def starting_weights(
    given: dict[str, Any], model: str | None, may_add_auto: bool, begun: RunFolder | None
) -> tuple[Weights, bool]:
    """Features that the initial weights lack start at zero. Also says whether `auto` is one.

    A run that has `begun` keeps the layout that it found then.
    """
    if model is not None and model not in _MODELS:
        raise SettingError(f"there is no model {model!r}: {choices(model, _MODELS)}")
    features, init = given.get("features"), given.get("init", begun and begun.start)
    game = _game(given, init)
    if init is None:
        weights = create_weights(game=game or "wyb", features=features)
        if may_add_auto and features is None and weights.inputs.size == 0:
            weights = create_weights(game=weights.game, features=AUTO)
    else:
        weights = _carried_over(init, game, features)
    if weights.model.network and model == "linear":
        raise SettingError(f"{weights.name} has a network; leave out --model linear")
    inputs = _widened(weights.inputs, features) if init else weights.inputs
    if model == "network" and inputs.layout is None:
        inputs = replace(inputs, layout=survey(inputs.game))
    if begun and inputs.layout and not weights.inputs.layout:
        with suppress(WeightsError):  # a change to the features is refused later
            layout = load_weights(begun.start, inputs.game, str(inputs)).inputs.layout
            inputs = replace(inputs, layout=layout)
    is_new = inputs.has_auto and not (init and weights.inputs.has_auto)
    return replace(weights.moved_to(inputs), name="the start"), is_new


def _game(given: dict[str, Any], init: Any) -> Game | None:
    game = given.get("game")
    for source in given.get("records", ()):
        if game is None and not is_labelled(source):
            game = read_games(source).game
        elif game is None and isinstance(source, list):
            with suppress(AttributeError, LookupError, TypeError):  # bad pairs are refused later
                game = source[0][0].game
    if "size" in given:
        game = game or (game_of(init, None, given.get("features")) if init else "wyb")
        return load_game(game, size=given["size"])
    return None if game is None else load_game(game)


def _carried_over(init: Any, game: Game | None, features: Any) -> Weights:
    if game and isinstance(init, Weights):  # learning in stages, from one size to another
        sizes = init.game.options.get("size"), game.options.get("size")
        init = init.for_game(game)
        if sizes[0] != sizes[1]:
            message = "Warning: init is for size %s, and this run learns on size %s"
            logging.getLogger("wyb").warning(message, *sizes)
    return weights_of(init, game, features)


def _widened(old: Inputs, features: Any) -> Inputs:
    name, added = read_features(features)
    if name == AUTO and name not in old.game.spec.feature_sets():  # it joins the set that they have
        name = old.name if old.has_auto else f"{old.name}+{AUTO}"
    kept = tuple(each for each in old.added if each.name not in {new.name for new in added})
    return Inputs(old.game, name or old.name, kept + added, old.layout)
