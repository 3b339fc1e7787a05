"""Any agent that can play a game: one of the engine's, or another program behind a protocol."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wyb._base.errors import no_effect
from wyb._base.files import PathLike, exists
from wyb._play.agent import Agent
from wyb._play.agent_spec import AgentSpec, is_player, make_agent, refuse_unused, split_spec, take
from wyb._protocols.course.outside import course_agent
from wyb._protocols.course.referee import find_referee
from wyb._protocols.engines.gomocup import GomocupSeat
from wyb._protocols.engines.gtp import GtpSeat
from wyb._protocols.engines.outside import outside_engine
from wyb._protocols.engines.uci import UciSeat, UgiSeat
from wyb._protocols.hosting.outside import holds_only
from wyb._protocols.player.outside import outside_player
from wyb._rules.game import Game
from wyb._search.settings import Limit

_ENGINES: dict[str, Any] = {
    "ugi:": UgiSeat,
    "uci:": UciSeat,
    "gtp:": GtpSeat,
    "gomocup:": GomocupSeat,
}


def make_opponent(
    spec: AgentSpec,
    game: Game,
    limit: Limit,
    features: PathLike | None = None,
    referee: PathLike | None = None,
    search: str | None = None,
) -> Agent:
    """With a `referee`, Python code is taken for an Agent, unless it holds only a Player."""
    if isinstance(spec, Agent):
        return spec
    head, settings = split_spec(str(spec)) if isinstance(spec, str | os.PathLike) else ("", {})
    name, (protocol, colon, command) = settings.pop("name", str(spec)), head.partition(":")
    if (seat := _ENGINES.get(protocol + colon)) and not exists(head):
        engine = outside_engine(name, game, seat, command, limit, settings)
        refuse_unused(spec, head, settings)
        return engine
    if not is_player(head, game):
        return make_agent(spec, game, limit, features, search)
    own = {"clock": limit.given.get("clock")} | take(settings, ("clock", "wall", "memory", "log"))
    refuse_unused(spec, head, settings)
    if referee is None or holds_only(Path(head), "Player"):
        return outside_player(name, game, head, **own).with_own_limit(own)
    return course_agent(name, game, head, find_referee(referee), **own).with_own_limit(own)


def refuse_unused_referee(referee: PathLike | None, agents: Iterable[Agent | None]) -> None:
    if referee is not None and not any(hasattr(agent, "referee") for agent in agents):
        raise no_effect("--referee", "no agent here is an outside Agent")
