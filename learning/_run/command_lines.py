"""The commands that repeat and resume a run. Each is "" if only Python can name an input."""

import os
from typing import Any

from learning._options import flag_of
from learning._run.plan import Plan, opponents_in
from wyb._engine import PathLike, command_line, files_in, same_file

_BESIDE_THE_SETTINGS = ("openings", "name", "test_games", "test_depth", "referee", "device")


def repeating(plan: Plan, init: Any, out: PathLike | None, start: PathLike) -> str:
    """`start` is the run's own copy of its starting weights."""
    materials = plan.materials
    replaced = [file for file in files_in(init) if out is not None and same_file(out, file)]

    def lasting(spec: Any) -> Any:
        """An object has no name, and the file of `--out` will no longer hold the start."""
        if not _is_text(spec):
            return start if spec == init else spec
        head, text = next(iter(files_in(spec)), ""), os.fspath(spec)
        is_lost = any(same_file(head, file) for file in replaced) and text.startswith(head)
        return os.fspath(start) + text.removeprefix(head) if is_lost else spec

    unusable = materials.options.unusable(materials.start, materials.opponents)
    options = {
        "method": None if plan.command == "fit" else plan.description.method,
        **_game(plan),
        "features": materials.start.features,
        "init": start if replaced or not (init is None or _is_text(init)) else init,
        **materials.options.settings,
        **dict.fromkeys([*materials.paced_rates, *unusable]),
    }
    return _line(plan, options, lasting)


def continuing(plan: Plan, out: PathLike | None) -> str:
    """With only what a folder does not supply: code to load, other agents, and the ending."""
    start = plan.materials.start
    features = start.features if start.inputs.added else None
    game = _game(plan) if start.game.guarded else {}
    return _line(plan, {"out": out, **game, "features": features})


def _line(plan: Plan, options: dict[str, Any], lasting: Any = lambda spec: spec) -> str:
    """Agents are written as the user wrote them: a name alone would lose their settings."""
    given, against = plan.given, map(lasting, plan.given.get("against", ()))
    options |= {name: given.get(name) for name in _BESIDE_THE_SETTINGS}
    options["opponent"] = [lasting(spec) for spec in opponents_in(given)]
    options["against"] = list(filter(_is_text, against))  # they change no weight
    flags = {flag_of(name).removeprefix("--"): value for name, value in options.items()}
    if not all(map(_is_text, [*options["opponent"], *(records := given.get("records", ()))])):
        return ""
    return command_line([plan.command, *map(str, records)], flags)


def _game(plan: Plan) -> dict[str, Any]:
    game = plan.materials.start.game
    options = [f"{name}={value}" for name, value in game.options.items()]
    return {"game": game.source.label, "option": options}


def _is_text(spec: object) -> bool:
    return isinstance(spec, str | os.PathLike)
