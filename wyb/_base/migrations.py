"""Every older file becomes today's form here, as it is read. Nothing else knows of old versions.

These run before a file is validated, so they leave alone whatever they do not recognise.
"""

import fnmatch
import shlex
from bisect import bisect
from contextlib import suppress
from typing import Any

from wyb._base.elo import elo_of, score_of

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
_SHIPPED_GAMES = "wyb", "wumpus", "gomoku", "fencemaster"
_STEPS = 1_000_000
_DAMAGE = ArithmeticError, AttributeError, LookupError, TypeError, ValueError


def upgrade_weights(root: Any, version: int) -> None:
    for parameter in root.findall("Search/Parameter") if version < 3 else ():
        name = parameter.get("Name", "").strip()
        parameter.set("Name", RENAMED_PARAMETERS.get(name, name))


def upgrade_run(run: Any) -> None:
    """run.json"""
    with suppress(*_DAMAGE):
        run["code"] = run.get("code") or {}
        if run.pop("defaults", None) == 1 or "directory" not in run:
            commands = run.keys() & {"command", "resume"}
            run |= {key: _with_first_champion(run[key], run["game"]) for key in commands}
    with suppress(*_DAMAGE):
        if run.get("resume") is None:
            run["resume"] = run["command"]
        if "out" not in run and "--out" in (words := shlex.split(run["resume"])):
            run["out"] = words[words.index("--out") + 1]
    with suppress(*_DAMAGE):
        if run["method"] == "search":
            frozen = run["settings"]["freeze"]
            frozen[:] = [name for pattern in frozen for name in _frozen_by(pattern)]


def _with_first_champion(command: str, game: str) -> str:
    """What the first release called `champion`. An agent keeps the name that it played under."""
    words = shlex.split(command)
    for at, word in enumerate(words):
        flag = words[at - 1] if words[at - 1].startswith("--") else None
        is_agent = flag in (None, "--init", "--opponent", "--against") and game in _SHIPPED_GAMES
        if is_agent and word.partition(",")[0] == "champion":
            words[at] = f"first_{word}" + ",name=champion" * (flag != "--init" and "," not in word)
    return shlex.join(words)


def _frozen_by(pattern: str) -> list[str]:
    """A pattern that matched a renamed parameter becomes the names of all that it matched."""
    names = [RENAMED_PARAMETERS.get(old, old) for old in fnmatch.filter(_PARAMETERS, pattern)]
    return [pattern] if all(fnmatch.fnmatch(name, pattern) for name in names) else names


def upgrade_point(point: Any) -> None:
    """A line of metrics.jsonl"""
    for key in ("elo", "classic_elo"):
        with suppress(*_DAMAGE):
            if point[key] is not None and point.get(f"{key}_interval") in (None, [None, None]):
                point[f"{key}_interval"] = _interval(point[key], point[f"{key}_error"])
    with suppress(*_DAMAGE):
        names = {f"search.{old}": f"search.{new}" for old, new in RENAMED_PARAMETERS.items()}
        point["weights"] = {names.get(name, name): each for name, each in point["weights"].items()}


def _interval(elo: float, error: float | None) -> list[float | None]:
    """The first release kept only half the width in Elo, of an interval that was even in score."""
    score = score_of(elo)
    if error is None:  # pairs that all end alike score whole quarters, and a sweep gave its bound
        is_bound = round(4 * score, 6) not in (1, 2, 3)
        return [elo if is_bound and elo > 0 else None, elo if is_bound and elo < 0 else None]

    def width(steps: int) -> float:
        return elo_of(score + steps / _STEPS) - elo_of(score - steps / _STEPS)

    reach = max(bisect(range(_STEPS), 2 * error, key=width) - 1, 0) / _STEPS
    return [elo_of(score - reach), elo_of(score + reach)]


def upgrade_progress(progress: Any) -> None:
    """The loop's part of checkpoint.npz"""
    with suppress(*_DAMAGE):
        for point in progress["points"]:
            upgrade_point(point)


def upgrade_tournament(tournament: Any) -> None:
    """tournament.json. The first release's intervals were even in Elo, and it kept no ends."""
    with suppress(*_DAMAGE):
        for rating in tournament["ratings"]:
            if (error := rating["elo_error"]) is not None:
                rating.setdefault("elo_interval", [rating["elo"] - error, rating["elo"] + error])
        if "directory" not in tournament:
            tournament["command"] = _with_first_champion(tournament["command"], tournament["game"])
