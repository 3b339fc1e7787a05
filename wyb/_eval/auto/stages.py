"""Where the rules change by the clock, as from placing to moving, so that patterns change worth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wyb._eval.auto.fields import Behaviour
from wyb._eval.auto.layout import MAX_STAGES, Layout
from wyb._eval.auto.sample_games import Sample
from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.wiring import Wiring

_SHORTEST = 8  # plies in a stage
_CERTAINTY = 4.5  # standard deviations


def staged(layout: Layout, sample: Sample, behaviour: Behaviour) -> Layout:
    """With stages for its first clock, if that stands for itself from every view."""
    fields, wiring = list(layout.fields), Wiring(layout)
    clocks = [at for at, each in enumerate(fields) if behaviour.is_clock(each.word)]
    if not (clocks and layout.shapes and wiring.stays(layout.cells + clocks[0])):
        return layout
    longest = max((line.states for line in sample.lines), key=len)
    readings = slots_of(sample.game, layout, longest)[:, layout.cells + clocks[0]]
    boards = np.split(sample.slots[:, :-1], np.flatnonzero(sample.plies == 0)[1:])
    starts = {int(readings[ply + 1]) for ply in _turning_points(boards)[: MAX_STAGES - 1]}
    fields[clocks[0]] = replace(fields[clocks[0]], stages=tuple(sorted(starts - {0})))
    return replace(layout, fields=tuple(fields))


def _turning_points(boards: Sequence[np.ndarray]) -> list[int]:
    """There, most games change more cells than at the same side's last move, or most fewer."""
    trends = np.full((len(boards), max(map(len, boards))), np.nan)
    for trend, cells in zip(trends, boards, strict=True):
        changed = (cells[1:] != cells[:-1]).sum(axis=1)
        trend[2 : len(changed)] = np.sign(changed[2:] - changed[:-2])
    lead, games = np.abs(np.nansum(trends, axis=0)), np.isfinite(trends).sum(axis=0)
    plies = [0]
    for ply in np.flatnonzero((lead > 0.6 * games) & (lead > _CERTAINTY * np.sqrt(games))).tolist():
        if ply >= plies[-1] + _SHORTEST:
            plies.append(ply)
    return plies[1:]
