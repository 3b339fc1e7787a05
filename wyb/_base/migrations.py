"""Every older file becomes today's form here, as it is read. Nothing else knows of old versions.

These run before a file is validated, so they leave alone whatever they do not recognise.
"""

import fnmatch
from contextlib import suppress
from typing import Any

RENAMED_PARAMETERS = {
    "reduction_when_worse": "reduction_not_improving",
    "lead_risk": "reverse_futility_risk",
    "lead_caution": "reverse_futility_caution",
    "lateness_risk": "late_move_pruning_risk",
}
"""Of the search, from version 2 of weights files to version 3."""

_PARAMETERS = [
    *RENAMED_PARAMETERS,
    *("reduction", "reduction_growth", "relief_by_history", "relief_when_sharp", "futility_risk"),
    *("futility_fade", "margin", "aspiration", "history_step", "forced_extension", "breadth"),
]
_DAMAGE = AttributeError, LookupError, TypeError, ValueError


def upgrade_weights(root: Any, version: int) -> None:
    for parameter in root.findall("Search/Parameter") if version < 3 else ():
        name = parameter.get("Name", "").strip()
        parameter.set("Name", RENAMED_PARAMETERS.get(name, name))


def upgrade_run(run: Any) -> None:
    """run.json"""
    with suppress(*_DAMAGE):
        if run["method"] == "search":
            frozen = run["settings"]["freeze"]
            frozen[:] = [name for pattern in frozen for name in _frozen_by(pattern)]


def _frozen_by(pattern: str) -> list[str]:
    """A pattern that matched a renamed parameter becomes the names of all that it matched."""
    names = [RENAMED_PARAMETERS.get(old, old) for old in fnmatch.filter(_PARAMETERS, pattern)]
    return [pattern] if all(fnmatch.fnmatch(name, pattern) for name in names) else names


def upgrade_point(point: Any) -> None:
    """A line of metrics.jsonl"""
    with suppress(*_DAMAGE):
        names = {f"search.{old}": f"search.{new}" for old, new in RENAMED_PARAMETERS.items()}
        point["weights"] = {names.get(name, name): each for name, each in point["weights"].items()}


def upgrade_progress(progress: Any) -> None:
    """The loop's part of checkpoint.npz"""
    with suppress(*_DAMAGE):
        for point in progress["points"]:
            upgrade_point(point)
