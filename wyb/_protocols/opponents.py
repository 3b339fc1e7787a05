"""Any agent that can play a game: one of the engine's, or another program behind a protocol."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wyb._base.errors import no_effect
from wyb._base.files import PathLike, exists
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
_OF_A_GUEST = ("clock", "wall", "memory", "log")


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
    if head.startswith(_ENGINE) and not exists(head):
        from wyb._protocols.gomocup.outside import outside_engine

        name = settings.pop("name", str(spec))
        limit = take_limit(settings) or limit
        allowed = take(settings, ("wall", "memory"))
        refuse_unused(spec, head, settings)
        return outside_engine(name, game, head.removeprefix(_ENGINE), limit, **allowed)
    if not is_player(head, game):
        return make_agent(spec, game, limit, features, search)
    # psutil is slow to import.
    from wyb._protocols.course.outside import course_agent
    from wyb._protocols.course.referee import find_referee
    from wyb._protocols.entry import usual_clock
    from wyb._protocols.hosting.outside import holds_only
    from wyb._protocols.player.outside import outside_player

    name = settings.pop("name", str(spec))
    own: dict[str, Any] = {"clock": limit.given.get("clock"), **take(settings, _OF_A_GUEST)}
    refuse_unused(spec, head, settings)
    given = own["clock"], own.get("wall")
    if referee is None or holds_only(Path(head), "Player"):
        return outside_player(name, game, head, **own).with_own_limit(usual_clock(game), *given)
    found = find_referee(referee)
    return course_agent(name, game, head, found, **own).with_own_limit(found.limits.clock, *given)


def refuse_unused_referee(referee: PathLike | None, agents: Iterable[Agent | None]) -> None:
    if referee is not None and not any(hasattr(agent, "referee") for agent in agents):
        raise no_effect("--referee", "no agent here is an outside Agent")
