"""A game: a module that keeps the contract, with its options fixed."""

import importlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from types import MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from wyb._errors import BoardError, SettingError, UserCodeError, choices, whole_number
from wyb._files import PathLike, read_text
from wyb._native.compiler import Kernel, compile_kernel
from wyb._rules import contract as _contract
from wyb._rules.declarations import check_constant, check_module
from wyb._rules.position import Position
from wyb._seeds import check_seed
from wyb._usercode.breach import Fault
from wyb._usercode.files import UserFile, describe_failure, registered_module
from wyb._usercode.guards import guard_rule
from wyb._usercode.inspector import Inspector, check_state, code_of
from wyb._usercode.rehearsal import rehearse
from wyb.kernel import ONGOING, Option

SHIPPED = {
    "wyb": "watch_your_back",
    "wumpus": "wumpus",
    "gomoku": "gomoku",
    "fencemaster": "fencemaster",
}
MAX_BOARD_BYTES = 100_000
MAX_STATE_WORDS = 4096
MAX_MOVES = 4096  # move ordering packs a move's place in its list into 12 bits
MAX_PLIES = 10_000

Source = str | UserFile


class Game:
    """The rules of one game at one board size. Get one from `load_game`."""

    def __init__(self, source: Source, options: Mapping[str, int]) -> None:
        self._source = source
        self._rules = _rules_of(source)
        self._trusted = source in SHIPPED
        self._inspector = Inspector(getattr(self._rules, "format_board", None), watching=False)
        self._kernels: dict[Callable[..., Any], Kernel] = {}
        self.options: Mapping[str, int] = MappingProxyType(dict(options))
        self.name: str = self._declared("NAME", None) or Path(self._label).stem
        self.sides: tuple[str, str] = tuple(self._declared("SIDES", ("white", "black")))
        self._max_moves = self._bounded("MAX_MOVES", None, 1, MAX_MOVES)
        self._max_plies = self._bounded("MAX_PLIES", 1000, 1, MAX_PLIES)
        self._opening_plies = self._bounded(
            "OPENING_PLIES", min(4, self._max_plies // 2), 0, self._max_plies
        )
        self._seeded_start = "seed" in inspect.signature(self._rules.start).parameters
        first = self.start()
        words = len(first._state)
        self._state_size = whole_number(
            f"{self._label}: a state's length", words, 1, MAX_STATE_WORDS
        )
        self._position_words = self._bounded("POSITION_WORDS", words, 1, words)
        if first._outcome != ONGOING:
            fault = Fault("says that the game is over at its start", "return ONGOING until it ends")
            raise self._inspector.breach("outcome", self._rules.outcome, first._state, fault)

    def start(self, seed: int = 0) -> Position:
        """The position before the first move. `seed` matters where the set-up is random."""
        state = self._call("start", **self._wanted_by("start", seed=check_seed(seed)))
        return Position(self, self._checked_state("start", state))

    def parse(self, text: str, ply: int | None = None) -> Position:
        """The position that board text shows. A board of another size brings its own options."""
        if not hasattr(self._rules, "parse_board"):
            raise BoardError(f"{self.name} cannot read boards: it has no parse_board function")
        if len(text) > MAX_BOARD_BYTES:
            raise BoardError(f"board text is limited to {MAX_BOARD_BYTES:,} characters")
        extra = self._wanted_by("parse_board")
        if ply is not None:
            if "ply" not in inspect.signature(self._rules.parse_board).parameters:
                raise SettingError(f"a {self.name} board says whose turn it is: leave out the ply")
            extra["ply"] = whole_number("ply", ply, 0, 10**9)
        state = self._call("parse_board", text.removeprefix("\ufeff"), expected=BoardError, **extra)
        state = self._checked_state("parse_board", state)
        shown = self._call("options_of", list(state)) if hasattr(self._rules, "options_of") else {}
        game = _game(self._source, {**self.options, **shown})
        if len(state) != game._state_size:
            raise BoardError(
                f"{self._label}: parse_board gives {len(state)} words for this board, and start "
                f"gives {game._state_size}; if the board has another size, pass that size"
            )
        return Position(game, state)

    def read(self, path: PathLike, ply: int | None = None) -> Position:
        """As `parse`, from a file."""
        text = read_text(path, MAX_BOARD_BYTES, BoardError)
        try:
            return self.parse(text, ply)
        except BoardError as error:
            raise BoardError(f"{path}: {error}") from None

    def __repr__(self) -> str:
        options = "".join(f", {name}={value}" for name, value in self.options.items())
        return f"load_game({self._label!r}{options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _game, (self._source, dict(self.options))

    @property
    def _label(self) -> str:
        return self._source if isinstance(self._source, str) else self._source.path

    def _call(self, name: str, *arguments: Any, expected: Any = None, **keywords: Any) -> Any:
        """Run a function of the game uncompiled. A ValueError becomes `expected`, if given."""
        function = getattr(self._rules, name)
        try:
            return function(*arguments, **keywords)
        except Exception as failure:
            if expected and isinstance(failure, ValueError):
                raise expected(str(failure)) from None
            if self._trusted:
                raise
            raise UserCodeError(
                describe_failure(failure, code_of(function).co_filename)
            ) from failure

    def _declared(self, name: str, default: Any) -> Any:
        """A constant of the game, which it may give as a function of its options."""
        if not hasattr(self._rules, name):
            return default
        value = getattr(self._rules, name)
        value = self._call(name, **self._wanted_by(name)) if callable(value) else value
        if not self._trusted:
            check_constant(self._label, name, value)
        return value

    def _wanted_by(self, name: str, **others: int) -> dict[str, int]:
        """The options, and any `others`, that a function of the game has parameters for."""
        parameters = inspect.signature(getattr(self._rules, name)).parameters
        takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        options = {
            key: each for key, each in self.options.items() if takes_all or key in parameters
        }
        return options | {key: each for key, each in others.items() if key in parameters}

    def _checked_state(self, name: str, state: Any) -> Sequence[int]:
        try:
            return state if self._trusted else check_state(state, "returned")
        except Fault as fault:
            raise self._inspector.breach(name, getattr(self._rules, name), None, fault) from None

    def _ask(self, name: str, state: Sequence[int]) -> int:
        if self._trusted:
            return getattr(self._rules, name)(list(state))
        return self._inspector.ask(name, getattr(self._rules, name), state)

    def _legal_moves(self, state: Sequence[int]) -> list[int]:
        generate = self._rules.generate_moves
        if not self._trusted:
            return self._inspector.moves("generate_moves", generate, state, self._max_moves)
        moves = [0] * self._max_moves
        return moves[: generate(list(state), moves)]

    def _played(self, state: Sequence[int], move: int) -> Sequence[int]:
        if not self._trusted:
            return self._inspector.change("play", self._rules.play, state, move)
        child = list(state)
        self._rules.play(child, move)
        return child

    def _bounded(self, name: str, default: int | None, lowest: int, highest: int) -> int:
        return whole_number(
            f"{self._label}: {name}", self._declared(name, default), lowest, highest
        )

    @cached_property
    def _functions(self) -> SimpleNamespace:
        """Every function of the contract, uncompiled, with defaults for the missing hints."""
        names = _contract.REQUIRED + _contract.HINTS
        functions = {name: getattr(self._rules, name, getattr(_contract, name)) for name in names}
        if not hasattr(self._rules, "candidate_moves"):
            functions["candidate_moves"] = functions["generate_moves"]
        return SimpleNamespace(**functions)

    def _compile(self, function: Callable[..., Any], label: str) -> Kernel:
        """An engine kernel, with this game in place of the contract module."""
        if function not in self._kernels:
            if not self._trusted and not self._kernels:
                rehearse(self)
            functions = dict(vars(self._functions))
            for name, rule in functions.items():
                if not self._trusted and rule is not getattr(_contract, name):
                    functions[name] = guard_rule(name, rule, self._state_size, self._max_moves)
            rules = SimpleNamespace(
                FIXED_SIZE=0 if self.options and self._trusted else self._state_size,
                HAS_HASH_KEY=hasattr(self._rules, "hash_key"),
                **functions,
            )
            label = f"{label} for {self.name}"
            self._kernels[function] = compile_kernel(function, label, {_contract: rules})
        return self._kernels[function]


def load_game(name: "PathLike | Game" = "wyb", **options: int) -> Game:
    """A shipped game, one registered under the `wyb.games` entry point, or a Python file.

    >>> load_game("gomoku", size=15).start().legal_actions()[:2]
    ['a1', 'b1']
    """
    if isinstance(name, Game):
        return _game(name._source, {**name.options, **options})
    return _game(UserFile.read(name) if str(name).endswith(".py") else str(name), options)


def _game(source: Source, options: Mapping[str, int]) -> Game:
    declared: dict[str, Option] = getattr(_rules_of(source), "OPTIONS", {})
    label = source if isinstance(source, str) else source.path
    for name, value in options.items():
        if name not in declared:
            remedy = choices(name, declared) if declared else "it has none"
            raise SettingError(f"{label} has no option {name!r}: {remedy}")
        allowed = declared[name].allowed
        whole_number(f"the {name} of {label}", value, allowed[0], allowed[-1])
        if value not in allowed:
            listed = ", ".join(map(str, allowed))
            raise SettingError(f"the {name} of {label} must be one of {listed}, not {value}")
    chosen = tuple((name, int(options.get(name, each.default))) for name, each in declared.items())
    return _instance(source, chosen)


@cache
def _instance(source: Source, options: tuple[tuple[str, int], ...]) -> Game:
    """One object for each game and options, so that games compare by identity."""
    return Game(source, dict(options))


@cache
def _rules_of(source: Source) -> ModuleType:
    if source in SHIPPED:
        return importlib.import_module(f"wyb.games.{SHIPPED[str(source)]}._definition")
    if isinstance(source, UserFile):
        module, label = source.module, source.path
    else:
        registered = entry_points(group="wyb.games")
        if source not in registered.names:
            remedy = choices(source, [*SHIPPED, *sorted(registered.names), "FILE.py"])
            raise SettingError(f"unknown game {source!r}: {remedy}")
        module, label = registered_module(registered[source]), source
    check_module(label, module)
    return module
