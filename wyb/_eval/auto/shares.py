"""What each cell adds to the learned part of a score, against a board with nothing on it."""

from typing import NamedTuple

import numpy as np

from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.wiring import Wiring
from wyb._eval.nnue import Network
from wyb._rules.position import Position


class SlotShares(NamedTuple):
    cells: list[float]  # in the board's order
    words: dict[str, float]


def slot_shares(
    wiring: Wiring, weights: np.ndarray, network: Network | None, position: Position, side: int
) -> SlotShares:
    """For `side`. `weights` are the wiring's."""
    layout = wiring.layout
    slots = slots_of(position.game, layout, position.words())
    seen = wiring.oriented(slots)
    blank = _blank(wiring, seen)
    shown, usual = wiring.offsets + seen[0], wiring.offsets + blank[0]
    by_input, by_entry = wiring.folded(weights)
    shares = by_input[shown] - by_input[usual]

    # A window's share is split among the cells that make it differ.
    windows = wiring.windows
    by_entry = by_entry[wiring.stage_of(seen)[0, 0]]
    gains = by_entry[windows.entries(seen)[0]] - by_entry[windows.entries(blank)[0]]
    differs = (seen != blank)[0, windows.cells] & (windows.digits > 0)
    parts = differs * (gains / np.maximum(differs.sum(axis=1), 1))[:, None]
    np.add.at(shares, windows.cells, parts)

    if network:
        shares += network.attributions(shown, usual)
    if position.side == 1:
        shares = shares[wiring.slots_under(wiring.flipped)]
    shares = shares * wiring.signs(slots, np.array([side])) + 0.0
    names = (each.name for each in layout.fields)
    words = dict(zip(names, shares[layout.cells : -1].tolist(), strict=True))
    return SlotShares(shares[: layout.cells].tolist(), {k: v for k, v in words.items() if v})


def _blank(wiring: Wiring, seen: np.ndarray) -> np.ndarray:
    """Every cell holds what most of them do that belongs to nobody."""
    layout, blank = wiring.layout, np.zeros_like(seen)
    if layout.cells:
        counts = np.bincount(seen[0, : layout.cells], minlength=wiring.kinds) + 1
        blank[0, : layout.cells] = np.argmax(counts * [c.side is None for c in layout.contents])
    symbols = [layout.cells + at for at, each in enumerate(layout.fields) if each.kind == "symbol"]
    if symbols:
        commonest = np.bincount(seen[0, symbols]).argmax()
        blank[0, symbols] = np.minimum(commonest, np.array(layout.slot_sizes)[symbols] - 1)
    blank[0, -1] = seen[0, -1]
    return blank
