"""Every older file becomes today's form here, as it is read. Nothing else knows of old versions.

These run before a file is validated, so they leave alone whatever they do not recognise.
"""

import fnmatch
import shlex
from bisect import bisect
from contextlib import suppress
from typing import Any

import numpy as np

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
_LIMITS = "depth", "nodes", "move_time", "clock"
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
    with suppress(*_DAMAGE):
        if run["version"] == 1:
            run["version"], settings = 2, run["settings"]
            if "model" in settings:  # `auto` and networks were paced whatever rate was given
                run["paced_rates"] = ["learning_rate"]
            if run["method"] == "fit":
                kept = {name: each for name, each in settings.items() if name not in _LIMITS}
                run["settings"] = {"model": "linear"} | kept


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
        progress["version"] = 2


def upgrade_learner(state: dict[str, Any], games: int, run: Any, start: Any) -> None:
    """The learner's part of checkpoint.npz. Version 1 packed its numbers, and had two trainers."""

    def unpack(array: str, **kinds: type) -> None:
        for (name, kind), number in zip(kinds.items(), state.pop(array), strict=True):
            state[name] = np.array(kind(number))

    with suppress(*_DAMAGE), np.errstate(all="ignore"):
        if "optimiser0.offsets" in state:
            _restart_adam(state, run.calibration, start)
        elif state.keys() & {"numbers", "counters"}:
            state |= dict.fromkeys(("origin", "best.origin"), start.model.vectors)
        if "point" in state:
            point = state["point"]
            state |= {"best": point, "pool": point[None], "counters": (games, 0)}
        if "losses" in state and not state["losses"].size:  # it had no shape yet
            state["losses"] = np.zeros((0, run.settings["population"]))
        if "numbers" in state:
            unpack("numbers", batches_due=float, progress=float, length=float)
        if "trial" in state:
            unpack("trial", mutation=int, direction=int, may_reverse=bool, won_duel=bool)
        if "counters" in state and "best_loss" in state:
            unpack("counters", steps=int, misses=int, halvings=int)
            state["spent"] = np.array(float(games))
        elif "counters" in state:
            unpack("counters", steps=int, champions=int)


def _restart_adam(state: dict[str, Any], calibration: Any, start: Any) -> None:
    """From the weights that the other trainer had reached. Only its momentum is lost."""
    vectors, named = start.model.vectors, start.inputs.named_indices
    offsets = np.zeros(vectors.shape)
    offsets[:, named] = state["optimiser0.offsets"] / calibration.spreads
    if start.inputs.tables:
        offsets[:, np.setdiff1d(np.arange(start.inputs.size), named)] = state["optimiser1.offsets"]
    state["origin"] = vectors + offsets * calibration.scale
    state["best.origin"] = state.get("best", vectors)
    for part in ("value", "exp_avg", "exp_avg_sq", "step"):
        zeros = np.zeros(() if part == "step" else vectors.shape, np.float32)
        state[f"linear.{part}"] = state[f"best.linear.{part}"] = zeros


def upgrade_tournament(tournament: Any) -> None:
    """tournament.json. The first release's intervals were even in Elo, and it kept no ends."""
    with suppress(*_DAMAGE):
        for rating in tournament["ratings"]:
            if (error := rating["elo_error"]) is not None:
                rating.setdefault("elo_interval", [rating["elo"] - error, rating["elo"] + error])
        if "directory" not in tournament:
            tournament["command"] = _with_first_champion(tournament["command"], tournament["game"])
