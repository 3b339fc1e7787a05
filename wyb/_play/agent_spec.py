"""Agent specs: `champion`, `mine.xml,depth=4,search=negascout`, `random`."""

import itertools
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from wyb._base.errors import SettingError, choices, no_effect
from wyb._base.files import PathLike, exists, is_python
from wyb._eval.inputs import refuse_unused_features
from wyb._eval.weights import Weights, create_weights, load_weights
from wyb._play.agent import (
    ON_OR_OFF,
    Agent,
    CompiledAgent,
    MctsAgent,
    RandomAgent,
    SearchAgent,
    with_book,
)
from wyb._play.length import usual_moves
from wyb._rules.game import Game
from wyb._rules.game_loader import load_game
from wyb._search.settings import LIMITS, Limit, SearchSettings, usual_search

AgentSpec = PathLike | Weights | Agent

HUMAN = "human"
OPTION = "option."  # and then the name of an outside engine's
_WEIGHTLESS = ("random", "mcts", HUMAN)


def _switch(text: str) -> bool:
    return ON_OR_OFF[text.lower()]


_KINDS: dict[Callable[[str], Any], str] = {
    int: "a whole number",
    float: "a number",
    _switch: "on or off",
}
_SETTINGS: dict[str, Callable[[str], Any]] = {
    "name": str,
    "depth": int,
    "nodes": int,
    "move_time": float,
    "clock": str,
    "search": str,
    "table": _switch,
    "quiescence": _switch,
    "endgame": _switch,
    "ordering": str,
    "features": str,
    "black": str,
    "book": str,
    "resize": _switch,
    "wall": float,
    "memory": float,
    "log": str,
}
_BEFORE_A_PATH = re.compile(r",\s*(features|black|book|log)\s*=\s*|\+")
_SWITCHES = tuple(field.name for field in fields(SearchSettings))


def _parts(spec: str) -> list[str]:
    """A comma separates only before `name=`, and never inside the path of a file that exists."""
    commas = [each.start() for each in re.finditer(r",\s*(?:[A-Za-z_-]+\s*|option\.[^=,]+)=", spec)]
    starts = [0, *(each.end() for each in _BEFORE_A_PATH.finditer(spec))]
    ends = [*commas, *(each.start() for each in re.finditer(r"\+", spec)), len(spec)]
    for start, end in itertools.product(starts, ends):
        inside = [comma for comma in commas if start < comma < end]
        if inside and exists(spec[start:end].rstrip()):
            commas = [comma for comma in commas if comma not in inside]
    cuts = itertools.pairwise([-1, *commas, len(spec)])
    return [spec[comma + 1 : following] for comma, following in cuts]


def _key(part: str) -> str:
    key = part.partition("=")[0].strip()
    return key if key.startswith(OPTION) else key.replace("-", "_")


def without_setting(spec: str, key: str) -> str:
    head, *parts = _parts(spec)
    return ",".join([head, *(part for part in parts if _key(part) != key)])


def split_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """The agent and its settings."""
    head, *parts = _parts(spec)
    _, comma, last = head.rpartition(",")
    if comma and _key(last) in _SETTINGS and not exists(head):
        parts.append(f"{last}=")
    head = head.rstrip() if parts else head
    settings: dict[str, Any] = {}
    for part in parts:
        written, text = (piece.strip() for piece in part.split("=", 1))
        key = _key(part)
        if key not in _SETTINGS and not key.startswith(OPTION):
            known = (name.replace("_", "-") for name in _SETTINGS)
            raise SettingError(f"{spec}: unknown setting {written!r}: {choices(written, known)}")
        if key in settings:
            raise SettingError(f"{spec}: {written} is given twice")
        if not text:
            raise SettingError(f"{spec}: {written} has no value; write {written}=VALUE")
        try:
            settings[key] = _SETTINGS.get(key, str)(text)
        except (KeyError, ValueError):
            wanted = _KINDS[_SETTINGS[key]]
            raise SettingError(f"{spec}: {written} must be {wanted}, not {text!r}") from None
    return head, settings


def files_in(spec: object) -> list[str]:
    """The files that a spec names, which no output may replace."""
    if not isinstance(spec, str | os.PathLike):
        return []
    head, settings = split_spec(os.fspath(spec))
    named = [head, *(settings.get(name) for name in ("black", "book", "features"))]
    return [name for name in named if isinstance(name, str) and exists(name)]


