"""Making an export fit a contest's limit, by rounding its weights."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from wyb._base.errors import SettingError
from wyb._eval.model import Model
from wyb._eval.weights import Weights
from wyb._rules.samples import random_steps

_NOISES = [2 ** (step / 2) for step in range(-24, -3)]  # as a share of the scores' spread
_FAIR_NOISE = 1 / 16  # for advice on the width
_FOLDED, _HIDDEN = ("auto.windows", "auto.stages"), "network.hidden"


class Written(NamedTuple):
    text: str  # of a single file
    weights: Weights  # which may have been rounded
    notes: list[str]  # for the user
    python: str | None = None  # the oldest that runs it


def characters(text: str) -> int:
    """As contests count them: in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def fitted(weights: Weights, text_of: Callable[[Weights], str], limit: int) -> tuple[Weights, str]:
    """The most finely rounded weights whose text fits, which may be these, and that text."""
    if characters(text := text_of(weights)) <= limit:
        return weights, text
    rounding = _Rounding(weights.model)

    @cache
    def at(noise: float) -> tuple[Weights, str]:
        return (rounded := replace(weights, model=rounding(noise))), text_of(rounded)

    if (least := characters(at(_NOISES[-1])[1])) <= limit:
        fits = bisect_left(_NOISES, True, key=lambda noise: characters(at(noise)[1]) <= limit)
        return at(_NOISES[fits])
    remedy = "raise --max-characters"
    if network := weights.model.network:
        for noise in (_FAIR_NOISE, _NOISES[-1]):
            rounded, text = at(noise)
            rest = characters(
                text_of(rounded.with_network(replace(network, hidden=0 * network.hidden)))
            )
            width = network.width * (limit - rest) // max(characters(text) - rest, 1) // 16 * 16
            if width > 0:
                remedy = f"train a network with --width {width}"
                break
        else:
            remedy = f"no --width would do, since the code and the rest take {rest:,}"
    raise SettingError(
        f"this export cannot fit {limit:,} characters: it has {least:,} even with its weights "
        f"rounded as far as they bear; {remedy}"
    )


class _Rounding:
    """Each table's step is a power of two, such that every stored number adds a like error."""

    def __init__(self, model: Model) -> None:
        self._model = model
        positions = [position for position, _ in random_steps(model.inputs.game.start(), 600)]
        states = np.array([each.words() for each in positions])
        views = np.array([each.side for each in positions])
        scores = model.searched_scores(0, states, views) * model.unit
        names = [name for name in model.inputs.table_slices if not name.startswith("auto.")]
        costs, counts = {}, {}
        for group in [*zip(names), _FOLDED, (_HIDDEN,)]:
            numbers = np.hstack(
                [[], *(model.tables[x].ravel() for x in group if x in model.tables)]
            )
            if len(numbers := np.abs(numbers[numbers != 0])):
                trial = self._with({group: (step := float(np.median(numbers)) / 3)})
                errors = trial.searched_scores(0, states, views) * trial.unit - scores
                least = 0.0 if group == (_HIDDEN,) else 0.1  # random play may never reach a table
                costs[group] = max(float(np.sqrt(np.mean(errors**2))) / step, least, 1e-9)
                counts[group] = len(np.unique(numbers)) if group == (_HIDDEN,) else len(numbers)
        spread = float(scores.std()) or model.unit
        self._steps = {
            group: spread * math.sqrt(counts[group] / sum(counts.values())) / cost
            for group, cost in costs.items()
        }

    def __call__(self, noise: float) -> Model:
        return self._with({x: 2.0 ** round(math.log2(noise * y)) for x, y in self._steps.items()})

    def _with(self, steps: dict[tuple[str, ...], float]) -> Model:
        model, spans = self._model, self._model.inputs.table_slices
        vectors, network = model.vectors.copy(), model.network
        for name, step in ((name, step) for group, step in steps.items() for name in group):
            if name in spans:
                vectors[:, spans[name]] = np.rint(vectors[:, spans[name]] / step) * step
            elif name == _HIDDEN and network:
                network = replace(network, hidden=np.rint(network.hidden / step) * step)
        return replace(model, vectors=vectors, network=network)
