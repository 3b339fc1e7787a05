"""The users' code that a run depends on, so that resuming it can notice an edit to any of it."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from wyb._play.agent import Agent
from wyb._rules.game import Game
from wyb._rules.usercode.data_files import differences
from wyb._rules.usercode.source_bundle import ROOT

Code = dict[str, dict[str, str]]
"""For each part of a run that has any users' code, the digests of its modules and data files."""


def code_of(game: Game, agents: Sequence[Agent], noun: str = "agent") -> Code:
    parts = {f"{noun} {place}": agent.code() for place, agent in enumerate(agents, 1)}
    parts = {"the game": game.source.code(), **parts}
    return {part: dict(modules) for part, modules in parts.items() if modules}


def edits(before: Any, now: Code) -> list[str]:
    """A phrase for each part that has changed. `before` is as stored, and None in version 1.0."""
    if not isinstance(before, Mapping):
        if any(len(modules) > 1 for modules in now.values()):
            logging.getLogger("wyb").warning(
                "An earlier wyb began this run, and kept no note of the modules that your files "
                "import. If you have edited any of them, start a new run."
            )
        return []
    found = []
    for part, modules in now.items():
        earlier = before[part] if isinstance(before.get(part), Mapping) else {}
        names = differences(earlier, modules)
        shown = ["its own file" if name == ROOT else name for name in names]
        found += [f"the code of {part} has changed ({', '.join(shown[:4])})"] if names else []
    return found
