"""The commands that repeat and resume a run. Each is "" if only Python can name an opponent."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from learning._run.plan import Plan, flag_of
from wyb._engine import LIMITS, PathLike, command_line, files_in, same_file

_OF_THE_RESULT = ("out", "name", "test_games", "test_depth")


def repeating(command: str, plan: Plan, given: Mapping[str, Any], start: PathLike) -> str:
    """`given` has the user's options. `start` is the run's own copy of its starting weights."""
    init, out = given.get("init"), given.get("out")
    replaced = [file for file in files_in(init) if out is not None and same_file(out, file)]

    def lasting(spec: Any) -> Any:
        """An object has no name, and the file of `--out` will no longer hold the start."""
        if not _is_text(spec):
            return start if spec == init else spec
        head, text = next(iter(files_in(spec)), ""), os.fspath(spec)
        is_lost = any(same_file(head, file) for file in replaced) and text.startswith(head)
        return os.fspath(start) + text.removeprefix(head) if is_lost else spec

    options = {
        "method": None if command == "fit" else plan.method,
        **_game(plan),
        "features": plan.materials.start.features,
        "init": start if replaced or not (init is None or _is_text(init)) else init,
        **asdict(plan.settings),
        **dict.fromkeys(plan.materials.paced_rates),
        **dict.fromkeys(LIMITS if command == "fit" else ()),
        **{name: given.get(name) for name in _OF_THE_RESULT if name != "out"},
    }
    agents = {name: [*map(lasting, given.get(name, ()))] for name in ("opponents", "against")}
    return _line(command, plan, options, {**given, **agents})


def continuing(command: str, plan: Plan, given: Mapping[str, Any]) -> str:
    """With only what a folder does not supply: code to load, other agents, and the ending."""
    start = plan.materials.start
    options = {
        **{name: given.get(name) for name in _OF_THE_RESULT},
        **(_game(plan) if start.game.guarded else {}),
        "features": start.features if start.inputs.added else None,
    }
    return _line(command, plan, options, given)


def _line(command: str, plan: Plan, options: dict[str, Any], given: Mapping[str, Any]) -> str:
    """Agents are written as the user wrote them: a name alone would lose their settings."""
    opponents = list(given.get("opponents", ()))
    if not all(map(_is_text, opponents)):
        return ""
    options |= {
        "opponent": opponents,
        "against": list(filter(_is_text, given.get("against", ()))),  # they change no weight
        "referee": given.get("referee"),
        "device": given.get("device") if command == "fit" else None,
    }
    flags = {flag_of(name).removeprefix("--"): value for name, value in options.items()}
    return command_line([command, *plan.materials.records], flags)


def _game(plan: Plan) -> dict[str, Any]:
    game = plan.materials.start.game
    options = [f"{name}={value}" for name, value in game.options.items()]
    return {"game": game.source.label, "option": options}


def _is_text(spec: object) -> bool:
    return isinstance(spec, str | os.PathLike)