def make_agent(
    spec: AgentSpec,
    game: Game,
    limit: Limit,
    features: PathLike | None = None,
    search: str | None = None,
) -> CompiledAgent:
    """`limit`, `features` and `search` are shared by all agents. A spec's own override them."""
    if isinstance(spec, CompiledAgent):
        return spec
    if isinstance(spec, Weights):
        usual = SearchSettings(search or usual_search(limit))
        return planning(SearchAgent(spec.name, game, spec.fitting(game), limit, usual), limit)
    head, settings = split_spec(str(spec))
    name = settings.pop("name", str(spec))
    agent: CompiledAgent
    if is_player(head, game):
        raise SettingError(f"{spec} does not run on this engine; name weights or a weights file")
    limit = limit if head == "random" else take_limit(settings) or limit
    if head == HUMAN:
        raise SettingError("human plays one game at a time: use `wyb play human AGENT`")
    if head == "random":
        agent = RandomAgent(name, game)
    elif head == "mcts":
        agent = MctsAgent(name, game, limit)
    elif head.isidentifier() and not exists(head) and head not in game.named_weights:
        known = [*game.named_weights, "random", "mcts", "FILE.xml", "PLAYER.py"]
        raise SettingError(f"{game.name} has no agent {head!r}: {choices(head, known)}")
    else:
        chosen = take(settings, _SWITCHES)
        switches = SearchSettings(**{"search": search or usual_search(limit), **chosen})
        switches.ordering_for(game)
        if chosen.get("table") and not switches.uses_table:
            raise no_effect(f"table= in {spec}", f"{switches.search} keeps none")
        weights = _own_weights(head, settings, game, features)
        agent = SearchAgent(name, game, weights, limit, switches)
    if "book" in settings:
        agent = with_book(agent, settings.pop("book"))
    refuse_unused(spec, head, settings)
    return planning(agent, limit)


def make_only_agent(
    spec: AgentSpec, game: Game, limit: Limit, features: PathLike | None
) -> CompiledAgent:
    """With no other agent to share them, `features` must be its own."""
    check_features(features, [agent := make_agent(spec, game, limit, features)])
    return agent


def check_features(features: PathLike | None, agents: Iterable[Agent | None]) -> None:
    if features:
        inputs = [agent.weights.inputs for agent in agents if isinstance(agent, SearchAgent)]
        refuse_unused_features(features, inputs)


def planning(agent: CompiledAgent, limit: Limit) -> CompiledAgent:
    """An agent on a clock must know how long the game may last."""
    if not limit.clock or isinstance(agent, RandomAgent):
        return agent
    weights = agent.weights if isinstance(agent, SearchAgent) else create_weights(game=agent.game)
    return replace(agent, usual_moves=usual_moves(weights.model))


def default_spec(game: Game, *preferred: str) -> AgentSpec:
    """The best of the game's named weights, or zeros if it has none."""
    named = game.named_weights
    known = (name for name in (*preferred, "champion", "classic", *named) if name in named)
    return next(known, None) or create_weights(game=game, name="untrained")


def weights_of(
    spec: AgentSpec, game: Game | str | None, features: PathLike | None = None
) -> Weights:
    """The weights in a spec. A file brings whatever `game` leaves open: the size, or all of it."""
    if isinstance(spec, Weights):
        return spec.fitting(game) if isinstance(game, Game) else spec
    if isinstance(spec, SearchAgent):
        return spec.weights
    head, settings = _split_weighted(spec.name if isinstance(spec, Agent) else str(spec), game)
    weights = _own_weights(head, settings, game, features)
    refuse_unused(spec, "a command that takes only its weights", settings)
    return weights


def game_of(spec: AgentSpec, game: str | None, features: PathLike | None = None) -> Game:
    """That of the weights in a spec."""
    if isinstance(spec, Weights | Agent):
        return spec.game
    return _weights(*_split_weighted(str(spec), game), game, features).game


def _split_weighted(spec: str, game: Game | str | None) -> tuple[str, dict[str, Any]]:
    head, settings = split_spec(spec)
    if head in _WEIGHTLESS or is_player(head, load_game(game or "wyb")):
        raise SettingError(f"{head} has no weights; name a weights file or shipped weights")
    return head, settings


def _own_weights(
    head: str, settings: dict[str, Any], game: Game | str | None, features: PathLike | None
) -> Weights:
    own_features = settings.get("features")
    weights = _weights(head, settings, game, features)
    refuse_unused_features(own_features, [weights.inputs])
    return weights


def _weights(
    head: str, settings: dict[str, Any], game: Game | str | None, features: PathLike | None
) -> Weights:
    features, resize = settings.pop("features", features), settings.pop("resize", False)
    weights = load_weights(head, game, features, resize)
    if "black" not in settings:
        return weights
    if "black" not in weights.game.sides:
        raise SettingError(f"{weights.game.name} has no side named black")
    black = load_weights(settings.pop("black"), weights.game, features, resize)
    first, second = (black, weights) if weights.game.sides[0] == "black" else (weights, black)
    return replace(first.with_second_side(second), name=weights.name)


def is_player(head: str, game: Game) -> bool:
    """A game's named weights win over a folder of that name, which is written `./champion`."""
    if head in ("", *_WEIGHTLESS, *game.named_weights):
        return False
    return is_python(head) or (exists(head) and Path(head).is_dir())


def refuse_unused(spec: AgentSpec, head: str, settings: dict[str, Any]) -> None:
    if settings:
        unused = ", ".join(name.replace("_", "-") for name in settings)
        raise SettingError(f"{spec}: {head} has no use for {unused}")


def take(settings: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: settings.pop(name) for name in names if name in settings}


def take_limit(settings: dict[str, Any]) -> Limit:
    return Limit.of(**take(settings, LIMITS))
