"""What notebooks show. Styles are inline, so that they neither leak nor need a style sheet."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from wyb._display.board import draw, note_on
from wyb._display.templating import render

if TYPE_CHECKING:
    from wyb._arena.standings import Standing
    from wyb._eval.weights import Weights
    from wyb._rules.position import Position


def position_html(position: "Position") -> str:
    return str(
        render("position.html", position=position, board=draw(position), note=note_on(position))
    )


def weights_html(weights: "Weights") -> str:
    tables = {
        name: (int(weights._vectors[:, span].any(0).sum()), span.stop - span.start)
        for name, span in weights._space.table_slices.items()
    }
    largest = max(map(abs, weights.values.values()), default=0.0)
    return str(render("weights.html", weights=weights, tables=tables, largest=largest))


def match_html(result: Mapping[str, Any], remarks: Sequence[str]) -> str:
    return str(render("matches.html", matches=[result], remarks=remarks))


def tournament_html(
    ratings: Sequence["Standing"],
    crosstable: Mapping[str, Mapping[str, float]],
    remarks: Sequence[str],
) -> str:
    return str(render("standings.html", ratings=ratings, crosstable=crosstable, remarks=remarks))
