"""An agent as a tournament gets it: on a clock, and with the book unless its spec says not."""

import re
from dataclasses import replace
from typing import NamedTuple

from wyb._errors import SettingError
from wyb._files import PathLike
from wyb._play.agent import CompiledAgent, SearchAgent
from wyb._play.agent_spec import make_agent, split_spec
from wyb._play.book import game_book
from wyb._protocols.player.protocol import SHORTEST_CLOCK
from wyb._rules.game import Game
from wyb._search.settings import Limit


class Entrant(NamedTuple):
    agent: CompiledAgent
    clock: float

    @property
    def pass_move(self) -> int | None:
        return self.agent.game._declared("PLAYER_PROTOCOL", {}).get("pass_move")

    @property
    def fixed_limit(self) -> dict[str, float]:
        """Any depth, nodes or move time in the spec. The clock then only guards against a loss."""
        given = getattr(self.agent, "limit", Limit()).given
        return {name: value for name, value in given.items() if name != "clock"}


def make_entrant(spec: str, game: Game, clock: float, features: PathLike | None = None) -> Entrant:
    _, settings = split_spec(spec)
    if "clock" in settings:
        clock, spec = settings["clock"], re.sub(r",\s*clock\s*=[^,]*", "", spec)
    if clock < SHORTEST_CLOCK:
        raise SettingError(f"clock must be at least {SHORTEST_CLOCK} seconds a game, not {clock:g}")
    agent = make_agent(spec, game, Limit(clock=clock), features)
    if not isinstance(agent, CompiledAgent):
        raise SettingError(f"{spec} does not run on this engine; name weights or a weights file")
    if isinstance(agent, SearchAgent) and "book" not in settings:
        agent = replace(agent, book=game_book(game))
    return Entrant(agent, clock)
