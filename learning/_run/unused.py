"""Options that a learner accepts, but that can do nothing in this run."""

from typing import Any

from learning._learner import Materials
from wyb._engine import warn_unused


def warn_of_unused(command: str, given: dict[str, Any], materials: Materials) -> None:
    reasons: dict[str, str] = {}
    if command == "fit":
        playing = "depth", "nodes", "move_time", "clock", "opponents"
        reasons |= dict.fromkeys(playing, "fit learns from games that have been played")
    else:
        reasons |= dict.fromkeys(("device", "records"), "it is for fit")
    if not materials.start.inputs.tables:
        reasons["table_learning_rate"] = f"the {materials.start.features} features have no tables"
    if not all(opponent.takes_openings for opponent in materials.opponents):
        reasons["exploration"] = "games against an outside Player have no random moves"
    for name in given:
        if name in reasons:
            warn_unused(f"--{name.replace('_', '-')}", reasons[name])
