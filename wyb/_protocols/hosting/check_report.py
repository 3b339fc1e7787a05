"""What `wyb check-agent` found."""

import textwrap
from dataclasses import asdict, dataclass, field
from typing import Any

from wyb._base.tables import columns
from wyb._play.forfeit import Forfeit


@dataclass(frozen=True)
class CheckedGame:
    colour: str
    plies: int
    result: str
    cpu_seconds: float
    memory_mb: float
    virtual_mb: float


@dataclass
class CheckReport:
    agent: str
    cpu_limit_seconds: float
    memory_limit_mb: float
    games: list[CheckedGame] = field(default_factory=list)
    played_through: dict[str, list[str]] = field(default_factory=dict)  # by colour
    not_reached: dict[str, list[str]] = field(default_factory=dict)
    forbidden_imports: list[str] = field(default_factory=list)
    forfeits: list[Forfeit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # other than the forfeits
    warnings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not (self.forfeits or self.problems)

    @property
    def cpu_seconds(self) -> float:
        return max((game.cpu_seconds for game in self.games), default=0.0)

    @property
    def peak_memory_mb(self) -> float:
        return max((game.memory_mb for game in self.games), default=0.0)

    def to_dict(self) -> dict[str, Any]:
        derived = ("passed", "cpu_seconds", "peak_memory_mb")
        return {name: getattr(self, name) for name in derived} | asdict(self)

    def __str__(self) -> str:
        rows = [("colour", "plies", "result", "CPU", "memory")]
        rows += [
            (g.colour, str(g.plies), g.result, f"{g.cpu_seconds:.2f} s", f"{g.memory_mb:.0f} MB")
            for g in self.games
        ]
        lines = [columns(rows), ""]
        for colour, met in self.played_through.items():
            if met or self.not_reached[colour]:
                lines.append(f"as {colour}, it played through: {', '.join(met) or 'nothing'}")
            if self.not_reached[colour]:
                lines.append(f"  but never met: {', '.join(self.not_reached[colour])}")
        lines += [
            f"CPU time: at most {self.cpu_seconds:.2f} s a game, of {self.cpu_limit_seconds:g} s",
            f"peak memory: {self.peak_memory_mb:.0f} MB, of {self.memory_limit_mb:g} MB",
            f"forbidden imports: {', '.join(self.forbidden_imports) or 'none'}",
        ]
        lines = lines if self.games else []
        for forfeit in self.forfeits:
            details = f"{forfeit.board}\n{forfeit.traceback}".rstrip()
            lines += [f"\nproblem: at ply {forfeit.ply} it {forfeit.reason}"]
            lines += [textwrap.indent(details, "    ")]
        lines += [f"problem: {problem}" for problem in self.problems]
        lines += [f"warning: {warning}" for warning in self.warnings]
        return "\n".join([*lines, "", f"{self.agent} {'passed' if self.passed else 'FAILED'}"])
