"""Any agent that can play a game: one of the engine's, or another program behind a protocol."""

import os
from typing import Any

from wyb._files import PathLike, exists
from wyb._play.agent import Agent
from wyb._play.agent_spec import (
    AgentSpec,
    is_player,
    make_agent,
    refuse_unused,
    split_spec,
    take,
    take_limit,
)
from wyb._rules.game import Game
from wyb._search.settings import Limit

_ENGINE = "gomocup:"


def make_opponent(
    spec: AgentSpec, game: Game, limit: Limit, features: PathLike | None = None
) -> Agent:
    if isinstance(spec, Agent):
        return spec
    head, settings = split_spec(str(spec)) if isinstance(spec, str | os.PathLike) else ("", {})
    if head.startswith(_ENGINE) and not exists(head):
        from wyb._protocols.gomocup.outside import outside_engine

        name = settings.pop("name", str(spec))
        limit = take_limit(settings) or limit
        allowed = take(settings, ("wall", "memory"))
        refuse_unused(spec, head, settings)
        return outside_engine(name, game, head.removeprefix(_ENGINE), limit, **allowed)
    if not is_player(head, game):
        return make_agent(spec, game, limit, features)
    from wyb._protocols.player.outside import outside_agent  # psutil is slow to import

    name = settings.pop("name", str(spec))
    allowance: dict[str, Any] = {
        "clock": limit.clock,
        **take(settings, ("clock", "wall", "memory")),
    }
    refuse_unused(spec, head, settings)
    return outside_agent(name, game, head, **allowance)
