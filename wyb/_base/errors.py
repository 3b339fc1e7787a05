"""Mistakes that a user can mend. The command line prints these without a traceback."""

import difflib
from collections.abc import Iterable
from typing import Any


class WybError(ValueError):
    """The base of every error whose message names a cause and a remedy."""


class IllegalAction(WybError):
    """An action that the rules do not allow in this position."""


class BoardError(WybError):
    """Board text that is unreadable, or that shows an impossible position."""


class WeightsError(WybError):
    """Weights that cannot be read, or that do not fit the game or its features."""


class SettingError(WybError):
    """A name, limit, option or path that cannot be used."""


class UserCodeError(WybError):
    """A user's feature or game that does not load, compile or keep to the contract."""


def no_effect(option: str, reason: str) -> SettingError:
    """Whoever gave an option expects it to do something."""
    return SettingError(f"{option} can have no effect: {reason}. Leave it out")


def choices(given: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest match, or all the options."""
    names = list(known)
    close = difflib.get_close_matches(given, names, n=1, cutoff=0.75)
    if close:
        return f"did you mean {close[0]!r}?"
    return "choose from " + ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")


def first_fault(error: Any) -> str:
    """Of pydantic's ValidationError: where it is, and what."""
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])[:200]


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """`value` as an int, if it is a whole number within the bounds."""
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number: int = value.__index__()
        if lowest <= number <= highest:
            return number
    raise SettingError(
        f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}"
    )


def real_number(name: str, value: object, lowest: float, highest: float) -> float:
    """`value` as a float, if it is a number within the bounds. NaN never is."""
    if isinstance(value, int | float) and lowest <= value <= highest:
        return float(value)
    raise SettingError(f"{name} must be a number from {lowest:g} to {highest:g}, not {value!r}")
