"""How long to search, and how."""

import re
from dataclasses import dataclass
from typing import Any

from wyb._base.errors import SettingError, choices, real_number, whole_number
from wyb._rules.game import Game
from wyb._search.conventions import MAX_DEPTH
from wyb._search.variants import VARIANTS, Variant

LIMITS = ("depth", "nodes", "move_time", "clock")
_LONGEST_SECONDS = 1e7
_EXACT_DEPTH = 3  # to such a limit, pruning would save too little to be worth its risk


@dataclass(frozen=True)
class Limit:
    """One search limit. Times are CPU seconds, and `clock` is for a whole game."""

    depth: int | None = None
    nodes: int | None = None
    move_time: float | None = None
    clock: float | None = None
    increment: float = 0.0  # which the clock gains after each move

    @classmethod
    def of(cls, clock: float | str | None = None, **others: Any) -> "Limit":
        """From what a user gives, where a clock may be such as `10+0.1`."""
        if not isinstance(clock, str):
            return cls(clock=clock, **others)
        try:
            whole, increment, *_ = *map(float, re.split(r"(?<![eE])\+", clock, maxsplit=1)), 0.0
        except ValueError:
            raise SettingError(
                f"clock must be a number of seconds, with any increment as in 10+0.1, not {clock!r}"
            ) from None
        return cls(clock=whole, increment=increment, **others)

    def __post_init__(self) -> None:
        if len(self.given) > 1:
            names = " and ".join(name.replace("_", "-") for name in self.given)
            raise SettingError(f"give one search limit, not {names}")
        if self.depth is not None:
            whole_number("depth", self.depth, 1, MAX_DEPTH)
        if self.nodes is not None:
            whole_number("nodes", self.nodes, 1, 10**15)
        if self.move_time is not None:
            real_number("move-time", self.move_time, 1e-5, _LONGEST_SECONDS)
        if self.clock is not None:
            real_number("clock", self.clock, 1e-3, _LONGEST_SECONDS)
        real_number("a clock's increment", self.increment, 0, _LONGEST_SECONDS)

    @property
    def given(self) -> dict[str, Any]:
        """As `of` takes it."""
        values = {name: getattr(self, name) for name in LIMITS}
        if self.increment:
            values["clock"] = f"{self.clock:.9g}+{self.increment:.9g}"
        return {name: value for name, value in values.items() if value is not None}

    def __bool__(self) -> bool:
        """False if no limit is set, so that `limit or default` reads naturally."""
        return bool(self.depth or self.nodes or self.move_time or self.clock)

    def __str__(self) -> str:
        if not self:
            return "its own limit"
        if self.depth:
            return f"depth {self.depth}"
        if self.nodes:
            return f"{self.nodes:,} nodes a move"
        if self.increment:
            return f"{self.given['clock']} s a game"
        return f"{self.move_time:g} s a move" if self.move_time else f"{self.clock:g} s a game"


@dataclass(frozen=True)
class SearchSettings:
    """The searcher's switches, which docs/search.md explains. The defaults are the learners'."""

    search: str = "selective"
    table: bool = True
    quiescence: bool = True
    endgame: bool = True
    ordering: str | None = None

    def __post_init__(self) -> None:
        if self.search not in VARIANTS:
            raise SettingError(f"unknown search {self.search!r}: {choices(self.search, VARIANTS)}")

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.search]

    @property
    def uses_table(self) -> bool:
        return self.table and self.variant.alpha_beta

    def ordering_for(self, game: Game) -> str:
        known = orderings(game)
        if self.ordering is None:
            if not self.variant.greedy:
                return game.spec.default_ordering()
            if len(known) == 2:
                raise SettingError(f"search=greedy needs a move score, and {game.name} has none")
            return known[2]
        if self.ordering not in known:
            raise SettingError(
                f"unknown ordering {self.ordering!r}: {choices(self.ordering, known)}"
            )
        return self.ordering


def usual_search(limit: Limit) -> str:
    """For an agent that names none."""
    return "adaptive" if (limit.depth or MAX_DEPTH) > _EXACT_DEPTH else "selective"


def orderings(game: Game) -> list[str]:
    action = ["action"] if game.spec.declares("move_score") else []
    return ["history", "none", *action, *game.spec.orderings()]


ADAPTIVE = SearchSettings("adaptive")
