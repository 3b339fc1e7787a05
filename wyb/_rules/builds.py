"""A game as machine code: as narrow as play has shown to be enough, and widened if it is not."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from ctypes import string_at
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from wyb._compiler.libraries import Kernel, compile_library, site_numbered
from wyb._compiler.memory import words
from wyb._compiler.shapes import Row, Whole, signed
from wyb._compiler.threads import per_thread
from wyb._compiler.traps import Cause, Site
from wyb._rules import calls, guards, inlined
from wyb._rules.calls import NativeGame
from wyb._rules.form import declared, returns_moves
from wyb._rules.guards import GAME, Amount, Call, Listing, Play, Question
from wyb._rules.spec import KERNELS
from wyb._rules.usercode.breach import BreachError
from wyb._rules.usercode.inspector import Inspector

if TYPE_CHECKING:
    from wyb._rules.game import Game

_Result = TypeVar("_Result")
WIDEST = 2
_BY_ADDRESS = [
    name for name in NativeGame.fields if hasattr(inlined, name) and name != "read_cells"
]
_TAKES = {"move_score": "move", "random_move": "number"}
_told: set[tuple[str, object]] = set()


class Widened(Exception):
    """The game has a new build, with which the call must be made again."""


def widening(work: Callable[[], _Result], *undo: Callable[[], object]) -> _Result:
    while True:
        try:
            return work()
        except Widened:
            for each in undo:
                each()


def call_of(game: "Game", kind: Any, name: str, function: Any, **more: Any) -> Call:
    is_trusted = not game.guarded and function.__module__.startswith("wyb.games.")
    return Call(kind, name, declared(function), not is_trusted, flat=function, **more)


class Library:
    """Kernels with the game compiled in. They must be given its `native`."""

    def __init__(self, build: "Build", width: int, own: Sequence[Call], restarts: bool) -> None:
        self.build, self.width, self._restarts = build, width, restarts
        self.kernels: dict[str, Kernel] = {}
        self.known: Mapping[str, Any] = {}  # what it adds to GAME
        self.calls = [*build.calls.values(), *own]
        for index, call in enumerate(self.calls):
            call.index = index
        self.native = build.game.new_native()
        self.native.fallback = id(self)

    def __call__(self, index: int, site_number: int, address: int, number: int) -> int:
        """The fallback: answer in Python what has trapped."""
        game, kind = self.build.game, f"<i{self.width}"
        if index == inlined.PACKING:
            raise self._widen(width=2 * self.width)
        state = np.frombuffer(string_at(address, game.state_size * self.width), kind).tolist()
        call, site, started = self.calls[index], site_numbered(site_number), time.thread_time()
        answer = _explained(game, call, game.state_of(state), number)
        seconds = time.thread_time() - started
        if call.kind is Play:
            answer = np.resize(child := game.words(answer), len(child) + 7).astype(kind)
            if site.cause is Cause.NARROW or (answer[: len(child)] != child).any():
                raise self._widen(width=2 * self.width)
            answer[len(child) :] = 0
        if site.cause is Cause.OVERFLOW and self.build.wideness < WIDEST:
            widened = self._widen(wideness=self.build.wideness + 1)
            if self._restarts:
                raise widened
        elif _told.isdisjoint(subjects := [(site.file, site.line), (site.file, call.name)]):
            _told.update(subjects)
            logging.getLogger("wyb").warning(_slowness(call.name, site, seconds))
        (kept := _answers())[:] = [np.asarray(answer)]
        return kept[0].ctypes.data

    def _widen(self, width: int = 1, wideness: int = 0) -> Widened:
        self.build.game.widen(width, wideness)
        return Widened()


def _explained(game: "Game", call: Call, state: Sequence[int], number: int) -> Any:
    """What Python raises is raised again under inspection, which says more."""
    try:
        return _in_python(game, call, state, number, watching=False)
    except BreachError as breach:
        _in_python(game, call, state, number, watching=True)
        raise breach from None


def _in_python(game: "Game", call: Call, state: Sequence[int], number: int, watching: bool) -> Any:
    """As its kind's `take` reads it."""
    inspector, name = Inspector(game.spec, watching), call.name
    if call.kind is Play:
        return inspector.played(state, number)
    if call.kind is Question or name == "clock_share":
        answer = inspector.ask(name, state, *[number] * bool(call.takes))
        return [signed(answer) if call.kind is Question else answer]
    if call.kind is Amount:
        return [inspector.value(name, call.flat, state, number)]
    if call.kind is guards.Pairs:
        pairs = inspector.pairs(call.features, state, number).items()
        laid = np.array([0.0, *(each for pair in pairs for each in pair)]).view(np.int64)
        laid[0], laid[1::2] = len(pairs), [index for index, _ in pairs]
        return laid
    if call.kind is Listing:
        found = inspector.listed(name, state)
    else:
        found = inspector.cells(game.board, state)
    return [len(found), *found]


