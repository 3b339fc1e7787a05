"""The code that a run depends on, ours and users', so that resuming it can notice a change."""

from collections.abc import Mapping, Sequence
from typing import Any

from wyb._base.digests import digest_of_sources
from wyb._play.agent import Agent
from wyb._rules.game import Game
from wyb._rules.usercode.data_files import differences
from wyb._rules.usercode.source_bundle import ROOT

Code = dict[str, dict[str, str]]
"""For each part of a run that has any users' code, the digests of its modules and data files."""


def engine_digest() -> str:
    """Of all that decides how weights play. Agents under another are not known to be the same."""
    return digest_of_sources("wyb/_search/*.py", "wyb/_eval/**/*.py", "wyb/games/**/*.py")


def code_of(game: Game, agents: Sequence[Agent], noun: str = "agent") -> Code:
    parts = {f"{noun} {place}": agent.code() for place, agent in enumerate(agents, 1)}
    parts = {"the game": game.source.code(), **parts}
    return {part: dict(modules) for part, modules in parts.items() if modules}


def edits(before: Any, now: Code) -> list[str]:
    """A phrase for each part that has changed since `before` was stored."""
    found = []
    for part, modules in now.items():
        earlier = before.get(part) if isinstance(before, Mapping) else None
        names = differences(earlier, modules) if isinstance(earlier, Mapping) else []
        shown = ["its own file" if name == ROOT else name for name in names]
        found += [f"the code of {part} has changed ({', '.join(shown[:4])})"] if names else []
    return found
