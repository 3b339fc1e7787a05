"""Losing a game by breaking its rules or limits, rather than on the board."""

from dataclasses import dataclass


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


class Forfeited(Exception):
    """Raised by a seat that cannot go on. It forfeits the game."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.reason, self.traceback = reason, traceback
