"""The quiet positions of recorded games, split by game into training and validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wyb import SettingError
from wyb._engine import Game, derive_seed, quiet_positions, read_record, result_for_first_side

MAX_BYTES = 4_000_000_000


class Positions(NamedTuple):
    states: np.ndarray
    movers: np.ndarray
    results: np.ndarray  # for the mover: 1, 0 or -1
    games: int


def read_positions(
    paths: Sequence[str], game: Game, validation: float, seed: int
) -> tuple[Positions, Positions]:
    """Games from one opening stay together, since they share positions. Forfeits are left out."""
    parts: tuple[list, list] = [], []
    size = 0
    for path in paths:
        record = read_record(path, game)
        if record.game is not game:
            raise SettingError(f"{path} holds games of {record.game!r}, not {game!r}; see --size")
        for played in record.games():
            if played.ending == "forfeit":
                continue
            states, movers = quiet_positions(played.opening.position, played.moves)
            results = result_for_first_side(played.outcome) * (1 - 2 * movers)
            group = played.opening.position.state if played.opening.moves else played.moves
            held_out = derive_seed(seed, "split", str(group)) < validation * 2**62
            parts[held_out].append((states, movers.astype(np.int8), results.astype(np.int8)))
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
