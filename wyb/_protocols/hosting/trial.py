"""What `wyb check-agent` does under either protocol: running a guest just as its referee would."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from wyb._base.errors import real_number
from wyb._base.seeds import check_seed, derive_seed
from wyb._play.forfeit import Forfeited
from wyb._play.openings import Opening
from wyb._play.played_game import PlayedGame, referee
from wyb._protocols.hosting.check_report import CheckedGame, CheckReport
from wyb._protocols.hosting.guest import Host
from wyb._protocols.hosting.outside import DEFAULT_MEMORY, OutsideAgent, with_place
from wyb._protocols.hosting.wyb_host.loader import packages_of
from wyb._search.seat import Seat

MOST_GAMES_A_SIDE = 8
QUICK_SECONDS = 10.0  # of the guest's CPU time, after which a side gets no further game


class Trial(ABC):
    counts_virtual_size = False

    def __init__(self, agent: OutsideAgent, memory: float, seed: int) -> None:
        memory = real_number("memory", memory, 1, 1e6)
        self.agent, self.game, self.seed = agent, agent.game, check_seed(seed)
        self.report = CheckReport(agent.name, agent.limit.clock, memory)
        self._guest, self._noticed = agent.guest, dict[str, str]()
        agent.prepare()

    @abstractmethod
    def spar(self, side: int, seed: int) -> tuple[PlayedGame, Host]: ...

    @abstractmethod
    def conclude(self) -> None: ...

    def has_met_everything(self, side: int) -> bool:
        return False

    def run(self) -> CheckReport:
        if self._finds_a_home():
            self._play_as(0)
            self._play_as(1)
            self.conclude()
        return self.report

    def hosted(self, seed: int, guests: int = 1) -> closing[Host]:
        """It is stopped only well above the memory limit, so that its true peak can be reported."""
        limit, memory = self.agent.limit, max(DEFAULT_MEMORY, 2 * self.report.memory_limit_mb)
        shared = replace(limit, clock=guests * limit.clock, memory=guests * memory)
        return closing(Host(self._guest, shared, seed))

    def play(self, host: Host, seats: dict[int, Seat], plies: int | None = None) -> PlayedGame:
        start = Opening.at(self.game.start())
        played = referee([seats[0], seats[1]], [self.agent.name] * 2, start, plies)
        self._noticed |= host.usage.noticed
        return played

    def _finds_a_home(self) -> bool:
        """Whether there is a folder from which a referee can import it."""
        path, faults = Path(self.agent.path), []
        packages = packages_of(path.parent)
        above = [each.parent for each in packages[::-1]] if path.is_file() else []
        for home in [path.parent, *above] if above else [path.parent, packages[0].parent]:
            self._guest = self.agent.guest._replace(home=str(home))
            with self.hosted(seed=0) as host:
                try:
                    host.load()
                    return True
                except Forfeited as fault:
                    faults.append(with_place(fault))
        self.report.problems.append(
            f"the referee cannot import it from the folder that holds {path.name}: it {faults[0]}. "
            "Within a package, import your own modules as in `from . import helper`"
        )
        return False

    def _play_as(self, side: int) -> None:
        colour, spent = self.game.sides[side], 0.0
        logging.getLogger("wyb").info("Playing as %s", colour)
        for number in range(MOST_GAMES_A_SIDE):
            played, host = self.spar(side, derive_seed(self.seed, "check", side, number))
            usage, result = host.usage, ("lost", "drawn", "won")[played.half_points(side)]
            result = {"ply limit": "stopped", "forfeit": "forfeited"}.get(played.ending, result)
            memory = (self.counts_virtual_size and usage.virtual) or usage.resident
            game = CheckedGame(colour, len(played.moves), result, usage.cpu, memory, usage.virtual)
            self.report.games.append(game)
            if played.forfeit:
                return self.report.forfeits.append(played.forfeit)
            if (spent := spent + usage.cpu) > QUICK_SECONDS or self.has_met_everything(side):
                return

    def judge_conduct(self, libraries: Sequence[str], allowed: Container[str] = ()) -> None:
        """`allowed` are any of "thread", "process", "file" and "import NAME"."""
        report = self.report
        for what, where in self._noticed.items():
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
