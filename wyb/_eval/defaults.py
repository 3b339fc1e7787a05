"""What a bare name means. A stored run goes on under the defaults that it began with."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Defaults(NamedTuple):
    number: int  # as records, run folders and books store it. The first release stored none
    search: str
    champion: str  # the shipped weights that go by that name
    plans_by_length: bool  # whether a clock is spread over the game's measured length


FIRST = Defaults(1, "selective", "first_champion", plans_by_length=False)
LATEST = Defaults(2, "adaptive", "champion", plans_by_length=True)

_in_force = ContextVar("defaults", default=LATEST)


def defaults() -> Defaults:
    return _in_force.get()


def stored_defaults(number: object) -> Defaults:
    return FIRST if number in (None, FIRST.number) else LATEST


@contextmanager
def under(chosen: Defaults) -> Iterator[None]:
    token = _in_force.set(chosen)
    try:
        yield
    finally:
        _in_force.reset(token)
