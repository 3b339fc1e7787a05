"""Agent specs: `champion`, `mine.xml,depth=4,search=negascout`, `random`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from wyb._errors import SettingError, choices
from wyb._eval.shipped import shipped_weights
from wyb._eval.weights import Weights, load_weights
from wyb._files import PathLike, exists
from wyb._play.agent import Agent, MctsAgent, RandomAgent, SearchAgent, with_book
from wyb._rules.game import Game, load_game
from wyb._search.settings import Limit, SearchSettings

AgentSpec = PathLike | Weights | Agent

HUMAN = "human"
_WEIGHTLESS = ("random", "mcts", HUMAN)


def _switch(text: str) -> bool:
    words = {"on": True, "true": True, "yes": True, "1": True}
    words |= {"off": False, "false": False, "no": False, "0": False}
    if text.lower() not in words:
        raise ValueError(text)
    return words[text.lower()]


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
    "clock": float,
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
}
_LIMITS = tuple(field.name for field in fields(Limit))
_SWITCHES = tuple(field.name for field in fields(SearchSettings))


def split_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """The agent and its settings. A comma separates only before `name=`, so paths may hold one."""
    head, *parts = [spec] if exists(spec) else re.split(r",\s*(?=[A-Za-z_-]+\s*=)", spec)
    _, comma, last = head.rpartition(",")
    if comma and last.strip().replace("-", "_") in _SETTINGS and not exists(head):
        parts.append(f"{last}=")
    head = head.rstrip() if parts else head
    settings: dict[str, Any] = {}
    for part in parts:
        written, text = (piece.strip() for piece in part.split("=", 1))
        key = written.replace("-", "_")
        if key not in _SETTINGS:
            known = (name.replace("_", "-") for name in _SETTINGS)
            raise SettingError(f"{spec}: unknown setting {written!r}: {choices(written, known)}")
        if key in settings:
            raise SettingError(f"{spec}: {written} is given twice")
        if not text:
            raise SettingError(f"{spec}: {written} has no value; write {written}=VALUE")
        try:
            settings[key] = _SETTINGS[key](text)
        except ValueError:
            wanted = _KINDS[_SETTINGS[key]]
            raise SettingError(f"{spec}: {written} must be {wanted}, not {text!r}") from None
    return head, settings


def make_agent(
    spec: AgentSpec, game: Game, limit: Limit, features: PathLike | None = None
) -> Agent:
    """`limit` and `features` are shared by all agents; the spec's own settings override them."""
    if isinstance(spec, Agent):
        return spec
    if isinstance(spec, Weights):
        return SearchAgent(spec.name, game, spec._for_game(game), limit)
    head, settings = split_spec(str(spec))
    name = settings.pop("name", str(spec))
    agent: Agent
    if _is_player(head, game):
        from wyb._protocols.player.outside import outside_agent  # psutil is slow to import

        allowance: dict[str, Any] = {
            "clock": limit.clock,
            **_take(settings, ("clock", "wall", "memory")),
        }
        _refuse_unused(spec, head, settings)
        return outside_agent(name, game, head, **allowance)
    limit = Limit(**_take(settings, _LIMITS)) or limit
    if head == HUMAN:
        raise SettingError("human plays one game at a time: use `wyb play human AGENT`")
    if head == "random":
        agent = RandomAgent(name, game)
    elif head == "mcts":
        agent = MctsAgent(name, game, limit)
    elif head.isidentifier() and not exists(head) and head not in shipped_weights(game):
        known = [*shipped_weights(game), "random", "mcts", "FILE.xml", "PLAYER.py"]
        raise SettingError(f"{game.name} has no agent {head!r}: {choices(head, known)}")
    else:
        switches = SearchSettings(**_take(settings, _SWITCHES))
        switches.ordering_for(game)
        agent = SearchAgent(name, game, _weights(head, settings, game, features), limit, switches)
    if "book" in settings:
        agent = with_book(agent, settings.pop("book"))
    _refuse_unused(spec, head, settings)
    return agent


def default_spec(game: Game, preferred: str = "champion") -> AgentSpec:
    """The best of the shipped weights. A user's game has none, so it gets zeros."""
    shipped = (name for name in (preferred, "champion", "classic") if name in shipped_weights(game))
    return next(shipped, None) or Weights.create(game=game, name="untrained")


def weights_of(
    spec: AgentSpec, game: Game | str | None, features: PathLike | None = None
) -> Weights:
    """The weights in a spec. A file brings whatever `game` leaves open: the size, or all of it."""
    if isinstance(spec, Weights):
        return spec._for_game(game) if isinstance(game, Game) else spec
    if isinstance(spec, SearchAgent):
        return spec.weights
    head, settings = split_spec(spec.name if isinstance(spec, Agent) else str(spec))
    if head in _WEIGHTLESS or _is_player(head, load_game(game or "wyb")):
        raise SettingError(f"{head} has no weights; name a weights file or shipped weights")
    return _weights(head, settings, game, features)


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
    return replace(first._with_second_side(second), name=weights.name)


def _is_player(head: str, game: Game) -> bool:
    """A shipped name wins over a folder of that name, which is written `./champion`."""
    if head in ("", *_WEIGHTLESS, *shipped_weights(game)):
        return False
    return head.endswith(".py") or (exists(head) and Path(head).is_dir())


def _refuse_unused(spec: AgentSpec, head: str, settings: dict[str, Any]) -> None:
    if settings:
        unused = ", ".join(name.replace("_", "-") for name in settings)
        raise SettingError(f"{spec}: {head} has no use for {unused}")


def _take(settings: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: settings.pop(name) for name in names if name in settings}
