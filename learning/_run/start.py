"""What a run starts from: its features, its weights, and whether it has a network."""

import logging
from dataclasses import replace
from typing import Any

from wyb import SettingError
from wyb._engine import (
    AUTO,
    Game,
    Inputs,
    Weights,
    choices,
    create_weights,
    load_game,
    read_features,
    survey,
    weights_of,
)

MODELS = ("linear", "network")


def starting_weights(
    game: Any,
    features: Any,
    init: Any,
    model: str | None,
    may_add_auto: bool,
    begun: Inputs | None = None,
) -> tuple[Weights, str]:
    """With their model. Features that the initial weights lack start at zero.

    A run that has `begun` keeps the layout that it found then.
    """
    if model is not None and model not in MODELS:
        raise SettingError(f"there is no model {model!r}: {choices(model, MODELS)}")
    if init is None:
        weights = create_weights(game=game or "wyb", features=features)
        if may_add_auto and features is None and weights.inputs.size == 0:
            weights = create_weights(game=weights.game, features=AUTO)
        inputs, is_new = weights.inputs, weights.inputs.has_auto
    else:
        weights = _carried_over(init, None if game is None else load_game(game), features)
        inputs = _widened(weights.inputs, features, begun)
        is_new = inputs.has_auto and not weights.inputs.has_auto
    if weights.model.network and model == "linear":
        raise SettingError(f"{weights.name} has a network; leave out --model linear")
    model = model or ("network" if is_new or weights.model.network else "linear")
    if model == "network" and inputs.layout is None:
        inputs = replace(inputs, layout=survey(inputs.game))
    return replace(weights.moved_to(inputs), name="the start"), model


def _carried_over(init: Any, game: Game | None, features: Any) -> Weights:
    if game and isinstance(init, Weights):  # learning in stages, from one size to another
        sizes = init.game.options.get("size"), game.options.get("size")
        init = init.for_game(game)
        if sizes[0] != sizes[1]:
            message = "Warning: init is for size %s, and this run learns on size %s"
            logging.getLogger("wyb").warning(message, *sizes)
    return weights_of(init, game, features)


def _widened(old: Inputs, features: Any, begun: Inputs | None) -> Inputs:
    name, added = read_features(features)
    if name == AUTO and name not in old.game.spec.feature_sets():  # it joins the set that they have
        name = old.name if old.has_auto else f"{old.name}+{AUTO}"
    kept = tuple(each for each in old.added if each.name not in {new.name for new in added})
    return Inputs(old.game, name or old.name, kept + added, old.layout or (begun or old).layout)
