"""Recorded games' quiet positions, and labelled ones, split into training and validation."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from learning._gradient.blend import Blend, blended
from learning._gradient.labels import is_labelled, read_labels
from wyb import SettingError
from wyb._engine import (
    Game,
    PlayedGame,
    derive_seed,
    marks_of,
    read_games,
    replay,
    result_for_first_side,
)

MAX_BYTES = 4_000_000_000
"""For all that grows with the records: the positions, and a batch."""
_FEWEST_BLOCKS, _LARGEST_BLOCK = 200, 1000


class Positions(NamedTuple):
    states: np.ndarray
    movers: np.ndarray
    results: np.ndarray  # for the mover: 1, 0 or -1, or between them if blended
    games: int
    openings: set[int]  # their keys

    @property
    def bytes(self) -> int:
        return self.states.nbytes + self.movers.nbytes + self.results.nbytes


class _Pile:
    """Positions in buffers that grow in place: joining each game's arrays would double the peak."""

    def __init__(self, kind: np.dtype) -> None:
        self._kind = kind  # of the results
        self.states, self.movers, self.results = bytearray(), bytearray(), bytearray()
        self.games, self.openings = 0, set[int]()

    def __len__(self) -> int:
        return len(self.movers)

    def add(
        self, states: np.ndarray, movers: np.ndarray, results: np.ndarray, games: int = 1
    ) -> None:
        self.states += states.data
        self.movers += movers.astype(np.int8).tobytes()
        self.results += results.astype(self._kind).tobytes()
        self.games += games

    def positions(self) -> Positions:
        states = np.frombuffer(self.states, np.int64).reshape(len(self), -1)
        movers, results = (
            np.frombuffer(self.movers, np.int8),
            np.frombuffer(self.results, self._kind),
        )
        return Positions(states, movers, results, self.games, self.openings)


def read_positions(
    sources: Sequence[Any],
    game: Game,
    validation: float,
    seed: int,
    decay: float | None = 1.0,
    has_layout: bool = False,
) -> tuple[Positions, Positions]:
    """Games from one opening stay together, since they share positions. Forfeits are left out.

    Where the openings are too few for that, only the repeats of a game stay together.
    `decay` is the lambda of a `Blend`: at 1, the results stand alone. So do a record's by default,
    for written features. A labelled position counts as a game.
    """
    paths = [each for each in sources if not is_labelled(each)]
    labelled = [_labelled(each, game, decay) for each in sources if is_labelled(each)]
    decay = 1.0 if decay is None and not has_layout else decay
    kind = np.dtype("int8" if decay == 1 and not labelled else "float16")
    piles = (
        _split_games(paths, game, validation, seed, decay, kind)
        if paths
        else (_Pile(kind), _Pile(kind))
    )
    for columns in labelled:
        # Neighbours may be of one game, so they stay together.
        count = len(columns[0])
        block = max(1, min(count // _FEWEST_BLOCKS, _LARGEST_BLOCK))
        for number, first in enumerate(range(0, count, block)):
            states, movers, targets, keys = (each[first : first + block] for each in columns)
            pile = piles[_is_held_out(number, validation)]
            pile.add(states, movers, targets, games=len(states))
            pile.openings.update(keys.tolist())
        check_memory(sum(len(each.states) for each in piles))
    if not all(piles):
        count = sum(map(len, piles))
        raise SettingError(
            f"{count:,} open positions are too few to split into training and validation"
        )
    return piles[0].positions(), piles[1].positions()


def _is_held_out(number: int, validation: float) -> bool:
    """For this share of the numbers, evenly spaced."""
    return int((number + 1) * validation) > int(number * validation)


def _labelled(source: Any, game: Game, share: float | None) -> list[np.ndarray]:
    """States, movers, targets and keys. The user chose them, so even noisy ones stay."""
    states, keys, results, scores = read_labels(source, game)
    movers, is_open, _ = marks_of(game, states)
    signs = 1 - 2 * movers[is_open]
    targets = blended(results[is_open], scores[is_open], signs, share) * signs
    states = states if is_open.all() else states[is_open]
    return [states, movers[is_open], targets, keys[is_open]]


def _split_games(
    paths: Sequence[str],
    game: Game,
    validation: float,
    seed: int,
    decay: float | None,
    kind: np.dtype,
) -> tuple[_Pile, _Pile]:
    numbers: dict[int, int] = {}

    def by_opening(played: PlayedGame) -> bool:
        group = played.opening.position.state if played.opening.moves else played.moves
        return derive_seed(seed, "split", str(group)) < validation * 2**62

    def by_game(played: PlayedGame) -> bool:
        number = numbers.setdefault(
            hash((played.opening.position.state, played.moves)), len(numbers)
        )
        return _is_held_out(number, validation)

    for is_held_out in (by_opening, by_game):
        training, held = _read(paths, game, is_held_out, decay, kind)
        if training and held and held.games <= (1 + validation) / 2 * (training.games + held.games):
            return training, held
        games = training.games + held.games
        del training, held  # or both readings would be in memory at once
    repeats = f" of the {games:,} differ, which" if len(numbers) < games else " games"
    raise SettingError(
        f"{len(numbers):,}{repeats} are too few to split into training and validation; record "
        "more, on more openings, with `wyb match A B --games 4000 --record FILE`"
    )


def _read(
    paths: Sequence[str],
    game: Game,
    is_held_out: Callable[[PlayedGame], bool],
    decay: float | None,
    kind: np.dtype,
) -> tuple[_Pile, _Pile]:
    piles = training, held = _Pile(kind), _Pile(kind)
    for path in paths:
        record = read_games(path, game)
        if record.game is not game:
            raise SettingError(f"{path} holds games of {record.game!r}, not {game!r}; see --size")
        blend = None if decay == 1 else Blend(record, decay)
        for names, played in record.named_games():
            if played.ending == "forfeit":
                continue
            states = replay(played.opening.position, played.moves)
            movers, _, quiet = marks_of(game, states)
            if blend:
                results = blend.targets(names, played, movers)
            else:
                results = result_for_first_side(played.outcome) * (1 - 2 * movers)
            pile = piles[is_held_out(played)]
            pile.add(states[quiet], movers[quiet], results[quiet])
            pile.openings.add(played.opening.key)
            check_memory((len(training) + len(held)) * (8 * game.state_size + 1 + kind.itemsize))
    return piles


def check_memory(positions: int, batch: int = 0) -> None:
    if positions + batch > MAX_BYTES:
        remedy = " or a smaller --batch-size" if batch > positions else ""
        raise SettingError(
            f"the games exceed the limit of {MAX_BYTES:,} bytes of memory; use fewer games{remedy}"
        )
