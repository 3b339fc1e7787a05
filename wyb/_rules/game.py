"""A game: a module that keeps the contract, with its options fixed."""

import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import Any

import numpy as np

from wyb._base.errors import BoardError, SettingError, UserCodeError, choices, whole_number
from wyb._base.files import PathLike, read_text
from wyb._base.seeds import check_seed
from wyb._compiler.libraries import Kernel, plain_kernel
from wyb._compiler.shapes import Misfit
from wyb._rules.builds import Build, Library, call_of
from wyb._rules.caller import Caller
from wyb._rules.calls import NativeGame
from wyb._rules.guards import Call, Cells
from wyb._rules.position import Position
from wyb._rules.sketch import bare_content, sketch
from wyb._rules.spec import MAX_STATE_WORDS
from wyb._rules.spec_reader import read_options, read_spec, wanted_by
from wyb._rules.usercode.files import UserFile
from wyb._rules.usercode.source_bundle import ROOT
from wyb.games._shipped import PACKAGES
from wyb.kernel import Board, Picture

MAX_BOARD_BYTES = 100_000


@dataclass(frozen=True)
class Source:
    """Where a game's module comes from. One file is one game, whatever the user calls it."""

    label: str = field(compare=False)  # what the user calls it
    name: str | None = None  # if it is shipped or installed
    file: UserFile | None = None  # unless it is shipped

    @property
    def module(self) -> ModuleType:
        if self.file:
            return self.file.module
        return importlib.import_module(f"wyb.games.{PACKAGES[self.label]}._definition")

    @property
    def digest(self) -> str | None:
        """Of a user's game file alone."""
        return None if self.name else self.code()[ROOT]

    def code(self) -> Mapping[str, str]:
        """The digest of each of the user's modules that the game runs."""
        return self.file.program.digests if self.file else {}


