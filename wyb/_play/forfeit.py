"""Losing a game by breaking its rules or limits, rather than on the board."""

from dataclasses import dataclass

from wyb._base.errors import SettingError

RESIGNED = "resigned"


@dataclass(frozen=True)
class Forfeit:
    agent: str
    ply: int
    """How many actions had been played."""
    reason: str
    traceback: str = ""
    board: str = ""

    def __str__(self) -> str:
        return f"{self.agent} at ply {self.ply}: {self.reason}"


def refuse_to_learn_from(forfeit: Forfeit | None) -> None:
    if forfeit and forfeit.reason != RESIGNED:
        raise SettingError(
            f"the opponent {forfeit.agent} forfeited at ply {forfeit.ply} ({forfeit.reason}), and "
            "such games teach nothing; try it with `wyb match` or `wyb check-agent`"
        )


class Forfeited(Exception):
    """Raised by a seat that cannot go on. It forfeits the game."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.reason, self.traceback = reason, traceback
