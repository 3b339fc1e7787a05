"""A breach of the game contract: where it is, what is wrong, and how to mend it."""

import linecache
import textwrap
from dataclasses import dataclass
from typing import Any

from wyb._base.errors import UserCodeError


@dataclass(frozen=True)
class Breach:
    function: str
    file: str
    line: int
    problem: str
    remedy: str
    position: str | None = None  # board text, or the state's words
    move: int | str | None = None

    def __str__(self) -> str:
        source = linecache.getline(self.file, self.line).strip()
        lines = [f"{self.file}, line {self.line}: {self.function} {self.problem}"]
        lines += [f"    {source}"] if source else []
        lines.append(f"  Remedy: {self.remedy}.")
        if self.position is not None:
            move = "" if self.move is None else f", with the move {self.move}"
            lines += [f"  In this position{move}:", textwrap.indent(self.position, "    ")]
        return "\n".join(lines)


class BreachError(UserCodeError):
    def __init__(self, breach: Breach) -> None:
        super().__init__(str(breach))
        self.breach = breach

    def __reduce__(self) -> tuple[Any, ...]:
        return BreachError, (self.breach,)


class Fault(Exception):
    """A breach as first noticed, before its place and position are known."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.problem, self.remedy = problem, remedy