def _slowness(name: str, site: Site, seconds: float) -> str:
    return (
        f"{site.file}, line {site.line}: {name} runs in Python where it {site.reason} "
        f"({seconds * 1e6:,.0f} µs a call, roughly a thousand times slower than compiled)"
    )


@per_thread
def _answers() -> list[np.ndarray]:
    """It keeps the last one alive while compiled code reads it."""
    return [words(1)]


class Build:
    def __init__(self, game: "Game", width: int, wideness: int) -> None:
        self.game, self.width, self.wideness = game, width, wideness
        self._libraries: dict[Any, Library] = {}

    @cached_property
    def calls(self) -> dict[str, Call]:
        spec, found = self.game.spec, {}
        for name in (name for name in KERNELS if spec.declares(name)):
            function, (low, high) = getattr(spec, name), spec.range_of(name)
            kind: Any = {"play": Play, "clock_share": Amount}.get(name, Question)
            takes = _TAKES.get(name, "")
            if name.endswith("_moves"):
                kind, takes = Listing, "" if returns_moves(declared(function)) else "moves"
            found[name] = call_of(self.game, kind, name, function, low=low, high=high, takes=takes)
        return found

    def library(
        self,
        key: Any,
        entries: Mapping[str, Callable[..., Any]],
        label: str,
        own: Callable[[], Mapping[str, Any]] = dict,
        is_narrow: bool = True,
    ) -> Library:
        """`own` adds to GAME, where a Call or a list of them gets its place in the fallback."""
        if key not in self._libraries:
            more = own()
            listed = (each if isinstance(each, list) else [each] for each in more.values())
            extra = [call for each in listed for call in each if isinstance(call, Call)]
            library = Library(self, self.width if is_narrow else 8, extra, restarts=is_narrow)
            library.known, substitutes = more, self.substitutes(library.width, more)
            library.kernels = compile_library(entries, label, substitutes, self.wideness)
            self._libraries[key] = library
        return self._libraries[key]

    def substitutes(self, width: int, more: Mapping[str, Any]) -> dict[Any, Any]:
        return {GAME: SimpleNamespace(**{**self._known(width), **more}), calls: inlined}

    def _known(self, width: int) -> dict[str, Any]:
        game, storage = self.game, self.game.spec.storage
        return dict.fromkeys([*KERNELS, "heuristic", "cells"]) | {
            **self.calls,
            "shape": storage.shape,
            "width": width,
            "is_narrowed": game.guarded,
            "packed_words": -(-game.state_size * width // 8),
            "words": Row(list, Whole(), game.state_size),
            "position": Row(list, Whole(), game.position_words),
            "moves": Row(list, Whole(), game.spec.max_moves),
            "listing": game.spec.form.listing,
            "are_moves_numbers": storage.are_moves_numbers,
        }

    def link(self, native: NativeGame, cells: Call | None) -> Library:
        """Point `calls` at this build."""
        entries = {name: getattr(inlined, name) for name in _BY_ADDRESS}
        entries |= {"outcome": inlined.whole_outcome}
        entries |= {"read_cells": inlined.read_cells} if cells else {}
        key = "rules", bool(cells)
        library = self.library(key, entries, "the rules", lambda: {"cells": cells}, is_narrow=False)
        native.fallback = id(library)
        for name, kernel in library.kernels.items():
            setattr(native, name, kernel.address)
        return library
