"""The settings and the code that a run depends on, so that resuming it can notice a change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from wyb._base.digests import digest_of, digest_of_sources
from wyb._base.errors import SettingError
from wyb._eval.weights import Weights
from wyb._play.agent import Agent, SearchAgent, tuning_of
from wyb._rules.game import Game
from wyb._rules.usercode.data_files import differences
from wyb._rules.usercode.source_bundle import ROOT
from wyb._search.settings import Limit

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


def refuse_changes(
    path: object, before: Mapping[str, Any], now: Mapping[str, Any], edited: list[str], way_out: str
) -> None:
    """To the settings of the run that is stored at `path`, and then to its code."""
    changes = [
        f"{name} was {before.get(name, 'not set')} and is now {now.get(name, 'not set')}"
        for name in {**now, **before}
        if before.get(name) != now.get(name)
    ]
    if found := "; ".join((changes or edited)[:4]):
        remedy = "Repeat the first run's settings" if changes else "Undo the edit"
        raise SettingError(f"cannot resume {path}: {found}. {remedy}, or {way_out}")


def describe(agent: Agent) -> dict[str, Any]:
    """Whatever decides how an agent plays."""
    described = dict(_described(agent))
    if isinstance(agent, SearchAgent) and agent.settings.variant.adaptive:
        described["tuning"] = digest_of(repr(tuple(tuning_of(agent.weights))).encode())
    return described


def _described(settings: Any) -> Iterator[tuple[str, Any]]:
    for field in (each for each in fields(settings) if each.compare):
        name, value = field.name, getattr(settings, field.name)
        if isinstance(value, Weights):
            sources = (feature.file.source for feature in value.inputs.added)
            yield "features", value.features
            yield name, digest_of(value.model.numbers, *sources)
        elif isinstance(value, Limit):
            yield name, str(value)
        elif isinstance(value, str | int | float):
            yield name, value
        elif isinstance(value, Mapping):
            yield name, digest_of(repr(sorted(value.items())).encode())
        elif is_dataclass(value):
            yield from _described(value)
