"""Matches: how one is shown, and a referee for players that `wyb.match` gives no openings."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import wyb

SEED = 2024  # for rating matches; no run learns from it
HEADINGS = ("Limit", "Openings", "Won, drawn, lost", "Elo")
_OPENING_PLIES = 4
_MAX_PLIES = 400  # a `Position` knows no ply limit, and Watch Your Back! can go on for ever

Chooser = Callable[[wyb.Position, Sequence[Any]], Any]
"""Gives an action, from a position and the actions that led to it."""


def elo(result: wyb.MatchResult) -> str:
    """With its error, or as a bound, as `wyb match` writes it."""
    text = str(result).partition("\n")[0].rpartition(": ")[2]
    return text.removeprefix("Elo ").removesuffix(" Elo").partition(" (too little")[0]


def cells(result: wyb.MatchResult) -> tuple[object, ...]:
    """Those under `HEADINGS`."""
    counts = f"{result.wins}, {result.draws}, {result.losses}"
    return result.limit, result.openings, counts, elo(result)


def play_pairs(
    game: wyb.Game, seats: Sequence[Callable[[], Chooser]], games: int, limit: str, seed: int = SEED
) -> wyb.MatchResult:
    """Each of the two `seats` makes its player for one game. Openings are four random plies."""
    played, half_points = set(), []
    for pair in range((games + 1) // 2):
        for first in (0, 1):
            players, rng = [seat() for seat in seats], random.Random(f"{seed} {pair}")
            position, actions = game.start(), list[Any]()
            while position.winner is None and len(actions) < _MAX_PLIES:
                if len(actions) < _OPENING_PLIES:
                    actions.append(rng.choice(position.legal_actions()))
                else:
                    actions.append(players[position.turn != game.sides[first]](position, actions))
                position = position.play(actions[-1])
            played.add((first, repr(actions)))
            half_points.append({game.sides[first]: 2, "draw": 1}.get(position.winner or "draw", 0))
    pairs = list(map(sum, zip(half_points[::2], half_points[1::2], strict=True)))
    wins, draws, losses = map(half_points.count, (2, 1, 0))
    pentanomial = list(map(pairs.count, range(5)))
    return wyb.MatchResult(
        "first", "second", limit, wins, draws, losses, pentanomial, len(played), openings="random"
    )
