"""Why compiled code gives up."""

from enum import StrEnum
from typing import NamedTuple


class Cause(StrEnum):
    ERROR = "error"  # Python would raise here
    UNSUPPORTED = "unsupported"  # it always traps here
    RARE = "rare"  # only for some values, such as a long string
    OVERFLOW = "overflow"  # wider arithmetic may help
    NARROW = "narrow"  # wider storage would
    RESHAPE = "reshape"  # laid-out data cannot change in this way, but a copy of it could


class Site(NamedTuple):
    cause: Cause
    reason: str  # follows "it", as in "calls print"
    file: str
    line: int


class Trap(Exception):
    """What the engine's kernels catch. While compiling, it ends the path that raised it."""

    def __init__(self, reason: str, cause: Cause = Cause.UNSUPPORTED) -> None:
        super().__init__(reason, cause)
        self.reason, self.cause = reason, cause


def error(reason: str = "raises an exception") -> Trap:
    return Trap(reason, Cause.ERROR)
