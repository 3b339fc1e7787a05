"""What `wyb check-agent` does under either protocol: running a guest just as its referee would."""

from collections.abc import Container, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from wyb._play.forfeit import Forfeited
from wyb._play.played_game import PlayedGame
from wyb._protocols.hosting.check_report import CheckedGame, CheckReport
from wyb._protocols.hosting.outside import OutsideAgent, with_place
from wyb._protocols.hosting.process import GuestProcess, Usage
from wyb._protocols.hosting.wyb_host.loader import packages_of

MOST_GAMES_A_SIDE = 8
QUICK_SECONDS = 10.0  # of the guest's CPU time, after which a side gets no further game


class Trial:
    def __init__(self, agent: OutsideAgent, memory: float) -> None:
        agent.prepare()
        self.agent, self.report = agent, CheckReport(agent.name, agent.limit.clock, memory)
        self.noticed: dict[str, str] = {}
        self._guest = agent.guest

    def finds_a_home(self) -> bool:
        """Whether there is a folder from which a referee can import it."""
        path, faults = Path(self.agent.path), []
        packages = packages_of(path.parent)
        above = [each.parent for each in packages[::-1]] if path.is_file() else []
        for home in [path.parent, *above] if above else [path.parent, packages[0].parent]:
            self._guest = self.agent.guest._replace(home=str(home))
            with closing(self.start(seed=0)) as process:
                try:
                    process.load()
                    return True
                except Forfeited as fault:
                    faults.append(with_place(fault))
        self.report.problems.append(
            f"the referee cannot import it from the folder that holds {path.name}: it {faults[0]}. "
            "Within a package, import your own modules as in `from . import helper`"
        )
        return False

    def start(self, seed: int, guests: int = 1) -> GuestProcess:
        limit = self.agent.limit
        shared = replace(limit, clock=guests * limit.clock, memory=guests * limit.memory)
        return GuestProcess(self._guest, shared, seed)

    def add(self, side: int, played: PlayedGame, usage: Usage, memory: float) -> None:
        result = ("lost", "drawn", "won")[played.half_points(side)]
        result = {"ply limit": "stopped", "forfeit": "forfeited"}.get(played.ending, result)
        game = (self.agent.game.sides[side], len(played.moves), result)
        self.report.games.append(CheckedGame(*game, usage.cpu, memory, usage.virtual))
        self.noticed |= usage.noticed

    def judge_conduct(self, libraries: Sequence[str], allowed: Container[str] = ()) -> None:
        """`allowed` are any of "thread", "process", "file" and "import NAME"."""
        report = self.report
        for what, where in self.noticed.items():
            kind, _, library = what.partition(" ")
            if what in allowed or library in libraries:
                continue
            if kind != "import":
                verb = "opens" if kind == "file" else "starts"
                report.problems.append(f"it {verb} a {kind} ({where}), which is forbidden")
            else:
                report.forbidden_imports.append(library)
                others = f"{', '.join(libraries)} and " if libraries else ""
                report.problems.append(
                    f"forbidden import: {library} ({where}); "
                    f"only {others}the standard library {'are' if others else 'is'} allowed"
                )
        if report.peak_memory_mb > report.memory_limit_mb:
            report.problems.append(
                f"it used {report.peak_memory_mb:.0f} MB of memory, "
                f"over the limit of {report.memory_limit_mb:g} MB"
            )

    def warn(self, warning: str) -> None:
        if warning not in self.report.warnings:
            self.report.warnings.append(warning)