class Game:
    """The rules at one board size, taken on trust. `GuardedGame` checks each answer."""

    guarded = False

    def __init__(self, source: Source, options: Mapping[str, int]) -> None:
        self.source, self.options = source, MappingProxyType(dict(options))
        self.spec = read_spec(source.module, source.label, options, self.call)
        self.rules = self._caller()
        shape, self._unsigned = self.spec.storage.shape, list[int]()
        if self.spec.storage.is_flat:
            self._unsigned = [*(range(shape.size) if shape.item.unsigned else shape.unsigned)]  # type: ignore[attr-defined]
        self.name, self.sides = self.spec.name, self.spec.sides
        self.state_size = whole_number(
            f"{source.label}: a state's length", len(self.start().state), 1, MAX_STATE_WORDS
        )
        self.position_words = self.spec.position_words(self.state_size)
        self.native = self.new_native()
        self._builds: list[Build] = []  # other threads may still be running an earlier one
        self._linked: Library | None = None
        self._cells: Call | None = None

    def is_called(self, name: object) -> bool:
        """In stored files. A game with no NAME also answers to any link that has led to it."""
        file, is_unnamed = self.source.file, self.name == Path(self.source.label).stem
        return name in (self.name, *(file.program.link_names if file and is_unnamed else ()))

    def with_options(self, options: Mapping[str, int]) -> "Game":
        return game_from(type(self), self.source, {**self.options, **options})

    def start(self, seed: int = 0) -> Position:
        wanted = wanted_by(self.spec.start, self.options, seed=check_seed(seed))
        return Position(self, self.rules.state_from("start", self.call(self.spec.start, **wanted)))

    def parse(self, text: str, ply: int | None = None) -> Position:
        parse_board, options_of = self.spec.parse_board, self.spec.options_of
        if parse_board is None:
            raise BoardError(f"{self.name} cannot read boards: it has no parse_board function")
        if len(text) > MAX_BOARD_BYTES:
            raise BoardError(f"board text is limited to {MAX_BOARD_BYTES:,} characters")
        wanted = wanted_by(parse_board, self.options)
        if ply is not None:
            if "ply" not in inspect.signature(parse_board).parameters:
                raise SettingError(f"a {self.name} board says whose turn it is: leave out the ply")
            wanted["ply"] = whole_number("ply", ply, 0, 10**9)
        parsed = self.call(_parsed, parse_board, text.removeprefix("\ufeff"), wanted)
        if isinstance(parsed, ValueError):
            raise BoardError(str(parsed))
        state = self.rules.state_from("parse_board", parsed)
        game = self.with_options(self.call(options_of, list(state))) if options_of else self
        if len(state) != game.state_size:
            raise BoardError(
                f"{self.source.label}: parse_board gives {len(state)} words for this board, and "
                f"start gives {game.state_size}; if the board has another size, pass that size"
            )
        return Position(game, state)

    def read(self, path: PathLike, ply: int | None = None) -> Position:
        # Piskvork writes its engines' names, which are not read, in a Windows code page.
        errors = "replace" if Path(path).suffix.lower() == ".psq" else "strict"
        text = read_text(path, MAX_BOARD_BYTES, BoardError, errors)
        try:
            return self.parse(text, ply)
        except BoardError as error:
            raise BoardError(f"{path}: {error}") from None

    @property
    def named_weights(self) -> dict[str, Path]:
        folder = self.spec.weights_folder
        files = sorted(folder.glob("*.[xX][mM][lL]")) if folder else []
        return {path.stem: path for path in files}

    def __repr__(self) -> str:
        options = "".join(f", {name}={value}" for name, value in self.options.items())
        return f"load_game({self.source.label!r}{options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return game_from, (type(self), self.source, dict(self.options))

    def new_native(self) -> NativeGame:
        has_key = self.spec.declares("hash_key")
        return NativeGame(size=self.state_size, max_moves=self.spec.max_moves, has_hash_key=has_key)

    @property
    def build(self) -> Build:
        if not self._builds:
            self.rehearse()
            self._builds.append(Build(self, self.spec.storage.width, 0))
        return self._builds[-1]

    def widen(self, width: int, wideness: int) -> None:
        now = self.build
        if width > now.width or wideness > now.wideness:
            self._builds.append(Build(self, max(width, now.width), max(wideness, now.wideness)))
            self._linked = self._linked and self.build.link(self.native, self._cells)

    def linked(self) -> Library:
        """The rules that `calls` reaches."""
        self._linked = self._linked or self.build.link(self.native, self._cells)
        return self._linked

    def compile(self, function: Callable[..., Any], label: str) -> Kernel:
        """An engine kernel that calls this game through `calls`."""
        self.linked()
        return plain_kernel(function, label)

    @cached_property
    def board(self) -> Board:
        """Of a game that declares one."""
        board = self.spec.board()
        assert board is not None
        if not board.content_at and sum(board.rows) > self.position_words:
            raise UserCodeError(
                f"{self.source.label}: BOARD has {sum(board.rows)} cells, but a position has only "
                f"{self.position_words} words; correct its size, or give it a content_at"
            )
        return board

    def cells_call(self) -> Call:
        read, low, high = self.board.content_at, len(self.board.contents), sum(self.board.rows)
        takes = "number" if read else ""
        return call_of(
            self, Cells, "BOARD", read or self.spec.play, low=low, high=high, takes=takes
        )

    def link_board(self) -> None:
        """For `calls.read_cells`."""
        if self._cells is None:
            self._cells, self._linked = self.cells_call(), None

    def words(self, state: Sequence[int]) -> np.ndarray:
        """As compiled code holds them, where a word that uses all 64 bits may look negative."""
        try:
            if self._unsigned:
                self.spec.storage.shape.encode(list(state), state := [])
            return np.array(state, np.int64).reshape(self.state_size)
        except ValueError:
            problem = "start must give states of one length, whatever the seed"
        except (Misfit, OverflowError):
            problem = (
                "a word that may reach 2**63 must never be negative, and must often pass 2**32"
            )
        raise UserCodeError(f"{self.source.label}: {problem}")

    def state_of(self, words: Iterable[int]) -> tuple[int, ...]:
        state = [*map(int, words)]
        for place in self._unsigned:
            state[place] %= 2**64
        return tuple(state)

    def sketched(self, state: Sequence[int]) -> Picture | None:
        """Its cells are in the order of the board's."""
        board = self.spec.board()
        return sketch(board, self.held(state), self.bare_content) if board else None

    @cached_property
    def bare_content(self) -> int | None:
        board = self.spec.board()
        return bare_content(board, self.held(self.start().state)) if board else None

    def held(self, state: Sequence[int]) -> list[int]:
        """Each cell's place in the board's contents."""
        return self.rules.cells(self.board, list(state))

    # What follows is where a GuardedGame differs.

    def _caller(self) -> Caller:
        return Caller(self.spec)

    def call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """Run any of the game's functions uncompiled."""
        return function(*arguments, **keywords)

    def rehearse(self) -> None:
        """Before anything is compiled."""


def _parsed(parse_board: Callable[..., Any], text: str, wanted: Mapping[str, int]) -> Any:
    """A ValueError is its answer to a bad board, and no fault of its own."""
    try:
        return parse_board(text, **wanted)
    except ValueError as refusal:
        return refusal


def game_from(kind: Callable[..., Game], source: Source, options: Mapping[str, int]) -> Game:
    known, label = read_options(source.module, source.label), source.label
    for name, value in options.items():
        if name not in known:
            remedy = choices(name, known) if known else "it has none"
            raise SettingError(f"{label} has no option {name!r}: {remedy}")
        allowed = known[name].allowed
        whole_number(f"the {name} of {label}", value, allowed[0], allowed[-1])
        if value not in allowed:
            listed = ", ".join(map(str, allowed))
            raise SettingError(f"the {name} of {label} must be one of {listed}, not {value}")
    chosen = tuple((name, int(options.get(name, each.default))) for name, each in known.items())
    return _instance(kind, source, chosen)


@cache
def _instance(
    kind: Callable[..., Game], source: Source, options: tuple[tuple[str, int], ...]
) -> Game:
    """One object for each game and options, so that games compare by identity."""
    return kind(source, dict(options))
