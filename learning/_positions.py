"""The quiet positions of recorded games, split by game into training and validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wyb._arena.records import read_record
from wyb._errors import SettingError
from wyb._native.memory import Struct, Words, advance, words
from wyb._play.replay import replay
from wyb._play.self_play import result_for_first_side
from wyb._rules import contract as rules
from wyb._rules.game import Game
from wyb._rules.states import adjudicated
from wyb._seeds import derive_seed
from wyb.kernel import ONGOING

MAX_BYTES = 4_000_000_000
_NOT_QUIET = -1


class Positions(NamedTuple):
    states: np.ndarray
    movers: np.ndarray
    results: np.ndarray  # for the mover: 1, 0 or -1
    games: int


class _Line(Struct):
    states: Words
    count: int
    size: int
    moves: Words
    movers: Words


def _mark_quiet(line: _Line) -> None:
    """An evaluation is never asked about a finished or solved position, or one with a capture."""
    for row in range(line.count):
        state = advance(line.states, row * line.size)
        quiet = adjudicated(state) == ONGOING and rules.noisy_moves(state, line.moves) == 0
        line.movers[row] = rules.side_to_move(state) if quiet else _NOT_QUIET


def read_positions(
    paths: Sequence[str], game: Game, validation: float, seed: int
) -> tuple[Positions, Positions]:
    """Games from one opening stay together, since they share positions. Forfeits are left out."""
    mark_quiet, moves = game._compile(_mark_quiet, "the test for quiet"), words(game._max_moves)
    parts: tuple[list, list] = [], []
    size = 0
    for path in paths:
        record = read_record(path, game)
        if record.game is not game:
            raise SettingError(f"{path} holds games of {record.game!r}, not {game!r}; see --size")
        for played in record.games():
            if played.ending == "forfeit":
                continue
            states = replay(played.opening.position, played.moves)
            movers = words(len(states))
            mark_quiet(
                _Line(
                    states=states,
                    count=len(states),
                    size=states.shape[1],
                    moves=moves,
                    movers=movers,
                )
            )
            quiet = movers != _NOT_QUIET
            results = result_for_first_side(played.outcome) * (1 - 2 * movers[quiet])
            group = played.opening.position._state if played.opening.moves else played.moves
            held_out = derive_seed(seed, "split", str(group)) < validation * 2**62
            parts[held_out].append(
                (states[quiet], movers[quiet].astype(np.int8), results.astype(np.int8))
            )
            if (size := size + parts[held_out][-1][0].nbytes) > MAX_BYTES:
                raise SettingError(
                    f"the positions exceed the limit of {MAX_BYTES:,} bytes; use fewer games"
                )
    if not all(sum(len(movers) for _, movers, _ in part) for part in parts):
        raise SettingError(
            f"{len(parts[0]) + len(parts[1])} games are too few to split into training and "
            "validation; record more with `wyb match A B --games 4000 --record FILE`"
        )
    training, held = (_joined(part) for part in parts)
    return training, held


def _joined(games: list[tuple[np.ndarray, ...]]) -> Positions:
    states, movers, results = (np.concatenate(column) for column in zip(*games, strict=True))
    return Positions(states, movers, results, len(games))
