"""The quiet positions of recorded games, split by game into training and validation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wyb import SettingError
from wyb._engine import Game, derive_seed, quiet_positions, read_record, result_for_first_side

MAX_BYTES = 4_000_000_000
"""For all that grows with the records: the positions, their shuffled order, and a batch."""


class Positions(NamedTuple):
    states: np.ndarray
    movers: np.ndarray
    results: np.ndarray  # for the mover: 1, 0 or -1
    games: int


class _Pile:
    """Positions in buffers that grow in place: joining each game's arrays would double the peak."""

    def __init__(self) -> None:
        self.states, self.movers, self.results = bytearray(), bytearray(), bytearray()
        self.games = 0

    def __len__(self) -> int:
        return len(self.movers)

    def add(self, states: np.ndarray, movers: np.ndarray, results: np.ndarray) -> None:
        self.states += states.tobytes()
        self.movers += movers.astype(np.int8).tobytes()
        self.results += results.astype(np.int8).tobytes()
        self.games += 1

    def positions(self) -> Positions:
        states = np.frombuffer(self.states, np.int64).reshape(len(self), -1)
        movers, results = (np.frombuffer(each, np.int8) for each in (self.movers, self.results))
        return Positions(states, movers, results, self.games)


def read_positions(
    paths: Sequence[str],
    game: Game,
    validation: float,
    seed: int,
    working_bytes: Callable[[int, int], int] = lambda training, held_out: 0,
) -> tuple[Positions, Positions]:
    """Games from one opening stay together, since they share positions. Forfeits are left out.

    The limit also counts `working_bytes(training, held_out)`: what a fit of so many positions adds.
    """
    piles = training, held = _Pile(), _Pile()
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
            piles[held_out].add(states, movers, results)
            stored = (len(training) + len(held)) * (8 * game.state_size + 2)
            if stored + (working := working_bytes(len(training), len(held))) > MAX_BYTES:
                remedy = " or a smaller --batch-size" if working > stored else ""
                raise SettingError(
                    f"the first {training.games + held.games:,} games already exceed the limit of "
                    f"{MAX_BYTES:,} bytes of memory; use fewer games{remedy}"
                )
    if not (training and held):
        raise SettingError(
            f"{training.games + held.games} games are too few to split into training and "
            "validation; record more with `wyb match A B --games 4000 --record FILE`"
        )
    return training.positions(), held.positions()
