"""One position's evaluation, part by part."""

from typing import Any

from wyb._eval.meanings import meaning
from wyb._eval.weights import Weights
from wyb._web.display.board import draw, draw_shares
from wyb._web.line import Line


def breakdown(weights: Weights, line: Line, searcher: int) -> dict[str, Any]:
    """It is from the view that the features have, so that a value times its weight is its share."""
    model, position = weights.model, line.position
    answer: dict[str, Any] = {"total": None, "shares": [], "cells": None}
    answer["board"] = draw(position, line.recent[-1:])
    if line.winner:
        return answer | {"note": line.note}
    view = model.view(position, searcher)
    sign = 1 if view == searcher else -1
    shares = [
        {
            "name": name,
            "meaning": meaning(model.inputs, name),
            "value": each.value,
            "weight": each.weight,
            "share": sign * each.share,
        }
        for name, each in sorted(
            model.explain(position, searcher).items(), key=lambda item: -abs(item[1].share)
        )
    ]
    if (slots := model.explain_slots(position, searcher)) and slots.cells:
        cells = [sign * share + 0.0 for share in slots.cells]
        answer |= {"cells": cells, "board": draw_shares(position, cells)}
    return answer | {
        "view": view,
        "total": sign * model.score(position, searcher),
        "shares": shares,
    }
