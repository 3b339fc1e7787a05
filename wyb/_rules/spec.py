"""The game contract, as one record. docs/own-game.md is the guide for authors."""

# ruff: noqa: RUF009
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any

from wyb._rules.form import Form
from wyb._rules.protocols import Adapter, PlayerProtocol
from wyb._rules.storage import Storage
from wyb.kernel import (
    DRAW,
    ONGOING,
    UNSOLVED,
    Board,
    Features,
    FeatureSet,
    Judge,
    Moves,
    Option,
    State,
    View,
)

MAX_STATE_WORDS = 4096
MAX_MOVES = 4096  # move ordering packs a move's place in its list into 12 bits
MAX_PLIES = 10_000
MAX_CELLS = 2048
MAX_CONTENTS = 128

KERNELS = (
    *("side_to_move", "generate_moves", "play", "outcome", "candidate_moves", "noisy_moves"),
    *("exact_result", "hash_key", "move_score", "random_move", "clock_share", "stuck"),
)
"""The functions that are compiled. The others only ever run as plain Python."""

LONGEST_RESULT, LARGEST_MOVE_SCORE = 10_000, 1_000_000
SMALLEST_WORD, LARGEST_WORD = -(2**63), 2**63 - 1
ANSWERS = {
    "side_to_move": (0, 1, "0 for the first of SIDES or 1 for the second, in a finished game too"),
    "outcome": (ONGOING, DRAW, "ONGOING, DRAW, or the winning side, 0 or 1"),
    "stuck": (0, DRAW, "DRAW, or the winning side, 0 or 1"),
    "generate_moves": (
        1,
        0,
        "one move or more, or how many you wrote; a side that cannot move needs a pass, or `stuck`",
    ),
    "candidate_moves": (1, 0, "how many moves you wrote; fall back on all the legal ones"),
    "noisy_moves": (0, 0, "how many moves you wrote"),
    "exact_result": (-LONGEST_RESULT, UNSOLVED, "plies to a win, minus plies, 0 or UNSOLVED"),
    "move_score": (
        -LARGEST_MOVE_SCORE,
        LARGEST_MOVE_SCORE,
        "a whole number within a million of zero",
    ),
    "hash_key": (SMALLEST_WORD, 2**64 - 1, "a whole number, masked with & (2**64 - 1)"),
    "random_move": (-1, LARGEST_WORD, "a legal move, or -1"),
}
"""For each function that gives a whole number: its range, and what it should give."""

Action = Any
"""An action as a game's players write it: nested tuples of ints, a string, an int or None."""

Feature = Callable[[State, int], float]


def unsolved(state: State) -> int:
    return UNSOLVED


def usual_share(state: State) -> float:
    return 0.05


def move_itself(state: State, move: int) -> int:
    return move


def write_nothing(state: State, side: int, out: Features) -> None:
    """The set that holds only single features."""


def width_of(features: FeatureSet) -> int:
    return len(features.names) + sum(table.size for table in features.tables)


def most_pairs(features: FeatureSet) -> int:
    return features.max_pairs or len(features.names)


def _of(*parameters: str, default: Any = MISSING) -> Any:
    """A function that the engine calls with these arguments."""
    return field(default=default, metadata={"parameters": parameters})


@dataclass(frozen=True, kw_only=True)
class GameSpec:
    """All that a game's module declares, for one choice of its options.

    Its functions are in the flat form, whichever form they were written in.
    """

    name: str
    sides: tuple[str, str]
    storage: Storage
    form: Form
    max_moves: int
    max_plies: int
    limits_plies: bool  # whether the author chose `max_plies`
    opening_plies: int
    position_words: Callable[[int], int]  # from the length of a state
    repetitions: int  # the occurrences of one position that draw a game, or 0
    options: Mapping[str, Option]
    features: Mapping[str, Feature]  # those marked with `@feature`
    view: View | None
    judge: Judge | None
    weights_folder: Path | None

    start: Callable[..., State]  # it and `parse_board` take any options by name
    seeded_start: bool
    parse_board: Callable[..., State] | None

    side_to_move: Callable[[State], int] = _of("state")
    generate_moves: Callable[[State, Moves], int] = _of("state", "moves")
    play: Callable[[State, int], None] = _of("state", "move")
    outcome: Callable[[State], int] = _of("state")
    stuck: Callable[[State], int] | None = _of("state", default=None)

    candidate_moves: Callable[[State, Moves], int] = _of("state", "moves")
    noisy_moves: Callable[[State, Moves], int] = _of("state", "moves", default=lambda *_: 0)
    exact_result: Callable[[State], int] = _of("state", default=unsolved)
    hash_key: Callable[[State], int] = _of("state", default=lambda *_: 0)
    move_score: Callable[[State, int], int] = _of("state", "move", default=lambda *_: 0)
    random_move: Callable[[State, int], int] = _of("state", "bits", default=lambda *_: -1)
    clock_share: Callable[[State], float] = _of("state", default=usual_share)

    action_of: Callable[[State, int], Action] = _of("state", "move", default=move_itself)
    cells_of: Callable[[State, int], Any] | None = _of("state", "move", default=None)
    format_board: Callable[[State], str] | None = _of("state", default=None)
    labelled_board: Callable[[State], str] | None = _of("state", default=None)
    options_of: Callable[[State], Mapping[str, int]] | None = _of("state", default=None)
    winning_shape: Callable[[State], str] | None = _of("state", default=None)
    book_move: Callable[[State], int] | None = _of("state", default=None)
    mirror_move: Callable[[int], int] | None = _of("move", default=None)
    recompute: Callable[[State], None] | None = _of("state", default=None)

    # Each is read when first wanted, so that a mistake in one stops only the commands that use it.
    feature_sets: Callable[[], Mapping[str, FeatureSet]]  # the first is the default
    board: Callable[[], Board | None]
    orderings: Callable[[], Mapping[str, Feature]]
    default_ordering: Callable[[], str]
    training: Callable[[], Mapping[str, Any]]
    bench_depth: Callable[[], int]
    protocol: Callable[[], PlayerProtocol | None]
    adapter: Callable[[], Adapter]

    def declares(self, name: str) -> bool:
        default = (
            self.generate_moves if name == "candidate_moves" else getattr(GameSpec, name, None)
        )
        return getattr(self, name) is not default

    def range_of(self, name: str) -> tuple[int, int]:
        """Of a function's answers, where those are whole numbers."""
        lowest, highest, _ = ANSWERS.get(name, (0, 0, ""))
        if name.endswith("_moves"):
            return 0 if self.stuck else lowest, self.max_moves
        return lowest, highest
